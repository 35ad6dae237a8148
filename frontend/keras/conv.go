package keras

import (
	"slices"

	"github.com/alkaid-build/alkaid/graph/tensor"
)

// geometry is how a convolution or a pool moves over its input.
type geometry struct {
	size, strides, dilation []int
	padding                 string
	channelsFirst           bool
}

func (o *options) kernelGeometry(rank int, paddings ...string) geometry {
	return geometry{
		size:          o.sizes(o.need("kernel_size"), rank, 1, 1),
		strides:       o.sizes("strides", rank, 1, 1),
		dilation:      o.sizes("dilation_rate", rank, 1, 1),
		padding:       o.choice("padding", append([]string{"valid", "same"}, paddings...)...),
		channelsFirst: o.channelsFirst(),
	}
}

// inChannelsLast applies f to an image with rank axes of space, as (batch,
// space..., channels).
func inChannelsLast(x tensor.Array, rank int, channelsFirst bool, f func(tensor.Array) tensor.Array) tensor.Array {
	if x.Rank() != rank+2 {
		tensor.Failf("expected a batch, %d axes of space and channels, not shape %s", rank, tensor.ShapeString(x.Shape))
	}
	if channelsFirst {
		return f(x.MoveAxis(1, -1)).MoveAxis(-1, 1)
	}
	return f(x)
}

// slide applies f to x with its channels last, and to the windows over it.
func (g geometry) slide(x tensor.Array, f func(x tensor.Array, windows []tensor.Window) tensor.Array) tensor.Array {
	return inChannelsLast(x, len(g.size), g.channelsFirst, func(x tensor.Array) tensor.Array {
		windows := make([]tensor.Window, len(g.size))
		for i := range windows {
			w := tensor.Window{Size: g.size[i], Stride: g.strides[i], Dilation: g.dilation[i]}
			switch g.padding {
			case "same":
				w = w.SamePadding(x.Shape[1+i])
			case "causal":
				w.Before = (w.Size - 1) * w.Dilation
			}
			windows[i] = w
		}
		return f(x, windows)
	})
}

// kernel returns the stored kernel, which has the window's axes and two more.
func (g geometry) kernel(c *call, name string, in, out int) tensor.Array {
	return shaped(name, c.storedKernel(name, "kernel"), append(slices.Clone(g.size), in, out)...)
}

func convolution(rank int, folds folder) unaryClass {
	return func(o *options) function {
		l := o.linear("kernel", o.flag("use_bias", true), folds)
		g := o.kernelGeometry(rank, "causal")
		filters, groups := o.integer(o.need("filters"), 1), o.sizes("groups", 1, 1, 1)[0]
		if o.family == qkeras {
			o.unset("mask")
		}
		return func(c *call, x tensor.Array) tensor.Array {
			return l.activation(c, g.slide(x, func(x tensor.Array, windows []tensor.Window) tensor.Array {
				return l.apply(c, g.kernel(c, "kernel", channels(x)/groups, filters), func(kernel tensor.Array) tensor.Array {
					return c.Conv(x, kernel, windows, groups)
				})
			}))
		}
	}
}

// ungrouped refuses the groups that some layers list but cannot have.
func (o *options) ungrouped() {
	if groups := o.integer("groups", 1); groups != 1 {
		o.refuse("groups", groups)
	}
}

// depthwise convolves each channel with its own columns of a kernel of shape
// (taps..., channels, multiplier).
func (c *call) depthwise(x, kernel tensor.Array, windows []tensor.Window) tensor.Array {
	return c.Conv(x, kernel.Reshape(append(slices.Clone(kernel.Shape[:len(windows)]), 1, -1)...), windows, channels(x))
}

func depthwiseConvolution(rank int, folds folder) unaryClass {
	return func(o *options) function {
		l := o.linear("depthwise", o.flag("use_bias", true), folds)
		g, multiplier := o.kernelGeometry(rank), o.integer("depth_multiplier", 1)
		o.ungrouped()
		return func(c *call, x tensor.Array) tensor.Array {
			return l.activation(c, g.slide(x, func(x tensor.Array, windows []tensor.Window) tensor.Array {
				return l.apply(c, g.kernel(c, "depthwise_kernel", channels(x), multiplier), func(kernel tensor.Array) tensor.Array {
					return c.depthwise(x, kernel, windows)
				})
			}))
		}
	}
}

func separableConvolution(rank int) unaryClass {
	return func(o *options) function {
		quantize, l := o.weightQuantizer("depthwise"), o.linear("pointwise", o.flag("use_bias", true), nil)
		g, multiplier, filters := o.kernelGeometry(rank, "causal"), o.integer("depth_multiplier", 1), o.integer(o.need("filters"), 1)
		o.ungrouped()
		return func(c *call, x tensor.Array) tensor.Array {
			return l.activation(c, g.slide(x, func(x tensor.Array, windows []tensor.Window) tensor.Array {
				x = c.depthwise(x, quantize(c, g.kernel(c, "depthwise_kernel", channels(x), multiplier)), windows)
				return l.apply(c, c.storedKernel("pointwise_kernel"), func(kernel tensor.Array) tensor.Array {
					return c.MatMul(tensor.Exact, x, kernel.Reshape(channels(x), filters))
				})
			}))
		}
	}
}

// transposedConvolution spreads its input by the stride and convolves that with
// the mirrored kernel.
func transposedConvolution(rank int) unaryClass {
	return func(o *options) function {
		l := o.linear("kernel", o.flag("use_bias", true), nil)
		g, filters := o.kernelGeometry(rank), o.integer(o.need("filters"), 1)
		o.ungrouped()
		if extra := o.take("output_padding"); extra != nil {
			o.refuse("output_padding", extra)
		}
		return func(c *call, x tensor.Array) tensor.Array {
			return l.activation(c, g.slide(x, func(x tensor.Array, windows []tensor.Window) tensor.Array {
				return l.apply(c, g.kernel(c, "kernel", filters, channels(x)), func(kernel tensor.Array) tensor.Array {
					for i, w := range windows {
						x, kernel, windows[i] = spread(x, 1+i, w.Stride), flip(kernel, i), transposedWindow(w, g.padding == "same")
					}
					return c.Conv(x, kernel.MoveAxis(-1, -2), windows, 1)
				})
			}))
		}
	}
}

// spread puts stride-1 zeros between neighbours along an axis.
func spread(x tensor.Array, axis, stride int) tensor.Array {
	shape := slices.Clone(x.Shape)
	shape[axis] = (shape[axis]-1)*stride + 1
	out := tensor.Full(shape, tensor.Scalar{})
	out.Slice(axis, 0, x.Shape[axis], stride).Assign(x)
	return out
}

func transposedWindow(w tensor.Window, same bool) tensor.Window {
	reach := (w.Size-1)*w.Dilation + 1
	w.Before, w.After = reach-1, max(reach, w.Stride)-1
	if same {
		total := w.Stride + reach - 2
		w.Before = min((total+1)/2, reach-1)
		w.After = total - w.Before
	}
	w.Stride = 1
	return w
}
