package netlist

import (
	"slices"

	"github.com/alkaid-build/alkaid/graph"
)

// columns builds a cell that works on each column of x and y alone, after the
// operand control if there is one. It leaves out the columns for which known has
// an answer, and those that repeat the one below.
func (l *lowering) columns(c Cell, control, x, y Bits, known func(x, y Bit) (Bit, bool)) Bits {
	out, xs, ys := l.zeros(len(x)), make(Bits, 0, 64), make(Bits, 0, 64)
	next := Bit(2 * len(l.net.owner))
	for i := range out {
		if b, ok := known(x[i], y[i]); ok {
			out[i] = b
		} else if i > 0 && x[i] == x[i-1] && y[i] == y[i-1] {
			out[i] = out[i-1]
		} else {
			out[i] = next.above(len(xs))
			xs, ys = append(xs, x[i]), append(ys, y[i])
		}
	}
	c.Width, c.Cycle = int32(len(xs)), l.cycle
	switch {
	case len(xs) == 0:
	case c.Op == Copy:
		l.net.add(c, xs)
	case control != nil:
		l.net.add(c, control, xs, ys)
	default:
		l.net.add(c, xs, ys)
	}
	return out
}

func (l *lowering) bitwise(op Op, x, y Bits) Bits {
	known := knownXor
	switch op {
	case And:
		known = knownAnd
	case Or:
		known = knownOr
	}
	return l.columns(Cell{Op: op}, nil, x, y, known)
}

func knownAnd(x, y Bit) (Bit, bool) {
	if x, y = min(x, y), max(x, y); x == One || x == y {
		return y, true
	}
	return Zero, x == Zero || x == y.Not()
}

func knownOr(x, y Bit) (Bit, bool) {
	b, ok := knownAnd(x.Not(), y.Not())
	return b.Not(), ok
}

func knownXor(x, y Bit) (Bit, bool) {
	return x ^ y, x.IsConstant() || y.IsConstant() || x.plain() == y.plain()
}

func (l *lowering) mux(cond Bit, set, unset Bits) Bits {
	if cond.Inverted() {
		cond, set, unset = cond.Not(), unset, set
	}
	if cond == Zero {
		return unset
	}
	return l.columns(Cell{Op: Mux}, Bits{cond}, set, unset, func(x, y Bit) (Bit, bool) {
		switch {
		case x == y:
			return x, true
		case (x == One || x == cond) && (y == Zero || y == cond):
			return cond, true
		case (x == Zero || x == cond.Not()) && (y == One || y == cond.Not()):
			return cond.Not(), true
		}
		return Zero, false
	})
}

// comparable returns two nodes as unsigned vectors of one width that are in the
// same order as their values, without the columns in which they cannot differ.
func (l *lowering) comparable(a, b graph.ID) (x, y Bits) {
	both := l.g.Range(a).Union(l.g.Range(b))
	width := both.Width()
	x, y = l.zeros(width)[:0], l.zeros(width)[:0]
	left, right := l.read(a, 0, width), l.read(b, 0, width)
	for i := range width {
		p, q := left[i], right[i]
		if i == width-1 && both.Signed() {
			p, q = p.Not(), q.Not()
		}
		if p != q {
			x, y = append(x, p), append(y, q)
		}
	}
	return x, y
}

func (l *lowering) less(x, y Bits) Bit {
	// A column that always differs decides, whatever lies below it.
	for i := len(x) - 1; i > 0; i-- {
		if x[i] == y[i].Not() {
			x, y = x[i:], y[i:]
			break
		}
	}
	for len(x) > 0 && (x[0] == One || y[0] == Zero) {
		x, y = x[1:], y[1:]
	}
	if len(x) == 0 {
		return Zero
	}
	if len(x) == 1 {
		return l.bitwise(And, l.not(x), y)[0]
	}
	return l.cell(Cell{Op: Less}, 1, x, y)[0]
}

func (l *lowering) equal(x, y Bits) Bit {
	for i := range x {
		if x[i] == y[i].Not() {
			return Zero
		}
	}
	if len(x) == 0 {
		return One
	}
	if len(x) == 1 {
		return l.bitwise(Xor, x, y)[0].Not()
	}
	return l.cell(Cell{Op: Equal}, 1, x, y)[0]
}

func (v Bits) isConstant() bool {
	return !slices.ContainsFunc(v, func(b Bit) bool { return !b.IsConstant() })
}
