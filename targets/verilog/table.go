package verilog

import (
	"strings"

	"github.com/alkaid-build/alkaid/graph/num"
	"github.com/alkaid-build/alkaid/targets/netlist"
)

const tableKind, indexKind = "table", "index"

// Simulators try the arms of a case one by one, so a table with more index bits
// than flatBits is a nest of cases on nestBits each.
const flatBits, nestBits = 8, 5

// tables writes a function for each table that a cell reads.
func (p *printer) tables() {
	written := make([]bool, len(p.net.Tables))
	for i := range p.net.Cells {
		if c := &p.net.Cells[i]; c.Op == netlist.Lookup && !written[c.Ref] {
			written[c.Ref] = true
			p.table(int(c.Ref))
		}
	}
}

func (p *printer) table(number int) {
	t := &p.net.Tables[number]
	p.put("\n  function ")
	p.bounds(0, t.Width)
	p.put(" ")
	p.numbered(tableKind, number)
	p.put("(input ")
	p.bounds(0, t.IndexBits)
	p.put(" ")
	p.numbered(indexKind, number)
	p.put(");\n    ")
	p.cases(number, t.Entries, t.IndexBits, "    ")
	p.put("  endfunction\n")
}

// cases writes the statement that picks among entries by the low bits of the index.
func (p *printer) cases(number int, entries []num.Int, bits int, indent string) {
	if bits == 0 {
		p.numbered(tableKind, number)
		p.put(" = ")
		p.literal(entries[0], p.net.Tables[number].Width)
		p.put(";\n")
		return
	}
	rest := 0
	if bits > flatBits {
		rest = bits - nestBits
	}
	p.put("case (")
	p.numbered(indexKind, number)
	p.slice(rest, bits-rest)
	p.put(")\n")
	inner := strings.Repeat(" ", len(indent)+2)
	for arm := range 1 << (bits - rest) {
		p.put(inner)
		p.literal(num.I(int64(arm)), bits-rest)
		p.put(": ")
		p.cases(number, entries[arm<<rest:][:1<<rest], rest, inner)
	}
	p.put(indent, "endcase\n")
}
