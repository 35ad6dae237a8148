package ndarray

import "slices"

// memoryOrder lists a's axes from the longest stride to the shortest.
func (a Array) memoryOrder() []int {
	order := a.AllAxes()
	slices.SortStableFunc(order, func(i, j int) int { return max(a.Strides[j], -a.Strides[j]) - max(a.Strides[i], -a.Strides[i]) })
	return order
}

// LaidOutLike returns a new array a with its elements in the memory order that
// its operands share, as NumPy does. The order decides whether a later reshape is
// a view, and how a float sum rounds.
func (a Array) LaidOutLike(operands ...Array) Array {
	if a.Rank() < 2 || a.Owner != nil {
		return a
	}
	var order []int
	for _, operand := range operands {
		if !slices.Equal(operand.Shape, a.Shape) || slices.Contains(operand.Strides, 0) {
			continue
		}
		if order != nil && !slices.Equal(order, operand.memoryOrder()) {
			return a
		}
		order = operand.memoryOrder()
	}
	if slices.IsSorted(order) {
		return a
	}
	out := a.View(a.Transpose(order...)).Clone()
	return out.View(out.Transpose(inverse(order)...))
}

// inverse returns the permutation that undoes order.
func inverse(order []int) []int {
	back := make([]int, len(order))
	for to, from := range order {
		back[from] = to
	}
	return back
}
