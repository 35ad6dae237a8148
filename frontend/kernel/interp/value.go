package interp

import (
	"fmt"
	"maps"
	"math/big"
	"slices"

	"github.com/alkaid-build/alkaid/frontend/kernel/ndarray"
	"github.com/alkaid-build/alkaid/frontend/kernel/syntax"
	"github.com/alkaid-build/alkaid/graph/num"
	"github.com/alkaid-build/alkaid/graph/tensor"
)

// Value is a Python value: a Number, a string, a Tuple, None, or one of the other
// types of this package. It is nil only where there is no value.
type Value = any

// Number is a real scalar, constant or not.
type Number = ndarray.Number

// Tuple is a tuple, and stands for bytes too.
type Tuple []Value

type (
	noneType struct{}
	// complexNumber is a complex scalar.
	complexNumber struct{ ndarray.Array }
	// array is an ndarray whose Owner is an *identity.
	array struct {
		ndarray.Array
		origin *subscript // of a row that a run-time index selected
	}
	// sliceValue is lo:hi:step.
	sliceValue struct{ lo, hi, step Value }
	rangeValue struct{ start, count, step int }
	// pathValue is a pathlib.Path.
	pathValue string
	// unusable is a value that is an error only once something is done with it.
	unusable struct {
		reason  string
		options []guarded // if it is a run-time choice
	}
	// binaryText is bin() of a run-time value, whose ones can be counted.
	binaryText struct{ number Number }
)

// None is Python's None.
var None Value = noneType{}

func intValue(v int) Number { return Number{Scalar: tensor.Int(int64(v)), Type: ndarray.PyInt} }

func floatValue(v float64) Number { return Number{Scalar: tensor.Float(v), Type: ndarray.PyFloat} }

func truthValue(s tensor.Scalar) Number { return Number{Scalar: s, Type: ndarray.PyBool} }

var (
	always = tensor.Int(1)
	never  = tensor.Scalar{}
)

func isAlways(s tensor.Scalar) bool { return s.IsConst() && !s.IsZero() }

// Wrap returns the Value for a Go value: nil, a bool, number, []int, []any,
// []Keyword (a dict), map[string]any, ndarray.Array or slice of those arrays. A Value stays as it is.
func (in *Interp) Wrap(v any) Value {
	switch v := v.(type) {
	case nil:
		return None
	case bool:
		return truthValue(tensor.Bool(v))
	case int:
		return intValue(v)
	case int64:
		return Number{Scalar: tensor.Int(v), Type: ndarray.PyInt}
	case *big.Int:
		return Number{Scalar: tensor.Integer(num.FromBig(v)), Type: ndarray.PyInt}
	case float64:
		return floatValue(v)
	case ndarray.Array:
		return in.wrapArray(v)
	case []int:
		return wrapAll(in, v)
	case []ndarray.Array:
		return wrapAll(in, v)
	case []any:
		return in.newList(wrapAll(in, v))
	case []Keyword:
		d := in.NewDict()
		for _, entry := range v {
			in.Put(d, entry.Name, in.Wrap(entry.Value))
		}
		return d
	case map[string]any:
		d := in.NewDict()
		for _, key := range slices.Sorted(maps.Keys(v)) {
			in.Put(d, key, in.Wrap(v[key]))
		}
		return d
	}
	return v
}

func wrapAll[T any](in *Interp, items []T) Tuple {
	out := make(Tuple, len(items))
	for i, item := range items {
		out[i] = in.Wrap(item)
	}
	return out
}

func (in *Interp) wrapArray(a ndarray.Array) Value {
	switch {
	case a.Rank() == 0 && a.IsComplex():
		return complexNumber{a.Clone()}
	case a.Rank() == 0:
		return a.Number()
	}
	return in.NewArray(a)
}

// NewArray is Wrap, except that an array with no dimensions stays an array.
func (in *Interp) NewArray(a ndarray.Array) Value {
	const overhead = 64
	if in.Spend(overhead); a.Owner == nil {
		in.Spend(2 * len(a.Data))
		owner := in.newIdentity()
		a.Owner = &owner
	}
	a.Type = a.Type.Strong()
	return &array{Array: a}
}

func (a *array) owner() *identity { return a.Owner.(*identity) }

func isNumeric(v Value) bool {
	switch v.(type) {
	case Number, complexNumber, *array, *Masked:
		return true
	}
	return false
}

// Operand converts v as a universal function does: Python's numbers stay weak.
func (in *Interp) Operand(v Value) ndarray.Array {
	switch v := v.(type) {
	case Number:
		return v.Array()
	case complexNumber:
		return v.Array
	case *array:
		v.owner().check()
		return v.Array
	}
	return in.ToArrayOf(v, 0)
}

// ToArray is np.asarray.
func (in *Interp) ToArray(v Value) ndarray.Array {
	a := in.Operand(v)
	a.Type = a.Type.Strong()
	return a
}

// ToArrayOf is np.asarray with a dtype, unless that is 0.
func (in *Interp) ToArrayOf(v Value, t ndarray.DType) ndarray.Array {
	items, isSequence := in.Sequence(v)
	if !isSequence {
		if _, isMasked := v.(*Masked); isMasked {
			tensor.Failf(dynamicSize)
		} else if !isNumeric(v) {
			tensor.Failf("expected a number or an array, not %s", TypeName(v))
		}
		a := in.Operand(v)
		if t == 0 {
			t = a.Type.Strong()
		} else if a.Type == ndarray.PyInt {
			ndarray.CheckFits(a.Number(), t)
		}
		return in.Cast(a, t)
	}
	if a, ok := in.vectorOf(items, t); ok {
		return a
	}
	in.descend()
	parts := make([]ndarray.Array, len(items))
	for i, item := range items {
		if parts[i] = in.ToArrayOf(item, t); !slices.Equal(parts[i].Shape, parts[0].Shape) {
			tensor.Failf("cannot make an array of items of shapes %s and %s", tensor.ShapeString(parts[0].Shape), tensor.ShapeString(parts[i].Shape))
		}
	}
	in.depth--
	return in.Stack(0, parts...)
}

// vectorOf converts items if all are real numbers.
func (in *Interp) vectorOf(items []Value, t ndarray.DType) (ndarray.Array, bool) {
	var seen ndarray.DType
	for _, item := range items {
		n, ok := item.(Number)
		if !ok {
			return ndarray.Array{}, false
		}
		seen |= n.Type
	}
	switch {
	case t != 0:
	case seen == 0:
		t = ndarray.Float64
	default:
		t = seen.Strong()
	}
	in.Spend(len(items))
	out := ndarray.Zeros([]int{len(items)}, t)
	for i, item := range items {
		ndarray.CheckFits(item.(Number), t)
		out.Data[i] = in.Convert(item.(Number), out.Real().Type).Scalar
	}
	return out, true
}

// Sequence returns the items of a tuple, list or range, which the caller must not change.
func (in *Interp) Sequence(v Value) ([]Value, bool) {
	switch v := v.(type) {
	case Tuple:
		return v, true
	case *list:
		return v.dense(), true
	case *deque:
		return v.items.dense(), true
	case rangeValue:
		return in.Items(v), true
	case *object:
		if v.class.isTuple {
			return v.attributes.read().values, true
		}
	}
	return nil, false
}

// ToNumber converts a real scalar, or an array with one element.
func (in *Interp) ToNumber(v Value) Number {
	switch v := v.(type) {
	case Number:
		return v
	case *array:
		if !v.IsComplex() {
			return in.Operand(v).Number()
		}
	}
	tensor.Failf("expected a real number, not %s", TypeName(v))
	return Number{}
}

// ToConstant converts a number that must be known now.
func (in *Interp) ToConstant(v Value) Number {
	n := in.ToNumber(v)
	if !n.IsConst() {
		tensor.Failf("a constant is needed here, not a run-time value: hardware has a fixed size; " +
			"cover the largest case, and choose with if, np.where or an index")
	}
	return n
}

// ToInt converts a constant size, axis or index.
func (in *Interp) ToInt(v Value) int {
	const limit = 1 << 61 // leaves room to add two
	n := in.ToConstant(v)
	i, fits := n.Int64()
	if !n.Type.In(ndarray.Whole) {
		tensor.Failf("expected an integer, not the %s %s", n.Type, n.Scalar)
	} else if !fits || i > limit || i < -limit {
		tensor.Failf("this integer of %d bits is too large here", mantissa(n).BitLen())
	}
	return int(i)
}

func mantissa(n Number) num.Int {
	v, _ := n.Integer()
	return v
}

// ToInts converts a shape or axes: one integer or several.
func (in *Interp) ToInts(v Value) []int {
	if isScalar(v) {
		return []int{in.ToInt(v)}
	}
	out := []int{}
	for _, item := range in.Items(v) {
		out = append(out, in.ToInt(item))
	}
	return out
}

// ToString converts a string or a path.
func ToString(v Value) string {
	switch v := v.(type) {
	case string:
		return v
	case pathValue:
		return string(v)
	}
	tensor.Failf("expected a string, not %s", TypeName(v))
	return ""
}

// checkUsable raises the error that an unusable value stands for.
func checkUsable(v Value) {
	switch u := v.(type) {
	case *unusable:
		tensor.Failf("%s", u.reason)
	case binaryText:
		checkUsable(noText)
	}
}

// TypeName names v's type for an error message. If v cannot be used at all, it
// raises that error instead.
func TypeName(v Value) string {
	checkUsable(v)
	switch v := v.(type) {
	case Number:
		return v.Type.String()
	case *object:
		return v.class.name
	case *Dict:
		if v.isSet {
			return "set"
		}
	}
	return typeNames[fmt.Sprintf("%T", v)]
}

var typeNames = func() map[string]string {
	names := map[string]string{}
	for name, examples := range map[string][]Value{
		"None": {None}, "complex": {complexNumber{}}, "ndarray": {&array{}, &Masked{}}, "slice": {sliceValue{}},
		"range": {rangeValue{}}, "Path": {pathValue("")}, "str": {""}, "tuple": {Tuple{}}, "list": {&list{}},
		"dict": {&Dict{}}, "deque": {&deque{}}, "iterator": {&iterator{}}, "module": {&Module{}}, "type": {&class{}}, "ellipsis": {syntax.Ellipsis{}},
		"function": {&function{}, &Builtin{}, &partial{}}, "object": {&descriptor{}, &super{}},
	} {
		for _, example := range examples {
			names[fmt.Sprintf("%T", example)] = name
		}
	}
	return names
}()
