package hls

import (
	"fmt"

	"github.com/alkaid-build/alkaid/graph"
	"github.com/alkaid-build/alkaid/graph/num"
)

// tableUse is the part of a graph's table that one array holds: some bits, from
// low upwards, of count entries from first.
type tableUse struct {
	table                   int32
	first, count, low, bits int
}

// lookup reads arrays by as many low bits of the index as tell its values apart,
// so that no subtractor is needed and no input can leave an array.
func (s *source) lookup(id graph.ID, bits int) string {
	n := &s.g.Nodes[id]
	table, domain := &s.g.Tables[n.Imm], s.g.Range(n.Args[0])
	indexBits := domain.Hi.Sub(domain.Lo).BitLen()
	word := func(i int) string {
		use := tableUse{n.Imm, int(domain.Lo.Sub(table.Base).Low64()), int(domain.Count().Low64()), i * wordBits, min(bits-i*wordBits, wordBits)}
		if _, ok := s.tables[use]; !ok {
			s.tables[use] = len(s.tables)
			s.array(use, table.Over(domain), domain.Lo, indexBits)
		}
		return fmt.Sprintf("table%d[%s & %d]", s.tables[use], s.operand(n.Args[0], workingType(1, false)), 1<<indexBits-1)
	}
	if bits <= wordBits {
		return word(0)
	}
	return s.join(workingType(bits, false), word)
}

// array declares the entries for base, base+1, ... as C++'s own integers, which
// need no constructors.
func (s *source) array(use tableUse, values []num.Int, base num.Int, indexBits int) {
	const entriesPerLine = 16
	size, elementBits := 1<<indexBits, 8
	for elementBits < use.bits {
		elementBits *= 2
	}
	fmt.Fprintf(&s.romText, "\nstatic const std::uint%d_t table%d[%d] = {", elementBits, s.tables[use], size)
	for at := range size {
		if at%entriesPerLine == 0 {
			s.romText.WriteString("\n ")
		}
		v := values[min((at-int(base.Low64()))&(size-1), len(values)-1)]
		fmt.Fprintf(&s.romText, " %#x,", uint64(v.Rsh(use.low).Wrap(use.bits, false).Low64()))
	}
	s.romText.WriteString("\n};\n")
}
