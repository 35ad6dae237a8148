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

// Elementwise applies f to operands, of which some may be x[mask] for one run-time mask.
func (in *Interp) Elementwise(operands []Value, f func([]ndarray.Array) ndarray.Array) Value {
	var masked *Masked
	arrays := make([]ndarray.Array, len(operands))
	for i, v := range operands {
		m, isMasked := v.(*Masked)
		if !isMasked {
			arrays[i] = in.Operand(v)
			continue
		}
		if masked != nil && (!in.sameMask(m.Mask, masked.Mask) || m.Array.Rank() != masked.Array.Rank()) {
			tensor.Failf("these operands are selected by different run-time masks; keep the mask in a variable, or use np.where")
		}
		arrays[i], masked = m.Array, m
	}
	if masked == nil {
		return in.wrapArray(f(arrays))
	}
	for i, v := range operands {
		if _, isMasked := v.(*Masked); !isMasked && arrays[i].Rank() > masked.Array.Rank()-masked.Mask.Rank() {
			tensor.Failf(dynamicSize)
		}
	}
	return &Masked{f(arrays), masked.Mask}
}

func (in *Interp) sameMask(x, y tensor.Array) bool {
	return slices.Equal(x.Shape, y.Shape) && slices.EqualFunc(x.Flat(), y.Flat(), in.Equivalent)
}

// rows returns the array with one axis for all that the mask covers.
func (m *Masked) rows() ndarray.Array {
	return m.Array.Shaped(slices.Concat([]int{m.Mask.Size()}, m.Array.Shape[m.Mask.Rank():])...)
}

// Rows is x[mask] as rows, with whether each is selected in a shape that broadcasts against them.
func (m *Masked) Rows() (rows, selected ndarray.Array) {
	rows = m.rows()
	return rows, ndarray.SpreadMask(tensor.Vector(m.Mask.Flat()), rows.Rank())
}

func (in *Interp) ufunc(u *ndarray.Ufunc, x, y Value) Value {
	if a, ok := x.(Number); ok {
		if b, ok := y.(Number); ok {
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
		return in.wrapArray(in.MatMul(in.ToArray(x), in.ToArray(y)))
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

func (in *Interp) compare(op string, x, y Value) Value {
	if u := operatorFunctions[op]; u != nil && broadcasts(op, x, y) {
		return in.ufunc(u, x, y)
	}
	if result := in.special(x, "__"+operatorNames[op]+"__", y); result != nil {
		return result
	}
	var holds tensor.Scalar
	switch op {
	case "is", "is not":
		holds = in.is(x, y)
	case "in", "not in":
		holds = in.contains(y, x)
	case "==", "!=":
		holds = in.equal(x, y)
	case "<", "<=":
		holds = in.less(x, y, op == "<=")
	default:
		holds = in.less(y, x, op == ">=")
	}
	if op == "!=" || strings.Contains(op, "not") {
		holds = in.Not(holds)
	}
	return truthValue(holds)
}

func (in *Interp) is(x, y Value) tensor.Scalar {
	checkUsable(x)
	checkUsable(y)
	a, isNumber := x.(Number)
	b, both := y.(Number)
	switch {
	case !isNumber || !both:
		return tensor.Bool(identical(x, y))
	case a.Type == b.Type && a.Type.In(ndarray.Bools):
		return in.equal(x, y)
	case a.Type&b.Type != 0:
		tensor.Failf("is on numbers depends on how Python stores them; use ==")
	}
	return never
}

// sameKindItems returns the items of two tuples, two lists or two records of one class.
func (in *Interp) sameKindItems(x, y Value) (a, b []Value, ok bool) {
	if p, isObject := x.(*object); isObject && p.class.isRecord {
		if q, isObject := y.(*object); isObject && p.class == q.class {
			return p.attributes.read().values, q.attributes.read().values, true
		}
	}
	kind := func(v Value) string {
		if _, isObject := v.(*object); isObject {
			return "tuple"
		}
		return TypeName(v)
	}
	a, okA := in.Sequence(x)
	b, okB := in.Sequence(y)
	return a, b, okA && okB && kind(x) == kind(y)
}

func (in *Interp) equal(x, y Value) tensor.Scalar {
	checkUsable(x)
	checkUsable(y)
	if broadcasts("==", x, y) {
		return in.IsTrue(in.ufunc(ndarray.Equal, x, y))
	}
	if result := in.special(x, "__eq__", y); result != nil {
		return in.IsTrue(result)
	}
	in.descend()
	defer func() { in.depth-- }()
	if a, b, ok := in.sameKindItems(x, y); ok {
		all := tensor.Bool(len(a) == len(b))
		for i := 0; i < len(a) && !all.IsZero(); i++ {
			all = in.Both(all, in.equal(a[i], b[i]))
		}
		return all
	}
	switch x := x.(type) {
	case *Dict:
		if y, ok := y.(*Dict); ok && x.isSet == y.isSet && len(x.read().keys) == len(y.read().keys) {
			return in.within(x, y)
		}
	case *Builtin: // a dtype equals its name, and the Python type that it stands for
		if name, ok := y.(string); ok && x.DType != 0 {
			return tensor.Bool(x.DType.String() == name)
		} else if y, ok := y.(*Builtin); ok && x.DType != 0 && y.DType != 0 {
			return tensor.Bool(x.DType.Strong() == y.DType.Strong())
		}
	}
	return tensor.Bool(identical(x, y))
}

// within reports whether y has all of x's entries.
func (in *Interp) within(x, y *Dict) tensor.Scalar {
	all := always
	for i, key := range x.read().keys {
		other := in.get(y, key)
		if other == nil {
			return never
		}
		all = in.Both(all, in.equal(x.table.values[i], other))
	}
	return all
}

func (in *Interp) less(x, y Value, orEqual bool) tensor.Scalar {
	u := ndarray.Less
	if orEqual {
		u = ndarray.LessEqual
	}
	if broadcasts("<", x, y) {
		return in.IsTrue(in.ufunc(u, x, y))
	}
	if a, ok := x.(string); ok {
		return tensor.Bool(a < ToString(y) || orEqual && a == y)
	}
	if result := in.special(x, "__lt__", y); result != nil && !orEqual {
		return in.IsTrue(result)
	}
	a, b, ok := in.sameKindItems(x, y)
	if !ok {
		tensor.Failf("cannot order %s and %s", TypeName(x), TypeName(y))
	}
	in.descend()
	holds, tied := never, always
	for i := 0; i < min(len(a), len(b)) && !tied.IsZero(); i++ {
		if same := in.equal(a[i], b[i]); !isAlways(same) {
			holds, tied = in.Either(holds, in.Both(tied, in.less(a[i], b[i], false))), in.Both(tied, same)
		}
	}
	in.depth--
	return in.Either(holds, in.Both(tied, tensor.Bool(len(a) < len(b) || orEqual && len(a) == len(b))))
}

func (in *Interp) contains(container, item Value) tensor.Scalar {
	switch c := container.(type) {
	case string:
		in.Spend(len(c) / 16)
		return tensor.Bool(strings.Contains(c, ToString(item)))
	case *Dict:
		if _, constant := in.tryHash(item); constant {
			return tensor.Bool(in.get(c, item) != nil)
		}
	case *array:
		hits := in.Map(ndarray.Equal, in.Operand(c), in.Operand(item))
		return in.Reduce(ndarray.LogicalOr, hits, ndarray.Bool, hits.AllAxes()).Item()
	case rangeValue:
		if n, ok := item.(Number); ok && c.step == 1 && n.Type.In(ndarray.Whole) {
			return in.Both(in.less(intValue(c.start), n, true), in.less(n, intValue(c.start+c.count), false))
		}
	}
	if result := in.special(container, "__contains__", item); result != nil {
		return in.IsTrue(result)
	}
	found := never
	for candidate := range in.guardedItems(container) {
		if found = in.Either(found, in.Both(candidate.cond, in.equal(candidate.value, item))); isAlways(found) {
			break
		}
	}
	return found
}
