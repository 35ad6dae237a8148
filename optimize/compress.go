package optimize

import (
	"math/bits"
	"slices"

	"github.com/alkaid-build/alkaid/graph"
	"github.com/alkaid-build/alkaid/graph/num"
)

// When more sums than this read the same bits, as in a binary network's layer,
// the adders that the solver shares among them beat separate counters.
const fewReaders = 8

// compressBits counts the single bits in a sum with tables, as many at a time as
// one LUT reads. A carry chain is wasted on operands of one bit.
func compressBits(g *graph.Graph, o Options) *graph.Graph {
	if o.heaps() {
		return g
	}
	group, crowded := o.Device.Logic.Table.LUTInputs, make([]bool, len(g.Nodes))
	readers := make([]int, len(g.Nodes))
	for id, n := range g.Nodes {
		if n.Op == graph.Sum {
			for _, t := range g.Terms(graph.ID(id)) {
				readers[t.Arg]++
			}
		}
	}
	for id, n := range g.Nodes {
		if n.Op != graph.Sum || len(g.Terms(graph.ID(id))) < group {
			continue
		}
		terms, shared := g.Terms(graph.ID(id)), 0
		for _, t := range terms {
			shared += readers[t.Arg]
		}
		if shared <= fewReaders*len(terms) {
			columns, _ := splitBits(g, terms)
			crowded[id] = slices.ContainsFunc(columns, func(c []graph.Term) bool { return len(c) >= group })
		}
	}
	if !slices.Contains(crowded, true) {
		return g
	}
	return rewrite(g, o, nil, func(w *graph.Rewriter, id graph.ID) graph.ID {
		if !crowded[id] {
			return graph.None
		}
		h := heap{Builder: w.Builder, group: group, offset: g.Offset(id)}
		columns, words := splitBits(w.Graph, w.MapTerms(g.Terms(id)))
		h.columns = columns
		h.compress()
		return w.SumWithin(append(words, h.rows()...), h.offset, g.Range(id))
	})
}

// splitBits sorts the bits that have a weight of plus or minus 2^i into column i.
func splitBits(g *graph.Graph, terms []graph.Term) (columns [][]graph.Term, words []graph.Term) {
	for _, t := range terms {
		if column, plain := t.Coef.Log2(); plain && g.Range(t.Arg).IsBit() {
			columns = place(columns, column, t)
		} else {
			words = append(words, t)
		}
	}
	return columns, words
}

func place(columns [][]graph.Term, column int, t graph.Term) [][]graph.Term {
	for len(columns) <= column {
		columns = append(columns, nil)
	}
	columns[column] = append(columns[column], t)
	return columns
}

// heap is offset plus bits, each in the column of its weight.
type heap struct {
	*graph.Builder
	group   int
	columns [][]graph.Term
	offset  num.Int
}

// compress replaces groups of bits by their counts, oldest first, until every
// column is shorter than a group.
func (h *heap) compress() {
	for column := 0; column < len(h.columns); column++ {
		for len(h.columns[column]) >= h.group-1 {
			group := h.columns[column][:min(h.group, len(h.columns[column]))]
			h.columns[column] = h.columns[column][len(group):]
			h.count(column, group)
		}
	}
}

// count adds a group of bits back as their number. It counts with or against
// the first bit's sign, so that opposite groups of different sums share a table.
func (h *heap) count(column int, group []graph.Term) {
	fields, against := make([]graph.Term, len(group)), uint64(0)
	for i, t := range group {
		fields[i] = graph.Term{Coef: num.Pow2(i), Arg: t.Arg}
		if !t.Coef.Equal(group[0].Coef) { // -b = (1 - b) - 1
			against |= 1 << i
			h.offset = h.offset.Add(t.Coef)
		}
	}
	count := h.Lookup(h.Concat(fields), graph.Tabulate(num.OfWidth(len(group), false), func(index num.Int) num.Int {
		return num.I(int64(bits.OnesCount64(uint64(index.Low64()) ^ against)))
	}))
	for bit := range bits.Len(uint(len(group))) {
		h.columns = place(h.columns, column+bit, graph.Term{Coef: group[0].Coef.Lsh(bit), Arg: h.Field(count, bit, 1)})
	}
}

// rows packs the remaining bits into words.
func (h *heap) rows() (words []graph.Term) {
	for row := 0; ; row++ {
		var fields []graph.Term
		for _, column := range h.columns {
			if row < len(column) {
				t := column[row]
				if t.Coef.Sign() < 0 {
					h.offset, t = h.offset.Add(t.Coef), graph.Term{Coef: t.Coef.Neg(), Arg: h.Not(t.Arg)}
				}
				fields = append(fields, t)
			}
		}
		if fields == nil {
			return words
		}
		words = append(words, graph.Term{Coef: num.I(1), Arg: h.Concat(fields)})
	}
}
