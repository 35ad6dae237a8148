package mapping

import (
	"math"
	"slices"

	"github.com/alkaid-build/alkaid/targets/netlist"
)

// addend is a row of bits in a sum, without the top ones that only extend it.
type addend struct {
	bits          []signal
	minus, signed bool
}

// trimmed returns bits without the zeros on top, or the repeats of a sign.
func trimmed[T ~uint32](bits []T, signed bool) []T {
	for n := len(bits); !signed && n > 0 && bits[n-1] == 0 || signed && n > 1 && bits[n-1] == bits[n-2]; n-- {
		bits = bits[:n-1]
	}
	return bits
}

// isSigned reports whether all operands of a sum repeat a sign.
func (e *expansion) isSigned(c *netlist.Cell) bool {
	for i := range int(c.Arity) {
		if bits := e.net.Operand(c, i); len(trimmed(bits, true)) == len(bits) || bits[len(bits)-1] == netlist.Zero {
			return false
		}
	}
	return true
}

// arithmetic expands a sum or a product. Tools merge one into a sum that alone
// reads it, so it waits until its reader is known.
func (e *expansion) arithmetic(index int) {
	c := &e.net.Cells[index]
	var addends []addend
	if c.Op == netlist.Mul {
		addends = e.partialProducts(c)
	} else {
		signed := e.isSigned(c)
		for i := range int(c.Arity) {
			addends = e.appendAddends(addends, e.net.Operand(c, i), c.Minus>>i&1 == 1, signed)
		}
	}
	if slices.ContainsFunc(e.readers[e.first[index]:e.first[index+1]], func(n int32) bool { return n != 1 }) {
		e.sum(addends, e.result(index))
	} else {
		e.deferred[index] = addends
	}
}

// deferredSum takes a cell's addends, if it is a sum that has not been built.
func (e *expansion) deferredSum(cell int) (addends []addend, waits bool) {
	if op := e.net.Cells[cell].Op; op == netlist.Add || op == netlist.Mul {
		if addends, waits = e.deferred[cell]; waits {
			delete(e.deferred, cell)
		}
	}
	return addends, waits
}

// appendAddends appends an operand, or the addends of the sum that it is.
func (e *expansion) appendAddends(addends []addend, operand netlist.Bits, minus, signed bool) []addend {
	bits := trimmed(operand, signed)
	if len(bits) > 0 && !bits[0].IsConstant() && !bits[0].Inverted() && e.net.Neighbours(bits) == len(bits) {
		cell, _ := e.net.Source(bits[0])
		inner, waits := e.deferred[cell]
		if waits && len(e.result(cell)) == len(bits) && (len(bits) == len(operand) || fits(inner, len(bits), signed)) {
			delete(e.deferred, cell)
			for i := 0; minus && i < len(inner); i++ {
				inner[i].minus = !inner[i].minus
			}
			if len(inner) > len(addends) { // or a long chain would be copied at every link
				return append(inner, addends...)
			}
			return append(addends, inner...)
		}
	}
	return append(addends, addend{e.signals(bits), minus, signed})
}

// fits reports whether the addends' widths alone show that their total has width bits.
func fits(addends []addend, width int, signed bool) bool {
	share := 0.0
	for _, a := range addends {
		if a.signed != signed || a.minus && !signed {
			return false
		}
		zeros := max(slices.IndexFunc(a.bits, func(s signal) bool { return s != zero }), 0)
		share += math.Ldexp(1, len(a.bits)-width) - math.Ldexp(1, zeros-width)
	}
	return share < 1
}

func (e *expansion) partialProducts(c *netlist.Cell) (rows []addend) {
	x, y := e.signals(e.net.Operand(c, 0)), e.signals(e.net.Operand(c, 1))
	if len(x) < len(y) {
		x, y = y, x
	}
	e.making = counterGate
	for shift, factor := range y {
		row := make([]signal, c.Width)
		for i := shift; i < len(row) && (c.Signed || i-shift < len(x)); i++ {
			row[i] = e.and(x[min(i-shift, len(x)-1)], factor)
		}
		rows = append(rows, addend{trimmed(row, c.Signed), c.Signed && shift == len(y)-1, c.Signed})
	}
	return rows
}

func (a addend) bit(i int) signal {
	s := zero
	if i < len(a.bits) {
		s = a.bits[i]
	} else if a.signed {
		s = a.bits[len(a.bits)-1]
	}
	if a.minus {
		return s.not()
	}
	return s
}

// sum sets out to the total of addends: full adders reduce them to two rows for a chain.
func (e *expansion) sum(addends []addend, out []signal) {
	if len(addends) == 2 && !addends[0].minus {
		e.chain(addends[0], addends[1], out)
		return
	}
	rows := stack(addends, len(out))
	e.making = counterGate
	for ; len(rows) > 2; rows = rows[3:] {
		sums, carries := make([]signal, len(out)), make([]signal, len(out)+1)
		for i := range out {
			sums[i], carries[i+1] = e.fullAdd(rows[0][i], rows[1][i], rows[2][i])
		}
		rows = append(rows, sums, carries)
	}
	rows = append(rows, nil, nil)
	e.chain(addend{bits: rows[0]}, addend{bits: rows[1]}, out)
}

// stack packs the bits of addends into as few rows as their columns allow.
func stack(addends []addend, width int) (rows [][]signal) {
	heights, ones := make([]int, width), 0
	for _, a := range addends {
		if a.minus { // -x is ^x + 1
			ones++
		}
	}
	put := func(s signal, column int) {
		if heights[column] == len(rows) {
			rows = append(rows, make([]signal, width))
		}
		rows[heights[column]][column] = s
		heights[column]++
	}
	for column := range width {
		for _, a := range addends {
			if s := a.bit(column); s.isConstant() {
				ones += int(s)
			} else {
				put(s, column)
			}
		}
		if ones%2 == 1 {
			put(one, column)
		}
		ones /= 2
	}
	return rows
}

// chain sets out to a + b, and returns the last carry. Only b may be negative.
func (e *expansion) chain(a, b addend, out []signal) (carried signal) {
	if e.making = sumGate; b.minus {
		carried = one
	}
	for i := range out {
		switch x, y := a.bit(i), b.bit(i); {
		case len(out) <= e.longestSoftSum:
			e.making = counterGate
			out[i], carried = e.fullAdd(x, y, carried)
		case e.selectChain:
			selects := e.xor(x, y)
			if e.place = uint8(i % placesInCell); selects == zero && !carried.isConstant() {
				out[i] = e.add(chainSum, 0, carried, selects, x) // an inner carry leaves its cell only as a sum
			} else {
				out[i], _ = e.selectPlace(carried, selects, x)
			}
			carried = e.add(carry, innerCarry, carried, selects, x)
		case e.pairedChain && b.minus:
			out[i], carried = e.directPlace(carried, x, y.not(), subtracting)
		default:
			out[i], carried = e.directPlace(carried, x, y, adding)
		}
	}
	return carried
}

// innerCarry is the function of a carry that only the next place reads, and that the tool cannot replace.
const innerCarry = 1

func (e *expansion) selectPlace(below, selects, data signal) (sum, carried signal) {
	switch {
	case selects == zero:
		return below, data
	case selects == one && below.isConstant():
		return below.not(), below
	}
	return e.add(chainSum, 0, below, selects, data), e.add(carry, 0, below, selects, data)
}

// placeTables holds the functions of a place that takes its operands directly.
type placeTables struct{ sum, carry uint64 }

var adding, subtracting = placeTables{0x96, 0xe8}, placeTables{0x69, 0x8e}

func (e *expansion) directPlace(below, x, y signal, tables placeTables) (sum, carried signal) {
	constants := 0
	for _, s := range [3]signal{below, x, y} {
		if s.isConstant() {
			constants++
		}
	}
	if constants > 1 && !e.pairedChain {
		return e.fullAdd(below, x, y)
	}
	return e.add(chainSum, tables.sum, below, x, y), e.add(carry, tables.carry, below, x, y)
}

func (e *expansion) equal(a, b []signal) signal {
	if len(a) == 1 {
		return e.xor(a[0], b[0]).not()
	}
	half := len(a) / 2
	return e.and(e.equal(a[:half], b[:half]), e.equal(a[half:], b[half:]))
}

// compareByGates returns a = b and a < b, working down from the top.
func (e *expansion) compareByGates(a, b []signal) (equal, less signal) {
	equal = one
	for i := len(a) - 1; i >= 0; i-- {
		less, equal = e.or(less, e.and(equal, e.and(a[i].not(), b[i]))), e.and(equal, e.xor(a[i], b[i]).not())
	}
	return equal, less
}

// less returns a < b. A select chain takes as many columns in a place as a LUT can compare.
func (e *expansion) less(a, b []signal) signal {
	e.making = compareGate
	group := e.lutInputs
	varies := func(s signal) bool { return !s.isConstant() }
	if slices.ContainsFunc(a, varies) && slices.ContainsFunc(b, varies) {
		group /= 2
	} else if len(a) <= group {
		return e.lessByTable(a, b)
	}
	if !e.selectChain && len(a) > group {
		return e.chain(addend{bits: a}, addend{bits: b, minus: true}, make([]signal, len(a))).not()
	}
	less := zero
	for low, high := 0, (len(a)-1)%group+1; low < len(a); low, high = high, high+group {
		if equal, below := e.compareByGates(a[low:high], b[low:high]); len(a) <= e.longestSoftSum*group {
			less = e.or(below, e.and(equal, less))
		} else {
			e.place = uint8(low / group % placesInCell)
			_, less = e.selectPlace(less, equal, below)
		}
	}
	return less
}

// lessByTable returns a < b where one is constant, choosing on the top bit first.
func (e *expansion) lessByTable(a, b []signal) signal {
	less := zero
	for i := range a {
		less = e.mux(e.xor(a[i], b[i]), b[i], less)
	}
	return less
}
