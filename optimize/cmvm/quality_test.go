package cmvm

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/alkaid-build/alkaid/graph/num"
)

func sign(odd bool) int64 {
	if odd {
		return -1
	}
	return 1
}

// The bounds are a few percent above today's results, so that a step which
// stops working is noticed.
func TestAreaAndDelay(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 4))
	base := make([]int64, 64)
	for i := range base {
		base[i] = r.Int64N(23) - 11
	}
	for _, c := range []struct {
		name       string
		problem    *Problem
		lut, delay float64
	}{
		{"dense", dense(16, 16, 8), 2780, 10.6},
		{"narrow", dense(32, 32, 3), 4300, 9.2},
		{"one input", dense(1, 24, 12), 435, 6},
		{"long dot product", dense(3000, 1, 6), 19600, 21.5},
		{"plain sum", problemOf(81, 1, func(int, int) int64 { return 1 }), 515, 7.5},
		{"signs", problemOf(48, 32, func(int, int) int64 { return sign(r.IntN(2) == 0) }), 2580, 13},
		{"rank one", problemOf(24, 24, func(i, o int) int64 { return base[i]*base[32+o] + r.Int64N(3) - 1 }), 1850, 13.5},
		{"clusters", problemOf(16, 32, func(i, o int) int64 { return 11*base[i+16*(o%4)] + r.Int64N(3) - 1 }), 2300, 14},
		{"cosines", problemOf(16, 16, func(i, o int) int64 {
			return int64(math.Round(127 * math.Cos(math.Pi*(float64(i)+0.5)*float64(o)/16)))
		}), 1470, 10.3},
	} {
		if got := measure(t, c.problem, Solve(c.problem)); got.lut > c.lut || got.delay > c.delay {
			t.Errorf("%s: %.0f LUTs and %.1f ns, want at most %.0f and %.1f", c.name, got.lut, got.delay, c.lut, c.delay)
		}
	}
}

func TestEffort(t *testing.T) {
	p, last := dense(12, 12, 6), math.Inf(1)
	for _, p.Effort = range []Effort{Fast, Normal, Max} {
		got := measure(t, p, Solve(p))
		if got.lut >= last {
			t.Errorf("effort %d gives %.0f LUTs, and less effort gave %.0f", p.Effort, got.lut, last)
		}
		last = got.lut
	}
}

func TestLateInputIsAddedLast(t *testing.T) {
	p := problemOf(20, 1, func(int, int) int64 { return 1 })
	p.Inputs[7].Arrival = 5
	s := Solve(p)
	if got := measure(t, p, s); got.delay > 5*1.7+2.1 {
		t.Errorf("the sum is ready after %.1f ns: %v", got.delay, s.Adders)
	}
}

func TestRepeatedOutputsCostNothing(t *testing.T) {
	weights := []int64{93, -45, 7, 118}
	once := problemOf(4, 1, func(i, _ int) int64 { return weights[i] })
	thrice := problemOf(4, 3, func(i, o int) int64 { return weights[i] * []int64{1, 4, -2}[o] })
	thrice.Outputs[2].AnySign = true
	if got, want := measure(t, thrice, Solve(thrice)), measure(t, once, Solve(once)); got != want {
		t.Errorf("three copies cost %v, one costs %v", got, want)
	}
}

func TestNegationIsAvoided(t *testing.T) {
	for weight := int64(-200); weight < 200; weight++ {
		p := problemOf(2, 1, func(i, _ int) int64 { return []int64{weight, 1}[i] })
		if got := measure(t, p, Solve(p)); got.negations > 0 {
			t.Errorf("%d*x + y ends in a negation", weight)
		}
	}
}

func TestBitsSideBySideAreFree(t *testing.T) {
	p := problemOf(40, 1, func(int, int) int64 { return 1 })
	for i := range p.Inputs {
		p.Inputs[i].Range, p.Outputs[0].Entries[i].Weight = num.OfWidth(64, false), num.Pow2(64*i)
	}
	if got := measure(t, p, Solve(p)); got != (measured{}) {
		t.Errorf("a concatenation costs %v", got)
	}
}

func TestDemandLowersCost(t *testing.T) {
	p := problemOf(30, 1, func(i, _ int) int64 { return 1 << (i % 8) })
	blind := Solve(p)
	p.Outputs[0].Demand = 8
	cost := func(s *Solution) float64 {
		ranges, err := Verify(p, s)
		if err != nil {
			t.Fatal(err)
		}
		signals := make([]signal, len(p.Inputs)+len(ranges))
		for i := range signals {
			if signals[i].span = (span{-128, 127}); i >= len(p.Inputs) {
				signals[i].span = spanOf(ranges[i-len(p.Inputs)])
			}
		}
		need := func(terms []Term, bits int32) {
			for _, t := range terms {
				signals[t.Node].demand = max(signals[t.Node].demand, bits-t.Shift)
			}
		}
		need(s.Outputs, 8)
		for i := len(s.Adders) - 1; i >= 0; i-- {
			need(s.Adders[i], signals[len(p.Inputs)+i].demand)
		}
		return orient(p, s, signals)
	}
	if aware, unaware := cost(Solve(p)), cost(blind); aware >= unaware {
		t.Errorf("the low 8 bits take %.0f LUTs, and %.0f if the solver is not told", aware, unaware)
	}
}

// Each of these is cut into several tiles.
func TestLargeProblems(t *testing.T) {
	banded := problemOf(1500, 1490, func(i, o int) int64 {
		if i < o || i > o+4 {
			return 0
		}
		return []int64{3, -11, 27, -11, 5}[i-o]
	})
	for _, p := range []*Problem{dense(700, 24, 3), dense(4, 3000, 6), banded} {
		p.Effort = Fast
		if got, digits := measure(t, p, Solve(p)), newMatrix(p).digits; got.lut > 5*float64(digits) {
			t.Errorf("%d digits take %.0f LUTs", digits, got.lut)
		}
	}
}

func BenchmarkSolve(b *testing.B) {
	for _, c := range [][3]int{{2, 1, 2}, {5, 1, 8}, {1, 1, 24}, {16, 16, 8}, {32, 32, 4}, {64, 64, 8}, {128, 128, 8}, {784, 256, 2}} {
		b.Run(fmt.Sprintf("%dx%d/%dbit", c[0], c[1], c[2]), func(b *testing.B) { benchmark(b, dense(c[0], c[1], c[2])) })
	}
	for _, terms := range []int{3, 5, 1000, 1000000} {
		b.Run(fmt.Sprint("sum/", terms), func(b *testing.B) {
			benchmark(b, problemOf(terms, 1, func(i, _ int) int64 { return sign(i%3 == 2) }))
		})
	}
}

func benchmark(b *testing.B, p *Problem) {
	var s *Solution
	for b.Loop() {
		s = Solve(p)
	}
	b.ReportMetric(measure(b, p, s).lut, "LUT")
}

func BenchmarkVerify(b *testing.B) {
	p := dense(64, 64, 8)
	s := Solve(p)
	for b.Loop() {
		if _, err := Verify(p, s); err != nil {
			b.Fatal(err)
		}
	}
}
