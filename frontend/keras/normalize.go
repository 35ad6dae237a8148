package keras

import (
	"slices"

	"github.com/alkaid-build/alkaid/graph/tensor"
)

// epsilon is keras.backend.epsilon().
const epsilon = 1e-7

// batchNorm is the options of batch normalisation.
type batchNorm struct {
	center, scale bool
	epsilon       float64
}

// statistics is the weights of batch normalisation.
type statistics struct{ gamma, beta, mean, variance tensor.Array }

// batchNorm reads options whose names start with prefix.
func (o *options) batchNorm(prefix string) batchNorm {
	return batchNorm{o.flag(prefix+"center", true), o.flag(prefix+"scale", true), o.number(prefix+"epsilon", 1e-3)}
}

func (n batchNorm) load(c *call) statistics {
	s := statistics{gamma: constant(1), beta: constant(0)}
	if n.scale {
		s.gamma = c.weights.next("gamma", "bn_gamma")
	}
	if n.center {
		s.beta = c.weights.next("beta", "bn_beta")
	}
	s.mean, s.variance = c.weights.next("moving_mean"), c.weights.next("moving_variance")
	return s
}

func (n batchNorm) deviation(c *call, s statistics) tensor.Array {
	return c.float(tensor.Sqrt, c.shift(s.variance, n.epsilon))
}

// factor returns gamma over the deviation as Keras and QKeras round it.
func (n batchNorm) factor(c *call, s statistics) tensor.Array {
	return c.float(tensor.Mul, c.float(tensor.Div, constant(1), n.deviation(c, s)), s.gamma)
}

// quotient is factor as HGQ2 rounds it.
func (n batchNorm) quotient(c *call, s statistics) tensor.Array {
	return c.float(tensor.Div, s.gamma, n.deviation(c, s))
}

// offset returns what is added after multiplying by factor.
func (s statistics) offset(c *call, factor tensor.Array) tensor.Array {
	return c.float(tensor.Sub, s.beta, c.float(tensor.Mul, s.mean, factor))
}

// along returns v shaped to broadcast along some axes of x, in their order in x.
func along(v, x tensor.Array, axes []int) tensor.Array {
	shape := slices.Repeat([]int{1}, x.Rank())
	for _, axis := range tensor.Axes(axes, x.Rank()) {
		shape[axis] = x.Shape[axis]
	}
	return v.Reshape(shape...)
}

// affine returns x*factor + offset, with factor and offset along some axes.
func (c *call) affine(p tensor.Precision, x, factor, offset tensor.Array, axes []int) tensor.Array {
	requireFinite("gamma, divided by the deviation,", factor)
	return c.Map(tensor.Add, p, c.Map(tensor.Mul, p, x, along(factor, x, axes)), along(offset, x, axes))
}

// batchNormalization also serves QKeras, which quantises each of the weights.
func batchNormalization(o *options) function {
	n, axes := o.batchNorm(""), o.integers("axis", -1)
	gamma, beta, inverse := o.weightQuantizer("gamma"), o.weightQuantizer("beta"), o.weightQuantizer("inverse")
	mean, variance := o.weightQuantizer("mean"), o.weightQuantizer("variance")
	return func(c *call, x tensor.Array) tensor.Array {
		s := n.load(c)
		if s.mean, s.variance = mean(c, s.mean), variance(c, s.variance); n.scale {
			s.gamma = gamma(c, s.gamma)
		}
		if n.center {
			s.beta = beta(c, s.beta)
		}
		factor := inverse(c, n.factor(c, s))
		return c.affine(tensor.Float32, x, factor, s.offset(c, factor), axes)
	}
}

// qkerasFold is the fold of QConv2DBatchnorm and QDepthwiseConv2DBatchnorm.
func qkerasFold(o *options) fold {
	n := o.batchNorm("")
	o.choice("folding_mode", "ema_stats_folding", "batch_stats_folding") // alike in inference
	if axes := o.integers("axis", -1); o.values["data_format"] == "channels_first" || len(axes) != 1 || axes[0] != -1 && axes[0] != 3 {
		o.unsupported.Addf(o.layer, "%s that normalises other than the last axis, as channels", o.class)
	}
	return func(c *call, kernel, bias tensor.Array) (tensor.Array, tensor.Array) {
		s := n.load(c.part(place{attribute: "batchnorm"}))
		factor := n.factor(c, s)
		kernel = c.float(tensor.Mul, kernel.Reshape(-1, factor.Size()), factor).Reshape(kernel.Shape...)
		return kernel, c.float(tensor.Add, c.float(tensor.Mul, factor, c.float(tensor.Sub, bias, s.mean)), s.beta)
	}
}

func normalization(o *options) function {
	axes := o.integers(o.need("axis"))
	givenMean, givenVariance := o.take("mean"), o.take("variance")
	o.unset("invert")
	return func(c *call, x tensor.Array) tensor.Array {
		statistic := func(name string, given any) tensor.Array {
			if given == nil {
				return along(c.weights.next(name), x, axes)
			}
			if v := asArray(given); v.Size() > 1 {
				return along(v, x, axes)
			}
			return asArray(given)
		}
		centred := c.float(tensor.Sub, x, statistic("mean", givenMean))
		return c.float(tensor.Div, centred, c.exact(tensor.Max, c.float(tensor.Sqrt, statistic("variance", givenVariance)), constant(epsilon)))
	}
}

func rescaling(o *options) function {
	factor, offset := o.number(o.need("scale"), 1), o.number("offset", 0)
	return func(c *call, x tensor.Array) tensor.Array { return c.shift(c.scale(x, factor), offset) }
}
