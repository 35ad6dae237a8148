package netlist

import (
	"math/bits"

	"github.com/alkaid-build/alkaid/graph"
	"github.com/alkaid-build/alkaid/graph/num"
	"github.com/alkaid-build/alkaid/perf"
)

// Where the synthesis tool does not pack adders itself, each tree of sums and
// small products is added up as one heap of bits. Nothing in a heap is signed or
// subtracted: a bit of negative weight is inverted, and the difference goes into
// a constant. That constant is added only where a value leaves the arithmetic.

// role is how a node takes part in heaps.
type role uint8

const (
	ordinary role = iota // no heap of its own
	whole                // a heap that ends in the node's plain value
	shared               // a heap that only others read, so it may leave out a constant
	inlined              // part of the heap of its one user
)

// clusters is what the heaps know about each node.
type clusters struct {
	roles []role
	// offsets holds what a shared node's bits, read as unsigned, fall short by.
	offsets []num.Int
	// planned is the logic level that the graph's own adders give a node in its
	// cycle, and ready the level at which its bits really arrive.
	planned, ready []int32
	merging        []bool // see mergingGates
}

func (l *lowering) isHeap(id graph.ID) bool {
	n := &l.g.Nodes[id]
	small := n.Op == graph.Mul && l.g.Width(n.Args[0])*l.g.Width(n.Args[1]) <= perf.LargestHeapProduct
	return (small || n.Op == graph.Sum) && !n.Range.IsPoint()
}

func (l *lowering) isExact(id graph.ID) bool { return int(l.demand[id]) == l.g.Width(id) }

// planClusters gives each node its role.
func (l *lowering) planClusters() {
	size := len(l.g.Nodes)
	l.clusters = clusters{make([]role, size), make([]num.Int, size), make([]int32, size), make([]int32, size), mergingGates(l.g)}
	for id := range graph.Elements(l.g.Outputs) {
		l.roles[id] = whole
	}
	for id := graph.ID(size - 1); id >= 0; id-- {
		if l.demand[id] == 0 {
			continue
		}
		heap := l.isHeap(id)
		for arg := range l.g.Operands(id) {
			if !heap || l.g.Nodes[id].Op != graph.Sum {
				l.roles[arg] = whole
			}
			// An exact value that comes from truncated operands holds only at its own width.
			if l.isExact(id) && !l.isExact(arg) {
				l.roles[id] = whole
			}
		}
		if !heap {
			l.roles[id] = ordinary
		} else if l.g.Nodes[id].Op == graph.Sum {
			l.planTerms(id)
		}
	}
}

func (l *lowering) planTerms(id graph.ID) {
	for _, t := range l.g.Terms(id) {
		_, once := t.Coef.Log2()
		switch r := &l.roles[t.Arg]; {
		case *r == ordinary && once && l.schedule.CycleOf(t.Arg) == l.schedule.CycleOf(id):
			*r = inlined
		case *r != whole:
			*r = shared
		}
	}
}

// levelOf returns the entry of levels for a node as the current cycle sees it.
func (l *lowering) levelOf(levels []int32, id graph.ID) int32 {
	if int32(l.schedule.CycleOf(id)) != l.cycle {
		return 0
	}
	return levels[id]
}

// lowerClustered is lowerNode for a design with heaps.
func (l *lowering) lowerClustered(id graph.ID, width int) Bits {
	n := &l.g.Nodes[id]
	for arg := range l.g.Operands(id) {
		l.planned[id] = max(l.planned[id], l.levelOf(l.planned, arg))
		l.ready[id] = max(l.ready[id], l.levelOf(l.ready, arg))
	}
	switch {
	case n.Op == graph.Const || isWiring(n.Op):
	case n.Op == graph.Mul:
		rows := min(l.g.Width(n.Args[0]), l.g.Width(n.Args[1]))
		l.planned[id] += int32(bits.Len(uint(rows-1))) + 1
		l.ready[id]++
	default:
		l.planned[id]++
		l.ready[id]++
	}
	l.pairing = l.fabric.primitives && !l.merging[id]
	switch l.roles[id] {
	case inlined:
		return nil
	case shared:
		return l.sharedHeap(id, width)
	}
	return l.lowerNode(id, width)
}

// wholeHeap returns the low width bits of a node.
func (l *lowering) wholeHeap(id graph.ID, width int) Bits {
	l.gather(id, width)
	return l.compress(id, l.heap.constant, width)
}

// sharedHeap returns an unsigned vector that differs from a node by its entry
// in offsets, as far as the node's bits are demanded.
func (l *lowering) sharedHeap(id graph.ID, width int) Bits {
	h, r, exact := &l.heap, l.g.Range(id), l.isExact(id)
	l.gather(id, width+1)
	negated := h.prefersNegation()
	if negated {
		h.negate()
		r = r.Scale(num.I(-1))
	}
	added, offset := num.Int{}, h.constant
	if exact {
		lowest := r.Lo.Sub(h.constant)
		width, added = fit(lowest, r.Hi.Sub(r.Lo))
		offset = r.Lo.Sub(lowest.Add(added).Wrap(width, false))
	}
	bits := l.compress(id, added, width)
	if negated {
		bits, offset = l.not(bits), offset.Add(num.Mask(width)).Neg()
	}
	l.offsets[id] = offset
	return bits
}

// fit returns the least width at which the numbers from lowest to lowest+span do
// not wrap around, if need be after adding the weight of the top bit.
func fit(lowest, span num.Int) (width int, added num.Int) {
	for width = span.BitLen(); ; width++ {
		room := num.Mask(width).Sub(span)
		for _, added := range [2]num.Int{{}, num.Pow2(width - 1)} {
			if !room.Less(lowest.Add(added).Wrap(width, false)) {
				return width, added
			}
		}
	}
}

// scaled is a node times 2^shift, or minus that.
type scaled struct {
	id    graph.ID
	shift int
	minus bool
}

// gather fills the heap with a node and all that is inlined in it, modulo 2^width.
func (l *lowering) gather(root graph.ID, width int) {
	h := &l.heap
	h.reset(width)
	for stack := append(make([]scaled, 0, 16), scaled{id: root}); len(stack) > 0; {
		s := stack[len(stack)-1]
		stack = stack[:len(stack)-1]
		switch n := &l.g.Nodes[s.id]; {
		case s.id != root && l.roles[s.id] != inlined:
			l.gatherValue(s)
		case n.Op == graph.Mul:
			l.gatherProduct(s)
		default:
			h.addConstant(l.g.Offset(s.id), s.shift, s.minus)
			for _, t := range l.g.Terms(s.id) {
				for shift, minus := range signedDigits(t.Coef, width-s.shift) {
					if l.demand[t.Arg] > 0 {
						stack = append(stack, scaled{t.Arg, s.shift + shift, s.minus != minus})
					}
				}
			}
		}
	}
}

// weighted returns the bits of a node without repeats of its sign, and whether
// the top one has a negative weight.
func (l *lowering) weighted(id graph.ID) (bits Bits, signed bool) {
	bits, signed = l.values[id], l.roles[id] != shared && l.g.Range(id).Signed()
	for signed && len(bits) > 1 && bits.top() == bits[len(bits)-2] {
		bits = bits[:len(bits)-1]
	}
	return bits, signed
}

func (l *lowering) gatherValue(s scaled) {
	bits, signed := l.weighted(s.id)
	level := l.levelOf(l.ready, s.id)
	for i, b := range bits {
		l.heap.add(b, s.shift+i, s.minus != (signed && i == len(bits)-1), level)
	}
	l.heap.addConstant(l.offsets[s.id], s.shift, s.minus)
}

// gatherProduct adds the partial products of a multiplication. In a square, those
// on either side of the diagonal are the same.
func (l *lowering) gatherProduct(s scaled) {
	a, b := l.g.Nodes[s.id].Args[0], l.g.Nodes[s.id].Args[1]
	x, xSigned := l.weighted(a)
	y, ySigned := l.weighted(b)
	for i, factor := range x {
		row := y
		if a == b {
			row = y[:i+1]
		}
		row = row[:max(min(len(row), l.heap.width-s.shift-i), 0)]
		for j, product := range l.bitwise(And, row, l.repeat(factor, len(row))) {
			column, negative := s.shift+i+j, (xSigned && i == len(x)-1) != (ySigned && j == len(y)-1)
			if a == b && j < i {
				column++
			}
			l.heap.add(product, column, s.minus != negative, l.ready[s.id])
		}
	}
}
