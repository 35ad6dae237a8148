package netlist

import (
	"slices"

	"github.com/alkaid-build/alkaid/graph"
)

// The sizes of the device cells.
const (
	LUTInputs  = 5
	CarryWidth = 8
)

// lut builds two functions of inputs, of which at most LUTInputs are not
// constant. Bit i of the argument of f is inputs[i]. Constants and inversions go
// into the truth tables.
func (l *lowering) lut(inputs Bits, f func(in uint) (first, second bool)) (first, second Bit) {
	// arguments holds the argument of f for each value of the pins.
	var arguments [1 << LUTInputs]uint
	for i, b := range inputs {
		arguments[0] |= uint(b&1) << i
	}
	pins, used := l.zeros(LUTInputs), 0
	for i, b := range inputs {
		if !b.IsConstant() {
			for in := range 1 << used {
				arguments[1<<used+in] = arguments[in] ^ 1<<i
			}
			pins[used] = b.plain()
			used++
		}
	}
	var tables [2]uint32
	for in, argument := range arguments[:1<<used] {
		a, b := f(argument)
		for i, set := range [2]bool{a, b} {
			if set {
				tables[i] |= 1 << in
			}
		}
	}
	if used == 1 { // at most an inverter, which all readers of the bit share
		of := [4]Bit{Zero, pins[0].Not(), pins[0], One}
		return of[tables[0]], of[tables[1]]
	}
	out := l.cell(Cell{Op: LUT, Ref: int32(tables[0]), Index: int32(tables[1])}, 2, pins)
	return out[0], out[1]
}

// absorbInverters complements each LUT output that is only ever read inverted.
func (n *Netlist) absorbInverters() {
	reads := append([]Bits{n.pool}, slices.Concat(n.Outputs...)...)
	plain := make([]bool, len(n.owner))
	for _, bits := range reads {
		for _, b := range bits {
			plain[b.wire()] = plain[b.wire()] || !b.Inverted()
		}
	}
	for _, bits := range reads {
		for i, b := range bits {
			if !b.IsConstant() && !plain[b.wire()] && n.Cells[n.owner[b.wire()]].Op == LUT {
				bits[i] = b.plain()
			}
		}
	}
	for i := range n.Cells {
		c := &n.Cells[i]
		for output, table := range [2]*int32{&c.Ref, &c.Index} {
			if c.Op == LUT && !plain[c.first.wire()+output] {
				*table = ^*table
			}
		}
	}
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

// pairGates returns the result of a cell that works column by column, with two
// columns in each LUT. Pairs count from the top, as low bits are often dropped.
func (l *lowering) pairGates(op Op, control Bit, x, y Bits) Bits {
	gate := func(control, x, y uint) bool {
		switch op {
		case And:
			return x&y&1 == 1
		case Or:
			return (x|y)&1 == 1
		case Xor:
			return (x^y)&1 == 1
		}
		return (control&x|^control&y)&1 == 1
	}
	out := l.zeros(len(x))
	for high := len(x) - 1; high >= 0; high -= 2 {
		low := max(high-1, 0)
		out[low], out[high] = l.lut(Bits{control, x[low], y[low], x[high], y[high]}, func(in uint) (bool, bool) {
			return gate(in, in>>1, in>>2), gate(in, in>>3, in>>4)
		})
	}
	return out
}

// mergingGates marks the gates and multiplexers that feed only another, or are
// so fed. Synthesis packs those better than pairGates would.
func mergingGates(g *graph.Graph) []bool {
	isGate := func(id graph.ID) bool {
		op := g.Nodes[id].Op
		return op == graph.Relu || op == graph.Mux || op == graph.And || op == graph.Or || op == graph.Xor
	}
	merging, uses := make([]bool, len(g.Nodes)), g.Uses()
	for id := range graph.ID(len(g.Nodes)) {
		if uses[id] == 0 || !isGate(id) {
			continue
		}
		for arg := range g.Operands(id) {
			for uses[arg] == 1 && isWiring(g.Nodes[arg].Op) {
				arg = g.Nodes[arg].Args[0]
			}
			if uses[arg] == 1 && isGate(arg) && g.Width(arg) > 1 {
				merging[id], merging[arg] = true, true
			}
		}
	}
	return merging
}

func isWiring(op graph.Op) bool {
	return op == graph.Shl || op == graph.Shr || op == graph.Wrap || op == graph.Guard
}
