package scm

import (
	"math"
	"slices"

	"github.com/alkaid-build/alkaid/graph/num"
)

// Bounds on the work of spelling one constant.
const (
	oldestTried = 12 // multiples that may be a term other than the highest
	newestTried = 12
	spellSteps  = 2000
)

// speller writes a constant as a sum of the multiples made so far. The lowest
// set bit of what remains fixes the shift of each next term, so it has only the
// multiple and the sign to choose.
type speller struct {
	*searcher
	best    multiple
	longest int   // the most terms still worth trying
	needed  int32 // a multiple that must be among the terms, or -1
	choices []int32
	richest int // the most digits in any of the choices
	terms   []Term
	steps   int
}

// spell returns the cheapest way found to make c as one sum.
func (s *searcher) spell(c int64) multiple {
	var digits []Term
	for shift, neg := range num.Digits(num.I(c)) {
		digits = append(digits, Term{0, int32(shift), neg})
	}
	sp := s.newSpeller(multiple{c, digits, s.depth(digits), s.cost(digits)}, len(digits), -1)
	sp.extend(c, 0)
	return sp.best
}

// spellWithLast is spell for sums of limited length that use the newest multiple.
func (s *searcher) spellWithLast(c int64, longest int) (multiple, bool) {
	sp := s.newSpeller(multiple{value: c, cost: math.Inf(1)}, longest, int32(len(s.multiples)-1))
	sp.extend(c, 0)
	return sp.best, sp.best.terms != nil
}

func (s *searcher) newSpeller(best multiple, longest int, needed int32) *speller {
	sp := &s.speller
	*sp = speller{searcher: s, best: best, longest: longest, needed: needed, choices: sp.choices[:0], terms: sp.terms[:0]}
	for i, m := range slices.Backward(s.multiples) {
		if (i < oldestTried || i >= len(s.multiples)-newestTried) && m.depth < s.Limit || i == 0 {
			sp.choices = append(sp.choices, int32(i))
			sp.richest = max(sp.richest, num.CountDigits64(m.value))
		}
	}
	return sp
}

// extend adds terms for rest << shift, where rest is odd.
func (sp *speller) extend(rest int64, shift int32) {
	sp.steps++
	sp.stepsLeft--
	if last, ok := sp.lookUp(max(rest, -rest)); ok {
		sp.consider(append(sp.terms, Term{last, shift, rest < 0}))
		return
	}
	digits := num.CountDigits64(rest)
	for _, choice := range sp.choices {
		for _, neg := range [...]bool{false, true} {
			room := sp.longest - len(sp.terms) - 1 // for terms after this one
			if room < 1 || sp.steps > spellSteps {
				return
			}
			next := rest - sp.value(Term{choice, 0, neg})
			// Far from the end, a term must take off more digits than a plain digit would.
			left := num.CountDigits64(next)
			if left > room*sp.richest || len(sp.terms)+room > 2 && room > 1 && left >= digits-min(int(choice), 1) {
				continue
			}
			_, zeros := split(next)
			sp.terms = append(sp.terms, Term{choice, shift, neg})
			sp.extend(next>>zeros, shift+zeros)
			sp.terms = sp.terms[:len(sp.terms)-1]
		}
	}
}

func (sp *speller) lookUp(value int64) (int32, bool) {
	if len(sp.multiples) > oldestTried {
		i, ok := sp.index[value]
		return i, ok
	}
	for i := range sp.multiples {
		if sp.multiples[i].value == value {
			return int32(i), true
		}
	}
	return 0, false
}

func (sp *speller) consider(terms []Term) {
	if sp.needed >= 0 && !slices.ContainsFunc(terms, func(t Term) bool { return t.Multiple == sp.needed }) {
		return
	}
	cost := sp.cost(terms)
	if cost > sp.best.cost {
		return
	}
	if depth := sp.depth(terms); depth <= sp.Limit && (cost < sp.best.cost || depth < sp.best.depth) {
		sp.best = multiple{sp.best.value, slices.Clone(terms), depth, cost}
		sp.longest = min(sp.longest, len(terms))
	}
}
