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

// source follows a window through wiring, and reports whether any bit in it varies.
func (c *Costs) source(w Window) (Window, bool) {
	for {
		n := &c.Graph.Nodes[w.Node]
		width := int32(n.Range.Width())
		if n.Range.Signed() && w.Low < w.High { // the bits above repeat the sign
			w.Low = min(w.Low, width-1)
		}
		if w.High = min(w.High, width); w.Low >= w.High || n.Range.IsPoint() {
			return w, false
		}
		if !c.IsWiring(w.Node) {
			return w, true
		}
		switch w.Node = n.Args[0]; n.Op {
		case graph.Shl:
			w.Low, w.High = max(w.Low-n.Imm, 0), w.High-n.Imm
		case graph.Shr:
			w.Low, w.High = w.Low+n.Imm, w.High+n.Imm
		case graph.Less:
			w.Low, w.High = graph.MaxWidth, allBits
		}
	}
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
		if w, varies := c.source(w); varies && !yield(w) {
			return
		}
	}
}

func (c *Costs) operandBits(out []Window, id graph.ID) []Window {
	g, n, width := c.Graph, &c.Graph.Nodes[id], c.Demand[id]
	switch x, y := n.Args[0], n.Args[1]; n.Op {
	case graph.Sum:
		for _, t := range g.Terms(id) {
			out = append(out, Window{t.Arg, 0, width - int32(t.Coef.TrailingZeros())})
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
