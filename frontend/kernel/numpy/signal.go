package numpy

import (
	"math"
	"slices"

	"github.com/alkaid-build/alkaid/frontend/kernel/ndarray"
	"github.com/alkaid-build/alkaid/graph/tensor"
)

// correlate slides the shorter of two vectors along the longer.
func correlate(c *call, x, taps array) array {
	size := taps.Size()
	before, after := 0, 0
	switch c.Choice("mode", "full", "same", "valid") {
	case "full":
		before, after = size-1, size-1
	case "same":
		before, after = size/2, (size-1)/2
	}
	x = padWith(c, x, 0, before, after, ndarray.Int(0), ndarray.Int(0))
	return c.MatMul(x.View(x.Windows(0, size, 1, 1)), taps)
}

func vectors(c *call) (a, v array) {
	a, v = withRank(c.Array("a"), 1), withRank(c.Array("v"), 1)
	if a.Rank() != 1 || v.Rank() != 1 || a.Size() == 0 || v.Size() == 0 {
		tensor.Failf("both operands must be vectors with elements; for more dimensions use sliding_window_view and einsum")
	}
	return a, v
}

func diff(c *call) any {
	if c.Int("n") == 0 {
		return c.Arg("a")
	}
	a, axis := along(c)
	edge := func(name string) []array {
		if !c.Has(name) {
			return nil
		} else if c.Array(name).Rank() > 0 {
			return []array{c.Array(name)}
		}
		shape := slices.Clone(a.Shape)
		shape[axis] = 1
		return []array{broadcast(c.Array(name), shape)}
	}
	a = c.Concat(axis, slices.Concat(edge("prepend"), []array{a}, edge("append"))...)
	u := ndarray.Subtract
	if a.Type == ndarray.Bool {
		u = ndarray.NotEqual
	}
	for range min(c.Int("n"), a.Len(axis)) {
		a = c.Map(u, a.Cut(axis, 1, a.Len(axis)), a.Cut(axis, 0, a.Len(axis)-1))
	}
	return a
}

func gradient(c *call) any {
	a := c.Array("f")
	a = c.Cast(a, a.Type.Inexact())
	spacing := c.ToNumber(c.Arg("spacing")).Array()
	var out []array
	for _, axis := range axesOf(c, a) {
		n := a.Len(axis)
		slope := func(lo, count, gap int) array {
			rise := c.Sub(a.Cut(axis, lo+gap, lo+gap+count), a.Cut(axis, lo, lo+count))
			return c.Div(rise, c.Mul(ndarray.Int(gap), spacing))
		}
		out = append(out, c.Concat(axis, slope(0, 1, 1), slope(0, n-2, 2), slope(n-2, 1, 1)))
	}
	return oneOrAll(out)
}

func interpolate(c *call) any {
	x, xs := c.Cast(c.Array("x"), ndarray.Float64), c.Cast(c.Array("xp"), ndarray.Float64)
	n := xs.Len(0)
	ys := c.Cast(c.Array("fp"), ndarray.Float64).Shaped(n)
	rise := func(a array) array { return c.Sub(a.Cut(0, 1, n), a.Cut(0, 0, n-1)) }
	end := func(name string, at int) array {
		if c.Has(name) {
			return c.Cast(c.Array(name), ndarray.Float64)
		}
		return ys.At(0, at)
	}
	// The segments are: before the first point, between points, and from the last on.
	zero := ndarray.Float(0)
	segment := rank(c, xs, x, true)
	slope := c.Gather(padWith(c, c.Div(rise(ys), rise(xs)), 0, 1, 1, zero, zero), segment)
	from := c.Gather(padWith(c, xs, 0, 1, 0, xs.At(0, 0), zero), segment)
	base := c.Gather(padWith(c, ys, 0, 1, 0, end("left", 0), zero), segment)
	out := c.Add(c.Mul(slope, c.Sub(x, from)), base)
	if c.Has("right") {
		return c.Where(c.Map(ndarray.Greater, x, xs.At(0, -1)), end("right", -1), out)
	}
	return out
}

// window evaluates f at n = 1-M, 3-M ... M-1, given n and M-1.
func window(f func(c *call, n, last array) array) func(*call) any {
	return func(c *call) any {
		size := c.Int("M")
		if size <= 1 {
			return full(c, []int{max(size, 0)}, ndarray.Int(1), ndarray.Float64)
		}
		return f(c, ndarray.Ints(positions(size, func(i int) int { return 1 - size + 2*i })), ndarray.Int(size-1))
	}
}

// cosineWindow is the sum of weights[k] * cos(k * pi * n / (M-1)).
func cosineWindow(weights ...float64) func(*call) any {
	return window(func(c *call, n, last array) array {
		sum := ndarray.Float(weights[0])
		for k := 1; k < len(weights); k++ {
			angle := c.Div(c.Mul(ndarray.Float(float64(k)*math.Pi), n), last)
			sum = c.Add(sum, c.Mul(ndarray.Float(weights[k]), c.Math(tensor.Cos, angle)))
		}
		return sum
	})
}

var signals = library{
	"convolve(a, v, mode='full')": func(c *call) any {
		a, v := vectors(c)
		if v.Size() > a.Size() {
			a, v = v, a
		}
		return correlate(c, a, v.Flip(0))
	},
	"correlate(a, v, mode='valid')": func(c *call) any {
		a, v := vectors(c)
		if v = c.Map(ndarray.Conjugate, v); v.Size() > a.Size() {
			return correlate(c, v, a).Flip(0)
		}
		return correlate(c, a, v)
	},
	"diff(a, n=1, axis=-1, prepend=None, append=None)": diff,
	"gradient(f, spacing=1.0, *, axis=None)":           gradient,
	"interp(x, xp, fp, left=None, right=None)":         interpolate,
	"ediff1d(a)": func(c *call) any {
		a := c.Array("a").Ravel()
		return c.Sub(a.Cut(0, min(a.Size(), 1), a.Size()), a.Cut(0, 0, max(a.Size()-1, 0)))
	},
	"vander(x, N=None, increasing=False)": func(c *call) any {
		x := c.Array("x")
		shape := []int{x.Size(), c.IntOr("N", x.Size())}
		factors := padWith(c, broadcast(expand(x, 1), shape), 1, 1, 0, ndarray.Int(1), ndarray.Int(1)).Cut(1, 0, shape[1])
		powers := c.Accumulate(ndarray.Multiply, factors, ndarray.Promote(x.Type, ndarray.Int64), 1)
		if !c.Bool("increasing") {
			return powers.Flip(1).Clone()
		}
		return powers
	},
	"polyval(p, x)": func(c *call) any {
		x, coefficients := c.Array("x"), c.Array("p")
		y := ndarray.Zeros(x.Shape, x.Type)
		for i := range coefficients.Len(0) {
			y = c.Add(c.Mul(y, x), coefficients.At(0, i))
		}
		return y
	},
	"trapezoid(y, *, dx=1.0, axis=-1)": func(c *call) any {
		y, axis := c.Array("y"), c.Int("axis")
		pairs := c.Add(y.Cut(axis, 1, y.Len(axis)), y.Cut(axis, 0, y.Len(axis)-1))
		return c.Sum(c.Div(c.Mul(c.Weak("dx"), pairs), ndarray.Float(2)), axis)
	},
	"sinc(x)": func(c *call) any {
		x := c.Mul(ndarray.Float(math.Pi), c.Array("x"))
		x = c.Where(x, x, ndarray.Float(0x1p-52))
		return c.Div(c.Math(tensor.Sin, x), x)
	},
	"hanning(M)":  cosineWindow(0.5, 0.5),
	"hamming(M)":  cosineWindow(0.54, 0.46),
	"blackman(M)": cosineWindow(0.42, 0.5, 0.08),
	"bartlett(M)": window(func(c *call, n, last array) array {
		return c.Sub(ndarray.Int(1), c.Div(c.Map(ndarray.Absolute, n), last))
	}),
}
