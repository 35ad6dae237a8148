package interp

import (
	"math/big"
	"slices"
	"strconv"
	"strings"

	"github.com/alkaid-build/alkaid/frontend/kernel/ndarray"
	"github.com/alkaid-build/alkaid/frontend/kernel/syntax"
	"github.com/alkaid-build/alkaid/graph/tensor"
)

var refusedBuiltins = map[string]string{
	"open": "read data with np.load or np.loadtxt", "input": "declare an input in the manifest",
	"eval": "write the expression out", "exec": "write the statements out",
	"globals": "use a dict", "locals": "use a dict", "id": "compare with is", "hash": "compute a hash with arithmetic",
}

func builtinsModule() *Module {
	m := NewModule("builtins", conversions, iteration, inspection)
	for name, t := range map[string]ndarray.DType{"bool": ndarray.PyBool, "int": ndarray.PyInt, "float": ndarray.PyFloat, "complex": ndarray.PyComplex} {
		m.Get(name).(*Builtin).DType = t
	}
	for name, family := range map[string]ndarray.DType{
		"bool": ndarray.PyBool, "int": ndarray.PyBool | ndarray.PyInt,
		"float": ndarray.PyFloat | ndarray.Float64, "complex": ndarray.Complexes,
	} {
		m.Get(name).(*Builtin).Instance = ScalarOf(family)
	}
	for name := range strings.FieldsSeq("str list dict set range slice") {
		m.Get(name).(*Builtin).Instance = func(v Value) bool { return TypeName(v) == name }
	}
	m.Get("tuple").(*Builtin).Instance = IsTuple
	for name := range strings.FieldsSeq(`Exception ValueError TypeError IndexError KeyError RuntimeError AssertionError
		NotImplementedError OverflowError ZeroDivisionError ArithmeticError ImportError SystemExit`) {
		m.Set(name, &class{name: name, isException: true})
	}
	m.Set("object", &class{name: "object"})
	m.Set("Ellipsis", syntax.Ellipsis{})
	for _, kind := range []string{"property", "staticmethod", "classmethod"} {
		m.Set(kind, NewBuiltin(kind, "f", func(c *Call) any { return &descriptor{kind, c.Arg("f")} }))
	}
	return m
}

// ScalarOf returns the isinstance test for scalars of a family of types.
func ScalarOf(family ndarray.DType) func(Value) bool {
	return func(v Value) bool {
		switch v := v.(type) {
		case complexNumber:
			return v.Type.In(family)
		case Number:
			if v.Type&family != 0 && !v.Type.In(family) {
				tensor.Failf("a run-time condition decides whether this is %s", v.Type)
			}
			return v.Type.In(family)
		}
		return false
	}
}

// convertNumber is int() or float().
func (c *Call) convertNumber(x Value, t ndarray.DType, method string, base int) any {
	if text, ok := x.(string); ok {
		return parseNumber(text, t, base)
	}
	if result := c.special(x, method); result != nil {
		x = result
	}
	return c.Convert(c.ToNumber(x), t)
}

func radix(spec string) func(*Call) any {
	return func(c *Call) any { return c.format(c.number("x"), spec) }
}

var conversions = Library{
	"bool(x=False)":     func(c *Call) any { return truthValue(c.IsTrue(c.Arg("x"))) },
	"int(x=0, base=10)": func(c *Call) any { return c.convertNumber(c.Arg("x"), ndarray.PyInt, "__int__", c.Int("base")) },
	"float(x=0)":        func(c *Call) any { return c.convertNumber(c.Arg("x"), ndarray.PyFloat, "__float__", 0) },
	"complex(real=0, imag=0)": func(c *Call) any {
		re, im := c.Cast(c.Weak("real"), ndarray.PyComplex), c.Cast(c.Weak("imag"), ndarray.PyFloat)
		if c.Weak("real").IsComplex() {
			im = c.Add(re.Imag(), im)
		}
		return ndarray.Complex(re.Array, im.Array, ndarray.PyComplex)
	},
	"str(x='')":          func(c *Call) any { return c.text(c.Arg("x"), false) },
	"repr(x)":            func(c *Call) any { return c.text(c.Arg("x"), true) },
	"format(x, spec='')": func(c *Call) any { return c.format(c.Arg("x"), c.Str("spec")) },
	"bin(x)": func(c *Call) any {
		if n := c.number("x"); !n.IsConst() {
			return binaryText{n}
		}
		return radix("#b")(c)
	},
	"oct(x)": radix("#o"),
	"hex(x)": radix("#x"),
	"chr(i)": func(c *Call) any { return string(rune(c.Int("i"))) },
	"ord(c)": func(c *Call) any {
		return int([]rune(ToString(c.unpack(c.Arg("c"), 1)[0]))[0])
	},
	"tuple|bytes(x='')": func(c *Call) any { return Tuple(c.Items(c.Arg("x"))) },
	"list(x='')":        func(c *Call) any { return c.newList(c.drain(c.iterate(c.Arg("x")))) },
	"set|frozenset(x='')": func(c *Call) any {
		return c.newSet(c.Items(unordered(c.Arg("x"))))
	},
	"dict(x='', /, **named)": func(c *Call) any {
		return c.collection(syntax.Dict, append(c.pairs(c.Arg("x")), c.pairs(c.Arg("named"))...))
	},
	"slice(a, b=..., step=None)": func(c *Call) any {
		if !c.given("b") {
			return sliceValue{None, c.Arg("a"), None}
		}
		return sliceValue{c.Arg("a"), c.Arg("b"), c.Arg("step")}
	},
	"abs(x)": func(c *Call) any { return c.unary("abs", c.Arg("x")) },
	"divmod(a, b)": func(c *Call) any {
		return Tuple{c.binary("//", c.Arg("a"), c.Arg("b")), c.binary("%", c.Arg("a"), c.Arg("b"))}
	},
	"pow(base, exp, mod=None)":    power,
	"round(number, ndigits=None)": round,
	"print(*args, **options)":     func(*Call) any { return nil },
}

func power(c *Call) any {
	base, exp := c.Arg("base"), c.Arg("exp")
	if !c.Has("mod") {
		return c.binary("**", base, exp)
	}
	n, mod := mantissa(c.ToConstant(exp)).Big(), c.Arg("mod")
	if n.Sign() < 0 {
		inverse := new(big.Int).ModInverse(mantissa(c.ToConstant(base)).Big(), big.NewInt(int64(max(c.Int("mod"), 1))))
		if inverse == nil {
			tensor.Failf("the base has no inverse for this modulus")
		}
		base, n = c.Wrap(inverse), new(big.Int).Neg(n)
	}
	result := c.binary("%", intValue(1), mod)
	for bit := n.BitLen() - 1; bit >= 0; bit-- {
		if result = c.binary("%", c.binary("*", result, result), mod); n.Bit(bit) == 1 {
			result = c.binary("%", c.binary("*", result, base), mod)
		}
	}
	return result
}

func round(c *Call) any {
	n := c.number("number")
	if !c.Has("ndigits") {
		return c.Cast(c.Round(n.Array(), 0), ndarray.PyInt)
	}
	digits := c.Int("ndigits")
	if n.Type != ndarray.PyFloat || digits == 0 {
		return c.Round(n.Array(), digits)
	}
	if !n.IsConst() || digits < 0 {
		tensor.Failf("round() of a Python float works on its decimal digits; use np.round")
	}
	const allDigits = 1100
	return parseNumber(strconv.FormatFloat(n.Float64(), 'f', min(digits, allDigits), 64), ndarray.PyFloat, 0)
}

var inspection = Library{
	"len(x)":              func(c *Call) any { return c.length(c.Arg("x")) },
	"isinstance(x, kind)": func(c *Call) any { return c.isInstance(c.Arg("x"), c.Arg("kind")) },
	"callable(x)":         func(c *Call) any { return TypeName(c.Arg("x")) == "function" || TypeName(c.Arg("x")) == "type" },
	"type(x)": func(c *Call) any {
		if o, ok := c.Arg("x").(*object); ok {
			return o.class
		} else if n, ok := c.Arg("x").(Number); !ok || n.Type.In(ndarray.Weak) {
			if kind := c.library.builtins.Get(TypeName(c.Arg("x"))); kind != nil {
				return kind
			}
		}
		return &unusable{reason: "type() is supported only for Python's own types and classes; use isinstance"}
	},
	"hasattr(x, name)": func(c *Call) any {
		checkUsable(c.Arg("x"))
		value, _ := c.findAttribute(c.Arg("x"), c.Str("name"))
		return value != nil
	},
	"getattr(x, name, default=...)": func(c *Call) any {
		if value, _ := c.findAttribute(c.Arg("x"), c.Str("name")); value == nil && c.given("default") {
			return c.Arg("default")
		}
		return c.attribute(c.Arg("x"), c.Str("name"))
	},
	"setattr(x, name, value)": func(c *Call) any {
		c.setAttribute(c.Arg("x"), c.Str("name"), c.Arg("value"))
		return nil
	},
	"super()": func(c *Call) any {
		if c.frame.receiver == nil {
			tensor.Failf("super() is supported only directly in a method")
		}
		return &super{c.frame.receiver, c.frame.class.base}
	},
}

func (in *Interp) isInstance(x, kind Value) bool {
	checkUsable(x)
	switch k := kind.(type) {
	case Tuple:
		return slices.ContainsFunc(k, func(one Value) bool { return in.isInstance(x, one) })
	case *Builtin:
		if k.Instance != nil {
			return k.Instance(x)
		}
	case *class:
		if o, ok := x.(*object); ok {
			for c := o.class; c != nil; c = c.base {
				if c == k {
					return true
				}
			}
		}
		return k == in.library.builtins.Get("object")
	}
	tensor.Failf("isinstance() needs a type, not %s", TypeName(kind))
	return false
}
