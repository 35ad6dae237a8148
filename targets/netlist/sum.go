package netlist

import (
	"slices"

	"github.com/alkaid-build/alkaid/graph"
	"github.com/alkaid-build/alkaid/graph/num"
)

// addend is one operand of a sum, shifted into place and as wide as the result.
type addend struct {
	bits  Bits
	minus bool
}

// sum returns the low width bits of a sum.
func (l *lowering) sum(id graph.ID, width int) Bits {
	addends := make([]addend, 0, 4)
	for _, t := range l.g.Terms(id) {
		for shift, minus := range signedDigits(t.Coef, width) {
			addends = append(addends, addend{l.read(t.Arg, -shift, width), minus})
		}
	}
	if offset := l.g.Offset(id); !offset.Is(0) {
		addends = append(addends, addend{bits: l.constant(offset, width)})
	}
	for len(addends) > 3 {
		addends = append(addends[2:], addend{bits: l.add(addends[:2], width)})
	}
	return l.add(addends, width)
}

// signedDigits yields the shift and the sign of the fewest powers of two that
// add up to v, as far as they lie below bit limit.
func signedDigits(v num.Int, limit int) func(yield func(shift int, minus bool) bool) {
	return func(yield func(int, bool) bool) {
		for shift, minus := range num.Digits(v) {
			if shift >= limit || !yield(shift, minus) {
				return
			}
		}
	}
}

// add returns the total of up to three addends, which it may reorder and change.
// The adder covers only the columns from the first that can carry upwards.
func (l *lowering) add(addends []addend, width int) Bits {
	wired := l.zeros(width)
	low := 0
	for ; low < width; low++ {
		b, ok := loneBit(addends, low, low == width-1)
		if !ok {
			break
		}
		wired[low] = b
	}
	if low == width {
		return wired
	}
	for i := range addends {
		addends[i].bits = addends[i].bits[low:]
	}
	copy(wired[low:], l.adder(addends, width-low))
	return wired
}

// loneBit returns the total of a column that passes nothing on to the next.
func loneBit(addends []addend, column int, last bool) (Bit, bool) {
	lone := Zero
	for _, a := range addends {
		switch b := a.bits[column]; {
		case b == Zero:
		case last && (b == One || lone.IsConstant()):
			lone ^= b
		case lone != Zero || a.minus && !last:
			return Zero, false
		default:
			lone = b
		}
	}
	return lone, true
}

func (l *lowering) adder(addends []addend, width int) Bits {
	addends = slices.DeleteFunc(addends, func(a addend) bool { return len(a.bits.trimmed()) == 0 })
	if len(addends) == 1 {
		addends = append(addends, addend{bits: l.zeros(width)})
	}
	if i := slices.IndexFunc(addends, func(a addend) bool { return !a.minus }); i > 0 {
		addends[0], addends[i] = addends[i], addends[0]
	}
	c, operands := Cell{Op: Add}, make([]Bits, 0, 3)
	for i, a := range addends {
		if operands = append(operands, a.bits); a.minus {
			c.Minus |= 1 << i
		}
	}
	return l.cell(c, width, operands...)
}
