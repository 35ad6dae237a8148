package onnx

import (
	"math"
	"slices"
	"strings"

	"github.com/alkaid-build/alkaid/graph"
	"github.com/alkaid-build/alkaid/graph/num"
	"github.com/alkaid-build/alkaid/graph/tensor"
)

const widestCode = 64

// rounding is one of QONNX's modes. A directed one that ap_fixed lacks is built
// by moving every inexact value to the tie between its neighbours.
type rounding struct {
	mode   num.Rounding
	viaTie bool
}

var roundings = map[string]rounding{
	"ROUND":     {mode: num.HalfToEven},
	"HALF_EVEN": {mode: num.HalfToEven},
	"HALF_UP":   {mode: num.HalfAway},
	"HALF_DOWN": {mode: num.HalfToZero},
	"FLOOR":     {mode: num.Floor},
	"DOWN":      {mode: num.ToZero},
	"CEIL":      {mode: num.HalfUp, viaTie: true},
	"UP":        {mode: num.HalfAway, viaTie: true},
}

func (c *call) rounding(fallback string) rounding {
	return roundings[strings.ToUpper(c.text("rounding_mode", fallback))]
}

// saturating returns the narrowest quantiser that reaches from low to high.
func saturating(low, high tensor.Scalar, mode num.Rounding) (q num.Quantizer, limits num.Range) {
	var wholeLow, wholeHigh bool
	limits.Lo, wholeLow = low.Integer()
	limits.Hi, wholeHigh = high.Integer()
	if !wholeLow || !wholeHigh {
		tensor.Failf("a quantiser's limits, %s and %s, must be whole numbers", low, high)
	}
	q = num.Quantizer{Format: graph.FormatFor(limits, 0), Rounding: mode, Overflow: num.Saturate}
	if q.Signed && limits.Lo.Equal(limits.Hi.Neg()) {
		q.Overflow = num.SaturateSymmetric
	}
	return q, limits
}

// unshifted returns a float v as x * 2^frac. Quantising x to frac fraction bits
// puts the binary point of an input's port where the model has it.
func (v *value) unshifted() (x *value, frac int) {
	last := len(v.steps) - 1
	if v.fixed || last < 0 || v.steps[last].op != tensor.Mul || v.steps[last].operand.Size() != 1 || v.base.IsConst() {
		return v, 0
	}
	if factor, _ := v.steps[last].operand.Item().Fixed(); factor.Reduce().Mant.Is(1) {
		return v.with(v.base, v.steps[:last]), factor.Reduce().Exp
	}
	return v, 0
}

// shift returns x * 2^bits.
func (r *reader) shift(x tensor.Array, bits int) tensor.Array {
	if bits == 0 {
		return x
	}
	return r.apply(tensor.Mul, tensor.Exact, x, scalar(math.Ldexp(1, bits)))
}

// roundAndClip returns v as whole numbers from low to high.
func (r *reader) roundAndClip(v *value, low, high tensor.Array, how rounding) tensor.Array {
	v, frac := v.unshifted()
	shape := r.reserve(tensor.BroadcastShape(low.Shape, high.Shape))
	lows, highs := low.Broadcast(shape).Flat(), high.Broadcast(shape).Flat()
	final, fine := tensor.Full(shape, tensor.Scalar{}), tensor.Full(shape, tensor.Scalar{})
	clipLow, clipHigh := false, false
	for i := range lows {
		q, limits := saturating(lows[i], highs[i], how.mode)
		clipLow, clipHigh = clipLow || !q.Limits().Lo.Equal(limits.Lo), clipHigh || !q.Limits().Hi.Equal(limits.Hi)
		q.Frac = frac
		final.Data[i] = tensor.Quantizer(q)
		q.Bits, q.Frac, q.Rounding = q.Bits+1, frac+1, num.ToOdd
		fine.Data[i] = tensor.Quantizer(q)
	}
	x := r.array(v)
	if clipLow {
		x = r.apply(tensor.Max, tensor.Exact, x, r.shift(low, -frac))
	}
	if clipHigh {
		x = r.apply(tensor.Min, tensor.Exact, x, r.shift(high, -frac))
	}
	if how.viaTie {
		x = r.apply(tensor.Quantize, tensor.Exact, x, fine)
	}
	return r.shift(r.apply(tensor.Quantize, tensor.Exact, x, final), frac)
}

// width returns a bit width, which QONNX stores as a float.
func width(bits tensor.Scalar) int {
	n, whole := bits.Int64()
	if !whole || n < 0 || n > widestCode {
		tensor.Failf("a bit width must be a whole number up to %d, not %s", widestCode, bits)
	}
	return int(n)
}

// limits returns the lowest and highest codes for each of an array of bit widths.
func limits(bits tensor.Array, signed, narrow bool) (low, high tensor.Array) {
	low, high = bits.Copy(), bits.Copy()
	for i, n := range bits.Flat() {
		codes := num.OfWidth(width(n), signed)
		switch {
		case !narrow || n.IsZero():
		case signed:
			codes.Lo = codes.Hi.Neg()
		default:
			codes.Hi = codes.Hi.Sub(num.I(1))
		}
		low.Data[i], high.Data[i] = tensor.Integer(codes.Lo), tensor.Integer(codes.Hi)
	}
	return low, high
}

// scale returns an input that holds a quantiser's step.
func (c *call) scale(i int) tensor.Array {
	scale := c.constant(i)
	if !every(scale, isFinite) || slices.ContainsFunc(scale.Flat(), tensor.Scalar.IsZero) {
		tensor.Failf("a quantiser's scale must be finite and not zero")
	}
	return scale
}

// dequantized returns (codes - zero) * scale.
func (r *reader) dequantized(codes, zero, scale tensor.Array) *value {
	v := fixedValue(codes, typeFloat)
	switch {
	case !every(zero, isWhole):
		v = r.then(v, tensor.Sub, zero)
	case !every(zero, tensor.Scalar.IsZero):
		v.base = r.apply(tensor.Sub, tensor.Exact, codes, zero)
	}
	return r.then(v, tensor.Mul, scale)
}

// signs returns +1 where x >= 0 and -1 elsewhere.
func (r *reader) signs(x tensor.Array) tensor.Array {
	return r.apply(tensor.Where, tensor.Exact, r.Threshold(x, []tensor.Scalar{{}}), tensor.Of(tensor.Int(1)), tensor.Of(tensor.Int(-1)))
}

// floatInput returns the first input as a float.
func (c *call) floatInput() *value { return c.convert(c.input(0), typeFloat) }

// inSteps returns x / scale + zero point, as Quant and Trunc begin.
func (c *call) inSteps() *value {
	return c.then(c.then(c.floatInput(), tensor.Div, c.scale(1)), tensor.Add, c.constant(2))
}

func quant(c *call) *value {
	x, bits, signed := c.inSteps(), c.constant(3), c.integer("signed", 1) == 1
	var codes tensor.Array
	switch {
	case signed && every(bits, isOne):
		codes = c.signs(c.array(x))
	case signed && slices.ContainsFunc(bits.Flat(), isOne):
		tensor.Failf("signed widths of 1 bit cannot be mixed with others")
	default:
		low, high := limits(bits, signed, c.integer("narrow", 1) == 1)
		codes = c.roundAndClip(x, low, high, c.rounding("ROUND"))
	}
	return c.dequantized(codes, c.constant(2), c.scale(1))
}

func bipolarQuant(c *call) *value {
	return c.dequantized(c.signs(c.operand(0)), scalar(0), c.scale(1))
}

// trunc drops low bits. Its first version takes two bit widths and does not
// clip; its second takes the output's scale too.
func trunc(c *call) *value {
	whole := fixedValue(c.apply(tensor.Rint, tensor.Exact, c.array(c.inSteps())), typeFloat)
	if !c.given(5) {
		dropped := width(c.constant(3).Item()) - width(c.constant(4).Item())
		low, high := limits(scalar(widestCode), true, false)
		codes := c.roundAndClip(c.then(whole, tensor.Div, scalar(math.Ldexp(1, dropped))), low, high, c.rounding("FLOOR"))
		return c.dequantized(codes, c.constant(2), c.scale(1))
	}
	ratio := c.apply(tensor.Log2, tensor.Float32, c.apply(tensor.Div, tensor.Float32, c.scale(4), c.scale(1)))
	divisor := c.apply(tensor.Exp2, tensor.Float32, c.apply(tensor.Rint, tensor.Exact, ratio))
	low, high := limits(c.constant(5), c.integer("signed", 1) == 1, c.integer("narrow", 0) == 1)
	codes := c.roundAndClip(c.then(whole, tensor.Div, divisor), low, high, c.rounding("FLOOR"))
	return c.dequantized(codes, c.apply(tensor.Div, tensor.Float32, c.constant(2), divisor), c.scale(4))
}

func multiThreshold(c *call) *value {
	x, thresholds := c.operand(0), c.constant(1)
	layout := c.text("data_layout", "")
	if layout == "" && x.Rank() == 3 {
		layout = "NWC"
	}
	axis := strings.Index(layout, "C")
	if axis < 0 || x.Rank() == 2 { // FINN leaves an image's layout on vectors
		axis = 1
	}
	if thresholds.Rank() != 2 || thresholds.Shape[0] != 1 && thresholds.Shape[0] != x.Shape[tensor.Axis(axis, x.Rank())] {
		tensor.Failf("thresholds of shape %s do not fit an input of shape %s", tensor.ShapeString(thresholds.Shape), tensor.ShapeString(x.Shape))
	}
	counts := x.Copy()
	if thresholds.Shape[0] == 1 {
		counts = c.Threshold(x, thresholds.Flat())
	} else {
		for channel := range thresholds.Shape[0] {
			counts.Index(axis, channel).Assign(c.Threshold(x.Index(axis, channel), thresholds.Index(0, channel).Flat()))
		}
	}
	scale, bias := c.number("out_scale", 1), c.number("out_bias", 0)
	v := c.then(c.then(fixedValue(counts, typeFloat), tensor.Mul, scale), tensor.Add, bias)
	if every(scale, isWhole) && every(bias, isWhole) {
		return fixedValue(c.array(v), typeFloat)
	}
	return v
}

// spread gives a scale or zero point of QuantizeLinear or DequantizeLinear a
// shape that broadcasts to the data's: it is per tensor, per axis or per block.
func (c *call) spread(parameter tensor.Array, shape []int) tensor.Array {
	if parameter.Size() == 1 {
		return tensor.Of(parameter.Item())
	}
	axis, block := tensor.Axis(c.integer("axis", 1), len(shape)), c.integer("block_size", 0)
	if block > 0 {
		return c.gather(parameter, axis, shape[axis], func(i int) int { return i / block }).Broadcast(shape)
	}
	along := slices.Repeat([]int{1}, len(shape))
	along[axis] = shape[axis]
	return parameter.Reshape(along...)
}

func (c *call) scaleAndZero() (scale, zero tensor.Array) {
	shape := c.input(0).base.Shape
	if !c.given(2) {
		return c.spread(c.scale(1), shape), scalar(0)
	}
	return c.spread(c.scale(1), shape), c.spread(c.constant(2), shape)
}

func quantizeLinear(c *call) *value {
	dtype := dataType(c.integer("output_dtype", 0))
	if c.given(2) {
		dtype = c.input(2).dtype
	} else if dtype == 0 {
		dtype = typeUint8
	}
	if dtype.isFloat() {
		tensor.Failf("QuantizeLinear cannot give type %s", dtype)
	}
	scale, zero := c.scaleAndZero()
	x := c.then(c.floatInput(), tensor.Div, scale)
	within := func(low, high tensor.Array) *value {
		offset := func(limit tensor.Array) tensor.Array { return c.apply(tensor.Sub, tensor.Exact, limit, zero) }
		v := newValue(c.roundAndClip(x, offset(low), offset(high), roundings["ROUND"]), dtype)
		return c.then(v, tensor.Add, zero)
	}
	codes := integerFormats[dtype].Codes()
	low, high := tensor.Of(tensor.Integer(codes.Lo)), tensor.Of(tensor.Integer(codes.Hi))
	v := within(low, high)
	v.requantize = func(floor, ceiling tensor.Array) *value {
		ceiling = c.apply(tensor.Min, tensor.Exact, high, ceiling)
		return within(c.apply(tensor.Min, tensor.Exact, ceiling, c.apply(tensor.Max, tensor.Exact, low, floor)), ceiling)
	}
	return v
}

func dequantizeLinear(c *call) *value {
	scale, zero := c.scaleAndZero()
	if v := c.input(0); v.dtype.isFloat() || c.input(1).dtype != typeFloat {
		tensor.Failf("DequantizeLinear takes integers and a float32 scale, not %s and %s", v.dtype, c.input(1).dtype)
	}
	return c.dequantized(c.operand(0), zero, scale)
}
