package keras

import (
	"math"

	"github.com/alkaid-build/alkaid/graph/tensor"
)

func hgqClasses() map[string]class {
	all := map[string]class{
		"Quantizer":                unary(quantizerLayer),
		"QDense":                   quantisedLayer(dense(nil)),
		"QBatchNormDense":          quantisedLayer(dense(foldBeforeDense)),
		"QEinsumDense":             quantisedLayer(einsumDense(nil)),
		"QEinsumDenseBatchnorm":    quantisedLayer(einsumDense(foldAfterEinsum)),
		"QBatchNormalization":      quantisedLayer(hgqBatchNormalization),
		"QUnaryFunctionLUT":        quantisedLayer(functionTable),
		"QAffinedUnaryFunctionLUT": quantisedLayer(affineFunctionTable),
		"QSum":                     quantisedLayer(scaledSum),
		"QMeanPow2":                quantisedLayer(meanPow2),
		"QAveragePow2":             quantisedMerge(averagePow2),
		"QDot":                     quantisedMerge(dot),
		"QEinsum":                  quantisedMerge(einsum("equation")),
		"QSoftmax":                 unary(hgqSoftmaxLayer),
		"QMultiHeadAttention":      attentionClass(false, false),
		"QMultiHeadAttentionT":     attentionClass(false, true),
		"QLinformerAttention":      attentionClass(true, false),
		"QLinformerAttentionT":     attentionClass(true, true),
		"QDenseT":                  withParameters(unary(tableDense), "x"),
		"QEinsumDenseT":            withParameters(unary(tableEinsumDense), "x"),
		"QConvT1D":                 withParameters(unary(tableConvolution(1)), "x"),
		"QConvT2D":                 withParameters(unary(tableConvolution(2)), "x"),
	}
	for name, op := range mergeOps {
		all["Q"+name] = quantisedMerge(combine(op))
	}
	for rank := 1; rank <= 3; rank++ {
		layers := map[string]unaryClass{"QConv%dD": hgqConvolution(rank)}
		for pattern, parse := range pools(rank) {
			layers["Q"+pattern] = parse
		}
		addSpatial(all, rank, layers, quantisedLayer)
	}
	return all
}

// enabled returns the configuration of the "iq" or "oq" quantiser, if it is on.
func (o *options) enabled(attribute, suffix string) any {
	conf := o.take(attribute + suffix)
	if !o.flag("enable_"+attribute, conf != nil) {
		return nil
	}
	if conf == nil {
		o.refuse(attribute+suffix, nil)
	}
	return conf
}

// port returns a layer's input or output quantiser.
func (o *options) port(attribute string) function {
	return o.hgqQuantizer(o.enabled(attribute, "_conf")).at(attribute)
}

// quantisedLayer puts a layer between its input and output quantisers.
func quantisedLayer(parse unaryClass) class {
	return unary(func(o *options) function {
		f := parse(o)
		in, out := o.port("iq"), o.port("oq")
		return func(c *call, x tensor.Array) tensor.Array { return out(c, f(c, in(c, x))) }
	})
}

// quantisedMerge is quantisedLayer with a quantiser for each of several inputs.
func quantisedMerge(parse mergeClass) class {
	return merge(func(o *options) merger {
		var quantizers []*hgqQuantizer
		for _, conf := range items(o.enabled("iq", "_confs")) {
			quantizers = append(quantizers, o.hgqQuantizer(conf))
		}
		f, out := parse(o), o.port("oq")
		return func(c *call, inputs []tensor.Array) tensor.Array {
			if quantizers != nil && len(quantizers) != len(inputs) {
				tensor.Failf("there are %d input quantisers for %d inputs", len(quantizers), len(inputs))
			}
			for i, q := range quantizers {
				at := place{"iq/quantizers/" + withCounter("quantizer", i) + "/quantizer", "quantizer", i}
				inputs[i] = q.apply(c.part(at), inputs[i])
			}
			return out(c, f(c, inputs))
		}
	})
}

func quantizerLayer(o *options) function {
	q := o.hgqQuantizer(o.take(o.need("config")))
	return func(c *call, x tensor.Array) tensor.Array { return q.apply(c.part(place{attribute: "quantizer"}), x) }
}

func hgqConvolution(rank int) unaryClass {
	return func(o *options) function {
		// HGQ2 quantises causal padding too, and such a quantiser would move its zeros.
		if affine := field(o.values, "iq_conf", "config", "affine"); affine != nil && o.values["padding"] == "causal" {
			o.refuse("causal padding and affine", affine)
		}
		return convolution(rank, nil)(o)
	}
}

// foldBeforeDense is the fold of QBatchNormDense, which normalises its input.
// Its bias takes the mean through the kernel as stored, not as scaled.
func foldBeforeDense(o *options) fold {
	n := batchNorm{scale: o.flag("scale", true), epsilon: o.number("epsilon", 1e-3)}
	return func(c *call, kernel, bias tensor.Array) (tensor.Array, tensor.Array) {
		s := n.load(c)
		shift := c.float(tensor.Cast, c.MatMul(tensor.Exact, s.mean, kernel))
		return c.float(tensor.Mul, n.quotient(c, s).Expand(1), kernel), c.float(tensor.Sub, bias, shift)
	}
}

// foldAfterEinsum is the fold of QEinsumDenseBatchnorm, which normalises the
// axes of its bias. It saves none of its options for that.
func foldAfterEinsum(o *options) fold {
	n := batchNorm{scale: true, epsilon: epsilon}
	text, _ := o.values["equation"].(string)
	biasAxes, _ := o.values[o.need("bias_axes")].(string)
	return func(c *call, kernel, bias tensor.Array) (tensor.Array, tensor.Array) {
		s, kernelAxes := n.load(c), parseEquation(text).kernel
		factor := n.quotient(c, s)
		kernel = c.float(tensor.Mul, kernel, along(factor, kernel, positions(kernelAxes, biasAxes)))
		return kernel, c.float(tensor.Sub, bias, c.float(tensor.Mul, s.mean, factor).Reshape(bias.Shape...))
	}
}

func hgqBatchNormalization(o *options) function {
	n, axes := o.batchNorm(""), o.integers("axis", -1)
	quantizeFactor, quantizeOffset := o.hgqAt("kq"), o.hgqAt("bq")
	return func(c *call, x tensor.Array) tensor.Array {
		s := n.load(c)
		if !n.center {
			s.beta = constant(1) // not 0, in HGQ2
		}
		factor := n.quotient(c, s)
		return c.affine(tensor.Exact, x, quantizeFactor(c, factor), quantizeOffset(c, s.offset(c, factor)), axes)
	}
}

func functionTable(o *options) function {
	o.ignore("allow_heterogeneous_table", "allow_heterogeneous_input")
	return activationLayer(o)
}

func affineFunctionTable(o *options) function {
	f := functionTable(o)
	return func(c *call, x tensor.Array) tensor.Array {
		return f(c, c.affine(tensor.Float32, x, c.weights.next("scale"), c.weights.next("bias"), nil))
	}
}

func scaledSum(o *options) function {
	factor := o.number("scale", 1)
	return o.sumTimes(func(int) float64 { return factor })
}

func meanPow2(o *options) function { return o.sumTimes(nearReciprocal) }

// sumTimes reads a layer that multiplies sums by a function of their lengths.
func (o *options) sumTimes(factor func(count int) float64) function {
	axes, keep := o.integers("axes", -1), o.flag("keepdims", false)
	return func(c *call, x tensor.Array) tensor.Array {
		return c.exact(tensor.Mul, reduction(total).over(c, x, axes, keep), constant(factor(extent(x, axes))))
	}
}

// nearReciprocal returns the power of two whose logarithm is nearest to that of 1/count.
func nearReciprocal(count int) float64 {
	_, exp := math.Frexp(float64(count) * float64(count))
	return math.Ldexp(1, -(exp / 2))
}

func averagePow2(*options) merger {
	return func(c *call, inputs []tensor.Array) tensor.Array {
		return c.exact(tensor.Mul, c.combine(tensor.Add, inputs), constant(nearReciprocal(len(inputs))))
	}
}
