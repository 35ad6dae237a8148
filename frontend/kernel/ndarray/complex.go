package ndarray

import "github.com/alkaid-build/alkaid/graph/tensor"

// mapComplex writes a universal function out on real and imaginary parts.
func (o *Ops) mapComplex(u *Ufunc, x, y Array) Array {
	t := Promote(x.Type.promotable(), y.Type.promotable())
	join := func(re, im Array) Array { return Complex(re.Array, im.Array, t) }
	if u == Multiply && !x.IsComplex() {
		x, y = y, x
	}
	first, second := o.Cast(x, t), o.Cast(y, t)
	a, b, c, d := first.Real(), first.Imag(), second.Real(), second.Imag()
	switch {
	case u == Add || u == Subtract:
		return join(o.Map(u, a, c), o.Map(u, b, d))
	case u == Negative:
		return join(o.Map(u, a), o.Map(u, b))
	case u == Multiply && !y.IsComplex():
		return join(o.Mul(a, c), o.Mul(b, c))
	case u == Multiply:
		return join(o.Sub(o.Mul(a, c), o.Mul(b, d)), o.Add(o.Mul(a, d), o.Mul(b, c)))
	case u == Divide && !y.IsComplex() && t == PyComplex:
		return join(o.Div(a, c), o.Div(b, c))
	case u == Divide && !y.IsComplex(): // NumPy multiplies by the reciprocal
		scale := o.Div(Float(1), c)
		return join(o.Mul(a, scale), o.Mul(b, scale))
	case u == Divide:
		return join(o.divideComplex(a, b, c, d))
	case u == Power && y.Rank() == 0 && !y.IsComplex():
		if n, ok := y.Item().Int64(); ok && n >= 0 && n < 100 {
			return o.powerComplex(first, int(n))
		}
	case u == Absolute:
		return o.Math(tensor.Hypot, a, b)
	case u == Equal:
		return o.Map(BitwiseAnd, o.Map(u, a, c), o.Map(u, b, d))
	case u == NotEqual:
		return o.Map(BitwiseOr, o.Map(u, a, c), o.Map(u, b, d))
	case u.op == tensor.Exp:
		size := o.Map(u, a)
		return join(o.Mul(size, o.Math(tensor.Cos, b)), o.Mul(size, o.Math(tensor.Sin, b)))
	}
	tensor.Failf("this use of %s on complex values is not supported; work on .real and .imag", u.Name)
	return Array{}
}

// divideComplex is Smith's method for (a+bj) / (c+dj), in the steps of NumPy or of Python.
func (o *Ops) divideComplex(a, b, c, d Array) (re, im Array) {
	flat := o.Map(GreaterEqual, o.Map(Absolute, c), o.Map(Absolute, d))
	large, small := o.Where(flat, c, d), o.Where(flat, d, c)
	ratio := o.Div(small, large)
	size := o.Add(large, o.Mul(small, ratio))
	re = o.Where(flat, o.Add(a, o.Mul(b, ratio)), o.Add(o.Mul(a, ratio), b))
	im = o.Where(flat, o.Sub(b, o.Mul(a, ratio)), o.Sub(o.Mul(b, ratio), a))
	if a.Type == PyFloat {
		return o.Div(re, size), o.Div(im, size)
	}
	scale := o.Div(Float(1), size)
	return o.Mul(re, scale), o.Mul(im, scale)
}

func (o *Ops) powerComplex(x Array, n int) Array {
	out := Complex(tensor.Full(x.Shape, tensor.Float(1)), tensor.Of(tensor.Float(0)), x.Type)
	for ; n > 0; n, x = n/2, o.Mul(x, x) {
		if n%2 == 1 {
			out = o.Mul(out, x)
		}
	}
	return out
}

// Conjugate negates the imaginary parts.
var Conjugate = Composed("conjugate", 1, func(o *Ops, x, _ Array) Array {
	if !x.IsComplex() {
		return x.Clone()
	}
	return Complex(x.Array, o.Map(Negative, x.Imag()).Array, x.Type)
})
