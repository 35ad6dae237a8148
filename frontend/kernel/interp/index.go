package interp

import (
	"slices"
	"unicode/utf8"

	"github.com/alkaid-build/alkaid/frontend/kernel/ndarray"
	"github.com/alkaid-build/alkaid/frontend/kernel/syntax"
	"github.com/alkaid-build/alkaid/graph/tensor"
)

func asTuple(key Value) Tuple {
	if parts, isTuple := key.(Tuple); isTuple {
		return parts
	}
	return Tuple{key}
}

// Keys converts an array's subscript.
func (in *Interp) Keys(key Value) []ndarray.Key {
	parts := asTuple(key)
	keys := make([]ndarray.Key, len(parts))
	for i, part := range parts {
		switch p := part.(type) {
		case sliceValue:
			keys[i] = ndarray.Slice(func(size int) (int, int, int) { return in.positions(p, size) })
		case noneType:
			keys[i] = ndarray.NewAxis{}
		case syntax.Ellipsis:
			keys[i] = ndarray.Ellipsis{}
		default:
			if n, ok := p.(Number); ok && n.IsConst() && n.Type.In(ndarray.Integers) {
				keys[i] = in.ToInt(n)
			} else {
				keys[i] = in.ToArray(p)
			}
		}
	}
	const steps = 10
	in.Spend(steps * len(keys))
	return keys
}

// offset returns where in Data one element is, if key is a constant for every axis.
func (in *Interp) offset(a *array, key Value) (at int, ok bool) {
	parts := asTuple(key)
	if len(parts) != len(a.Shape) || a.ImagData != nil {
		return 0, false
	}
	at = a.Offset
	for axis, part := range parts {
		n, ok := part.(Number)
		if !ok || !n.IsConst() || !n.Type.In(ndarray.Integers) {
			return 0, false
		}
		at += in.positionOrRaise(n.Scalar, a.Shape[axis]) * a.Strides[axis]
	}
	return at, true
}

func (in *Interp) arrayItem(a *array, i int) Value {
	if a.owner().check(); a.Rank() == 1 && !a.IsComplex() {
		return Number{Scalar: a.Data[a.Offset+i*a.Strides[0]], Type: a.Type}
	}
	return in.wrapArray(a.At(0, i))
}

func (in *Interp) indexArray(a ndarray.Array, key Value) Value {
	if slices.ContainsFunc(asTuple(key), isMasked) {
		return in.readAtMasked(a, asTuple(key))
	}
	sub := in.subscriptOf(a, key)
	s := sub.selection()
	switch {
	case s.Mask != nil && sub.sliced:
		return &Masked{Array: s.View, Mask: *s.Mask, boxed: s.Mask.Rank() > 1}
	case s.Mask != nil && s.Leads():
		return in.NewMasked(s.View.Clone(), *s.Mask)
	case slices.ContainsFunc(asTuple(key), copies):
		return in.wrapArray(in.Read(s))
	}
	// With run-time integers alone, NumPy gives a view and this is a copy.
	result := in.Alias(in.Read(s), a)
	if row, isArray := result.(*array); isArray && row.Owner != a.Owner {
		row.origin = &subscript{Array: sub.Array, keys: sub.keys}
	}
	return result
}

// copies reports whether a part of a subscript is an array, even one with no dimensions.
func copies(part Value) bool {
	switch part.(type) {
	case Number, sliceValue, noneType, syntax.Ellipsis:
		return false
	}
	return true
}

// writeBack repeats a write to a selected row in the array that it is a view of.
func (in *Interp) writeBack(row *array, write func()) {
	id := row.owner()
	if row.origin == nil || id.sources == nil {
		write()
		return
	}
	parent := id.sources[0]
	id.check()
	id.sources, parent.copies = nil, slices.DeleteFunc(parent.copies, func(c *identity) bool { return c == id })
	write()
	in.Write(row.origin.selection(), row.Array, nil)
	id.copyOf(parent)
}

// Index is x[key].
func (in *Interp) Index(x, key Value) Value {
	switch x := x.(type) {
	case *array:
		if at, ok := in.offset(x, key); ok {
			x.owner().check()
			return Number{Scalar: x.Data[at], Type: x.Type}
		}
		if n, ok := key.(Number); ok && n.IsConst() && n.Type.In(ndarray.Integers) && x.Rank() > 1 {
			return in.arrayItem(x, in.positionOrRaise(n.Scalar, x.Shape[0]))
		}
		return in.indexArray(in.Operand(x), key)
	case Number, complexNumber:
		return in.indexArray(in.ToArray(x), key)
	case *Masked:
		return in.indexMasked(x, key)
	case *Dict:
		return in.indexDict(x, key)
	case string:
		in.Spend(len(x) / 4)
		if s, ok := key.(sliceValue); ok {
			return string(sliceOf(in, []rune(x), s))
		}
		return string([]rune(x)[in.position(key, utf8.RuneCountInString(x))])
	case *Builtin:
		if x.Subscript != nil {
			return in.Wrap(x.Subscript(in, key))
		}
		return x // a generic type, such as list[int]
	case *unusable:
		return &unusable{reason: x.reason}
	}
	if result := in.special(x, "__getitem__", key); result != nil {
		return result
	}
	return in.indexSequence(x, key)
}

func (in *Interp) indexDict(d *Dict, key Value) Value {
	value := in.lookup(d, key, nil)
	if _, constant := in.tryHash(key); d.missing != nil && (value == nil || !constant) {
		value = in.Call(d.missing, nil, nil)
		in.Put(d, key, value)
	}
	if value == nil {
		in.raiseKeyError(key)
	}
	return value
}

func (in *Interp) raiseKeyError(key Value) {
	tensor.Failf("KeyError: %s", ToString(in.text(key, true)))
}

// wholeIndex converts a sequence's index.
func (in *Interp) wholeIndex(key Value) tensor.Scalar {
	n := in.ToNumber(key)
	if !n.Type.In(ndarray.Whole) {
		tensor.Failf("an index must be a whole number, not %s; convert with int()", n.Type)
	}
	return n.Scalar
}

func (in *Interp) position(key Value, size int) int {
	return in.positionOrRaise(in.wholeIndex(in.ToConstant(key)), size)
}

func (in *Interp) indexSequence(x, key Value) Value {
	if l, isList := x.(*list); isList && l.sparse && isScalar(key) {
		return in.pickSelected(l, in.wholeIndex(key))
	}
	items, isSequence := in.Sequence(x)
	if !isSequence {
		tensor.Failf("%s cannot be indexed", TypeName(x))
	}
	if s, ok := key.(sliceValue); ok {
		if _, isList := x.(*list); isList {
			return in.newList(sliceOf(in, items, s))
		}
		return Tuple(sliceOf(in, items, s))
	}
	index := in.wholeIndex(key)
	if !index.IsConst() {
		return in.pick(items, index)
	}
	return items[in.positionOrRaise(index, len(items))]
}

// SetIndex is x[key] = value.
func (in *Interp) SetIndex(x, key, value Value) {
	switch x := contents(x).(type) {
	case *array:
		if slices.ContainsFunc(asTuple(key), isMasked) {
			in.writeAtMasked(x, asTuple(key), value)
		} else {
			in.writeBack(x, func() { in.setElements(x, key, value) })
		}
	case *list:
		in.setItems(x, key, value)
	case *Dict:
		in.Put(x, key, value)
	default:
		if in.special(x, "__setitem__", key, value) == nil {
			tensor.Failf("cannot assign to an item of %s", TypeName(x))
		}
	}
}

func (in *Interp) setElements(a *array, key, value Value) {
	if n, isNumber := value.(Number); isNumber {
		if at, ok := in.offset(a, key); ok {
			ndarray.CheckFits(n, a.Type)
			in.Store(&a.Array, at, in.Convert(n, a.Type).Scalar)
			return
		}
	}
	s := in.subscriptOf(in.Operand(a), key).selection()
	if m, ok := value.(*Masked); ok && s.Mask != nil && s.Leads() {
		in.assignSelected(s.View, *s.Mask, m)
		return
	}
	in.Write(s, in.ToArrayOf(value, a.Type), nil)
}

func (in *Interp) setItems(l *list, key, value Value) {
	size := len(l.dense())
	if s, ok := key.(sliceValue); ok {
		in.setSlice(l, s, in.Items(value))
		return
	}
	index, items := in.wholeIndex(key), in.edit(l).items
	if index.IsConst() {
		items[in.positionOrRaise(index, size)] = value
		return
	}
	for i, hit := range in.Hits(index, size) {
		items[i] = in.merge(hit, value, items[i])
	}
}

func (in *Interp) setSlice(l *list, s sliceValue, values []Value) {
	start, count, step := in.positions(s, len(in.edit(l).items))
	if s.step == None || in.ToInt(s.step) == 1 {
		in.reserve(len(l.items) + len(values))
		l.items = slices.Replace(l.items, start, start+count, values...)
		return
	}
	for i, value := range in.unpack(Tuple(values), count) {
		l.items[start+i*step] = value
	}
}

func (in *Interp) deleteIndex(x, key Value) {
	switch x := x.(type) {
	case *Dict:
		if in.remove(x, key) == nil {
			in.raiseKeyError(key)
		}
	case *list:
		var start, count, step int
		if s, ok := key.(sliceValue); ok {
			start, count, step = in.positions(s, len(x.dense()))
		} else {
			start, count, step = in.position(key, len(x.dense())), 1, 1
		}
		items := in.edit(x).items
		for i := range count {
			items[start+i*step] = nil
		}
		from := max(min(start, start+(count-1)*step), 0)
		in.Spend((len(items) - from) / 4)
		x.items = items[:from+len(slices.DeleteFunc(items[from:], func(v Value) bool { return v == nil }))]
	default:
		tensor.Failf("cannot delete an item of %s", TypeName(x))
	}
}

// length is len(), which is a run-time value for what a run-time condition filters.
func (in *Interp) length(v Value) Number {
	switch v := v.(type) {
	case *Masked:
		return in.count(v.selected())
	case *array:
		return intValue(v.Len(0))
	case string:
		in.Spend(len(v) / 16)
		return intValue(utf8.RuneCountInString(v))
	case rangeValue:
		return intValue(v.count)
	case *Dict:
		return intValue(len(v.read().keys))
	case *list:
		if v.sparse {
			return in.count(conditionsOf(slices.Collect(in.guardedItems(v))))
		}
	}
	if result := in.special(v, "__len__"); result != nil {
		return in.ToNumber(result)
	}
	items, isSequence := in.Sequence(v)
	if !isSequence {
		tensor.Failf("%s has no length", TypeName(v))
	}
	return intValue(len(items))
}
