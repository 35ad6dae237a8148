package cmvm

import (
	"bytes"
	"math/rand/v2"
	"reflect"
	"testing"

	"github.com/alkaid-build/alkaid/graph/num"
)

func TestVerifyGivesAffineRanges(t *testing.T) {
	p := problemOf(2, 1, func(i, _ int) int64 { return []int64{7, -1}[i] })
	ranges, err := Verify(p, &Solution{
		Adders:  [][]Term{{{0, 0, false}, {1, 0, false}}, {{2, 0, true}, {0, 3, false}}},
		Outputs: []Term{{Node: 3}},
	})
	if want := []num.Range{num.Span(-256, 254), num.Span(-1023, 1017)}; err != nil || !reflect.DeepEqual(ranges, want) {
		t.Errorf("got %v, %v; want %v", ranges, err, want)
	}
}

func TestVerifyCatchesEveryDamagedTerm(t *testing.T) {
	p := dense(5, 5, 6)
	s := Solve(p)
	for _, terms := range append(s.Adders, s.Outputs) {
		for i, good := range terms {
			for _, bad := range []Term{
				{good.Node, good.Shift, !good.Neg}, {good.Node, good.Shift + 1, good.Neg}, {good.Node - 1, good.Shift, good.Neg},
				{good.Node, -1, good.Neg}, {good.Node, 1 << 30, good.Neg}, {1 << 20, good.Shift, good.Neg},
			} {
				terms[i] = bad
				if _, err := Verify(p, s); err == nil {
					t.Fatalf("%v passes for %v", bad, good)
				}
			}
			terms[i] = good
		}
	}
	if _, err := Verify(p, &Solution{Adders: s.Adders, Outputs: s.Outputs[1:]}); err == nil {
		t.Error("a missing output passes")
	}
}

func TestEncoding(t *testing.T) {
	for seed := range uint64(30) {
		p := randomProblem(rand.New(rand.NewPCG(seed, 1)))
		s := Solve(p)
		problem, solution := p.Encode(), s.Encode()
		q, err := DecodeProblem(problem)
		if err != nil || q.Adders != p.Adders || !bytes.Equal(Solve(q).Encode(), solution) {
			t.Fatalf("seed %d: the decoded problem differs: %v", seed, err)
		}
		if back, err := DecodeSolution(solution); err != nil || !bytes.Equal(back.Encode(), solution) {
			t.Fatalf("seed %d: the decoded solution differs: %v", seed, err)
		}
		if _, err := DecodeProblem(problem[:len(problem)/2]); err == nil {
			t.Fatal("half a problem decodes")
		}
		if _, err := DecodeSolution(solution[:len(solution)-1]); err == nil {
			t.Fatal("a cut solution decodes")
		}
	}
}
