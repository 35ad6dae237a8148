package keras

import (
	"slices"

	"github.com/alkaid-build/alkaid/graph/tensor"
)

func flatten(o *options) function {
	channelsFirst := o.channelsFirst()
	return func(_ *call, x tensor.Array) tensor.Array {
		if channelsFirst && x.Rank() > 1 {
			x = x.MoveAxis(1, -1)
		}
		return x.Reshape(1, -1)
	}
}

// reshapeTo reads a shape under key, which lacks the axes in leading.
func reshapeTo(key string, leading ...int) unaryClass {
	return func(o *options) function {
		shape := slices.Concat(leading, o.integers(o.need(key)))
		return func(_ *call, x tensor.Array) tensor.Array { return x.Reshape(shape...) }
	}
}

func permute(o *options) function {
	order := append([]int{0}, o.integers(o.need("dims"))...)
	return func(_ *call, x tensor.Array) tensor.Array { return x.Transpose(order...) }
}

func repeatVector(o *options) function {
	count := o.integer(o.need("n"), 1)
	return func(_ *call, x tensor.Array) tensor.Array { return repeat(x.Expand(1), 1, count) }
}

// repeat gives each element count times along an axis.
func repeat(x tensor.Array, axis, count int) tensor.Array {
	axis = tensor.Axis(axis, x.Rank())
	shape := slices.Clone(x.Shape)
	shape[axis] *= count
	return x.Expand(axis + 1).Broadcast(slices.Insert(slices.Clone(x.Shape), axis+1, count)).Reshape(shape...)
}

func flip(x tensor.Array, axis int) tensor.Array {
	size := x.Shape[tensor.Axis(axis, x.Rank())]
	return x.Slice(axis, size-1, size, -1)
}

// eachSpatialAxis returns a layer that applies f along each axis of space; i
// counts those from 0.
func (o *options) eachSpatialAxis(rank int, f func(x tensor.Array, axis, i int) tensor.Array) function {
	channelsFirst := o.channelsFirst()
	return func(_ *call, x tensor.Array) tensor.Array {
		return inChannelsLast(x, rank, channelsFirst, func(x tensor.Array) tensor.Array {
			for i := range rank {
				x = f(x, 1+i, i)
			}
			return x
		})
	}
}

func zeroPadding(rank int) unaryClass {
	return func(o *options) function {
		sides := o.sizes("padding", 2*rank, 0, 1)
		return o.eachSpatialAxis(rank, func(x tensor.Array, axis, i int) tensor.Array {
			return x.Pad(axis, sides[2*i], sides[2*i+1], tensor.Scalar{})
		})
	}
}

func cropping(rank int) unaryClass {
	return func(o *options) function {
		sides := o.sizes(o.need("cropping"), 2*rank, 0, 0)
		return o.eachSpatialAxis(rank, func(x tensor.Array, axis, i int) tensor.Array {
			return x.Slice(axis, sides[2*i], x.Shape[axis]-sides[2*i]-sides[2*i+1], 1)
		})
	}
}

func upSampling(rank int) unaryClass {
	return func(o *options) function {
		factors := o.sizes("size", rank, 1, 2)
		o.choice("interpolation", "nearest")
		return o.eachSpatialAxis(rank, func(x tensor.Array, axis, i int) tensor.Array { return repeat(x, axis, factors[i]) })
	}
}
