package verilog

import (
	"github.com/alkaid-build/alkaid/graph/num"
	"github.com/alkaid-build/alkaid/targets/netlist"
)

// run is a stretch of a vector that one term of a concatenation can spell.
type run struct {
	low, width int
	repeats    bool // one bit over and over, rather than neighbours
}

// split returns the runs of a vector, lowest first, valid until the next call.
func (p *printer) split(bits netlist.Bits) []run {
	runs := p.runs[:0]
	for low := 0; low < len(bits); {
		r := p.runAt(bits, low)
		runs, low = append(runs, r), low+r.width
	}
	p.runs = runs
	return runs
}

func (p *printer) runAt(bits netlist.Bits, low int) run {
	const longestConstant = 62
	r, rest := run{low: low, width: 1}, bits[low:]
	switch {
	case rest[0].IsConstant():
		for r.width < min(len(rest), longestConstant) && rest[r.width].IsConstant() {
			r.width++
		}
	case len(rest) > 1 && rest[1] == rest[0]:
		for r.repeats = true; r.width < len(rest) && rest[r.width] == rest[0]; {
			r.width++
		}
	default:
		r.width = p.net.Neighbours(rest)
	}
	return r
}

// vector writes bits as an expression that binds as tightly as a name, but for
// a leading "~".
func (p *printer) vector(bits netlist.Bits) {
	const runsPerLine = 16
	runs := p.split(bits)
	if len(runs) == 1 {
		p.run(bits, runs[0])
		return
	}
	p.put("{")
	for i := len(runs) - 1; i >= 0; i-- {
		p.run(bits, runs[i])
		switch {
		case i == 0:
			p.put("}")
		case (len(runs)-i)%runsPerLine == 0:
			p.put(",\n      ")
		default:
			p.put(", ")
		}
	}
}

func (p *printer) run(bits netlist.Bits, r run) {
	switch first := bits[r.low]; {
	case first.IsConstant():
		word := int64(0)
		for i, b := range bits[r.low:][:r.width] {
			word |= int64(b) << i
		}
		p.literal(num.I(word), r.width)
	case r.repeats:
		p.put("{")
		p.int(r.width)
		p.put("{")
		p.neighbours(first, 1)
		p.put("}}")
	default:
		p.neighbours(first, r.width)
	}
}

// neighbours writes width neighbouring bits of one cell, from first upwards.
func (p *printer) neighbours(first netlist.Bit, width int) {
	if first.Inverted() {
		p.put("~")
	}
	cell, low := p.net.Source(first)
	if part := cell / partCells; p.isScoped() && part != p.part {
		p.numbered(partKind, part)
		p.put(".")
	}
	if p.name(cell); width < int(p.net.Cells[cell].Width) {
		p.slice(low, width)
	}
}
