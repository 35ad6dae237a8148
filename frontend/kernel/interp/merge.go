package interp

import (
	"fmt"
	"slices"

	"github.com/alkaid-build/alkaid/frontend/kernel/ndarray"
	"github.com/alkaid-build/alkaid/graph/tensor"
)

// merger builds the multiplexers between two paths' values.
type merger struct {
	*Interp
	pending map[place]*history // places whose own contents are still to merge
}

// merge returns x if cond holds and y otherwise. A missing value yields the other,
// since Python has no result on a path that reads it.
func (in *Interp) merge(cond tensor.Scalar, x, y Value) Value {
	return merger{Interp: in}.values(cond, x, y)
}

// first returns the first choice whose condition holds, or else fallback.
func (in *Interp) first(choices []guarded, fallback Value) Value {
	for _, choice := range slices.Backward(choices) {
		fallback = in.merge(choice.cond, choice.value, fallback)
	}
	return fallback
}

func (m merger) settle(p place) {
	h := m.pending[p]
	if h == nil {
		return
	}
	delete(m.pending, p)
	value := p.load()
	for _, past := range slices.Backward(h.past) {
		switch old := past.value.(type) {
		case tensor.Scalar:
			value = m.Choose(past.cond, old, value.(tensor.Scalar))
		case listContents:
			value = m.lists(past.cond, old, value.(listContents))
		case *table:
			value = m.tables(past.cond, old, value.(*table), h.owner)
		default:
			value = m.values(past.cond, old, value)
		}
	}
	m.record(h.owner, p)
	p.store(value)
}

func (m merger) values(cond tensor.Scalar, x, y Value) Value {
	switch {
	case x == nil || y != nil && cond.IsZero():
		return y
	case y == nil || cond.IsConst() || identical(x, y):
		return x
	}
	m.descend()
	merged := m.alike(cond, x, y)
	if merged == nil {
		merged = m.choice(cond, x, y)
	}
	m.depth--
	return merged
}

func describe(v Value) string {
	switch v := v.(type) {
	case *array:
		return "an array of shape " + tensor.ShapeString(v.Shape)
	case Tuple:
		return fmt.Sprintf("a tuple of %d", len(v))
	case string:
		return fmt.Sprintf("%.40q", v)
	case Number:
		return "a number"
	case noneType:
		return "None"
	}
	return "a " + TypeName(v)
}

// identical reports whether x and y are certainly the same object or value.
func identical(x, y Value) bool {
	switch x := x.(type) {
	case Number:
		y, ok := y.(Number)
		return ok && x.Type == y.Type && x.Same(y.Scalar)
	case Tuple:
		y, ok := y.(Tuple)
		return ok && len(x) == len(y) && (len(x) == 0 || &x[0] == &y[0])
	case *array:
		y, ok := y.(*array)
		return ok && (x == y || len(x.Data) > 0 && len(y.Data) > 0 && &x.Data[0] == &y.Data[0] && x.Type == y.Type &&
			x.Offset == y.Offset && slices.Equal(x.Shape, y.Shape) && slices.Equal(x.Strides, y.Strides))
	case guarded:
		y, ok := y.(guarded)
		return ok && x.cond.Same(y.cond) && identical(x.value, y.value)
	case complexNumber, sliceValue:
		return false
	}
	return x == y
}

// alike merges values of one kind and shape, and returns nil for any others.
func (m merger) alike(cond tensor.Scalar, x, y Value) Value {
	switch x := x.(type) {
	case Number:
		if y, ok := y.(Number); ok {
			return Number{Scalar: m.Choose(cond, x.Scalar, y.Scalar), Type: x.Type | y.Type}
		}
	case Tuple:
		if y, ok := y.(Tuple); ok && len(x) == len(y) {
			return Tuple(m.pairs(cond, x, y))
		}
	case *array:
		if y, ok := y.(*array); ok && slices.Equal(x.Shape, y.Shape) && x.Rank() > 0 {
			return m.arrays(cond, x, y)
		}
	case *list:
		if y, ok := y.(*list); ok {
			m.settle(x)
			m.settle(y)
			out := m.newList(nil)
			out.store(m.lists(cond, x.listContents, y.listContents))
			return inherit(out, &out.identity, &x.identity, &y.identity)
		}
	case *Dict:
		if y, ok := y.(*Dict); ok && x.isSet == y.isSet {
			return m.dicts(cond, x, y)
		}
	case *object:
		if y, ok := y.(*object); ok && x.class == y.class {
			return &object{x.class, m.dicts(cond, x.attributes, y.attributes)}
		}
	}
	if isScalar(x) && isScalar(y) {
		return m.Wrap(m.Where(truthValue(cond).Array(), m.Operand(x), m.Operand(y)))
	}
	return nil
}

func isScalar(v Value) bool {
	switch v := v.(type) {
	case Number, complexNumber:
		return true
	case *array:
		return v.Rank() == 0
	}
	return false
}

// inherit returns out, whose identity it marks as a run-time choice of x or y.
func inherit[T any](out T, id, x, y *identity) T {
	id.copyOf(x, y)
	id.stale = max(id.stale, x.stale, y.stale)
	return out
}

func (m merger) arrays(cond tensor.Scalar, x, y *array) Value {
	const wide = ndarray.Int64 | ndarray.Float64 | ndarray.Complex128
	if x.Type != y.Type && !(x.Type | y.Type).In(wide) {
		return &unusable{reason: fmt.Sprintf("the run-time condition at line %d makes this an array of either %s or %s; "+
			"give both one type with astype", m.frame.pos.Line, x.Type, y.Type)}
	}
	out := m.wrapArray(m.Where(truthValue(cond).Array(), x.Array, y.Array)).(*array)
	if x.Type != y.Type { // what a write stores would depend on the type
		out.ReadOnly = true
	}
	return inherit(out, out.owner(), x.owner(), y.owner())
}

func (m merger) pairs(cond tensor.Scalar, x, y []Value) []Value {
	m.Spend(len(x))
	out := make([]Value, len(x))
	for i := range out {
		out[i] = m.values(cond, x[i], y[i])
	}
	return out
}

// lists merges item by item if it can. Otherwise each list's own tail is guarded.
func (m merger) lists(cond tensor.Scalar, x, y listContents) listContents {
	if len(x.items) == len(y.items) && !x.sparse && !y.sparse {
		return listContents{items: m.pairs(cond, x.items, y.items)}
	}
	m.Spend(len(x.items) + len(y.items))
	shared := 0
	for shared < min(len(x.items), len(y.items)) && identical(x.items[shared], y.items[shared]) {
		shared++
	}
	items := slices.Clone(x.items[:shared])
	for i, tail := range [][]Value{x.items[shared:], y.items[shared:]} {
		if i == 1 && len(tail) > 0 {
			cond = m.Not(cond)
		}
		for _, item := range tail {
			g := asGuarded(item)
			items = append(items, guarded{m.Both(cond, g.cond), g.value})
		}
	}
	return listContents{items, true}
}

func (m merger) dicts(cond tensor.Scalar, x, y *Dict) *Dict {
	m.settle(x)
	m.settle(y)
	out := m.NewDict()
	out.isSet = x.isSet
	out.store(m.tables(cond, x.table, y.table, &out.identity))
	return inherit(out, &out.identity, &x.identity, &y.identity)
}

func (m merger) tables(cond tensor.Scalar, x, y *table, owner *identity) *table {
	if !slices.EqualFunc(x.keys, y.keys, func(a, b Value) bool { return identical(a, b) || m.hash(a) == m.hash(b) }) {
		owner.stale = fmt.Sprintf("the run-time condition at line %d decides which keys or attributes this has; "+
			"set them all before the condition", m.frame.pos.Line)
		return x
	}
	return &table{x.keys, m.pairs(cond, x.values, y.values), x.index}
}

// pick returns items[index] for a run-time index.
func (in *Interp) pick(items []Value, index tensor.Scalar) Value {
	var seen ndarray.DType
	var numbers []tensor.Scalar
	for _, item := range items {
		if n, ok := item.(Number); ok {
			numbers, seen = append(numbers, n.Scalar), seen|n.Type
		}
	}
	if in.Spend(2 * len(items)); len(numbers) == len(items) {
		return Number{Scalar: in.Builder.Take(numbers, tensor.Of(index)).Item(), Type: seen}
	}
	if columns := tupleColumns(items); columns != nil {
		out := make(Tuple, len(columns))
		for i, column := range columns {
			out[i] = in.pick(column, index)
		}
		return out
	}
	choices := make([]guarded, len(items))
	for i, hit := range in.Hits(index, len(items)) {
		choices[i] = guarded{hit, items[i]}
	}
	return in.first(choices, nil)
}

// tupleColumns transposes tuples of one length, and returns nil for anything else.
func tupleColumns(items []Value) [][]Value {
	head, _ := items[0].(Tuple)
	var columns [][]Value
	for range head {
		columns = append(columns, nil)
	}
	for _, item := range items {
		row, ok := item.(Tuple)
		if !ok || len(row) != len(head) {
			return nil
		}
		for i, v := range row {
			columns[i] = append(columns[i], v)
		}
	}
	return columns
}
