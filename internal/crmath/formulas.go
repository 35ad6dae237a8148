package crmath

import "math"

// number is the arithmetic that the formulas are written in.
type number[T any] interface {
	add(T) T
	sub(T) T
	mul(T) T
	div(T) T
	sqrt() T
	scale(exp int) T // times 2^exp
	isZero() bool
	approx() float64
	exponent() int // as math.Frexp gives it

	// These depend on the receiver only for its precision.
	of(float64) T
	constant(constant) T
	precision() int

	// expParts returns m and k with e^x = (1 + m) * 2^k and |m| < 1/2.
	expParts() (m T, k int)
	// sinParts returns the sine of x - k*pi/2, an angle within about pi/4 of zero.
	sinParts() (s T, k int)
}

type constant int

const (
	ln2 constant = iota
	ln10
	pi
)

// guessBits is how many bits of a result from package math are trusted.
const guessBits = 50

func plus[T number[T]](x T, c float64) T { return x.add(x.of(c)) }

func neg[T number[T]](x T) T { return x.of(0).sub(x) }

func cbrt[T number[T]](x T) T {
	y := x.of(math.Cbrt(x.approx()))
	for bits := guessBits; bits < x.precision(); bits *= 2 {
		y = y.scale(1).add(x.div(y.mul(y))).div(x.of(3))
	}
	return y
}

func sumOfSquares[T number[T]](x, y T) T { return x.mul(x).add(y.mul(y)) }

func hypot[T number[T]](x, y T) T { return sumOfSquares(x, y).sqrt() }

func scaledExp[T number[T]](x, _ T) (T, int) {
	m, k := x.expParts()
	return plus(m, 1), k
}

func scaledPow[T number[T]](x, y T) (T, int) { return scaledExp(log(x).mul(y), y) }

func expm1[T number[T]](x T) T {
	m, k := x.expParts()
	if k == 0 {
		return m
	}
	return plus(plus(m, 1).scale(k), -1)
}

// log1pNearZero improves a guess y by Newton's rule, which adds (1+x) * e^-y - 1.
func log1pNearZero[T number[T]](x T) T {
	y := x.of(math.Log1p(x.approx()))
	for bits := guessBits; bits < x.precision(); bits *= 2 {
		m := expm1(neg(y))
		y = y.add(x.add(m).add(x.mul(m)))
	}
	return y
}

func log[T number[T]](x T) T {
	exp := x.exponent()
	if x.scale(-exp).approx() < math.Sqrt2/2 {
		exp--
	}
	return log1pNearZero(plus(x.scale(-exp), -1)).add(x.constant(ln2).mul(x.of(float64(exp))))
}

func log2[T number[T]](x T) T { return log(x).div(x.constant(ln2)) }

func log10[T number[T]](x T) T { return log(x).div(x.constant(ln10)) }

func log1p[T number[T]](x T) T {
	if math.Abs(x.approx()) < 0.25 {
		return log1pNearZero(x)
	}
	return log(plus(x, 1))
}

// complement returns the cosine that goes with a sine.
func complement[T number[T]](s T) T { return s.of(1).sub(s).mul(plus(s, 1)).sqrt() }

func sincos[T number[T]](x T) (s, c T) {
	s, k := x.sinParts()
	c = complement(s)
	if k&1 != 0 {
		s, c = c, neg(s)
	}
	if k&2 != 0 {
		return neg(s), neg(c)
	}
	return s, c
}

func sin[T number[T]](x T) T {
	s, _ := sincos(x)
	return s
}

func cos[T number[T]](x T) T {
	_, c := sincos(x)
	return c
}

func tan[T number[T]](x T) T {
	s, c := sincos(x)
	return s.div(c)
}

// atan2 improves a guess by adding the tangent of what it lacks.
func atan2[T number[T]](y, x T) T {
	angle := x.of(math.Atan2(y.approx(), x.approx()))
	for bits := guessBits; bits < x.precision(); bits *= 3 {
		s, c := sincos(angle)
		angle = angle.add(y.mul(c).sub(x.mul(s)).div(x.mul(c).add(y.mul(s))))
	}
	return angle
}

func asin[T number[T]](x T) T { return atan2(x, complement(x)) }

func acos[T number[T]](x T) T { return atan2(complement(x), x) }

func sinh[T number[T]](x T) T {
	m := expm1(x)
	return m.add(m.div(plus(m, 1))).scale(-1)
}

func cosh[T number[T]](x T) T {
	e := plus(expm1(x), 1)
	return e.add(x.of(1).div(e)).scale(-1)
}

func tanh[T number[T]](x T) T {
	m := expm1(x.scale(1))
	return m.div(plus(m, 2))
}

func asinh[T number[T]](x T) T {
	square := x.mul(x)
	return log1p(x.add(square.div(plus(plus(square, 1).sqrt(), 1))))
}

func acosh[T number[T]](x T) T {
	t := plus(x, -1)
	return log1p(t.add(t.mul(plus(t, 2)).sqrt()))
}

func atanh[T number[T]](x T) T { return log1p(x.scale(1).div(x.of(1).sub(x))).scale(-1) }

// series adds up terms, each made from the last, until they no longer matter.
func series[T number[T]](term T, next func(term T, n float64) T) T {
	sum := term
	for n := 1.0; !term.isZero() && term.exponent() > sum.exponent()-sum.precision()-2; n++ {
		term = next(term, n)
		sum = sum.add(term)
	}
	return sum
}

// erfSlope is the derivative of erf.
func erfSlope[T number[T]](x T) T {
	e, k := scaledExp(neg(x.mul(x)), x)
	return e.scale(k + 1).div(x.constant(pi).sqrt())
}

func erf[T number[T]](x T) T {
	step := x.mul(x).scale(1)
	return erfSlope(x).mul(series(x, func(term T, n float64) T { return term.mul(step).div(x.of(2*n + 1)) }))
}
