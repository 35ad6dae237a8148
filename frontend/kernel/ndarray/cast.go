package ndarray

import (
	"github.com/alkaid-build/alkaid/graph/num"
	"github.com/alkaid-build/alkaid/graph/tensor"
)

// Format returns the values that an integer type stores.
func (t DType) Format() num.Format { return num.Format{Signed: !t.In(Unsigned), Bits: t.Bits()} }

// Cast is astype, except that it returns a itself if the type is already right.
func (o *Ops) Cast(a Array, to DType) Array {
	switch {
	case a.Type == to:
		return a
	case to.In(Complexes):
		return Complex(o.Cast(a.Real(), Float64).Array, o.Cast(a.Imag(), Float64).Array, to)
	case a.IsComplex() && to.In(Bools):
		return o.Cast(o.Map(NotEqual, a, Int(0)), to)
	case a.IsComplex():
		tensor.Failf("converting complex values to %s would drop their imaginary parts; use .real", to)
	}
	o.Spend(a.Size())
	out := a.Copy()
	for i, s := range out.Data {
		out.Data[i] = o.Convert(Number{s, a.Type}, to).Scalar
	}
	return Of(out, to)
}

// Convert is Cast for one real number.
func (o *Ops) Convert(n Number, to DType) Number {
	s, from := n.Scalar, n.Type
	switch {
	case from == to:
	case to.In(Bools):
		s = o.Truth(n)
	case to == Float32 && (s.IsConst() || !from.In(Bools|Int8|Uint8|Int16|Uint16)):
		s = o.Builder.Apply(tensor.Cast, tensor.Float32, s)
	case to.In(Floats):
		if s.IsConst() {
			s = tensor.Float(s.Float64())
		}
	default:
		if !from.In(Whole) {
			s = whole(o.Builder.Apply(tensor.Trunc, tensor.Float64, s))
		}
		if to.In(wrapping) && Promote(from.Strong(), to) != to || from == Uint64 && to == Int64 {
			s = o.Builder.Apply(tensor.Quantize, tensor.Exact, s, wrapper(to))
		}
	}
	return Number{s, to}
}

// whole turns a float constant with no fraction into an integer.
func whole(s tensor.Scalar) tensor.Scalar {
	if !s.IsConst() {
		return s
	}
	v, ok := s.Integer()
	if !ok {
		tensor.Failf("cannot convert %s to an integer", s)
	}
	return tensor.Integer(v)
}

func wrapper(t DType) tensor.Scalar { return tensor.Quantizer(num.Quantizer{Format: t.Format()}) }

// CheckFits refuses a Python int that a sized type cannot hold, as NumPy does.
func CheckFits(n Number, t DType) {
	if n.Type != PyInt || !t.In(wrapping) {
		return
	}
	if v, isConst := n.Integer(); isConst && !t.Format().Codes().Contains(v) {
		tensor.Failf("Python integer %s is out of bounds for %s", v, t)
	}
}

// Truth returns 1 if n is not zero, and 0 otherwise.
func (o *Ops) Truth(n Number) tensor.Scalar {
	if n.Type.In(Bools) {
		return n.Scalar
	}
	return o.Not(o.Builder.Apply(tensor.Equal, tensor.Exact, n.Scalar, tensor.Scalar{}))
}

// Not negates a truth value.
func (o *Ops) Not(s tensor.Scalar) tensor.Scalar {
	return o.Builder.Apply(tensor.Xor, tensor.Exact, s, tensor.Int(1))
}

// Both is the conjunction of two truth values.
func (o *Ops) Both(x, y tensor.Scalar) tensor.Scalar { return o.connect(tensor.And, x, y) }

// Either is the disjunction of two truth values.
func (o *Ops) Either(x, y tensor.Scalar) tensor.Scalar { return o.connect(tensor.Or, x, y) }

func (o *Ops) connect(op tensor.Op, x, y tensor.Scalar) tensor.Scalar {
	if y.IsConst() {
		x, y = y, x
	}
	switch {
	case !x.IsConst():
		return o.Builder.Apply(op, tensor.Exact, x, y)
	case x.IsZero() == (op == tensor.And):
		return x
	}
	return y
}

// Choose returns x if cond holds, and y otherwise.
func (o *Ops) Choose(cond, x, y tensor.Scalar) tensor.Scalar {
	return o.Builder.Apply(tensor.Where, tensor.Exact, cond, x, y)
}

// Where is np.where.
func (o *Ops) Where(cond, x, y Array) Array {
	t := Promote(x.Type.promotable(), y.Type.promotable()).Strong()
	c, x, y := o.Cast(cond, Bool).Array, o.Cast(x, t), o.Cast(y, t)
	re := o.elementwise(tensor.Where, tensor.Exact, c, x.Array, y.Array)
	if x.IsComplex() {
		return Complex(re, o.elementwise(tensor.Where, tensor.Exact, c, x.Imag().Array, y.Imag().Array), t)
	}
	return Of(re, t)
}

// promotable returns one type to stand for t.
func (t DType) promotable() DType {
	if t.single() {
		return t
	}
	return t.Strong()
}

// elementwise is Builder.Map with its work counted.
func (o *Ops) elementwise(op tensor.Op, p tensor.Precision, args ...tensor.Array) tensor.Array {
	const overhead = 90
	var shape []int
	for _, a := range args {
		shape = tensor.BroadcastShape(shape, a.Shape)
	}
	o.Spend(overhead + tensor.Size(shape)*weight(op))
	return o.Builder.Map(op, p, args...)
}

// weight is the steps that one operation counts for.
func weight(op tensor.Op) int {
	if op > tensor.Sqrt || op == tensor.Pow {
		return 16
	}
	return 2
}

// wrap brings exact results into the range of their type.
func (o *Ops) wrap(a tensor.Array, t DType) Array {
	switch {
	case t.In(wrapping):
		a = o.elementwise(tensor.Quantize, tensor.Exact, a, tensor.Of(wrapper(t)))
	case t == Bool:
		a = o.elementwise(tensor.Less, tensor.Exact, tensor.Of(tensor.Scalar{}), a)
	}
	return Of(a, t)
}
