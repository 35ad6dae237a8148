package lower

import (
	"slices"

	"github.com/alkaid-build/alkaid/graph"
	"github.com/alkaid-build/alkaid/graph/num"
	"github.com/alkaid-build/alkaid/graph/tensor"
)

// compare returns the bit for Less, LessEqual or Equal.
func (l *lowering) compare(op tensor.Op, x, y value) graph.ID {
	if x.lazy != nil || y.lazy != nil {
		if bit, ok := l.compareFloatBits(op, x, y); ok {
			return bit
		}
		return l.in(l.force(l.postpone(op, tensor.Exact, x, y).lazy), 0)
	}
	if op == tensor.LessEqual {
		return l.Not(l.compare(tensor.Less, y, x))
	}
	if x.isConst() && !y.isConst() {
		if op == tensor.Equal {
			return l.compare(op, y, x)
		}
		bound, _ := x.fixed().In(y.exp)
		return l.Not(l.below(y.id, bound.Add(one)))
	}
	if y.isConst() && !x.isConst() {
		// The constant moves to the other side's grid, however fine it is itself.
		bound, whole := y.fixed().In(x.exp)
		switch {
		case op == tensor.Less && whole:
			return l.below(x.id, bound)
		case op == tensor.Less:
			return l.below(x.id, bound.Add(one))
		case whole && l.Range(x.id).Contains(bound):
			return l.Equal(x.id, l.Const(bound))
		}
		return l.Int(0)
	}
	a, b, _ := l.aligned(x, y)
	if op == tensor.Less {
		return l.Less(a, b)
	}
	return l.Equal(a, b)
}

// below returns the bit for x < bound.
func (l *lowering) below(x graph.ID, bound num.Int) graph.ID {
	r := l.Range(x)
	return l.Less(x, l.Const(num.Range{Lo: r.Lo, Hi: r.Hi.Add(one)}.Clamp(bound)))
}

// truth returns the bit for x != 0.
func (l *lowering) truth(x value) graph.ID {
	if x.lazy == nil && l.codes(x).IsBit() {
		return l.in(x, x.exp)
	}
	return l.Not(l.compare(tensor.Equal, x, zero))
}

func (l *lowering) where(cond graph.ID, x, y value) value {
	if chosen, ok := l.Constant(cond); ok && (x.lazy != nil || y.lazy != nil) {
		if chosen.Is(1) {
			return x
		}
		return y
	}
	if x.lazy != nil || y.lazy != nil {
		return l.postpone(tensor.Where, tensor.Exact, value{id: cond}, x, y)
	}
	a, b, exp := l.aligned(x, y)
	return l.exact(l.Mux(cond, a, b), exp).withFloat(x.float || y.float)
}

// extreme returns Min or Max.
func (l *lowering) extreme(op tensor.Op, x, y value) value {
	loser := -1 // the infinity that never wins
	if op == tensor.Min {
		loser = 1
	}
	switch {
	case x.lazy.isInfinity(loser):
		return y
	case y.lazy.isInfinity(loser):
		return x
	case x.lazy != nil || y.lazy != nil:
		return l.postpone(op, tensor.Exact, x, y)
	}
	a, b, exp := l.aligned(x, y)
	if op == tensor.Min {
		return l.exact(l.Min(a, b), exp).withFloat(x.float || y.float)
	}
	return l.exact(l.Max(a, b), exp).withFloat(x.float || y.float)
}

// take returns the function that lowers each result of a Take.
func (l *lowering) take(n *tensor.Node) func(int) value {
	l.checkTableSize(n)
	list := l.operands(n.List())
	var table []num.Int
	exp, float := l.commonExp(list...), slices.ContainsFunc(list, isFloat)
	if !slices.ContainsFunc(list, func(v value) bool { return !v.isConst() }) {
		table = make([]num.Int, 0, len(list))
		for _, v := range list {
			checkWidth(v.exp - exp)
			table = append(table, v.mant.Shift(v.exp-exp))
		}
	}
	size := int64(len(list))
	valid := num.Span(-size, size-1)
	return func(i int) value {
		index := l.integer(l.operand(n.Args[i]))
		if sorted, ok := l.ranks[index]; ok && slices.EqualFunc(sorted.row, n.List(), tensor.Scalar.Same) {
			return sorted.value
		}
		reachable := l.Range(index).Intersect(valid)
		if reachable.IsEmpty() {
			tensor.Failf("an index in %s is always out of bounds for size %d", l.Range(index), size)
		}
		outside := l.Bitwise(graph.Or, l.below(index, valid.Lo), l.Not(l.below(index, num.I(size))))
		index = l.Guard(l.Wrap(index, reachable.Width(), reachable.Signed()), outside)
		if table == nil {
			return l.choose(index, list)
		}
		checkEntries(reachable)
		return l.exact(l.Lookup(index, graph.Tabulate(l.Range(index), func(at num.Int) num.Int {
			return table[(reachable.Clamp(at).Low64()+size)%size]
		})), exp).withFloat(float)
	}
}

// checkTableSize refuses a Take from too many constants before it has copied them.
func (l *lowering) checkTableSize(n *tensor.Node) {
	size, first := int64(len(n.List())), n.Args[0]
	if size > 1<<MaxTableBits && l.live[n.First] && tensor.New([]int{int(size)}, n.List()).IsConst() {
		checkEntries(l.Range(l.integer(l.operand(first))).Intersect(num.Span(-size, size-1)))
	}
}

func checkEntries(indices num.Range) {
	if indices.Count().Low64() > 1<<MaxTableBits {
		tensor.Failf("this index reaches %s table entries, past the limit of %d; use fewer index bits", indices.Count(), 1<<MaxTableBits)
	}
}

// choose builds a tree of multiplexers that picks list[index].
func (l *lowering) choose(index graph.ID, list []value) value {
	size := num.I(int64(len(list)))
	if _, powerOfTwo := size.Log2(); !powerOfTwo {
		index = l.Add(index, l.Mux(l.Negative(index), l.Const(size), l.Int(0)))
	}
	if r := l.Range(index); !r.Signed() && r.Hi.Less(size) {
		list = list[:r.Hi.Low64()+1]
	}
	list = slices.Clone(list)
	for bit := 0; len(list) > 1; bit++ {
		odd, next := l.Field(index, bit, 1), list[:0]
		for pair := range slices.Chunk(list, 2) {
			next = append(next, l.where(odd, pair[len(pair)-1], pair[0]))
		}
		list = next
	}
	return list[0]
}
