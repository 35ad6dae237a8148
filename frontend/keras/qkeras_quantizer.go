package keras

import (
	"math"

	"github.com/alkaid-build/alkaid/graph/num"
	"github.com/alkaid-build/alkaid/graph/tensor"
)

// QKeras computes x + (q(x) - x), for the gradient's sake. These give q(x), and
// leave out the float32 noise that the detour can add.
var qkerasQuantizers = map[string]struct {
	parameters string // in the order of a call
	parse      func(o *options, applied use) function
}{
	"quantized_bits":     {"bits integer symmetric keep_negative alpha use_stochastic_rounding scale_axis qnoise_factor", quantizedBits},
	"quantized_linear":   {"bits integer symmetric keep_negative alpha use_stochastic_rounding scale_axis qnoise_factor", quantizedLinear},
	"quantized_relu":     {"bits integer use_sigmoid negative_slope use_stochastic_rounding relu_upper_bound is_quantized_clip qnoise_factor", quantizedReLU},
	"quantized_tanh":     {"bits use_stochastic_rounding symmetric use_real_tanh", quantizedTanh},
	"quantized_sigmoid":  {"bits symmetric use_real_sigmoid use_stochastic_rounding", quantizedSigmoid},
	"quantized_po2":      {"bits max_value use_stochastic_rounding quadratic_approximation log2_rounding qnoise_factor", powerOfTwo(true)},
	"quantized_relu_po2": {"bits max_value negative_slope use_stochastic_rounding quadratic_approximation log2_rounding qnoise_factor", powerOfTwo(false)},
	"binary":             {"use_01 alpha use_stochastic_rounding scale_axis", binaryQuantizer},
	"ternary":            {"alpha threshold use_stochastic_rounding number_of_unrolls", ternaryQuantizer},
	"stochastic_binary":  {"alpha temperature use_real_sigmoid", binaryQuantizer},
	"stochastic_ternary": {"alpha threshold temperature use_real_sigmoid number_of_unrolls", ternaryQuantizer},
}

// qkerasFunctions holds the plain functions that QKeras adds or redefines.
var qkerasFunctions = map[string]function{
	"hard_sigmoid":   ramp(0.5),
	"smooth_sigmoid": ramp(0.1875),
	"binary_sigmoid": binarySigmoid,
	"hard_tanh":      bipolar(ramp(0.5)),
	"smooth_tanh":    bipolar(ramp(0.1875)),
	"binary_tanh":    bipolar(binarySigmoid),
}

func binarySigmoid(c *call, x tensor.Array) tensor.Array {
	return c.Quantize(c.shift(c.scale(x, 0.5), 0.5), saturating(false, false, 1, 1))
}

// bipolar stretches a function from [0, 1] to [-1, 1].
func bipolar(f function) function {
	return func(c *call, x tensor.Array) tensor.Array { return c.shift(c.scale(f(c, x), 2), -1) }
}

// saturating returns QKeras's fixed-point type; integer leaves out the sign bit.
func saturating(signed, symmetric bool, bits, integer int) num.Quantizer {
	q := num.Quantizer{Format: num.Format{Signed: signed, Bits: bits, Frac: bits - integer}, Rounding: num.HalfToEven, Overflow: num.Saturate}
	if signed {
		q.Frac--
	}
	if signed && symmetric {
		q.Overflow = num.SaturateSymmetric
	}
	return q
}

func (o *options) bits() int { return o.sizes("bits", 1, 1, 8)[0] }

// steps returns values[i] for the elements that have reached i of the thresholds.
func (c *call) steps(x tensor.Array, thresholds, values []float64) tensor.Array {
	reached := c.Threshold(x, tensor.Floats([]int{len(thresholds)}, thresholds).Data)
	return c.Take(tensor.Floats([]int{len(values)}, values).Data, reached)
}

// twoLevels gives low to negative elements and high to the others.
func twoLevels(low, high float64) function {
	return func(c *call, x tensor.Array) tensor.Array {
		positive := c.Threshold(x, []tensor.Scalar{{}})
		return c.exact(tensor.Add, c.exact(tensor.Mul, positive, constant(high-low)), constant(low))
	}
}

// above returns the threshold that only values greater than v reach.
func above(v float64) float64 { return math.Nextafter(v, math.Inf(1)) }

func quantizedBits(o *options, applied use) function {
	bits, integer, signed, symmetric := o.bits(), o.integer("integer", 0), o.flag("keep_negative", true), o.flag("symmetric", false)
	s := o.scaling(applied)
	if s.automatic {
		return o.autoScaledBits(s, bits, integer, signed)
	}
	o.unset("post_training_scale")
	quantize := func(c *call, x tensor.Array) tensor.Array {
		return c.Quantize(x, saturating(signed, symmetric, bits, integer))
	}
	if signed && bits == 1 {
		quantize = twoLevels(-1, 1)
	}
	// Alpha scales the result, but the input is not divided by it.
	return func(c *call, x tensor.Array) tensor.Array { return c.scale(quantize(c, x), s.alpha) }
}

func quantizedLinear(o *options, applied use) function {
	bits, integer, signed, symmetric := o.bits(), o.integer("integer", 0), o.flag("keep_negative", true), o.flag("symmetric", true)
	if signed && bits == 1 {
		o.refuse("bits", bits)
	}
	q, s := saturating(signed, symmetric, bits, integer), o.scaling(applied)
	if s.automatic {
		return autoScaledLinear(s, q)
	}
	return func(c *call, x tensor.Array) tensor.Array {
		if s.alpha != 1 {
			x = c.float(tensor.Div, x, constant(s.alpha))
		}
		return c.scale(c.Quantize(x, q), s.alpha)
	}
}

func quantizedReLU(o *options, _ use) function {
	bits, integer, slope := o.bits(), o.integer("integer", 0), o.number("negative_slope", 0)
	bound, ownBound := o.number("relu_upper_bound", 0), o.flag("is_quantized_clip", true)
	if fraction, _ := math.Frexp(slope); slope != 0 && (fraction != 0.5 || slope > 1) {
		o.refuse("negative_slope", slope)
	}
	o.unset("use_sigmoid")
	return func(c *call, x tensor.Array) tensor.Array {
		if slope == 0 {
			x = c.Quantize(x, saturating(false, false, bits, integer))
		} else {
			x = c.Quantize(c.leak(x, constant(slope)), saturating(true, false, bits, integer))
			x = c.exact(tensor.Max, x, constant(-math.Ldexp(slope, integer)))
		}
		if bound != 0 && !ownBound {
			return c.exact(tensor.Min, x, constant(bound))
		}
		return x
	}
}

func quantizedTanh(o *options, _ use) function {
	q, f := saturating(true, o.flag("symmetric", false), o.bits(), 0), qkerasFunctions["hard_tanh"]
	if o.flag("use_real_tanh", false) {
		f = floatOp(tensor.Tanh)
	}
	return func(c *call, x tensor.Array) tensor.Array { return c.Quantize(f(c, x), q) }
}

func quantizedSigmoid(o *options, _ use) function {
	q, symmetric, f := saturating(false, false, o.bits(), 0), o.flag("symmetric", false), qkerasFunctions["hard_sigmoid"]
	if o.flag("use_real_sigmoid", false) {
		f = logistic
	}
	return func(c *call, x tensor.Array) tensor.Array {
		if x = c.Quantize(f(c, x), q); symmetric {
			return c.exact(tensor.Max, x, constant(math.Ldexp(1, -q.Frac)))
		}
		return x
	}
}

func binaryQuantizer(o *options, applied use) function {
	o.ignore("temperature", "use_real_sigmoid")
	low, s := -1.0, o.scaling(applied)
	if o.flag("use_01", false) {
		low = 0
	}
	if s.automatic {
		return autoScaledBinary(s, float32(low))
	}
	return twoLevels(low*s.alpha, s.alpha)
}

func ternaryQuantizer(o *options, applied use) function {
	o.ignore("temperature", "use_real_sigmoid")
	s, rounds := o.scaling(applied), o.integer("number_of_unrolls", 5)
	threshold := max(float64(float32(o.number("threshold", 0.33))), math.SmallestNonzeroFloat32)
	if rounds < 1 || rounds > 100 {
		o.refuse("number_of_unrolls", rounds)
	}
	if s.automatic {
		return autoScaledTernary(s, rounds)
	}
	return func(c *call, x tensor.Array) tensor.Array {
		reached := c.Threshold(x, []tensor.Scalar{tensor.Float(above(-threshold)), tensor.Float(threshold)})
		return c.exact(tensor.Mul, c.exact(tensor.Sub, reached, constant(1)), constant(s.alpha))
	}
}
