// Package crmath gives correctly rounded float64 functions, so that a table of
// one is the same on every machine. Special cases are those of C99.
//
// Each function is a formula without cancellation, written once for two kinds
// of number. It is evaluated in pairs of float64, and in math/big, at rising
// precision, for the few arguments whose rounding that leaves in doubt.
package crmath

import "math"

// Beyond these arguments the functions have reached their limits.
const (
	expOverflow  = 711
	expUnderflow = -746
	expm1Flat    = -40
	tanhFlat     = 20
	erfFlat      = 6
)

func finite(x float64) bool { return math.Abs(x) <= math.MaxFloat64 }

// ordinary reports whether x is finite and not zero.
func ordinary(x float64) bool { return finite(x) && x != 0 }

// Cbrt returns the cube root of x.
func Cbrt(x float64) float64 {
	if !ordinary(x) {
		return x
	}
	fraction, exp := math.Frexp(x)
	return math.Ldexp(odd(math.Ldexp(fraction, exp%3), cbrt[pair], cbrt[long]), exp/3)
}

// Exp returns e^x.
func Exp(x float64) float64 {
	if !(x > expUnderflow && x < expOverflow) {
		return math.Exp(x)
	}
	return binary(x, 0, scaledExp[pair], scaledExp[long])
}

// Exp2 returns 2^x.
func Exp2(x float64) float64 { return Pow(2, x) }

// Expm1 returns e^x - 1.
func Expm1(x float64) float64 {
	if x == 0 || !(x > expm1Flat && x < expOverflow) {
		return math.Expm1(x)
	}
	return unary(x, expm1[pair], expm1[long])
}

// Log returns the natural logarithm of x.
func Log(x float64) float64 { return logarithm(x, log[pair], log[long]) }

// Log2 returns the binary logarithm of x.
func Log2(x float64) float64 { return logarithm(x, log2[pair], log2[long]) }

// Log10 returns the decimal logarithm of x.
func Log10(x float64) float64 { return logarithm(x, log10[pair], log10[long]) }

func logarithm(x float64, fast func(pair) pair, slow func(long) long) float64 {
	if !finite(x) || x <= 0 || x == 1 {
		return math.Log(x)
	}
	return unary(x, fast, slow)
}

// Log1p returns the natural logarithm of 1 + x.
func Log1p(x float64) float64 {
	if !ordinary(x) || x <= -1 {
		return math.Log1p(x)
	}
	return unary(x, log1p[pair], log1p[long])
}

// Sin returns the sine of x.
func Sin(x float64) float64 {
	if !ordinary(x) {
		return math.Sin(x)
	}
	return unary(x, sin[pair], sin[long])
}

// Cos returns the cosine of x.
func Cos(x float64) float64 {
	if !ordinary(x) {
		return math.Cos(x)
	}
	return unary(x, cos[pair], cos[long])
}

// Tan returns the tangent of x.
func Tan(x float64) float64 {
	if !ordinary(x) {
		return math.Tan(x)
	}
	return unary(x, tan[pair], tan[long])
}

// Asin returns the inverse sine of x.
func Asin(x float64) float64 {
	if x == 0 || !(math.Abs(x) < 1) {
		return math.Asin(x)
	}
	return unary(x, asin[pair], asin[long])
}

// Acos returns the inverse cosine of x.
func Acos(x float64) float64 {
	if x == 0 || !(math.Abs(x) < 1) {
		return math.Acos(x)
	}
	return unary(x, acos[pair], acos[long])
}

// Atan returns the inverse tangent of x.
func Atan(x float64) float64 { return Atan2(x, 1) }

// Atan2 returns the angle of the point (x, y), from -pi to pi.
func Atan2(y, x float64) float64 {
	if !ordinary(x) || !ordinary(y) {
		return math.Atan2(y, x)
	}
	return math.Copysign(binary(math.Abs(y), x, unscaled(atan2[pair]), unscaled(atan2[long])), y)
}

// Sinh returns the hyperbolic sine of x.
func Sinh(x float64) float64 {
	if x == 0 || !(math.Abs(x) < expOverflow) {
		return math.Sinh(x)
	}
	return odd(x, sinh[pair], sinh[long])
}

// Cosh returns the hyperbolic cosine of x.
func Cosh(x float64) float64 {
	if !(math.Abs(x) < expOverflow) {
		return math.Cosh(x)
	}
	return unary(math.Abs(x), cosh[pair], cosh[long])
}

// Tanh returns the hyperbolic tangent of x.
func Tanh(x float64) float64 {
	switch {
	case math.Abs(x) >= tanhFlat:
		return math.Copysign(1, x)
	case !ordinary(x):
		return x
	}
	return odd(x, tanh[pair], tanh[long])
}

// Asinh returns the inverse hyperbolic sine of x.
func Asinh(x float64) float64 {
	if !ordinary(x) {
		return x
	}
	return odd(x, asinh[pair], asinh[long])
}

// Acosh returns the inverse hyperbolic cosine of x.
func Acosh(x float64) float64 {
	if !finite(x) || x <= 1 {
		return math.Acosh(x)
	}
	return unary(x, acosh[pair], acosh[long])
}

// Atanh returns the inverse hyperbolic tangent of x.
func Atanh(x float64) float64 {
	if x == 0 || !(math.Abs(x) < 1) {
		return math.Atanh(x)
	}
	return odd(x, atanh[pair], atanh[long])
}

// Erf returns the error function of x.
func Erf(x float64) float64 {
	if x == 0 || !(math.Abs(x) < erfFlat) {
		return math.Erf(x)
	}
	return odd(x, erfByTable, erf[long])
}
