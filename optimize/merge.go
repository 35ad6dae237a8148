package optimize

import (
	"slices"

	"github.com/alkaid-build/alkaid/graph"
	"github.com/alkaid-build/alkaid/graph/num"
)

// mergeSums draws each sum with one user into that user, if it is a sum too.
// Biases, rounding constants and chains of additions so become one sum, whose
// adder tree the solver is free to choose.
func mergeSums(g *graph.Graph, o Options) *graph.Graph {
	uses, drawn := g.Uses(), make([]bool, len(g.Nodes))
	for id, n := range g.Nodes {
		if n.Op != graph.Sum || uses[id] == 0 {
			continue
		}
		for _, t := range g.Terms(graph.ID(id)) {
			drawn[t.Arg] = uses[t.Arg] == 1 && g.Nodes[t.Arg].Op == graph.Sum && !g.IsConcat(t.Arg) && spreads(t.Coef, g.Terms(t.Arg))
		}
	}
	return drawIn(g, o, drawn)
}

// spreads reports whether multiplying each term by scale needs no more adders
// than multiplying their sum.
func spreads(scale num.Int, terms []graph.Term) bool {
	extra := 1 - num.CountDigits(scale)
	if extra == 0 {
		return true
	}
	for _, t := range terms {
		extra += num.CountDigits(t.Coef.Mul(scale)) - num.CountDigits(t.Coef)
	}
	return extra <= 0 || len(terms) == 1
}

// drawIn rebuilds g with the marked sums written out in the sums that read them.
func drawIn(g *graph.Graph, o Options, drawn []bool) *graph.Graph {
	if !slices.Contains(drawn, true) {
		return g
	}
	var terms, pending []graph.Term
	return rewrite(g, o, drawn, func(w *graph.Rewriter, id graph.ID) graph.ID {
		if g.Nodes[id].Op != graph.Sum {
			return graph.None
		}
		offset, largest := num.Int{}, 0
		terms, pending = terms[:0], append(pending[:0], graph.Term{Coef: num.I(1), Arg: id})
		for len(pending) > 0 {
			outer := pending[len(pending)-1]
			pending = pending[:len(pending)-1]
			offset = offset.Add(outer.Coef.Mul(g.Offset(outer.Arg)))
			// The largest part says whose sum this is: a layer's, not its quantiser's.
			if size := totalDigits(g.Terms(outer.Arg)); size > largest {
				largest, w.Group, w.Origin = size, g.Nodes[outer.Arg].Imm, g.Nodes[outer.Arg].Origin
			}
			for _, t := range g.Terms(outer.Arg) {
				if t.Coef = t.Coef.Mul(outer.Coef); drawn[t.Arg] {
					pending = append(pending, t)
				} else {
					terms = append(terms, t)
				}
			}
		}
		return w.SumWithin(w.MapTerms(terms), offset, g.Range(id))
	})
}
