package verilog

import "github.com/alkaid-build/alkaid/targets/netlist"

// kinds holds the word that a cell's name starts with. A register is named
// after the cell whose bits it holds.
var kinds = [netlist.NumOps]string{
	netlist.Input: "in", netlist.Add: "sum", netlist.Mul: "mul", netlist.Less: "lt", netlist.Equal: "eq",
	netlist.Mux: "mux", netlist.And: "and", netlist.Or: "or", netlist.Xor: "xor", netlist.Copy: "inv",
	netlist.Lookup: "entry", netlist.Register: "reg", netlist.FullAdd: "count", netlist.LUT: "lut", netlist.Carry: "carry",
}

// patterns holds the expressions that need only their operands filled in.
var patterns = [netlist.NumOps]string{
	netlist.Mul: "a * b", netlist.Less: "a < b", netlist.Equal: "a == b", netlist.Mux: "a ? b : c",
	netlist.And: "a & b", netlist.Or: "a | b", netlist.Xor: "a ^ b", netlist.Copy: "a", netlist.Register: "a",
	netlist.FullAdd: "{a ^ b ? c : a, a ^ b ^ c}",
}

func (p *printer) numbered(kind string, number int) {
	p.put(kind, p.separator)
	p.int(number)
}

func (p *printer) name(cell int) {
	c := &p.net.Cells[cell]
	if c.Op != netlist.Register {
		p.numbered(kinds[c.Op], cell)
		return
	}
	p.name(int(c.Ref))
	p.put("_q")
	p.int(int(c.Cycle))
}

func (p *printer) declare(keyword string, cell int) {
	p.put("  ", keyword, " ")
	if width := int(p.net.Cells[cell].Width); width > 1 {
		p.bounds(0, width)
		p.put(" ")
	}
	p.name(cell)
}

func (p *printer) expression(c *netlist.Cell) {
	switch c.Op {
	case netlist.Input:
		if p.put(p.names.Inputs[c.Ref]); len(p.design.Graph.Inputs[c.Ref].Elems) > 1 {
			p.slice(int(c.Index)*int(c.Width), int(c.Width))
		}
	case netlist.Add:
		p.sum(c)
	case netlist.Lookup:
		p.numbered(tableKind, int(c.Ref))
		p.put("(")
		p.operand(c, 0)
		p.put(")")
	default:
		for _, letter := range []byte(patterns[c.Op]) {
			if 'a' <= letter && letter <= 'c' {
				p.operand(c, int(letter-'a'))
			} else {
				p.buf = append(p.buf, letter)
			}
		}
	}
}

func (p *printer) operand(c *netlist.Cell, i int) {
	bits, open, end := p.net.Operand(c, i), "", ""
	if c.Signed {
		open, end = "$signed(", ")"
	} else if c.Op == netlist.Mul && bits[0].Inverted() && !bits[0].IsConstant() {
		open, end = "{", "}" // or the factor would be widened before it is inverted
	}
	p.put(open)
	p.vector(bits)
	p.put(end)
}

func (p *printer) sum(c *netlist.Cell) {
	if c.Minus&1 != 0 {
		p.int(int(c.Width))
		p.put("'d0")
	}
	for i := range int(c.Arity) {
		if c.Minus>>i&1 != 0 {
			p.put(" - ")
		} else if i > 0 {
			p.put(" + ")
		}
		p.operand(c, i)
	}
}
