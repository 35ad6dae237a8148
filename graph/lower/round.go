package lower

import (
	"github.com/alkaid-build/alkaid/graph"
	"github.com/alkaid-build/alkaid/graph/num"
	"github.com/alkaid-build/alkaid/graph/tensor"
)

// round returns x rounded to a multiple of 2^exp.
func (l *lowering) round(x value, exp int, mode num.Rounding) value {
	switch {
	case x.lazy != nil:
		return l.force(&expr{op: rounding, args: []*expr{x.lazy}, quantizer: num.Quantizer{Format: num.Format{Frac: -exp}, Rounding: mode}})
	case x.exp >= exp:
		return x.withFloat(false)
	}
	id := l.in(x, x.exp)
	// Beyond its width, dropping more bits changes nothing.
	return l.exact(l.dropBits(id, min(exp-x.exp, l.Width(id)+2), mode), exp)
}

// dropBits returns x / 2^n rounded, for n > 0.
func (l *lowering) dropBits(x graph.ID, n int, mode num.Rounding) graph.ID {
	// A ReLU moves past the rounding, where it is narrower and lets the rounding
	// constant join the sum ahead of it.
	if t, offset := l.Scaled(x); l.Nodes[t.Arg].Op == graph.Relu && t.Coef.Sign() > 0 && l.Has(graph.Canonicalize) {
		if _, wiring := t.Coef.Log2(); wiring && (num.Fixed{Mant: offset}).Round(n, mode).Is(0) {
			return l.Relu(l.dropBits(l.Affine(l.Nodes[t.Arg].Args[0], t.Coef, offset), n, mode))
		}
	}
	half := num.Pow2(n - 1)
	var bias, ifNegative num.Int
	switch mode {
	case num.ToZero:
		ifNegative = num.Mask(n)
	case num.HalfUp, num.HalfToEven:
		bias = half
	case num.HalfDown:
		bias = half.Sub(one)
	case num.HalfToZero:
		bias, ifNegative = half.Sub(one), one
	case num.HalfAway:
		bias, ifNegative = half, num.I(-1)
	}
	biased := x
	if !ifNegative.Is(0) {
		biased = l.Add(x, l.Mux(l.Negative(x), l.Const(bias.Add(ifNegative)), l.Const(bias)))
	} else if !bias.Is(0) {
		biased = l.Affine(x, one, bias)
	}
	result := l.Shift(biased, -n)
	if mode == num.ToOdd {
		result = l.Bitwise(graph.Or, result, l.Not(l.Equal(l.Wrap(x, n, false), l.Int(0))))
	}
	if mode == num.HalfToEven {
		// A tie was rounded up; if that made it odd, clearing one bit undoes it.
		noTie := l.Not(l.Equal(l.Wrap(biased, n, false), l.Int(0)))
		low := l.Bitwise(graph.And, l.Field(result, 0, 1), noTie)
		result = l.Add(l.Shift(l.Shift(result, -1), 1), low)
	}
	r := l.Range(x)
	return l.Narrow(result, num.Range{Lo: num.Fixed{Mant: r.Lo}.Round(n, mode), Hi: num.Fixed{Mant: r.Hi}.Round(n, mode)})
}

func saturates(q num.Quantizer) bool {
	return q.Overflow == num.Saturate || q.Overflow == num.SaturateSymmetric
}

func (l *lowering) quantize(x value, q num.Quantizer) value {
	switch {
	case q.Bits == 0:
		return zero
	case x.lazy != nil && saturates(q):
		return l.force(&expr{op: tensor.Quantize, args: []*expr{x.lazy}, quantizer: q})
	}
	return l.overflow(l.round(x, -q.Frac, q.Rounding), q)
}

// overflow brings a value on q's grid into its range.
func (l *lowering) overflow(x value, q num.Quantizer) value {
	code, limits := l.in(x, -q.Frac), q.Limits()
	switch {
	case saturates(q):
		code = l.clamp(code, limits)
	case q.Overflow == num.SaturateToZero:
		inside := l.Bitwise(graph.And, l.Not(l.Less(code, l.Const(limits.Lo))), l.Less(code, l.Const(limits.Hi.Add(one))))
		code = l.Narrow(l.Mux(inside, code, l.Int(0)), limits)
	case q.Overflow == num.WrapSignMagnitude && !l.Range(code).Within(limits):
		outside := l.Not(l.Equal(l.Wrap(code, q.Bits, q.Signed), code))
		mirrored := l.Bitwise(graph.Xor, l.Field(code, q.Bits, 1), l.Field(code, q.Bits-1, 1))
		code = l.Bitwise(graph.Xor, code, l.Neg(l.Bitwise(graph.And, outside, mirrored)))
		fallthrough
	default:
		code = l.Wrap(code, q.Bits, q.Signed)
	}
	return l.exact(code, -q.Frac)
}

// clamp compares with both limits side by side, so neither waits for the other.
func (l *lowering) clamp(x graph.ID, limits num.Range) graph.ID {
	r, low := l.Range(x), l.Const(limits.Lo)
	clamped := l.Mux(l.Less(x, l.Const(limits.Hi.Add(one))), l.Max(x, low), l.Const(limits.Hi))
	return l.Narrow(clamped, num.Range{Lo: limits.Clamp(r.Lo), Hi: limits.Clamp(r.Hi)})
}
