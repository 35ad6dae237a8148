package verilog

import (
	"strconv"

	"github.com/alkaid-build/alkaid/targets/netlist"
)

// instance writes a device cell that drives the wire of the same number.
func (p *printer) instance(cell int) {
	c := &p.net.Cells[cell]
	output := func(pin string, low, width int) {
		p.put(pin, "(")
		p.name(cell)
		p.slice(low, width)
		p.put(")")
	}
	input := func(pin string, bits netlist.Bits) {
		p.put(", .", pin, "(")
		p.vector(bits)
		p.put(")")
	}
	if c.Op == netlist.Carry {
		p.put("  CARRY8 ")
		p.name(cell)
		output("_cell (.O", 0, netlist.CarryWidth)
		output(", .CO", netlist.CarryWidth, netlist.CarryWidth)
		for i, pin := range []string{"DI", "S", "CI"} {
			input(pin, p.net.Operand(c, i))
		}
		p.put(", .CI_TOP(1'b0));\n")
		return
	}
	// With I5 high, O6 reads the upper half of INIT and O5 the lower.
	p.put("  LUT6_2 #(.INIT(64'h")
	p.buf = strconv.AppendUint(p.buf, uint64(uint32(c.Ref))<<32|uint64(uint32(c.Index)), 16)
	p.put(")) ")
	p.name(cell)
	output("_cell (.O6", 0, 1)
	output(", .O5", 1, 1)
	for i, pin := range [netlist.LUTInputs]string{"I0", "I1", "I2", "I3", "I4"} {
		input(pin, p.net.Operand(c, 0)[i:i+1])
	}
	p.put(", .I5(1'b1));\n")
}
