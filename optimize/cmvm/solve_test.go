package cmvm

import (
	"bytes"
	"fmt"
	"math/big"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/alkaid-build/alkaid/graph/num"
	"github.com/alkaid-build/alkaid/perf"
)

var ternary, binary = addersOf("ultrascale-plus"), addersOf("ultrascale-plus-yosys")

func addersOf(name string) perf.Adders {
	device, err := perf.Builtin(name)
	if err != nil {
		panic(err)
	}
	return device.Adders
}

// problemOf returns the product of signed bytes with the matrix that weight gives.
func problemOf(inputs, outputs int, weight func(input, output int) int64) *Problem {
	p := &Problem{Adders: ternary}
	for range inputs {
		p.Inputs = append(p.Inputs, Input{Range: num.OfWidth(8, true)})
	}
	for o := range outputs {
		var out Output
		for i := range inputs {
			if w := weight(i, o); w != 0 {
				out.Entries = append(out.Entries, Entry{int32(i), num.I(w)})
			}
		}
		p.Outputs = append(p.Outputs, out)
	}
	return p
}

func dense(inputs, outputs, bits int) *Problem {
	r := rand.New(rand.NewPCG(1, 2))
	return problemOf(inputs, outputs, func(int, int) int64 { return r.Int64N(1<<bits) - 1<<(bits-1) })
}

func randomInt(r *rand.Rand, bits int) num.Int {
	var v num.Int
	for range bits/32 + 1 {
		v = v.Lsh(32).Add(num.I(int64(r.Uint32())))
	}
	return v.Wrap(bits, true)
}

func pick[T any](r *rand.Rand, from ...T) T { return from[r.IntN(len(from))] }

// randomProblem mixes widths, arrivals, demands, repeats and correlation.
func randomProblem(r *rand.Rand) *Problem {
	p := &Problem{Adders: pick(r, ternary, ternary, binary), Effort: pick(r, Fast, Normal, Normal)}
	bits := pick(r, 2, 2, 3, 4, 4, 6, 8, 8, 12, 20, 33, 61, 64, 150)
	size := 2 + 40/(bits+2)
	for range 1 + r.IntN(size) {
		in := Input{Range: num.OfWidth(pick(r, 1, 1, 3, 8, 8, 17, 70, 1100), r.IntN(2) == 0), Arrival: pick(r, 0, 0, 0, 1, 3, 90)}
		if r.IntN(6) == 0 {
			in.Range = in.Range.Add(num.Point(randomInt(r, 10)))
		}
		p.Inputs = append(p.Inputs, in)
	}
	common, density := make([]num.Int, len(p.Inputs)), pick(r, 0.3, 1)
	if r.IntN(3) == 0 {
		for i := range common {
			common[i] = randomInt(r, bits+4)
		}
	}
	for outputs := 1 + r.IntN(size); len(p.Outputs) < outputs; {
		out := Output{Demand: pick(r, 0, 0, 0, 1, 5, 12), AnySign: r.IntN(2) == 0}
		factor := num.I(pick[int64](r, 1, 1, -1, 3, -4, 7))
		for i := range p.Inputs {
			if w := randomInt(r, bits).Add(common[i].Mul(factor)); !w.Is(0) && r.Float64() < density {
				out.Entries = append(out.Entries, Entry{int32(i), w})
			}
		}
		if len(p.Outputs) > 0 && r.IntN(5) == 0 {
			out.Entries = nil
			for _, e := range pick(r, p.Outputs...).Entries {
				out.Entries = append(out.Entries, Entry{e.Input, e.Weight.Mul(factor)})
			}
		}
		if len(out.Entries) > 0 {
			p.Outputs = append(p.Outputs, out)
		}
	}
	return p
}

// evaluate returns the value of every node, and then of every output.
func evaluate(s *Solution, x []*big.Int) (nodes, outputs []*big.Int) {
	sum := func(terms ...Term) *big.Int {
		total := new(big.Int)
		for _, t := range terms {
			v := new(big.Int).Lsh(nodes[t.Node], uint(t.Shift))
			if t.Neg {
				v.Neg(v)
			}
			total.Add(total, v)
		}
		return total
	}
	nodes = append(nodes, x...)
	for _, terms := range s.Adders {
		nodes = append(nodes, sum(terms...))
	}
	for _, t := range s.Outputs {
		outputs = append(outputs, sum(t))
	}
	return nodes, outputs
}

// measured is what a verified solution costs.
type measured struct {
	lut, delay float64
	negations  int
}

func measure(t testing.TB, p *Problem, s *Solution) (m measured) {
	t.Helper()
	adders, err := Verify(p, s)
	if err != nil {
		t.Fatal(err)
	}
	var ranges []num.Range
	var ready []float64
	for _, in := range p.Inputs {
		ranges, ready = append(ranges, in.Range), append(ready, float64(in.Arrival)*1.7)
	}
	ranges = append(ranges, adders...)
	for i, terms := range s.Adders {
		var operands []perf.Operand
		start := 0.0
		for _, t := range terms {
			r := ranges[t.Node]
			operands = append(operands, perf.Operand{Shift: int(t.Shift), Width: r.Width(), Signed: r.Signed(), Neg: t.Neg})
			start = max(start, ready[t.Node])
		}
		lut, delay := p.Adders.Cost(operands, adders[i].Width())
		m.lut, m.delay, ready = m.lut+lut, max(m.delay, start+delay), append(ready, start+delay)
	}
	for o, out := range s.Outputs {
		if out.Neg && !p.Outputs[o].AnySign {
			m.negations++
		}
	}
	return m
}

func TestRandomProblems(t *testing.T) {
	for seed := range uint64(600) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			r := rand.New(rand.NewPCG(seed, 0))
			p := randomProblem(r)
			before := p.Encode()
			s := Solve(p)
			if !bytes.Equal(before, p.Encode()) {
				t.Fatal("Solve changed the problem")
			}
			if seed%10 == 0 && !bytes.Equal(s.Encode(), Solve(p).Encode()) {
				t.Fatal("a second solution differs")
			}
			checkShape(t, p, s)
			checkDepth(t, p, s)
			checkValues(t, r, p, s)
		})
	}
}

// checkShape checks that every adder is used, and is one the device can make.
func checkShape(t *testing.T, p *Problem, s *Solution) {
	used := map[int32]bool{}
	for _, out := range s.Outputs {
		used[out.Node] = true
	}
	for i := len(s.Adders) - 1; i >= 0; i-- {
		terms, negated := s.Adders[i], 0
		for _, term := range terms {
			if used[term.Node] = true; term.Neg {
				negated++
			}
		}
		if !used[int32(len(p.Inputs)+i)] || negated == len(terms) || terms[0].Shift != 0 || len(terms) == 3 && !p.Adders.Ternary {
			t.Fatalf("adder %d is %v, or is unused", i, terms)
		}
	}
}

// checkDepth compares the real depth with the limit, which the search keeps to
// only in its estimates.
func checkDepth(t *testing.T, p *Problem, s *Solution) {
	m := newMatrix(p)
	// Bits that nobody needs, and bits side by side, take no time.
	if slices.ContainsFunc(p.Outputs, func(o Output) bool { return o.Demand > 0 }) {
		return
	}
	ranges, _ := Verify(p, s)
	depths := m.depths
	for i, terms := range s.Adders {
		var deepest int32
		var operands []perf.Operand
		for _, term := range terms {
			var r num.Range
			if adder := int(term.Node) - len(p.Inputs); adder >= 0 {
				r = ranges[adder]
			} else {
				r = p.Inputs[term.Node].Range
			}
			operands = append(operands, perf.Operand{Shift: int(term.Shift), Width: r.Width(), Signed: r.Signed(), Neg: term.Neg})
			deepest = max(deepest, depths[term.Node])
		}
		if p.Adders.Delay(operands, ranges[i].Width()) > 0 {
			deepest += int32(len(terms))
		}
		depths = append(depths, deepest)
	}
	if deepest := slices.Max(depths); deepest > max(m.limit+mostEarnedTicks+2*graceTicks, slices.Max(m.depths)) {
		t.Fatalf("the depth is %d ticks, and the limit %d", deepest, m.limit)
	}
}

// checkValues runs the adders on corners of the inputs' ranges.
func checkValues(t *testing.T, r *rand.Rand, p *Problem, s *Solution) {
	ranges, err := Verify(p, s)
	if err != nil {
		t.Fatal(err)
	}
	for range 4 {
		var x []*big.Int
		for _, in := range p.Inputs {
			x = append(x, pick(r, in.Range.Lo, in.Range.Hi).Big())
		}
		nodes, outputs := evaluate(s, x)
		for i, v := range nodes[len(x):] {
			if !ranges[i].Contains(num.FromBig(v)) {
				t.Fatalf("adder %d is %v, outside %v", i, v, ranges[i])
			}
		}
		for o, out := range p.Outputs {
			want := new(big.Int)
			for _, e := range out.Entries {
				want.Add(want, new(big.Int).Mul(e.Weight.Big(), x[e.Input]))
			}
			if outputs[o].Cmp(want) != 0 {
				t.Fatalf("output %d is %v, want %v", o, outputs[o], want)
			}
		}
	}
}
