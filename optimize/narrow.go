package optimize

import (
	"github.com/alkaid-build/alkaid/graph"
	"github.com/alkaid-build/alkaid/graph/num"
)

// narrow stops computing bits that a quantiser discards: low bits that only pass
// through multiplexers, and the digits of weights that only reach high bits.
func narrow(g *graph.Graph, o Options) *graph.Graph {
	n := narrower{Graph: g, uses: g.Uses()}
	useful := false
	for id := graph.ID(0); int(id) < len(g.Nodes) && !useful; id++ {
		sum, _, _ := n.wrappedSum(id)
		useful = sum != graph.None || g.Nodes[id].Op == graph.Shr && n.passesBits(g.Nodes[id].Args[0])
	}
	if !useful {
		return g
	}
	return rewrite(g, o, nil, func(w *graph.Rewriter, id graph.ID) graph.ID {
		node := &g.Nodes[id]
		if sum, shift, bits := n.wrappedSum(id); sum != graph.None {
			w.Group, w.Origin = g.Nodes[sum].Imm, g.Nodes[sum].Origin
			return w.Narrow(w.Wrap(w.Shift(n.modulo(w, sum, bits), -shift), int(node.Imm), node.Signed), node.Range)
		}
		if node.Op == graph.Shr {
			const depth = 64
			return w.Narrow(n.shifted(w, node.Args[0], int(node.Imm), depth), node.Range)
		}
		return graph.None
	})
}

type narrower struct {
	*graph.Graph
	uses []int32
}

func (n narrower) alone(id graph.ID, op graph.Op) bool {
	return n.uses[id] == 1 && n.Nodes[id].Op == op
}

// passesBits reports whether a node's one user could drop low bits ahead of it.
func (n narrower) passesBits(id graph.ID) bool {
	return n.alone(id, graph.Mux) || n.alone(id, graph.Relu)
}

// shifted returns an old node's value shifted right.
func (n narrower) shifted(w *graph.Rewriter, id graph.ID, shift, depth int) graph.ID {
	if depth == 0 || !n.passesBits(id) {
		return w.Shift(w.New[id], -shift)
	}
	node := &n.Nodes[id]
	if node.Op == graph.Relu {
		return w.Relu(n.shifted(w, node.Args[0], shift, depth-1))
	}
	x, y := n.shifted(w, node.Args[1], shift, depth-1), n.shifted(w, node.Args[2], shift, depth-1)
	return w.Narrow(w.Mux(w.New[node.Args[0]], x, y), node.Range.Shift(-shift))
}

// wrappedSum returns the sum, if any, that only id reads, shifted right and cut
// to its low bits, and that is simpler modulo 2^bits.
func (n narrower) wrappedSum(id graph.ID) (sum graph.ID, shift, bits int) {
	if n.Nodes[id].Op != graph.Wrap {
		return graph.None, 0, 0
	}
	if sum = n.Nodes[id].Args[0]; n.alone(sum, graph.Shr) {
		sum, shift = n.Nodes[sum].Args[0], int(n.Nodes[sum].Imm)
	}
	if bits = shift + int(n.Nodes[id].Imm); n.alone(sum, graph.Sum) {
		for _, t := range n.Terms(sum) {
			if !residue(t.Coef, bits).Equal(t.Coef) || n.wrapsAgain(t, bits) {
				return sum, shift, bits
			}
		}
	}
	return graph.None, 0, 0
}

// wrapsAgain reports whether a term is a wrapped sum that needs no wrapping
// modulo 2^bits, as in an accumulator of fixed width.
func (n narrower) wrapsAgain(t graph.Term, bits int) bool {
	wrap := &n.Nodes[t.Arg]
	shift, wiring := t.Coef.Log2()
	return wiring && n.alone(t.Arg, graph.Wrap) && int(wrap.Imm)+shift >= bits && n.alone(wrap.Args[0], graph.Sum)
}

// modulo returns a node that equals an old sum modulo 2^bits.
func (n narrower) modulo(w *graph.Rewriter, sum graph.ID, bits int) graph.ID {
	const mostGrowth = 24
	terms := w.MapTerms(n.Terms(sum))
	for i, t := range n.Terms(sum) {
		terms[i].Coef = residue(t.Coef, bits)
		wrap := w.Nodes[terms[i].Arg]
		if n.wrapsAgain(t, bits) && wrap.Op == graph.Wrap && wrap.Imm == n.Nodes[t.Arg].Imm && w.Width(wrap.Args[0]) < bits+mostGrowth {
			terms[i].Arg = wrap.Args[0]
		}
	}
	return w.Sum(terms, n.Offset(sum))
}

// residue returns c, or a number with fewer digits that equals it modulo 2^bits.
func residue(c num.Int, bits int) num.Int {
	if c.BitLen() < bits {
		return c
	}
	low := c.Wrap(bits, false)
	for _, other := range []num.Int{low, low.Sub(num.Pow2(bits))} {
		if num.CountDigits(other) < num.CountDigits(c) {
			c = other
		}
	}
	return c
}
