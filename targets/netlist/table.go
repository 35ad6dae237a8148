package netlist

import (
	"math/big"

	"github.com/alkaid-build/alkaid/graph"
	"github.com/alkaid-build/alkaid/graph/num"
)

// tableUse is the part of a graph's table that a node reads.
type tableUse struct {
	table               int32
	first, count, width int
}

// loweredTable says where each bit of a looked-up value comes from: columns
// holds constants, and bits as if the result of Netlist.Tables[ref] began at
// firstColumn.
type loweredTable struct {
	ref     int32
	columns Bits
}

const firstColumn = One + 1

// lookup reads a table by as many low bits of the index as tell its values apart.
func (l *lowering) lookup(id graph.ID, width int) Bits {
	n := &l.g.Nodes[id]
	source, domain := &l.g.Tables[n.Imm], l.g.Range(n.Args[0])
	use := tableUse{n.Imm, int(domain.Lo.Sub(source.Base).Low64()), int(domain.Count().Low64()), width}
	indexBits := domain.Hi.Sub(domain.Lo).BitLen()
	lowered, ok := l.tables[use]
	if !ok {
		var table Table
		table, lowered.columns = distinctColumns(complete(source.Over(domain), domain.Lo, indexBits), width)
		if table.IndexBits = indexBits; table.Width > 0 {
			lowered.ref = int32(len(l.net.Tables))
			l.net.Tables = append(l.net.Tables, table)
		}
		l.tables[use] = lowered
	}
	if lowered.columns.isConstant() {
		return lowered.columns
	}
	result := l.cell(Cell{Op: Lookup, Ref: lowered.ref}, l.net.Tables[lowered.ref].Width, l.read(n.Args[0], 0, indexBits))
	bits := l.zeros(width)
	for i, b := range lowered.columns {
		if bits[i] = b; !b.IsConstant() {
			bits[i] = result[0] + b - firstColumn
		}
	}
	return bits
}

// complete lays out the values for base, base+1, ... by the low bits of their
// indices. An index that cannot occur repeats the entry of one that differs in a
// single bit, the lowest possible, so that a choice on that bit drops out.
func complete(values []num.Int, base num.Int, indexBits int) []num.Int {
	size := 1 << indexBits
	entries, set := make([]num.Int, size), make([]bool, size)
	for i, v := range values {
		at := (int(base.Low64()) + i) & (size - 1)
		entries[at], set[at] = v, true
	}
	for bit := 1; bit < size; bit <<= 1 {
		for at := range entries {
			if !set[at] && set[at^bit] {
				entries[at], set[at] = entries[at^bit], true
			}
		}
	}
	return entries
}

// distinctColumns returns a table of the low width bits of entries, without the
// bits that are constant or that repeat or invert another.
func distinctColumns(entries []num.Int, width int) (Table, Bits) {
	column := make([]byte, (len(entries)+7)/8)
	seen := map[string]Bit{string(column): Zero}
	columns := make(Bits, width)
	var kept []int
	for bit := range columns {
		clear(column)
		first := entries[0].Bit(bit)
		for i, v := range entries {
			column[i/8] |= byte(v.Bit(bit)^first) << (i % 8)
		}
		source, ok := seen[string(column)]
		if !ok {
			source = firstColumn.above(len(kept)) ^ Bit(first)
			seen[string(column)], kept = source, append(kept, bit)
		}
		columns[bit] = source ^ Bit(first)
	}
	table := Table{Width: len(kept), Entries: make([]num.Int, len(entries))}
	for i, v := range entries {
		table.Entries[i] = pickBits(v, kept)
	}
	return table, columns
}

// pickBits returns the number whose bit i is bit positions[i] of v.
func pickBits(v num.Int, positions []int) num.Int {
	if len(positions) < 64 {
		word := int64(0)
		for i, at := range positions {
			word |= int64(v.Bit(at)) << i
		}
		return num.I(word)
	}
	wide := new(big.Int)
	for i, at := range positions {
		wide.SetBit(wide, i, v.Bit(at))
	}
	return num.FromBig(wide)
}
