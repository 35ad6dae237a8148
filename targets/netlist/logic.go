package netlist

// columns builds a cell that works on each column of x and y alone; control is a
// multiplexer's. It leaves out the columns for which known has an answer, and
// those that repeat the one below.
func (l *lowering) columns(op Op, control Bit, x, y Bits, known func(x, y Bit) (Bit, bool)) Bits {
	isNew := func(i int) bool { return i == 0 || x[i] != x[i-1] || y[i] != y[i-1] }
	xs, ys := l.zeros(len(x))[:0], l.zeros(len(x))[:0]
	for i := range x {
		if _, ok := known(x[i], y[i]); !ok && isNew(i) {
			xs, ys = append(xs, x[i]), append(ys, y[i])
		}
	}
	built := l.gates(op, control, xs, ys)
	if len(built) == len(x) {
		return built
	}
	out := l.zeros(len(x))
	for i := range out {
		if b, ok := known(x[i], y[i]); ok {
			out[i] = b
		} else if isNew(i) {
			out[i], built = built[0], built[1:]
		} else {
			out[i] = out[i-1]
		}
	}
	return out
}

func (l *lowering) gates(op Op, control Bit, x, y Bits) Bits {
	switch {
	case len(x) == 0:
		return nil
	case op == Copy:
		return l.cell(Cell{Op: op}, len(x), x)
	case l.pairing && len(x) > 1:
		return l.pairGates(op, control, x, y)
	case op == Mux:
		return l.cell(Cell{Op: op}, len(x), Bits{control}, x, y)
	}
	return l.cell(Cell{Op: op}, len(x), x, y)
}

func (l *lowering) bitwise(op Op, x, y Bits) Bits {
	known := knownXor
	switch op {
	case And:
		known = knownAnd
	case Or:
		known = knownOr
	}
	return l.columns(op, Zero, x, y, known)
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
	return l.columns(Mux, cond, set, unset, func(x, y Bit) (Bit, bool) {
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
