package verilog

import (
	"strings"

	"github.com/alkaid-build/alkaid/graph/num"
	"github.com/alkaid-build/alkaid/targets/rtl"
)

// Simulators try the arms of a case one by one, so a table with more index bits
// than flatBits is a nest of cases on nestBits each.
const flatBits, nestBits = 8, 5

// table writes a table as a function.
func (p *printer) table(number int) {
	t := &p.Net.Tables[number]
	p.Put("\n  function ")
	p.bounds(0, t.Width)
	p.Put(" ")
	p.Numbered(rtl.TableKind, number)
	p.Put("(input ")
	p.bounds(0, t.IndexBits)
	p.Put(" ")
	p.Numbered(rtl.IndexKind, number)
	p.Put(");\n    ")
	p.cases(number, t.Entries, t.IndexBits, "    ")
	p.Put("  endfunction\n")
}

// cases writes the statement that picks among entries by the low bits of the index.
func (p *printer) cases(number int, entries []num.Int, bits int, indent string) {
	if bits == 0 {
		p.Numbered(rtl.TableKind, number)
		p.Put(" = ")
		p.literal(entries[0], p.Net.Tables[number].Width)
		p.Put(";\n")
		return
	}
	rest := 0
	if bits > flatBits {
		rest = bits - nestBits
	}
	p.Put("case (")
	p.Numbered(rtl.IndexKind, number)
	p.slice(rest, bits-rest)
	p.Put(")\n")
	inner := strings.Repeat(" ", len(indent)+2)
	for arm := range 1 << (bits - rest) {
		p.Put(inner)
		p.literal(num.I(int64(arm)), bits-rest)
		p.Put(": ")
		p.cases(number, entries[arm<<rest:][:1<<rest], rest, inner)
	}
	p.Put(indent, "endcase\n")
}
