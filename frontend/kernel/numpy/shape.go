package numpy

import (
	"slices"

	"github.com/alkaid-build/alkaid/frontend/kernel/interp"
	"github.com/alkaid-build/alkaid/frontend/kernel/ndarray"
	"github.com/alkaid-build/alkaid/graph/tensor"
)

func transposed(a array, order ...int) array { return a.View(a.Transpose(order...)) }

func reshape(c *call, a array, shape []int) array {
	if c.Choice("order", "C", "F") == "C" {
		return a.Shaped(shape...)
	}
	slices.Reverse(shape)
	return transposed(transposed(a).Shaped(shape...))
}

func ravel(c *call, a array) array {
	if c.Choice("order", "C", "F") == "F" {
		a = transposed(a)
	}
	return a.Ravel()
}

func swapAxes(a array, first, second int) array {
	order := a.AllAxes()
	first, second = tensor.Axis(first, a.Rank()), tensor.Axis(second, a.Rank())
	order[first], order[second] = second, first
	return transposed(a, order...)
}

// axesOf returns the argument axis, or every axis for None.
func axesOf(c *call, a array) []int {
	if !c.Has("axis") {
		return a.AllAxes()
	}
	return tensor.Axes(c.Ints("axis"), a.Rank())
}

func atLeast(parts []array, rank int) []array {
	for i, a := range parts {
		if rank == 3 && a.Rank() < 3 {
			a = expand(withRank(a, 2), -1)
		}
		parts[i] = withRank(a, rank)
	}
	return parts
}

func readOnly(a array) array {
	a.ReadOnly = true
	return a
}

func commonShape(parts []array) (shape []int) {
	for _, a := range parts {
		shape = tensor.BroadcastShape(shape, a.Shape)
	}
	return shape
}

func diagonal(a array, offset, first, second int) array {
	axes := tensor.Axes([]int{first, second}, a.Rank())
	rest := slices.DeleteFunc(a.AllAxes(), func(axis int) bool { return slices.Contains(axes, axis) })
	a = transposed(a, append(rest, axes...)...)
	row, column := max(-offset, 0), max(offset, 0)
	count, last := max(min(a.Len(-2)-row, a.Len(-1)-column), 0), a.Rank()-1
	view := a.Cut(-2, row, row+count).Cut(-1, column, column+count)
	view.Strides[last-1] += view.Strides[last]
	view.Shape, view.Strides = view.Shape[:last], view.Strides[:last]
	return view
}

var shapes = library{
	"shape(a)":                     func(c *call) any { return shapeOf(c, "a") },
	"ndim(a)":                      func(c *call) any { return c.Array("a").Rank() },
	"size(a, axis=None)":           func(c *call) any { a, axis := along(c); return a.Len(axis) },
	"reshape(a, shape, order='C')": func(c *call) any { return reshape(c, c.Array("a"), c.Ints("shape")) },
	"ravel(a, order='C')":          func(c *call) any { return ravel(c, c.Array("a")) },
	"swapaxes(a, axis1, axis2)":    func(c *call) any { return swapAxes(c.Array("a"), c.Int("axis1"), c.Int("axis2")) },
	"matrix_transpose(x)":          func(c *call) any { return swapAxes(c.Array("x"), -1, -2) },
	"atleast_1d(*arrays)":          func(c *call) any { return oneOrAll(atLeast(arrays(c, c.Rest()), 1)) },
	"atleast_2d(*arrays)":          func(c *call) any { return oneOrAll(atLeast(arrays(c, c.Rest()), 2)) },
	"atleast_3d(*arrays)":          func(c *call) any { return oneOrAll(atLeast(arrays(c, c.Rest()), 3)) },
	"broadcast_to(array, shape)":   func(c *call) any { return readOnly(broadcast(c.Array("array"), c.Ints("shape"))) },
	"fliplr(m)":                    func(c *call) any { return c.Array("m").Flip(1) },
	"flipud(m)":                    func(c *call) any { return c.Array("m").Flip(0) },
	"transpose|permute_dims(a, axes=None)": func(c *call) any {
		if !c.Has("axes") {
			return transposed(c.Array("a"))
		}
		return transposed(c.Array("a"), c.Ints("axes")...)
	},
	"moveaxis(a, source, destination)": func(c *call) any {
		a := c.Array("a")
		from, to := tensor.Axes(c.Ints("source"), a.Rank()), tensor.Axes(c.Ints("destination"), a.Rank())
		if len(from) != len(to) {
			tensor.Failf("source and destination must name as many axes")
		}
		order := slices.DeleteFunc(a.AllAxes(), func(axis int) bool { return slices.Contains(from, axis) })
		for _, axis := range slices.Sorted(slices.Values(to)) {
			order = slices.Insert(order, axis, from[slices.Index(to, axis)])
		}
		return transposed(a, order...)
	},
	"expand_dims(a, axis)": func(c *call) any {
		a, axes := c.Array("a"), c.Ints("axis")
		return keepDims(a, tensor.Axes(axes, a.Rank()+len(axes)))
	},
	"squeeze(a, axis=None)": func(c *call) any {
		a := c.Array("a")
		for _, axis := range slices.Backward(slices.Sorted(slices.Values(axesOf(c, a)))) {
			if a.Shape[axis] == 1 {
				a = a.At(axis, 0)
			} else if c.Has("axis") {
				tensor.Failf("cannot squeeze axis %d, which has size %d", axis, a.Shape[axis])
			}
		}
		return a
	},
	"broadcast_arrays(*args)": func(c *call) any {
		parts := arrays(c, c.Rest())
		shape := commonShape(parts)
		for i, a := range parts {
			parts[i] = readOnly(broadcast(a, shape))
		}
		return parts
	},
	"flip(m, axis=None)": func(c *call) any {
		a := c.Array("m")
		for _, axis := range axesOf(c, a) {
			a = a.Flip(axis)
		}
		return a
	},
	"rot90(m, k=1, axes=None)": func(c *call) any {
		a, axes := c.Array("m"), []int{0, 1}
		if c.Has("axes") {
			axes = c.Ints("axes")
		}
		if len(axes) != 2 {
			tensor.Failf("axes must name two axes")
		}
		for range modulo(c.Int("k"), 4) {
			a = swapAxes(a.Flip(axes[1]), axes[0], axes[1])
		}
		return a
	},
	"diagonal(a, offset=0, axis1=0, axis2=1)": func(c *call) any {
		return readOnly(diagonal(c.Array("a"), c.Int("offset"), c.Int("axis1"), c.Int("axis2")))
	},
}

// keepDims puts axes of size 1 where a reduction dropped them.
func keepDims(a array, axes []int) array {
	for _, axis := range slices.Sorted(slices.Values(axes)) {
		a = expand(a, axis)
	}
	return a
}

// shapeOf also knows the shape of x[mask], whose first size is a run-time value.
func shapeOf(c *call, name string) interp.Tuple {
	m, isMasked := c.Arg(name).(*interp.Masked)
	if !isMasked {
		return c.Wrap(c.Array(name).Shape).(interp.Tuple)
	}
	rows, selected := m.Rows()
	shape := c.Wrap(rows.Shape).(interp.Tuple)
	shape[0] = c.Convert(c.Sum(selected.Ravel(), 0).Number(), ndarray.PyInt)
	return shape
}

var strideTricks = library{
	"sliding_window_view(x, window_shape, axis=None)": func(c *call) any {
		a, sizes := c.Array("x"), c.Ints("window_shape")
		rank, axes := a.Rank(), a.AllAxes()
		if c.Has("axis") {
			axes = c.Ints("axis")
		}
		if len(axes) != len(sizes) {
			tensor.Failf("window_shape has %d sizes for %d axes", len(sizes), len(axes))
		}
		for i, axis := range axes {
			a = a.View(a.Windows(tensor.Axis(axis, rank), sizes[i], 1, 1))
		}
		return readOnly(a)
	},
}

func toList(c *call, a array) interp.Value {
	if a.Rank() == 0 {
		a.Type = a.Type.Python()
		return c.Wrap(a)
	}
	c.Spend(8 * a.Shape[0])
	items := make([]any, a.Shape[0])
	for i := range items {
		items[i] = toList(c, a.At(0, i))
	}
	return c.Wrap(items)
}

var members = library{
	"shape":    func(c *call) any { return shapeOf(c, "self") },
	"ndim":     func(c *call) any { return len(shapeOf(c, "self")) },
	"dtype":    func(c *call) any { return scalarTypes()[c.Array("self").Type] },
	"itemsize": func(c *call) any { return c.Array("self").Type.Bits() / 8 },
	"T":        func(c *call) any { return transposed(c.Array("self")) },
	"mT":       func(c *call) any { return swapAxes(c.Array("self"), -1, -2) },
	"real":     func(c *call) any { return mapOne(c, "self", array.Real) },
	"imag":     func(c *call) any { return mapOne(c, "self", array.Imag) },
	"flat": func(c *call) any {
		if a := c.Array("self"); !a.IsContiguous() {
			return readOnly(a.Ravel())
		}
		return c.Array("self").Ravel()
	},
	"size": func(c *call) any {
		size := ndarray.Int(1)
		for _, n := range shapeOf(c, "self") {
			size = c.Mul(size, c.Operand(n))
		}
		return size
	},
	"reshape(self, *shape, order='C')": func(c *call) any { return reshape(c, c.Array("self"), variadicInts(c)) },
	"transpose(self, *axes)":           func(c *call) any { return transposed(c.Array("self"), variadicInts(c)...) },
	"flatten(self, order='C')":         func(c *call) any { return ravel(c, c.Array("self")).Clone() },
	"copy(self, order='C')": func(c *call) any {
		c.Choice("order", "C")
		if _, isMasked := c.Arg("self").(*interp.Masked); isMasked {
			return mapOne(c, "self", array.Clone)
		}
		return c.Array("self").Clone()
	},
	"conj|conjugate(self)": func(c *call) any { // a real array is its own conjugate
		return mapOne(c, "self", func(a array) array {
			if a.IsComplex() {
				return c.Map(ndarray.Conjugate, a)
			}
			return a
		})
	},
	"tolist(self)": func(c *call) any { return toList(c, c.Array("self")) },
	"item(self, *index)": func(c *call) any {
		a := c.Array("self")
		if len(c.Rest()) == 1 {
			a = a.Ravel()
		}
		return toList(c, c.Gather(a, c.Keys(interp.Tuple(c.Rest()))...).Shaped())
	},
	"astype(self, dtype, *, copy=True)": func(c *call) any {
		return mapOne(c, "self", func(a array) array {
			if a = c.Cast(a, toDType(c.Arg("dtype"))); c.Bool("copy") {
				return a.Clone()
			}
			return a
		})
	},
	"view(self, dtype=None)": view,
	"fill(self, value)": func(c *call) any {
		c.Update(c.Arg("self"), func(a array) { c.Assign(a, c.Weak("value")) })
		return nil
	},
	"sort(self, axis=-1, kind=None, *, stable=None)": sortInPlace,
	"partition(self, kth, axis=-1, kind=None)":       sortInPlace,
}

func sortInPlace(c *call) any {
	c.Update(c.Arg("self"), func(a array) { c.Assign(a, sorted(c, tensor.Sort, a, c.Int("axis"))) })
	return nil
}
