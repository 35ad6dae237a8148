package crmath

import (
	"math"
	"math/big"
)

const (
	// pairError bounds the relative error of every formula in pairs. The
	// worst is a power near overflow, which magnifies a logarithm's error 2^10-fold.
	pairError = 0x1p-72
	// lostBits bounds how many bits any formula loses in math/big.
	lostBits       = 48
	firstPrecision = 192
)

// scaled is a formula whose value is v * 2^exp.
type scaled[T any] func(x, y T) (v T, exp int)

func unscaled[T any](f func(x, y T) T) scaled[T] {
	return func(x, y T) (T, int) { return f(x, y), 0 }
}

func unary(x float64, fast func(pair) pair, slow func(long) long) float64 {
	return binary(x, 0,
		func(x, _ pair) (pair, int) { return fast(x), 0 },
		func(x, _ long) (long, int) { return slow(x), 0 })
}

// odd is unary for an odd function whose formula is for positive arguments.
func odd(x float64, fast func(pair) pair, slow func(long) long) float64 {
	return math.Copysign(unary(math.Abs(x), fast, slow), x)
}

func binary(x, y float64, fast scaled[pair], slow scaled[long]) float64 {
	if v, ok := tryFast(x, y, fast); ok {
		return v
	}
	return refine(x, y, slow)
}

// moderate reports whether pairs keep their precision on x and on its square.
func moderate(x float64) bool {
	size := math.Abs(x)
	return size == 0 || size > 0x1p-300 && size < 0x1p300
}

// tryFast returns the rounded value of f if both ends of its error bound round alike.
func tryFast(x, y float64, f scaled[pair]) (float64, bool) {
	if !moderate(x) || !moderate(y) {
		return 0, false
	}
	v, exp := f(pair{hi: x}, pair{hi: y})
	// Adding the least normal number to a subnormal result, which only the
	// positive exponentials have, rounds it at the right bit.
	const leastExp = -1022
	bias := 0.0
	if exp <= leastExp && v.hi < math.Ldexp(1, leastExp-exp) {
		bias = math.Ldexp(1, leastExp-exp)
		v = v.add(pair{hi: bias})
	}
	doubt := v.hi * pairError
	rounded := v.hi + (v.lo - doubt)
	return math.Ldexp(rounded-bias, exp), finite(rounded) && rounded == v.hi+(v.lo+doubt)
}

// refine doubles the precision until the rounding of f is certain.
func refine(x, y float64, f scaled[long]) float64 {
	for precision := uint(firstPrecision); ; precision *= 2 {
		v, exp := f(newLong(x, precision), newLong(y, precision))
		v = v.scale(exp)
		doubt := v.scale(lostBits - int(precision))
		if rounded := nearest(v.sub(doubt).Float); rounded == nearest(v.add(doubt).Float) {
			return rounded
		}
	}
}

func nearest(x *big.Float) float64 {
	f, _ := x.Float64()
	return f
}
