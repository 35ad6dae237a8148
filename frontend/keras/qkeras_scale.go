package keras

import (
	"math"

	"github.com/alkaid-build/alkaid/graph/num"
	"github.com/alkaid-build/alkaid/graph/tensor"
)

// scaling is a QKeras quantiser's alpha. Automatic scales are not stored, but
// fitted to the weights of each output channel on every call.
type scaling struct {
	alpha          float64
	automatic, po2 bool
}

// refinements is how often a power-of-two scale is fitted again.
const refinements = 5

func (o *options) scaling(applied use) scaling {
	o.unset("elements_per_scale")
	for _, key := range []string{"scale_axis", "min_po2_exponent", "max_po2_exponent"} {
		if v := o.take(key); v != nil {
			o.refuse(key, v)
		}
	}
	if _, named := o.values["alpha"].(string); !named && (applied != onKernel || o.values["alpha"] != nil) {
		return scaling{alpha: o.number("alpha", 1)}
	}
	mode := o.choice("alpha", "auto_po2", "auto")
	if applied == onData {
		o.unsupported.Addf(o.layer, "%s with alpha=%q on activations, whose scale would depend on the batch", o.class, mode)
	}
	return scaling{automatic: true, po2: mode == "auto_po2"}
}

// rounded returns a scale, or the nearest power of two if that is asked for.
func (s scaling) rounded(scale float32) float32 {
	if !s.po2 {
		return scale
	}
	return float32(math.Ldexp(1, int(max(-200, min(math.RoundToEven(log2(scale+epsilon)), 200)))))
}

// fit returns the scale that brings codes nearest to weights.
func (s scaling) fit(weights, codes []float32) float32 {
	var products, squares float64
	for i, code := range codes {
		products += float64(float32(weights[i] * code))
		squares += float64(float32(code * code))
	}
	count := float32(len(codes))
	return s.rounded(float32(products) / count / (float32(squares)/count + epsilon))
}

// fitted returns a quantiser that gives each output channel's weights codes and
// a scale. QKeras counts each element of a vector as a channel.
func fitted(quantize func(channel []float32, all tensor.Array, index int) (codes []float32, scale float32)) function {
	return func(_ *call, w tensor.Array) tensor.Array {
		rows := w.Reshape(-1, channels(w))
		out := rows.Copy()
		for index := range channels(w) {
			codes, scale := quantize(float32s(rows.Index(1, index)), w, index)
			out.Index(1, index).Assign(tensor.Floats([]int{len(codes)}, each(codes, func(code float32) float32 { return code * scale })))
		}
		requireFinite("kernel, scaled by its quantiser,", out)
		return out.Reshape(w.Shape...)
	}
}

func float32s(a tensor.Array) []float32 {
	return each(a.Flat(), func(s tensor.Scalar) float32 { return float32(s.Float64()) })
}

func each[T any](values []T, f func(T) float32) []float32 {
	out := make([]float32, len(values))
	for i, v := range values {
		out[i] = f(v)
	}
	return out
}

// peak returns the largest magnitude that a first scale is guessed from: that of
// a channel, or of a whole vector.
func peak(channel []float32, all tensor.Array) (largest float32) {
	if all.Rank() == 1 {
		channel = float32s(all)
	}
	for _, w := range channel {
		largest = max(largest, w, -w)
	}
	return largest
}

// autoScaledBits is quantized_bits with an automatic scale, which is symmetric
// and rounds halves away from zero.
func (o *options) autoScaledBits(s scaling, bits, integer int, signed bool) function {
	// The versions that can save their scale also round once more with the last one.
	_, roundsAgain := o.values["post_training_scale"]
	saved := o.take("post_training_scale")
	top, unit := float32(math.Ldexp(1, bits-1)-1), float32(math.Ldexp(1, integer))
	codeScale := float32(math.Ldexp(1, saturating(signed, true, bits, 0).Frac))
	return fitted(func(channel []float32, all tensor.Array, index int) (codes []float32, scale float32) {
		scale = s.rounded(peak(channel, all) / unit / top)
		channel = each(channel, func(w float32) float32 { return w / unit })
		round := func() []float32 {
			return each(channel, func(w float32) float32 {
				if w == 0 {
					return 0
				}
				return float32(math.Copysign(min(math.Floor(float64(max(w, -w)/scale+0.5)), float64(top)), float64(w)))
			})
		}
		if saved != nil {
			scale = float32(asArray(saved).Reshape(-1).Broadcast([]int{channels(all)}).Index(0, index).Item().Float64()) / codeScale
			return round(), scale * unit
		}
		for i := 0; s.po2 && i < refinements; i++ {
			codes = round()
			scale = s.fit(channel, codes)
		}
		if !s.po2 || roundsAgain {
			codes = round()
		}
		return codes, scale * unit
	})
}

func autoScaledLinear(s scaling, q num.Quantizer) function {
	return fitted(func(channel []float32, _ tensor.Array, _ int) ([]float32, float32) {
		low, high := float32(tensor.Integer(q.Limits().Lo).Float64()), float32(tensor.Integer(q.Limits().Hi).Float64())
		var reach float32
		for _, w := range channel {
			if reach = max(reach, w); q.Signed {
				reach = max(reach, 2*w, -2*w)
			}
		}
		scale := s.rounded(max(reach/(high-low), epsilon))
		round := func() []float32 {
			return each(channel, func(w float32) float32 { return float32(math.RoundToEven(float64(max(low, min(w/scale, high))))) })
		}
		for i := 0; s.po2 && i < refinements; i++ {
			scale = s.fit(channel, round())
		}
		return round(), scale
	})
}

func autoScaledBinary(s scaling, low float32) function {
	return fitted(func(channel []float32, _ tensor.Array, _ int) ([]float32, float32) {
		codes := each(channel, func(w float32) float32 {
			if w < 0 {
				return low
			}
			return 1
		})
		return codes, s.fit(channel, codes)
	})
}

func autoScaledTernary(s scaling, rounds int) function {
	return fitted(func(channel []float32, all tensor.Array, _ int) (codes []float32, scale float32) {
		scale = s.rounded(2 * peak(channel, all) / 3)
		for range rounds {
			codes = each(channel, func(w float32) float32 {
				if max(w, -w)/scale > 0.5 {
					return float32(math.Copysign(1, float64(w)))
				}
				return 0
			})
			scale = s.fit(channel, codes)
		}
		return codes, scale
	})
}
