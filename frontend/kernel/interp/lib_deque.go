package interp

import "slices"

// deque holds its items in a list, and drops those beyond its limit.
type deque struct {
	items *list
	limit int
}

func newDeque(c *Call) any {
	d := &deque{c.newList(nil), max(c.IntOr("maxlen", MaxLength), 0)}
	c.push(d, false, c.Items(c.Arg("iterable"))...)
	return d
}

func (in *Interp) push(d *deque, left bool, values ...Value) {
	size := len(d.items.dense())
	extra := max(size+len(values)-d.limit, 0)
	if left {
		in.setSlice(d.items, sliceValue{None, intValue(0), None}, values)
		d.items.items = d.items.items[:len(d.items.items)-extra]
	} else {
		in.extend(d.items, values...)
		d.items.items = d.items.items[extra:]
	}
}

// contents returns a deque's list, and anything else as it is.
func contents(v Value) Value {
	if d, ok := v.(*deque); ok {
		return d.items
	}
	return v
}

func (c *Call) deque() *deque { return c.Arg("self").(*deque) }

func (in *Interp) pop(l *list, index Value) Value {
	item := in.Index(l, in.ToConstant(index))
	in.deleteIndex(l, index)
	return item
}

var dequeMethods = Library{
	"append(self, x)":     procedure(func(c *Call) { c.push(c.deque(), false, c.Arg("x")) }),
	"appendleft(self, x)": procedure(func(c *Call) { c.push(c.deque(), true, c.Arg("x")) }),
	"extend(self, x)":     procedure(func(c *Call) { c.push(c.deque(), false, c.Items(c.Arg("x"))...) }),
	"pop(self)":           func(c *Call) any { return c.pop(c.deque().items, intValue(-1)) },
	"popleft(self)":       func(c *Call) any { return c.pop(c.deque().items, intValue(0)) },
	"rotate(self, n=1)": procedure(func(c *Call) {
		items := c.Items(c.deque())
		size := max(len(items), 1)
		cut := (size - c.Int("n")%size) % size
		c.edit(c.deque().items).items = slices.Concat(items[cut:], items[:cut])
	}),
}
