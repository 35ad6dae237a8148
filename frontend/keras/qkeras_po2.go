package keras

import (
	"math"
	"slices"
	"sort"

	"github.com/alkaid-build/alkaid/graph/tensor"
	"github.com/alkaid-build/alkaid/internal/crmath"
)

// log2 is the logarithm as QKeras takes it, in float32.
func log2(x float32) float64 { return float64(float32(crmath.Log(float64(x))) / math.Ln2) }

// exponents is how quantized_po2 and quantized_relu_po2 choose an exponent.
type exponents struct {
	lowest, highest float64
	limit           float32 // on the magnitude, before rounding
	round           func(float64) float64
	even            bool // only even exponents occur
}

func (e exponents) power(magnitude float32) float64 {
	exponent, x := e.lowest, min(magnitude, e.limit)
	switch {
	case magnitude < epsilon:
	case e.even:
		exponent = 2 * max(e.lowest, min(e.round(log2(float32(math.Sqrt(float64(x))))), e.highest))
	default:
		exponent = max(e.lowest, min(e.round(log2(x)), e.highest))
	}
	const smallest, largest = -126, 127 // TensorFlow flushes smaller floats to zero
	if exponent < smallest {
		return 0
	}
	return math.Ldexp(1, int(min(exponent, largest)))
}

// staircase returns the magnitudes at which the power changes, and the powers
// before, between and after them.
func (e exponents) staircase() (thresholds, powers []float64) {
	const end = 0x7F800000 // the bits of positive floats count up to here
	powers = []float64{e.power(0)}
	for from := math.Float32bits(epsilon); ; {
		last := powers[len(powers)-1]
		if e.power(math.Float32frombits(from)) == last {
			from += uint32(sort.Search(int(end-from), func(i int) bool { return e.power(math.Float32frombits(from+uint32(i))) != last }))
		}
		if from == end {
			return thresholds, powers
		}
		at := math.Float32frombits(from)
		thresholds, powers = append(thresholds, float64(at)), append(powers, e.power(at))
	}
}

func (o *options) exponents(signed bool) exponents {
	bits := min(o.bits(), 16)
	e := exponents{limit: float32(o.number("max_value", math.Inf(1))), round: math.RoundToEven, even: o.flag("quadratic_approximation", false)}
	if !(e.limit > 0) {
		o.refuse("max_value", e.limit)
	}
	if o.choice("log2_rounding", "rnd", "floor") == "floor" {
		e.round = math.Floor
	}
	if signed {
		bits--
	}
	if e.limit > 1 { // the exponent has a sign too
		bits--
	}
	e.lowest, e.highest = -math.Ldexp(1, bits), math.Ldexp(1, bits)-1
	if bits < 0 {
		o.unsupported.Addf(o.layer, "%s with no bits for the exponent", o.class)
	}
	if e.even {
		e.highest = 2 * math.Floor(e.highest/2)
	}
	return e
}

// powerOfTwo reads quantized_po2 or, unsigned, quantized_relu_po2. Neither has a
// zero: the smallest power stands in for it.
func powerOfTwo(signed bool) func(o *options, _ use) function {
	return func(o *options, _ use) function {
		e, slope := o.exponents(signed), 1.0
		if !signed {
			slope = o.number("negative_slope", 0)
		}
		if fraction, _ := math.Frexp(slope); slope != 0 && fraction != 0.5 {
			o.refuse("negative_slope", slope)
		}
		return func(c *call, x tensor.Array) tensor.Array {
			thresholds, powers := e.staircase()
			if slope == 0 {
				return c.steps(x, thresholds, powers)
			}
			var negativeThresholds, negativePowers []float64
			for _, t := range slices.Backward(thresholds) {
				negativeThresholds = append(negativeThresholds, above(-t/slope))
			}
			for _, p := range slices.Backward(powers) {
				negativePowers = append(negativePowers, -p)
			}
			return c.steps(x, slices.Concat(negativeThresholds, []float64{0}, thresholds), slices.Concat(negativePowers, powers))
		}
	}
}
