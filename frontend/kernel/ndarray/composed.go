package ndarray

import (
	"math"

	"github.com/alkaid-build/alkaid/graph/tensor"
)

// Inexact converts whole numbers to the float type that functions such as sin use.
func (o *Ops) Inexact(x Array) Array {
	if !x.Type.In(Whole) {
		return x
	}
	return o.Cast(x, (&Ufunc{Name: "this function", class: floating}).floatFor(x.Type.promotable()))
}

// The universal functions that both NumPy and the math module have.
var (
	IsInf = Composed("isinf", 1, func(o *Ops, x, _ Array) Array {
		return o.Map(Equal, o.Map(Absolute, x), Float(math.Inf(1)))
	})
	IsFinite = Composed("isfinite", 1, func(o *Ops, x, _ Array) Array {
		return o.Map(Less, o.Map(Absolute, x), Float(math.Inf(1)))
	})
	Degrees = Composed("degrees", 1, func(o *Ops, x, _ Array) Array { return o.Mul(o.Inexact(x), Float(180/math.Pi)) })
	Radians = Composed("radians", 1, func(o *Ops, x, _ Array) Array { return o.Mul(o.Inexact(x), Float(math.Pi/180)) })
	Ldexp   = Composed("ldexp", 2, func(o *Ops, x, y Array) Array {
		x = o.Inexact(x)
		return o.Cast(o.Mul(x, o.Math(tensor.Exp2, o.Cast(y, Float64))), x.Type)
	})
	// Fmod is the remainder with the sign of the dividend.
	Fmod = Composed("fmod", 2, func(o *Ops, x, y Array) Array {
		t := Promote(x.Type.promotable(), y.Type.promotable())
		if t.In(Whole) {
			x, y = o.Cast(x, Int64), o.Cast(y, Int64)
		}
		size := o.Map(Remainder, o.Map(Absolute, x), o.Map(Absolute, y))
		return o.Cast(o.Where(o.Map(Less, x, Int(0)), o.Map(Negative, size), size), t.Strong())
	})
	// Copysign takes a run-time zero as positive, since hardware has no -0.0.
	Copysign = Composed("copysign", 2, func(o *Ops, x, y Array) Array {
		size := o.Map(Absolute, o.Inexact(o.Cast(x, Promote(x.Type.promotable(), y.Type.promotable()))))
		return o.Where(o.Map(Signbit, y), o.Map(Negative, size), size)
	})
	Signbit = Composed("signbit", 1, func(o *Ops, x, _ Array) Array {
		negative := o.Map(Less, x, Int(0))
		for i, s := range x.Flat() {
			if s.IsZero() {
				negative.Data[i] = tensor.Bool(math.Signbit(s.Float64()))
			}
		}
		return negative
	})
)
