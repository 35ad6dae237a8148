package lower

import (
	"slices"

	"github.com/alkaid-build/alkaid/graph"
	"github.com/alkaid-build/alkaid/graph/num"
)

// staircase is a function of one integer that never falls, or never rises.
type staircase struct {
	domain num.Range
	edges  []num.Int // ascending: the first argument of each level but the first
	levels []num.Int
	exp    int // the unit of levels

	fitted   *line // nil if none fits
	searched bool  // for fitted
}

// line is (scale*x + bias) >> shift.
type line struct {
	scale, bias num.Int
	shift       int
}

// add records an edge, unless it is outside the domain or not new.
func (s *staircase) add(edge num.Int, level func(num.Int) num.Int) {
	if s.domain.Lo.Less(edge) && !s.domain.Hi.Less(edge) && (len(s.edges) == 0 || s.edges[len(s.edges)-1].Less(edge)) {
		s.edges, s.levels = append(s.edges, edge), append(s.levels, level(edge))
	}
}

// With this many steps, comparators cost more than a constant multiplication.
const stepsWorthALine = 12

// climb builds a staircase of x.
func (l *lowering) climb(x graph.ID, s *staircase) graph.ID {
	if id, ok := l.alongLine(x, s); ok {
		return id
	}
	// The edges that x has reached form a thermometer code. A bit of their count
	// is set in stretches of equal length.
	reached := func(count int) graph.ID {
		if count > len(s.edges) {
			return l.Int(0)
		}
		return l.Not(l.below(x, s.edges[count-1]))
	}
	var bits []graph.Term
	for run := 1; run <= len(s.edges); run *= 2 {
		var stretches []graph.ID
		for from := run; from <= len(s.edges); from += 2 * run {
			stretches = append(stretches, l.Bitwise(graph.And, reached(from), l.Not(reached(from+run))))
		}
		bits = append(bits, graph.Term{Coef: num.I(int64(run)), Arg: l.anyOf(stretches)})
	}
	count := l.Narrow(l.Concat(bits), num.Span(0, int64(len(s.edges))))
	return l.Lookup(count, graph.Table{Values: s.levels})
}

// anyOf returns the Or of bits as a balanced tree.
func (l *lowering) anyOf(bits []graph.ID) graph.ID {
	if len(bits) == 1 {
		return bits[0]
	}
	return l.Bitwise(graph.Or, l.anyOf(bits[:len(bits)/2]), l.anyOf(bits[len(bits)/2:]))
}

// alongLine builds a staircase as a multiplication, a shift and a clamp, if one
// is proved equal to it and is cheaper than comparators.
func (l *lowering) alongLine(x graph.ID, s *staircase) (graph.ID, bool) {
	if len(s.edges) < 2 {
		return graph.None, false
	}
	if !s.searched { // all elements of an array share one staircase
		s.fitted, s.searched = s.fitLine(), true
	}
	if s.fitted == nil {
		return graph.None, false
	}
	if _, wiring := s.fitted.scale.Log2(); !wiring && len(s.edges) < stepsWorthALine {
		return graph.None, false
	}
	first, last := s.levels[0], s.levels[len(s.levels)-1]
	y := l.Shift(l.Affine(x, s.fitted.scale, s.fitted.bias), -s.fitted.shift)
	return l.clamp(y, num.Range{Lo: num.Min(first, last), Hi: num.Max(first, last)}), true
}

// fitLine returns the line of least shift that, clamped to the first and last
// level, is the staircase, or nil. A line is monotone too, so it is enough that
// both agree on either side of every edge.
func (s *staircase) fitLine() *line {
	n := len(s.edges)
	rise, run := s.levels[n-1].Sub(s.levels[1]), s.edges[n-1].Sub(s.edges[0])
	rise = rise.Add(num.I(int64(s.levels[n].Cmp(s.levels[0]))))
	if steep := s.edges[n-1].Sub(s.edges[0]).Less(rise.Abs()); steep && n > 2 {
		rise, run = s.levels[n-1].Sub(s.levels[1]), run.Sub(one)
	}
	// Narrow in on the slope: a failed one shows on which side a better one lies.
	for shift, scale := 0, rise.Div(run); shift <= 2*run.BitLen()+2; shift, scale = shift+1, scale.Lsh(1) {
		biases, lean := s.biases(scale, shift)
		for tries, direction := 0, lean; lean != 0 && lean == direction && tries < 4; tries++ {
			scale = scale.Add(num.I(int64(direction)))
			biases, lean = s.biases(scale, shift)
		}
		if lean == 0 && !biases.IsEmpty() {
			return &line{scale, roundest(biases), shift}
		}
	}
	return nil
}

// biases returns those that make a line of this slope fit. If there are none,
// lean says whether the slope should grow or shrink.
func (s *staircase) biases(scale num.Int, shift int) (r num.Range, lean int) {
	lowest, highest := s.levels[0], s.levels[len(s.edges)]
	if highest.Less(lowest) {
		lowest, highest = highest, lowest
	}
	var loAt, hiAt num.Int
	hasLo, hasHi := false, false
	for i, edge := range s.edges {
		for side, x := range [2]num.Int{edge.Sub(one), edge} {
			level := s.levels[i+side]
			lo := level.Lsh(shift).Sub(scale.Mul(x))
			if !level.Equal(lowest) && (!hasLo || r.Lo.Less(lo)) {
				r.Lo, loAt, hasLo = lo, x, true
			}
			if hi := lo.Add(num.Mask(shift)); !level.Equal(highest) && (!hasHi || hi.Less(r.Hi)) {
				r.Hi, hiAt, hasHi = hi, x, true
			}
		}
	}
	if r.IsEmpty() {
		lean = loAt.Cmp(hiAt)
	}
	return r, lean
}

// roundest returns the number in r with the most trailing zeros.
func roundest(r num.Range) num.Int {
	if r.Contains(num.Int{}) {
		return num.Int{}
	}
	zeros := max(r.Lo.Sub(one).Xor(r.Hi).BitLen()-1, 0)
	return r.Hi.Rsh(zeros).Lsh(zeros)
}

// fromStaircase builds an expression that is monotone in its one operand. It
// searches for the edges, so the operand may have any width.
func (l *lowering) fromStaircase(e *expr, tableBits int) (value, bool) {
	p := compile(e)
	leaves := p.leaves()
	if slices.Sort(leaves); len(slices.Compact(leaves)) != 1 {
		return value{}, false
	}
	x := leaves[0]
	key := l.signature(p, graph.Cone{Leaves: leaves[:1]})
	s, known := l.stairs[key]
	if !known {
		s = findStaircase(p, l.Range(x))
		l.stairs[key] = s
	}
	if s == nil {
		return value{}, false
	}
	id, ok := l.alongLine(x, s)
	if !ok {
		const entriesPerComparator, mostComparators = 32, 4096
		if tableBits <= MaxTableBits && len(s.edges)*entriesPerComparator > 1<<tableBits || len(s.edges) > mostComparators {
			return value{}, false
		}
		id = l.climb(x, s)
	}
	outside := l.Bitwise(graph.Or, l.below(x, s.domain.Lo), l.Not(l.below(x, s.domain.Hi.Add(one))))
	return l.exact(l.Guard(id, outside), s.exp), true
}
