package verilog

import (
	"strconv"

	"github.com/alkaid-build/alkaid/graph/num"
	"github.com/alkaid-build/alkaid/targets/netlist"
	"github.com/alkaid-build/alkaid/targets/rtl"
)

// vector writes bits as an expression that binds as tightly as a name, but for
// a leading "~".
func (p *printer) vector(bits netlist.Bits) {
	runs := p.Runs(bits)
	if len(runs) == 1 {
		p.run(runs[0])
		return
	}
	p.Put("{")
	p.Join(runs, ",", p.run)
	p.Put("}")
}

func (p *printer) run(r netlist.Run) {
	switch first := r.Bits[0]; {
	case first.IsConstant():
		p.literal(num.I(r.Constant()), len(r.Bits))
	case r.Repeats:
		p.Put("{")
		p.Int(len(r.Bits))
		p.Put("{")
		p.neighbours(first, 1)
		p.Put("}}")
	default:
		p.neighbours(first, len(r.Bits))
	}
}

// neighbours writes width neighbouring bits of one cell, from first upwards.
func (p *printer) neighbours(first netlist.Bit, width int) {
	if first.Inverted() {
		p.Put("~")
	}
	cell, low := p.Net.Source(first)
	if part := cell / partCells; p.isScoped() && part != p.part && cell < p.Handshake.First {
		p.Numbered(rtl.PartKind, part)
		p.Put(".")
	}
	if p.Name(cell); width < int(p.Net.Cells[cell].Width) {
		p.slice(low, width)
	}
}

// bounds writes the range of width bits from low upwards.
func (p *printer) bounds(low, width int) {
	p.Put("[")
	p.Int(low + width - 1)
	p.Put(":")
	p.Int(low)
	p.Put("]")
}

// slice writes the selection of width bits from low upwards.
func (p *printer) slice(low, width int) {
	if width > 1 {
		p.bounds(low, width)
		return
	}
	p.Put("[")
	p.Int(low)
	p.Put("]")
}

// literal writes a number that is not negative.
func (p *printer) literal(v num.Int, width int) {
	p.Int(width)
	if word, ok := v.Int64(); ok {
		p.Put("'d")
		p.Text = strconv.AppendInt(p.Text, word, 10)
	} else {
		p.Put("'h")
		p.Text = v.Big().Append(p.Text, 16)
	}
}
