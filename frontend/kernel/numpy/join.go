package numpy

import (
	"slices"

	"github.com/alkaid-build/alkaid/frontend/kernel/interp"
	"github.com/alkaid-build/alkaid/frontend/kernel/ndarray"
	"github.com/alkaid-build/alkaid/graph/tensor"
)

func parts(c *call) []array { return arrays(c, c.Items(c.Arg("arrays"))) }

// columns turns vectors into columns.
func columns(parts []array) []array {
	for i, a := range parts {
		if a.Rank() < 2 {
			parts[i] = a.Shaped(-1, 1)
		}
	}
	return parts
}

func concatenate(c *call, parts []array) array {
	for i := 0; i < len(parts) && !c.Has("axis"); i++ {
		parts[i] = parts[i].Ravel()
	}
	return c.Concat(c.IntOr("axis", 0), parts...)
}

// horizontal returns the axis that hstack and hsplit use.
func horizontal(a array) int { return min(a.Rank()-1, 1) }

func split(c *call, axis int, equal bool) []any {
	a := c.Array("ary")
	size := a.Len(axis)
	var cuts []int
	if c.Array("indices_or_sections").Rank() > 0 {
		cuts = c.Ints("indices_or_sections")
	} else if n := c.Int("indices_or_sections"); n < 1 || equal && size%n != 0 {
		tensor.Failf("cannot split an axis of size %d into %d equal parts", size, n)
	} else {
		cuts = positions(n-1, func(i int) int { return (i+1)*(size/n) + min(i+1, size%n) })
	}
	c.Spend(20 * len(cuts))
	var out []any
	from := 0
	for _, cut := range append(cuts, size) {
		if cut < 0 {
			cut += size
		}
		cut = min(max(cut, 0), size)
		out, from = append(out, a.Cut(axis, from, cut)), cut
	}
	return out
}

// block joins nested lists, the innermost along the last axis.
func block(c *call, v interp.Value, levels int) (a array, depth int) {
	if interp.TypeName(v) != "list" || levels > tensor.MaxDims {
		return c.ToArray(v), 0
	}
	var pieces []array
	rank := 0
	for _, item := range c.Items(v) {
		a, depth = block(c, item, levels+1)
		pieces, rank = append(pieces, a), max(rank, a.Rank(), levels+depth+1)
	}
	for i, piece := range pieces {
		pieces[i] = withRank(piece, rank)
	}
	return c.Concat(-depth-1, pieces...), depth + 1
}

var joining = library{
	"concatenate|concat(arrays, axis=0, out=None, *, dtype=None)": func(c *call) any {
		a := concatenate(c, parts(c))
		return c.Cast(a, dtypeOr(c, a.Type))
	},
	"append(arr, values, axis=None)":  func(c *call) any { return concatenate(c, []array{c.Array("arr"), c.Array("values")}) },
	"stack(arrays, axis=0, out=None)": func(c *call) any { return c.Stack(c.Int("axis"), parts(c)...) },
	"vstack|row_stack(arrays)":        func(c *call) any { return c.Concat(0, atLeast(parts(c), 2)...) },
	"dstack(arrays)":                  func(c *call) any { return c.Concat(2, atLeast(parts(c), 3)...) },
	"column_stack(arrays)":            func(c *call) any { return c.Concat(1, columns(parts(c))...) },
	"block(arrays)":                   func(c *call) any { a, _ := block(c, c.Arg("arrays"), 0); return a.Clone() },
	"hstack(arrays)": func(c *call) any {
		axis, pieces := 0, atLeast(parts(c), 1)
		if len(pieces) > 0 {
			axis = horizontal(pieces[0])
		}
		return c.Concat(axis, pieces...)
	},
	"unstack(x, axis=0)": func(c *call) any { return interp.Tuple(c.Items(c.Wrap(moveAxis(c.Array("x"), c.Int("axis"), 0)))) },

	"split(ary, indices_or_sections, axis=0)":       func(c *call) any { return split(c, c.Int("axis"), true) },
	"array_split(ary, indices_or_sections, axis=0)": func(c *call) any { return split(c, c.Int("axis"), false) },
	"vsplit(ary, indices_or_sections)":              func(c *call) any { return split(c, 0, true) },
	"hsplit(ary, indices_or_sections)":              func(c *call) any { return split(c, horizontal(c.Array("ary")), true) },
	"dsplit(ary, indices_or_sections)":              func(c *call) any { return split(c, 2, true) },
}

// keysAlong returns the subscript that applies key to one axis.
func keysAlong(axis int, key ndarray.Key) []ndarray.Key {
	everything := ndarray.Slice(func(size int) (int, int, int) { return 0, size, 1 })
	return append(slices.Repeat([]ndarray.Key{everything}, axis), key)
}

// rollAxis rolls by a constant, or by a run-time amount as a barrel shifter.
func rollAxis(c *call, a array, axis int, shift array) array {
	size := a.Len(axis)
	by := func(n int) array { return a.Pick(axis, positions(size, func(i int) int { return modulo(i-n, size) })) }
	if size == 0 {
		return a.Clone()
	}
	shift = c.Map(ndarray.Remainder, c.Cast(shift, ndarray.Int64), ndarray.Int(size))
	if shift.IsConst() {
		return by(c.ToInt(shift.Number()))
	}
	for step := 1; step < size; step *= 2 {
		a = c.Where(c.Map(ndarray.BitwiseAnd, shift, ndarray.Int(step)), by(step), a)
	}
	return a.Clone()
}

func roll(c *call) any {
	a, shifts, axes := c.Array("a"), c.Array("shift").Ravel(), ndarray.Ints([]int{0})
	shape := a.Shape
	if c.Has("axis") {
		axes = ndarray.Ints(c.Ints("axis"))
	} else {
		a = a.Ravel()
	}
	count := commonShape([]array{shifts, axes})
	for i := range count[0] {
		a = rollAxis(c, a, c.ToInt(broadcast(axes, count).At(0, i).Number()), broadcast(shifts, count).At(0, i))
	}
	return a.Shaped(shape...)
}

func repeat(c *call) any {
	a, axis := along(c)
	var sources []int
	for i, count := range constants(broadcast(c.Array("repeats"), []int{a.Len(axis)}), "repeats") {
		n := c.ToInt(interp.Number{Scalar: count, Type: c.Array("repeats").Type})
		tensor.Size([]int{len(sources) + tensor.Size([]int{n})})
		sources = append(sources, slices.Repeat([]int{i}, n)...)
	}
	return a.Pick(axis, sources)
}

func tile(c *call) any {
	repeats := c.Ints("reps")
	a := withRank(c.Array("A"), min(len(repeats), tensor.MaxDims+1)).Clone()
	for i, count := range repeats {
		axis := i - len(repeats)
		size := a.Len(axis)
		a = a.Pick(axis, positions(tensor.Size([]int{count, size}), func(i int) int { return i % size }))
	}
	return a
}

// padSource returns where position i, counted from the start of the data, copies from.
func padSource(mode string, i, size int) int {
	switch {
	case mode == "edge" || size == 1:
		return min(max(i, 0), size-1)
	case mode == "reflect":
		i = modulo(i, 2*size-2)
		return min(i, 2*size-2-i)
	case mode == "symmetric":
		i = modulo(i, 2*size)
		return min(i, 2*size-1-i)
	}
	return modulo(i, size)
}

// padWith adds copies of two values before and after an axis.
func padWith(c *call, a array, axis, before, after int, first, last array) array {
	side := func(count int, value array) array {
		shape := slices.Clone(a.Shape)
		shape[axis] = count
		return full(c, shape, value, a.Type)
	}
	return c.Concat(axis, side(before, first), a, side(after, last))
}

func pad(c *call) any {
	a, mode := c.Array("array").Clone(), c.Choice("mode", "constant", "edge", "reflect", "symmetric", "wrap", "maximum", "minimum")
	pairs := []int{a.Rank(), 2}
	widths, values := broadcast(c.Array("pad_width"), pairs), broadcast(c.Array("constant_values"), pairs)
	for axis := range a.Rank() {
		width := c.ToInts(c.Wrap(widths.At(0, axis)))
		tensor.Size(width)
		switch size := a.Shape[axis]; {
		case mode == "constant" || size == 0:
			a = padWith(c, a, axis, width[0], width[1], values.At(0, axis).At(0, 0), values.At(0, axis).At(0, 1))
		case ufuncs[mode] != nil:
			extreme := expand(c.Reduce(ufuncs[mode], a, a.Type, []int{axis}), axis)
			a = padWith(c, a, axis, width[0], width[1], extreme, extreme)
		default:
			a = a.Pick(axis, positions(width[0]+size+width[1], func(i int) int { return padSource(mode, i-width[0], size) }))
		}
	}
	return a
}

func triangle(u *ndarray.Ufunc) func(*call) any {
	return func(c *call) any {
		a := c.Array("m")
		return c.Where(diagonalTest(c, u, a.Len(-min(a.Rank(), 2)), a.Len(-1), c.Int("k")), a, ndarray.Zeros(nil, a.Type))
	}
}

// resize repeats a's elements until they fill a shape.
func resize(a array, shape []int) array {
	return a.Ravel().Pick(0, positions(tensor.Size(shape), func(i int) int { return i % max(a.Size(), 1) })).Shaped(shape...)
}

func remove(c *call) any {
	a, axis := along(c)
	size := a.Len(axis)
	if at, isNumber := c.Arg("obj").(interp.Number); isNumber && !at.IsConst() && at.Type.In(ndarray.Integers) {
		gone := c.Accumulate(ndarray.LogicalOr, ndarray.Of(tensor.Vector(c.Hits(at.Scalar, size)), ndarray.Bool), ndarray.Bool, 0)
		return c.Where(onAxis(gone.Cut(0, 0, size-1), axis, a.Rank()), a.Cut(axis, 1, size), a.Cut(axis, 0, size-1))
	}
	kept := full(c, []int{size}, ndarray.Int(1), ndarray.Bool)
	c.Write(ndarray.Select(kept, c.Keys(interp.Tuple{c.Arg("obj")})...), ndarray.Int(0), nil)
	return c.Gather(a, keysAlong(axis, kept)...)
}

var rearranging = library{
	"roll(a, shift, axis=None)":     roll,
	"repeat(a, repeats, axis=None)": repeat,
	"tile(A, reps)":                 tile,
	"pad(array, pad_width, mode='constant', constant_values=0)": pad,
	"tril(m, k=0)":         triangle(ndarray.LessEqual),
	"triu(m, k=0)":         triangle(ndarray.GreaterEqual),
	"resize(a, new_shape)": func(c *call) any { return resize(c.Array("a"), c.Ints("new_shape")) },
	"diag(v, k=0)": func(c *call) any {
		v, k := c.Array("v"), c.Int("k")
		if v.Rank() != 1 {
			return readOnly(diagonal(v, k, 0, 1))
		}
		size := v.Size() + max(k, -k)
		out := ndarray.Zeros([]int{size, size}, v.Type)
		c.Assign(diagonal(out, k, 0, 1), v)
		return out
	},
	"delete(a, obj, axis=None)": remove,
	"insert(a, obj, values, axis=None)": func(c *call) any {
		a, axis := along(c)
		at, size := c.Int("obj"), a.Len(axis)
		if at != size {
			at = ndarray.Position(tensor.Int(int64(at)), size)
		}
		values := moveAxis(withRank(c.ToArrayOf(c.Arg("values"), a.Type), a.Rank()), 0, axis)
		shape := slices.Clone(a.Shape)
		shape[axis] = values.Shape[axis]
		return c.Concat(axis, a.Cut(axis, 0, at), broadcast(values, shape), a.Cut(axis, at, size))
	},
}
