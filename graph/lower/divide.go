package lower

import (
	"github.com/alkaid-build/alkaid/graph"
	"github.com/alkaid-build/alkaid/graph/num"
	"github.com/alkaid-build/alkaid/graph/tensor"
)

// floorDivide returns x // y or x % y for exact values.
func (l *lowering) floorDivide(op tensor.Op, p tensor.Precision, x, y value) value {
	n, d, exp := l.aligned(x, y)
	result, remainder := l.divMod(n, d)
	if op == tensor.Mod {
		result = remainder
	} else {
		exp = 0
	}
	byZero := l.Equal(d, l.Int(0))
	if p == tensor.Exact {
		return l.exact(l.Mux(byZero, l.Int(0), result), exp)
	}
	return l.exact(l.Guard(result, byZero), exp)
}

// divMod divides as Python does. Where d is 0 the results are arbitrary.
func (l *lowering) divMod(n, d graph.ID) (q, r graph.ID) {
	flip := l.Negative(d)
	n, d = l.Mux(flip, l.Neg(n), n), l.abs(d)
	if divisor, ok := l.Constant(d); ok {
		q, r = l.divModConstant(n, num.Max(divisor, one))
	} else {
		// For n < 0, floor(n / d) is the complement of floor(~n / d).
		negative := l.Negative(n)
		ones := l.Neg(negative)
		q, r = l.longDivision(l.Wrap(l.Bitwise(graph.Xor, n, ones), max(l.Width(n)-signBits(l.Range(n)), 1), false), d)
		q = l.Bitwise(graph.Xor, q, ones)
		r = l.Wrap(l.Mux(negative, l.Affine(l.Sub(d, r), one, num.I(-1)), r), l.Range(d).Hi.Sub(one).BitLen(), false)
	}
	return q, l.Mux(flip, l.Neg(r), r)
}

func signBits(r num.Range) int {
	if r.Signed() {
		return 1
	}
	return 0
}

// longDivision is a restoring divider for n, d >= 0.
func (l *lowering) longDivision(n, d graph.ID) (q, r graph.ID) {
	divisors := l.Range(d)
	bits := make([]graph.Term, l.Range(n).Hi.Div(num.Max(divisors.Lo, one)).BitLen())
	r = l.Shift(n, -len(bits))
	for i := len(bits) - 1; i >= 0; i-- {
		r = l.Concat([]graph.Term{{Coef: one, Arg: l.Field(n, i, 1)}, {Coef: num.I(2), Arg: r}})
		reduced := l.Sub(r, d)
		short := l.Negative(reduced)
		r = l.Wrap(l.Mux(short, r, reduced), min(l.Width(r), divisors.Hi.Sub(one).BitLen()), false)
		bits[i] = graph.Term{Coef: num.Pow2(i), Arg: l.Not(short)}
	}
	return l.Concat(bits), r
}

// divModConstant divides by d > 0 with a multiplication and a shift.
func (l *lowering) divModConstant(n graph.ID, d num.Int) (q, r graph.ID) {
	zeros, odd := d.TrailingZeros(), d.Rsh(d.TrailingZeros())
	high := l.Shift(n, -zeros)
	if odd.Is(1) {
		return high, l.Wrap(n, zeros, false)
	}
	// Counting from a multiple of the divisor makes the dividend non-negative.
	quotients := num.Range{Lo: l.Range(high).Lo.Div(odd), Hi: l.Range(high).Hi.Div(odd)}
	start := quotients.Lo.Mul(odd)
	scale, bias, shift := reciprocal(odd, l.Range(high).Hi.Sub(start))
	q = l.Narrow(l.Shift(l.Affine(high, scale, bias.Sub(start.Mul(scale)).Add(quotients.Lo.Lsh(shift))), -shift), quotients)
	remainders := num.Range{Hi: d.Sub(one)}
	return q, l.Narrow(l.Sum([]graph.Term{{Coef: one, Arg: n}, {Coef: d.Neg(), Arg: q}}, num.Int{}), remainders)
}

// reciprocal returns the shortest scale for which floor(x / d) equals
// (scale*x + bias) >> shift for all x from 0 to most.
//
// With scale*d = 2^shift + e, the estimate is off by (e*x + bias*d) / 2^shift
// parts in d. It is right if that is in [0, 1): always, then, when e >= 0 and
// e*most < 2^shift with no bias; or when e < 0 and -e*(most+1) <= 2^shift with
// a bias of scale.
func reciprocal(d, most num.Int) (scale, bias num.Int, shift int) {
	for ; ; shift++ {
		unit := num.Pow2(shift)
		below, short := unit.DivMod(d)
		if d.Sub(short).Mul(most).Less(unit) {
			return below.Add(one), num.Int{}, shift
		}
		if !unit.Less(short.Mul(most.Add(one))) {
			return below, below, shift
		}
	}
}
