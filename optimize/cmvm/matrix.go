package cmvm

import (
	"math"
	"slices"

	"github.com/alkaid-build/alkaid/optimize/scm"
)

// matrix is a problem with repeats taken out: no row is another one shifted or
// negated.
type matrix struct {
	*Problem
	rows    []row
	outputs []term  // of rows
	depths  []int32 // of the inputs
	limit   int32   // on the depth of every sum
	arity   int
	digits  int // in all the weights
}

// row is a sum whose weights are not all even.
type row struct {
	entries  []Entry
	demand   int32
	keepSign bool
}

func newMatrix(p *Problem) *matrix {
	m := &matrix{Problem: p, outputs: make([]term, len(p.Outputs))}
	if m.arity = 2; p.Adders.Ternary {
		m.arity = 3
	}
	known := map[uint64][]int32{}
	for o, out := range p.Outputs {
		entries, by := reduce(canonical(out.Entries))
		r := int32(len(m.rows))
		if len(p.Outputs) > 1 {
			r = m.find(known, entries)
		}
		if int(r) == len(m.rows) {
			m.rows = append(m.rows, row{entries: entries})
			m.digits += countDigits(entries)
		}
		m.outputs[o] = term{r, by}
	}
	m.takeWishes()
	m.setDepths()
	return m
}

func (m *matrix) setDepths() {
	first := 0
	for _, in := range m.Inputs {
		first = max(first, in.Arrival-arrivalWindow)
	}
	m.depths = make([]int32, len(m.Inputs))
	for i, in := range m.Inputs {
		m.depths[i] = int32(max(in.Arrival-first, 0) * m.arity)
	}
	for _, r := range m.rows {
		var load int64
		for _, e := range r.entries {
			load += int64(scm.CountDigits(e.Weight)) * loadAt(m.depths[e.Input])
		}
		m.limit = max(m.limit, depthLimit(load, countDigits(r.entries)))
	}
}

// reduce divides out a common shift, and the sign of the first weight.
func reduce(entries []Entry) ([]Entry, scale) {
	shift := math.MaxInt
	for _, e := range entries {
		shift = min(shift, e.Weight.TrailingZeros())
	}
	by := scaleOf(int32(shift), entries[0].Weight.Sign() < 0)
	return divide(entries, by), by
}

func divide(entries []Entry, by scale) []Entry {
	if by == 0 {
		return entries
	}
	quotient := make([]Entry, len(entries))
	for i, e := range entries {
		if e.Weight = e.Weight.Rsh(int(by.shift())); by.neg() {
			e.Weight = e.Weight.Neg()
		}
		quotient[i] = e
	}
	return quotient
}

// find returns the number of the row with these entries, or of the next new row.
func (m *matrix) find(known map[uint64][]int32, entries []Entry) int32 {
	var hash uint64
	for _, e := range entries {
		hash = (hash*31+uint64(e.Input))*0x9e3779b97f4a7c15 + e.Weight.Hash()
	}
	for _, r := range known[hash] {
		if slices.EqualFunc(m.rows[r].entries, entries, Entry.equal) {
			return r
		}
	}
	known[hash] = append(known[hash], int32(len(m.rows)))
	return int32(len(m.rows))
}

// takeWishes gives each row the demand of its outputs, and the sign of the
// first that cares.
func (m *matrix) takeWishes() {
	flipped := make([]bool, len(m.rows))
	for o, t := range m.outputs {
		r, out := &m.rows[t.node], &m.Outputs[o]
		if out.Demand > 0 {
			r.demand = max(r.demand, int32(min(out.Demand, allBits))-t.scale.shift())
		} else {
			r.demand = allBits
		}
		if !out.AnySign && !r.keepSign {
			r.keepSign, flipped[t.node] = true, t.scale.neg()
			r.entries = divide(r.entries, t.scale&1)
		}
	}
	for o, t := range m.outputs {
		m.outputs[o] = t.times(scaleOf(0, flipped[t.node]))
	}
}

func countDigits(entries []Entry) (digits int) {
	for _, e := range entries {
		digits += scm.CountDigits(e.Weight)
	}
	return digits
}

// spell returns a term for each signed digit of each weight.
func spell(entries []Entry) []term {
	terms := make([]term, 0, countDigits(entries))
	for _, e := range entries {
		for shift, neg := range scm.Digits(e.Weight) {
			terms = append(terms, term{e.Input, scaleOf(int32(shift), neg)})
		}
	}
	return terms
}

// form is one way to write the rows of a matrix. Its entries may refer to
// helper sums, which are numbered after the inputs.
type form struct {
	helpers [][]term
	rows    [][]term
}

func (m *matrix) directForm() form {
	f := form{rows: make([][]term, len(m.rows))}
	for r := range m.rows {
		f.rows[r] = spell(m.rows[r].entries)
	}
	return f
}

// newNetwork returns a network of just the inputs.
func (m *matrix) newNetwork(sums int) *network {
	net := &network{adders: &m.Adders, arity: m.arity, inputs: int32(len(m.Inputs)), limit: m.limit}
	net.nodes = make([]node, len(m.Inputs), len(m.Inputs)+sums)
	for i, in := range m.Inputs {
		n := &net.nodes[i]
		n.setSpan(spanOf(in.Range))
		n.depth, n.support = m.depths[i], 1<<(i%64)
	}
	for _, r := range m.rows {
		net.demand = max(net.demand, r.demand)
	}
	return net
}

// network returns f as a network, or nil if it is too deep.
func (m *matrix) network(f form) *network {
	net := m.newNetwork(len(f.helpers) + len(f.rows))
	for _, terms := range f.helpers {
		net.add(terms)
	}
	first := int32(len(net.nodes))
	for r, terms := range f.rows {
		n := node{terms: terms, output: true, keepSign: m.rows[r].keepSign, demand: m.rows[r].demand}
		if n.depth = net.depthOf(terms, net.loadOf(terms)); n.depth > net.limit {
			return nil
		}
		var s span
		for _, e := range m.rows[r].entries {
			s = s.plus(net.nodes[e.Input].span.times(toFloat(e.Weight)).clamped())
			n.support |= net.nodes[e.Input].support
		}
		n.setSpan(s)
		net.nodes = append(net.nodes, n)
	}
	net.outputs = make([]term, len(m.outputs))
	for o, t := range m.outputs {
		net.outputs[o] = term{first + t.node, t.scale}
	}
	return net
}
