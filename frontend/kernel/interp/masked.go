package interp

import (
	"slices"

	"github.com/alkaid-build/alkaid/frontend/kernel/ndarray"
	"github.com/alkaid-build/alkaid/graph/tensor"
)

// Masked is x[mask] for a run-time mask, or x[lo:hi] for run-time bounds: all of x,
// and which elements count.
type Masked struct {
	// Array is a view for a slice, as in NumPy.
	Array ndarray.Array
	// Mask covers Array's first axes.
	Mask tensor.Array
	// boxed is set if those axes stay apart in NumPy, as they do for slices.
	boxed bool
}

const dynamicSize = "how many items this has is known only at run time; sum, count or reduce them, " +
	"or keep the size fixed, as with np.where(mask, x, 0) or x[start + np.arange(size)]"

// NewMasked returns a selection from a, which it takes over.
func (in *Interp) NewMasked(a ndarray.Array, mask tensor.Array) *Masked {
	return &Masked{Array: in.NewArray(a).(*array).Array, Mask: mask}
}

// ToMasked converts x[mask], or a list that is filtered at run time.
func (in *Interp) ToMasked(v Value) (*Masked, bool) {
	if l, isList := v.(*list); isList && l.sparse {
		values, mask := Tuple{}, []tensor.Scalar{}
		for item := range in.guardedItems(l) {
			values, mask = append(values, item.value), append(mask, item.cond)
		}
		return in.NewMasked(in.ToArray(values), tensor.Vector(mask)), true
	}
	m, ok := v.(*Masked)
	return m, ok
}

func isMasked(v Value) bool {
	_, ok := v.(*Masked)
	return ok
}

// all returns the array, selected or not.
func (m *Masked) all() ndarray.Array {
	if m.Array.Owner != nil {
		m.Array.Owner.(*identity).check()
	}
	return m.Array
}

// selected returns whether each row is there.
func (m *Masked) selected() []tensor.Scalar {
	if m.boxed {
		tensor.Failf(dynamicSize)
	}
	return m.Mask.Copy().Data
}

// rows returns the array with one axis for all that the mask covers.
func (m *Masked) rows() ndarray.Array {
	return m.all().Shaped(slices.Concat([]int{m.Mask.Size()}, m.Array.Shape[m.Mask.Rank():])...)
}

// Rows is x[mask] as rows, with whether each is selected in a shape that broadcasts against them.
func (m *Masked) Rows() (rows, selected ndarray.Array) {
	rows = m.rows()
	return rows, ndarray.SpreadMask(tensor.Vector(m.selected()), rows.Rank())
}

// Elements returns all elements as a vector, and whether each is selected.
func (m *Masked) Elements() (values, selected ndarray.Array) {
	mask := ndarray.SpreadMask(m.Mask, m.Array.Rank())
	return m.all().Ravel(), mask.View(mask.Broadcast(m.Array.Shape)).Ravel()
}

// Elementwise applies f to operands, of which some may be x[mask] for one run-time mask.
func (in *Interp) Elementwise(operands []Value, f func([]ndarray.Array) ndarray.Array) Value {
	var masked *Masked
	arrays := make([]ndarray.Array, len(operands))
	for i, v := range operands {
		m, ok := v.(*Masked)
		if !ok {
			arrays[i] = in.Operand(v)
			continue
		}
		if masked != nil {
			in.checkSameRows(m, masked)
		}
		if masked != nil && m.Array.Rank() != masked.Array.Rank() {
			tensor.Failf(dynamicSize)
		}
		arrays[i], masked = m.all(), m
	}
	if masked == nil {
		return in.wrapArray(f(arrays).LaidOutLike(arrays...))
	}
	for i, v := range operands {
		if !isMasked(v) && arrays[i].Rank() > masked.Array.Rank()-masked.Mask.Rank() {
			tensor.Failf(dynamicSize)
		}
	}
	out := in.NewMasked(f(arrays), masked.Mask)
	out.boxed = masked.boxed
	return out
}

func (in *Interp) sameMask(x, y tensor.Array) bool {
	return slices.Equal(x.Shape, y.Shape) && slices.EqualFunc(x.Flat(), y.Flat(), in.Equivalent)
}

func (in *Interp) checkSameRows(x, y *Masked) {
	if x.boxed != y.boxed || !in.sameMask(x.Mask, y.Mask) {
		tensor.Failf("these operands are selected by different run-time masks; keep the mask in a variable, or use np.where")
	}
}

// Product is x @ y. Two selections of the same rows multiply as if the other rows were zero.
func (in *Interp) Product(x, y Value) Value {
	a, maskedA := x.(*Masked)
	b, maskedB := y.(*Masked)
	if !maskedA {
		return in.wrapArray(in.MatMul(in.ToArray(x), in.ToArray(y)))
	}
	left, selected := a.Rows()
	if !maskedB && left.Rank() == 2 && in.ToArray(y).Rank() <= 2 {
		return in.NewMasked(in.MatMul(left, in.ToArray(y)), tensor.Vector(a.selected()))
	} else if !maskedB || left.Rank() != 1 || b.rows().Rank() > 2 {
		tensor.Failf(dynamicSize)
	}
	in.checkSameRows(a, b)
	right, spread := b.Rows()
	return in.wrapArray(in.MatMul(in.Where(selected, left, ndarray.Zeros(nil, left.Type)), in.Where(spread, right, ndarray.Zeros(nil, right.Type))))
}

// updateMasked stores the result of an in-place operator.
func (in *Interp) updateMasked(m *Masked, result Value) {
	value, ok := result.(*Masked)
	if !ok || value.Array.Rank() != m.Array.Rank() {
		tensor.Failf(dynamicSize)
	}
	ndarray.CheckSameKind(value.Array.Type, m.Array.Type)
	in.AssignWhere(m.Array, ndarray.SpreadMask(m.Mask, m.Array.Rank()), value.Array)
}

// assignSelected is a[mask] = value. Under another mask, as in out[:len(kept)] = kept,
// rows move to the places of the same rank.
func (in *Interp) assignSelected(a ndarray.Array, mask tensor.Array, value *Masked) {
	if in.sameMask(value.Mask, mask) && value.Array.Rank() == a.Rank() {
		in.AssignWhere(a, ndarray.SpreadMask(mask, a.Rank()), value.all())
		return
	}
	rows, _ := value.Rows()
	if mask.Rank() != 1 || rows.Rank() != a.Rank() || rows.Size() == 0 {
		tensor.Failf(dynamicSize)
	}
	places, count := mask.Flat(), in.count(value.selected()).Scalar
	lone := in.exactly(tensor.Equal, count, always) // one row is broadcast
	in.raiseWhere(in.Not(in.Either(lone, in.exactly(tensor.Equal, count, in.count(places).Scalar))))
	source := in.NewMasked(rows.Clone(), tensor.Vector(value.selected()))
	for i, rank := range in.Ranks(places) {
		in.branch(places[i], func() bool {
			in.Assign(a.At(0, i), in.Operand(in.pickSelected(source, in.Choose(lone, never, rank))))
			return true
		}, nil)
	}
}

// count returns how many truth values hold.
func (in *Interp) count(truths []tensor.Scalar) Number {
	return Number{Scalar: in.Sum(ndarray.Of(tensor.Vector(truths), ndarray.Bool), 0).Item(), Type: ndarray.PyInt}
}

// Ranks returns for each truth value how many of those before it hold.
func (in *Interp) Ranks(truths []tensor.Scalar) []tensor.Scalar {
	shifted := ndarray.Of(tensor.Vector(append([]tensor.Scalar{never}, truths...)), ndarray.Int64)
	return in.Accumulate(ndarray.Add, shifted, ndarray.Int64, 0).Flat()[:len(truths)]
}

func conditionsOf(items []guarded) []tensor.Scalar {
	conditions := make([]tensor.Scalar, len(items))
	for i, item := range items {
		conditions[i] = item.cond
	}
	return conditions
}

// indexMasked supports x[mask][i], x[mask][lo:hi] and x[mask][::-1], each with further basic keys.
func (in *Interp) indexMasked(m *Masked, key Value) Value {
	parts, rows, selected := asTuple(key), m.rows(), m.selected()
	if len(parts) == 0 || len(selected) == 0 {
		tensor.Failf(dynamicSize)
	} else if len(parts) > 1 {
		keys := in.Keys(slices.Concat(Tuple{everything}, parts[1:]))
		if slices.ContainsFunc(parts[1:], copies) {
			tensor.Failf(dynamicSize)
		}
		rows = in.Operand(in.Alias(in.Gather(rows, keys...), rows))
	}
	if _, isIndex := parts[0].(Number); isIndex {
		return in.pickSelected(&Masked{Array: rows, Mask: tensor.Vector(selected)}, in.wholeIndex(parts[0]))
	}
	s, isSlice := parts[0].(sliceValue)
	switch {
	case !isSlice:
		tensor.Failf(dynamicSize)
	case s.lo == None && s.hi == None && s.step != None && in.ToInt(s.step) == -1:
		rows = rows.Flip(0)
		slices.Reverse(selected)
	default:
		for i, inside := range in.inSlice(s, in.Ranks(selected), in.count(selected).Scalar) {
			selected[i] = in.Both(selected[i], inside)
		}
	}
	return &Masked{Array: rows, Mask: tensor.Vector(selected)}
}

// pickSelected indexes a selection or a filtered list.
func (in *Interp) pickSelected(items Value, index tensor.Scalar) Value {
	choices := slices.Collect(in.guardedItems(items))
	switch {
	case index.IsZero():
	case index.Same(tensor.Int(-1)):
		slices.Reverse(choices)
	default:
		present := conditionsOf(choices)
		index = in.FromStart(index, in.count(present).Scalar)
		for i, rank := range in.Ranks(present) {
			choices[i].cond = in.Both(choices[i].cond, in.exactly(tensor.Equal, rank, index))
		}
	}
	return in.firstOrRaise(choices)
}

// eachMaskedKey visits the subscripts in a key such as np.where(mask) gives, each under its
// own condition. Further values are split into rows with them. It returns the common mask.
func (in *Interp) eachMaskedKey(key Tuple, others Tuple, visit func(i int, key, others Tuple)) []tensor.Scalar {
	first := key[slices.IndexFunc(key, isMasked)].(*Masked)
	parts := slices.Concat(key, others)
	columns := make([]ndarray.Array, len(parts))
	for j, part := range parts {
		m, ok := part.(*Masked)
		if ok {
			in.checkSameRows(m, first)
			columns[j] = m.rows().Clone()
		}
		if j < len(key) && !isScalar(part) && (!ok || columns[j].Rank() != 1 || !columns[j].Type.In(ndarray.Integers)) {
			tensor.Failf(dynamicSize)
		}
	}
	selected := first.selected()
	for i, cond := range selected {
		row := slices.Clone(parts)
		for j, part := range parts {
			if isMasked(part) {
				row[j] = in.Wrap(columns[j].At(0, i))
			}
		}
		in.branch(cond, func() bool { visit(i, row[:len(key)], row[len(key):]); return true }, nil)
	}
	return selected
}

func (in *Interp) readAtMasked(a ndarray.Array, key Tuple) Value {
	if len(key) > a.Rank() {
		tensor.Failf("too many indices for an array of shape %s", tensor.ShapeString(a.Shape))
	}
	size := key[slices.IndexFunc(key, isMasked)].(*Masked).Mask.Size()
	out := ndarray.Zeros(slices.Concat([]int{size}, a.Shape[len(key):]), a.Type)
	// Having no owner yet, out takes each row unconditionally.
	selected := in.eachMaskedKey(key, nil, func(i int, key, _ Tuple) { in.Assign(out.At(0, i), in.Gather(a, in.Keys(key)...)) })
	return in.NewMasked(out, tensor.Vector(selected))
}

func (in *Interp) writeAtMasked(a *array, key Tuple, value Value) {
	if m, ok := value.(*Masked); ok && m.rows().Rank()-1 != a.Rank()-len(key) || !ok && !isScalar(value) {
		tensor.Failf(dynamicSize)
	}
	in.eachMaskedKey(key, Tuple{value}, func(_ int, key, values Tuple) { in.SetIndex(a, key, values[0]) })
}
