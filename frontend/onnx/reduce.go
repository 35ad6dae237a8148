package onnx

import (
	"slices"

	"github.com/alkaid-build/alkaid/graph/tensor"
)

// reducer reduces a value along axes, and keeps them with size 1.
type reducer func(r *reader, x *value, axes []int) *value

// keptShape returns a shape with size 1 on the given axes.
func keptShape(shape, axes []int) []int {
	kept := slices.Clone(shape)
	for _, axis := range axes {
		kept[axis] = 1
	}
	return kept
}

// droppedShape returns a shape without the given axes.
func droppedShape(shape, axes []int) (rest []int) {
	for axis, size := range shape {
		if !slices.Contains(axes, axis) {
			rest = append(rest, size)
		}
	}
	return rest
}

func sumOf(r *reader, x *value, axes []int) *value {
	codes, scale := r.factor(x, axes...)
	return r.scaled(r.Sum(tensor.Exact, codes, axes...).Reshape(keptShape(codes.Shape, axes)...), scale, x.dtype)
}

func meanOf(r *reader, x *value, axes []int) *value {
	sum := sumOf(r, x, axes)
	if x.base.Size() == 0 {
		tensor.Failf("an empty tensor has no mean")
	}
	return r.binary(tensor.Div, sum, newValue(scalar(float64(x.base.Size()/sum.base.Size())), x.dtype))
}

func productOf(r *reader, x *value, axes []int) *value {
	if x.dtype.isFloat() {
		tensor.Failf("ReduceProd is supported only on integers, such as shapes")
	}
	return r.wrapped(r.Reduce(tensor.Mul, tensor.Exact, r.array(x), axes...).Reshape(keptShape(x.base.Shape, axes)...), x.dtype)
}

func extremeOf(op tensor.Op) reducer {
	return func(r *reader, x *value, axes []int) *value {
		return r.extreme(x, op, axes, func(op tensor.Op, base tensor.Array) tensor.Array {
			return r.Reduce(op, tensor.Exact, base, axes...).Reshape(keptShape(base.Shape, axes)...)
		})
	}
}

// honourKeepDims drops reduced axes if the node asks for that.
func (c *call) honourKeepDims(v *value, axes ...int) *value {
	if c.integer("keepdims", 1) != 0 {
		return v
	}
	return c.reshape(v, droppedShape(v.base.Shape, axes)...)
}

func reduction(reduce reducer) operator {
	return operator{inputs: 2, attributes: "axes keepdims noop_with_empty_axes", build: func(c *call) *value {
		x := c.input(0)
		axes := tensor.Axes(c.listed("axes", 1), x.base.Rank())
		if len(axes) == 0 && c.integer("noop_with_empty_axes", 0) != 0 {
			return x
		} else if len(axes) == 0 {
			axes = axesFrom(0, x.base.Rank())
		}
		return c.honourKeepDims(reduce(c.reader, x, axes), axes...)
	}}
}

func globalPool(reduce reducer) operator {
	return operator{inputs: 1, build: func(c *call) *value { return reduce(c.reader, c.input(0), axesFrom(2, c.input(0).base.Rank())) }}
}

func argExtreme(op tensor.Op) operator {
	return operator{inputs: 1, attributes: "axis keepdims select_last_index=0|1", build: func(c *call) *value {
		x := c.keys(c.input(0))
		axis := tensor.Axis(c.integer("axis", 0), x.Rank())
		var index tensor.Array
		if last := x.Shape[axis] - 1; c.integer("select_last_index", 0) == 1 {
			index = c.apply(tensor.Sub, tensor.Exact, scalar(float64(last)), c.ArgExtreme(op, x.Slice(axis, last, last+1, -1), axis))
		} else {
			index = c.ArgExtreme(op, x, axis)
		}
		return c.honourKeepDims(newValue(index.Expand(axis), typeInt64), axis)
	}}
}

// topK puts the lower index first among equal values.
func topK(c *call) *value {
	v, x, k := c.input(0), c.keys(c.input(0)), c.listed("k", 1)
	axis, op := tensor.Axis(c.integer("axis", -1), x.Rank()), tensor.Min
	if len(k) != 1 || k[0] < 1 || k[0] > x.Shape[axis] {
		tensor.Failf("TopK needs one k from 1 to %d", x.Shape[axis])
	}
	ordered := func(a tensor.Array) tensor.Array { return a }
	if c.integer("largest", 1) != 0 {
		op, ordered = tensor.Max, func(a tensor.Array) tensor.Array { return c.apply(tensor.Neg, tensor.Exact, a) }
	}
	if k[0] == 1 {
		c.more = []*value{newValue(c.ArgExtreme(op, x, axis).Expand(axis), typeInt64)}
		return extremeOf(op)(c.reader, v, []int{axis})
	}
	first := func(op tensor.Op, a tensor.Array) tensor.Array {
		return c.Sort(op, ordered(a), axis, tensor.Smallest).Slice(axis, 0, k[0], 1)
	}
	c.more = []*value{newValue(first(tensor.ArgSort, x), typeInt64)}
	return c.settled(v).with(ordered(first(tensor.Sort, c.array(v))), nil)
}
