// Package scm multiplies one value by constants, using shifts and adders.
package scm

import (
	"cmp"
	"math/bits"
	"slices"

	"github.com/alkaid-build/alkaid/graph/num"
	"github.com/alkaid-build/alkaid/perf"
)

// MaxBits is the width of the widest constant that Search takes.
const MaxBits = 52

// Term is a multiple shifted left and perhaps negated. Multiple 0 is the value
// itself, and multiple i is Plan.Sums[i-1].
type Term struct {
	Multiple int32
	Shift    int32
	Neg      bool
}

// Plan makes multiples of a value.
type Plan struct {
	Sums     [][]Term // each of two or more terms, all of earlier multiples
	Products []Term   // one for each constant
}

// Options say what is multiplied, and how hard to look.
type Options struct {
	Input  num.Range
	Adders *perf.Adders
	// Depth returns the depth of a sum of terms with the given depths; the input
	// has depth 0. Only a sum of plain digits may be deeper than Limit.
	Depth func(terms []int32) int32
	Limit int32
	// Beam is how many patterns are followed up at each step: the k of H(k).
	Beam int
}

// Search returns a cheap plan for constants that are not zero and have at most
// MaxBits bits.
//
// It takes them smallest first, and writes each with the multiples made so far.
// While that needs several adders it tries new multiples, made of patterns in
// those terms, and follows up the best few, as the heuristic H(k) does. Because
// the constant is written afresh by arithmetic, and not by matching digits, it
// also finds patterns whose digits overlap.
func Search(constants []int64, opts Options) Plan {
	s := searcher{Options: opts, multiples: []multiple{{value: 1}}, index: map[int64]int32{1: 0}}
	s.inputBits = opts.Input.Width()
	odds := make([]int64, len(constants))
	for i, c := range constants {
		odds[i], _ = split(c)
	}
	slices.Sort(odds)
	for _, c := range odds {
		if _, ok := s.index[c]; !ok {
			s.stepsLeft = opts.Beam * patternSteps / min(len(odds), 20)
			chain, _ := s.search(c, opts.Beam)
			for _, m := range chain {
				s.push(m)
			}
		}
	}
	var plan Plan
	for _, m := range s.multiples[1:] {
		plan.Sums = append(plan.Sums, m.terms)
	}
	for _, c := range constants {
		odd, shift := split(c)
		plan.Products = append(plan.Products, Term{s.index[odd], shift, c < 0})
	}
	return plan
}

// split returns the odd number and the shift that make |c|.
func split(c int64) (odd int64, shift int32) {
	zeros := bits.TrailingZeros64(uint64(c))
	return max(c, -c) >> zeros, int32(zeros)
}

// multiple is a positive odd multiple of the input, and a way to make it.
type multiple struct {
	value int64
	terms []Term
	depth int32
	cost  float64
}

type searcher struct {
	Options
	inputBits int
	stepsLeft int // for trying patterns on the current constant
	multiples []multiple
	index     map[int64]int32 // of multiples, by value
	depths    []int32         // scratch
	speller   speller
}

func (s *searcher) push(m multiple) {
	s.index[m.value] = int32(len(s.multiples))
	s.multiples = append(s.multiples, m)
}

func (s *searcher) pop() {
	last := len(s.multiples) - 1
	delete(s.index, s.multiples[last].value)
	s.multiples = s.multiples[:last]
}

// patternSteps bounds the search for a lone constant, for each unit of the beam.
const patternSteps = 10000

// search returns new multiples that end in c, and their cost.
func (s *searcher) search(c int64, beam int) (chain []multiple, cost float64) {
	plain := s.spell(c)
	chain, cost = []multiple{plain}, plain.cost
	if len(plain.terms) <= s.Adders.Arity() || s.stepsLeft <= 0 {
		return chain, cost
	}
	type trial struct {
		pattern multiple
		cost    float64
	}
	var trials []trial
	for _, pattern := range s.patterns(plain) {
		if s.stepsLeft <= 0 {
			break
		}
		s.push(pattern)
		if with, ok := s.spellWithLast(c, len(plain.terms)-1); ok {
			trials = append(trials, trial{pattern, pattern.cost + with.cost})
		}
		s.pop()
	}
	slices.SortStableFunc(trials, func(a, b trial) int { return cmp.Compare(a.cost, b.cost) })
	for _, t := range trials[:min(beam, len(trials))] {
		s.push(t.pattern)
		if rest, restCost := s.search(c, (beam+2)/3); t.pattern.cost+restCost < cost {
			chain, cost = append([]multiple{t.pattern}, rest...), t.pattern.cost+restCost
		}
		s.pop()
	}
	return chain, cost
}

// patterns returns the new multiples worth trying for m: sums of two or three
// of its terms, and every 2^n + 1 and 2^n - 1.
func (s *searcher) patterns(m multiple) (found []multiple) {
	seen := map[int64]bool{m.value: true}
	try := func(terms ...Term) {
		var value int64
		for i := range terms {
			value += s.value(terms[i])
		}
		odd, shift := split(value)
		if _, known := s.index[odd]; known || value == 0 || seen[odd] || shift != terms[0].Shift {
			return
		}
		own := make([]Term, len(terms))
		for i, t := range terms {
			own[i] = Term{t.Multiple, t.Shift - shift, t.Neg != (value < 0)}
		}
		seen[odd] = true
		found = append(found, multiple{odd, own, s.depth(own), s.cost(own)})
	}
	const reach = 7 // terms further apart seldom repeat together
	for i, first := range m.terms {
		near := m.terms[i+1 : min(i+reach, len(m.terms))]
		for j, second := range near {
			try(first, second)
			for _, third := range near[j+1:] {
				try(first, second, third)
			}
		}
	}
	for shift := range int32(bits.Len64(uint64(m.value))) - 1 {
		try(Term{}, Term{Shift: shift + 1})
		try(Term{Neg: true}, Term{Shift: shift + 1})
	}
	return found
}

func (s *searcher) value(t Term) int64 {
	if t.Neg {
		return -s.multiples[t.Multiple].value << t.Shift
	}
	return s.multiples[t.Multiple].value << t.Shift
}

func (s *searcher) depth(terms []Term) int32 {
	s.depths = s.depths[:0]
	for _, t := range terms {
		s.depths = append(s.depths, s.multiples[t.Multiple].depth)
	}
	return s.Depth(s.depths)
}

// cost returns the LUTs for adding up terms from the lowest to the highest.
func (s *searcher) cost(terms []Term) (lut float64) {
	var store [3]perf.Operand
	operands, total, flip := store[:0], int64(0), terms[0].Neg
	for i, t := range terms {
		operands = append(operands, s.operand(s.multiples[t.Multiple].value, t.Shift, t.Neg != flip))
		if total += s.value(t); len(operands) == s.Adders.Arity() || i == len(terms)-1 {
			sum := s.operand(total, 0, false)
			lut += s.Adders.LUT(operands, sum.Width)
			operands = append(store[:0], sum)
		}
	}
	return lut
}

func (s *searcher) operand(factor int64, shift int32, neg bool) perf.Operand {
	width := s.inputBits + bits.Len64(uint64(max(factor, -factor, 1)-1))
	return perf.Operand{Shift: int(shift), Width: width, Signed: s.Input.Signed(), Neg: neg}
}
