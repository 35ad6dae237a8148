package keras

import (
	"slices"

	"github.com/alkaid-build/alkaid/graph/tensor"
)

// linear is what dense and convolution layers share: a kernel and a bias, their
// quantisers, and an activation.
type linear struct {
	hasBias                  bool
	kernel, bias, activation function
	fold                     fold
}

// fold merges batch normalisation into a kernel and a bias before they are quantised.
type fold func(c *call, kernel, bias tensor.Array) (tensor.Array, tensor.Array)

// folder reads the options of a fold. Layers that have none take nil.
type folder func(o *options) fold

// linear reads a layer whose kernel has a role such as "kernel" or "depthwise".
func (o *options) linear(role string, hasBias bool, folds folder) linear {
	l := linear{hasBias: hasBias}
	if folds != nil {
		l.fold = folds(o)
	}
	o.unset("quantization_config", "lora_rank", "lora_alpha")
	l.kernel, l.bias, l.activation = o.weightQuantizer(role), o.weightQuantizer("bias"), o.activation("activation")
	return l
}

// weightQuantizer returns the quantiser that the layer's family has for a weight.
func (o *options) weightQuantizer(role string) function {
	switch o.family {
	case hgq:
		return o.hgqAt(role[:1] + "q")
	case qkeras:
		return o.qkerasWeightQuantizer(role)
	}
	return identity
}

// storedKernel returns the next weight, masked if a pruning wrapper says so.
func (c *call) storedKernel(names ...string) tensor.Array {
	kernel := c.weights.next(names...)
	if len(c.masks) > 0 && slices.Equal(c.masks[0].Shape, kernel.Shape) {
		kernel, c.masks = c.float(tensor.Mul, kernel, c.masks[0]), c.masks[1:]
	}
	return kernel
}

// apply returns the layer's result before its activation. multiply is its
// linear part, which gets the quantised kernel.
func (l linear) apply(c *call, kernel tensor.Array, multiply func(kernel tensor.Array) tensor.Array) tensor.Array {
	bias := constant(0)
	if l.hasBias {
		bias = c.weights.next("bias")
	}
	if l.fold != nil {
		kernel, bias = l.fold(c, kernel, bias)
		requireFinite("kernel, with batch normalisation folded in,", kernel)
	}
	y := multiply(l.kernel(c, kernel))
	if !l.hasBias && l.fold == nil {
		return y
	}
	return c.exact(tensor.Add, y, l.bias(c, bias).Broadcast(y.Shape))
}

func dense(folds folder) unaryClass {
	return func(o *options) function {
		units := o.integer(o.need("units"), 1)
		l := o.linear("kernel", o.flag("use_bias", true), folds)
		return func(c *call, x tensor.Array) tensor.Array {
			kernel := shaped("kernel", c.storedKernel("kernel"), channels(x), units)
			return l.activation(c, l.apply(c, kernel, func(kernel tensor.Array) tensor.Array {
				return c.MatMul(tensor.Exact, x, kernel)
			}))
		}
	}
}

func einsumDense(folds folder) unaryClass {
	return func(o *options) function {
		l := o.linear("kernel", o.values["bias_axes"] != nil, folds)
		equation := o.text(o.need("equation"))
		o.ignore("output_shape", "bias_axes")
		return func(c *call, x tensor.Array) tensor.Array { return l.activation(c, l.einsum(c, equation, x)) }
	}
}

func (l linear) einsum(c *call, equation string, x tensor.Array) tensor.Array {
	return l.apply(c, c.storedKernel("kernel"), func(kernel tensor.Array) tensor.Array {
		return c.Einsum(tensor.Exact, equation, x, kernel)
	})
}
