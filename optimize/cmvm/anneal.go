package cmvm

// annealer improves a network by simulated annealing. A move undoes a little
// of the sharing, then shares the terms that this exposes as well as it can.
type annealer struct {
	*editor
	random
	temperature float32
	steps       int     // taken so far; a step is about one term looked at
	opened      []int32 // nodes that this move expanded, and must not just restore
	common      []term
	flat        []term
	trial       node
}

var (
	hot, cold = float32(float64(1)), float32(float64(0.1))
	pDeeper   = float32(float64(0.5))
	pFlip     = float32(float64(1))
	pSplit    = float32(float64(0.25))
	pKeep     = float32(float64(0))
	pEarly    = float32(float64(1))
	pOther    = float32(float64(1))
	pDissolve = int(float64(0))
	pSkip     = float32(float64(0))
	pBail     = float32(float64(100))
)

const (
	moveSteps   = 100 // what a move takes besides looking for matches
	editSteps   = 20
	mostMatches = 40 // tried in one move
)

// anneal takes about the given number of steps.
func (e *editor) anneal(steps int) {
	a := annealer{editor: e}
	for a.steps < steps {
		for sum := e.inputs; int(sum) < len(e.nodes) && a.steps < steps; sum++ {
			a.temperature = cooled(hot, cold, a.steps, steps)
			for i := 0; i < len(e.nodes[sum].terms) && a.steps < steps; i++ {
				a.move(sum)
			}
		}
	}
}

func (a *annealer) move(sum int32) {
	terms := a.nodes[sum].terms
	t := terms[a.below(len(terms))]
	if t.node < a.inputs && a.unit() < pSkip {
		a.steps++
		return
	}
	a.setFocus(sum)
	a.opened = a.opened[:0]
	a.loosen(sum, t)
	if a.unit() <= pEarly {
		a.prune()
	}
	tolerance := a.tolerance(a.temperature)
	a.rematch(sum)
	a.prune()
	a.steps += moveSteps + editSteps*len(a.journal)
	if len(a.journal) > 0 && a.increase() <= tolerance && a.fitDepths() {
		a.commit()
	} else {
		a.rollBack()
	}
}

// loosen exposes t, or terms that add up to it.
func (a *annealer) loosen(sum int32, t term) {
	switch {
	case t.node >= a.inputs && a.unit() > pKeep:
		a.open(sum, t)
		for range 3 {
			if len(a.exposed) == 0 || a.unit() > pDeeper {
				break
			}
			if x := a.exposed[a.below(len(a.exposed))]; x.node >= a.inputs && a.marked(x.term) {
				a.open(sum, x.term)
			}
		}
	case a.unit() < pSplit && t.scale < 60 && a.marks[t.node]>>(t.scale&^1+2)&3 == 0:
		a.respell(sum, t, t.scale+2, t.scale^1)
		return
	default:
		a.exposed = append(a.exposed, exposure{sum, t})
	}
	if len(a.exposed) > 0 && a.unit() <= pFlip {
		a.flip(sum, a.exposed[a.below(len(a.exposed))].term)
	}
}

func (a *annealer) open(sum int32, t term) {
	a.opened = append(a.opened, t.node)
	a.expand(sum, t)
}

// respell replaces t by its node at two scales, which are not to be merged.
func (a *annealer) respell(sum int32, t term, scales ...scale) {
	a.unlink(sum, t)
	for _, by := range scales {
		a.link(sum, term{t.node, by})
		a.exposed = append(a.exposed, exposure{sum, term{t.node, by}})
	}
}

// flip trades 4x - x for 2x + x or back, if t is one of such a pair.
func (a *annealer) flip(sum int32, t term) {
	if !a.marked(t) {
		return
	}
	for _, low := range [...]scale{t.scale, t.scale - 2, t.scale ^ 1 - 4} {
		for _, high := range [...][2]scale{{low + 2, low + 4}, {low ^ 1 + 4, low ^ 1 + 2}} {
			if a.marked(term{t.node, low}) && a.marked(term{t.node, high[0]}) {
				a.unlink(sum, term{t.node, low})
				a.unlink(sum, term{t.node, high[0]})
				a.insert(sum, term{t.node, high[1]})
				a.insert(sum, term{t.node, low ^ 1})
				return
			}
		}
	}
}

// rematch tries to share each exposed term, in random order.
func (a *annealer) rematch(sum int32) {
	for tries := 0; tries < mostMatches && len(a.exposed) > 0; tries++ {
		i, last := a.below(len(a.exposed)), len(a.exposed)-1
		x := a.exposed[i]
		a.exposed[i], a.exposed = a.exposed[last], a.exposed[:last]
		if x.sum != sum && pOther == 0 {
			continue
		}
		if a.setFocus(x.sum); a.marked(x.term) {
			if m, ok := a.bestMatch(x.term); ok {
				a.apply(m)
			}
		}
	}
}
