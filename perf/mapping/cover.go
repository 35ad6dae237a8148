package mapping

import (
	"math"
	"slices"
)

// Gates are covered with LUTs in rounds, by the method of priority cuts. The first
// rounds set when the slowest path ends, and the later ones save area without
// making it later.

// round is one visit to every gate, from the inputs up.
type round struct {
	order
	pricing
	// fresh says to find cuts anew, rather than to rank again those of the last round.
	fresh bool
}

// pricing says how a cut is charged for the LUTs behind it.
type pricing uint8

const (
	byGates pricing = iota // each is shared among the gates that read it
	byLUTs                 // each is shared among about the LUTs that now read it
	exactly                // those that nothing else reads count whole
)

// effort is how to look for a cover.
type effort struct {
	// keptCuts is how many cuts a gate remembers.
	keptCuts int
	// areas holds the cost of a LUT of each size that is allowed. A thousandth for
	// each wire decides between covers that are otherwise equal.
	areas []float32
	// sparePs is how much later than it might the slowest path may end.
	sparePs int32
	rounds  []round
}

// evenAreas counts LUTs.
func (f fabric) evenAreas() []float32 {
	return []float32{1, 1.001, 1.002, 1.003, 1.004, 1.005, 1.006}[:f.lutInputs+1]
}

// thorough is the search that Yosys asks of ABC.
func thorough(f fabric, sparePs int32) effort {
	areas := f.evenAreas()
	if f.joinedInputs > 0 {
		areas = []float32{1, 1.001, 2.002, 3.003, 3.004, 3.005, 5.006, 10.007, 20.008}
	}
	return effort{8, areas, sparePs, []round{
		{soonestThenNarrow, byGates, true}, {soonestThenSmall, byGates, true}, {smallest, byGates, true},
		{smallest, byLUTs, true}, {smallest, exactly, true}, {smallest, exactly, true},
	}}
}

// quick leaves out the search for speed, which says little of gates that a tool would restructure first.
func quick(f fabric) effort {
	return effort{4, f.evenAreas(), 0, []round{{smallest, byGates, true}, {smallest, byLUTs, true}, {smallest, exactly, false}}}
}

type covering struct {
	*network
	fabric
	effort
	round
	outputs []signal
	// fanouts counts the gates and cells that read each node, and readers the LUTs and cells.
	fanouts, readers []int32
	// sharers is among how many readers a node's area is shared out.
	sharers             []float32
	arrivals, deadlines []int32
	// flows holds what a reader is charged for each node.
	flows []float32
	// best and options hold the cut that each gate takes, and those that its readers build on.
	best    []cut
	options [][]cut
	spare   []cut
	// period is by when every path must end.
	period int32
	// steps is how many more cuts take may visit, which keeps long chains of gates linear.
	steps int

	ranked, partial, extended ranking
}

const never = math.MaxInt32 / 2

// cover makes each gate that a cell reads a LUT, whose inputs are its cut.
func cover(w *network, outputs []signal, f fabric, e effort) *covering {
	size, stepsPerNode := len(w.nodes), 40*e.keptCuts*e.keptCuts
	c := &covering{network: w, fabric: f, effort: e, period: never, outputs: outputs, steps: stepsPerNode * size,
		sharers: make([]float32, size), arrivals: make([]int32, size), flows: make([]float32, size),
		deadlines: slices.Repeat([]int32{never}, size), best: make([]cut, size), options: make([][]cut, size),
		ranked: ranking{most: e.keptCuts}, partial: ranking{most: 2 * e.keptCuts}, extended: ranking{most: 2 * e.keptCuts}}
	c.fanouts, c.readers = w.readers(outputs), make([]int32, size)
	for _, c.round = range e.rounds {
		for i := int32(1); int(i) < size; i++ {
			if c.fanouts[i] > 0 {
				c.visit(i)
			}
		}
		c.workBack()
	}
	for i := range w.nodes {
		if n := &w.nodes[i]; n.isGate() && c.readers[i] > 0 {
			n.arity = uint8(c.best[i].size)
			for j, leaf := range c.best[i].nodes() {
				n.in[j] = signal(2 * leaf)
			}
		}
	}
	return c
}

// cellArrival returns when a node that is no gate settles.
func (c *covering) cellArrival(n *node) (latest int32) {
	if n.kind == register {
		return c.registerPs
	}
	c.pathsTo(n, func(s signal, ps int32) { latest = max(latest, c.arrivals[s.node()]+ps) })
	return latest
}

func (c *covering) visit(i int32) {
	n, best := &c.nodes[i], &c.best[i]
	if !n.isGate() {
		c.arrivals[i] = c.cellArrival(n)
		return
	}
	if best.size == 0 {
		*best, c.options[i] = ownCut(n), c.room(c.keptCuts+1)
	}
	if c.pricing != byGates && c.readers[i] > 0 && c.steps > 0 {
		c.drop(best)
		defer c.take(best)
	}
	c.time(best)
	c.price(best)
	if c.ranked.cuts = c.ranked.cuts[:0]; c.pricing != byGates {
		c.ranked.insert(best, c.order)
	}
	c.findCuts(i)
	if found := &c.ranked.cuts[0]; c.pricing != byGates || found.arrival <= c.deadlines[i] {
		*best = *found
	}
	c.options[i] = append(append(c.options[i][:0], c.ranked.cuts...), alone(i))
	const mostFlow = 1e30 // flows can multiply along a chain, and must stay finite
	c.arrivals[i], c.flows[i] = best.arrival, min(best.area/c.share(i), mostFlow)
}

// share returns among how many a gate's area is shared out.
func (c *covering) share(i int32) float32 {
	if c.pricing == byGates {
		c.sharers[i] = float32(c.fanouts[i])
		return c.sharers[i]
	}
	if c.sharers[i] = (c.sharers[i] + c.sharers[i] + float32(c.readers[i])) / 3; c.readers[i] == 0 {
		return 1
	}
	return c.sharers[i]
}

func ownCut(n *node) (own cut) {
	for _, s := range n.inputs() {
		leaf := alone(s.node())
		own.join(&own, &leaf, widestCut)
	}
	return own
}

// workBack finds the readers and deadlines of the present cover.
func (c *covering) workBack() {
	latest := int32(0)
	for i, readers := range c.fanouts {
		if c.readers[i], c.deadlines[i] = 0, never; readers > 0 && c.nodes[i].kind == register {
			latest = max(latest, c.latestOf(c.nodes[i].inputs()))
		}
	}
	latest = max(latest, c.latestOf(c.outputs))
	if c.pricing == byGates {
		c.period = min(c.period, latest+c.sparePs)
	}
	end := max(latest, c.period)
	for _, s := range c.outputs {
		c.read(s.node(), end)
	}
	for i := len(c.nodes) - 1; i > 0; i-- {
		switch n, u := &c.nodes[i], &c.best[i]; {
		case c.readers[i] == 0:
		case n.isGate():
			leaves := c.latestFirst(u)
			for pin, leaf := range leaves[:u.size] {
				c.read(leaf, c.deadlines[i]-c.pinPs[u.size][pin])
			}
		case n.kind == register:
			for _, s := range n.inputs() {
				c.read(s.node(), end)
			}
		default:
			for _, s := range n.inputs() {
				c.read(s.node(), never)
			}
			c.pathsTo(n, func(s signal, ps int32) { c.deadlines[s.node()] = min(c.deadlines[s.node()], c.deadlines[i]-ps) })
		}
	}
}

func (c *covering) latestOf(signals []signal) (latest int32) {
	for _, s := range signals {
		latest = max(latest, c.arrivals[s.node()])
	}
	return latest
}

func (c *covering) read(node, by int32) {
	c.readers[node], c.deadlines[node] = c.readers[node]+1, min(c.deadlines[node], by)
}
