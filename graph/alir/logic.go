package alir

import (
	"github.com/alkaid-build/alkaid/graph"
	"github.com/alkaid-build/alkaid/graph/num"
)

// less returns 1 if a < b, from the sign of their difference.
func (e *emitter) less(a, b value) value {
	switch ra, rb := e.bounds(a), e.bounds(b); {
	case ra.Hi.Less(rb.Lo):
		return e.constant(num.I(1))
	case !ra.Lo.Less(rb.Hi):
		return e.constant(zero)
	case rb.IsPoint():
		return e.lessThanConstant(a, rb.Lo)
	case ra.IsPoint():
		return e.not(e.lessThanConstant(b, ra.Lo.Add(num.I(1))))
	}
	if a.shift < b.shift { // the bits of a below b decide nothing
		return e.less(e.shiftRight(a, b.shift), value{b.at, 0})
	}
	return e.negative(e.add(a, b, true, e.bounds(a).Add(e.bounds(b).Scale(num.I(-1)))))
}

// lessThanConstant returns whether a < c, which a's range leaves open.
func (e *emitter) lessThanConstant(a value, c num.Int) value {
	c, a = c.Neg().Rsh(a.shift).Neg(), value{a.at, 0}
	if c.Is(0) {
		return e.negative(a)
	}
	zeros := c.TrailingZeros()
	a, c = e.shiftRight(a, zeros), c.Rsh(zeros)
	if c.Is(1) && !e.codes(a).Signed() {
		return e.not(e.nonzero(a))
	}
	return e.negative(e.addConstant(a, c.Neg(), e.bounds(a).Add(num.Point(c.Neg()))))
}

func (e *emitter) equal(a, b value) value {
	difference := e.bitwise(graph.Xor, a, b)
	if e.isZero(difference) {
		return e.constant(num.I(1))
	}
	return e.not(e.nonzero(difference))
}

func (e *emitter) bitwise(op graph.Op, a, b value) value {
	if e.codes(a).IsPoint() {
		a, b = b, a
	}
	switch codes := e.codes(a); {
	case e.isZero(a) && op == graph.And, e.isZero(b) && op != graph.And:
		return a
	case e.isZero(a), e.isZero(b):
		return b
	case op == graph.Xor && a.shift == b.shift && e.codes(b).IsPoint() && codes.Width() <= floatDigits &&
		e.codes(b).Lo.Equal(num.I(-1).Wrap(codes.Width(), codes.Signed())):
		return e.not(a)
	}
	sub := map[graph.Op]int64{graph.And: bitwiseAnd, graph.Or: bitwiseOr, graph.Xor: bitwiseXor}[op]
	both := e.bounds(a).Union(e.bounds(b))
	return e.result(opBitwise, []int64{e.align(a, b), sub}, num.OfWidth(both.Width(), both.Signed()), min(a.shift, b.shift), a, b)
}
