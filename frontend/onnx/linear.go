package onnx

import (
	"slices"

	"github.com/alkaid-build/alkaid/graph/tensor"
)

// product multiplies the codes of two matrices exactly, then scales the sums.
func (r *reader) product(x, y *value) *value {
	if x.base.Rank() == 0 || y.base.Rank() == 0 {
		tensor.Failf("a matrix product needs operands with at least one dimension")
	}
	left, leftScale := r.factor(x, -1)
	right, rightScale := r.factor(y, -min(y.base.Rank(), 2))
	r.reserveProduct(left, right)
	return r.scaledSums(r.MatMul(tensor.Exact, left, right), r.MatMul(tensor.Exact, leftScale, rightScale), x.dtype)
}

// scaledSums is scaled, but a product of constants is a weight and folds to a float.
func (r *reader) scaledSums(sums, scale tensor.Array, dtype dataType) *value {
	if dtype.isFloat() && sums.IsConst() {
		return newValue(r.apply(tensor.Mul, dtype.precision(), sums, scale), dtype)
	}
	return r.scaled(sums, scale, dtype)
}

// reserveProduct counts the operands as they are broadcast, and the work of
// multiplying two constants.
func (r *reader) reserveProduct(x, y tensor.Array) {
	for x.Rank() < 2 {
		x = x.Expand(0)
	}
	for y.Rank() < 2 {
		y = y.Expand(-1)
	}
	batch := tensor.BroadcastShape(x.Shape[:x.Rank()-2], y.Shape[:y.Rank()-2])
	r.reserve(slices.Concat(batch, y.Shape[y.Rank()-2:]))
	work := slices.Concat(batch, x.Shape[x.Rank()-2:])
	r.reserve(work)
	if work = append(work, y.Shape[y.Rank()-1]); !x.IsConst() || !y.IsConst() {
		work[len(work)-2] = 1
	}
	r.reserve(work)
}

func matMul(c *call) *value { return c.product(c.input(0), c.input(1)) }

func gemm(c *call) *value {
	matrix := func(i int, transposed string) *value {
		v := c.input(i)
		if v.base.Rank() != 2 {
			tensor.Failf("Gemm takes matrices, not shape %s", tensor.ShapeString(v.base.Shape))
		}
		if c.integer(transposed, 0) != 0 {
			return c.move(v, func(a tensor.Array) tensor.Array { return a.Transpose() })
		}
		return v
	}
	y := c.then(c.product(matrix(0, "transA"), matrix(1, "transB")), tensor.Mul, c.number("alpha", 1))
	if !c.given(2) {
		return y
	}
	return c.binary(tensor.Add, y, c.then(c.input(2), tensor.Mul, c.number("beta", 1)))
}

// xnorPopcount counts the positions at which rows and columns of bits agree.
func xnorPopcount(c *call) *value {
	bipolar := func(i int) *value {
		return c.then(c.then(c.input(i), tensor.Mul, scalar(2)), tensor.Sub, scalar(1))
	}
	sum, shape := c.product(bipolar(0), bipolar(1)), c.input(0).base.Shape
	return c.then(c.then(sum, tensor.Add, scalar(float64(shape[len(shape)-1]))), tensor.Mul, scalar(0.5))
}

// axesFrom lists the axes from first up to rank.
func axesFrom(first, rank int) (axes []int) {
	for axis := first; axis < rank; axis++ {
		axes = append(axes, axis)
	}
	return axes
}

func conv(c *call) *value {
	x, w, groups := c.input(0), c.input(1), c.integer("group", 1)
	shape, kernel := x.base.Shape, w.base.Shape
	if len(shape) < 3 || len(kernel) != len(shape) || groups < 1 || kernel[1]*groups != shape[1] || kernel[0]%groups != 0 || w.base.Size() == 0 {
		tensor.Failf("weights of shape %s in %d groups do not fit an input of shape %s", tensor.ShapeString(kernel), groups, tensor.ShapeString(shape))
	}
	if declared := c.integers("kernel_shape"); declared != nil && !slices.Equal(declared, kernel[2:]) {
		tensor.Failf("kernel_shape %s does not match weights of shape %s", tensor.ShapeString(declared), tensor.ShapeString(kernel))
	}
	windows := c.windows(shape[2:], kernel[2:])
	if patches := c.reservePatches(shape, windows); x.base.IsConst() && w.base.IsConst() {
		c.reserve(append(patches, kernel[0]))
	}
	codes, inputScale := c.factor(c.reshape(x, shape[0], groups, -1), 2)
	weights, weightScale := c.factor(c.reshape(w, groups, kernel[0]/groups, -1), 2)
	sums := c.Conv(codes.Reshape(shape...).MoveAxis(1, -1), weights.Reshape(kernel...).Transpose(append(axesFrom(2, len(kernel)), 1, 0)...), windows, groups)

	perFilter := slices.Concat(kernel[:1], slices.Repeat([]int{1}, len(windows)))
	scale := c.apply(tensor.Mul, tensor.Exact, inputScale, weightScale.Index(2, 0)).Broadcast([]int{shape[0], groups, kernel[0] / groups})
	y := c.scaledSums(sums.MoveAxis(-1, 1), scale.Reshape(slices.Concat(shape[:1], perFilter)...), x.dtype)
	if !c.given(2) {
		return y
	}
	return c.binary(tensor.Add, y, c.reshape(c.input(2), perFilter...))
}
