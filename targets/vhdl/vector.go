package vhdl

import (
	"strconv"

	"github.com/alkaid-build/alkaid/graph/num"
	"github.com/alkaid-build/alkaid/targets/netlist"
)

// vector writes bits as an expression that binds as tightly as "not", and can
// only be of type unsigned.
func (p *printer) vector(bits netlist.Bits) {
	runs := p.Runs(bits)
	if len(runs) > 1 || bits[0].IsConstant() {
		p.Put("unsigned'(")
		p.Join(runs, " &", p.run)
		p.Put(")")
		return
	}
	if cell, _ := p.Net.Source(bits[0]); runs[0].Repeats || p.IsControlPort(cell) {
		p.Put("unsigned'")
		p.repeat(bits[0], len(bits))
		return
	}
	p.neighbours(bits[0], len(bits))
}

// run writes a term of a concatenation.
func (p *printer) run(r netlist.Run) {
	switch first := r.Bits[0]; {
	case first.IsConstant():
		p.literal(num.I(r.Constant()), len(r.Bits))
	case r.Repeats:
		p.repeat(first, len(r.Bits))
	case len(r.Bits) == 1:
		p.bit(first)
	default:
		p.neighbours(first, len(r.Bits))
	}
}

func (p *printer) repeat(b netlist.Bit, count int) {
	p.Put("(")
	p.Int(count - 1)
	p.Put(" downto 0 => ")
	p.bit(b)
	p.Put(")")
}

// bit writes a std_logic.
func (p *printer) bit(b netlist.Bit) {
	if b.IsConstant() {
		p.Put([]string{netlist.Zero: "'0'", netlist.One: "'1'"}[b])
	} else if cell, position := p.source(b); !p.IsControlPort(cell) {
		p.Put("(")
		p.Int(position)
		p.Put(")")
	}
}

// neighbours writes width neighbouring bits of one cell, from first upwards.
func (p *printer) neighbours(first netlist.Bit, width int) {
	if cell, low := p.source(first); width < int(p.Net.Cells[cell].Width) {
		p.bounds(low, width)
	}
}

// source writes the name of the cell that drives a bit, inverted if the bit is.
func (p *printer) source(b netlist.Bit) (cell, position int) {
	if b.Inverted() {
		p.Put("not ")
	}
	cell, position = p.Net.Source(b)
	p.name(cell)
	return cell, position
}

// bounds writes the range of width bits from low upwards.
func (p *printer) bounds(low, width int) {
	p.Put("(")
	p.Int(low + width - 1)
	p.Put(" downto ")
	p.Int(low)
	p.Put(")")
}

// literal writes a number that is not negative.
func (p *printer) literal(v num.Int, width int) {
	p.Int(width)
	p.Put(`x"`)
	if word, ok := v.Int64(); ok {
		p.Text = strconv.AppendInt(p.Text, word, 16)
	} else {
		p.Text = v.Big().Append(p.Text, 16)
	}
	p.Put(`"`)
}
