package graph

import "github.com/alkaid-build/alkaid/graph/num"

// intervalRange bounds a sum as if its terms were independent.
func (g *Graph) intervalRange(terms []Term, offset num.Int) num.Range {
	r := num.Point(offset)
	for _, t := range terms {
		r = r.Add(g.Nodes[t.Arg].Range.Scale(t.Coef))
	}
	return r
}

func (g *Graph) isLinear(id ID) bool { return g.Nodes[id].Op == Sum || g.Nodes[id].Op == Shl }

// mayCancel reports whether two terms could depend linearly on one node.
func (b *Builder) mayCancel(terms []Term) bool {
	linear, known := 0, 0
	for _, t := range terms {
		if b.isLinear(t.Arg) {
			linear++
		} else if b.summed[t.Arg] || !b.Has(Canonicalize) {
			known++
		}
	}
	return linear > 0 && linear+known > 1
}

// affineRange bounds a sum of ordered terms. It replaces the newest linear
// operand by its definition again and again, so that what cancels is seen. The
// work is bounded per term; past that, operands count as independent intervals.
func (b *Builder) affineRange(terms []Term, offset num.Int) num.Range {
	r := b.intervalRange(terms, offset)
	if !b.mayCancel(terms) {
		return r
	}
	const workPerTerm, mostWorkPerTerm = 48, 256
	work := len(terms) * min(workPerTerm*len(terms), mostWorkPerTerm)
	pending, spare := append(b.scratch[1][:0], terms...), b.scratch[2]
	settled := num.Point(offset)
	for len(pending) > 0 && work > 0 {
		newest := pending[len(pending)-1]
		pending = pending[:len(pending)-1]
		var inner []Term
		switch n := &b.Nodes[newest.Arg]; n.Op {
		case Sum:
			inner = b.Terms(newest.Arg)
			settled = settled.Add(num.Point(newest.Coef.Mul(b.Offset(newest.Arg))))
		case Shl:
			inner = []Term{{num.Pow2(int(n.Imm)), n.Args[0]}}
		default:
			settled = settled.Add(n.Range.Scale(newest.Coef))
			continue
		}
		work -= len(pending) + len(inner)
		pending, spare = mergeTerms(spare[:0], pending, inner, newest.Coef), pending
	}
	b.scratch[1], b.scratch[2] = pending, spare
	return r.Intersect(settled.Add(b.intervalRange(pending, num.Int{})))
}

// mergeTerms appends x + scale*y to out; both are ordered by node.
func mergeTerms(out, x, y []Term, scale num.Int) []Term {
	for len(x) > 0 || len(y) > 0 {
		var t Term
		if len(y) == 0 || len(x) > 0 && x[0].Arg < y[0].Arg {
			t, x = x[0], x[1:]
		} else {
			t, y = Term{y[0].Coef.Mul(scale), y[0].Arg}, y[1:]
		}
		if last := len(out) - 1; last >= 0 && out[last].Arg == t.Arg {
			t.Coef, out = t.Coef.Add(out[last].Coef), out[:last]
		}
		if !t.Coef.Is(0) {
			out = append(out, t)
		}
	}
	return out
}

// difference bounds x - y without building it.
func (b *Builder) difference(x, y ID) num.Range {
	return b.affineRange(b.normalize([]Term{{one, x}, {minusOne, y}}, num.Int{}))
}
