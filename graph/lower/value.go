package lower

import (
	"math"

	"github.com/alkaid-build/alkaid/graph"
	"github.com/alkaid-build/alkaid/graph/num"
	"github.com/alkaid-build/alkaid/graph/tensor"
)

// value is a real number: node id, or mant if there is none, times 2^exp; or a
// lazy expression.
type value struct {
	lazy *expr
	mant num.Int
	exp  int
	id   graph.ID
	// float marks a value that depends on a constant such as 0.1. Arithmetic on
	// it rounds as floats do, where that on other values just grows wider.
	float bool
	// minusZero marks an exact value whose zero may be -0.0 in NumPy.
	minusZero bool
}

var (
	zero = value{id: graph.None}
	one  = num.I(1)
)

func constant(v num.Fixed) value {
	v = v.Reduce()
	fractional, pastInt64 := v.Exp < 0 && v.Mant.BitLen() > 1, v.Exp > 0 && v.Mant.BitLen()+v.Exp > 64
	return value{id: graph.None, mant: v.Mant, exp: v.Exp, float: fractional || pastInt64}
}

func (v value) isConst() bool { return v.lazy == nil && v.id == graph.None }

func (v value) isZero() bool { return v.isConst() && v.mant.Is(0) }

func (v value) fixed() num.Fixed { return num.Fixed{Mant: v.mant, Exp: v.exp} }

func (v value) withFloat(float bool) value {
	v.float = float
	return v
}

// exact returns the value id * 2^exp.
func (l *lowering) exact(id graph.ID, exp int) value {
	if v, ok := l.Constant(id); ok && l.Has(graph.Fold) {
		return constant(num.Fixed{Mant: v, Exp: exp}).withFloat(false)
	}
	base, shift := l.Unshift(id)
	return value{id: base, exp: exp + shift}
}

func (l *lowering) operand(s tensor.Scalar) value {
	if !s.IsConst() {
		return l.values[s.Element()]
	}
	if v, finite := s.Fixed(); finite {
		return constant(v)
	}
	return l.lazily(&expr{op: literal, literal: s, unbounded: true})
}

func (l *lowering) operands(scalars []tensor.Scalar) []value {
	out := make([]value, len(scalars))
	for i, s := range scalars {
		out[i] = l.operand(s)
	}
	return out
}

// codes returns the range of an exact value in units of 2^v.exp.
func (l *lowering) codes(v value) num.Range {
	if v.id == graph.None {
		return num.Point(v.mant)
	}
	return l.Range(v.id)
}

// top returns the least n for which an exact value's magnitude is below 2^n.
func (l *lowering) top(v value) int { return l.codes(v).Magnitude().BitLen() + v.exp }

// in returns the node for floor(v / 2^exp).
func (l *lowering) in(v value, exp int) graph.ID {
	if !v.isZero() {
		checkWidth(l.top(v) - exp)
	}
	switch {
	case v.id == graph.None:
		return l.Const(v.mant.Shift(v.exp - exp))
	case v.exp == exp:
		return v.id
	}
	return l.Shift(v.id, max(v.exp-exp, -l.Width(v.id)))
}

// integer returns the node for a whole value.
func (l *lowering) integer(v value) graph.ID { return l.in(l.made(v), 0) }

// commonExp returns the largest unit in which exact values are all whole.
func (l *lowering) commonExp(values ...value) int {
	exp := math.MaxInt
	for _, v := range values {
		if !v.isZero() {
			exp = min(exp, v.exp)
		}
	}
	if exp == math.MaxInt {
		return 0
	}
	return exp
}

// aligned returns two exact values as nodes in one unit.
func (l *lowering) aligned(x, y value) (a, b graph.ID, exp int) {
	exp = l.commonExp(x, y)
	return l.in(x, exp), l.in(y, exp), exp
}

// fits reports whether floats of precision p hold every value of v.
func (l *lowering) fits(v value, p tensor.Precision) bool {
	lowest, highest := exponents(p)
	return !num.Pow2(p.Digits()).Less(l.codes(v).Magnitude()) && v.exp >= lowest && l.top(v) <= highest
}

// exponents returns n for the smallest float 2^n, and for the 2^n that is too large.
func exponents(p tensor.Precision) (lowest, highest int) {
	if p == tensor.Float32 {
		return -149, 128
	}
	return -1074, 1024
}
