// Package netlist lowers a graph and its schedule to cells on bit vectors, which
// a printer for any hardware language can write out one by one.
//
// An operand is a list of single bits, so shifts, slices, sign extension,
// inversion and constants are not cells: they cost no logic and no registers.
package netlist

import "github.com/alkaid-build/alkaid/graph/num"

// Op is a kind of cell. Below, a, b and c are its operands. Unless stated they
// are unsigned and as wide as the result, and arithmetic wraps.
type Op uint8

// The cells.
const (
	Input    Op = iota // element Index of input port Ref
	Add                // two or three operands, each added or subtracted
	Mul                // a * b, both Signed or not, and no wider than the result
	Less               // one bit: a < b, of equal widths
	Equal              // one bit: a = b, of equal widths
	Mux                // b if the one bit a is set, else c
	And                // a & b
	Or                 // a | b
	Xor                // a ^ b
	Copy               // a
	Lookup             // entry a of Tables[Ref]
	Register           // a at the last clock edge; it holds bits of cell Ref
	FullAdd            // two bits: the total of the single bits a, b and c
	// The cells of AMD devices.
	LUT   // two bits: bit a of Ref, then bit a of Index; a has LUTInputs bits
	Carry // CarryWidth sums, then as many carries, for data inputs a, selects b and carry c
	NumOps
)

// Cell is one piece of hardware with one result.
type Cell struct {
	Op     Op
	Signed bool
	// Minus has bit i set if an Add subtracts operand i.
	Minus uint8
	// Arity is the number of operands.
	Arity uint8
	// Width is the number of bits in the result, at least 1.
	Width int32
	// Cycle is the pipeline stage in which the result is there to be read.
	Cycle int32
	// Ref and Index mean what Op says.
	Ref, Index int32

	first  Bit      // the lowest bit of the result
	bounds [4]int32 // of the operands in Netlist.pool
}

// Table is a read-only memory with an entry, of Width bits, for each of the
// 2^IndexBits indices.
type Table struct {
	IndexBits, Width int
	Entries          []num.Int
}

// Netlist is one module.
type Netlist struct {
	// Cells ascend by cycle, and come after the cells that they read.
	Cells  []Cell
	Tables []Table
	// Outputs holds the bits of each element of each output port.
	Outputs [][]Bits

	pool  Bits    // every cell's operands
	owner []int32 // the cell that drives each wire
}

// Operand returns operand i of a cell, which the caller must not change.
func (n *Netlist) Operand(c *Cell, i int) Bits { return n.pool[c.bounds[i]:c.bounds[i+1]] }

func (n *Netlist) operands(c *Cell) Bits { return n.pool[c.bounds[0]:c.bounds[c.Arity]] }

// Source returns the cell that drives a bit, which is not a constant, and the
// bit's position in that cell's result.
func (n *Netlist) Source(b Bit) (cell, position int) {
	cell = int(n.owner[b.wire()])
	return cell, b.wire() - n.Cells[cell].first.wire()
}

// Neighbours returns how many bits at the start of v, which is not a constant,
// are one slice of one cell's result, all inverted or all not.
func (n *Netlist) Neighbours(v Bits) int {
	cell, position := n.Source(v[0])
	count, most := 1, min(len(v), int(n.Cells[cell].Width)-position)
	for count < most && v[count] == v[0].above(count) {
		count++
	}
	return count
}

func newNetlist(cells, wires int) *Netlist {
	return &Netlist{Cells: make([]Cell, 0, cells), owner: make([]int32, 1, wires+1)}
}

// push appends a cell whose operands are in the pool, and returns its lowest bit.
func (n *Netlist) push(c Cell) Bit {
	c.first = Bit(2 * len(n.owner))
	n.owner = grow(n.owner, int(c.Width))
	for range c.Width {
		n.owner = append(n.owner, int32(len(n.Cells)))
	}
	n.Cells = append(grow(n.Cells, 1), c)
	return c.first
}

// add appends a cell and returns its lowest bit.
func (n *Netlist) add(c Cell, operands ...Bits) Bit {
	c.Arity, c.bounds[0] = uint8(len(operands)), int32(len(n.pool))
	for i, bits := range operands {
		n.pool = append(grow(n.pool, len(bits)), bits...)
		c.bounds[i+1] = int32(len(n.pool))
	}
	return n.push(c)
}

// grow makes room for extra elements. It doubles, since append's 1.25x growth
// copies a large netlist too often.
func grow[S ~[]E, E any](s S, extra int) S {
	if len(s)+extra <= cap(s) {
		return s
	}
	return append(make(S, 0, 2*len(s)+extra), s...)
}
