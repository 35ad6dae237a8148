package verilog

import (
	"strconv"

	"github.com/alkaid-build/alkaid/targets/netlist"
	"github.com/alkaid-build/alkaid/targets/rtl"
)

// instance writes a device cell that drives the wire of the same number.
func (p *printer) instance(cell int) {
	c := &p.Net.Cells[cell]
	output := func(pin string, low, width int) {
		p.Put(pin, "(")
		p.Name(cell)
		p.slice(low, width)
		p.Put(")")
	}
	input := func(pin string, bits netlist.Bits) {
		p.Put(", .", pin, "(")
		p.vector(bits)
		p.Put(")")
	}
	if c.Op == netlist.Carry {
		p.Put("  CARRY8 ")
		p.Name(cell)
		output("_cell (.O", 0, netlist.CarryWidth)
		output(", .CO", netlist.CarryWidth, netlist.CarryWidth)
		for i, pin := range []string{"DI", "S", "CI"} {
			input(pin, p.Net.Operand(c, i))
		}
		p.Put(", .CI_TOP(1'b0));\n")
		return
	}
	p.Put("  LUT6_2 #(.INIT(64'h")
	p.Text = strconv.AppendUint(p.Text, rtl.LUTInit(c), 16)
	p.Put(")) ")
	p.Name(cell)
	output("_cell (.O6", 0, 1)
	output(", .O5", 1, 1)
	for i, pin := range rtl.LUTPins {
		input(pin, p.Net.Operand(c, 0)[i:i+1])
	}
	p.Put(", .I5(1'b1));\n")
}
