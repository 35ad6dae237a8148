package tensor

import "slices"

// Reshape returns the elements in another shape, in which one size may be -1.
// It is a view if a is contiguous.
func (a Array) Reshape(shape ...int) Array {
	shape = slices.Clone(shape)
	if free := slices.Index(shape, -1); free >= 0 {
		shape[free] = 1
		if known := Size(shape); known > 0 && a.Size()%known == 0 {
			shape[free] = a.Size() / known
		} else {
			shape[free] = -1
			Failf("cannot reshape an array of size %d into shape %s", a.Size(), ShapeString(shape))
		}
	}
	out := New(shape, a.Flat())
	if a.IsContiguous() {
		out.Data, out.Offset = a.Data, a.Offset
	}
	return out
}

// Transpose returns the view whose axis i is a's axis order[i]; with no order,
// the axes are reversed.
func (a Array) Transpose(order ...int) Array {
	if len(order) == 0 {
		for axis := range a.Shape {
			order = append(order, -1-axis)
		}
	}
	if len(order) != a.Rank() {
		Failf("axes %s do not match an array of dimension %d", ShapeString(order), a.Rank())
	}
	out := Array{Data: a.Data, Offset: a.Offset}
	for _, axis := range Axes(order, a.Rank()) {
		out.Shape, out.Strides = append(out.Shape, a.Shape[axis]), append(out.Strides, a.Strides[axis])
	}
	return out
}

// Axes applies Axis to each of a list in which none may repeat.
func Axes(axes []int, rank int) []int {
	out := make([]int, 0, len(axes))
	for _, axis := range axes {
		if axis = Axis(axis, rank); slices.Contains(out, axis) {
			Failf("axis %d is repeated", axis)
		}
		out = append(out, axis)
	}
	return out
}

// otherAxes lists the axes below rank that are not in axes.
func otherAxes(axes []int, rank int) (rest []int) {
	for axis := range rank {
		if !slices.Contains(axes, axis) {
			rest = append(rest, axis)
		}
	}
	return rest
}

// MoveAxis returns the view with one axis moved and the others in their order.
func (a Array) MoveAxis(from, to int) Array {
	from, to = Axis(from, a.Rank()), Axis(to, a.Rank())
	return a.Transpose(slices.Insert(otherAxes([]int{from}, a.Rank()), to, from)...)
}

// Slice returns the view of count elements along an axis, step apart from start.
func (a Array) Slice(axis, start, count, step int) Array {
	axis = Axis(axis, a.Rank())
	if count > 0 {
		if last := start + (count-1)*step; min(start, last) < 0 || max(start, last) >= a.Shape[axis] {
			Failf("elements %d to %d are out of bounds for axis %d with size %d", start, last, axis, a.Shape[axis])
		}
		a.Offset += start * a.Strides[axis]
	}
	a.Shape, a.Strides = slices.Clone(a.Shape), slices.Clone(a.Strides)
	a.Shape[axis], a.Strides[axis] = max(count, 0), a.Strides[axis]*step
	return a
}

// Index returns the view at position i of an axis, without that axis. A
// negative i counts from the end.
func (a Array) Index(axis, i int) Array {
	axis = Axis(axis, a.Rank())
	size := a.Shape[axis]
	if i < -size || i >= size {
		Failf("index %d is out of bounds for axis %d with size %d", i, axis, size)
	}
	a.Offset += (i + size) % size * a.Strides[axis]
	a.Shape = slices.Concat(a.Shape[:axis], a.Shape[axis+1:])
	a.Strides = slices.Concat(a.Strides[:axis], a.Strides[axis+1:])
	return a
}

// Expand returns the view with a new axis of size 1 at the given position.
func (a Array) Expand(axis int) Array {
	axis = Axis(axis, a.Rank()+1)
	a.Shape = slices.Insert(slices.Clone(a.Shape), axis, 1)
	a.Strides = slices.Insert(slices.Clone(a.Strides), axis, 0)
	Size(a.Shape)
	return a
}

// Broadcast returns the view of a repeated to fill shape.
func (a Array) Broadcast(shape []int) Array {
	if slices.Equal(a.Shape, shape) {
		return a
	}
	Size(shape)
	out := Array{Data: a.Data, Offset: a.Offset, Shape: shape, Strides: make([]int, len(shape))}
	for axis, size := range a.Shape {
		to := axis + len(shape) - a.Rank()
		if to < 0 || size != 1 && size != shape[to] {
			Failf("cannot broadcast shape %s to %s", ShapeString(a.Shape), ShapeString(shape))
		}
		if size != 1 {
			out.Strides[to] = a.Strides[axis]
		}
	}
	return out
}

// BroadcastShape returns the shape that two shapes broadcast to.
func BroadcastShape(x, y []int) []int {
	long, short := x, y
	if len(long) < len(short) {
		long, short = y, x
	}
	out := slices.Clone(long)
	for axis, size := range short {
		if to := &out[axis+len(long)-len(short)]; *to == 1 {
			*to = size
		} else if size != 1 && size != *to {
			Failf("operands could not be broadcast together with shapes %s and %s", ShapeString(x), ShapeString(y))
		}
	}
	return out
}

// Windows returns the view of the windows along an axis: that axis counts
// positions, stride apart, and a new last axis counts size taps, dilation apart.
func (a Array) Windows(axis, size, stride, dilation int) Array {
	axis = Axis(axis, a.Rank())
	if min(size, stride, dilation) < 1 || max(size, stride, dilation) > MaxElements {
		Failf("a window's size %d, stride %d and dilation %d must be positive and at most %d", size, stride, dilation, MaxElements)
	}
	reach := (size-1)*dilation + 1
	if reach > a.Shape[axis] {
		Failf("a window of %d does not fit axis %d with size %d", reach, axis, a.Shape[axis])
	}
	out := a.Slice(axis, 0, (a.Shape[axis]-reach)/stride+1, stride)
	out.Shape, out.Strides = append(out.Shape, size), append(out.Strides, a.Strides[axis]*dilation)
	Size(out.Shape)
	return out
}

// Concat joins arrays along an axis.
func Concat(axis int, parts ...Array) Array {
	if len(parts) == 0 || parts[0].Rank() == 0 {
		Failf("concatenation needs at least one array, of at least one dimension")
	}
	axis = Axis(axis, parts[0].Rank())
	shape := slices.Clone(parts[0].Shape)
	shape[axis] = 0
	for _, p := range parts {
		if p.Rank() != len(shape) || !slices.Equal(p.Shape[:axis], shape[:axis]) || !slices.Equal(p.Shape[axis+1:], shape[axis+1:]) {
			Failf("cannot concatenate shapes %s and %s along axis %d", ShapeString(parts[0].Shape), ShapeString(p.Shape), axis)
		}
		shape[axis] += p.Shape[axis]
	}
	out, start := Full(shape, Scalar{}), 0
	for _, p := range parts {
		out.Slice(axis, start, p.Shape[axis], 1).Assign(p)
		start += p.Shape[axis]
	}
	return out
}

// Stack joins arrays of one shape along a new axis.
func Stack(axis int, parts ...Array) Array {
	expanded := make([]Array, len(parts))
	for i, p := range parts {
		expanded[i] = p.Expand(axis)
	}
	return Concat(axis, expanded...)
}

// Gather returns the listed positions of an axis.
func (a Array) Gather(axis int, indices []int) Array {
	axis = Axis(axis, a.Rank())
	shape := slices.Clone(a.Shape)
	shape[axis] = len(indices)
	out := Full(shape, Scalar{})
	for to, from := range indices {
		out.Index(axis, to).Assign(a.Index(axis, from))
	}
	return out
}

// Pad returns a with copies of fill before and after an axis.
func (a Array) Pad(axis, before, after int, fill Scalar) Array {
	side := func(size int) Array {
		shape := slices.Clone(a.Shape)
		shape[Axis(axis, a.Rank())] = size
		return Of(fill).Broadcast(shape)
	}
	return Concat(axis, side(before), a, side(after))
}
