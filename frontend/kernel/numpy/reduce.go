package numpy

import (
	"math"
	"slices"

	"github.com/alkaid-build/alkaid/frontend/kernel/ndarray"
	"github.com/alkaid-build/alkaid/graph/tensor"
)

// sample is what a reduction works on.
type sample struct {
	array
	axes []int
	// counted, unless nil, says which elements take part.
	counted *array
}

// sampleOf reads the arguments a, axis and where; a may be x[mask].
func sampleOf(c *call) sample {
	var s sample
	if m, isMasked := c.ToMasked(c.Arg("a")); isMasked {
		view := m.Rows
		if !c.Has("axis") && !c.Bool("keepdims") {
			view = m.Elements
		}
		rows, selected := view()
		s.array, s.counted = rows, &selected
	} else {
		s.array = c.Array("a")
	}
	s.axes = axesOf(c, s.array)
	switch {
	case s.counted != nil && (c.Has("where") || !slices.Contains(s.axes, 0)):
		c.Array("a") // refuses it
	case c.Has("where"):
		where := c.Cast(c.Array("where"), ndarray.Bool)
		s.counted = &where
	}
	if s.counted != nil {
		*s.counted = broadcast(*s.counted, s.Shape)
	}
	return s
}

func (s sample) finish(c *call, result array) array {
	if c.Bool("keepdims") {
		return keepDims(result, s.axes)
	}
	return result
}

func (s sample) count(c *call) array {
	if s.counted == nil {
		return ndarray.Int(s.Rows(s.axes).Len(-1))
	}
	return c.Sum(*s.counted, s.axes...)
}

func (s sample) reduce(c *call, u *ndarray.Ufunc, t ndarray.DType) array {
	identity, hasIdentity := u.Identity()
	switch {
	case s.counted == nil:
		return c.Reduce(u, s.array, t, s.axes)
	case hasIdentity:
		return c.Reduce(u, c.Where(*s.counted, c.Cast(s.array, t), c.Cast(identity, t)), t, s.axes)
	case u != ndarray.Minimum && u != ndarray.Maximum:
		tensor.Failf("%s cannot reduce a selection of elements", u.Name)
	}
	best, found := extremeOf(c, u, s.Rows(s.axes), s.counted.Rows(s.axes))
	for _, some := range found.Flat() {
		c.RaiseWhere(c.Not(some))
	}
	return best
}

// extremeOf returns the extreme of the counted elements along the last axis, and whether there is any.
func extremeOf(c *call, u *ndarray.Ufunc, values, counted array) (best, found array) {
	size := values.Len(-1)
	if size <= 1 {
		return values.At(-1, 0), counted.At(-1, 0)
	}
	x, hasX := extremeOf(c, u, values.Cut(-1, 0, size/2), counted.Cut(-1, 0, size/2))
	y, hasY := extremeOf(c, u, values.Cut(-1, size/2, size), counted.Cut(-1, size/2, size))
	beats := ndarray.Less
	if u == ndarray.Maximum {
		beats = ndarray.Greater
	}
	takeY := c.Where(hasX, c.Map(ndarray.LogicalAnd, hasY, c.Map(beats, y, x)), hasY)
	return c.Where(takeY, y, x), c.Map(ndarray.LogicalOr, hasX, hasY)
}

func reducer(u *ndarray.Ufunc) func(*call) any {
	return func(c *call) any {
		s := sampleOf(c)
		t := dtypeOr(c, u.ReductionType(s.Type))
		if !c.Has("initial") {
			return s.finish(c, s.reduce(c, u, t))
		}
		// The initial value is one more element, before the others.
		rows := sample{array: c.Cast(s.Rows(s.axes), t), axes: []int{s.Rank() - len(s.axes)}}
		initial := c.ToArrayOf(c.Arg("initial"), t)
		if s.counted != nil {
			counted := padWith(c, s.counted.Rows(s.axes), rows.axes[0], 1, 0, ndarray.Int(1), initial)
			rows.counted = &counted
		}
		rows.array = padWith(c, rows.array, rows.axes[0], 1, 0, initial, initial)
		return s.finish(c, rows.reduce(c, u, t))
	}
}

func accumulator(u *ndarray.Ufunc) func(*call) any {
	return func(c *call) any {
		a, axis := along(c)
		return c.Accumulate(u, a, dtypeOr(c, u.ReductionType(a.Type)), axis)
	}
}

func argExtreme(op tensor.Op) func(*call) any {
	return func(c *call) any {
		if m, isMasked := c.ToMasked(c.Arg("a")); isMasked {
			return argExtremeOfSelection(c, op, m)
		}
		a, axis := along(c)
		c.Spend(6 * a.Size())
		return sample{axes: axesOf(c, c.Array("a"))}.finish(c, ndarray.Of(c.Builder.ArgExtreme(op, realOnly(a).Array, axis), ndarray.Int64))
	}
}

const (
	totalling  = "(a, axis=None, dtype=None, out=None, keepdims=False, initial=None, where=None)"
	selecting  = "(a, axis=None, out=None, keepdims=False, initial=None, where=None)"
	testing    = "(a, axis=None, out=None, keepdims=False, *, where=None)"
	cumulative = "(a, axis=None, dtype=None, out=None)"
)

var reductions = library{
	"sum" + totalling:      reducer(ndarray.Add),
	"prod" + totalling:     reducer(ndarray.Multiply),
	"min|amin" + selecting: reducer(ndarray.Minimum),
	"max|amax" + selecting: reducer(ndarray.Maximum),
	"all" + testing:        reducer(ndarray.LogicalAnd),
	"any" + testing:        reducer(ndarray.LogicalOr),
	"cumsum" + cumulative:  accumulator(ndarray.Add),
	"cumprod" + cumulative: accumulator(ndarray.Multiply),

	"cumulative_sum(a, /, *, axis=None, dtype=None, out=None)":  accumulator(ndarray.Add),
	"cumulative_prod(a, /, *, axis=None, dtype=None, out=None)": accumulator(ndarray.Multiply),
	"argmin(a, axis=None, out=None, *, keepdims=False)":         argExtreme(tensor.Min),
	"argmax(a, axis=None, out=None, *, keepdims=False)":         argExtreme(tensor.Max),
	"count_nonzero(a, axis=None, *, keepdims=False)": func(c *call) any {
		s := sampleOf(c)
		s.array = c.Cast(s.array, ndarray.Bool)
		return s.finish(c, s.reduce(c, ndarray.Add, ndarray.Int64))
	},
	"ptp(a, axis=None, out=None, keepdims=False)": func(c *call) any {
		s := sampleOf(c)
		return s.finish(c, c.Sub(s.reduce(c, ndarray.Maximum, s.Type), s.reduce(c, ndarray.Minimum, s.Type)))
	},
}

// mean sums whole numbers as such: that is exact wherever NumPy's float sum is, in any order.
func (s sample) mean(c *call) array {
	t := dtypeOr(c, s.Type.Inexact())
	sumType := t
	if s.Type.In(ndarray.Whole) && t == ndarray.Float64 {
		s.Type, sumType = ndarray.Int64, ndarray.Int64
	}
	return c.Cast(c.Div(s.reduce(c, ndarray.Add, sumType), s.count(c)), t)
}

func variance(c *call) array {
	s := sampleOf(c)
	deviation := realOnly(c.Sub(s.array, keepDims(s.mean(c), s.axes)))
	s.array = c.Mul(deviation, deviation)
	return s.finish(c, c.Cast(c.Div(s.reduce(c, ndarray.Add, s.Type), c.Sub(s.count(c), c.Weak("ddof"))), s.Type))
}

// sortedRows returns the argument a with the reduced axes sorted as one last axis.
func sortedRows(c *call) (sample, array) {
	s := sample{array: c.Array("a"), axes: axesOf(c, c.Array("a"))}
	return s, sorted(c, tensor.Sort, s.Rows(s.axes), -1)
}

func median(c *call) any {
	if m, isMasked := c.ToMasked(c.Arg("a")); isMasked {
		return medianOfSelection(c, m)
	}
	s, rows := sortedRows(c)
	size := rows.Len(-1)
	if size%2 == 1 {
		return s.finish(c, c.Cast(rows.At(-1, size/2), s.Type.Inexact()))
	}
	return s.finish(c, c.Mean(rows.Cut(-1, size/2-1, size/2+1), -1))
}

func quantile(scale float64) func(*call) any {
	return func(c *call) any {
		s, rows := sortedRows(c)
		method := c.Choice("method", "linear", "lower", "higher", "nearest")
		var results []array
		for _, q := range constants(c.Array("q"), "q") {
			at := float64(q.Float64() / scale * float64(rows.Len(-1)-1))
			if !(q.Float64() >= 0 && q.Float64() <= scale) {
				tensor.Failf("q must be between 0 and %g", scale)
			}
			results = append(results, s.finish(c, quantileAt(c, rows, at, method)))
		}
		out := c.Stack(0, results...)
		return out.Shaped(slices.Concat(c.Array("q").Shape, out.Shape[1:])...)
	}
}

func quantileAt(c *call, rows array, at float64, method string) array {
	low, high := rows.At(-1, int(math.Floor(at))), rows.At(-1, int(math.Ceil(at)))
	switch fraction := at - math.Floor(at); {
	case method == "lower":
		return low
	case method == "higher":
		return high
	case method == "nearest":
		return rows.At(-1, int(math.RoundToEven(at)))
	case fraction < 0.5:
		return c.Add(low, c.Mul(c.Sub(high, low), ndarray.Float(fraction)))
	default:
		return c.Sub(high, c.Mul(c.Sub(high, low), ndarray.Float(1-fraction)))
	}
}

func average(c *call) any {
	s := sampleOf(c)
	if !c.Has("weights") {
		return s.finish(c, s.mean(c))
	}
	a, weights := c.Array("a"), c.Array("weights")
	if !slices.Equal(weights.Shape, a.Shape) {
		weights = onAxis(weights.Shaped(a.Len(c.Int("axis"))), c.Int("axis"), a.Rank())
	}
	if t := ndarray.Common(a, weights); t.In(ndarray.Whole) {
		a.Type, weights.Type = ndarray.Int64, ndarray.Int64
	}
	return s.finish(c, c.Div(c.Sum(c.Mul(a, weights), s.axes...), c.Sum(weights, s.axes...)))
}

const spreading = "(a, axis=None, dtype=None, out=None, ddof=0, keepdims=False, *, where=None)"

var statistics = library{
	"mean(a, axis=None, dtype=None, out=None, keepdims=False, *, where=None)": func(c *call) any {
		s := sampleOf(c)
		return s.finish(c, s.mean(c))
	},
	"var" + spreading: func(c *call) any { return variance(c) },
	"std" + spreading: func(c *call) any { return c.Math(tensor.Sqrt, variance(c)) },

	"average(a, axis=None, weights=None, *, keepdims=False)":                    average,
	"median(a, axis=None, out=None, *, keepdims=False)":                         median,
	"quantile(a, q, axis=None, out=None, *, method='linear', keepdims=False)":   quantile(1),
	"percentile(a, q, axis=None, out=None, *, method='linear', keepdims=False)": quantile(100),
}
