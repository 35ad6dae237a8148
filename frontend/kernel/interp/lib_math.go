package interp

import (
	"math"
	"math/big"
	"strings"

	"github.com/alkaid-build/alkaid/frontend/kernel/ndarray"
	"github.com/alkaid-build/alkaid/graph/num"
	"github.com/alkaid-build/alkaid/graph/tensor"
)

func mathModule() *Module {
	m := NewModule("math", mathFunctions, integerFunctions)
	for op := tensor.Sqrt; op < tensor.NumOps; op++ {
		name, parameters := strings.Replace(op.String(), "arc", "a", 1), []string{"x", "y"}[:op.Arity()]
		if m.Get(name) == nil {
			m.Set(name, NewBuiltin(name, strings.Join(parameters, ", "), func(c *Call) any { return c.floatFunction(op, parameters...) }))
		}
	}
	for name, v := range map[string]float64{"pi": math.Pi, "e": math.E, "tau": 2 * math.Pi, "inf": math.Inf(1), "nan": math.NaN()} {
		m.Set(name, floatValue(v))
	}
	return m
}

func (c *Call) real(name string) ndarray.Array {
	return c.Convert(c.number(name), ndarray.PyFloat).Array()
}

func (c *Call) floatFunction(op tensor.Op, parameters ...string) ndarray.Array {
	x, y := c.real(parameters[0]), c.real(parameters[len(parameters)-1])
	result := c.Math(op, x, y)
	if isFinite(x) && isFinite(y) && result.IsConst() && !isFinite(result) {
		tensor.Failf("ValueError: math.%s has no finite result for %s", c.signature.Name, x.Item())
	}
	return result
}

func isFinite(a ndarray.Array) bool {
	_, finite := a.Item().Fixed()
	return finite
}

func toInteger(u *ndarray.Ufunc) func(*Call) any {
	return func(c *Call) any { return c.Cast(c.Map(u, c.number("x").Array()), ndarray.PyInt) }
}

func onFloats(u *ndarray.Ufunc, second string, result ndarray.DType) func(*Call) any {
	return func(c *Call) any { return c.Cast(c.Map(u, c.real("x"), c.real(second)), result) }
}

var mathFunctions = Library{
	"floor(x)":       toInteger(ndarray.Floor),
	"ceil(x)":        toInteger(ndarray.Ceil),
	"trunc(x)":       toInteger(ndarray.Trunc),
	"fabs(x)":        onFloats(ndarray.Absolute, "x", ndarray.PyFloat),
	"pow(x, y)":      onFloats(ndarray.Power, "y", ndarray.PyFloat),
	"fmod(x, y)":     onFloats(ndarray.Fmod, "y", ndarray.PyFloat),
	"copysign(x, y)": onFloats(ndarray.Copysign, "y", ndarray.PyFloat),
	"isnan(x)":       onFloats(ndarray.IsNaN, "x", ndarray.PyBool),
	"isinf(x)":       onFloats(ndarray.IsInf, "x", ndarray.PyBool),
	"isfinite(x)":    onFloats(ndarray.IsFinite, "x", ndarray.PyBool),
	"degrees(x)":     onFloats(ndarray.Degrees, "x", ndarray.PyFloat),
	"radians(x)":     onFloats(ndarray.Radians, "x", ndarray.PyFloat),
	"ldexp(x, i)":    onFloats(ndarray.Ldexp, "i", ndarray.PyFloat),
	"log(x, base=None)": func(c *Call) any {
		if !c.Has("base") {
			return c.floatFunction(tensor.Log, "x")
		}
		return c.Div(c.floatFunction(tensor.Log, "x"), c.floatFunction(tensor.Log, "base"))
	},
	"frexp(x)": func(c *Call) any {
		fraction, exponent := math.Frexp(c.Float("x"))
		return Tuple{floatValue(fraction), intValue(exponent)}
	},
	"prod(iterable, start=1)": func(c *Call) any { return c.total("*", c.Arg("start"), 1) },
}

func cmathModule() *Module {
	m := NewModule("cmath", Library{
		"exp(x)": func(c *Call) any { return c.Math(tensor.Exp, c.Cast(c.Weak("x"), ndarray.PyComplex)) },
	})
	m.Set("pi", floatValue(math.Pi))
	return m
}

// natural returns a constant argument from 0 up to a limit that keeps results within a constant's width.
func (c *Call) natural(name string) int64 {
	const limit = 5000
	n := c.Int(name)
	if n < 0 || n > limit {
		tensor.Failf("%s() supports arguments from 0 to %d, not %d", c.signature.Name, limit, n)
	}
	c.Spend(10 * n)
	return int64(n)
}

func (c *Call) wholeConstant(v Value) *big.Int {
	n := mantissa(Number{Scalar: c.wholeIndex(c.ToConstant(v))})
	c.Spend(n.BitLen())
	return n.Big()
}

var integerFunctions = Library{
	"factorial(n)": func(c *Call) any { return new(big.Int).MulRange(1, c.natural("n")) },
	"comb(n, k)":   func(c *Call) any { return new(big.Int).Binomial(c.natural("n"), c.natural("k")) },
	"perm(n, k)": func(c *Call) any {
		return new(big.Int).MulRange(max(c.natural("n")-c.natural("k")+1, 0), c.natural("n"))
	},
	"gcd(*integers)": func(c *Call) any {
		divisor := new(big.Int)
		for _, v := range c.Rest() {
			divisor.GCD(nil, nil, divisor, c.wholeConstant(v))
		}
		return divisor
	},
	"lcm(a, b)": func(c *Call) any {
		a, b := c.wholeConstant(c.Arg("a")), c.wholeConstant(c.Arg("b"))
		divisor := num.Max(num.FromBig(new(big.Int).GCD(nil, nil, a, b)), num.I(1))
		return c.unary("abs", c.binary("*", c.Wrap(num.FromBig(a).Div(divisor).Big()), c.Wrap(b)))
	},
	"isqrt(x)": func(c *Call) any {
		if n := c.number("x"); n.IsConst() && n.Float64() >= 0 {
			return new(big.Int).Sqrt(c.wholeConstant(n))
		}
		return c.Cast(c.floatFunction(tensor.Sqrt, "x"), ndarray.PyInt)
	},
}
