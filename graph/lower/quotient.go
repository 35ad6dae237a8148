package lower

import (
	"math/big"

	"github.com/alkaid-build/alkaid/graph"
	"github.com/alkaid-build/alkaid/graph/num"
	"github.com/alkaid-build/alkaid/graph/tensor"
)

// quotient is a lazy value within two float roundings of n / d, and equal to it
// wherever a float can hold that.
//
// Take any grid, and scale n and d to integers in its units. Unless n / d is on
// the grid or half way, it is at least 1/2d from there, while the float is off
// by less than n/d * 2^(1-digits). So for n below 2^(digits-2) the float and the
// true quotient round and compare alike, and integer division is exact.
type quotient struct {
	n, d   value
	digits int
}

func (l *lowering) exactOf(e *expr, p tensor.Precision) (value, bool) {
	v := e.leaf
	if e.op == literal {
		v = l.operand(e.literal)
	}
	return v, (e.op == leaf || e.op == literal && v.lazy == nil) && l.fits(v, p)
}

func (l *lowering) quotientOf(e *expr) (quotient, bool) {
	if e.op == tensor.Neg {
		q, ok := l.quotientOf(e.args[0])
		if ok {
			q.n = l.neg(q.n)
		}
		return q, ok
	}
	if e.op != tensor.Div && e.op != tensor.Mul {
		return quotient{}, false
	}
	left, right, digits := e.args[0], e.args[1], e.precision.Digits()
	if e.op == tensor.Mul && left.op == literal {
		left, right = right, left
	}
	x, exactX := l.exactOf(left, e.precision)
	y, exactY := l.exactOf(right, e.precision)
	switch {
	case !exactY || y.isZero():
	case exactX && e.op == tensor.Div:
		return quotient{x, y, digits}, true
	case exactX && y.isConst():
		n, d := simplestFraction(y.fixed().Rat(), digits)
		return quotient{l.mul(x, constant(num.Fixed{Mant: n})), constant(num.Fixed{Mant: d}), digits}, true
	case y.isConst() && y.mant.Abs().Is(1): // a power of two scales floats exactly
		q, ok := l.quotientOf(left)
		if ok = ok && q.digits <= digits; ok {
			q.n, _ = l.unrounded(e.op, e.precision, q.n, y)
		}
		return q, ok
	}
	return quotient{}, false
}

// simplestFraction returns a fraction within a relative 2^-(digits+1) of c: so
// near that a product with c rounds to the product with the fraction whenever a
// float can hold that. For 0.1 it is 1/10.
func simplestFraction(c *big.Rat, digits int) (n, d num.Int) {
	x, y := num.FromBig(new(big.Int).Set(c.Num())), num.FromBig(new(big.Int).Set(c.Denom()))
	top, bottom := x, y
	n, d = one, num.Int{}
	for prevN, prevD := (num.Int{}), one; ; {
		whole, rest := x.DivMod(y)
		n, prevN = whole.Mul(n).Add(prevN), n
		d, prevD = whole.Mul(d).Add(prevD), d
		if miss := top.Mul(d).Sub(n.Mul(bottom)).Abs(); !n.Mul(bottom).Abs().Less(miss.Lsh(digits + 1)) {
			return n, d
		}
		x, y = y, rest
	}
}

// integers returns n and d > 0 for the quotient in units of 2^exp, if it is
// small enough to be exact there.
func (l *lowering) integers(q quotient, exp int) (n, d graph.ID, ok bool) {
	q.d.exp += exp
	const ordinary = 64 // keeps clear of overflow and subnormal floats
	if unit := l.commonExp(q.n, q.d); l.top(q.n)-unit > q.digits-2 || l.top(q.d)-unit > q.digits || max(exp, -exp) > ordinary {
		return graph.None, graph.None, false
	}
	n, d, _ = l.aligned(q.n, q.d)
	return l.Mux(l.Negative(d), l.Neg(n), n), l.abs(d), true
}

// fromQuotient builds a rounded or compared quotient with integers alone.
func (l *lowering) fromQuotient(e *expr) (value, bool) {
	switch e.op {
	case rounding, tensor.Quantize:
		if q, ok := l.quotientOf(e.args[0]); ok {
			return l.roundQuotient(e, q)
		}
	case tensor.Less, tensor.LessEqual, tensor.Equal:
		for side := range 2 {
			q, isQuotient := l.quotientOf(e.args[side])
			other, isExact := l.exactOf(e.args[1-side], tensor.Float64)
			if isQuotient && isExact {
				return l.compareQuotient(e.op, q, other, side == 1)
			}
		}
	}
	return value{}, false
}

func (l *lowering) roundQuotient(e *expr, q quotient) (value, bool) {
	exp, mode := -e.quantizer.Frac, e.quantizer.Rounding
	n, d, ok := l.integers(q, exp)
	if !ok {
		return value{}, false
	}
	divisor, fixed := l.Constant(d)
	var code graph.ID
	switch noTies := fixed && divisor.Bit(0) == 1; {
	case mode == num.Floor:
		code, _ = l.divMod(n, d)
	case mode == num.ToZero:
		code, _ = l.divMod(l.abs(n), d)
		code = l.Mux(l.Negative(n), l.Neg(code), code)
	case mode == num.HalfUp || noTies && mode != num.ToOdd:
		code, _ = l.divMod(l.Add(n, l.Shift(d, -1)), d)
	default: // one more bit, and one for whether anything is left
		halves, rest := l.divMod(l.Shift(n, 1), d)
		code = l.dropBits(l.Add(l.Shift(halves, 1), l.Not(l.Equal(rest, l.Int(0)))), 2, mode)
	}
	return l.finish(e, l.exact(l.Guard(code, l.Equal(d, l.Int(0))), exp)), true
}

// compareQuotient multiplies out. A quotient by zero is an infinity of n's sign,
// which compares the same way, or NaN, which compares as false.
func (l *lowering) compareQuotient(op tensor.Op, q quotient, other value, swapped bool) (value, bool) {
	n, d, ok := l.integers(q, other.exp)
	if !ok {
		return value{}, false
	}
	x, y := value{id: n}, value{id: l.Mul(d, l.in(other, other.exp))}
	if swapped {
		x, y = y, x
	}
	nan := l.Bitwise(graph.And, l.Equal(n, l.Int(0)), l.Equal(d, l.Int(0)))
	return l.exact(l.Bitwise(graph.And, l.compare(op, x, y), l.Not(nan)), 0), true
}
