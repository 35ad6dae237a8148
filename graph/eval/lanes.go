package eval

import (
	"github.com/alkaid-build/alkaid/graph"
	"github.com/alkaid-build/alkaid/graph/num"
)

// allBits is more than any value has.
const allBits = 1 << 20

var laneBits = [numLanes]int32{32, 64, allBits}

func laneFor(bits int32) lane {
	switch {
	case bits <= laneBits[narrow]:
		return narrow
	case bits <= laneBits[wide]:
		return wide
	}
	return exact
}

func signedWidth(r num.Range) int32 {
	if r.Signed() {
		return int32(r.Width())
	}
	return int32(r.Width()) + 1
}

// The operations that are quicker than what a graph spells them with.
const (
	minimum = graph.NumOps + iota
	maximum
	// nearLess compares a constant with a wide value that spans at most 2^32,
	// such as the bits of a float32. Both move into the narrow lane's range.
	nearLess
)

// form is a node as the machine computes it.
type form struct {
	op   graph.Op
	args []graph.ID // none for a sum
}

func formOf(g *graph.Graph, id graph.ID) form {
	n := &g.Nodes[id]
	switch n.Op {
	case graph.Guard:
		return form{n.Op, n.Args[:1]}
	case graph.Less:
		x, bound := g.Range(n.Args[0]), g.Range(n.Args[1])
		if bound.IsPoint() && signedWidth(x) > laneBits[narrow] && bound.Within(x) && x.Hi.Sub(x.Lo).BitLen() <= int(laneBits[narrow]) {
			return form{nearLess, n.Args[:1]}
		}
	case graph.Mux:
		if cond := &g.Nodes[n.Args[0]]; cond.Op == graph.Less {
			switch left, right := cond.Args[0], cond.Args[1]; {
			case n.Args[1] == left && isBound(g, n.Args[2], right):
				return form{minimum, n.Args[1:]}
			case n.Args[2] == left && isBound(g, n.Args[1], right):
				return form{maximum, n.Args[1:]}
			}
		}
	}
	return form{n.Op, n.Args[:n.Op.Arity()]}
}

// isBound reports whether "x < limit" decides which of x and arm is the lesser.
func isBound(g *graph.Graph, arm, limit graph.ID) bool {
	a, constArm := g.Constant(arm)
	l, constLimit := g.Constant(limit)
	return arm == limit || constArm && constLimit && l.Sub(a).Is(1)
}

// value is what the compiler knows of a node.
type value struct {
	// bits is how many low bits of the lane must be right; 0 if the node is dead.
	bits int32
	// user is the first live node that reads this one, or 0.
	user graph.ID
	// register holds the value in each lane that it has been put in, or is 0.
	register [numLanes]int32
	lane     lane
	constant bool
	// merges marks a short sum that only one node reads.
	merges bool
}

// chooseLanes works back from the roots, which must be exact. Unlike
// Graph.Demand, it keeps a whole lane right once a whole value is needed, so
// that no sign has to be extended.
func (c *compiler) chooseLanes(roots []graph.ID) {
	g, values := c.g, c.values
	for _, id := range roots {
		values[id].bits = allBits
	}
	for id := graph.ID(len(values) - 1); id >= 0; id-- {
		v := &values[id]
		if v.bits == 0 {
			continue
		}
		r := g.Range(id)
		width := signedWidth(r)
		if v.lane = laneFor(min(v.bits, width)); v.bits >= width || v.lane == exact {
			v.bits = laneBits[v.lane]
		}
		if v.constant = r.IsPoint() && g.Nodes[id].Op != graph.Input; !v.constant {
			c.needOperands(id)
		}
	}
}

func (c *compiler) needOperands(id graph.ID) {
	g, values := c.g, c.values
	need := func(arg graph.ID, bits int32) {
		if v := &values[arg]; bits > 0 {
			v.bits, v.user = max(v.bits, bits), id
		}
	}
	f, bits, imm := formOf(g, id), values[id].bits, g.Nodes[id].Imm
	switch f.op {
	case graph.Sum:
		terms, _ := c.flatten(id)
		for _, t := range terms {
			need(t.Arg, bits-int32(t.Coef.TrailingZeros()))
		}
	case graph.Shl:
		bits = max(bits-imm, 1)
	case graph.Shr:
		bits += min(imm, allBits)
	case graph.Wrap:
		bits = min(bits, imm)
	case graph.Lookup, nearLess:
		bits = laneBits[narrow] // enough for the distance from the least value
	case graph.Mux:
		need(f.args[0], allBits)
	case graph.Relu, graph.Less, graph.Equal, minimum, maximum:
		bits = allBits
	}
	for _, arg := range f.args {
		need(arg, bits)
	}
}
