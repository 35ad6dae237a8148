package eval

import (
	"slices"

	"github.com/alkaid-build/alkaid/graph"
	"github.com/alkaid-build/alkaid/graph/num"
)

// flatten returns the terms and offset of a sum, valid until the next call. In
// the narrow lane it draws in the sums that nothing else reads, so that a tree
// of adders is added up in the accumulator.
func (c *compiler) flatten(id graph.ID) ([]graph.Term, num.Int) {
	terms, offset := c.g.Terms(id), c.g.Offset(id)
	if c.values[id].lane != narrow || !slices.ContainsFunc(terms, func(t graph.Term) bool { return c.values[t.Arg].merges }) {
		return terms, offset
	}
	c.terms = append(c.terms[:0], terms...)
	kept := 0
	for i := 0; i < len(c.terms); i++ {
		t := c.terms[i]
		if !c.values[t.Arg].merges {
			c.terms[kept] = t
			kept++
			continue
		}
		offset = offset.Add(t.Coef.Mul(c.g.Offset(t.Arg)))
		for _, inner := range c.g.Terms(t.Arg) {
			c.terms = append(c.terms, graph.Term{Coef: inner.Coef.Mul(t.Coef).Wrap(int(laneBits[narrow]), true), Arg: inner.Arg})
		}
	}
	return c.terms[:kept], offset
}

func (c *compiler) emitSum(id graph.ID) {
	terms, offset := c.flatten(id)
	work, bits := c.lane, int(c.values[id].bits)
	varies := func(t *graph.Term) bool { return t.Coef.TrailingZeros() < bits && !c.values[t.Arg].constant }
	for i := range terms {
		if t := &terms[i]; c.values[t.Arg].constant {
			offset = offset.Add(t.Coef.Mul(c.g.Range(t.Arg).Lo))
		} else if c.values[t.Arg].register[work] == 0 && varies(t) {
			c.register(t.Arg, work)
		}
	}
	started := false
	first := slices.IndexFunc(terms, func(t graph.Term) bool { return c.holds(t.Arg) })
	if first >= 0 && varies(&terms[first]) {
		if started = true; !terms[first].Coef.Is(1) {
			c.applyConstant(opMul, terms[first].Coef)
		}
	}
	for i := range terms {
		if t := &terms[i]; i != first && varies(t) {
			c.emitTerm(t, started)
			started = true
		}
	}
	if !started {
		c.applyConstant(opLoad, offset)
	} else if !offset.Is(0) {
		c.applyConstant(opAdd, offset)
	}
}

func (c *compiler) emitTerm(t *graph.Term, started bool) {
	op, v := opMulAdd, &c.values[t.Arg]
	switch {
	case !started:
		op = opLoadMul
	case c.lane == narrow || v.lane == narrow && t.Coef.BitLen() < int(laneBits[narrow]):
		op = opMulAddShort
	}
	c.emit(op|immediate, v.register[c.lane], c.constant(t.Coef))
}
