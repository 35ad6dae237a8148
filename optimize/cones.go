package optimize

import (
	"slices"

	"github.com/alkaid-build/alkaid/graph"
	"github.com/alkaid-build/alkaid/graph/num"
	"github.com/alkaid-build/alkaid/perf"
)

const (
	coneSteps = 24 // how many nodes a cone may take in
	// How many index bits beyond a LUT's inputs are tried.
	extraTableBits = 2
	// The node evaluations that all trial tables together may take.
	coneBudget = 1 << 24
)

// collapseCones replaces logic that depends on few bits by one table, where the
// device builds that smaller: small products, chains of tables, networks of gates.
func collapseCones(g *graph.Graph, o Options) *graph.Graph {
	c := collapser{Graph: g, device: o.device(), uses: g.Uses(), heaps: o.heaps(), values: make([]num.Int, len(g.Nodes)), budget: coneBudget}
	c.costs, c.inHeap = c.device.Costs(g), make([]bool, len(g.Nodes))
	for id := graph.ID(0); c.heaps && int(id) < len(g.Nodes); id++ {
		if g.Nodes[id].Op == graph.Sum && !g.IsConcat(id) {
			for arg := range g.Operands(id) {
				c.inHeap[arg] = g.Nodes[arg].Op == graph.Sum && !g.IsConcat(arg)
			}
		}
	}
	chosen := map[graph.ID]replacement{}
	for id := graph.ID(len(g.Nodes) - 1); id >= 0 && c.budget > 0; id-- {
		if c.uses[id] == 0 || c.costs.Node[id].LUT == 0 && !c.trims(id) {
			continue
		}
		if r, ok := c.best(id); ok {
			chosen[id] = r
			for _, leaf := range r.cone.Leaves {
				c.uses[leaf]++
			}
			c.release(id)
		}
	}
	if len(chosen) == 0 {
		return g
	}
	return rebuild(adderRewriter(g, o), nil, func(w *graph.Rewriter, id graph.ID) graph.ID {
		r, ok := chosen[id]
		if !ok {
			return graph.None
		}
		index := w.Index(g, r.cone, func(leaf graph.ID) graph.ID { return w.New[leaf] })
		return w.Narrow(w.Lookup(index, r.table), g.Range(id))
	})
}

type replacement struct {
	cone  graph.Cone
	table graph.Table
}

type collapser struct {
	*graph.Graph
	device *perf.Device
	costs  *perf.Costs
	uses   []int32
	heaps  bool
	inHeap []bool // adders that the back end dissolves into a larger sum, for less than their price
	values []num.Int
	budget int
	open   []reader
}

// reader is a node that a cone reads, and how often from nodes that go with it.
type reader struct {
	id    graph.ID
	freed int32
}

// trims reports whether a node is the only user of another's bits, and takes
// fewer of them, so that a table for it is narrower than one for the other.
func (c *collapser) trims(id graph.ID) bool {
	n := &c.Nodes[id]
	return (n.Op == graph.Shr || n.Op == graph.Wrap) && c.uses[n.Args[0]] == 1
}

// release gives up a node's operands, and in turn those of any left unused.
func (c *collapser) release(id graph.ID) {
	for arg := range c.Operands(id) {
		if c.uses[arg]--; c.uses[arg] == 0 {
			c.release(arg)
		}
	}
}

// best returns the table for root that saves the most.
func (c *collapser) best(root graph.ID) (best replacement, ok bool) {
	bestGain := 0.0
	for _, candidate := range c.grow(root) {
		width := int(c.costs.Demand[root])
		// Tables of arithmetic are seldom under a third of a random one.
		const luckiest = 3
		if random := width << max(candidate.Bits-c.device.Logic.Table.LUTInputs, 0); candidate.saved*luckiest <= float64(random) || c.budget <= 0 {
			continue
		}
		table := c.tabulate(root, candidate.Cone)
		if gain := candidate.saved - c.device.Table(table, width).LUT; gain > bestGain+perf.Tick {
			best, bestGain, ok = replacement{candidate.Cone, table}, gain, true
		}
	}
	return best, ok
}

type candidate struct {
	graph.Cone
	saved float64 // LUTs that nothing else needs
}

// grow takes nodes into a cone, newest first, and returns the cone that saves
// the most at each of a few sizes.
func (c *collapser) grow(root graph.ID) (candidates []candidate) {
	fits := c.device.Logic.Table.LUTInputs
	var leaves, inner []graph.ID
	open, bits, saved := append(c.open[:0], reader{root, c.uses[root]}), c.IndexBits(root), 0.0
	for steps := 0; len(open) > 0 && steps < coneSteps; steps++ {
		top := open[len(open)-1]
		open = open[:len(open)-1]
		goes := top.freed == c.uses[top.id]
		if !c.worthEntering(top.id, goes) {
			if leaves = append(leaves, top.id); c.sumBits(leaves) > fits+extraTableBits {
				break
			}
			continue
		}
		if inner, bits = append(inner, top.id), bits-c.IndexBits(top.id); goes {
			saved += c.saving(top.id)
		}
		for arg := range c.Operands(top.id) {
			at, known := slices.BinarySearchFunc(open, arg, func(r reader, id graph.ID) int { return int(r.id - id) })
			if !known {
				open, bits = slices.Insert(open, at, reader{id: arg}), bits+c.IndexBits(arg)
			}
			if goes {
				open[at].freed++
			}
		}
		if bits > fits+extraTableBits || saved == 0 || len(inner) == 1 && c.Nodes[root].Op == graph.Lookup {
			continue
		}
		size := max(bits, fits)
		at := slices.IndexFunc(candidates, func(k candidate) bool { return max(k.Bits, fits) == size })
		if at < 0 {
			at, candidates = len(candidates), append(candidates, candidate{})
		}
		if saved > candidates[at].saved {
			candidates[at] = candidate{c.cone(leaves, open, inner, bits), saved}
		}
	}
	c.open = open
	return candidates
}

// saving returns the LUTs that go with a node. Beside heaps only arithmetic counts:
// the tool maps gates and multiplexers better as they are than as a table.
func (c *collapser) saving(id graph.ID) float64 {
	if op := c.Nodes[id].Op; c.heaps && op != graph.Sum && op != graph.Mul && op != graph.Lookup {
		return 0
	}
	return c.costs.Node[id].LUT
}

// worthEntering reports whether a cone should compute a node rather than read
// it: if that frees it, or if it is made of no more bits than it has.
func (c *collapser) worthEntering(id graph.ID, goes bool) bool {
	bits := 0
	for arg := range c.Operands(id) {
		bits += c.IndexBits(arg)
	}
	return c.Nodes[id].Op != graph.Input && !c.inHeap[id] && (bits <= c.IndexBits(id) || goes && bits <= 4*c.device.Logic.Table.LUTInputs)
}

func (c *collapser) sumBits(ids []graph.ID) (bits int) {
	for _, id := range ids {
		bits += c.IndexBits(id)
	}
	return bits
}

func (c *collapser) cone(leaves []graph.ID, open []reader, inner []graph.ID, bits int) graph.Cone {
	cone := graph.Cone{Leaves: slices.Clone(leaves), Inner: slices.Clone(inner), Bits: bits}
	for _, r := range open {
		cone.Leaves = append(cone.Leaves, r.id)
	}
	slices.Sort(cone.Leaves)
	slices.Reverse(cone.Inner)
	return cone
}

func (c *collapser) tabulate(root graph.ID, cone graph.Cone) graph.Table {
	table, known := graph.Table{Base: c.Domain(cone).Lo}, []bool(nil)
	c.Enumerate(cone, c.values, func(reachable bool) {
		table.Values, known = append(table.Values, c.values[root]), append(known, reachable)
	})
	c.budget -= len(known) * len(cone.Inner)
	if len(known) == 1<<cone.Bits {
		fillUnknown(table.Values, known)
	}
	return table
}

// fillUnknown sets the entries that no input reaches so that halves of the table
// repeat where they can, which drops index bits from the logic.
func fillUnknown(values []num.Int, known []bool) {
	if len(values) == 1 || !slices.Contains(known, false) {
		return
	}
	half := len(values) / 2
	for i := range half {
		if known[i] && known[half+i] && !values[i].Equal(values[half+i]) {
			fillUnknown(values[:half], known[:half])
			fillUnknown(values[half:], known[half:])
			return
		}
	}
	for i := range half {
		if known[half+i] {
			values[i], known[i] = values[half+i], true
		}
	}
	fillUnknown(values[:half], known[:half])
	copy(values[half:], values[:half])
}
