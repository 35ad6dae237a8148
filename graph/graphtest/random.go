// Package graphtest makes seeded random graphs and inputs for property tests.
package graphtest

import (
	"cmp"
	"fmt"
	"math/rand/v2"

	"github.com/alkaid-build/alkaid/graph"
	"github.com/alkaid-build/alkaid/graph/num"
)

// Options says what Random may build. The zero value is usable.
type Options struct {
	// Rules are the builder's simplifications; the zero value has none.
	Rules graph.Rules
	// Size is about how many operations are asked for; 0 means 40.
	Size int
	// MaxWidth is the widest value in bits, at least 4. With 0, the seed picks
	// it, up to 200.
	MaxWidth int
	// InputBits, unless 0, is the widest input element.
	InputBits int
	// Adders makes every sum satisfy Graph.IsAdder.
	Adders bool
	// NoGuard leaves Guard nodes out. With Adders, the graph is a finished one.
	NoGuard bool
}

// Random returns the graph for a seed. It may hold dead nodes.
func Random(seed uint64, opts Options) *graph.Graph {
	g, _ := RandomWithSteps(seed, opts)
	return g
}

// RandomWithSteps is Random, and also returns what the builder was asked for.
func RandomWithSteps(seed uint64, opts Options) (*graph.Graph, []Step) {
	m := &maker{b: graph.NewBuilder(opts.Rules), Rand: rand.New(rand.NewPCG(seed, 1)), Options: opts}
	m.Size = cmp.Or(m.Size, 40)
	m.MaxWidth = max(cmp.Or(m.MaxWidth, pick(m.Rand, 6, 10, 15, 17, 24, 33, 48, 66, 100, 200)), 4)
	m.InputBits = min(cmp.Or(m.InputBits, m.MaxWidth), m.MaxWidth)
	m.addInputs()
	for goal := len(m.steps) + m.Size; len(m.steps) < goal; {
		m.b.Origin = int32(len(m.steps))
		m.addOperation()
	}
	m.addOutputs()
	if m.Adders {
		return m.splitSums(), m.steps
	}
	return m.b.Graph, m.steps
}

type maker struct {
	*rand.Rand
	Options
	b     *graph.Builder
	steps []Step
}

func pick[T any](r *rand.Rand, choices ...T) T { return choices[r.IntN(len(choices))] }

func (m *maker) record(s Step, id graph.ID) int {
	s.Node = id
	m.steps = append(m.steps, s)
	return len(m.steps) - 1
}

func (m *maker) node(step int) graph.ID     { return m.steps[step].Node }
func (m *maker) rangeOf(step int) num.Range { return m.b.Range(m.node(step)) }

// width returns a bit count up to most: often tiny, and often the most itself.
func (m *maker) width(most int) int {
	return pick(m.Rand, 1+m.IntN(min(most, 3)), 1+m.IntN(min(most, 8)), 1+m.IntN(most), 1+m.IntN(most), most)
}

func (m *maker) addInputs() {
	for p := range 1 + m.IntN(3) {
		size := 1 + m.IntN(3)
		format := num.Format{Signed: m.IntN(2) == 0, Bits: m.width(m.InputBits), Frac: m.IntN(5) - 1}
		for _, id := range m.b.AddInput(graph.Port{Name: fmt.Sprintf("x%d", p), Shape: []int{size}, Format: format}, size) {
			m.record(Step{Op: graph.Input, Imm: len(m.steps)}, id)
		}
	}
}

// addOutputs makes ports of the last step and of some that nothing reads. The
// elements of a port share a sign, so that the port is no wider than they are.
func (m *maker) addOutputs() {
	used := make([]bool, len(m.steps))
	for _, s := range m.steps {
		for _, arg := range s.Args {
			used[arg] = true
		}
	}
	var groups [4][]graph.ID
	for i, s := range m.steps {
		if i == len(m.steps)-1 || !used[i] && m.IntN(4) > 0 || m.IntN(20) == 0 {
			group := 2 * m.IntN(2)
			if m.rangeOf(i).Signed() {
				group++
			}
			groups[group] = append(groups[group], s.Node)
		}
	}
	for _, elems := range groups {
		if len(elems) == 0 {
			continue
		}
		codes := m.b.Range(elems[0])
		for _, id := range elems {
			codes = codes.Union(m.b.Range(id))
		}
		m.b.Outputs = append(m.b.Outputs, graph.Port{
			Name: fmt.Sprintf("y%d", len(m.b.Outputs)), Shape: []int{len(elems)},
			Format: graph.FormatFor(codes, m.IntN(5)-1), Elems: elems,
		})
	}
}

// splitSums rebuilds the graph with a chain of adders for each sum that is not one.
func (m *maker) splitSums() *graph.Graph {
	w := graph.NewRewriter(m.b.Graph, m.Rules&^graph.Canonicalize)
	w.Adders = true
	for id, n := range m.b.Nodes {
		w.Visit(graph.ID(id), func(id graph.ID) graph.ID {
			if n.Op == graph.Sum && !w.Old.IsAdder(id) {
				return w.Narrow(m.adderChain(w, w.MapTerms(w.Old.Terms(id)), w.Old.Offset(id)), n.Range)
			}
			return graph.None
		})
	}
	for i := range m.steps {
		m.steps[i].Node = w.New[m.steps[i].Node]
	}
	return w.Finish()
}

func (m *maker) adderChain(w *graph.Rewriter, terms []graph.Term, offset num.Int) graph.ID {
	var pending []graph.Term
	var bound num.Range // of the pending terms
	add := func(offset num.Int) {
		pending = []graph.Term{{Coef: num.I(1), Arg: w.Adder(pending, offset, bound.Add(num.Point(offset)))}}
	}
	for _, t := range terms {
		before := bound
		for rest := t.Coef; !rest.Is(0); {
			digit := num.Pow2(rest.TrailingZeros())
			if rest.Bit(rest.TrailingZeros()+1) == 1 {
				digit = digit.Neg()
			}
			if len(pending) >= 2+m.IntN(2) {
				add(num.Int{})
			}
			pending, rest = append(pending, graph.Term{Coef: digit, Arg: t.Arg}), rest.Sub(digit)
			bound = before.Add(w.Range(t.Arg).Scale(t.Coef.Sub(rest)))
		}
	}
	if len(pending) > 1 {
		add(num.Int{})
	}
	add(offset)
	return pending[0].Arg
}
