package keras

import (
	"strconv"
	"strings"

	"github.com/alkaid-build/alkaid/graph/tensor"
)

func qkerasClasses() map[string]class {
	all := map[string]class{
		"QActivation":               unary(activationLayer),
		"QDense":                    unary(dense(nil)),
		"QBatchNormalization":       unary(qkerasBatchNormalization),
		"QConv2DBatchnorm":          unary(convolution(2, qkerasFold)),
		"QDepthwiseConv2D":          unary(depthwiseConvolution(2, nil)),
		"QDepthwiseConv2DBatchnorm": unary(depthwiseConvolution(2, qkerasFold)),
		"QConv2DTranspose":          unary(transposedConvolution(2)),
		"QAveragePooling2D":         unary(qkerasAveragePooling),
		"QGlobalAveragePooling2D":   unary(qkerasGlobalAveragePooling),
	}
	for rank := 1; rank <= 2; rank++ {
		addSpatial(all, rank, map[string]unaryClass{
			"QConv%dD": convolution(rank, nil), "QSeparableConv%dD": separableConvolution(rank),
		}, unary)
	}
	return all
}

func qkerasBatchNormalization(o *options) function {
	o.ignore("activation") // QKeras never applies it
	return batchNormalization(o)
}

// averageFactor reads the quantiser of a pool's 1/area, and reports if it has one.
func (o *options) averageFactor() (factor func(c *call, area int) tensor.Array, quantised bool) {
	quantised = o.values["average_quantizer"] != nil
	quantize := o.qkerasWeightQuantizer("average")
	return func(c *call, area int) tensor.Array { return quantize(c, constant(1/float64(area))) }, quantised
}

func qkerasAveragePooling(o *options) function {
	g, activation := o.poolGeometry(2), o.activation("activation")
	factor, quantised := o.averageFactor()
	return func(c *call, x tensor.Array) tensor.Array {
		if !quantised {
			return activation(c, g.average(c, x))
		}
		area := g.size[0] * g.size[1]
		if g.padding == "same" { // windows at the edge are scaled up to the full area
			return activation(c, c.float(tensor.Mul, g.average(c, c.exact(tensor.Mul, x, constant(float64(area)))), factor(c, area)))
		}
		sums := g.slide(x, func(x tensor.Array, windows []tensor.Window) tensor.Array {
			return c.Sum(tensor.Exact, tensor.Patches(x, windows, tensor.Scalar{}), -1)
		})
		return activation(c, c.exact(tensor.Mul, sums, factor(c, area)))
	}
}

func qkerasGlobalAveragePooling(o *options) function {
	combine, activation := reduction(mean), o.activation("activation")
	if factor, quantised := o.averageFactor(); quantised {
		combine = func(c *call, x tensor.Array, axes []int) tensor.Array {
			return c.exact(tensor.Mul, total(c, x, axes), factor(c, extent(x, axes)))
		}
	}
	pool := globalPooling(2, combine)(o)
	return func(c *call, x tensor.Array) tensor.Array { return activation(c, pool(c, x)) }
}

// use is what a QKeras quantiser is applied to.
type use uint8

const (
	onData   use = iota // its scale cannot depend on the values
	onWeight            // it may
	onKernel            // it does, unless alpha is given
)

// qkerasActivation returns the quantiser or function that v describes, or nil if
// QKeras has none of that name.
func (o *options) qkerasActivation(v any) function {
	if name, _ := v.(string); qkerasFunctions[name] != nil {
		return qkerasFunctions[name]
	}
	return o.qkerasQuantizer(v, onData)
}

func (o *options) qkerasWeightQuantizer(role string) function {
	v := o.take(role + "_quantizer")
	if v == nil {
		return identity
	}
	applied := onKernel
	if role == "bias" || role == "beta" || role == "mean" || role == "average" {
		applied = onWeight
	}
	f := o.qkerasQuantizer(v, applied)
	if f == nil {
		o.unsupported.Addf(o.layer, "quantiser %s", spell(v))
	}
	return f
}

// qkerasQuantizer reads {class_name, config} or a call such as "quantized_relu(8,0)".
func (o *options) qkerasQuantizer(v any, applied use) function {
	name, config := bareName(className(v)), field(v, "config")
	text, isCall := v.(string)
	if isCall {
		name, text, _ = strings.Cut(text, "(")
	}
	kind, known := qkerasQuantizers[strings.TrimSpace(name)]
	if !known {
		return nil
	}
	if isCall {
		config = parseCall(text, strings.Fields(kind.parameters))
	}
	o.quantised = true
	inner := o.inner(name, config)
	// Stochastic rounding is only for training.
	inner.ignore("use_stochastic_rounding", "var_name", "use_ste", "use_variables", "enable_fast_inference")
	if noise := inner.number("qnoise_factor", 1); noise != 1 {
		inner.refuse("qnoise_factor", noise)
	}
	defer inner.finish()
	return kind.parse(inner, applied)
}

// parseCall reads the literal arguments after a call's "(".
func parseCall(text string, parameters []string) map[string]any {
	values := map[string]any{}
	text = strings.TrimSuffix(strings.TrimSpace(text), ")")
	for i, argument := range strings.FieldsFunc(text, func(r rune) bool { return r == ',' }) {
		name, value, named := strings.Cut(argument, "=")
		if !named {
			name, value = "number "+strconv.Itoa(i+1), argument
		}
		if !named && i < len(parameters) {
			name = parameters[i]
		}
		values[strings.TrimSpace(name)] = parseLiteral(strings.TrimSpace(value))
	}
	return values
}

func parseLiteral(text string) any {
	switch text {
	case "True", "False":
		return text == "True"
	case "None":
		return nil
	}
	if f, err := strconv.ParseFloat(text, 64); err == nil {
		return f
	}
	return strings.Trim(text, `"'`)
}
