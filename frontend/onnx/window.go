package onnx

import (
	"math"
	"math/bits"
	"slices"

	"github.com/alkaid-build/alkaid/graph/tensor"
)

// perAxis returns an attribute with count integers, or copies of its default.
func (c *call) perAxis(name string, count, fallback int) []int {
	values := c.integers(name)
	if values == nil {
		return slices.Repeat([]int{fallback}, count)
	}
	if len(values) != count {
		tensor.Failf("attribute %s has %d values, not %d", name, len(values), count)
	}
	return values
}

// windows reads the attributes that convolutions and pools share.
func (c *call) windows(space, kernel []int) []tensor.Window {
	rank := len(space)
	strides, dilations, pads := c.perAxis("strides", rank, 1), c.perAxis("dilations", rank, 1), c.perAxis("pads", 2*rank, 0)
	windows, auto := make([]tensor.Window, rank), c.text("auto_pad", "NOTSET")
	if auto != "NOTSET" && slices.Max(pads) > 0 {
		tensor.Failf("pads and auto_pad=%s contradict each other", auto)
	}
	for i := range windows {
		w := tensor.Window{Size: kernel[i], Stride: strides[i], Dilation: dilations[i], Before: pads[i], After: pads[rank+i]}
		switch checkWindow(w); auto {
		case "SAME_UPPER":
			w = w.SamePadding(space[i])
		case "SAME_LOWER":
			w = w.SamePadding(space[i])
			w.Before, w.After = w.After, w.Before
		}
		windows[i] = w
	}
	return windows
}

func checkWindow(w tensor.Window) tensor.Window {
	if min(w.Size, w.Stride, w.Dilation) < 1 || min(w.Before, w.After) < 0 {
		tensor.Failf("a window's size, stride and dilation must be positive, and its pads not negative")
	}
	return w
}

// slack returns how far a window can move along an axis of the given length.
func slack(w tensor.Window, length int) int {
	return length + w.Before + w.After - (w.Size-1)*w.Dilation - 1
}

// reservePatches counts the windows of a channels-first tensor, and returns their shape.
func (r *reader) reservePatches(shape []int, windows []tensor.Window) []int {
	padded, patches := slices.Clone(shape), slices.Clone(shape)
	for i, w := range windows {
		padded[2+i] += w.Before + w.After
		patches[2+i] = max(slack(w, shape[2+i]), 0)/w.Stride + 1
		patches = append(patches, w.Size)
	}
	r.reserve(padded)
	return r.reserve(patches)
}

// patches returns the windows of a channels-first array, along a new last axis.
func (r *reader) patches(x tensor.Array, windows []tensor.Window, padding tensor.Scalar) tensor.Array {
	r.reservePatches(x.Shape, windows)
	return tensor.Patches(x.MoveAxis(1, -1), windows, padding).MoveAxis(-2, 1)
}

// poolWindows returns a pool's windows, and the same before ceil_mode padded them further.
func (c *call) poolWindows(x *value) (windows, declared []tensor.Window) {
	if x.base.Rank() < 3 {
		tensor.Failf("%s needs batch, channel and space axes, not shape %s", c.node.op, tensor.ShapeString(x.base.Shape))
	}
	space := x.base.Shape[2:]
	declared = c.windows(space, c.perAxis("kernel_shape", len(space), 0))
	windows = slices.Clone(declared)
	for i, w := range declared {
		extra := (w.Stride - slack(w, space[i])%w.Stride) % w.Stride
		startsInside := slack(w, space[i])+extra < w.Before+space[i]
		if c.integer("ceil_mode", 0) == 1 && c.text("auto_pad", "NOTSET") == "NOTSET" && startsInside {
			windows[i].After += extra
		}
	}
	return windows, declared
}

func (c *call) maxPoolOf(x *value) *value {
	windows, _ := c.poolWindows(x)
	return c.extreme(x, tensor.Max, axesFrom(2, x.base.Rank()), func(op tensor.Op, base tensor.Array) tensor.Array {
		loser := math.Inf(-1)
		if op == tensor.Min {
			loser = math.Inf(1)
		}
		return c.Reduce(op, tensor.Exact, c.patches(base, windows, tensor.Float(loser)), -1)
	})
}

func maxPool(c *call) *value { return c.maxPoolOf(c.input(0)) }

// channelsFirst applies f to a channels-last tensor.
func (r *reader) channelsFirst(x *value, f func(*value) *value) *value {
	y := f(r.move(x, func(a tensor.Array) tensor.Array { return a.MoveAxis(-1, 1) }))
	return r.move(y, func(a tensor.Array) tensor.Array { return a.MoveAxis(1, -1) })
}

func maxPoolNHWC(c *call) *value { return c.channelsFirst(c.input(0), c.maxPoolOf) }

func averagePool(c *call) *value {
	x := c.floatOnly()
	windows, declared := c.poolWindows(x)
	codes, scale := c.factor(x, axesFrom(2, x.base.Rank())...)
	sums := c.Sum(tensor.Exact, c.patches(codes, windows, tensor.Scalar{}), -1)

	// Declared pads may count towards a window's size; those of ceil_mode never do.
	counted := tensor.Of(tensor.Int(1)).Broadcast(slices.Concat([]int{1, 1}, x.base.Shape[2:]))
	for i, w := range declared {
		counted = counted.Pad(2+i, w.Before, w.After, tensor.Int(int64(c.integer("count_include_pad", 0))))
		windows[i].Before, windows[i].After = 0, windows[i].After-w.After
	}
	return c.then(c.scaled(sums, scale, x.dtype), tensor.Div, c.Sum(tensor.Exact, c.patches(counted, windows, tensor.Scalar{}), -1))
}

// quantAvgPool is FINN's pool: the window's sum, shifted right to obits bits.
func quantAvgPool(c *call) *value {
	w := checkWindow(tensor.Window{Size: c.integer("kernel", 0), Stride: c.integer("stride", 0), Dilation: 1})
	inputBits := c.integer("ibits", 0)
	if c.input(0).base.Rank() != 4 || inputBits < 1 || inputBits > 24 || w.Size > 1<<16 {
		tensor.Failf("QuantAvgPool2d takes four dimensions of 1 to 24 bits")
	}
	shift := max(bits.Len(uint((1<<inputBits-1)*w.Size*w.Size))-c.integer("obits", 0), 0)
	pool := func(x *value) *value {
		sums := c.Sum(tensor.Exact, c.patches(c.array(x), []tensor.Window{w, w}, tensor.Scalar{}), -1)
		return fixedValue(c.apply(tensor.Shr, tensor.Exact, c.apply(tensor.Rint, tensor.Exact, sums), scalar(float64(shift))), typeFloat)
	}
	if c.text("data_layout", "NCHW") == "NHWC" {
		return c.channelsFirst(c.input(0), pool)
	}
	return pool(c.input(0))
}

// im2col lays each window of an NHWC image along the last axis, channels fastest.
func im2col(c *call) *value {
	x, pads := c.input(0), c.perAxis("pad_amount", 4, 0)
	if x.base.Rank() != 4 {
		tensor.Failf("Im2Col takes four dimensions, not shape %s", tensor.ShapeString(x.base.Shape))
	}
	sizes, strides, dilations := c.perAxis("kernel_size", 2, 0), c.perAxis("stride", 2, 1), c.perAxis("dilations", 2, 1)
	windows := make([]tensor.Window, 2)
	for i := range windows {
		windows[i] = checkWindow(tensor.Window{Size: sizes[i], Stride: strides[i], Dilation: dilations[i], Before: pads[i], After: pads[2+i]})
	}
	codes, scale := c.factor(x, 1, 2, 3)
	columns := c.patches(codes.MoveAxis(-1, 1), windows, tensor.Scalar{}).MoveAxis(1, -1)
	return c.scaled(columns.Reshape(columns.Shape[0], columns.Shape[1], columns.Shape[2], -1), scale, x.dtype)
}
