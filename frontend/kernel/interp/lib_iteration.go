package interp

import (
	"slices"
	"sort"

	"github.com/alkaid-build/alkaid/frontend/kernel/ndarray"
	"github.com/alkaid-build/alkaid/graph/tensor"
)

var iteration = Library{
	"range(a, b=None, step=1)": func(c *Call) any {
		if !c.Has("b") {
			return c.rangeOf(intValue(0), c.number("a"), 1)
		}
		return c.rangeOf(c.number("a"), c.number("b"), c.Int("step"))
	},
	"iter(x)":                     func(c *Call) any { return c.newIterator(c.iterate(c.Arg("x"))) },
	"next(iterator, default=...)": nextItem,
	"enumerate(iterable, start=0)": func(c *Call) any {
		next, count := c.iterateDense(c.Arg("iterable")), c.Int("start")-1
		return c.transform(next, func(item Value) Value { count++; return Tuple{intValue(count), item} })
	},
	"zip(*iterables, strict=False)": func(c *Call) any { return c.newIterator(c.zip(c.Rest(), c.Bool("strict"))) },
	"map(f, *iterables)": func(c *Call) any {
		return c.transform(c.zip(c.Rest(), false), func(args Value) Value { return c.Call(c.Arg("f"), args.(Tuple), nil) })
	},
	"filter(f, iterable)": filter,
	"reversed(x)": func(c *Call) any {
		if r, ok := c.Arg("x").(rangeValue); ok {
			return c.newIterator(c.iterate(rangeValue{r.start + (r.count-1)*r.step, r.count, -r.step}))
		}
		items := c.drain(c.iterate(c.Arg("x")))
		slices.Reverse(items)
		return c.newIterator(overItems(items))
	},
	"sorted(iterable, key=None, reverse=False)": func(c *Call) any { return c.newList(c.sorted(c.Items(unordered(c.Arg("iterable"))))) },
	"sum(iterable, start=0)":                    func(c *Call) any { return c.total("+", c.Arg("start"), 0) },
	"any(iterable)":                             func(c *Call) any { return truthValue(c.anyIs(true)) },
	"all(iterable)":                             func(c *Call) any { return truthValue(c.Not(c.anyIs(false))) },
	"min(*args, key=None, default=...)":         func(c *Call) any { return c.extreme(tensor.Min) },
	"max(*args, key=None, default=...)":         func(c *Call) any { return c.extreme(tensor.Max) },
}

func (in *Interp) transform(next nextFunc, f func(Value) Value) Value {
	return in.newIterator(func() Value {
		item := next()
		if item == nil {
			return nil
		}
		return f(item)
	})
}

func (in *Interp) zip(iterables []Value, strict bool) nextFunc {
	sources := make([]nextFunc, len(iterables))
	for i, v := range iterables {
		sources[i] = in.iterateDense(v)
	}
	return func() Value {
		row := make(Tuple, len(sources))
		for i, next := range sources {
			if row[i] = next(); row[i] == nil && !strict {
				return nil
			} else if (row[i] == nil) != (row[0] == nil) {
				tensor.Failf("the arguments of zip(strict=True) differ in length")
			}
		}
		if len(row) == 0 || row[0] == nil {
			return nil
		}
		return row
	}
}

func filter(c *Call) any {
	next := c.iterate(c.Arg("iterable"))
	return c.newIterator(func() Value {
		for item := next(); item != nil; item = next() {
			g := asGuarded(item)
			verdict := g.value
			if c.Spend(2); c.Has("f") {
				verdict = c.under(g.cond, func() Value { return c.Invoke(c.Arg("f"), g.value) })
			}
			if g.cond = c.Both(g.cond, c.IsTrue(verdict)); !g.cond.IsConst() {
				return g
			} else if !g.cond.IsZero() {
				return g.value
			}
		}
		return nil
	})
}

func nextItem(c *Call) any {
	it, ok := c.Arg("iterator").(*iterator)
	if !ok {
		tensor.Failf("next() needs an iterator, not %s", TypeName(c.Arg("iterator")))
	}
	var choices []guarded
	c.search(it, func(item guarded) tensor.Scalar {
		choices = append(choices, item)
		return item.cond
	})
	if c.given("default") {
		return c.first(choices, c.Arg("default"))
	} else if choices == nil {
		tensor.Failf("StopIteration: the iterator has no more items")
	}
	return c.firstOrRaise(choices)
}

// total folds an operator over the argument "iterable"; an absent item counts as identity.
func (c *Call) total(op string, total Value, identity int) Value {
	for item := range c.guardedItems(c.Arg("iterable")) {
		if n, ok := item.value.(Number); ok {
			n.Scalar = c.Choose(item.cond, n.Scalar, tensor.Int(int64(identity)))
			total = c.binary(op, total, n)
		} else if a, ok := item.value.(*array); ok && !item.cond.IsConst() {
			total = c.binary(op, total, c.Wrap(c.Where(truthValue(item.cond).Array(), c.Operand(a), ndarray.Int(identity))))
		} else {
			total = c.merge(item.cond, c.binary(op, total, item.value), total)
		}
	}
	return total
}

// anyIs returns whether an item of the argument "iterable" has the given truth.
func (c *Call) anyIs(wanted bool) tensor.Scalar {
	var hits []tensor.Scalar
	found := c.search(c.Arg("iterable"), func(item guarded) tensor.Scalar {
		truth := c.IsTrue(item.value)
		if !wanted {
			truth = c.Not(truth)
		}
		hits = append(hits, c.Both(item.cond, truth))
		return hits[len(hits)-1]
	})
	if hits = slices.DeleteFunc(hits, tensor.Scalar.IsZero); found || len(hits) == 0 {
		return tensor.Bool(found)
	}
	return c.Builder.Reduce(tensor.Or, tensor.Exact, tensor.Vector(hits), 0).Item()
}

// search visits items until one is a hit, as a loop with a break does, so that the
// side effects of later ones count only where it goes on. It reports whether a hit is certain.
func (in *Interp) search(iterable Value, visit func(guarded) (hit tensor.Scalar)) (certain bool) {
	var stops join
	f, level := in.frame, len(in.frame.guards)
	f.guards = append(f.guards, unless(never))
	alive := in.survive(func() bool {
		for item := range in.guardedItems(iterable) {
			if hit := visit(item); !hit.IsConst() {
				in.arrive(&stops, hit)
				f.guards[level] = unless(stops.taken)
			} else if certain = !hit.IsZero(); certain {
				break
			}
		}
		return true
	})
	if f.guards = f.guards[:level]; !in.close(&stops, alive, nil) {
		in.die()
	}
	return certain
}

func (c *Call) keyOf(item Value) Value {
	if !c.Has("key") {
		return item
	}
	return c.Invoke(c.Arg("key"), item)
}

// contender is an item in min() or max().
type contender struct {
	guarded
	key Value
}

// extreme is min() or max(), as a balanced tree in which the earlier item wins a tie.
func (c *Call) extreme(op tensor.Op) Value {
	var items Value = Tuple(c.Rest())
	if len(c.Rest()) == 1 {
		items = c.Rest()[0]
	}
	var field []contender
	for item := range c.guardedItems(items) {
		if key := c.under(item.cond, func() Value { return c.keyOf(item.value) }); key != nil {
			field = append(field, contender{item, key})
			checkLength(len(field))
		}
	}
	var fallback Value
	if c.given("default") {
		fallback = c.Arg("default")
	}
	if field == nil {
		if fallback == nil {
			tensor.Failf("cannot take the %s of no items", op)
		}
		return fallback
	}
	winner := c.playOff(op, field)
	if fallback == nil {
		c.raiseWhere(c.Not(winner.cond))
	}
	return c.merge(winner.cond, winner.value, fallback)
}

func (c *Call) playOff(op tensor.Op, field []contender) contender {
	if len(field) == 1 {
		return field[0]
	}
	a, b := c.playOff(op, field[:len(field)/2]), c.playOff(op, field[len(field)/2:])
	x, isNumber := a.value.(Number)
	if y, both := b.value.(Number); isNumber && both && !c.Has("key") && a.cond.IsConst() && b.cond.IsConst() && (!x.IsConst() || !y.IsConst()) {
		best := Number{Scalar: c.Builder.Apply(op, tensor.Exact, x.Scalar, y.Scalar), Type: x.Type | y.Type}
		return contender{guarded{always, best}, best}
	}
	low, high := a.key, b.key
	if op == tensor.Min {
		low, high = high, low
	}
	later := c.Both(b.cond, c.Either(c.Not(a.cond), c.less(low, high, false)))
	return contender{guarded{c.Either(a.cond, b.cond), c.merge(later, b.value, a.value)}, c.merge(later, b.key, a.key)}
}

// sorted sorts items, which it takes over, by the arguments key and reverse.
func (c *Call) sorted(items []Value) []Value {
	if c.Bool("reverse") { // reversing twice keeps ties in their order
		slices.Reverse(items)
		defer slices.Reverse(items)
	}
	keys := make([]Value, len(items))
	for i, item := range items {
		keys[i] = c.keyOf(item)
	}
	numbers, numeric := c.vectorOf(keys, 0)
	switch {
	case !numeric || numbers.IsConst():
		c.sortByComparing(items, keys)
	case c.Has("key"):
		original := slices.Clone(items)
		for i, index := range c.Builder.Sort(tensor.ArgSort, numbers.Array, 0, c.Sorter).Data {
			items[i] = c.pick(original, index)
		}
	default:
		var seen ndarray.DType
		for _, item := range items {
			seen |= item.(Number).Type
		}
		for i, s := range c.Builder.Sort(tensor.Sort, numbers.Array, 0, c.Sorter).Data {
			items[i] = Number{Scalar: s, Type: seen}
		}
	}
	return items
}

// sortByComparing sorts by any keys. If their order is known only at run time, it
// exchanges neighbours, which is stable.
func (in *Interp) sortByComparing(items, keys []Value) {
	order, constant := make([]int, len(items)), true
	for i := range order {
		order[i] = i
	}
	sort.SliceStable(order, func(i, j int) bool {
		if !constant {
			return false
		}
		before := in.less(keys[order[i]], keys[order[j]], false)
		constant = before.IsConst()
		return isAlways(before)
	})
	if constant {
		original := slices.Clone(items)
		for i, from := range order {
			items[i] = original[from]
		}
		return
	}
	for round := range items {
		for i := round % 2; i+1 < len(items); i += 2 {
			swap := in.less(keys[i+1], keys[i], false)
			for _, row := range [][]Value{items, keys} {
				row[i], row[i+1] = in.merge(swap, row[i+1], row[i]), in.merge(swap, row[i], row[i+1])
			}
		}
	}
}
