package cmvm

import (
	"math"
	"slices"
)

// Solve returns adders for the outputs of p. The result depends on p alone.
//
// It writes the matrix in a few forms, shares pairs of terms greedily in each,
// anneals those that come out cheapest, and splits their sums into adders.
func Solve(p *Problem) *Solution {
	if len(p.Outputs) == 0 {
		return new(Solution)
	}
	m := newMatrix(p)
	b := m.budget()
	if !m.canShare() {
		s, _ := m.network(m.directForm()).build(p, b.swaps)
		return s
	}
	var best *Solution
	var least float64
	contenders := m.contenders(b)
	for _, c := range contenders {
		c.anneal(m.annealingSteps(c.digits)/len(contenders), c.settled)
		if s, lut := c.build(p, b.swaps); best == nil || m.delayed(lut, c.limit) < least {
			best, least = s, m.delayed(lut, c.limit)
		}
	}
	return best
}

// canShare reports whether any pair of terms could occur twice.
func (m *matrix) canShare() bool {
	if m.digits < 4 {
		return false
	}
	return len(m.rows) > 1 || m.digits > len(m.rows[0].entries)+1
}

// contender is a form after greedy sharing.
type contender struct {
	*editor
	digits  int
	settled bool
	price   float64
}

// contenders returns the forms that are close enough to the cheapest for
// annealing to change the order.
func (m *matrix) contenders(b budget) (all []contender) {
	const closeEnough = 1.06
	least := math.Inf(1)
	for _, f := range m.forms(b) {
		net := m.network(f)
		if net == nil {
			continue
		}
		net.share(b.pairs)
		c := contender{editor: newEditor(net), digits: f.digits, settled: f.settled}
		c.price = m.delayed(net.cost(), net.limit)
		all, least = append(all, c), min(least, c.price)
		if m.digits > largeProblem {
			break
		}
	}
	return slices.DeleteFunc(all, func(c contender) bool { return c.price > max(least*closeEnough, least) })
}

// largeProblem is the most digits for which more than one form is tried.
const largeProblem = 1 << 16

// forms returns the ways to write m that are worth trying, fewest digits first.
// The direct form is never too deep.
func (m *matrix) forms(b budget) []form {
	forms := []form{m.directForm()}
	if g := m.grid(); g != nil {
		if f, ok := m.lowRankForm(g); ok {
			forms = append(forms, f)
		}
		if f, ok := m.spanningForm(g); ok {
			forms = append(forms, f)
		}
	}
	if f, ok := m.mergedForm(); ok {
		forms = append(forms, f)
	}
	if f, ok := m.multiplesForm(b.beam); ok {
		forms = append(forms, f)
	}
	slices.SortStableFunc(forms, func(a, b form) int { return a.digits - b.digits })
	return forms
}
