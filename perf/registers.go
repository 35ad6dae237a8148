package perf

import (
	"iter"

	"github.com/alkaid-build/alkaid/graph"
)

// Window is the bits of a node from Low up to, but not including, High.
type Window struct {
	Node      graph.ID
	Low, High int32
}

// IsWiring reports whether a node only selects, repeats or inverts bits of its
// first operand. Such a node has no registers of its own.
func (c *Costs) IsWiring(id graph.ID) bool {
	n := &c.Graph.Nodes[id]
	switch n.Op {
	case graph.Less:
		bound, constant := c.Graph.Constant(n.Args[1])
		return constant && bound.Is(0)
	case graph.Xor:
		return c.Graph.Range(n.Args[1]).IsPoint()
	}
	return isWiring(n.Op)
}

// follow yields the bits that drive a window, through wiring and past the
// adders that they bypass. It reports whether to go on.
func (c *Costs) follow(w Window, yield func(Window) bool) bool {
	const mostBypasses = 256 // or every tap of a long accumulator would walk all of it
	for bypasses := 0; ; {
		n := &c.Graph.Nodes[w.Node]
		width := int32(n.Range.Width())
		if n.Range.Signed() && w.Low < w.High { // the bits above repeat the sign
			w.Low = min(w.Low, width-1)
		}
		if w.High = min(w.High, width); w.Low >= w.High || n.Range.IsPoint() {
			return true
		}
		if c.IsWiring(w.Node) {
			w = w.before(n)
			continue
		}
		if bypasses++; bypasses > mostBypasses {
			return yield(w)
		}
		lowest, bypassed := c.bypass(w.Node)
		if bypassed < w.High && !yield(Window{w.Node, max(w.Low, bypassed), w.High}) {
			return false
		}
		if bypassed <= w.Low {
			return true
		}
		shift := int32(lowest.Coef.TrailingZeros())
		w = Window{lowest.Arg, max(w.Low-shift, 0), min(w.High, bypassed) - shift}
	}
}

// before returns the bits of a wiring node's operand that become w.
func (w Window) before(n *graph.Node) Window {
	switch n.Op {
	case graph.Shl:
		return Window{n.Args[0], max(w.Low-n.Imm, 0), w.High - n.Imm}
	case graph.Shr:
		return Window{n.Args[0], w.Low + n.Imm, w.High + n.Imm}
	case graph.Less:
		return Window{n.Args[0], graph.MaxWidth, allBits}
	}
	return Window{n.Args[0], w.Low, w.High}
}

// bypass returns how many low bits of an adder are those of its lowest term,
// because nothing is added to them.
func (c *Costs) bypass(id graph.ID) (lowest graph.Term, bits int32) {
	g := c.Graph
	if g.Nodes[id].Op != graph.Sum || !g.IsAdder(id) {
		return lowest, 0
	}
	first, second := allBits, allBits
	if offset := g.Offset(id); !offset.Is(0) {
		second = offset.TrailingZeros()
	}
	for _, t := range g.Terms(id) {
		shift := t.Coef.TrailingZeros()
		if second = min(second, max(first, shift)); shift < first {
			lowest, first = t, shift
		}
	}
	if lowest.Coef.Sign() <= 0 {
		return lowest, 0
	}
	return lowest, int32(second)
}

const allBits = graph.MaxWidth + 1

// Reads yields the bits that a live node reads, followed through wiring.
func (c *Costs) Reads(id graph.ID) iter.Seq[Window] {
	return func(yield func(Window) bool) {
		var room [3]Window
		c.sources(c.operandBits(room[:0], id), yield)
	}
}

// OutputReads yields the bits that the output ports show.
func (c *Costs) OutputReads() iter.Seq[Window] {
	return func(yield func(Window) bool) {
		var windows []Window
		for id := range graph.Elements(c.Graph.Outputs) {
			windows = append(windows, Window{id, 0, allBits})
		}
		c.sources(windows, yield)
	}
}

func (c *Costs) sources(windows []Window, yield func(Window) bool) {
	for _, w := range windows {
		if !c.follow(w, yield) {
			return
		}
	}
}

func (c *Costs) operandBits(out []Window, id graph.ID) []Window {
	g, n, width := c.Graph, &c.Graph.Nodes[id], c.Demand[id]
	switch x, y := n.Args[0], n.Args[1]; n.Op {
	case graph.Sum:
		_, bypassed := c.bypass(id)
		for _, t := range g.Terms(id) {
			shift := int32(t.Coef.TrailingZeros())
			out = append(out, Window{t.Arg, max(bypassed-shift, 0), width - shift})
		}
		return out
	case graph.Mul, graph.And, graph.Or, graph.Xor:
		return append(out, Window{x, 0, width}, Window{y, 0, width})
	case graph.Mux:
		return append(out, Window{x, 0, 1}, Window{y, 0, width}, Window{n.Args[2], 0, width})
	case graph.Relu:
		return append(out, Window{x, 0, width}, Window{x, graph.MaxWidth, allBits})
	case graph.Less:
		if bound, constant := g.Constant(y); constant {
			return append(out, Window{x, int32(bound.TrailingZeros()), allBits})
		}
	}
	for _, arg := range n.Args[:n.Op.Arity()] {
		out = append(out, Window{arg, 0, allBits})
	}
	return out
}

// IsCell reports whether a node is a live input or live logic: neither a
// constant nor wiring.
func (c *Costs) IsCell(id graph.ID) bool {
	return c.Demand[id] > 0 && !c.Graph.Range(id).IsPoint() && !c.IsWiring(id)
}

// Registers returns, for each node, the flip-flops that carry each of its bits
// to the last cycle that reads it.
func (c *Costs) Registers(s *graph.Schedule) []int {
	counts := make([]int, len(c.Node))
	if s.Latency == 0 {
		return counts
	}
	first := make([]int, len(c.Node)+1)
	for id, bits := range c.Demand {
		first[id+1] = first[id] + int(bits)
	}
	held := make([]int32, first[len(c.Node)]) // cycles, by bit
	hold := func(w Window, until int) {
		bits, cycles := held[first[w.Node]:first[w.Node+1]], int32(until-s.CycleOf(w.Node))
		for i := int(w.Low); i < min(int(w.High), len(bits)); i++ {
			if cycles > bits[i] {
				counts[w.Node] += int(cycles - bits[i])
				bits[i] = cycles
			}
		}
	}
	for w := range c.OutputReads() {
		hold(w, s.Latency)
	}
	for id := range graph.ID(len(c.Node)) {
		if c.IsCell(id) {
			for w := range c.Reads(id) {
				hold(w, s.CycleOf(id))
			}
		}
	}
	return counts
}
