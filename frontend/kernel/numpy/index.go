package numpy

import (
	"slices"

	"github.com/alkaid-build/alkaid/frontend/kernel/interp"
	"github.com/alkaid-build/alkaid/frontend/kernel/ndarray"
	"github.com/alkaid-build/alkaid/graph/tensor"
)

// alongAxis selects as take_along_axis does.
func alongAxis(a, indices array, axis int) ndarray.Selection {
	if indices.Rank() != a.Rank() {
		tensor.Failf("the indices must have as many dimensions as the array, %d, not %d", a.Rank(), indices.Rank())
	}
	keys := make([]ndarray.Key, a.Rank())
	for i, size := range a.Shape {
		keys[i] = onAxis(ndarray.Range(size), i, a.Rank())
	}
	keys[tensor.Axis(axis, a.Rank())] = indices
	return ndarray.Select(a, keys...)
}

// indicesIn reads the argument "indices" for an axis of some size, by the argument "mode".
func indicesIn(c *call, indices array, size int) array {
	if indices.Type.In(ndarray.Whole) {
		indices.Type = ndarray.Int64
	}
	switch c.Choice("mode", "raise", "wrap", "clip") {
	case "wrap":
		return c.Map(ndarray.Remainder, indices, ndarray.Int(size))
	case "clip":
		return c.Map(ndarray.Minimum, c.Map(ndarray.Maximum, indices, ndarray.Int(0)), ndarray.Int(size-1))
	}
	return indices
}

// nonzero gives each coordinate as a selection if the mask is known only at run time.
func nonzero(c *call, a array) interp.Tuple {
	mask := c.Cast(withRank(a, 1), ndarray.Bool)
	if mask.IsConst() {
		return c.Wrap(ndarray.Nonzero(mask)).(interp.Tuple)
	}
	var out interp.Tuple
	for _, along := range coordinates(c, mask.Shape, ndarray.Int64) {
		out = append(out, c.NewMasked(along.Clone(), mask.Copy()))
	}
	return out
}

func where(c *call) any {
	if !c.Has("x") && !c.Has("y") {
		return nonzero(c, c.Array("condition"))
	}
	return mapAll(c, func(a []array) array { return c.Where(a[0], a[1], a[2]) }, "condition", "x", "y")
}

func selectFirst(c *call) any {
	conditions, choices := c.Items(c.Arg("condlist")), c.Items(c.Arg("choicelist"))
	if len(conditions) != len(choices) {
		tensor.Failf("there are %d conditions for %d choices", len(conditions), len(choices))
	}
	// Python's numbers stay weak until all choices have met.
	t := c.Weak("default").Type
	for _, choice := range choices {
		if operand := c.Operand(choice); operand.Type.In(ndarray.Weak) {
			t = ndarray.Promote(t, operand.Type&-operand.Type)
		} else {
			t = ndarray.Promote(t, operand.Type.Strong())
		}
	}
	out := c.Cast(c.Weak("default"), t.Strong())
	for i, condition := range slices.Backward(conditions) {
		out = c.Where(c.ToArray(condition), c.Cast(c.Operand(choices[i]), out.Type), out)
	}
	return out
}

func choose(c *call) any {
	choices := arrays(c, c.Items(c.Arg("choices")))
	shape := commonShape(append(choices, c.Array("a")))
	for i, choice := range choices {
		choices[i] = broadcast(choice, shape)
	}
	indices := broadcast(indicesIn(c, c.Array("a"), len(choices)), shape)
	return c.Read(alongAxis(c.Stack(0, choices...), expand(indices, 0), 0)).At(0, 0)
}

func unravel(c *call) any {
	rest, shape := ndarray.Of(c.Array("indices").Array, ndarray.Int64), c.Ints("shape")
	out := make([]array, len(shape))
	for axis, size := range slices.Backward(shape) {
		if out[axis] = rest.Clone(); axis > 0 {
			out[axis], rest = c.Map(ndarray.Remainder, rest, ndarray.Int(size)), c.Map(ndarray.FloorDivide, rest, ndarray.Int(size))
		}
	}
	return out
}

func piecewise(c *call) any {
	x, pieces := c.Array("x"), c.Items(c.Arg("funclist"))
	conditions := arrays(c, c.Items(c.Arg("condlist")))
	if len(pieces) == len(conditions)+1 { // the last piece is the default
		conditions = slices.Insert(conditions, 0, ndarray.Int(1))
		pieces = slices.Concat(pieces[len(pieces)-1:], pieces[:len(pieces)-1])
	} else if len(pieces) != len(conditions) {
		tensor.Failf("there are %d conditions for %d pieces", len(conditions), len(pieces))
	}
	out := c.Wrap(ndarray.Zeros([]int{x.Size()}, x.Type))
	for i, piece := range pieces {
		mask := c.Wrap(broadcast(c.Cast(conditions[i], ndarray.Bool), x.Shape).Ravel())
		if interp.TypeName(piece) == "function" {
			piece = c.Invoke(piece, c.Index(c.Wrap(x.Ravel()), mask))
		}
		c.SetIndex(out, mask, piece)
	}
	return c.ToArray(out).Shaped(x.Shape...)
}

// writer adapts a function that changes its argument "a" in place.
func writer(f func(c *call, a array)) func(*call) any {
	return func(c *call) any {
		c.Update(c.Arg("a"), func(a array) { f(c, a) })
		return nil
	}
}

var indexing = library{
	"where(condition, x=None, y=None)":           where,
	"select(condlist, choicelist, default=0)":    selectFirst,
	"choose(a, choices, out=None, mode='raise')": choose,
	"piecewise(x, condlist, funclist)":           piecewise,
	"extract|compress(condition, a, /)": func(c *call) any {
		return c.Index(c.Wrap(c.Array("a").Ravel()), c.Wrap(c.Cast(c.Array("condition"), ndarray.Bool).Ravel()))
	},
	"nonzero(a)":                    func(c *call) any { return nonzero(c, c.Array("a")) },
	"flatnonzero(a)":                func(c *call) any { return nonzero(c, c.Array("a").Ravel())[0] },
	"argwhere(a)":                   func(c *call) any { return c.Stack(1, ndarray.Nonzero(realOnly(c.Array("a")))...) },
	"unravel_index(indices, shape)": unravel,
	"ravel_multi_index(multi_index, dims, mode='raise')": func(c *call) any {
		flat, sizes := ndarray.Int(0), c.Ints("dims")
		for axis, size := range sizes {
			flat = c.Add(c.Mul(flat, ndarray.Int(size)), indicesIn(c, c.ToArray(c.Index(c.Arg("multi_index"), c.Wrap(axis))), size))
		}
		return flat
	},
	"take(a, indices, axis=None, out=None, mode='raise')": func(c *call) any {
		a, axis := along(c)
		return c.Gather(a, keysAlong(axis, indicesIn(c, c.Array("indices"), a.Len(axis)))...)
	},
	"take_along_axis(a, indices, axis=-1)": func(c *call) any {
		a, axis := along(c)
		return c.Read(alongAxis(a, c.Array("indices"), axis))
	},
	"put_along_axis(a, indices, values, axis)": writer(func(c *call, a array) {
		c.Write(alongAxis(a, c.Array("indices"), c.Int("axis")), c.Weak("values"), nil)
	}),
	"put(a, ind, v, mode='raise')": writer(func(c *call, a array) {
		flat := a.Ravel().Clone()
		c.Write(ndarray.Select(flat, indicesIn(c, c.Array("ind").Ravel(), a.Size())), c.Array("v").Ravel(), nil)
		c.Assign(a, flat.Shaped(a.Shape...))
	}),
	"putmask(a, mask, values)": writer(func(c *call, a array) {
		c.AssignWhere(a, c.Array("mask").Shaped(a.Shape...), resize(c.Array("values"), a.Shape))
	}),
	"copyto(a, src, *, where=True)": writer(func(c *call, a array) {
		ndarray.CheckSameKind(c.Weak("src").Type, a.Type)
		c.AssignWhere(a, c.Array("where"), c.Weak("src"))
	}),
	"fill_diagonal(a, val)": writer(func(c *call, a array) { c.Assign(diagonal(a.Shaped(a.Len(0), a.Len(1)), 0, 0, 1), c.Weak("val")) }),
}
