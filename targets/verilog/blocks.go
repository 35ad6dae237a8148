package verilog

import "github.com/alkaid-build/alkaid/targets/netlist"

// Tools take time that grows with the square of the statements in an always
// block, and Icarus also with the square of the names in a scope. So cells are
// written in parts of partCells, and beyond mostUnscoped each part is a scope.
const partCells, mostUnscoped = 512, 20_000

const partKind = "part"

func (p *printer) isScoped() bool { return len(p.net.Cells) > mostUnscoped }

func (p *printer) cells() {
	for start := 0; start < len(p.net.Cells); start += partCells {
		end := min(start+partCells, len(p.net.Cells))
		if p.part = start / partCells; !p.isScoped() {
			p.stages(start, end)
			continue
		}
		p.put("\n  generate if (1) begin : ")
		p.numbered(partKind, p.part)
		p.stages(start, end)
		p.put("  end endgenerate\n")
	}
	p.part = -1
}

// stages writes the cells from start up to end. In each pipeline stage come the
// registers that begin it, and then its logic.
func (p *printer) stages(start, end int) {
	cells := p.net.Cells
	for start < end {
		logic, cycle := start, cells[start].Cycle
		for logic < end && cells[logic].Cycle == cycle && cells[logic].Op == netlist.Register {
			logic++
		}
		next := logic
		for next < end && cells[next].Cycle == cycle {
			next++
		}
		if p.put("\n"); p.design.Latency() > 0 {
			p.put("  // Cycle ")
			p.int(int(cycle))
			p.put("\n")
		}
		if logic > start {
			p.process("(posedge "+Clock+")", " <= ", start, logic)
		}
		p.logic(logic, next)
		start = next
	}
}

// logic writes the cells from start up to end, if it can as one always block. A
// simulator runs that once for each sample, whereas through wires every glitch
// ripples on, which takes time that grows with the square of the depth or worse.
func (p *printer) logic(start, end int) {
	inputs := start
	for inputs < end && p.net.Cells[inputs].Op == netlist.Input {
		inputs++
	}
	p.wires(start, inputs)
	if p.design.Primitives || !p.readsEarlier(inputs, end) {
		p.wires(inputs, end)
	} else {
		p.process("*", " = ", inputs, end)
	}
}

// readsEarlier reports whether anything would wake a block of these cells.
func (p *printer) readsEarlier(start, end int) bool {
	for cell := start; cell < end; cell++ {
		c := &p.net.Cells[cell]
		for i := range int(c.Arity) {
			for _, b := range p.net.Operand(c, i) {
				if b.IsConstant() {
					continue
				}
				if source, _ := p.net.Source(b); source < start {
					return true
				}
			}
		}
	}
	return false
}

// process writes the cells from start up to end as variables of one always block.
func (p *printer) process(event, assign string, start, end int) {
	for cell := start; cell < end; cell++ {
		p.declare("reg", cell)
		p.put(";\n")
	}
	p.put("  always @", event, " begin\n")
	for cell := start; cell < end; cell++ {
		p.put("    ")
		p.name(cell)
		p.put(assign)
		p.expression(&p.net.Cells[cell])
		p.put(";\n")
	}
	p.put("  end\n")
}

func (p *printer) wires(start, end int) {
	for cell := start; cell < end; cell++ {
		p.declare("wire", cell)
		if op := p.net.Cells[cell].Op; op == netlist.LUT || op == netlist.Carry {
			p.put(";\n")
			p.instance(cell)
			continue
		}
		p.put(" = ")
		p.expression(&p.net.Cells[cell])
		p.put(";\n")
	}
}
