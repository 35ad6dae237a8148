package tensor

import (
	"math"
	"slices"
)

// Window is how a convolution or a pool moves along one axis.
type Window struct {
	Size, Stride, Dilation int
	Before, After          int // padding
}

// SamePadding returns w padded so that an axis of the given length has
// ceil(length/Stride) positions. An odd element of padding goes last.
func (w Window) SamePadding(length int) Window {
	if w.Stride < 1 {
		Failf("a stride must be positive, not %d", w.Stride)
	}
	total := max((length-1)/w.Stride*w.Stride+(w.Size-1)*w.Dilation+1-length, 0)
	w.Before, w.After = total/2, total-total/2
	return w
}

// Patches returns the windows of x, which has shape (batch..., space...,
// channels), in shape (batch..., positions..., channels, taps).
func Patches(x Array, windows []Window, padding Scalar) Array {
	rank := x.Rank()
	if rank <= len(windows) {
		Failf("%d-dimensional windows do not fit shape %s", len(windows), ShapeString(x.Shape))
	}
	first := rank - 1 - len(windows)
	for i, w := range windows {
		x = x.Pad(first+i, w.Before, w.After, padding)
	}
	for i, w := range windows {
		x = x.Windows(first+i, w.Size, w.Stride, w.Dilation)
	}
	return x.Reshape(append(slices.Clone(x.Shape[:rank]), -1)...)
}

// Conv correlates x, of shape (batch..., space..., channels) and padded with
// zeros, with a kernel of shape (taps..., channels/groups, filters), exactly.
func (b *Builder) Conv(x, kernel Array, windows []Window, groups int) Array {
	patches := Patches(x, windows, Scalar{})
	rank := patches.Rank()
	channels, taps := patches.Shape[rank-2], patches.Shape[rank-1]
	if kernel.Rank() != len(windows)+2 || groups < 1 || kernel.Shape[len(windows)]*groups != channels ||
		kernel.Shape[len(windows)+1]%groups != 0 || Size(kernel.Shape[:len(windows)]) != taps {
		Failf("a kernel of shape %s in %d groups does not fit an input of shape %s", ShapeString(kernel.Shape), groups, ShapeString(x.Shape))
	}
	out := b.Einsum(Exact, "pgct,tcgf->pgf",
		patches.Reshape(-1, groups, channels/groups, taps), kernel.Reshape(taps, channels/groups, groups, -1))
	return out.Reshape(append(slices.Clone(patches.Shape[:rank-2]), -1)...)
}

// MaxPool returns the largest element of each window; padding never wins.
func (b *Builder) MaxPool(x Array, windows []Window) Array {
	return b.Reduce(Max, Exact, Patches(x, windows, Float(math.Inf(-1))), -1)
}

// AveragePool divides each window's exact sum, in precision p, by its size,
// which includes the padding only if countPadding is set.
func (b *Builder) AveragePool(p Precision, x Array, windows []Window, countPadding bool) Array {
	counts := b.Sum(Exact, Patches(Of(Int(1)).Broadcast(x.Shape), windows, Bool(countPadding)), -1)
	return b.Map(Div, p, b.Sum(Exact, Patches(x, windows, Scalar{}), -1), counts)
}
