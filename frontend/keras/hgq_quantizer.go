package keras

import (
	"math"
	"strings"

	"github.com/alkaid-build/alkaid/graph/num"
	"github.com/alkaid-build/alkaid/graph/tensor"
)

// hgqQuantizer is an HGQ2 fixed-point quantiser, whose widths are weights. A nil
// one does nothing.
type hgqQuantizer struct {
	kind     string // "kif", "kbi" or "dummy"
	rounding num.Rounding
	overflow num.Overflow
	// onlyRounds is set for weights whose integer bits training tracks.
	onlyRounds bool
	// Inputs are divided by scaler and results multiplied by it, then by factor.
	scaler, factor, offset float64
}

// hgqAt returns the quantiser that a layer keeps under an attribute such as "kq".
func (o *options) hgqAt(attribute string) function {
	return o.hgqQuantizer(o.take(attribute + "_conf")).at(attribute)
}

// at returns q as a function of a layer that keeps its widths under an attribute.
func (q *hgqQuantizer) at(attribute string) function {
	return func(c *call, x tensor.Array) tensor.Array { return q.apply(c.part(quantizerAt(attribute)), x) }
}

func quantizerAt(attribute string) place {
	return place{attribute: attribute + "/quantizer", name: "_" + attribute}
}

func (o *options) hgqQuantizer(conf any) *hgqQuantizer {
	if conf == nil {
		return nil
	}
	o.quantised = true
	inner := o.inner("HGQ2 quantiser", field(conf, "config"))
	q := &hgqQuantizer{kind: inner.choice(inner.need("q_type"), "dummy", "kif", "kbi"), scaler: inner.number("scaler", 1), factor: 1}
	if affine := items(inner.values["affine"]); len(affine) == 2 {
		inner.values["affine"], inner.values["affine offset"] = affine[0], affine[1]
		q.factor, q.offset = inner.number("affine", 1), inner.number("affine offset", 0)
	}
	if mode, ok := inner.values["round_mode"].(string); ok { // stochastic only in training
		inner.values["round_mode"] = strings.TrimPrefix(strings.ToUpper(mode), "S_")
	}
	q.rounding, _ = num.ParseRounding(inner.choice("round_mode", num.RoundingNames...))
	q.overflow, _ = num.ParseOverflow(inner.choice("overflow_mode", "WRAP", "SAT", "SAT_SYM", "SAT_ZERO"))
	tracked := inner.flag("is_weight", false) && inner.flag("trainable", true) && q.overflow == num.Wrap
	q.onlyRounds = tracked && (q.kind == "kif" || q.rounding == num.HalfUp)
	inner.unset("affine", "bw_mapper")
	inner.ignore("place", "qnoise_factor", "i_decay_speed", "homogeneous_axis", "heterogeneous_axis",
		"k0", "b0", "i0", "f0", "bc", "ic", "fc", "br", "ir", "fr", "m0", "e0", "e00", "mc", "ec", "e0c", "mr", "er", "e0r")
	inner.finish()
	return q
}

// apply quantises x to the widths in the call's weights.
func (q *hgqQuantizer) apply(c *call, x tensor.Array) tensor.Array {
	if q == nil {
		return x
	}
	return q.to(c, x, q.formats(c).Broadcast(x.Shape))
}

// ifStored is apply for a quantiser that only its weights show to exist.
func (q *hgqQuantizer) ifStored(c *call, x tensor.Array) tensor.Array {
	if q != nil && q.kind != "dummy" && c.weights.isEmpty() {
		return x
	}
	return q.apply(c, x)
}

// to quantises x to formats, which are operands for tensor.Quantize, or 0 for
// elements that have no bits.
func (q *hgqQuantizer) to(c *call, x, formats tensor.Array) tensor.Array {
	if q.scaler != 1 {
		x = c.float(tensor.Div, x, constant(q.scaler))
	}
	if q.kind != "dummy" {
		x = c.exact(tensor.Quantize, c.exact(tensor.Where, formats, x, constant(0)), formats)
	}
	return c.shift(c.scale(c.scale(x, q.scaler), q.factor), q.offset)
}

// formats reads the stored widths.
func (q *hgqQuantizer) formats(c *call) tensor.Array {
	if q == nil || q.kind == "dummy" {
		return constant(0)
	}
	// Trainable variables come first, and wrapping makes i a statistic.
	order := "bik"
	switch wraps := q.overflow == num.Wrap; {
	case q.kind == "kif" && wraps:
		order = "fki"
	case q.kind == "kif":
		order = "ifk"
	case wraps:
		order = "bki"
	}
	stored := map[rune][]tensor.Scalar{}
	var shape []int
	for _, name := range order {
		v := c.weights.next(string(name))
		if shape == nil {
			shape = v.Shape
		}
		stored[name] = shaped(string(name), v, shape...).Flat()
	}
	signs, integers, fractions, widths := stored['k'], stored['i'], stored['f'], stored['b']
	return tensor.Generate(shape, func(at int) tensor.Scalar {
		i := bitCount(integers[at])
		if widths != nil {
			return q.format(signs[at], i, bitCount(widths[at])-i)
		}
		return q.format(signs[at], i, bitCount(fractions[at]))
	})
}

func bitCount(stored tensor.Scalar) int {
	const limit = 1 << 20 // far past what tensor.Quantizer accepts
	return int(max(-limit, min(math.RoundToEven(stored.Float64()), limit)))
}

func (q *hgqQuantizer) format(sign tensor.Scalar, i, f int) tensor.Scalar {
	const ample = 62
	if k := sign.Float64(); k != 0 && k != 1 {
		tensor.Failf("a quantiser's sign bit is %v; the weights must come from this model", k)
	}
	quantizer := num.Quantizer{Format: num.KIF(!sign.IsZero(), i, f), Rounding: q.rounding, Overflow: q.overflow}
	if q.onlyRounds {
		quantizer.Signed, quantizer.Bits = true, ample
	}
	if quantizer.Bits == 0 {
		return tensor.Scalar{}
	}
	return tensor.Quantizer(quantizer)
}
