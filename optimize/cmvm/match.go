package cmvm

import "slices"

// match says that some terms of a sum, once scaled, are also terms of the focus.
// Sharing what two sums have in common can never make a cycle.
type match struct {
	sum int32
	by  scale // its shift may be negative
}

// A match is taken if its estimate, give or take the jitter, is below the bar.
// Both are in units of the temperature.
const matchBar, matchJitter = 3, 0.4

// bestMatch looks for the best way to share t, a term of the focus.
func (a *annealer) bestMatch(t term) (best match, ok bool) {
	bar, marks := a.temperature*matchBar, a.marks
	for _, use := range a.nodes[t.node].users {
		m, terms := match{use.node, t.scale.over(use.scale)}, a.nodes[use.node].terms
		if m == (match{a.focus, 0}) {
			continue
		}
		a.steps += len(terms) + 4
		var common uint64
		shift, sign := m.by&^1, m.by&1
		for _, u := range terms {
			common += marks[u.node] >> uint32((u.scale+shift)^sign) & 1
		}
		if common < 2 || a.restores(m.sum, int(common)) || !a.collect(m) {
			continue
		}
		a.steps += 3*changeSteps + len(terms)
		jitter := float32(a.temperature * matchJitter * (float32(2*a.unit()) - 1))
		if delta := a.estimate(m) + jitter; delta < bar {
			best, bar, ok = m, delta, true
		}
	}
	return best, ok
}

// collect lists the matching terms, as m.sum has them, in a.common. It reports
// whether there are at least two.
func (a *annealer) collect(m match) bool {
	common := a.common[:0]
	for _, t := range a.nodes[m.sum].terms {
		if !a.marked(t.times(m.by)) {
			continue
		}
		overlaps := m.sum == a.focus && (slices.Contains(common, t.times(m.by)) || slices.Contains(common, t.over(m.by)))
		if !overlaps {
			common = append(common, t)
		}
	}
	a.common = common
	return len(common) > 1
}

// whole reports whether the common terms are all of m.sum, so that the focus
// can use it as it is, and whether the reverse holds.
func (a *annealer) whole(m match) (other, focus bool) {
	return len(a.common) == len(a.nodes[m.sum].terms) && m.by >= 0,
		len(a.common) == len(a.nodes[a.focus].terms) && m.by <= 1
}

// estimate returns about how much apply would add to the cost.
func (a *annealer) estimate(m match) float32 {
	other, focus := &a.nodes[m.sum], &a.nodes[a.focus]
	switch wholeOther, wholeFocus := a.whole(m); {
	case wholeOther:
		return a.replacement(focus, m.by, other, m.by)
	case wholeFocus:
		return a.replacement(other, 0, focus, scale(0).over(m.by))
	}
	// A node that only these two sums use will be inlined in the new one.
	var delta float32
	a.flat = a.flat[:0]
	for _, t := range a.common {
		if n := &a.nodes[t.node]; t.node >= a.inputs && len(n.users) == 2 && !n.output {
			delta -= a.sumCost(n)
			for _, inner := range n.terms {
				a.flat = append(a.flat, inner.times(t.scale))
			}
		} else {
			a.flat = append(a.flat, t)
		}
	}
	by := normalize(a.flat)
	shared := &a.trial
	shared.span = a.roughSpan(a.flat)
	shared.width, shared.bits, shared.demand = shared.span.width(), shared.span.bits(), a.sharedDemand(m, by)
	return delta + a.termsCost(shared, a.flat) +
		a.replacement(other, 0, shared, by) + a.replacement(focus, m.by, shared, by.times(m.by))
}

// sharedDemand returns the demand on a new node that m.sum holds at a scale.
func (a *annealer) sharedDemand(m match, by scale) int32 {
	return max(a.nodes[m.sum].demand, a.nodes[a.focus].demand-m.by.shift()) - by.shift()
}

// replacement returns the change in the cost of a sum that has the common
// terms at one scale, if it had the node shared at another instead.
func (a *annealer) replacement(sum *node, commonBy scale, shared *node, sharedBy scale) float32 {
	count := len(sum.terms) - len(a.common) + 1
	if count > a.arity {
		bits := sum.termBits + shared.needed(sharedBy, sum.demand)
		for _, t := range a.common {
			bits -= a.neededBits(t.times(commonBy), sum.demand)
		}
		return a.treeCost(sum, count, bits) - a.sumCost(sum)
	}
	var store [3]operand
	rest := append(store[:0], operand{shared, sharedBy})
	for _, t := range sum.terms {
		if !slices.Contains(a.common, t.over(commonBy)) {
			rest = append(rest, operand{&a.nodes[t.node], t.scale})
		}
	}
	return a.operandsCost(sum, rest) - a.sumCost(sum)
}

// apply makes the focus and m.sum share their common terms.
func (a *annealer) apply(m match) {
	a.collect(m)
	switch wholeOther, wholeFocus := a.whole(m); {
	case wholeOther:
		a.remove(a.focus, m.by)
		a.insert(a.focus, term{m.sum, m.by})
	case wholeFocus:
		a.remove(m.sum, 0)
		a.insert(m.sum, term{a.focus, scale(0).over(m.by)})
	default:
		a.flat = append(a.flat[:0], a.common...)
		by := normalize(a.flat)
		shared := term{a.create(a.flat, a.sharedDemand(m, by)), by}
		a.remove(m.sum, 0)
		a.remove(a.focus, m.by)
		a.insert(m.sum, shared)
		a.insert(a.focus, shared.times(m.by))
	}
}

func (a *annealer) remove(sum int32, by scale) {
	for _, t := range a.common {
		a.unlink(sum, t.times(by))
	}
}
