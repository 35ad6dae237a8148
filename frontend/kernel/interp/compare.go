package interp

import (
	"strings"

	"github.com/alkaid-build/alkaid/frontend/kernel/ndarray"
	"github.com/alkaid-build/alkaid/graph/tensor"
)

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
	if u, ok := x.(*unusable); ok && u.options != nil && y == None {
		return u.isNone()
	}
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
	for _, pair := range [][2]Value{{x, y}, {y, x}} {
		if same := in.overOptions(pair[0], func(option Value) Value { return truthValue(in.equal(option, pair[1])) }); same != nil {
			return same.(Number).Scalar
		}
		checkUsable(pair[0])
	}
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
