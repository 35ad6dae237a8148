package keras

import (
	"slices"

	"github.com/alkaid-build/alkaid/graph/tensor"
)

// shapeOperations holds the keras.ops nodes that only move data.
var shapeOperations = map[string]class{
	"Reshape":     unary(reshapeTo("newshape")),
	"Transpose":   unary(transpose),
	"Moveaxis":    unary(moveAxis),
	"Swapaxes":    unary(swapAxes),
	"ExpandDims":  alongAxis(tensor.Array.Expand),
	"Squeeze":     alongAxis(squeeze),
	"Flip":        alongAxis(flip),
	"Repeat":      unary(repeatOperation),
	"Tile":        unary(tile),
	"Roll":        unary(roll),
	"Pad":         withParameters(unary(pad), "x", "constant_values"),
	"Take":        withParameters(unary(take), "x", "indices"),
	"GetItem":     withParameters(fixed(getItem), "x", "key"),
	"Concatenate": withParameters(merge(concatenate), "xs"),
	"Stack":       merge(stack),
	"Split":       split,
}

func alongAxis(f func(x tensor.Array, axis int) tensor.Array) class {
	return unary(func(o *options) function {
		axis := o.integer(o.need("axis"), 0)
		return func(_ *call, x tensor.Array) tensor.Array { return f(x, axis) }
	})
}

func squeeze(x tensor.Array, axis int) tensor.Array {
	if extent(x, []int{axis}) != 1 {
		tensor.Failf("cannot squeeze axis %d of shape %s", axis, tensor.ShapeString(x.Shape))
	}
	return x.Index(axis, 0)
}

func transpose(o *options) function {
	order := o.integers("axes")
	return func(_ *call, x tensor.Array) tensor.Array { return x.Transpose(order...) }
}

// axis reads one axis, which may be in a list.
func (o *options) axis(key string) int { return o.sizes(o.need(key), 1, -tensor.MaxDims, 0)[0] }

func moveAxis(o *options) function {
	from, to := o.axis("source"), o.axis("destination")
	return func(_ *call, x tensor.Array) tensor.Array { return x.MoveAxis(from, to) }
}

func swapAxes(o *options) function {
	first, second := o.axis("axis1"), o.axis("axis2")
	return func(_ *call, x tensor.Array) tensor.Array {
		order, i, j := sequence(0, x.Rank()), tensor.Axis(first, x.Rank()), tensor.Axis(second, x.Rank())
		order[i], order[j] = j, i
		return x.Transpose(order...)
	}
}

func repeatOperation(o *options) function {
	count, axis := o.integer(o.need("repeats"), 1), o.axis("axis")
	return func(_ *call, x tensor.Array) tensor.Array { return repeat(x, axis, count) }
}

func tile(o *options) function {
	counts := o.integers(o.need("repeats"))
	return func(_ *call, x tensor.Array) tensor.Array {
		for i, count := range counts {
			axis := tensor.Axis(i-len(counts), x.Rank())
			shape := slices.Clone(x.Shape)
			shape[axis] *= count
			x = repeat(x.Expand(axis), axis, count).Reshape(shape...)
		}
		return x
	}
}

func roll(o *options) function {
	shift, axis := o.integer(o.need("shift"), 0), o.axis("axis")
	return func(_ *call, x tensor.Array) tensor.Array {
		size := max(extent(x, []int{axis}), 1)
		moved := (shift%size + size) % size
		return tensor.Concat(axis, x.Slice(axis, size-moved, moved, 1), x.Slice(axis, 0, size-moved, 1))
	}
}

func pad(o *options) function {
	sides := o.integers(o.need("pad_width"))
	o.choice("mode", "constant")
	return func(c *call, x tensor.Array) tensor.Array {
		if len(sides) != 2*x.Rank() {
			tensor.Failf("pad_width needs two sizes for each axis of shape %s", tensor.ShapeString(x.Shape))
		}
		fill := c.tensorOr("constant_values", constant(0)).Item()
		for axis := range x.Rank() {
			x = x.Pad(axis, sides[2*axis], sides[2*axis+1], fill)
		}
		return x
	}
}

func stack(o *options) merger {
	axis := o.axis("axis")
	return func(_ *call, inputs []tensor.Array) tensor.Array { return tensor.Stack(axis, inputs...) }
}

func split(o *options) builder {
	_, atIndices := o.values["indices_or_sections"].([]any)
	given, axis := o.integers(o.need("indices_or_sections"), 1), o.axis("axis")
	return func(c *call) (parts []tensor.Array) {
		x := c.tensor("x")
		size := extent(x, []int{axis})
		ends := append(slices.Clone(given), size)
		if !atIndices {
			if given[0] < 1 || given[0] > size || size%given[0] != 0 {
				tensor.Failf("cannot split %d elements into %d equal parts", size, given[0])
			}
			ends = sequence(1, given[0])
			for i := range ends {
				ends[i] *= size / given[0]
			}
		}
		start := 0
		for _, end := range ends {
			parts, start = append(parts, slice(x, axis, float64(start), float64(end), nil)), end
		}
		return parts
	}
}

// take replaces an axis by the axes of constant indices into it.
func take(o *options) function {
	given := o.axis("axis")
	return func(c *call, x tensor.Array) tensor.Array {
		indices, ok := asIntegers(c.args["indices"])
		if !ok {
			tensor.Failf("indices must be whole constants")
		}
		axis := tensor.Axis(given, x.Rank())
		return x.Gather(axis, indices).Reshape(slices.Concat(x.Shape[:axis], c.tensor("indices").Shape, x.Shape[axis+1:])...)
	}
}

// getItem is NumPy's indexing with integers, slices, new axes and an ellipsis.
func getItem(c *call, x tensor.Array) tensor.Array {
	keys, isTuple := c.args["key"].([]any)
	if !isTuple {
		keys = []any{c.args["key"]}
	}
	spare, axis := x.Rank(), 0
	for _, key := range keys {
		if key != nil && className(key) != "__ellipsis__" {
			spare--
		}
	}
	for _, key := range keys {
		switch class := className(key); {
		case key == nil:
			x, axis = x.Expand(axis), axis+1
		case class == "__ellipsis__":
			axis += max(spare, 0)
		case class == "__slice__":
			x, axis = slice(x, axis, field(key, "config", "start"), field(key, "config", "stop"), field(key, "config", "step")), axis+1
		default:
			x = x.Index(axis, index(key))
		}
	}
	return x
}

func index(v any) int {
	n, ok := asInteger(v)
	if !ok {
		tensor.Failf("an index must be a whole constant, not %s", spell(v))
	}
	return n
}

// slice is Python's start:stop:step along an axis; each may be nil.
func slice(x tensor.Array, axis int, start, stop, step any) tensor.Array {
	size, stride := extent(x, []int{axis}), 1
	if step != nil {
		if stride = index(step); stride == 0 {
			tensor.Failf("a slice's step cannot be zero")
		}
	}
	first, last, direction := 0, size, 1
	if stride < 0 {
		first, last, direction = size-1, -1, -1
	}
	bound := func(v any, fallback int) int {
		if v == nil {
			return fallback
		}
		n := index(v)
		if n < 0 {
			n += size
		}
		return min(max(n, min(first, last)), max(first, last))
	}
	from, to := bound(start, first), bound(stop, last)
	return x.Slice(axis, from, (to-from+stride-direction)/stride, stride)
}
