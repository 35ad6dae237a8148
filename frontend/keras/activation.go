package keras

import (
	"math"

	"github.com/alkaid-build/alkaid/graph/tensor"
)

// activations holds Keras's functions, each in the order of its float32 steps.
var activations = map[string]function{
	"linear":       identity,
	"relu":         relu,
	"relu6":        relu6,
	"leaky_relu":   leakyReLU(0.2),
	"sigmoid":      sigmoid,
	"tanh":         floatOp(tensor.Tanh),
	"exponential":  floatOp(tensor.Exp),
	"softmax":      softmax(-1),
	"softplus":     softplus,
	"softsign":     softsign,
	"elu":          elu(1),
	"selu":         selu,
	"gelu":         gated(normalCDF),
	"silu":         gated(logistic),
	"swish":        gated(logistic),
	"mish":         gated(func(c *call, x tensor.Array) tensor.Array { return c.float(tensor.Tanh, softplus(c, x)) }),
	"hard_sigmoid": hardSigmoid,
	"hard_silu":    gated(hardSigmoid),
	"hard_swish":   gated(hardSigmoid),
	"hard_tanh":    func(c *call, x tensor.Array) tensor.Array { return c.clip(x, -1, 1) },
}

// activation reads an attribute that names a function, or in QKeras a quantiser.
func (o *options) activation(key string) function {
	v := o.take(key)
	if v == nil {
		return identity
	}
	if className(v) == "function" {
		v = field(v, "config")
	}
	name, _ := v.(string)
	// Keras 2 lets any layer have a QKeras quantiser; Q layers look there first.
	if o.family == qkeras || o.keras2 && activations[name] == nil {
		if f := o.qkerasActivation(v); f != nil {
			return f
		}
	}
	if o.keras2 && name == "hard_sigmoid" {
		return ramp(0.2)
	}
	if f := activations[name]; f != nil {
		return f
	}
	o.unsupported.Addf(o.layer, "activation %s", spell(v))
	return identity
}

func floatOp(op tensor.Op) function {
	return func(c *call, x tensor.Array) tensor.Array { return c.float(op, x) }
}

// gated returns x times a function of x.
func gated(gate function) function {
	return func(c *call, x tensor.Array) tensor.Array { return c.float(tensor.Mul, x, gate(c, x)) }
}

func relu(c *call, x tensor.Array) tensor.Array { return c.exact(tensor.Max, x, constant(0)) }

func relu6(c *call, x tensor.Array) tensor.Array { return c.clip(x, 0, 6) }

func negativePart(c *call, x tensor.Array) tensor.Array { return c.exact(tensor.Min, x, constant(0)) }

func leakyReLU(slope float64) function {
	return func(c *call, x tensor.Array) tensor.Array { return c.leak(x, constant(slope)) }
}

// leak multiplies negative elements by their slopes.
func (c *call) leak(x, slopes tensor.Array) tensor.Array {
	return c.exact(tensor.Where, c.exact(tensor.Less, x, constant(0)), c.float(tensor.Mul, x, slopes), x)
}

func logistic(c *call, x tensor.Array) tensor.Array {
	return c.float(tensor.Div, constant(1), c.shift(c.float(tensor.Exp, c.exact(tensor.Neg, x)), 1))
}

func sigmoid(c *call, x tensor.Array) tensor.Array {
	return c.ends(logistic(c, x), x, "sigmoid", false)
}

func hardSigmoid(c *call, x tensor.Array) tensor.Array {
	return c.float(tensor.Div, relu6(c, c.shift(x, 3)), constant(6))
}

// ramp returns the hard sigmoid of Keras 2 and QKeras, with a slope.
func ramp(slope float64) function {
	return func(c *call, x tensor.Array) tensor.Array { return c.clip(c.shift(c.scale(x, slope), 0.5), 0, 1) }
}

func softplus(c *call, x tensor.Array) tensor.Array {
	return c.float(tensor.Add, relu(c, x), c.float(tensor.Log1p, c.float(tensor.Exp, c.exact(tensor.Neg, c.exact(tensor.Abs, x)))))
}

func softsign(c *call, x tensor.Array) tensor.Array {
	return c.float(tensor.Div, x, c.shift(c.exact(tensor.Abs, x), 1))
}

func elu(alpha float64) function {
	return func(c *call, x tensor.Array) tensor.Array {
		return c.float(tensor.Add, relu(c, x), c.scale(c.float(tensor.Expm1, negativePart(c, x)), alpha))
	}
}

func selu(c *call, x tensor.Array) tensor.Array {
	const alpha, factor = 1.6732632423543772, 1.0507009873554805
	return c.scale(elu(alpha)(c, x), factor)
}

func normalCDF(c *call, x tensor.Array) tensor.Array {
	return c.scale(c.shift(c.float(tensor.Erf, c.scale(x, 1/math.Sqrt2)), 1), 0.5)
}

func softmax(axes ...int) function {
	return func(c *call, x tensor.Array) tensor.Array {
		powers := c.float(tensor.Exp, c.exact(tensor.Sub, x, maximum.over(c, x, axes, true)))
		return c.ends(c.float(tensor.Div, powers, reduction(total).over(c, powers, axes, true)), x, "softmax", false)
	}
}

func activationLayer(o *options) function { return o.activation(o.need("activation")) }

func softmaxLayer(o *options) function { return softmax(o.integers("axis", -1)...) }

func eluLayer(o *options) function { return elu(o.number("alpha", 1)) }

func leakyReLULayer(o *options) function {
	return leakyReLU(o.number("negative_slope", o.number("alpha", 0.3)))
}

func parametricReLULayer(o *options) function {
	o.ignore("shared_axes")
	return func(c *call, x tensor.Array) tensor.Array {
		return c.leak(x, c.weights.next("alpha").Broadcast(x.Shape))
	}
}

func reluLayer(o *options) function {
	slope, threshold, most := o.number("negative_slope", 0), o.number("threshold", 0), o.number("max_value", math.Inf(1))
	return func(c *call, x tensor.Array) tensor.Array {
		y := relu(c, x)
		if threshold != 0 {
			y = c.exact(tensor.Where, c.exact(tensor.Less, constant(threshold), x), x, constant(0))
		}
		if !math.IsInf(most, 1) {
			y = c.clip(y, 0, most)
		}
		if slope != 0 {
			y = c.float(tensor.Add, y, c.scale(negativePart(c, c.shift(x, -threshold)), slope))
		}
		return y
	}
}
