package keras

import (
	"slices"

	"github.com/alkaid-build/alkaid/graph/tensor"
)

// merger is a layer with a list of inputs and one result.
type merger func(c *call, inputs []tensor.Array) tensor.Array

type mergeClass func(o *options) merger

func merge(parse mergeClass) class {
	return func(o *options) builder {
		f, argument := parse(o), o.parameters[0]
		return func(c *call) []tensor.Array { return []tensor.Array{f(c, c.tensors(argument))} }
	}
}

var mergeOps = map[string]tensor.Op{
	"Add": tensor.Add, "Subtract": tensor.Sub, "Multiply": tensor.Mul, "Maximum": tensor.Max, "Minimum": tensor.Min,
}

func combine(op tensor.Op) mergeClass {
	return func(*options) merger {
		return func(c *call, inputs []tensor.Array) tensor.Array { return c.combine(op, inputs) }
	}
}

// combine broadcasts as merge layers do: missing axes go just after the batch.
func (c *call) combine(op tensor.Op, inputs []tensor.Array) tensor.Array {
	y := inputs[0]
	for _, x := range inputs[1:] {
		for x.Rank() < y.Rank() {
			x = x.Expand(1)
		}
		for y.Rank() < x.Rank() {
			y = y.Expand(1)
		}
		y = c.exact(op, y, x)
	}
	return y
}

func average(*options) merger {
	return func(c *call, inputs []tensor.Array) tensor.Array {
		return c.float(tensor.Div, c.combine(tensor.Add, inputs), constant(float64(len(inputs))))
	}
}

func concatenate(o *options) merger {
	axis := o.integer(o.need("axis"), -1)
	return func(_ *call, inputs []tensor.Array) tensor.Array { return tensor.Concat(axis, inputs...) }
}

func dot(o *options) merger {
	axes := o.sizes(o.need("axes"), 2, -tensor.MaxDims, -1)
	o.unset("normalize")
	return func(c *call, inputs []tensor.Array) tensor.Array {
		if len(inputs) != 2 {
			tensor.Failf("expected two inputs, not %d", len(inputs))
		}
		var operands [2]tensor.Array
		for i, x := range inputs {
			operands[i] = withoutBatch(x.MoveAxis(sampleAxes(x, axes[i:i+1])[0], -1))
		}
		y := c.inner(operands[0], operands[1]).Expand(0)
		if y.Rank() == 1 {
			return y.Expand(1)
		}
		return y
	}
}

// inner contracts the last axes of x and y, and keeps all others, x's first.
func (c *call) inner(x, y tensor.Array) tensor.Array {
	product := c.MatMul(tensor.Exact, x.Reshape(-1, channels(x)), y.Reshape(-1, channels(y)).Transpose())
	return product.Reshape(slices.Concat(x.Shape[:x.Rank()-1], y.Shape[:y.Rank()-1])...)
}

// einsum reads a layer or an operation that has its equation under key.
func einsum(key string) mergeClass {
	return func(o *options) merger {
		equation := o.text(o.need(key))
		return func(c *call, inputs []tensor.Array) tensor.Array { return c.Einsum(tensor.Exact, equation, inputs...) }
	}
}
