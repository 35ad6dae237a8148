package xls

import (
	"fmt"
	"slices"
	"strings"

	"github.com/alkaid-build/alkaid/graph/circuit"
	"github.com/alkaid-build/alkaid/targets"
	"github.com/alkaid-build/alkaid/targets/netlist"
)

// alike holds the cells that are one operation on the same operands.
var alike = map[netlist.Op]string{
	netlist.Less: "ult", netlist.Equal: "eq", netlist.And: "and", netlist.Or: "or", netlist.Xor: "xor", netlist.Mul: "umul",
}

// cell returns the node of a cell in a netlist that has no device and no registers.
func (p *printer) cell(c *netlist.Cell) string {
	width, operands := int(c.Width), make([]string, c.Arity)
	for i := range operands {
		operands[i] = p.vector(p.net.Operand(c, i))
	}
	switch {
	case c.Op == netlist.Input:
		return p.slice(p.source(circuit.Source(c.Ref)), targets.Width(p.g.Inputs[c.Ref]), int(c.Index)*width, width)
	case c.Op == netlist.Add:
		return p.add(width, operands, c.Minus)
	case c.Op == netlist.Mul && c.Signed:
		return p.node(width, "smul", operands...)
	case c.Op == netlist.Mux:
		return p.choose(width, operands[0], operands[1], operands[2])
	case c.Op == netlist.Lookup:
		return p.node(width, "array_index", p.tables[c.Ref], "indices=["+operands[0]+"]")
	case alike[c.Op] != "":
		return p.node(width, alike[c.Op], operands...)
	}
	panic(fmt.Sprint("xls: cannot print cell ", c.Op))
}

func (p *printer) choose(width int, condition, then, otherwise string) string {
	return p.node(width, "sel", condition, "cases=["+otherwise+", "+then+"]")
}

func (p *printer) add(width int, operands []string, minus uint8) string {
	total := operands[0]
	if minus&1 != 0 {
		total = p.node(width, "neg", total)
	}
	for i := 1; i < len(operands); i++ {
		total = p.node(width, [...]string{"add", "sub"}[minus>>i&1], total, operands[i])
	}
	return total
}

func (p *printer) table(t netlist.Table) string {
	entries := make([]string, len(t.Entries))
	for i, v := range t.Entries {
		entries[i] = v.String()
	}
	return p.typed(fmt.Sprintf("%s[%d]", bitsType(t.Width), len(entries)), "literal", "value=["+strings.Join(entries, ", ")+"]")
}

// vector returns a node that holds some bits.
func (p *printer) vector(bits netlist.Bits) string {
	width := len(bits)
	for width > 1 && bits[width-1] == bits[width-2] && !bits[width-1].IsConstant() {
		width--
	}
	var pieces []string
	for _, r := range p.net.AppendRuns(nil, bits[:width]) {
		pieces = append(pieces, p.run(r))
	}
	return p.extend(p.concat(width, pieces), width, len(bits))
}

func (p *printer) run(r netlist.Run) string {
	first, width := r.Bits[0], len(r.Bits)
	if first.IsConstant() {
		return p.node(width, "literal", fmt.Sprint("value=", r.Constant()))
	}
	if r.Repeats {
		width = 1
	}
	cell, low := p.net.Source(first)
	value := p.slice(p.results[cell], int(p.net.Cells[cell].Width), low, width)
	if first.Inverted() {
		value = p.node(width, "not", value)
	}
	return p.extend(value, width, len(r.Bits))
}

func (p *printer) slice(value string, whole, low, width int) string {
	if width == whole {
		return value
	}
	return p.node(width, "bit_slice", value, fmt.Sprint("start=", low), fmt.Sprint("width=", width))
}

// extend repeats the top bit of a value.
func (p *printer) extend(value string, from, to int) string {
	if from == to {
		return value
	}
	return p.node(to, "sign_ext", value, fmt.Sprint("new_bit_count=", to))
}

// concat joins pieces that come lowest first, and reorders them.
func (p *printer) concat(width int, pieces []string) string {
	if len(pieces) == 1 {
		return pieces[0]
	}
	slices.Reverse(pieces)
	return p.node(width, "concat", pieces...)
}
