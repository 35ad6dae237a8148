package cmvm

import (
	"math"
	"slices"

	"github.com/alkaid-build/alkaid/graph/num"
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
	m := &matrix{Problem: p, arity: p.Adders.Arity(), outputs: make([]term, len(p.Outputs))}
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
		terms, deepest, load := 0, int32(0), int64(0)
		for _, e := range r.entries {
			digits, depth := num.CountDigits(e.Weight), m.depths[e.Input]
			terms, deepest, load = terms+digits, max(deepest, depth), load+int64(digits)*loadAt(depth)
		}
		m.limit = max(m.limit, depthFrom(terms, m.arity, deepest, load)+roomTicks(terms))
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
		digits += num.CountDigits(e.Weight)
	}
	return digits
}

// spell returns a term for each signed digit of each weight.
func spell(entries []Entry) []term {
	terms := make([]term, 0, countDigits(entries))
	for _, e := range entries {
		for shift, neg := range num.Digits(e.Weight) {
			terms = append(terms, term{e.Input, scaleOf(int32(shift), neg)})
		}
	}
	return terms
}
