package onnx

import (
	"math"
	"slices"

	"github.com/alkaid-build/alkaid/graph/tensor"
)

// binary returns x op y for Add, Sub, Mul, Div, Min or Max.
func (r *reader) binary(op tensor.Op, x, y *value) *value {
	if !x.dtype.isFloat() {
		return r.integerBinary(op, r.array(x), r.array(y), x.dtype)
	}
	if x.base.IsConst() && y.base.IsConst() {
		return r.then(x, op, r.array(y))
	}
	if x.base.IsConst() && op != tensor.Div {
		if x, y = y, x; op == tensor.Sub {
			op, x = tensor.Add, r.then(x, tensor.Mul, scalar(-1))
		}
	}
	if op == tensor.Add || op == tensor.Sub {
		if sum := r.codedSum(op, x, y); sum != nil {
			return sum
		}
	}
	if y.base.IsConst() {
		return r.then(x, op, r.array(y))
	}
	if op != tensor.Div && x.isExact() && y.isExact() {
		return fixedValue(r.apply(op, tensor.Exact, r.array(x), r.array(y)), x.dtype)
	}
	return newValue(r.apply(op, x.dtype.precision(), r.array(x), r.array(y)), x.dtype)
}

// codedSum adds two quantised tensors exactly, if they are both fixed point or
// have one scale. Otherwise it returns nil.
func (r *reader) codedSum(op tensor.Op, x, y *value) *value {
	if x.isExact() && y.isExact() {
		return fixedValue(r.apply(op, tensor.Exact, r.array(x), r.array(y)), x.dtype)
	}
	if !x.isCoded() || !y.isCoded() {
		return nil
	}
	left, scale := r.factor(x)
	right, other := r.factor(y)
	// A bias's scale is the product of two others, rounded.
	round := func(a tensor.Array) tensor.Array { return r.apply(tensor.Cast, x.dtype.precision(), a) }
	if !every(r.apply(tensor.Equal, tensor.Exact, round(scale), round(other)), isOne) {
		return nil
	}
	return r.scaled(r.apply(op, tensor.Exact, left, right), scale, x.dtype)
}

func (r *reader) integerBinary(op tensor.Op, x, y tensor.Array, dtype dataType) *value {
	exact := func(op tensor.Op, args ...tensor.Array) tensor.Array { return r.apply(op, tensor.Exact, args...) }
	if op != tensor.Div {
		return r.wrapped(exact(op, x, y), dtype)
	}
	size := exact(tensor.FloorDiv, exact(tensor.Abs, x), exact(tensor.Abs, y))
	negative := exact(tensor.Xor, exact(tensor.Less, x, scalar(0)), exact(tensor.Less, y, scalar(0)))
	return r.wrapped(exact(tensor.Where, negative, exact(tensor.Neg, size), size), dtype)
}

func pair(op tensor.Op) func(*call) *value {
	return func(c *call) *value { return c.binary(op, c.input(0), c.input(1)) }
}

// chain returns the operator that combines all its inputs from left to right.
func chain(op tensor.Op) func(*call) *value {
	return func(c *call) *value {
		v := c.input(0)
		for i := 1; i < len(c.node.inputs); i++ {
			v = c.binary(op, v, c.input(i))
		}
		return v
	}
}

func mean(c *call) *value {
	return c.then(chain(tensor.Add)(c), tensor.Div, scalar(float64(len(c.node.inputs))))
}

// function returns the operator that applies op to its inputs as they are.
func function(op tensor.Op) func(*call) *value {
	return func(c *call) *value {
		args, x := make([]tensor.Array, op.Arity()), c.input(0)
		for i := range args {
			args[i] = c.operand(i)
		}
		result := c.apply(op, x.dtype.precision(), args...)
		if !x.dtype.isFloat() {
			return c.wrapped(result, x.dtype)
		}
		return newValue(result, x.dtype)
	}
}

func power(c *call) *value {
	const largest = 64 // any more overflows every integer type
	if !c.input(0).dtype.isFloat() && !every(c.constant(1), func(s tensor.Scalar) bool { return s.Float64() >= 0 && s.Float64() <= largest }) {
		tensor.Failf("an integer's exponent must be from 0 to %d", largest)
	}
	return function(tensor.Pow)(c)
}

// whole returns an operator that rounds to whole numbers.
func whole(op tensor.Op) func(*call) *value {
	return func(c *call) *value { return fixedValue(c.apply(op, tensor.Exact, c.operand(0)), c.input(0).dtype) }
}

// predicate returns an operator with a boolean result, of its inputs in the given order.
func predicate(op tensor.Op, first, second int) func(*call) *value {
	return func(c *call) *value {
		return newValue(c.apply(op, tensor.Exact, c.operand(first), c.operand(second)), typeBool)
	}
}

func not(c *call) *value {
	return newValue(c.apply(tensor.Xor, tensor.Exact, c.operand(0), scalar(1)), typeBool)
}

func where(c *call) *value {
	x, y := c.input(1), c.input(2)
	return &value{base: c.apply(tensor.Where, tensor.Exact, c.operand(0), c.array(x), c.array(y)), dtype: x.dtype, fixed: x.isExact() && y.isExact()}
}

func negate(c *call) *value {
	return c.binary(tensor.Mul, c.input(0), newValue(scalar(-1), c.input(0).dtype))
}

func reciprocal(c *call) *value {
	return c.binary(tensor.Div, newValue(scalar(1), c.input(0).dtype), c.input(0))
}

func cast(c *call) *value { return c.convert(c.input(0), dataType(c.integer("to", 0))) }

func castLike(c *call) *value { return c.convert(c.input(0), c.input(1).dtype) }

func (r *reader) convert(v *value, to dataType) *value {
	switch x := r.array; {
	case to.storedBits() == 0:
		tensor.Failf("cannot convert to type %s", to)
	case to == v.dtype:
		return v
	case to == typeBool:
		return newValue(r.apply(tensor.Xor, tensor.Exact, r.apply(tensor.Equal, tensor.Exact, x(v), scalar(0)), scalar(1)), to)
	case !to.isFloat():
		return r.wrapped(r.apply(tensor.Trunc, tensor.Exact, x(v)), to)
	case to == typeDouble && v.dtype == typeFloat, r.hasTrees && v.dtype.isFloat() && !v.base.IsConst():
		// Widening changes nothing, and trees round their features themselves.
		return &value{base: x(v), dtype: to, fixed: v.isExact()}
	}
	return &value{base: r.apply(tensor.Cast, to.precision(), r.array(v)), dtype: to, fixed: v.isExact()}
}

func relu(c *call) *value { return c.then(c.input(0), tensor.Max, scalar(0)) }

func clip(c *call) *value {
	x := c.input(0)
	bounds := [2]*value{}
	for i, name := range []string{"min", "max"} {
		if bounds[i] = newValue(c.number(name, float32(math.Inf(2*i-1))), x.dtype); c.given(i + 1) {
			bounds[i] = c.input(i + 1)
		}
	}
	if x.requantize != nil && bounds[0].base.IsConst() && bounds[1].base.IsConst() {
		return x.requantize(c.array(bounds[0]), c.array(bounds[1]))
	}
	return c.binary(tensor.Min, c.binary(tensor.Max, x, bounds[0]), bounds[1])
}

// activation returns x after a function that never falls.
func (c *call) activation(operand tensor.Array, f func(x, operand tensor.Array) tensor.Array) *value {
	return c.push(c.floatOnly(), step{precision: c.input(0).dtype.precision(), operand: operand, rising: f})
}

func (c *call) floatOnly() *value {
	if !c.input(0).dtype.isFloat() {
		tensor.Failf("%s takes floats, not %s", c.node.op, c.input(0).dtype)
	}
	return c.input(0)
}

// float applies op in the precision of the first input.
func (c *call) float(op tensor.Op, args ...tensor.Array) tensor.Array {
	return c.apply(op, c.input(0).dtype.precision(), args...)
}

// rising returns the operator for a function of one operand that never falls.
func rising(op tensor.Op) func(*call) *value {
	return func(c *call) *value {
		return c.activation(scalar(0), func(x, _ tensor.Array) tensor.Array { return c.float(op, x) })
	}
}

func sigmoid(c *call) *value {
	return c.activation(scalar(1), func(x, one tensor.Array) tensor.Array {
		return c.float(tensor.Div, one, c.float(tensor.Add, one, c.float(tensor.Exp, c.float(tensor.Neg, x))))
	})
}

func leakyRelu(c *call) *value { return c.leak(c.number("alpha", 0.01)) }

func prelu(c *call) *value { return c.leak(c.constant(1)) }

// leak scales negative values. It is written with Min and Max, which lowering
// can prove monotone; one of the two terms is always zero.
func (c *call) leak(slope tensor.Array) *value {
	f := func(x, slope tensor.Array) tensor.Array {
		return c.float(tensor.Add, c.float(tensor.Max, x, scalar(0)), c.float(tensor.Mul, c.float(tensor.Min, x, scalar(0)), slope))
	}
	if every(slope, isPositive) {
		return c.activation(slope, f)
	}
	return newValue(f(c.array(c.floatOnly()), slope), c.input(0).dtype)
}

func (c *call) exponentialUnit(alpha tensor.Array) *value {
	x := c.array(c.floatOnly())
	below := c.float(tensor.Mul, alpha, c.float(tensor.Sub, c.float(tensor.Exp, c.float(tensor.Min, x, scalar(0))), scalar(1)))
	return newValue(c.float(tensor.Add, c.float(tensor.Max, x, scalar(0)), below), c.input(0).dtype)
}

func elu(c *call) *value { return c.exponentialUnit(c.number("alpha", 1)) }

func selu(c *call) *value {
	return c.then(c.exponentialUnit(c.number("alpha", 1.6732632)), tensor.Mul, c.number("gamma", 1.050701))
}

func (c *call) ramp(alpha, beta tensor.Array) *value {
	line := c.then(c.then(c.floatOnly(), tensor.Mul, alpha), tensor.Add, beta)
	return c.then(c.then(line, tensor.Min, scalar(1)), tensor.Max, scalar(0))
}

func hardSigmoid(c *call) *value { return c.ramp(c.number("alpha", 0.2), c.number("beta", 0.5)) }

func hardSwish(c *call) *value {
	return c.binary(tensor.Mul, c.input(0), c.ramp(scalar(float64(float32(1.0/6))), scalar(0.5)))
}

// batchNormalization folds its statistics first, as ONNX Runtime does.
func batchNormalization(c *call) *value {
	x := c.floatOnly()
	if x.base.Rank() < 2 {
		tensor.Failf("BatchNormalization needs a channel axis, but its input has shape %s", tensor.ShapeString(x.base.Shape))
	}
	perChannel := func(i int) tensor.Array {
		return c.constant(i).Reshape(slices.Concat(x.base.Shape[1:2], slices.Repeat([]int{1}, x.base.Rank()-2))...)
	}
	deviation := c.float(tensor.Sqrt, c.float(tensor.Add, perChannel(4), c.number("epsilon", 1e-5)))
	scale := c.float(tensor.Mul, c.float(tensor.Div, scalar(1), deviation), perChannel(1))
	bias := c.float(tensor.Sub, perChannel(2), c.float(tensor.Mul, perChannel(3), scale))
	return c.then(c.then(x, tensor.Mul, scale), tensor.Add, bias)
}

func scaler(c *call) *value {
	x := c.floatInput()
	for i, name := range []string{"offset", "scale"} {
		values := c.floats(name)
		x = c.then(x, []tensor.Op{tensor.Sub, tensor.Mul}[i], tensor.Floats([]int{len(values)}, values))
	}
	return x
}

func dropout(c *call) *value {
	if c.given(2) && !every(c.constant(2), tensor.Scalar.IsZero) {
		tensor.Failf("Dropout is in training mode; export the model for inference")
	}
	return c.input(0)
}
