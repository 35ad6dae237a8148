package vhdl

import (
	"iter"

	"github.com/alkaid-build/alkaid/targets/netlist"
	"github.com/alkaid-build/alkaid/targets/rtl"
)

// Logic is written as processes of at most partCells. A simulator runs one once
// for each sample, whereas through signals every glitch ripples on. So a cell is
// a variable for the readers in its own process, and a signal only if it has others.
// A process runs again whenever an earlier one settles, so there should be few;
// but GHDL needs memory in proportion to the largest.
const partCells = 1 << 16

// readers says from where a cell is read.
type readers uint8

const (
	inside readers = 1 << iota // its process
	outside
)

// variableSuffix tells the variable from the signal, for a cell that has both.
const variableSuffix = "_v"

func (p *printer) stages() iter.Seq[rtl.Stage] {
	return func(yield func(rtl.Stage) bool) {
		for start := 0; start < p.Handshake.First; start += partCells {
			for s := range p.Stages(start, min(start+partCells, p.Handshake.First)) {
				if !yield(s) {
					return
				}
			}
		}
	}
}

func (p *printer) findReaders() {
	p.readers = make([]readers, len(p.Net.Cells))
	read := func(bits netlist.Bits, firstInside int) {
		for _, b := range bits {
			if b.IsConstant() {
				continue
			}
			if source, _ := p.Net.Source(b); source >= firstInside && !p.Design.Primitives {
				p.readers[source] |= inside
			} else {
				p.readers[source] |= outside
			}
		}
	}
	for s := range p.stages() {
		for cell := s.Start; cell < s.End; cell++ {
			c := &p.Net.Cells[cell]
			for i := range int(c.Arity) {
				read(p.Net.Operand(c, i), s.Logic)
			}
		}
	}
	for _, elems := range p.Net.Outputs {
		for _, bits := range elems {
			read(bits, len(p.Net.Cells))
		}
	}
	for cell := range p.HandshakeCells() {
		p.readers[cell] = outside
	}
}

func (p *printer) signals() {
	for cell, r := range p.readers {
		if r&outside != 0 {
			p.declare("  signal ", cell)
		}
	}
}

func (p *printer) inProcess(cell int) bool { return p.process.Logic <= cell && cell < p.process.End }

func (p *printer) isVariable(cell int) bool { return p.inProcess(cell) && p.readers[cell]&inside != 0 }

// name writes what a cell is called in the present scope.
func (p *printer) name(cell int) {
	if p.Name(cell); p.readers[cell] == inside|outside && p.isVariable(cell) {
		p.Put(variableSuffix)
	}
}

func (p *printer) declare(keyword string, cell int) {
	p.Put(keyword)
	p.name(cell)
	p.Put(" : unsigned")
	p.bounds(0, int(p.Net.Cells[cell].Width))
	p.Put(";\n")
}

func (p *printer) stage(s rtl.Stage) {
	if p.Heading("--", s); s.Logic > s.Start {
		p.registers(s.Start, s.Logic)
	}
	if p.Design.Primitives {
		p.concurrent(s)
	} else if s.End > s.Logic {
		p.sequential(s)
	}
}

func (p *printer) registers(start, end int) {
	p.Put(edgeStart)
	p.when(p.Handshake.Enable, func(indent string) {
		for cell := start; cell < end; cell++ {
			p.assign(indent, cell)
		}
	})
	p.Put(edgeEnd)
}

func (p *printer) sequential(s rtl.Stage) {
	p.process = s
	p.Put("  process (all)\n")
	for cell := s.Logic; cell < s.End; cell++ {
		if p.isVariable(cell) {
			p.declare("    variable ", cell)
		}
	}
	p.Put("  begin\n")
	for cell := s.Logic; cell < s.End; cell++ {
		if p.assign("    ", cell); p.readers[cell] == inside|outside {
			p.Put("    ")
			p.Name(cell)
			p.Put(" <= ")
			p.name(cell)
			p.Put(";\n")
		}
	}
	p.Put("  end process;\n")
	p.process = rtl.Stage{}
}

func (p *printer) concurrent(s rtl.Stage) {
	for cell := s.Logic; cell < s.End; cell++ {
		switch p.Net.Cells[cell].Op {
		case netlist.LUT:
			p.lut(cell)
		case netlist.Carry:
			p.carry(cell)
		default:
			p.assign("  ", cell)
		}
	}
}
