package onnx

import (
	"math"
	"slices"

	"github.com/alkaid-build/alkaid/graph/tensor"
)

func identity(c *call) *value { return c.input(0) }

// clampIndex counts a negative index from the end, and keeps it in [low, high].
func clampIndex(index, size, low, high int) int {
	if index < 0 {
		index += size
	}
	return min(max(index, low), high)
}

func shapeOf(c *call) *value {
	shape := c.input(0).base.Shape
	start := clampIndex(c.integer("start", 0), len(shape), 0, len(shape))
	return integerVector(shape[start:clampIndex(c.integer("end", len(shape)), len(shape), start, len(shape))])
}

func sizeOf(c *call) *value { return c.reshape(integerVector([]int{c.input(0).base.Size()})) }

func rangeOf(c *call) *value {
	dtype, start, delta := c.input(0).dtype, c.constant(0).Item(), c.constant(2).Item()
	count := math.Ceil((c.constant(1).Item().Float64() - start.Float64()) / delta.Float64())
	if !(count <= tensor.MaxElements) {
		tensor.Failf("Range has more than %d elements", tensor.MaxElements)
	}
	next := start
	return newValue(tensor.Generate(c.reserve([]int{int(max(count, 0))}), func(int) tensor.Scalar {
		current := next
		next = tensor.Fold(tensor.Add, dtype.precision(), current, delta)
		return current
	}), dtype)
}

func reshape(c *call) *value {
	x, shape := c.input(0), c.constantInts(1)
	for axis, size := range shape {
		if size == 0 && c.integer("allowzero", 0) == 0 {
			shape[axis] = x.base.Shape[tensor.Axis(axis, x.base.Rank())]
		}
	}
	return c.reshape(x, shape...)
}

func flatten(c *call) *value {
	shape, axis := c.input(0).base.Shape, c.integer("axis", 1)
	if axis != len(shape) {
		axis = tensor.Axis(axis, len(shape))
	}
	return c.reshape(c.input(0), tensor.Size(shape[:axis]), tensor.Size(shape[axis:]))
}

func squeeze(c *call) *value {
	x, axes := c.input(0), c.listed("axes", 1)
	if len(axes) == 0 {
		return c.reshape(x, slices.DeleteFunc(slices.Clone(x.base.Shape), func(size int) bool { return size == 1 })...)
	}
	return c.reshape(x, droppedShape(x.base.Shape, tensor.Axes(axes, x.base.Rank()))...)
}

func unsqueeze(c *call) *value {
	shape, axes := slices.Clone(c.input(0).base.Shape), c.listed("axes", 1)
	if len(axes) > tensor.MaxDims {
		tensor.Failf("a tensor has at most %d dimensions", tensor.MaxDims)
	}
	for _, axis := range slices.Sorted(slices.Values(tensor.Axes(axes, len(shape)+len(axes)))) {
		shape = slices.Insert(shape, axis, 1)
	}
	return c.reshape(c.input(0), shape...)
}

func transpose(c *call) *value {
	return c.move(c.input(0), func(a tensor.Array) tensor.Array { return a.Transpose(c.integers("perm")...) })
}

func expand(c *call) *value {
	shape := c.reserve(tensor.BroadcastShape(c.input(0).base.Shape, c.constantInts(1)))
	return c.move(c.input(0), func(a tensor.Array) tensor.Array { return a.Broadcast(shape) })
}

// gather returns a with count positions along an axis; position i comes from source(i).
func (r *reader) gather(a tensor.Array, axis, count int, source func(i int) int) tensor.Array {
	shape := slices.Clone(a.Shape)
	shape[tensor.Axis(axis, a.Rank())] = count
	r.reserve(shape)
	indices := make([]int, r.reserve([]int{count})[0])
	for i := range indices {
		indices[i] = source(i)
	}
	return a.Gather(axis, indices)
}

// resample is gather for a value.
func (r *reader) resample(v *value, axis, count int, source func(i int) int) *value {
	if v.base.Shape[tensor.Axis(axis, v.base.Rank())] == 0 && count > 0 {
		tensor.Failf("axis %d is empty", axis)
	}
	return r.move(v, func(a tensor.Array) tensor.Array { return r.gather(a, axis, count, source) })
}

func gather(c *call) *value {
	x, indices := c.input(0), c.operand(1)
	axis := tensor.Axis(c.integer("axis", 0), x.base.Rank())
	shape := c.reserve(slices.Concat(x.base.Shape[:axis], indices.Shape, x.base.Shape[axis+1:]))
	if indices.IsConst() {
		list := c.constantInts(1)
		return c.reshape(c.resample(x, axis, len(list), func(i int) int { return list[i] }), shape...)
	}
	before, after := tensor.Size(x.base.Shape[:axis]), tensor.Size(x.base.Shape[axis+1:])
	lists := c.array(x).Reshape(before, x.base.Shape[axis], after)
	picked := tensor.Full([]int{before, indices.Size(), after}, tensor.Scalar{})
	for i := range before * after {
		picked.Index(0, i/after).Index(1, i%after).Assign(c.Take(lists.Index(0, i/after).Index(1, i%after).Flat(), indices.Reshape(-1)))
	}
	return c.settled(x).with(picked.Reshape(shape...), nil)
}

func tile(c *call) *value {
	x, repeats := c.input(0), c.constantInts(1)
	if len(repeats) != x.base.Rank() {
		tensor.Failf("Tile has %d repeats for %d axes", len(repeats), x.base.Rank())
	}
	for axis, size := range x.base.Shape {
		x = c.resample(x, axis, size*repeats[axis], func(i int) int { return i % size })
	}
	return x
}

func slice(c *call) *value {
	x, starts, ends, axes := c.input(0), c.listed("starts", 1), c.listed("ends", 2), c.listed("axes", 3)
	steps := slices.Repeat([]int{1}, len(starts))
	if axes == nil {
		axes = axesFrom(0, len(starts))
	}
	if c.given(4) {
		steps = c.constantInts(4)
	}
	if len(ends) != len(starts) || len(axes) != len(starts) || len(steps) != len(starts) || slices.Contains(steps, 0) {
		tensor.Failf("Slice needs as many starts, ends, axes and steps, and no step of 0")
	}
	return c.move(x, func(a tensor.Array) tensor.Array {
		for i, axis := range tensor.Axes(axes, a.Rank()) {
			size, step := a.Shape[axis], steps[i]
			start := clampIndex(starts[i], size, 0, size)
			count := (clampIndex(ends[i], size, 0, size) - start + step - 1) / step
			if step < 0 {
				start = clampIndex(starts[i], size, 0, size-1)
				count = (clampIndex(ends[i], size, -1, size-1) - start + step + 1) / step
			}
			a = a.Slice(axis, start, count, step)
		}
		return a
	})
}

func split(c *call) *value {
	x, sizes, count := c.input(0), c.listed("split", 1), len(c.node.outputs)
	axis := tensor.Axis(c.integer("axis", 0), x.base.Rank())
	total, start := x.base.Shape[axis], 0
	if sizes == nil {
		each := (total + count - 1) / count
		sizes = append(slices.Repeat([]int{each}, count-1), total-each*(count-1))
	}
	var parts []*value
	for _, size := range sizes[:min(len(sizes), count)] {
		parts = append(parts, c.move(x, func(a tensor.Array) tensor.Array { return a.Slice(axis, start, size, 1) }))
		start += size
	}
	if len(sizes) != count || c.integer("num_outputs", count) != count || start != total || slices.Min(sizes) < 0 {
		tensor.Failf("Split cannot divide %d elements into %d parts of these sizes", total, count)
	}
	c.more = parts[1:]
	return parts[0]
}

// concat keeps codes and scales apart if every part has only those.
func concat(c *call) *value {
	parts := []*value{c.input(0)}
	for i := 1; i < len(c.node.inputs); i++ {
		parts = append(parts, c.input(i))
	}
	coded := parts[0].dtype.isFloat() && !slices.ContainsFunc(parts, func(v *value) bool { return !v.isCoded() || v.roundings() > 1 })
	var codes, scales []tensor.Array
	for _, v := range parts {
		if c.reserve(v.base.Shape); coded {
			part, scale := c.factor(v)
			codes, scales = append(codes, part), append(scales, scale.Broadcast(part.Shape))
		} else {
			codes = append(codes, c.array(v))
		}
	}
	axis := c.integer("axis", 0)
	if !coded {
		return newValue(tensor.Concat(axis, codes...), parts[0].dtype)
	}
	return c.scaled(tensor.Concat(axis, codes...), compact(tensor.Concat(axis, scales...), 0), parts[0].dtype)
}

// padSources maps a position, which may lie outside an axis, to one inside it.
var padSources = map[string]func(i, size int) int{
	"constant": func(i, size int) int { return min(max(i, 0), size-1) }, // overwritten
	"edge":     func(i, size int) int { return min(max(i, 0), size-1) },
	"wrap":     func(i, size int) int { return (i%size + size) % size },
	"reflect": func(i, size int) int {
		period := max(2*(size-1), 1)
		i = (i%period + period) % period
		return min(i, period-i)
	},
}

func pad(c *call) *value {
	x, pads, mode, fill := c.input(0), c.listed("pads", 1), c.text("mode", "constant"), c.number("value", 0)
	axes := axesFrom(0, x.base.Rank())
	if c.given(2) {
		fill = tensor.Of(c.operand(2).Item())
	}
	if c.given(3) {
		axes = tensor.Axes(c.constantInts(3), x.base.Rank())
	}
	if len(pads) != 2*len(axes) {
		tensor.Failf("Pad has %d amounts for %d axes", len(pads), len(axes))
	}
	// Zero passes through a scale unchanged, so it can pad the codes beneath.
	if mode == "constant" && (!fill.Item().IsZero() || slices.ContainsFunc(x.steps, func(s step) bool { return !s.scales() })) {
		x = c.settled(x)
	}
	for i, axis := range axes {
		before, after := pads[i], pads[len(axes)+i]
		first, size := max(-before, 0), x.base.Shape[axis]+min(before, 0)+min(after, 0) // negative amounts crop
		if before == 0 && after == 0 {
			continue
		} else if size <= 0 {
			tensor.Failf("Pad leaves nothing of axis %d", axis)
		}
		before, after = max(before, 0), max(after, 0)
		x = c.resample(x, axis, before+size+after, func(i int) int { return first + padSources[mode](i-before, size) })
		if mode == "constant" {
			x.base = x.base.Slice(axis, before, size, 1).Pad(axis, before, after, fill.Item())
		}
	}
	return x
}

func (c *call) imageAndBlock() (n, channels, height, width, block int) {
	shape, block := c.input(0).base.Shape, c.integer("blocksize", 0)
	if len(shape) != 4 || block < 1 {
		tensor.Failf("%s takes four dimensions and a positive blocksize", c.node.op)
	}
	return shape[0], shape[1], shape[2], shape[3], block
}

func depthToSpace(c *call) *value {
	n, _, height, width, block := c.imageAndBlock()
	return c.move(c.input(0), func(a tensor.Array) tensor.Array {
		if c.text("mode", "DCR") == "DCR" {
			a = a.Reshape(n, block, block, -1, height, width).MoveAxis(3, 1)
		}
		return a.Reshape(n, -1, block, block, height, width).Transpose(0, 1, 4, 2, 5, 3).Reshape(n, -1, height*block, width*block)
	})
}

func spaceToDepth(c *call) *value {
	n, channels, height, width, block := c.imageAndBlock()
	return c.move(c.input(0), func(a tensor.Array) tensor.Array {
		return a.Reshape(n, channels, height/block, block, width/block, block).Transpose(0, 3, 5, 1, 2, 4).Reshape(n, -1, height/block, width/block)
	})
}

// resize enlarges by whole factors, where every supported mode repeats each element.
func resize(c *call) *value {
	x := c.input(0)
	factors := c.resizeFactors(x.base.Shape)
	halfPixel := c.node.op == "Resize" && c.opset > 10 && c.text("coordinate_transformation_mode", "half_pixel") != "asymmetric"
	floors := c.node.op == "Upsample" || c.opset <= 10 || c.text("nearest_mode", "round_prefer_floor") == "floor"
	if len(factors) != x.base.Rank() || halfPixel == floors || slices.ContainsFunc(factors, func(f float64) bool {
		return f < 1 || f > tensor.MaxElements || f != math.Floor(f)
	}) {
		tensor.Failf("%s is supported only where it repeats each element a whole number of times", c.node.op)
	}
	for axis, size := range x.base.Shape {
		x = c.resample(x, axis, size*int(factors[axis]), func(i int) int { return i / int(factors[axis]) })
	}
	return x
}

func (c *call) resizeFactors(shape []int) (factors []float64) {
	last := len(c.node.inputs) - 1
	for last > 0 && !c.given(last) {
		last--
	}
	if last <= 0 {
		return c.floats("scales")
	}
	const sizesInput = 3
	for axis, s := range c.constant(last).Flat() {
		if factors = append(factors, s.Float64()); last == sizesInput && axis < len(shape) {
			factors[axis] /= float64(shape[axis])
		}
	}
	return factors
}
