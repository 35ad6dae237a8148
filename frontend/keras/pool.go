package keras

import (
	"slices"

	"github.com/alkaid-build/alkaid/graph/tensor"
)

// pools returns the pooling layers with rank axes of space.
func pools(rank int) map[string]unaryClass {
	return map[string]unaryClass{
		"MaxPooling%dD":           maxPooling(rank),
		"AveragePooling%dD":       averagePooling(rank),
		"GlobalMaxPooling%dD":     globalPooling(rank, maximum),
		"GlobalAveragePooling%dD": globalPooling(rank, mean),
	}
}

func (o *options) poolGeometry(rank int) geometry {
	size := o.sizes("pool_size", rank, 1, 2)
	return geometry{
		size: size, strides: o.sizes("strides", rank, 1, size...), dilation: slices.Repeat([]int{1}, rank),
		padding: o.choice("padding", "valid", "same"), channelsFirst: o.channelsFirst(),
	}
}

func maxPooling(rank int) unaryClass {
	return func(o *options) function {
		g := o.poolGeometry(rank)
		return func(c *call, x tensor.Array) tensor.Array { return g.slide(x, c.MaxPool) }
	}
}

func averagePooling(rank int) unaryClass {
	return func(o *options) function { return o.poolGeometry(rank).average }
}

// average leaves the padding out of each window's count.
func (g geometry) average(c *call, x tensor.Array) tensor.Array {
	return g.slide(x, func(x tensor.Array, windows []tensor.Window) tensor.Array {
		return c.AveragePool(tensor.Float32, x, windows, false)
	})
}

func globalPooling(rank int, combine reduction) unaryClass {
	return func(o *options) function {
		first, keep := 1, o.flag("keepdims", false)
		if o.channelsFirst() {
			first = 2
		}
		return func(c *call, x tensor.Array) tensor.Array {
			return combine.over(c, x, sequence(first, rank), keep)
		}
	}
}

// sequence returns count integers from first on.
func sequence(first, count int) []int {
	out := make([]int, max(count, 0))
	for i := range out {
		out[i] = first + i
	}
	return out
}

// reduction combines the elements along some axes, and drops those.
type reduction func(c *call, x tensor.Array, axes []int) tensor.Array

func total(c *call, x tensor.Array, axes []int) tensor.Array { return c.Sum(tensor.Exact, x, axes...) }

func mean(c *call, x tensor.Array, axes []int) tensor.Array {
	return c.float(tensor.Div, total(c, x, axes), constant(float64(extent(x, axes))))
}

func pairwise(op tensor.Op) reduction {
	return func(c *call, x tensor.Array, axes []int) tensor.Array { return c.Reduce(op, tensor.Exact, x, axes...) }
}

var maximum = pairwise(tensor.Max)

// extent returns how many elements some axes span.
func extent(x tensor.Array, axes []int) int {
	count := 1
	for _, axis := range tensor.Axes(axes, x.Rank()) {
		count *= x.Shape[axis]
	}
	return count
}

// over applies the reduction, keeping the axes with size 1 if keep is set.
func (combine reduction) over(c *call, x tensor.Array, axes []int, keep bool) tensor.Array {
	axes = sampleAxes(x, axes)
	y := combine(c, x, axes)
	for i := 0; keep && i < len(axes); i++ {
		y = y.Expand(axes[i])
	}
	return y
}

// sampleAxes returns axes in order, and fails if they mix samples, as nil,
// which stands for all axes, does.
func sampleAxes(x tensor.Array, axes []int) []int {
	sorted := slices.Sorted(slices.Values(tensor.Axes(axes, x.Rank())))
	if len(sorted) == 0 || sorted[0] == 0 && x.Shape[0] == 1 {
		tensor.Failf("this works across the batch, and hardware sees one sample at a time; name the other axes")
	}
	return sorted
}
