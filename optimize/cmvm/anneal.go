package cmvm

import "slices"

// annealer improves a network by simulated annealing. A move undoes a little
// of the sharing, then shares the terms that this exposes as well as it can.
type annealer struct {
	*editor
	random
	temperature float32 // in LUTs
	opened      []int32 // nodes that this move expanded
	dissolved   dissolution

	// Scratch for matching.
	common, flat []term
	trial        node
}

// dissolution describes a node that a move did away with.
type dissolution struct {
	users [2]int32
	terms int
}

const (
	hot, cold = 1.2, 0.2

	// The odds of each way to loosen a term.
	openOdds   = 0.85 // replace its node by the node's terms
	deeperOdds = 0.1  // and then one of those too
	splitOdds  = 0.25 // or else write x as 2x - x

	mostMatches = 40 // tried in one move

	// Steps charged for a move, and for each change in it.
	moveSteps, changeSteps = 100, 20
)

// anneal takes about the given number of steps. If the network is settled, it
// makes no move that raises the cost.
func (e *editor) anneal(steps int, settled bool) {
	a := annealer{editor: e}
	for a.steps = 0; a.steps < steps; {
		if blurred := a.steps < steps/10*7; blurred != a.blurred || a.demand < allBits {
			a.blurred = blurred
			a.refresh()
		}
		for sum := e.inputs; int(sum) < len(e.nodes) && a.steps < steps; sum++ {
			if !settled {
				a.temperature = cooled(hot, cold, a.steps, steps)
			}
			a.steps++
			for i := 0; i < len(e.nodes[sum].terms) && a.steps < steps; i++ {
				a.move(sum)
			}
		}
	}
}

// old nodes, nor the costs that follow from them, up to date.
func (a *annealer) refresh() {
	order := a.sums()
	a.passDemandDown(order)
	for _, id := range order {
		n := &a.nodes[id]
		n.termBits = a.allNeededBits(n.terms, n.demand)
		n.cost = a.sumCost(n)
		a.steps += changeSteps
	}
}

func (a *annealer) move(sum int32) {
	n := &a.nodes[sum]
	t := n.terms[a.below(len(n.terms))]
	// A short shared sum seldom gains, unless a node below it can go.
	if len(n.terms) <= 3 && !n.output && (t.node < a.inputs || len(a.nodes[t.node].users) > 2) {
		return
	}
	a.setFocus(sum)
	a.opened, a.dissolved = a.opened[:0], dissolution{}
	a.loosen(t)
	a.rematch()
	a.prune()
	a.steps += moveSteps + changeSteps*len(a.journal)
	if a.increase() <= a.tolerance(a.temperature) && a.fitDepths() {
		a.commit()
	} else {
		a.rollBack()
	}
}

// loosen exposes t, a term of the focus, or terms that add up to it.
func (a *annealer) loosen(t term) {
	switch {
	case t.node >= a.inputs && a.unit() < openOdds:
		a.open(t)
		a.dissolve(t.node)
		for len(a.exposed) > 0 && a.unit() < deeperOdds {
			if x := a.exposed[a.below(len(a.exposed))]; x.node >= a.inputs && a.marked(x.term) {
				a.open(x.term)
			}
		}
	case a.unit() < splitOdds && a.split(t):
		return
	default:
		a.exposed = append(a.exposed, exposure{a.focus, t})
	}
	if len(a.exposed) > 0 {
		a.flip(a.exposed[a.below(len(a.exposed))].term)
	}
}

func (a *annealer) open(t term) {
	a.opened = append(a.opened, t.node)
	a.expand(a.focus, t)
}

// dissolve inlines a node that was just opened in its last user, so that its
// terms can find matches there too.
func (a *annealer) dissolve(id int32) {
	if n := &a.nodes[id]; len(n.users) == 1 && !n.output {
		a.dissolved = dissolution{[2]int32{a.focus, n.users[0].node}, len(n.terms)}
		a.prune()
	}
}

// restores reports whether sharing count terms of the focus with another sum
// would probably just take the move back.
func (a *annealer) restores(other int32, count int) bool {
	d := &a.dissolved
	return slices.Contains(a.opened, other) ||
		count == d.terms && (d.users == [2]int32{a.focus, other} || d.users == [2]int32{other, a.focus})
}

// split writes t as 2t - t, if the focus has nothing at the shift of 2t.
func (a *annealer) split(t term) bool {
	if t.scale >= markedScales-2 || a.marks[t.node]>>(t.scale&^1+2)&3 != 0 {
		return false
	}
	a.unlink(a.focus, t)
	for _, half := range [...]term{{t.node, t.scale + 2}, {t.node, t.scale ^ 1}} {
		a.link(a.focus, half)
		a.exposed = append(a.exposed, exposure{a.focus, half})
	}
	return true
}

// flip trades 4x - x for 2x + x or back, if t is one of such a pair.
func (a *annealer) flip(t term) {
	for _, low := range [...]scale{t.scale, t.scale - 2, t.scale ^ 1 - 4} {
		for _, high := range [...]struct{ from, to scale }{{low + 2, low + 4}, {low ^ 1 + 4, low ^ 1 + 2}} {
			if a.marked(term{t.node, low}) && a.marked(term{t.node, high.from}) {
				a.unlink(a.focus, term{t.node, low})
				a.unlink(a.focus, term{t.node, high.from})
				a.insert(a.focus, term{t.node, high.to})
				a.insert(a.focus, term{t.node, low ^ 1})
				return
			}
		}
	}
}

// rematch tries to share each exposed term, in random order.
func (a *annealer) rematch() {
	for tries := 0; tries < mostMatches && len(a.exposed) > 0; tries++ {
		i, last := a.below(len(a.exposed)), len(a.exposed)-1
		x := a.exposed[i]
		a.exposed[i], a.exposed = a.exposed[last], a.exposed[:last]
		if a.setFocus(x.sum); a.marked(x.term) {
			if m, ok := a.bestMatch(x.term); ok {
				a.apply(m)
			}
		}
	}
}
