package ndarray

import (
	"github.com/alkaid-build/alkaid/graph/tensor"
)

// class is how a universal function treats types.
type class uint8

const (
	arithmetic class = iota // in the common type, and may overflow it
	bounded                 // in the common type, which holds every result
	dividing                // whole numbers become float64
	floating                // whole numbers become the smallest float that holds them
	rounding                // leaves whole numbers alone
	comparing
	logical
)

// Ufunc is one of NumPy's elementwise functions.
type Ufunc struct {
	Name  string
	Arity int

	op      tensor.Op
	class   class
	onBools tensor.Op // the operation if all operands are bools; Source if they become int8
	swap    bool      // the operands
	negate  bool      // a truth result
	// compose, if set, defines the function by others.
	compose func(o *Ops, x, y Array) Array
}

// The universal functions that operators and other functions are built on.
var (
	Add          = &Ufunc{Name: "add", Arity: 2, op: tensor.Add, onBools: tensor.Or}
	Subtract     = &Ufunc{Name: "subtract", Arity: 2, op: tensor.Sub}
	Multiply     = &Ufunc{Name: "multiply", Arity: 2, op: tensor.Mul, onBools: tensor.And}
	Divide       = &Ufunc{Name: "divide", Arity: 2, op: tensor.Div, class: dividing}
	FloorDivide  = &Ufunc{Name: "floor_divide", Arity: 2, op: tensor.FloorDiv}
	Remainder    = &Ufunc{Name: "remainder", Arity: 2, op: tensor.Mod, class: bounded}
	Power        = &Ufunc{Name: "power", Arity: 2, op: tensor.Pow}
	Negative     = &Ufunc{Name: "negative", Arity: 1, op: tensor.Neg}
	Absolute     = &Ufunc{Name: "absolute", Arity: 1, op: tensor.Abs, onBools: tensor.Abs}
	Sign         = &Ufunc{Name: "sign", Arity: 1, op: tensor.Sign, class: bounded}
	Minimum      = &Ufunc{Name: "minimum", Arity: 2, op: tensor.Min, class: bounded, onBools: tensor.And}
	Maximum      = &Ufunc{Name: "maximum", Arity: 2, op: tensor.Max, class: bounded, onBools: tensor.Or}
	BitwiseAnd   = &Ufunc{Name: "bitwise_and", Arity: 2, op: tensor.And, class: bounded, onBools: tensor.And}
	BitwiseOr    = &Ufunc{Name: "bitwise_or", Arity: 2, op: tensor.Or, class: bounded, onBools: tensor.Or}
	BitwiseXor   = &Ufunc{Name: "bitwise_xor", Arity: 2, op: tensor.Xor, class: bounded, onBools: tensor.Xor}
	LeftShift    = &Ufunc{Name: "left_shift", Arity: 2, op: tensor.Shl}
	RightShift   = &Ufunc{Name: "right_shift", Arity: 2, op: tensor.Shr, class: bounded}
	Less         = &Ufunc{Name: "less", Arity: 2, op: tensor.Less, class: comparing}
	LessEqual    = &Ufunc{Name: "less_equal", Arity: 2, op: tensor.LessEqual, class: comparing}
	Greater      = &Ufunc{Name: "greater", Arity: 2, op: tensor.Less, class: comparing, swap: true}
	GreaterEqual = &Ufunc{Name: "greater_equal", Arity: 2, op: tensor.LessEqual, class: comparing, swap: true}
	Equal        = &Ufunc{Name: "equal", Arity: 2, op: tensor.Equal, class: comparing}
	NotEqual     = &Ufunc{Name: "not_equal", Arity: 2, op: tensor.Equal, class: comparing, negate: true}
	IsNaN        = &Ufunc{Name: "isnan", Arity: 1, op: tensor.IsNaN, class: comparing}
	LogicalAnd   = &Ufunc{Name: "logical_and", Arity: 2, op: tensor.And, class: logical}
	LogicalOr    = &Ufunc{Name: "logical_or", Arity: 2, op: tensor.Or, class: logical}
	LogicalXor   = &Ufunc{Name: "logical_xor", Arity: 2, op: tensor.Xor, class: logical}
	Floor        = &Ufunc{Name: "floor", Arity: 1, op: tensor.Floor, class: rounding}
	Ceil         = &Ufunc{Name: "ceil", Arity: 1, op: tensor.Ceil, class: rounding}
	Trunc        = &Ufunc{Name: "trunc", Arity: 1, op: tensor.Trunc, class: rounding}
)

// Function returns the universal function of a float operation, such as tensor.Sin.
func Function(op tensor.Op) *Ufunc {
	return &Ufunc{Name: op.String(), Arity: op.Arity(), op: op, class: floating}
}

// Composed returns a universal function that is defined by others. With one
// operand, y is x.
func Composed(name string, arity int, f func(o *Ops, x, y Array) Array) *Ufunc {
	return &Ufunc{Name: name, Arity: arity, compose: f}
}

// plan is how a function is computed for given operand types.
type plan struct {
	op      tensor.Op
	operand DType // what operands are converted to; 0 leaves them
	result  DType
	wraps   bool
}

func (u *Ufunc) planSingle(x, y DType) plan {
	t := Promote(x, y)
	p := plan{op: u.op}
	switch {
	case u.class == logical:
		return plan{op: u.op, operand: Bool, result: Bool}
	case u.class == comparing:
		if p.result = Bool; t.In(Weak) {
			p.result = PyBool
		} else if t == Float32 {
			p.operand = t
		}
		return p
	case u.op >= tensor.And && u.op <= tensor.Shr && !t.In(Whole):
		tensor.Failf("%s needs whole numbers, not %s and %s; convert with astype(int) or int()", u.Name, x, y)
	case !t.In(Whole) || u.class == rounding:
	case u.class == dividing || u.class == floating:
		t = u.floatFor(t)
	case t == PyBool && (u.op < tensor.And || u.op > tensor.Xor):
		t = PyInt
	case t == Bool && (u.op == tensor.Sub || u.op == tensor.Neg):
		tensor.Failf("NumPy has no %s of bools; use ^ or ~, or astype(int)", u.Name)
	case t == Bool && u.onBools == tensor.Source:
		t = Int8
	case t == Bool:
		p.op = u.onBools
	}
	if p.result, p.wraps = t, u.class == arithmetic && t.In(wrapping); t == Float32 {
		p.operand = t
	}
	return p
}

func (u *Ufunc) floatFor(t DType) DType {
	switch {
	case t.In(Weak):
		return PyFloat
	case u.class == dividing || t.Bits() > 16:
		return Float64
	case t.Bits() == 8:
		tensor.Failf("NumPy computes %s of %s in float16, which is not supported; convert with astype(float) first", u.Name, t)
	}
	return Float32
}

// plan covers every type that the operands may have, if one computation serves for all.
func (u *Ufunc) plan(x, y DType) plan {
	if x.single() && y.single() {
		return u.planSingle(x, y)
	}
	return u.planMixed(x, y)
}

func (u *Ufunc) planMixed(x, y DType) (all plan) {
	for a := range x.Each() {
		for b := range y.Each() {
			if u.Arity == 1 {
				b = a
			}
			p := u.planSingle(a, b)
			if p.op != u.op && u.op != tensor.Add { // only a sum of bools differs from that of ints
				p.op = u.op
			}
			if all.result != 0 && (p.op != all.op || p.operand != all.operand || (p.wraps || all.wraps) && p.result != all.result) {
				tensor.Failf("the result of %s depends on whether a run-time condition left a value as %s; "+
					"give it one type on every path, as with int()", u.Name, x|y)
			}
			p.result |= all.result
			all = p
		}
	}
	return all
}

// precision is that of the operation itself.
func (p plan) precision() tensor.Precision { return p.result.Precision() }

// checkConstants raises the errors that Python and NumPy raise for these operands.
func (p plan) checkConstants(x, y Number) {
	if p.result.In(wrapping) {
		CheckFits(x, p.result)
		CheckFits(y, p.result)
	}
	switch p.op {
	case tensor.Div, tensor.FloorDiv, tensor.Mod:
		if p.result.In(Weak) && y.IsZero() {
			tensor.Failf("division by zero")
		}
	case tensor.Pow:
		if p.result.In(Whole) && y.IsConst() && y.Float64() < 0 {
			tensor.Failf("NumPy does not allow integers to negative integer powers; use a float base, such as 2.0")
		}
	case tensor.Shl, tensor.Shr:
		if y.IsConst() && y.Float64() < 0 {
			tensor.Failf("negative shift count")
		}
	}
}

// Apply is Map for real scalars. With one operand, y must be x.
func (o *Ops) Apply(u *Ufunc, x, y Number) Number {
	if u.compose != nil {
		return u.compose(o, x.Array(), y.Array()).Number()
	}
	if u == Power && x.Type.In(PyInt|PyBool) && y.Type == PyInt && y.IsConst() && y.Float64() < 0 {
		x = o.Convert(x, PyFloat)
	}
	p := u.plan(x.Type, y.Type)
	if p.checkConstants(x, y); u.class == rounding && x.Type.In(Whole) {
		return x
	}
	if p.operand != 0 {
		x, y = o.Convert(x, p.operand), o.Convert(y, p.operand)
	}
	if u.swap {
		x, y = y, x
	}
	operands := [2]tensor.Scalar{x.Scalar, y.Scalar}
	s := o.Builder.Apply(p.op, p.precision(), operands[:u.Arity]...)
	o.Spend(weight(p.op) + width(s))
	if u.negate {
		s = o.Not(s)
	} else if p.wraps {
		s = o.Builder.Apply(tensor.Quantize, tensor.Exact, s, wrapper(p.result))
	}
	return Number{s, p.result}
}

// width is the extra steps that a result counts for: a node, or a long integer.
func width(s tensor.Scalar) int {
	if !s.IsConst() {
		return 0
	}
	v, _ := s.Fixed()
	return v.Mant.BitLen() / 16
}

// Map applies a universal function to arrays, broadcast together. The result is
// weak only if all operands are.
func (o *Ops) Map(u *Ufunc, operands ...Array) Array {
	x, y := operands[0], operands[len(operands)-1]
	switch {
	case u.compose != nil:
		return u.compose(o, x, y)
	case u.class != logical && (x.IsComplex() || y.IsComplex()):
		return o.mapComplex(u, x, y)
	case x.Rank() == 0 && y.Rank() == 0 && !x.IsComplex() && !y.IsComplex():
		return o.Apply(u, x.Number(), y.Number()).Array()
	case u.class == rounding && x.Type.In(Whole):
		return x.Clone()
	}
	p := u.plan(x.Type, y.Type)
	if x.Size() > 0 && y.Size() > 0 {
		p.checkConstants(Number{x.Data[x.Offset], x.Type}, Number{y.Data[y.Offset], y.Type})
	}
	if p.operand != 0 {
		x, y = o.Cast(x, p.operand), o.Cast(y, p.operand)
	}
	if u.swap {
		x, y = y, x
	}
	out := o.elementwise(p.op, p.precision(), []tensor.Array{x.Array, y.Array}[:u.Arity]...)
	if u.negate {
		out = o.elementwise(tensor.Xor, tensor.Exact, out, tensor.Of(tensor.Int(1)))
	} else if p.wraps {
		return o.wrap(out, p.result)
	}
	return Of(out, p.result.Strong())
}

// Invert is the ~ operator.
var Invert = Composed("invert", 1, func(o *Ops, x, _ Array) Array {
	switch {
	case x.Type == Bool:
		return o.Map(BitwiseXor, x, Of(tensor.Of(tensor.Int(1)), Bool))
	case !x.Type.In(Whole):
		tensor.Failf("~ needs whole numbers, not %s; convert with astype(int) or int()", x.Type)
	case !x.Type.single() && x.Type&(Bool|Unsigned) != 0:
		tensor.Failf("the result of ~ depends on whether a run-time condition left a value as %s; use not, or int()", x.Type)
	case x.Type.In(Unsigned):
		return o.Map(BitwiseXor, x, Of(tensor.Of(tensor.Integer(x.Type.Format().Codes().Hi)), x.Type))
	}
	return o.Map(BitwiseXor, x, Int(-1))
})

// Add returns x + y.
func (o *Ops) Add(x, y Array) Array { return o.Map(Add, x, y) }

// Sub returns x - y.
func (o *Ops) Sub(x, y Array) Array { return o.Map(Subtract, x, y) }

// Mul returns x * y.
func (o *Ops) Mul(x, y Array) Array { return o.Map(Multiply, x, y) }

// Div returns x / y.
func (o *Ops) Div(x, y Array) Array { return o.Map(Divide, x, y) }

// Math applies a float operation, such as tensor.Sin.
func (o *Ops) Math(op tensor.Op, operands ...Array) Array { return o.Map(Function(op), operands...) }

// Round is np.round.
func (o *Ops) Round(x Array, decimals int) Array {
	switch {
	case x.IsComplex():
		return Complex(o.Round(x.Real(), decimals).Array, o.Round(x.Imag(), decimals).Array, x.Type)
	case x.Type.In(Whole) && decimals >= 0:
		return x.Clone()
	case decimals == 0:
		return o.Math(tensor.Rint, x)
	}
	scale := o.Map(Power, Float(10), Int(max(decimals, -decimals)))
	if decimals > 0 {
		return o.Div(o.Math(tensor.Rint, o.Mul(x, scale)), scale)
	}
	return o.Cast(o.Mul(o.Math(tensor.Rint, o.Div(x, scale)), scale), x.Type.promotable())
}

// Positive is the unary + operator.
var Positive = Composed("positive", 1, func(o *Ops, x, _ Array) Array {
	if x.Type == PyBool {
		x.Type = PyInt
	}
	return x.Clone()
})
