package sat

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func TestAnswersMatchTryingEverySetting(t *testing.T) {
	const variables = 10
	r, answers := rand.New(rand.NewPCG(1, 2)), map[Answer]int{}
	var s Solver
	for round := range 400 {
		s.Reset()
		for range variables {
			s.NewVariable()
		}
		clauses := make([][]Lit, 25+r.IntN(25))
		for i := range clauses {
			for range 3 - r.IntN(40)/38 - r.IntN(40)/38 {
				clauses[i] = append(clauses[i], Lit(r.IntN(2*variables)))
			}
			s.Add(clauses[i]...)
		}
		want := Unsatisfiable
		for setting := range 1 << variables {
			holds := func(l Lit) bool { return setting>>(l>>1)&1 != int(l&1) }
			if !slices.ContainsFunc(clauses, func(c []Lit) bool { return !slices.ContainsFunc(c, holds) }) {
				want = Satisfiable
			}
		}
		answers[want]++
		if got, _ := s.Solve(100_000); got != want {
			t.Fatalf("round %d: the answer is not %d for %v", round, want, clauses)
		}
	}
	if answers[Satisfiable] < 50 || answers[Unsatisfiable] < 50 {
		t.Errorf("the answers were %v", answers)
	}
}

func TestGivesUpAtItsLimit(t *testing.T) {
	const holes = 5
	for steps, want := range map[int]Answer{100: Unknown, 1_000_000: Unsatisfiable} {
		var s Solver
		var pigeons [holes + 1][holes]Lit
		for p := range pigeons {
			for h := range holes {
				pigeons[p][h] = s.NewVariable()
				for _, other := range pigeons[:p] {
					s.Add(pigeons[p][h].Not(), other[h].Not())
				}
			}
			s.Add(pigeons[p][:]...)
		}
		if got, _ := s.Solve(steps); got != want {
			t.Errorf("in %d steps the answer is %d, want %d", steps, got, want)
		}
	}
}
