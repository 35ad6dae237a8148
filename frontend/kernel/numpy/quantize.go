package numpy

import (
	"strings"

	"github.com/alkaid-build/alkaid/frontend/kernel/interp"
	"github.com/alkaid-build/alkaid/frontend/kernel/ndarray"
	"github.com/alkaid-build/alkaid/graph/num"
	"github.com/alkaid-build/alkaid/graph/tensor"
)

const (
	rectifying = "(x, i=None, f=None, round_mode='TRN')"
	ampleBits  = 2000 // integer bits beyond any float64
)

var fixedPoint = library{
	"quantize(x, k, i, f, overflow_mode='WRAP', round_mode='TRN')": func(c *call) any {
		return mapOne(c, "x", func(x array) array { return quantize(c, x, c.Array("k"), c.Array("i"), c.Array("f"), overflowMode(c)) })
	},
	"relu" + rectifying:             rectify,
	"einsum(subscripts, *operands)": einsum,
}

func overflowMode(c *call) num.Overflow {
	overflow, ok := num.ParseOverflow(c.Str("overflow_mode"))
	if !ok {
		tensor.Failf("overflow_mode must be one of %s, not %q", strings.Join(num.OverflowNames, ", "), c.Str("overflow_mode"))
	}
	return overflow
}

func rectify(c *call) any { return mapOne(c, "x", func(x array) array { return relu(c, x) }) }

// wrapWhole keeps k sign bits and i integer bits of x, and all of its fraction.
func wrapWhole(c *call, x, k, i array) array {
	for _, signs := range bitCounts(c, k, k.Shape) {
		checkSignBits(signs)
	}
	limit := c.Map(ndarray.Power, ndarray.Float(2), i)
	below := c.Mul(k, limit)
	return c.Sub(c.Map(ndarray.Remainder, c.Add(c.Cast(x, ndarray.Float64), below), c.Add(limit, below)), below)
}

// quantize applies a format for each element; k, i and f broadcast with x.
func quantize(c *call, x, k, i, f array, overflow num.Overflow) array {
	rounding, ok := num.ParseRounding(c.Str("round_mode"))
	if !ok {
		tensor.Failf("round_mode must be one of %s, not %q", strings.Join(num.RoundingNames, ", "), c.Str("round_mode"))
	}
	shape := commonShape([]array{k, i, f})
	signs, wholes, fractions := bitCounts(c, k, shape), bitCounts(c, i, shape), bitCounts(c, f, shape)
	quantizers := tensor.Generate(shape, func(at int) tensor.Scalar {
		if checkSignBits(signs[at]); signs[at] == 0 && overflow == num.WrapSignMagnitude {
			tensor.Failf("WRAP_SM needs a sign bit")
		}
		return tensor.Quantizer(num.Quantizer{Format: num.KIF(signs[at] == 1, wholes[at], fractions[at]), Rounding: rounding, Overflow: overflow})
	})
	c.Spend(4 * x.Size())
	return ndarray.Of(c.Builder.Map(tensor.Quantize, tensor.Exact, realOnly(x).Array, quantizers), ndarray.Float64)
}

func checkSignBits(k int) {
	if k != 0 && k != 1 {
		tensor.Failf("k is the number of sign bits, 0 or 1, not %d", k)
	}
}

// bitCounts reads k, i or f, which may be whole floats.
func bitCounts(c *call, a array, shape []int) (counts []int) {
	for _, s := range constants(broadcast(a, shape), "the bit counts k, i and f") {
		if _, whole := s.Integer(); !whole {
			tensor.Failf("a number of bits must be whole, not %s", s)
		}
		counts = append(counts, c.ToInt(interp.Number{Scalar: s, Type: ndarray.PyInt}))
	}
	return counts
}

// relu rounds to f fraction bits and wraps to i integer bits, each only if given.
func relu(c *call, x array) array {
	x = c.Map(ndarray.Maximum, strong(x), ndarray.Int(0))
	switch {
	case c.Has("i") && c.Has("f"):
		return quantize(c, x, ndarray.Int(0), c.Array("i"), c.Array("f"), num.Wrap)
	case c.Has("f"):
		return quantize(c, x, ndarray.Int(0), ndarray.Int(ampleBits), c.Array("f"), num.Wrap)
	case c.Has("i"):
		return wrapWhole(c, x, ndarray.Int(0), c.Array("i"))
	}
	return x
}
