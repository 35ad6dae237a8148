package netlist

// The sizes of the device cells.
const (
	LUTInputs  = 5
	CarryWidth = 8
)

// lut builds two functions of up to LUTInputs bits. Bit i of the argument of f is
// inputs[i]. Constants and inversions go into the truth tables.
func (l *lowering) lut(inputs Bits, f func(in uint) (first, second bool)) (first, second Bit) {
	pins, flipped, varying := l.zeros(LUTInputs), uint(0), uint(0)
	for i, b := range inputs {
		pins[i], flipped = b.plain(), flipped|uint(b&1)<<i
		if !b.IsConstant() {
			varying |= 1 << i
		}
	}
	var tables [2]uint32
	for in := range uint(1 << LUTInputs) {
		a, b := f(in&varying ^ flipped)
		for i, set := range [2]bool{a, b} {
			if set {
				tables[i] |= 1 << in
			}
		}
	}
	out := l.cell(Cell{Op: LUT, Ref: int32(tables[0]), Index: int32(tables[1])}, 2, pins)
	return out[0], out[1]
}

// carryChain returns the sum of two vectors and a carry, given one of the vectors
// and their exclusive or.
func (l *lowering) carryChain(data, differs Bits, carry Bit) Bits {
	var sum Bits
	for low := 0; low < len(data); low += CarryWidth {
		if low == len(data)-1 && differs[low] == Zero {
			return append(sum, carry)
		}
		out := l.cell(Cell{Op: Carry}, 2*CarryWidth,
			l.window(data, Zero, low, CarryWidth), l.window(differs, Zero, low, CarryWidth), Bits{carry})
		sum, carry = append(sum, out[:CarryWidth]...), out.top()
	}
	return sum[:len(data)]
}
