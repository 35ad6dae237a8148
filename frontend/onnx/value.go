package onnx

import (
	"slices"

	"github.com/alkaid-build/alkaid/graph/num"
	"github.com/alkaid-build/alkaid/graph/tensor"
)

// longestChain bounds the steps that a value carries, and so the work of moving it.
const longestChain = 24

// value is an ONNX tensor: base, passed through steps in order.
type value struct {
	base  tensor.Array
	steps []step
	dtype dataType
	// fixed says that base holds integers, a quantiser's codes or exact sums.
	fixed bool
	// requantize, on the result of a QuantizeLinear, redoes it within a Clip's limits.
	requantize func(low, high tensor.Array) *value
	applied    *tensor.Array
}

// step is a monotone elementwise operation with a constant: Add, Mul, Div, Min,
// Max, or a function that never falls.
type step struct {
	op        tensor.Op // unset if rising is set
	precision tensor.Precision
	operand   tensor.Array // compact, and of the value's rank
	rising    func(x, operand tensor.Array) tensor.Array
}

func newValue(a tensor.Array, dtype dataType) *value {
	return &value{base: a, dtype: dtype, fixed: !dtype.isFloat()}
}

func fixedValue(a tensor.Array, dtype dataType) *value {
	return &value{base: a, dtype: dtype, fixed: true}
}

// with returns a value like v, but for its base and steps.
func (v *value) with(base tensor.Array, steps []step) *value {
	return &value{base: base, steps: steps, dtype: v.dtype, fixed: v.fixed}
}

// isExact reports whether v is fixed point, with no float rounding since its base.
func (v *value) isExact() bool { return v.fixed && v.roundings() == 0 }

// roundings counts the steps that may round.
func (v *value) roundings() (count int) {
	for _, s := range v.steps {
		if s.precision != tensor.Exact && s.op != tensor.Min && s.op != tensor.Max {
			count++
		}
	}
	return count
}

func scalar(v float64) tensor.Array { return tensor.Of(tensor.Float(v)) }

func every(a tensor.Array, holds func(tensor.Scalar) bool) bool {
	for at := range a.Positions() {
		if !holds(a.Data[at]) {
			return false
		}
	}
	return true
}

func isOne(s tensor.Scalar) bool      { return s.Same(tensor.Int(1)) }
func isPositive(s tensor.Scalar) bool { return s.Float64() > 0 }

func isFinite(s tensor.Scalar) bool {
	_, finite := s.Fixed()
	return finite
}

func isWhole(s tensor.Scalar) bool {
	_, whole := s.Integer()
	return whole
}

func isPowerOfTwo(s tensor.Scalar) bool {
	v, finite := s.Fixed()
	return finite && v.Reduce().Mant.Abs().Is(1)
}

// compact returns a constant at the given rank, with size 1 along every axis
// that it does not vary on.
func compact(a tensor.Array, rank int) tensor.Array {
	if a.Size() == 0 {
		a = scalar(1)
	}
	for a.Rank() < rank {
		a = a.Expand(0)
	}
	for axis, size := range a.Shape {
		first := a.Slice(axis, 0, 1, 1)
		if size == 1 || a.Strides[axis] == 0 || slices.EqualFunc(a.Flat(), first.Broadcast(a.Shape).Flat(), tensor.Scalar.Same) {
			a = first
		}
	}
	return a
}

// apply is Builder.Map within the budget.
func (r *reader) apply(op tensor.Op, p tensor.Precision, args ...tensor.Array) tensor.Array {
	var shape []int
	for _, a := range args {
		shape = tensor.BroadcastShape(shape, a.Shape)
	}
	r.reserve(shape)
	return r.Map(op, p, args...)
}

// array returns v with its steps applied.
func (r *reader) array(v *value) tensor.Array {
	if v.applied == nil {
		a := v.base
		for _, s := range v.steps {
			if s.rising != nil {
				a = s.rising(a, s.operand)
			} else {
				a = r.apply(s.op, s.precision, a, s.operand)
			}
		}
		v.applied = &a
	}
	return *v.applied
}

// settled returns v with no steps left.
func (r *reader) settled(v *value) *value {
	return &value{base: r.array(v), dtype: v.dtype, fixed: v.isExact()}
}

func (r *reader) push(v *value, s step) *value {
	if len(v.steps) == longestChain {
		v = r.settled(v)
	}
	shape := tensor.BroadcastShape(v.base.Shape, s.operand.Shape)
	steps := append(slices.Clone(v.steps), s)
	for i := range steps {
		if i == len(v.steps) || len(shape) > v.base.Rank() {
			steps[i].operand = compact(steps[i].operand, len(shape))
		}
	}
	return v.with(v.base.Broadcast(shape), steps)
}

// then returns v after one more step, in the framework's precision. A shift of a
// fixed-point value stays exact however wide that is.
func (r *reader) then(v *value, op tensor.Op, operand tensor.Array) *value {
	if op == tensor.Sub {
		op, operand = tensor.Add, r.apply(tensor.Neg, tensor.Exact, operand)
	}
	shifts := (op == tensor.Mul || op == tensor.Div) && every(operand, isPowerOfTwo)
	if shifts && op == tensor.Div {
		op, operand = tensor.Mul, r.apply(tensor.Div, tensor.Float64, scalar(1), operand)
	}
	if (op == tensor.Mul && every(operand, isOne) || op == tensor.Add && every(operand, tensor.Scalar.IsZero)) &&
		slices.Equal(tensor.BroadcastShape(v.base.Shape, operand.Shape), v.base.Shape) {
		return v
	}
	s := step{op: op, precision: v.dtype.precision(), operand: operand}
	if v.isExact() && shifts {
		s.precision = tensor.Exact
	}
	return r.push(v, s)
}

// move rearranges v's elements with f, and its steps' operands along with them.
func (r *reader) move(v *value, f func(tensor.Array) tensor.Array) *value {
	moved := v.with(f(v.base), slices.Clone(v.steps))
	for i, s := range v.steps {
		operand := tensor.Of(s.operand.Data[s.operand.Offset])
		if s.operand.Size() > 1 {
			operand = f(s.operand.Broadcast(r.reserve(v.base.Shape)))
		}
		moved.steps[i].operand = compact(operand, moved.base.Rank())
	}
	return moved
}

func (r *reader) reshape(v *value, shape ...int) *value {
	return r.move(v, func(a tensor.Array) tensor.Array { return a.Reshape(shape...) })
}

// scales reports whether s commutes with multiplying by a positive number.
func (s step) scales() bool {
	if s.op == tensor.Max {
		return every(s.operand, tensor.Scalar.IsZero)
	}
	return (s.op == tensor.Mul || s.op == tensor.Div) && every(s.operand, isPositive) && every(s.operand, isFinite)
}

// isCoded reports whether v is nothing but fixed-point codes times a scale.
func (v *value) isCoded() bool {
	return v.isExact() || v.fixed && !slices.ContainsFunc(v.steps, func(s step) bool { return s.precision != tensor.Exact && !s.scales() })
}

// factor returns v as codes times a positive scale that does not vary along the
// given axes. The scale is compact and unrounded.
func (r *reader) factor(v *value, axes ...int) (codes, scale tensor.Array) {
	first := len(v.steps)
	for first > 0 && v.steps[first-1].scales() {
		first--
	}
	codes, scale = r.array(v.with(v.base, v.steps[:first])), compact(scalar(1), v.base.Rank())
	for _, s := range v.steps[first:] {
		switch s.op {
		case tensor.Max:
			codes = r.apply(tensor.Max, tensor.Exact, codes, s.operand)
		case tensor.Mul:
			scale = r.apply(tensor.Mul, tensor.Exact, scale, s.operand)
		default:
			scale = r.apply(tensor.Div, tensor.Float64, scale, s.operand)
		}
	}
	if varies(scale, axes) {
		return r.apply(tensor.Mul, tensor.Exact, codes, scale), compact(scalar(1), v.base.Rank())
	}
	return codes, scale
}

func varies(operand tensor.Array, axes []int) bool {
	return slices.ContainsFunc(axes, func(axis int) bool { return operand.Shape[tensor.Axis(axis, operand.Rank())] > 1 })
}

// scaled returns an exact sum times a scale, rounded once.
func (r *reader) scaled(sum, scale tensor.Array, dtype dataType) *value {
	if !dtype.isFloat() {
		return r.wrapped(r.apply(tensor.Mul, tensor.Exact, sum, scale), dtype)
	}
	return r.then(fixedValue(sum, dtype), tensor.Mul, scale)
}

// wrapped returns integers as their type holds them.
func (r *reader) wrapped(a tensor.Array, dtype dataType) *value {
	return newValue(r.Quantize(a, num.Quantizer{Format: integerFormats[dtype]}), dtype)
}

// extreme returns the Max or Min of v along axes, as reduce computes it with
// their dimensions kept. Steps are monotone, so it works on the base beneath them.
func (r *reader) extreme(v *value, op tensor.Op, axes []int, reduce func(tensor.Op, tensor.Array) tensor.Array) *value {
	if slices.ContainsFunc(v.steps, func(s step) bool { return varies(s.operand, axes) }) {
		v = r.settled(v)
	}
	falls := scalar(0)
	for _, s := range v.steps {
		if s.op == tensor.Mul || s.op == tensor.Div {
			falls = r.apply(tensor.Xor, tensor.Exact, falls, r.apply(tensor.Less, tensor.Exact, s.operand, scalar(0)))
		}
	}
	base := reduce(op, v.base)
	if !every(falls, tensor.Scalar.IsZero) {
		base = r.apply(tensor.Where, tensor.Exact, falls, reduce(tensor.Min+tensor.Max-op, v.base), base)
	}
	return v.with(base, v.steps)
}
