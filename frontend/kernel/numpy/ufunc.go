package numpy

import (
	"math"
	"slices"
	"strings"
	"sync"

	"github.com/alkaid-build/alkaid/frontend/kernel/interp"
	"github.com/alkaid-build/alkaid/frontend/kernel/ndarray"
	"github.com/alkaid-build/alkaid/graph/tensor"
)

type ops = ndarray.Ops

// ufuncs has the universal functions by their main names.
var ufuncs = func() map[string]*ndarray.Ufunc {
	all := slices.Concat(composedUfuncs, []*ndarray.Ufunc{
		ndarray.Add, ndarray.Subtract, ndarray.Multiply, ndarray.Divide, ndarray.FloorDivide, ndarray.Remainder, ndarray.Power,
		ndarray.Negative, ndarray.Positive, ndarray.Absolute, ndarray.Sign, ndarray.Minimum, ndarray.Maximum,
		ndarray.BitwiseAnd, ndarray.BitwiseOr, ndarray.BitwiseXor, ndarray.Invert, ndarray.LeftShift, ndarray.RightShift,
		ndarray.Less, ndarray.LessEqual, ndarray.Greater, ndarray.GreaterEqual, ndarray.Equal, ndarray.NotEqual,
		ndarray.LogicalAnd, ndarray.LogicalOr, ndarray.LogicalXor, ndarray.Floor, ndarray.Ceil, ndarray.Trunc,
		ndarray.IsNaN, ndarray.IsInf, ndarray.IsFinite, ndarray.Degrees, ndarray.Radians, ndarray.Ldexp, ndarray.Fmod,
		ndarray.Copysign, ndarray.Signbit, ndarray.Conjugate, ndarray.Function(tensor.Rint),
	})
	for op := tensor.Sqrt; op < tensor.NumOps; op++ {
		if op != tensor.Erf {
			all = append(all, ndarray.Function(op))
		}
	}
	named := map[string]*ndarray.Ufunc{}
	for _, u := range all {
		named[u.Name] = u
	}
	return named
}()

var ufuncAliases = map[string]string{
	"absolute": "abs", "divide": "true_divide", "remainder": "mod", "power": "pow", "invert": "bitwise_not bitwise_invert",
	"left_shift": "bitwise_left_shift", "right_shift": "bitwise_right_shift", "trunc": "fix", "conjugate": "conj",
	"degrees": "rad2deg", "radians": "deg2rad", "arcsin": "asin", "arccos": "acos", "arctan": "atan", "arctan2": "atan2",
	"arcsinh": "asinh", "arccosh": "acosh", "arctanh": "atanh",
}

func ignoringNaN(name string, u *ndarray.Ufunc) *ndarray.Ufunc {
	return ndarray.Composed(name, 2, func(o *ops, x, y array) array {
		return o.Where(o.Map(ndarray.IsNaN, x), y, o.Where(o.Map(ndarray.IsNaN, y), x, o.Map(u, x, y)))
	})
}

var composedUfuncs = []*ndarray.Ufunc{
	ignoringNaN("fmin", ndarray.Minimum),
	ignoringNaN("fmax", ndarray.Maximum),
	ndarray.Composed("square", 1, func(o *ops, x, _ array) array {
		if x.Type == ndarray.Bool {
			x.Type = ndarray.Int8
		}
		return o.Mul(x, x)
	}),
	ndarray.Composed("fabs", 1, func(o *ops, x, _ array) array { return o.Map(ndarray.Absolute, o.Inexact(x)) }),
	ndarray.Composed("reciprocal", 1, func(o *ops, x, _ array) array { return o.Cast(o.Div(ndarray.Float(1), x), x.Type.Strong()) }),
	ndarray.Composed("logical_not", 1, func(o *ops, x, _ array) array { return o.Map(ndarray.Invert, o.Cast(x, ndarray.Bool)) }),
	ndarray.Composed("float_power", 2, func(o *ops, x, y array) array { return o.Map(ndarray.Power, o.Cast(x, ndarray.Float64), y) }),
	ndarray.Composed("heaviside", 2, func(o *ops, x, y array) array {
		x = o.Inexact(x)
		return o.Where(o.Map(ndarray.Equal, x, ndarray.Int(0)), y, o.Cast(o.Map(ndarray.Greater, x, ndarray.Int(0)), x.Type.Strong()))
	}),
	ndarray.Composed("logaddexp", 2, func(o *ops, x, y array) array {
		x, y = o.Inexact(x), o.Inexact(y)
		gap := o.Map(ndarray.Negative, o.Map(ndarray.Absolute, o.Sub(x, y)))
		return o.Add(o.Map(ndarray.Maximum, x, y), o.Math(tensor.Log1p, o.Math(tensor.Exp, gap)))
	}),
	ndarray.Composed("bitwise_count", 1, func(o *ops, x, _ array) array {
		return ndarray.Of(countBits(o, x, x.Type.Strong().Bits()).Array, ndarray.Uint8)
	}),
}

func addUfuncs(np *interp.Module) {
	for name, u := range ufuncs {
		operands := []string{"x1", "x2"}[:u.Arity]
		b := interp.NewBuiltin(name, strings.Join(operands, ", ")+", /, out=None, *, where=None, dtype=None", func(c *call) any {
			return applyUfunc(c, u, operands)
		})
		if u.Arity == 2 {
			b.Members = sync.OnceValue(func() *interp.Module { return interp.NewModule(name, ufuncMethods(u)) })
		}
		for alias := range strings.FieldsSeq(name + " " + ufuncAliases[name]) {
			np.Set(alias, b)
		}
	}
}

// mapOne applies an elementwise function to an argument, which may be x[mask].
func mapOne(c *call, name string, f func(array) array) interp.Value {
	return mapAll(c, func(a []array) array { return f(a[0]) }, name)
}

func mapAll(c *call, f func([]array) array, names ...string) interp.Value {
	operands := make([]interp.Value, len(names))
	for i, name := range names {
		operands[i] = c.Arg(name)
	}
	return c.Elementwise(operands, f)
}

// strong gives a NumPy function's result a NumPy type.
func strong(a array) array {
	a.Type = a.Type.Strong()
	return a
}

func applyUfunc(c *call, u *ndarray.Ufunc, names []string) interp.Value {
	return mapAll(c, func(operands []array) array {
		// Python's numbers are weak only beside an operand that is not.
		if t := dtypeOr(c, 0); t != 0 || (operands[0].Type | operands[len(operands)-1].Type).In(ndarray.Weak) {
			for i, a := range operands {
				operands[i] = c.Cast(a, dtypeOr(c, a.Type.Strong()))
			}
		}
		result := strong(c.Map(u, operands...))
		if !c.Has("where") {
			return result
		} else if !c.Has("out") {
			tensor.Failf("where leaves elements unset unless out is given; use np.where")
		}
		return c.Where(c.Array("where"), result, c.Array("out"))
	}, names...)
}

func ufuncMethods(u *ndarray.Ufunc) library {
	return library{
		"reduce(a, axis=0, dtype=None, out=None, keepdims=False, initial=None, where=None)": reducer(u),
		"accumulate(a, axis=0, dtype=None, out=None)":                                       accumulator(u),
		"outer(A, B)": func(c *call) any { return outer(c, u, c.Array("A"), c.Array("B")) },
		"at(a, indices, b)": func(c *call) any {
			c.Update(c.Arg("a"), func(a array) { c.Write(ndarray.Select(a, c.Keys(c.Arg("indices"))...), c.Weak("b"), u) })
			return nil
		},
		"reduceat(a, indices, axis=0)": func(c *call) any {
			a, axis := along(c)
			starts := append(c.Ints("indices"), a.Len(axis))
			totals := make([]array, len(starts)-1)
			for i := range totals {
				totals[i] = c.Reduce(u, a.Cut(axis, starts[i], max(starts[i+1], starts[i]+1)), u.ReductionType(a.Type), []int{axis})
			}
			return c.Stack(axis, totals...)
		},
	}
}

func outer(c *call, u *ndarray.Ufunc, x, y array) array {
	for range y.Rank() {
		x = expand(x, -1)
	}
	return c.Map(u, x, y)
}

func clip(c *call) any {
	names, limits := []string{"a"}, []*ndarray.Ufunc{nil}
	for i, name := range []string{"a_min", "min", "a_max", "max"} {
		if c.Has(name) {
			names, limits = append(names, name), append(limits, []*ndarray.Ufunc{ndarray.Maximum, ndarray.Minimum}[i/2])
		}
	}
	return mapAll(c, func(operands []array) array {
		a := strong(operands[0]).Clone()
		for i, limit := range operands[1:] {
			// NumPy ignores a Python int beyond the range of a's type.
			if limit.Type == ndarray.PyInt && a.Type.In(ndarray.Integers) && a.Type != ndarray.Int64 {
				a = c.Cast(c.Map(limits[i+1], c.Cast(a, ndarray.Int64), limit), a.Type)
			} else {
				a = c.Map(limits[i+1], a, limit)
			}
		}
		return a
	}, names...)
}

func isClose(c *call) array {
	a, b := c.Weak("a"), c.Cast(c.Weak("b"), c.Weak("b").Type.Inexact())
	limit := c.Add(c.Weak("atol"), c.Mul(c.Weak("rtol"), c.Map(ndarray.Absolute, b)))
	return strong(c.Map(ndarray.LessEqual, c.Map(ndarray.Absolute, c.Sub(a, b)), limit))
}

func allTrue(c *call, a array) interp.Value {
	return c.Convert(c.Reduce(ndarray.LogicalAnd, a, ndarray.Bool, a.AllAxes()).Number(), ndarray.PyBool)
}

var elementwise = library{
	"clip(a, a_min=None, a_max=None, out=None, *, min=None, max=None)": clip,
	"round|around(a, decimals=0, out=None)": func(c *call) any {
		return mapOne(c, "a", func(a array) array { return c.Round(strong(a), c.Int("decimals")) })
	},
	"real(val)": func(c *call) any { return mapOne(c, "val", array.Real) },
	"imag(val)": func(c *call) any { return mapOne(c, "val", array.Imag) },
	"angle(z, deg=False)": func(c *call) any {
		angle := c.Math(tensor.Atan2, c.Array("z").Imag(), c.Array("z").Real())
		if c.Bool("deg") {
			return c.Map(ndarray.Degrees, angle)
		}
		return angle
	},
	"divmod(x1, x2)": func(c *call) any {
		x, y := c.Weak("x1"), c.Weak("x2")
		return []array{strong(c.Map(ndarray.FloorDivide, x, y)), strong(c.Map(ndarray.Remainder, x, y))}
	},
	"modf(x)": func(c *call) any {
		x := c.Inexact(c.Array("x"))
		whole := c.Map(ndarray.Trunc, x)
		return []array{c.Sub(x, whole), whole}
	},
	"nan_to_num(x, *, nan=0.0)": func(c *call) any {
		x := c.Array("x")
		if x.Type != ndarray.Float64 {
			return realOnly(x).Clone()
		}
		finite := c.Map(ndarray.Minimum, c.Map(ndarray.Maximum, x, ndarray.Float(-math.MaxFloat64)), ndarray.Float(math.MaxFloat64))
		return c.Where(c.Map(ndarray.IsNaN, x), c.Weak("nan"), finite)
	},
	"isclose(a, b, rtol=1e-5, atol=1e-8)":  func(c *call) any { return isClose(c) },
	"allclose(a, b, rtol=1e-5, atol=1e-8)": func(c *call) any { return allTrue(c, isClose(c)) },
	"array_equal(a1, a2)": func(c *call) any {
		if !slices.Equal(c.Array("a1").Shape, c.Array("a2").Shape) {
			return false
		}
		return allTrue(c, c.Map(ndarray.Equal, c.Array("a1"), c.Array("a2")))
	},
	"isin(element, test_elements, invert=False)": func(c *call) any {
		found := c.Reduce(ndarray.LogicalOr, outer(c, ndarray.Equal, c.Array("element"), c.Array("test_elements").Ravel()), ndarray.Bool, []int{-1})
		return c.Map(ndarray.LogicalXor, found, c.Array("invert"))
	},
	"vectorize(pyfunc, otypes=None)": func(made *call) any {
		return interp.NewBuiltin("vectorized", "*args", func(c *call) any { return vectorized(c, made.Arg("pyfunc"), made.Arg("otypes")) })
	},
	"apply_along_axis(func1d, axis, arr, *args, **named)": applyAlongAxis,
}

// vectorized calls f on each element. As in NumPy, the first result sets the dtype.
func vectorized(c *call, f, types interp.Value) array {
	operands := arrays(c, c.Rest())
	shape := commonShape(operands)
	for i, a := range operands {
		operands[i] = broadcast(a, shape).Ravel()
	}
	var t ndarray.DType
	if types != interp.None {
		t = toDType(c.Index(types, c.Wrap(0)))
	}
	results := make(interp.Tuple, tensor.Size(shape))
	for i := range results {
		args := make([]any, len(operands))
		for j, a := range operands {
			args[j] = toList(c, a.At(0, i))
		}
		if results[i] = c.Invoke(f, args...); t == 0 {
			t = settledType(c.Operand(results[i]).Type)
		}
	}
	return c.ToArrayOf(results, t).Shaped(shape...)
}

// settledType returns the dtype of a first result, which must not depend on run-time values.
func settledType(t ndarray.DType) ndarray.DType {
	for one := range t.Each() {
		if one.Strong() != t.Strong() {
			tensor.Failf("the dtype of the result depends on whether a run-time condition gives %s; return one type", t)
		}
	}
	return t.Strong()
}

func applyAlongAxis(c *call) any {
	a := c.Array("arr")
	axis := tensor.Axis(c.Int("axis"), a.Rank())
	rows := moveAxis(a, axis, -1)
	var results []array
	for _, row := range c.Items(c.Wrap(rows.Shaped(-1, rows.Len(-1)))) {
		results = append(results, c.Operand(c.Call(c.Arg("func1d"), append([]interp.Value{row}, c.Rest()...), c.Keywords())))
	}
	stacked := c.Stack(0, results...)
	out := c.Cast(stacked, settledType(results[0].Type)).Shaped(slices.Concat(rows.Shape[:rows.Rank()-1], results[0].Shape)...)
	for range results[0].Rank() {
		out = moveAxis(out, -1, axis)
	}
	return out
}
