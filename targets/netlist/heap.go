package netlist

import (
	"cmp"
	"slices"

	"github.com/alkaid-build/alkaid/graph"
	"github.com/alkaid-build/alkaid/graph/num"
)

// heap is a sum, modulo 2^width, of a constant and of bits times powers of two.
type heap struct {
	width    int
	constant num.Int
	// waiting holds the bits that have not arrived in columns yet.
	waiting []heapBit
	// made holds the results of the rows of the current level.
	made    []heapBit
	columns []column
	search  rowSearch
}

type heapBit struct {
	bit           Bit
	column, level int32
}

// column is the bits of one weight.
type column struct {
	// plain and inverted hold the bits that a row may take now.
	plain, inverted Bits
	// height counts those and the ones still to come.
	height int
	// limit is the greatest height after this level that can still meet the deadline.
	limit int
}

// take removes a bit, which is inverted or not as asked if there is a choice.
func (c *column) take(inverted bool) Bit {
	from := &c.plain
	if len(c.plain) == 0 || inverted && len(c.inverted) > 0 {
		from = &c.inverted
	}
	b := from.top()
	*from = (*from)[:len(*from)-1]
	c.height--
	return b
}

func (h *heap) reset(width int) { h.width, h.constant, h.waiting = width, num.Int{}, h.waiting[:0] }

func (h *heap) addConstant(v num.Int, shift int, minus bool) {
	if v = v.Lsh(shift); minus {
		v = v.Neg()
	}
	h.constant = h.constant.Add(v)
}

func (h *heap) add(b Bit, column int, minus bool, level int32) {
	if column >= h.width {
		return
	}
	if minus { // -b is ~b - 1
		b, h.constant = b.Not(), h.constant.Sub(num.Pow2(column))
	}
	if b == One {
		h.constant = h.constant.Add(num.Pow2(column))
	} else if b != Zero {
		h.waiting = append(h.waiting, heapBit{b, int32(column), level})
	}
}

// negate turns the heap into minus itself.
func (h *heap) negate() {
	bits := h.waiting
	h.constant, h.waiting = h.constant.Neg(), h.waiting[:0]
	for _, b := range bits {
		h.add(b.bit, int(b.column), true, b.level)
	}
}

// prefersNegation reports whether negating would leave fewer columns of the adder
// with only inverted bits, each of which costs an inverter.
func (h *heap) prefersNegation() bool {
	counts := make([][2]int32, h.width)
	for _, b := range h.waiting {
		counts[b.column][b.bit&1]++
	}
	gain, adding := 0, false
	for _, c := range counts {
		if adding = adding || c[0]+c[1] > 1; adding {
			gain += int(min(c[1], 1) - min(c[0], 1))
		}
	}
	return gain > 0
}

// start cuts the heap to width and sets up its columns, with the bits of constant.
func (h *heap) start(constant num.Int, width int) {
	h.width = width
	h.waiting = slices.DeleteFunc(h.waiting, func(b heapBit) bool { return int(b.column) >= width })
	slices.SortStableFunc(h.waiting, func(a, b heapBit) int { return cmp.Compare(b.level, a.level) })
	for len(h.columns) < width {
		h.columns = append(h.columns, column{})
	}
	for i := range width {
		c := &h.columns[i]
		if *c = (column{plain: c.plain[:0], inverted: c.inverted[:0]}); constant.Bit(i) == 1 {
			c.plain, c.height = append(c.plain, One), 1
		}
	}
	for _, b := range h.waiting {
		h.columns[b.column].height++
	}
}

// arrive puts in their columns the results of the last level, and the bits that
// have come by this one.
func (h *heap) arrive(level int32) {
	for n := len(h.waiting) - 1; n >= 0 && h.waiting[n].level <= level; n-- {
		h.made, h.waiting = append(h.made, h.waiting[n]), h.waiting[:n]
	}
	for _, b := range h.made {
		if c := &h.columns[b.column]; b.bit.Inverted() && b.bit != One {
			c.inverted = append(c.inverted, b.bit)
		} else {
			c.plain = append(c.plain, b.bit)
		}
	}
	h.made = h.made[:0]
}

// farDeadline is so many levels that they put no limit on a column's height.
const farDeadline = 16

// setLimits works out how tall each column may be after a level, if every later
// one divides its height by radix. A bit that comes late counts as several.
func (h *heap) setLimits(level, deadline int32, radix int) {
	power := func(levels int32) int {
		p := 1
		for range min(levels, farDeadline) {
			p *= radix
		}
		return p
	}
	for i := range h.width {
		h.columns[i].limit = power(deadline - level - 1)
	}
	if deadline-level > farDeadline {
		return
	}
	for _, b := range h.waiting {
		c := &h.columns[b.column]
		c.limit = max(c.limit-power(b.level-level-1)+1, 1)
	}
}

func (h *heap) isFlat() bool {
	return !slices.ContainsFunc(h.columns[:h.width], func(c column) bool { return c.height > 1 })
}

// compress adds up the heap's bits and a constant. Level by level it builds the
// rows that pay for themselves, and those without which the node would be later
// than planned.
func (l *lowering) compress(id graph.ID, constant num.Int, width int) Bits {
	h := &l.heap
	h.start(constant, width)
	level, deadline := int32(0), l.planned[id]
	for h.arrive(level); !h.isFlat() || len(h.waiting) > 0; h.arrive(level) {
		h.setLimits(level, deadline, l.fabric.radix)
		last := level+1 >= deadline && len(h.waiting) == 0
		for row := h.bestRow(l.fabric, last); row != nil; row = h.bestRow(l.fabric, last) {
			l.buildRow(row)
		}
		switch {
		case len(h.made) > 0:
			level++
		case len(h.waiting) > 0:
			level = h.waiting[len(h.waiting)-1].level
		default:
			deadline = min(deadline-1, level+farDeadline)
		}
	}
	l.ready[id] = level
	bits := l.zeros(width)
	for i := range bits {
		if c := &h.columns[i]; c.height > 0 {
			bits[i] = c.take(false)
		}
	}
	return bits
}
