package graph

import (
	"slices"

	"github.com/alkaid-build/alkaid/graph/num"
)

// Cone is a part of a graph that is a function of a few nodes.
type Cone struct {
	Leaves []ID // the nodes that it reads, ascending
	Inner  []ID // the nodes that it computes, constants included, ascending
	Bits   int  // of the index that tells all values of the leaves apart
}

// IndexBits returns how many low bits tell a node's values apart.
func (g *Graph) IndexBits(id ID) int {
	r := &g.Nodes[id].Range
	return r.Hi.Sub(r.Lo).BitLen()
}

// NarrowestCone returns a cone that computes roots from few bits. It looks back
// over at most steps nodes, and only through those that enter allows.
func (g *Graph) NarrowestCone(roots []ID, steps int, enter func(ID) bool) Cone {
	var open, closed, inner []ID
	bits := 0
	add := func(id ID) {
		if at, known := slices.BinarySearch(open, id); !known {
			open = slices.Insert(open, at, id)
			bits += g.IndexBits(id)
		}
	}
	for _, id := range roots {
		add(id)
	}
	best := Cone{Leaves: slices.Clone(open), Bits: bits}
	for ; len(open) > 0 && steps > 0; steps-- {
		id := open[len(open)-1]
		open = open[:len(open)-1]
		if op := g.Nodes[id].Op; op == Input || op == Guard || op == Sum && len(g.Terms(id)) > steps || op != Const && !enter(id) {
			closed = append(closed, id)
			continue
		}
		inner, bits = append(inner, id), bits-g.IndexBits(id)
		for arg := range g.Operands(id) {
			add(arg)
		}
		if bits < best.Bits || bits == best.Bits && len(open)+len(closed) < len(best.Leaves) {
			best = Cone{Leaves: slices.Concat(open, closed), Inner: slices.Clone(inner), Bits: bits}
		}
	}
	slices.Sort(best.Leaves)
	slices.Reverse(best.Inner)
	return best
}

// indexesItself reports whether a cone's one leaf serves as its index.
func (g *Graph) indexesItself(c Cone) bool {
	return len(c.Leaves) == 1 && g.Width(c.Leaves[0]) == c.Bits
}

// Domain returns the range of a cone's index.
func (g *Graph) Domain(c Cone) num.Range {
	if g.indexesItself(c) {
		return g.Range(c.Leaves[0])
	}
	return num.OfWidth(c.Bits, false)
}

// Enumerate computes a cone's nodes into values for each index of its domain in
// turn. It tells visit whether the leaves can have that index at all.
func (g *Graph) Enumerate(c Cone, values []num.Int, visit func(reachable bool)) {
	domain := g.Domain(c)
	for i := range domain.Count().Low64() {
		index, reachable := domain.Lo.Add(num.I(i)), true
		set := func(id ID, v num.Int) {
			values[id] = g.Nodes[id].Range.Clamp(v)
			reachable = reachable && values[id].Equal(v)
		}
		for _, id := range c.Leaves {
			bits, lo := g.IndexBits(id), g.Nodes[id].Range.Lo
			set(id, index.Sub(lo).Wrap(bits, false).Add(lo))
			index = index.Rsh(bits)
		}
		for _, id := range c.Inner {
			set(id, g.Apply(id, values))
		}
		visit(reachable)
	}
}

// Index builds the index of a cone of g, whose leaf id is node(id) here.
func (b *Builder) Index(g *Graph, c Cone, node func(ID) ID) ID {
	if g.indexesItself(c) {
		return b.Narrow(node(c.Leaves[0]), g.Domain(c))
	}
	terms, shift := make([]Term, len(c.Leaves)), 0
	for i, id := range c.Leaves {
		terms[i] = Term{num.Pow2(shift), b.Wrap(node(id), g.IndexBits(id), false)}
		shift += g.IndexBits(id)
	}
	return b.Concat(terms)
}

// Concat joins unsigned fields that do not overlap, given from the lowest up.
// The result is made of finished adders that are only wires.
func (b *Builder) Concat(fields []Term) ID {
	total := b.Int(0)
	for _, t := range fields {
		if v, ok := b.Constant(t.Arg); ok {
			t.Arg = b.Const(v)
		}
		pair := []Term{{one, total}, t}
		total = b.Adder(pair, num.Int{}, b.intervalRange(pair, num.Int{}))
	}
	return total
}

// IsConcat reports whether a sum only places its terms' bits side by side.
func (g *Graph) IsConcat(id ID) bool {
	terms := g.Terms(id)
	if len(terms) < 2 || !g.IsAdder(id) {
		return false
	}
	for i, s := range terms {
		for _, t := range terms[i+1:] {
			low, high := s, t
			if high.Coef.Less(low.Coef) {
				low, high = t, s
			}
			if r := g.Range(low.Arg); low.Coef.Sign() < 0 || r.Signed() || !r.Hi.Mul(low.Coef).Less(high.Coef) {
				return false
			}
		}
	}
	return true
}
