package interp

import (
	"slices"
	"strings"

	"github.com/alkaid-build/alkaid/frontend/kernel/ndarray"
	"github.com/alkaid-build/alkaid/frontend/kernel/syntax"
	"github.com/alkaid-build/alkaid/graph/tensor"
)

// operatorNames has each operator's name in the operator module and in special methods.
var operatorNames = map[string]string{
	"+": "add", "-": "sub", "*": "mul", "/": "truediv", "//": "floordiv", "%": "mod", "**": "pow", "@": "matmul",
	"&": "and", "|": "or", "^": "xor", "<<": "lshift", ">>": "rshift",
	"<": "lt", "<=": "le", ">": "gt", ">=": "ge", "==": "eq", "!=": "ne",
}

var operatorFunctions = map[string]*ndarray.Ufunc{
	"+": ndarray.Add, "-": ndarray.Subtract, "*": ndarray.Multiply, "/": ndarray.Divide, "//": ndarray.FloorDivide,
	"%": ndarray.Remainder, "**": ndarray.Power, "&": ndarray.BitwiseAnd, "|": ndarray.BitwiseOr, "^": ndarray.BitwiseXor,
	"<<": ndarray.LeftShift, ">>": ndarray.RightShift, "<": ndarray.Less, "<=": ndarray.LessEqual,
	">": ndarray.Greater, ">=": ndarray.GreaterEqual, "==": ndarray.Equal, "!=": ndarray.NotEqual,
}

func (in *Interp) ufunc(u *ndarray.Ufunc, x, y Value) Value {
	if a, ok := x.(Number); ok {
		if b, ok := y.(Number); ok {
			in.checkDivisor(u, a, b)
			return in.Apply(u, a, b)
		}
	}
	return in.Elementwise([]Value{x, y}[:u.Arity], func(operands []ndarray.Array) ndarray.Array { return in.Map(u, operands...) })
}

// broadcasts reports whether NumPy handles an operator on x and y.
func broadcasts(op string, x, y Value) bool {
	takes := func(a, b Value) bool {
		switch b.(type) {
		case Tuple, *list, rangeValue:
			n, isNumber := a.(Number)
			return isNumeric(a) && (!isNumber || !n.Type.In(ndarray.Weak) && op != "*")
		}
		return false
	}
	return isNumeric(x) && isNumeric(y) || takes(x, y) || takes(y, x)
}

func (in *Interp) binary(op string, x, y Value) Value {
	switch {
	case !broadcasts(op, x, y):
	case op == "@":
		return in.Product(x, y)
	default:
		return in.ufunc(operatorFunctions[op], x, y)
	}
	result := in.special(x, "__"+operatorNames[op]+"__", y)
	if result == nil {
		result = in.special(y, "__r"+operatorNames[op]+"__", x)
	}
	if result == nil {
		result = in.combineCollections(op, x, y)
	}
	if result == nil {
		tensor.Failf("%s is not supported between %s and %s", op, TypeName(x), TypeName(y))
	}
	return result
}

// combineCollections applies an operator to strings, paths and collections, or returns nil.
func (in *Interp) combineCollections(op string, x, y Value) Value {
	if _, countFirst := x.(Number); countFirst && op == "*" {
		x, y = y, x
	}
	if _, isCount := y.(Number); isCount && op == "*" {
		return in.repeat(x, max(in.ToInt(y), 0))
	}
	_, joinsPath := y.(pathValue)
	switch x := x.(type) {
	case string:
		if _, ok := y.(string); ok && op == "+" {
			return in.concatenate([]Value{x, y}, "")
		} else if op == "%" {
			return in.percent(x, y)
		}
	case pathValue:
		joinsPath = true
	case Tuple:
		if y, ok := y.(Tuple); ok && op == "+" {
			in.reserve(len(x) + len(y))
			return slices.Concat(x, y)
		}
	case *list:
		if y, ok := y.(*list); ok && op == "+" {
			x.check()
			y.check()
			return in.newList(slices.Concat(x.items, y.items))
		}
	case *Dict:
		if y, ok := y.(*Dict); ok && x.isSet == y.isSet {
			return in.combineDicts(op, x, y)
		}
	}
	if joinsPath && op == "/" {
		return pathValue(joinPaths([]Value{x, y}))
	}
	return nil
}

func (in *Interp) repeat(x Value, count int) Value {
	reserve := func(length int) int {
		in.reserve(length * min(count, MaxLength+1))
		return min(count, MaxLength)
	}
	switch x := x.(type) {
	case string:
		return strings.Repeat(x, reserve(len(x)))
	case Tuple:
		return slices.Repeat(x, reserve(len(x)))
	case *list:
		return in.newList(slices.Repeat(x.dense(), reserve(len(x.items))))
	}
	return nil
}

func (in *Interp) combineDicts(op string, x, y *Dict) Value {
	if !x.isSet {
		if op != "|" {
			return nil
		}
		return in.collection(syntax.Dict, slices.Concat(in.pairs(x), in.pairs(y)))
	}
	if !strings.Contains("|&-^", op) {
		return nil
	}
	return in.newSet(slices.DeleteFunc(slices.Concat(x.read().keys, y.read().keys), func(key Value) bool {
		inX, inY := in.get(x, key) != nil, in.get(y, key) != nil
		return op == "&" && inX != inY || op == "-" && inY || op == "^" && inX == inY
	}))
}

func (in *Interp) unary(op string, x Value) Value {
	u, method := ndarray.Negative, "__neg__"
	switch op {
	case "~":
		u, method = ndarray.Invert, "__invert__"
	case "+":
		u, method = ndarray.Positive, "__pos__"
	case "abs":
		u, method = ndarray.Absolute, "__abs__"
	}
	if isNumeric(x) {
		return in.ufunc(u, x, x)
	}
	result := in.special(x, method)
	if result == nil {
		tensor.Failf("%s is not supported on %s", op, TypeName(x))
	}
	return result
}
