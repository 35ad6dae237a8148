package numpy

import (
	"github.com/alkaid-build/alkaid/frontend/kernel/interp"
	"github.com/alkaid-build/alkaid/frontend/kernel/ndarray"
	"github.com/alkaid-build/alkaid/graph/num"
	"github.com/alkaid-build/alkaid/graph/tensor"
)

// selectedVector returns the elements of x[mask], which must be a vector, with the
// others replaced by a value that op prefers to none of them.
func selectedVector(c *call, op tensor.Op, m *interp.Masked) (values, selected array) {
	if values, selected = m.Rows(); realOnly(values).Rank() != 1 || c.Bool("keepdims") {
		c.Array("a") // refuses it
	}
	if values.Size() == 0 {
		tensor.Failf("there are no elements to select from")
	}
	tensor.Axis(c.IntOr("axis", 0), 1)
	return c.Where(selected, values, loser(c, op, values, selected)), selected
}

// loser returns a value that is at least all selected values for Min, and at most all for Max.
func loser(c *call, op tensor.Op, values, selected array) array {
	var all num.Range
	for _, s := range values.Flat() {
		r, bounded := c.Bounds(s)
		if !bounded { // and those left out may be NaN
			worst, _ := extremeOf(c, map[tensor.Op]*ndarray.Ufunc{tensor.Min: ndarray.Maximum, tensor.Max: ndarray.Minimum}[op], values, selected)
			return worst
		}
		all = all.Union(r)
	}
	if op == tensor.Min {
		return ndarray.Of(tensor.Of(tensor.Integer(all.Hi)), values.Type)
	}
	return ndarray.Of(tensor.Of(tensor.Integer(all.Lo)), values.Type)
}

// sortSelection moves the selected elements to the front, in order.
func sortSelection(c *call, m *interp.Masked) *interp.Masked {
	values, selected := selectedVector(c, tensor.Min, m)
	front := c.Map(ndarray.Less, ndarray.Range(values.Size()), c.Sum(selected, 0))
	return c.NewMasked(sorted(c, tensor.Sort, values, 0), front.Array)
}

func medianOfSelection(c *call, m *interp.Masked) array {
	ordered, selected := sortSelection(c, m).Rows()
	count, two := c.Sum(selected, 0), ndarray.Int(2)
	c.RaiseWhere(c.Not(selected.At(0, 0).Item()))
	middle := c.Map(ndarray.FloorDivide, c.Stack(0, c.Sub(count, ndarray.Int(1)), count), two)
	return c.Mean(c.Gather(ordered, middle), 0)
}

// argExtremeOfSelection counts positions among the selected elements alone.
func argExtremeOfSelection(c *call, op tensor.Op, m *interp.Masked) array {
	values, selected := selectedVector(c, op, m)
	best := ndarray.Of(c.Builder.Reduce(op, tensor.Exact, values.Array, 0), values.Type)
	hits := c.Map(ndarray.LogicalAnd, selected, c.Map(ndarray.Equal, values, best))
	c.RaiseWhere(c.Not(c.Reduce(ndarray.LogicalOr, selected, ndarray.Bool, []int{0}).Item()))
	return ndarray.Of(c.Builder.Take(c.Ranks(selected.Flat()), c.Builder.ArgExtreme(tensor.Max, hits.Array, 0)), ndarray.Int64)
}
