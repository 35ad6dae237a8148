package interp

import (
	"slices"

	"github.com/alkaid-build/alkaid/frontend/kernel/ndarray"
	"github.com/alkaid-build/alkaid/frontend/kernel/syntax"
	"github.com/alkaid-build/alkaid/graph/tensor"
)

func (in *Interp) frameOf(name *syntax.Name) *frame {
	f := in.frame
	for range name.Depth {
		f = f.outer
	}
	return f
}

func (in *Interp) setVariable(f *frame, slot int, value Value) {
	in.record(&f.identity, &f.variables[slot])
	f.variables[slot].value = value
}

func (in *Interp) assign(target syntax.Node, value Value) {
	switch t := target.(type) {
	case *syntax.Name:
		in.setVariable(in.frameOf(t), t.Slot, value)
	case *syntax.Index:
		x, key := in.eval(t.X), in.eval(t.Key)
		in.at(t.Pos)
		in.SetIndex(x, key, value)
	case *syntax.Attribute:
		x := in.eval(t.X)
		in.at(t.Pos)
		in.setAttribute(x, t.Name, value)
	case *syntax.Display:
		in.at(t.Pos)
		in.assignAll(t.Items, value)
	default:
		tensor.Failf("a starred target must be in a tuple or list")
	}
}

func isStarred(node syntax.Node) bool {
	_, ok := node.(*syntax.Starred)
	return ok
}

func (in *Interp) assignAll(targets []syntax.Node, value Value) {
	star := slices.IndexFunc(targets, isStarred)
	if star < 0 {
		for i, item := range in.unpack(value, len(targets)) {
			in.assign(targets[i], item)
		}
		return
	}
	items := in.Items(value)
	end := len(items) - (len(targets) - 1 - star)
	if end < star {
		tensor.Failf("expected at least %d values to unpack, not %d", len(targets)-1, len(items))
	}
	in.assignAll(targets[:star], Tuple(items[:star]))
	in.assign(targets[star].(*syntax.Starred).X, in.newList(slices.Clone(items[star:end])))
	in.assignAll(targets[star+1:], Tuple(items[end:]))
}

func (in *Interp) unpack(value Value, count int) []Value {
	items, isTuple := value.(Tuple)
	if !isTuple {
		items = in.Items(value)
	}
	if len(items) != count {
		tensor.Failf("expected %d values to unpack, not %d", count, len(items))
	}
	return items
}

func (in *Interp) update(s *syntax.Update) {
	combine := func(old Value) Value {
		operand := in.eval(s.X)
		in.at(s.Pos)
		return in.inPlace(s.Op, old, operand)
	}
	switch t := s.Target.(type) {
	case *syntax.Name:
		in.assign(t, combine(in.eval(t)))
	case *syntax.Index:
		x, key := in.eval(t.X), in.eval(t.Key)
		in.at(t.Pos)
		in.SetIndex(x, key, combine(in.Index(x, key)))
	case *syntax.Attribute:
		x := in.eval(t.X)
		in.at(t.Pos)
		in.setAttribute(x, t.Name, combine(in.attribute(x, t.Name)))
	default:
		tensor.Failf("%s= needs a single target", s.Op)
	}
}

func (in *Interp) inPlace(op string, x, y Value) Value {
	switch x := x.(type) {
	case *array:
		in.writeOut(x, in.binary(op, x, y))
		return x
	case *Masked:
		in.updateMasked(x, in.binary(op, x, y))
		return x
	case *list:
		if op == "+" {
			in.extend(x, in.drain(in.iterate(y))...)
		} else if result, ok := in.binary(op, x, y).(*list); ok {
			in.edit(x).listContents = result.listContents
		} else {
			break
		}
		return x
	case *deque:
		tensor.Failf("%s= is not supported on a deque; use extend", op)
	case *Dict:
		if result, ok := in.binary(op, x, y).(*Dict); ok {
			in.editDict(x)
			x.table = result.table
			return x
		}
	case *object:
		if result := in.special(x, "__i"+operatorNames[op]+"__", y); result != nil {
			return result
		}
	}
	return in.binary(op, x, y)
}

// writeOut stores a result in an array, as an in-place operator or out= does.
func (in *Interp) writeOut(out, result Value) {
	in.Update(out, func(a ndarray.Array) {
		value := in.ToArray(result)
		ndarray.CheckSameKind(value.Type, a.Type)
		in.Assign(a, value.View(value.Broadcast(a.Shape)))
	})
}

// Update lets write change an array in place.
func (in *Interp) Update(v Value, write func(ndarray.Array)) {
	target, isArray := v.(*array)
	if !isArray {
		tensor.Failf("only an array can be changed in place, not %s", TypeName(v))
	}
	in.writeBack(target, func() { write(in.Operand(target)) })
}

// Alias returns a copy that stands for what in NumPy is a view of original. A
// write to either is refused if the other is used afterwards.
func (in *Interp) Alias(copied, original ndarray.Array) Value {
	v := in.wrapArray(copied)
	if a, isArray := v.(*array); isArray && original.Owner != nil && a.Owner != original.Owner {
		a.owner().copyOf(original.Owner.(*identity))
	}
	return v
}

func (in *Interp) delete(target syntax.Node) {
	switch t := target.(type) {
	case *syntax.Name:
		in.assign(t, nil)
	case *syntax.Display:
		for _, item := range t.Items {
			in.delete(item)
		}
	case *syntax.Index:
		x, key := in.eval(t.X), in.eval(t.Key)
		in.at(t.Pos)
		in.deleteIndex(x, key)
	default:
		tensor.Failf("del supports only names and items")
	}
}
