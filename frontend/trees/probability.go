package trees

import (
	"math"
	"math/bits"

	"github.com/alkaid-build/alkaid/graph/num"
	"github.com/alkaid-build/alkaid/graph/tensor"
	"github.com/alkaid-build/alkaid/internal/crmath"
)

const (
	digitBits       = 8  // of an exponent, looked up at once
	coarsePrecision = 9  // up to which the logistic is smallest as one table
	finestPrecision = 48 // the tables come from float64
)

// precision is fixed-point arithmetic on values from 0 to 1, in steps of 2^-frac.
// Margins are too wide for one table, so exp is a product of several small ones.
type precision struct {
	b    *tensor.Builder
	frac int
}

// exponent returns the format of x in exp(-x). Past its end, exp is under half a step.
func (p precision) exponent() num.Format {
	return num.Format{Bits: bits.Len(uint(p.frac+1)) + p.frac, Frac: p.frac}
}

// bound returns the error of a share of a sum of count exponentials, one of
// which is exactly 1. Each is off by half a step for its argument, for each
// digit's table and for each product; the division drops at most one step.
func (p precision) bound(count int) float64 {
	digits := (p.exponent().Bits + digitBits - 1) / digitBits
	return math.Ldexp(float64(count*(digits+1)+1), -p.frac)
}

func precisionFor(b *tensor.Builder, count int, tolerance float64) precision {
	p := precision{b, 2}
	for ; p.bound(count) > tolerance; p.frac++ {
		if p.frac == finestPrecision {
			tensor.Failf("probabilities cannot be computed to within %g; raise `tolerance`", tolerance)
		}
	}
	return p
}

// decay returns exp(-x) for x >= 0.
func (p precision) decay(x tensor.Array) (product tensor.Array) {
	format := p.exponent()
	x = p.b.Quantize(x, num.Quantizer{Format: format, Rounding: num.HalfUp, Overflow: num.Saturate})
	for low := 0; low < format.Bits; low += digitBits {
		table := make([]tensor.Scalar, 1<<min(digitBits, format.Bits-low))
		for digit := range table {
			steps := math.Round(math.Ldexp(crmath.Exp(-math.Ldexp(float64(digit), low-p.frac)), p.frac))
			table[digit] = tensor.Float(math.Ldexp(steps, -p.frac))
		}
		shifted := p.b.Map(tensor.Mul, tensor.Exact, x, powerOfTwo(p.frac-low))
		factor := p.b.Take(table, p.b.Quantize(shifted, num.Quantizer{Format: num.Format{Bits: min(digitBits, format.Bits-low)}}))
		if low > 0 {
			factor = p.b.Quantize(p.b.Map(tensor.Mul, tensor.Exact, product, factor), p.unit(num.HalfUp))
		}
		product = factor
	}
	return product
}

// unit returns the quantiser for values from 0 to 1.
func (p precision) unit(rounding num.Rounding) num.Quantizer {
	return num.Quantizer{Format: num.Format{Bits: p.frac + 1, Frac: p.frac}, Rounding: rounding}
}

// share returns part / whole, for part <= whole.
func (p precision) share(part, whole tensor.Array) tensor.Array {
	steps := p.b.Map(tensor.FloorDiv, tensor.Exact, p.b.Map(tensor.Mul, tensor.Exact, part, powerOfTwo(p.frac)), whole)
	return p.b.Quantize(p.b.Map(tensor.Mul, tensor.Exact, steps, powerOfTwo(-p.frac)), p.unit(num.Floor))
}

// Logistic returns 1/(1+exp(-x)) for fixed-point margins, and the proved bound
// on its error, which is within tolerance.
func Logistic(b *tensor.Builder, margins tensor.Array, tolerance float64) (tensor.Array, float64) {
	if _, exp := math.Frexp(tolerance); 1-exp <= coarsePrecision {
		p := precision{b, max(1-exp, 2)}
		return p.coarseLogistic(margins), math.Ldexp(1, -p.frac)
	}
	p, one := precisionFor(b, 1, tolerance), powerOfTwo(0)
	upper := p.share(one, b.Map(tensor.Add, tensor.Exact, one, p.decay(b.Map(tensor.Abs, tensor.Exact, margins))))
	negative := b.Map(tensor.Less, tensor.Exact, margins, tensor.Of(tensor.Scalar{}))
	return b.Map(tensor.Where, tensor.Exact, negative, b.Map(tensor.Sub, tensor.Exact, one, upper), upper), p.bound(1)
}

// coarseLogistic leaves the function to one table. Its slope is at most 1/4, so
// an argument with two bits fewer costs half a step, and the result another half.
func (p precision) coarseLogistic(margins tensor.Array) tensor.Array {
	argument := num.Format{Signed: true, Bits: p.exponent().Bits - 1, Frac: p.frac - 2}
	x, one := p.b.Quantize(margins, num.Quantizer{Format: argument, Rounding: num.HalfUp, Overflow: num.Saturate}), powerOfTwo(0)
	float := func(op tensor.Op, args ...tensor.Array) tensor.Array { return p.b.Map(op, tensor.Float64, args...) }
	return p.b.Quantize(float(tensor.Div, one, float(tensor.Add, one, float(tensor.Exp, float(tensor.Neg, x)))), p.unit(num.HalfUp))
}

// Softmax is like Logistic, for a vector of margins.
func Softmax(b *tensor.Builder, margins tensor.Array, tolerance float64) (tensor.Array, float64) {
	p := precisionFor(b, margins.Size(), tolerance)
	parts := p.decay(b.Map(tensor.Sub, tensor.Exact, b.Reduce(tensor.Max, tensor.Exact, margins, 0), margins))
	return p.share(parts, b.Sum(tensor.Exact, parts, 0)), p.bound(margins.Size())
}
