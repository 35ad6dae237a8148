package interp

import (
	"slices"

	"github.com/alkaid-build/alkaid/frontend/kernel/ndarray"
	"github.com/alkaid-build/alkaid/frontend/kernel/syntax"
	"github.com/alkaid-build/alkaid/graph/num"
	"github.com/alkaid-build/alkaid/graph/tensor"
)

// SliceParts returns the parts of lo:hi:step.
func SliceParts(v Value) (lo, hi, step Value, ok bool) {
	s, ok := v.(sliceValue)
	return s.lo, s.hi, s.step, ok
}

// positions returns what a slice selects from a sequence of the given size.
func (in *Interp) positions(s sliceValue, size int) (start, count, step int) {
	if step = 1; s.step != None {
		step = in.ToInt(s.step)
	}
	lowest, highest := 0, size
	if step < 0 {
		lowest, highest = -1, size-1
	}
	bound := func(v Value, missing int) int {
		if v == None {
			return missing
		}
		if isRunTimeNumber(v) {
			tensor.Failf("this slice's bounds must be constants; for a window at a run-time position in an array, write x[start + np.arange(size)]")
		}
		at := in.ToInt(v)
		if at < 0 {
			at += size
		}
		return min(max(at, lowest), highest)
	}
	r := newRange(bound(s.lo, lowest), bound(s.hi, highest), step)
	if step < 0 {
		r = newRange(bound(s.lo, highest), bound(s.hi, lowest), step)
	}
	if r.count <= 1 {
		step = 1
	}
	return r.start, r.count, step
}

func newRange(start, stop, step int) rangeValue {
	switch {
	case step == 0:
		tensor.Failf("a step cannot be zero")
	case step > 0:
		return rangeValue{start, max(stop-start+step-1, 0) / step, step}
	}
	return rangeValue{start, max(start-stop-step-1, 0) / -step, step}
}

func sliceOf[T any](in *Interp, items []T, s sliceValue) []T {
	start, count, step := in.positions(s, len(items))
	in.Spend(count)
	out := make([]T, count)
	for i := range out {
		out[i] = items[start+i*step]
	}
	return out
}

// rangeOf is range(). With run-time ends it lists all that it can hold, each item
// under the condition that it does.
func (in *Interp) rangeOf(start, stop Number, step int) Value {
	if start.IsConst() && stop.IsConst() || step == 0 {
		return newRange(in.ToInt(start), in.ToInt(stop), step)
	}
	length := in.Difference(in.wholeIndex(stop), in.wholeIndex(start))
	if step < 0 {
		length = in.exactly(tensor.Neg, length)
	}
	stride := max(step, -step)
	r, bounded := in.Bounds(length)
	if !bounded || num.I(int64(stride)).Mul(num.I(MaxUnrolled)).Less(r.Hi) {
		tensor.Failf("the length of this range depends on run-time values, with no plain bound within %d; bound it, as with min(n, 16)", MaxUnrolled)
	}
	var items []Value
	for i, gone := 0, (num.Int{}); gone.Less(r.Hi); i, gone = i+1, gone.Add(num.I(int64(stride))) {
		offset := in.exactly(tensor.Mul, tensor.Int(int64(i)), tensor.Int(int64(step)))
		var item Value = Number{Scalar: in.exactly(tensor.Add, start.Scalar, offset), Type: ndarray.PyInt}
		if !gone.Less(r.Lo) {
			item = guarded{in.exactly(tensor.Less, tensor.Integer(gone), length), item}
		}
		items = append(items, item)
	}
	return in.newList(items)
}

func (in *Interp) exactly(op tensor.Op, args ...tensor.Scalar) tensor.Scalar {
	const steps = 4
	in.Spend(steps)
	return in.Builder.Apply(op, tensor.Exact, args...)
}

func isRunTimeNumber(v Value) bool {
	n, ok := v.(Number)
	return ok && !n.IsConst()
}

func isRunTimeSlice(v Value) bool {
	s, ok := v.(sliceValue)
	return ok && (isRunTimeNumber(s.lo) || isRunTimeNumber(s.hi))
}

var everything = sliceValue{None, None, None}

// subscript is an array with keys that select from it.
type subscript struct {
	ndarray.Array
	keys []ndarray.Key
	// sliced is set if the one key is a mask that stands for run-time slices.
	sliced bool
}

func (s subscript) selection() ndarray.Selection { return ndarray.Select(s.Array, s.keys...) }

// subscriptOf converts a[key]. Slices with run-time bounds become an index into
// all windows if their sizes are fixed, and otherwise a mask.
func (in *Interp) subscriptOf(a ndarray.Array, key Value) subscript {
	parts := asTuple(key)
	if !slices.ContainsFunc(parts, isRunTimeSlice) {
		return subscript{Array: a, keys: in.Keys(key)}
	}
	a, parts = in.applyConstantKeys(a, parts)
	if windows, ok := in.asWindows(a, parts); ok {
		return windows
	}
	mask := ndarray.Of(tensor.Of(always), ndarray.Bool)
	for axis, part := range parts {
		s, isSlice := part.(sliceValue)
		if !isSlice {
			tensor.Failf("index with the run-time number first, and then slice the result, as in x[i][:n]")
		}
		size := a.Shape[axis]
		inside := in.inSlice(s, ndarray.Range(size).Data, tensor.Int(int64(size)))
		mask = in.Map(ndarray.LogicalAnd, mask.View(mask.Expand(-1)), ndarray.Of(tensor.Vector(inside), ndarray.Bool))
	}
	return subscript{a, []ndarray.Key{mask}, true}
}

// applyConstantKeys returns the view that the constant parts of a subscript select,
// and the parts that are left for its first axes.
func (in *Interp) applyConstantKeys(a ndarray.Array, parts Tuple) (view ndarray.Array, left Tuple) {
	constant, spare, needed := slices.Clone(parts), a.Rank(), 0
	for _, part := range parts {
		if _, isEllipsis := part.(syntax.Ellipsis); !isEllipsis && part != None {
			spare--
		}
	}
	for i, part := range parts {
		switch p := part.(type) {
		case syntax.Ellipsis:
			left = append(left, slices.Repeat(Tuple{everything}, max(spare, 0))...)
			spare = 0
		case Number, sliceValue, noneType:
			if _, isIndex := p.(Number); isRunTimeNumber(p) || isRunTimeSlice(p) {
				constant[i], left = everything, append(left, p)
				needed = len(left)
			} else if !isIndex {
				left = append(left, everything)
			}
		default:
			tensor.Failf("a slice with run-time bounds cannot be combined with index arrays")
		}
	}
	return in.Gather(a, in.Keys(constant)...), left[:needed]
}

// asWindows succeeds if each run-time slice has one size and stays inside its axis.
func (in *Interp) asWindows(a ndarray.Array, parts Tuple) (subscript, bool) {
	var keys Tuple
	for _, part := range parts {
		if !isRunTimeSlice(part) {
			keys = append(keys, part)
			continue
		}
		s, axis := part.(sliceValue), len(keys)
		if s.lo == None || s.hi == None || s.step != None && in.ToInt(s.step) < 1 {
			return subscript{}, false
		}
		start := in.wholeIndex(s.lo)
		size, fixed := in.Difference(in.wholeIndex(s.hi), start).Int64()
		starts, bounded := in.Bounds(start)
		if !fixed || size < 1 || !bounded || !starts.Within(num.Span(0, int64(a.Shape[axis])-size)) {
			return subscript{}, false
		}
		a = a.View(a.Windows(axis, int(size), 1, 1).MoveAxis(-1, axis+1))
		keys = append(keys, Number{Scalar: start, Type: ndarray.PyInt}, sliceValue{None, None, s.step})
	}
	return subscript{Array: a, keys: in.Keys(keys)}, true
}

// inSlice returns whether a slice takes each of the given positions in a sequence.
func (in *Interp) inSlice(s sliceValue, positions []tensor.Scalar, size tensor.Scalar) []tensor.Scalar {
	if s.step != None && in.ToInt(s.step) != 1 {
		tensor.Failf("a slice whose size is known only at run time cannot have a step")
	}
	inside := slices.Repeat([]tensor.Scalar{always}, len(positions))
	if s.lo != None {
		lo := in.FromStart(in.wholeIndex(s.lo), size)
		for i, at := range positions {
			inside[i] = in.exactly(tensor.LessEqual, lo, at)
		}
	}
	if s.hi != None {
		hi := in.FromStart(in.wholeIndex(s.hi), size)
		for i, at := range positions {
			inside[i] = in.Both(inside[i], in.exactly(tensor.Less, at, hi))
		}
	}
	return inside
}
