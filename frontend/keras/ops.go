package keras

import (
	"maps"
	"math"

	"github.com/alkaid-build/alkaid/graph/tensor"
)

// operations holds the keras.ops nodes, by class name.
var operations = func() map[string]class {
	all := map[string]class{
		"Where":        withParameters(where, "condition", "x1", "x2"),
		"Matmul":       binary(func(c *call, x, y tensor.Array) tensor.Array { return c.MatMul(tensor.Exact, x, y) }),
		"Dot":          binary(func(c *call, x, y tensor.Array) tensor.Array { return c.inner(x, y.MoveAxis(max(y.Rank()-2, 0), -1)) }),
		"Einsum":       withParameters(merge(einsum("subscripts")), variadic),
		"Greater":      binary(swapped(arithmetic(tensor.Less))),
		"GreaterEqual": binary(swapped(arithmetic(tensor.LessEqual))),
		"Square":       fixed(func(c *call, x tensor.Array) tensor.Array { return c.exact(tensor.Mul, x, x) }),
		"Cast":         fixed(identity), // float32Only has checked the type
		"Copy":         fixed(identity),
		"StopGradient": withParameters(fixed(identity), "variable"),
		"Clip":         unary(clipOperation),
		"Round":        unary(roundOperation),
		"Softmax":      unary(softmaxLayer),
		"Elu":          unary(eluLayer),
		"LeakyRelu":    unary(func(o *options) function { return leakyReLU(o.number("negative_slope", 0.2)) }),
		"Argmax":       unary(argExtreme(tensor.Max)),
		"Argmin":       unary(argExtreme(tensor.Min)),
		"Sort":         unary(sortOperation(tensor.Sort)),
		"Argsort":      unary(sortOperation(tensor.ArgSort)),
	}
	for name, op := range binaryOps {
		all[name] = binary(arithmetic(op))
	}
	for name, op := range unaryOps {
		all[name] = fixed(floatOp(op))
	}
	for _, name := range []string{"Relu", "Relu6", "Sigmoid", "Softplus", "Softsign", "Selu", "Silu", "HardSigmoid", "HardSilu", "HardTanh"} {
		all[name] = fixed(activations[snakeCase(name)])
	}
	for name, combine := range reductions {
		all[name] = unary(reduceOperation(combine))
	}
	maps.Copy(all, shapeOperations)
	return all
}()

var binaryOps = map[string]tensor.Op{
	"Add": tensor.Add, "Subtract": tensor.Sub, "Multiply": tensor.Mul, "Divide": tensor.Div, "TrueDivide": tensor.Div,
	"Power": tensor.Pow, "Maximum": tensor.Max, "Minimum": tensor.Min, "Less": tensor.Less, "LessEqual": tensor.LessEqual, "Equal": tensor.Equal,
}

var unaryOps = map[string]tensor.Op{
	"Negative": tensor.Neg, "Absolute": tensor.Abs, "Abs": tensor.Abs, "Sign": tensor.Sign, "Floor": tensor.Floor, "Ceil": tensor.Ceil,
	"Trunc": tensor.Trunc, "Sqrt": tensor.Sqrt, "Exp": tensor.Exp, "Expm1": tensor.Expm1, "Log": tensor.Log, "Log2": tensor.Log2,
	"Log10": tensor.Log10, "Log1p": tensor.Log1p, "Sin": tensor.Sin, "Cos": tensor.Cos, "Tan": tensor.Tan, "Arcsin": tensor.Asin,
	"Arccos": tensor.Acos, "Arctan": tensor.Atan, "Sinh": tensor.Sinh, "Cosh": tensor.Cosh, "Tanh": tensor.Tanh, "Erf": tensor.Erf,
}

var reductions = map[string]reduction{
	"Sum": total, "Mean": mean, "Average": mean, "Prod": pairwise(tensor.Mul),
	"Max": maximum, "Amax": maximum, "Min": pairwise(tensor.Min), "Amin": pairwise(tensor.Min),
}

// withParameters names the arguments of a class's calls.
func withParameters(parse class, names ...string) class {
	return func(o *options) builder {
		o.parameters = names
		return parse(o)
	}
}

// fixed is a class that has no options.
func fixed(f function) class { return unary(func(*options) function { return f }) }

type binaryFunction func(c *call, x, y tensor.Array) tensor.Array

func binary(f binaryFunction) class {
	return withParameters(fixed(func(c *call, x tensor.Array) tensor.Array { return f(c, x, c.tensor("x2")) }), "x1", "x2")
}

func swapped(f binaryFunction) binaryFunction {
	return func(c *call, x, y tensor.Array) tensor.Array { return f(c, y, x) }
}

// arithmetic is exact between tensors, as merge layers are. With a constant it
// is a float step.
func arithmetic(op tensor.Op) binaryFunction {
	return func(c *call, x, y tensor.Array) tensor.Array {
		if op == tensor.Div || op == tensor.Pow || x.IsConst() || y.IsConst() {
			return c.float(op, x, y)
		}
		return c.exact(op, x, y)
	}
}

var where = fixed(func(c *call, condition tensor.Array) tensor.Array {
	return c.exact(tensor.Where, condition, c.tensor("x1"), c.tensor("x2"))
})

func clipOperation(o *options) function {
	low, high := o.number("x_min", math.Inf(-1)), o.number("x_max", math.Inf(1))
	return func(c *call, x tensor.Array) tensor.Array { return c.clip(x, low, high) }
}

func roundOperation(o *options) function {
	o.unset("decimals")
	return floatOp(tensor.Rint)
}

func reduceOperation(combine reduction) unaryClass {
	return func(o *options) function {
		axes, keep := o.integers("axis"), o.flag("keepdims", false)
		if initial := o.take("initial"); initial != nil {
			o.refuse("initial", initial)
		}
		return func(c *call, x tensor.Array) tensor.Array { return combine.over(c, x, axes, keep) }
	}
}

func argExtreme(op tensor.Op) unaryClass {
	return func(o *options) function {
		axis, keep := o.integer("axis", 0), o.flag("keepdims", false)
		find := reduction(func(c *call, x tensor.Array, axes []int) tensor.Array { return c.ArgExtreme(op, x, axes[0]) })
		return func(c *call, x tensor.Array) tensor.Array {
			y := find.over(c, x, []int{axis}, keep)
			if op == tensor.Max {
				return c.ends(y, x, "arg-max", true)
			}
			return y
		}
	}
}

func sortOperation(op tensor.Op) unaryClass {
	return func(o *options) function {
		axes := []int{o.integer("axis", 0)}
		return func(c *call, x tensor.Array) tensor.Array {
			return c.Sort(op, x, sampleAxes(x, axes)[0], tensor.Smallest)
		}
	}
}
