package schedule

import (
	"slices"

	"github.com/alkaid-build/alkaid/graph"
	"github.com/alkaid-build/alkaid/perf"
)

// cell numbers the nodes that need a place, in order: all live ones but
// constants and wiring.
type cell = int32

// lists is a list of int32 for each index, stored end to end.
type lists struct{ ends, items []int32 }

func (l *lists) of(i int32) []int32 {
	if i == 0 {
		return l.items[:l.ends[0]]
	}
	return l.items[l.ends[i-1]:l.ends[i]]
}

// closeList ends the list that items were being appended to.
func (l *lists) closeList() { l.ends = append(l.ends, int32(len(l.items))) }

// bundle is a run of a cell's bits that all have the same readers.
type bundle struct {
	source cell
	bits   int32
	output bool
}

// network is a graph as the scheduler sees it.
type network struct {
	node     []graph.ID
	delay    []ticks
	isInput  []bool
	operands lists // cells, by cell
	reads    lists // bundles, by cell
	bundles  []bundle
	// firstBundle holds where each cell's bundles start, and where the last one's end.
	firstBundle []int32
}

func newNetwork(costs *perf.Costs) *network {
	g, n := costs.Graph, &network{}
	// A node's value comes from one cell, or from none (-1).
	from := slices.Repeat([]cell{-1}, len(g.Nodes))
	for i, uses := range g.Uses() {
		id, start := graph.ID(i), len(n.operands.items)
		if uses == 0 || g.Nodes[id].Op == graph.Const {
			continue
		}
		for arg := range g.Operands(id) {
			if from[arg] >= 0 {
				n.operands.items = append(n.operands.items, from[arg])
			}
		}
		if costs.IsWiring(id) && len(n.operands.items) == start+1 {
			from[id], n.operands.items = n.operands.items[start], n.operands.items[:start]
			continue
		}
		from[id] = cell(len(n.node))
		n.node, n.delay = append(n.node, id), append(n.delay, delayOf(costs.Node[id]))
		n.isInput = append(n.isInput, g.Nodes[id].Op == graph.Input)
		n.operands.closeList()
	}
	n.findBundles(costs, from)
	return n
}

// findBundles cuts each cell's bits wherever a reader's window starts or ends.
func (n *network) findBundles(costs *perf.Costs, from []cell) {
	first := make([]int32, len(n.node)+1) // of each cell, in a row of all bits
	for c, id := range n.node {
		first[c+1] = first[c] + costs.Demand[id]
	}
	span := func(w perf.Window) (low, high int32) {
		if c := from[w.Node]; c >= 0 {
			return min(first[c]+w.Low, first[c+1]), min(first[c]+w.High, first[c+1])
		}
		return 0, 0
	}
	var spans lists // pairs of bit positions, by cell and then for the outputs
	cut := make([]bool, first[len(n.node)]+1)
	note := func(w perf.Window) bool {
		if low, high := span(w); low < high {
			spans.items, cut[low], cut[high] = append(spans.items, low, high), true, true
		}
		return true
	}
	for _, id := range n.node {
		if costs.IsCell(id) {
			costs.Reads(id)(note)
		}
		spans.closeList()
	}
	costs.OutputReads()(note)
	spans.closeList()

	bundleAt := make([]int32, len(cut))
	n.firstBundle = make([]int32, len(first))
	for c := range cell(len(n.node)) {
		for bit := first[c]; bit < first[c+1]; bit++ {
			if bit == first[c] || cut[bit] {
				n.bundles = append(n.bundles, bundle{source: c})
			}
			bundleAt[bit] = int32(len(n.bundles) - 1)
			n.bundles[bundleAt[bit]].bits++
		}
		n.firstBundle[c+1] = int32(len(n.bundles))
	}
	for reader := range int32(len(spans.ends)) {
		for pair := range slices.Chunk(spans.of(reader), 2) {
			for b := bundleAt[pair[0]]; b <= bundleAt[pair[1]-1]; b++ {
				n.reads.items = append(n.reads.items, b)
			}
		}
		n.reads.closeList()
	}
	for _, b := range n.reads.of(cell(len(n.node))) {
		n.bundles[b].output = true
	}
}

func (n *network) longestPath() (longest ticks) {
	arrival := make([]ticks, len(n.node))
	for c := range cell(len(n.node)) {
		for _, arg := range n.operands.of(c) {
			arrival[c] = max(arrival[c], arrival[arg])
		}
		arrival[c] += n.delay[c]
		longest = max(longest, arrival[c])
	}
	return longest
}

// moment is a delay into a stage.
type moment struct {
	stage int32
	delay ticks
}

func later(a, b moment) moment {
	if a.stage > b.stage || a.stage == b.stage && a.delay > b.delay {
		return a
	}
	return b
}

// after returns when a cell that can start at m is done.
func (m moment) after(delay, period ticks) moment {
	if m.delay+delay > period {
		return moment{m.stage + 1, delay}
	}
	return moment{m.stage, m.delay + delay}
}

// earliest puts each cell in the first stage that it fits. No schedule at that
// period has fewer stages than it returns.
func (n *network) earliest(period ticks) (stage []int32, stages int) {
	done := make([]moment, len(n.node))
	stage, stages = make([]int32, len(n.node)), 1
	for c := range cell(len(n.node)) {
		var ready moment
		for _, arg := range n.operands.of(c) {
			ready = later(ready, done[arg])
		}
		done[c] = ready.after(n.delay[c], period)
		stage[c], stages = done[c].stage, max(stages, int(done[c].stage)+1)
	}
	return stage, stages
}

// latest puts each cell but the inputs in the last of so many stages that it fits.
func (n *network) latest(period ticks, stages int) []int32 {
	fromEnd, stage := make([]moment, len(n.node)), make([]int32, len(n.node))
	for c := cell(len(n.node) - 1); c >= 0; c-- {
		start := fromEnd[c].after(n.delay[c], period)
		if !n.isInput[c] {
			stage[c] = int32(stages-1) - start.stage
		}
		for _, arg := range n.operands.of(c) {
			fromEnd[arg] = later(fromEnd[arg], start)
		}
	}
	return stage
}
