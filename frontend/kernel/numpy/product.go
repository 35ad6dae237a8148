package numpy

import (
	"math"
	"slices"
	"strings"
	"unicode"

	"github.com/alkaid-build/alkaid/frontend/kernel/ndarray"
	"github.com/alkaid-build/alkaid/graph/tensor"
)

// contractAxes sums the products of x and y over pairs of axes, as tensordot does.
func contractAxes(c *call, x, y array, ofX, ofY []int) array {
	// arrange returns a as a matrix with the contracted axes last, and its other sizes.
	arrange := func(a array, axes []int) (matrix array, kept, summed []int) {
		axes = tensor.Axes(axes, a.Rank())
		free := slices.DeleteFunc(a.AllAxes(), func(axis int) bool { return slices.Contains(axes, axis) })
		a = transposed(a, slices.Concat(free, axes)...)
		kept, summed = a.Shape[:len(free)], a.Shape[len(free):]
		return a.Shaped(tensor.Size(kept), tensor.Size(summed)), kept, summed
	}
	left, rows, inner := arrange(x, ofX)
	right, columns, other := arrange(y, ofY)
	if !slices.Equal(inner, other) {
		tensor.Failf("shapes %s and %s are not aligned", tensor.ShapeString(x.Shape), tensor.ShapeString(y.Shape))
	}
	return c.MatMul(left, transposed(right)).Shaped(slices.Concat(rows, columns)...)
}

// dotOver contracts x's last axis with one of y's, unless either is a scalar.
func dotOver(c *call, axis int) array {
	x, y := c.Array("a"), c.Array("b")
	if x.Rank() == 0 || y.Rank() == 0 {
		return c.Mul(x, y)
	}
	return contractAxes(c, x, y, []int{-1}, []int{max(axis, -y.Rank())})
}

func dot(c *call) any {
	if m, isMasked := c.ToMasked(c.Arg("a")); isMasked {
		return c.Product(m, c.Arg("b"))
	}
	return dotOver(c, -2)
}

func tensordot(c *call) any {
	x, y := c.Array("a"), c.Array("b")
	if pair, isPair := c.Sequence(c.Arg("axes")); isPair && len(pair) == 2 {
		return contractAxes(c, x, y, c.ToInts(pair[0]), c.ToInts(pair[1]))
	}
	n := c.Int("axes")
	return contractAxes(c, x, y, positions(n, func(i int) int { return i - n }), positions(n, func(i int) int { return i }))
}

// einsum of one operand is a view in NumPy if it sums over nothing.
func einsum(c *call) any {
	operands := arrays(c, c.Rest())
	out := c.Einsum(c.Str("subscripts"), operands...)
	if len(operands) == 1 && !sumsOver(c.Str("subscripts")) {
		return c.Alias(out, operands[0])
	}
	return out
}

// sumsOver reports whether the subscripts of one operand have an index that the result lacks.
func sumsOver(subscripts string) bool {
	given, result, explicit := strings.Cut(subscripts, "->")
	return strings.ContainsFunc(given, func(index rune) bool {
		return unicode.IsLetter(index) && !strings.ContainsRune(result, index) && (explicit || strings.Count(given, string(index)) > 1)
	})
}

func kron(c *call) any {
	rank := max(c.Array("a").Rank(), c.Array("b").Rank())
	x, y := withRank(c.Array("a"), rank), withRank(c.Array("b"), rank)
	shape := positions(rank, func(axis int) int { return x.Shape[axis] * y.Shape[axis] })
	for axis := range rank {
		x, y = expand(x, 2*axis+1), expand(y, 2*axis)
	}
	return c.Mul(x, y).Shaped(shape...)
}

func cross(c *call) any {
	x, y := c.Array("a"), c.Array("b")
	term := func(i, j int) array { return c.Sub(c.Mul(x.At(-1, i), y.At(-1, j)), c.Mul(x.At(-1, j), y.At(-1, i))) }
	if x.Len(-1) == 2 && y.Len(-1) == 2 {
		return term(0, 1)
	} else if x.Len(-1) != 3 || y.Len(-1) != 3 {
		tensor.Failf("cross needs two vectors of 2 elements, or of 3")
	}
	return c.Stack(-1, term(1, 2), term(2, 0), term(0, 1))
}

var products = library{
	"matmul(a, b, out=None)":  func(c *call) any { return c.Product(c.Arg("a"), c.Arg("b")) },
	"dot(a, b, out=None)":     dot,
	"inner(a, b)":             func(c *call) any { return dotOver(c, -1) },
	"outer(a, b, out=None)":   func(c *call) any { return outer(c, ndarray.Multiply, c.Array("a").Ravel(), c.Array("b").Ravel()) },
	"tensordot(a, b, axes=2)": tensordot,
	"kron(a, b)":              kron,
	"cross(a, b)":             cross,
	"vdot(a, b)": func(c *call) any {
		return c.MatMul(c.Map(ndarray.Conjugate, c.Array("a")).Ravel(), c.Array("b").Ravel())
	},
	"vecdot(a, b)": func(c *call) any {
		return c.Einsum("...i,...i->...", c.Map(ndarray.Conjugate, c.Array("a")), c.Array("b"))
	},
	"trace(a, offset=0, axis1=0, axis2=1)": func(c *call) any {
		return c.Sum(diagonal(c.Array("a"), c.Int("offset"), c.Int("axis1"), c.Int("axis2")), -1)
	},
	"einsum(subscripts, *operands, out=None, optimize=False)": einsum,
}

func norm(c *call) any {
	x := realOnly(c.Array("x"))
	s := sample{array: c.Cast(x, x.Type.Inexact()), axes: axesOf(c, x)}
	order := 2.0
	if c.Has("ord") {
		order = c.Float("ord")
	}
	switch vector := len(s.axes) == 1; {
	case order == 2 && (vector || !c.Has("ord")):
		return s.finish(c, c.Math(tensor.Sqrt, c.Sum(c.Mul(s.array, s.array), s.axes...)))
	case order == 1 && vector:
		return s.finish(c, c.Sum(c.Map(ndarray.Absolute, s.array), s.axes...))
	case math.IsInf(order, 1) && vector:
		return s.finish(c, c.Reduce(ndarray.Maximum, c.Map(ndarray.Absolute, s.array), s.Type, s.axes))
	}
	tensor.Failf("norm supports ord 1, 2 and np.inf of vectors, and the default of matrices")
	return nil
}

var linalg = library{
	"norm(x, ord=None, axis=None, keepdims=False)": norm,
	"matrix_power(a, n)": func(c *call) any {
		a := c.Array("a")
		if c.Int("n") == 1 {
			return a
		}
		out := c.Cast(diagonalTest(c, ndarray.Equal, a.Len(-1), a.Len(-1), 0), a.Type)
		for range tensor.Size([]int{c.Int("n")}) {
			c.Spend(100)
			out = c.MatMul(out, a)
		}
		return out
	},
	"multi_dot(arrays)": func(c *call) any {
		out := c.Index(c.Arg("arrays"), c.Wrap(0))
		for _, factor := range parts(c)[1:] {
			out = c.Wrap(c.MatMul(c.ToArray(out), factor))
		}
		return out
	},
}
