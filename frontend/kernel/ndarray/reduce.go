package ndarray

import (
	"math"
	"slices"

	"github.com/alkaid-build/alkaid/graph/tensor"
)

// AllAxes lists every axis of a.
func (a Array) AllAxes() []int {
	axes := make([]int, a.Rank())
	for i := range axes {
		axes[i] = i
	}
	return axes
}

// Rows returns a with the given axes flattened into one last axis.
func (a Array) Rows(axes []int) Array {
	axes = slices.Sorted(slices.Values(tensor.Axes(axes, a.Rank())))
	kept := slices.DeleteFunc(a.AllAxes(), func(axis int) bool { return slices.Contains(axes, axis) })
	moved := a.View(a.Transpose(slices.Concat(kept, axes)...))
	return moved.Shaped(append(slices.Clone(moved.Shape[:len(kept)]), tensor.Size(moved.Shape[len(kept):]))...)
}

// Identity returns the value that reducing nothing gives, if there is one.
func (u *Ufunc) Identity() (Array, bool) {
	switch u {
	case Add, BitwiseOr, BitwiseXor, LogicalOr, LogicalXor:
		return Int(0), true
	case Multiply, LogicalAnd:
		return Int(1), true
	}
	return Of(Int(-1).Array, Int64), u == BitwiseAnd
}

// ReductionType returns the type in which u reduces values of t.
func (u *Ufunc) ReductionType(t DType) DType {
	switch {
	case u == Add || u == Multiply:
		return t.Accumulator()
	case u.class == logical:
		return Bool
	case u.class == dividing:
		return t.Strong().Inexact()
	}
	return t.Strong()
}

// Reduce is ufunc.reduce in type t.
func (o *Ops) Reduce(u *Ufunc, a Array, t DType, axes []int) Array {
	a = o.Cast(a, t)
	o.Spend(setupSteps + 2*a.Size())
	if u == Add {
		return o.sum(a, axes)
	}
	rows := a.Rows(axes)
	identity, hasIdentity := u.Identity()
	switch {
	case rows.Len(-1) == 0 && !hasIdentity:
		tensor.Failf("cannot take the %s of no elements", u.Name)
	case rows.Len(-1) == 0:
		return o.Cast(identity.View(identity.Broadcast(rows.Shape[:rows.Rank()-1])), t).Clone()
	case a.IsComplex():
	case u == Minimum || u == Maximum || hasIdentity && t.In(Whole):
		p := u.plan(t, t)
		out := o.Builder.Reduce(p.op, p.precision(), rows.Array, -1)
		if p.wraps {
			return o.wrap(out, t)
		}
		return Of(out, t)
	}
	return o.Accumulate(u, rows, t, -1).At(-1, -1).Clone()
}

func (o *Ops) sum(a Array, axes []int) Array {
	// NumPy walks memory in order, which decides how floats round.
	order := a.memoryOrder()
	if len(axes) == a.Rank() && !a.Type.In(Whole) {
		a = a.View(a.Transpose(order...))
	} else if len(axes) == 1 && order[len(order)-1] == tensor.Axis(axes[0], a.Rank()) {
		a, axes = a.View(a.MoveAxis(axes[0], -1)), []int{-1}
	}
	p := a.Type.Precision()
	re := o.Builder.Sum(p, a.Array, axes...)
	if a.IsComplex() {
		return Complex(re, o.Builder.Sum(p, a.Imag().Array, axes...), a.Type)
	}
	return o.wrap(re, a.Type)
}

// Sum adds along axes, in NumPy's default type.
func (o *Ops) Sum(a Array, axes ...int) Array { return o.Reduce(Add, a, a.Type.Accumulator(), axes) }

// Mean is np.mean along axes.
func (o *Ops) Mean(a Array, axes ...int) Array {
	t := a.Type.Strong()
	if t.In(Whole) {
		t = Int64 // which, unlike float64, leaves the order of the sum free
		a.Type = t
	}
	return o.Div(o.Reduce(Add, a, t, axes), Int(a.Rows(axes).Len(-1)))
}

// Accumulate is ufunc.accumulate in type t.
func (o *Ops) Accumulate(u *Ufunc, a Array, t DType, axis int) Array {
	a = o.Cast(a, t)
	if a.Len(axis) == 0 {
		return a.Clone()
	}
	totals := []Array{a.At(axis, 0)}
	for i := 1; i < a.Len(axis); i++ {
		totals = append(totals, o.Map(u, totals[i-1], a.At(axis, i)))
	}
	return o.Stack(axis, totals...)
}

// MatMul is np.matmul.
func (o *Ops) MatMul(x, y Array) Array {
	return o.contract([]Array{x, y}, func(p tensor.Precision, parts []tensor.Array) tensor.Array {
		return o.Builder.MatMul(p, parts[0], parts[1])
	})
}

// Einsum is np.einsum.
func (o *Ops) Einsum(subscripts string, operands ...Array) Array {
	return o.contract(operands, func(p tensor.Precision, parts []tensor.Array) tensor.Array {
		return o.Builder.Einsum(p, subscripts, parts...)
	})
}

// contract applies a function that is linear in each operand.
func (o *Ops) contract(operands []Array, f func(tensor.Precision, []tensor.Array) tensor.Array) Array {
	if at := slices.IndexFunc(operands, Array.IsComplex); at >= 0 {
		with := func(part Array) Array {
			return o.contract(slices.Replace(slices.Clone(operands), at, at+1, part), f)
		}
		re, im := with(operands[at].Real()), with(operands[at].Imag())
		if !re.IsComplex() {
			return Complex(re.Array, im.Array, Complex128)
		}
		return Complex(o.Sub(re.Real(), im.Imag()).Array, o.Add(re.Imag(), im.Real()).Array, Complex128)
	}
	t, parts, read := Common(operands...), make([]tensor.Array, len(operands)), 1.0
	for i, a := range operands {
		parts[i], read = a.Array, read*float64(a.Size())
		o.Spend(a.Size())
	}
	out := f(t.Precision(), parts)
	o.Spend(setupSteps + int(min(math.Sqrt(read*float64(out.Size())), tensor.MaxOperations))) // the products of a matrix multiplication
	return o.wrap(out, t)
}
