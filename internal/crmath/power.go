package crmath

import (
	"math"
	"math/big"
)

// Only these two functions can land exactly between two floats, where no
// precision settles the rounding. They look for an exact result first.

// Pow returns x^y.
func Pow(x, y float64) float64 {
	switch {
	case !ordinary(x) || !ordinary(y) || x == 1:
		return math.Pow(x, y)
	case y == 2:
		return float64(x * x)
	case x < 0 && y != math.Trunc(y):
		return math.NaN()
	case x < 0 && math.Mod(y, 2) != 0:
		return -Pow(-x, y)
	case x < 0:
		return Pow(-x, y)
	}
	fraction, exp := math.Frexp(x)
	size := y * math.Log(x)
	if exp < -1021 { // not every platform's Log is right for subnormals
		size = y * (math.Log(fraction) + float64(exp)*math.Ln2)
	}
	if size <= expUnderflow || size >= expOverflow {
		return math.Exp(size)
	}
	if v, ok := tryFast(x, y, scaledPow[pair]); ok {
		return v
	}
	if v, ok := exactPow(x, y); ok {
		return v
	}
	return refine(x, y, scaledPow[long])
}

// exactPow rounds x^y, which must be within reach of float64, if it is a short
// binary fraction.
func exactPow(x, y float64) (float64, bool) {
	base := big.NewFloat(x)
	for ; y != math.Trunc(y); y *= 2 {
		var ok bool
		if base, ok = exactSqrt(base); !ok {
			return 0, false
		}
	}
	const highestPower = 54 // any more of an odd number has too many bits for a tie
	result := big.NewFloat(1).SetPrec(53 * highestPower)
	switch {
	case base.MinPrec() == 1:
		result.SetMantExp(result, (base.MantExp(nil)-1)*int(y))
	case y < 0 || y > highestPower:
		return 0, false
	default:
		for range int(y) {
			result.Mul(result, base)
		}
	}
	return nearest(result), true
}

// exactSqrt returns the square root of x if it has at most 64 bits.
func exactSqrt(x *big.Float) (*big.Float, bool) {
	root := new(big.Float).SetPrec(128).Sqrt(x).SetPrec(64)
	return root, new(big.Float).SetPrec(128).Mul(root, root).Cmp(x) == 0
}

// Hypot returns the square root of x*x + y*y.
func Hypot(x, y float64) float64 {
	if !ordinary(x) || !ordinary(y) {
		return math.Hypot(x, y)
	}
	if v, ok := tryFast(x, y, unscaled(hypot[pair])); ok {
		return v
	}
	const anySumOfSquares = 2*(1024+1074) + 1 // bits
	if root, ok := exactSqrt(sumOfSquares(newLong(x, anySumOfSquares), newLong(y, anySumOfSquares)).Float); ok {
		return nearest(root)
	}
	return refine(x, y, unscaled(hypot[long]))
}
