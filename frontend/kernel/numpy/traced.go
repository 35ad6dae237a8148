package numpy

import (
	"slices"

	"github.com/alkaid-build/alkaid/frontend/kernel/interp"
	"github.com/alkaid-build/alkaid/frontend/kernel/ndarray"
	"github.com/alkaid-build/alkaid/graph/num"
	"github.com/alkaid-build/alkaid/graph/tensor"
)

// Kernels written for the Python compiler use these functions of alkaid.trace.ops,
// and these methods of its arrays.

var tracedFunctions = library{
	"sort(a, axis=None, kind='batcher', aux_value=None)": sortWithPayload,
	"reduce(operator, a, axis=None, keepdims=False)":     reduceBy,
	"argreduce(a, axis=None, keepdims=False, minimize=True)": func(c *call) any {
		if c.Bool("minimize") {
			return argExtreme(tensor.Min)(c)
		}
		return argExtreme(tensor.Max)(c)
	},
	"histogram(a, bins=10, range=None, weights=None)": histogram,
	"searchsorted(a, v, side='left')":                 searchSorted,
}

var tracedMethods = library{
	"quantize(x, k=None, i=None, f=None, overflow_mode='WRAP', round_mode='TRN')": quantizeMethod,

	"relu" + rectifying: rectify,
	"apply(self, fn)":   func(c *call) any { return c.Invoke(c.Arg("fn"), c.Arg("self")) },
	"to_bool(self, reduction='any')": func(c *call) any {
		c.Choice("reduction", "any")
		return c.Cast(c.Array("self"), ndarray.Bool).Clone()
	},
}

// quantizeMethod leaves out the rounding if there is no f, and the overflow if there is neither k nor i.
func quantizeMethod(c *call) any {
	if c.Has("k") != c.Has("i") || c.Has("k") && !c.Has("f") && overflowMode(c) != num.Wrap {
		tensor.Failf("give k, i and f; those left out would depend on how tightly a compiler bounds the value")
	}
	return mapOne(c, "x", func(x array) array {
		switch {
		case c.Has("k") && c.Has("f"):
			return quantize(c, x, c.Array("k"), c.Array("i"), c.Array("f"), overflowMode(c))
		case c.Has("f"):
			return quantize(c, x, ndarray.Int(1), ndarray.Int(ampleBits), c.Array("f"), num.Wrap)
		case c.Has("k"):
			return wrapWhole(c, x, c.Array("k"), c.Array("i"))
		}
		return x.Clone()
	})
}

// sortWithPayload sorts along the last axis by default, and may carry rows along with a vector.
func sortWithPayload(c *call) any {
	a, network := c.Array("a"), networks[c.Choice("kind", "batcher", "bitonic")]
	if !c.Has("aux_value") {
		return sortWith(c, tensor.Sort, a, c.IntOr("axis", -1), network)
	}
	payload := c.Array("aux_value")
	if a.Rank() != 1 || payload.Len(0) != a.Size() {
		tensor.Failf("aux_value needs a vector to sort, and one row for each of its elements")
	}
	order := sortWith(c, tensor.ArgSort, a, 0, network)
	return []array{c.Gather(a, order), c.Gather(columns([]array{payload})[0], order)}
}

// reduceBy applies a function of two numbers, which should be associative, as a balanced tree.
func reduceBy(c *call) any {
	s := sample{array: c.Array("a"), axes: axesOf(c, c.Array("a"))}
	rows := s.Rows(s.axes)
	if rows.Size() == 0 {
		tensor.Failf("cannot reduce an array with no elements")
	}
	var combine func(items []interp.Value) interp.Value
	combine = func(items []interp.Value) interp.Value {
		if len(items) == 1 {
			return items[0]
		}
		return c.Invoke(c.Arg("operator"), combine(items[:len(items)/2]), combine(items[len(items)/2:]))
	}
	var results interp.Tuple
	for row := range slices.Chunk(c.Items(c.Wrap(rows.Ravel())), rows.Len(-1)) {
		results = append(results, combine(row))
	}
	return s.finish(c, c.ToArray(results).Shaped(rows.Shape[:rows.Rank()-1]...))
}
