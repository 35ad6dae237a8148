package mapping

import (
	"slices"

	"github.com/alkaid-build/alkaid/perf/mapping/aig"
)

// cones says which gates a tool may restructure to some effect. Those are the deep
// ones, which are part of a function that no single LUT can hold.
type cones struct {
	*network
	outputs []signal
	readers []int32
	deep    []bool
	// supports holds the cells behind each node, or nothing if they are too many.
	supports []cut
	// ands is about how many the live gates come to, and deepAnds the deep ones.
	ands, deepAnds int
}

func conesOf(w *network, outputs []signal, lutInputs int) *cones {
	c := &cones{network: w, outputs: outputs, readers: w.readers(outputs), deep: make([]bool, len(w.nodes)), supports: make([]cut, len(w.nodes))}
	for i := range int32(len(w.nodes)) {
		if n := &w.nodes[i]; !n.isGate() {
			c.supports[i] = alone(i)
		} else if c.readers[i] > 0 {
			c.ands += n.ands()
			for _, s := range n.inputs() {
				c.deep[i] = c.deep[i] || c.deep[s.node()] || !c.supports[i].join(&c.supports[i], &c.supports[s.node()], int32(lutInputs))
			}
		}
	}
	for i := len(w.nodes) - 1; i > 0; i-- {
		if n := &w.nodes[i]; c.deep[i] {
			c.deepAnds += n.ands()
			for _, s := range n.inputs() {
				c.deep[s.node()] = w.nodes[s.node()].isGate()
			}
		}
	}
	return c
}

// ands is about how many of them a gate is made of.
func (n *node) ands() int {
	switch {
	case n.kind == tableGate:
		return 1 << (n.arity - 1)
	case n.function == andFunction:
		return 1
	}
	return 3
}

// truths returns the table of each live node that is not deep, over its support.
func (c *cones) truths() []uint64 {
	tables := make([]uint64, len(c.nodes))
	for i := range c.nodes {
		if n := &c.nodes[i]; !n.isGate() {
			tables[i] = aig.Variables[0]
		} else if c.readers[i] > 0 && !c.deep[i] {
			var operands, leaves [mostInputs]uint64
			for j, s := range n.inputs() {
				from := c.supports[s.node()].nodes()
				for k, cell := range from {
					leaves[k] = aig.Variables[slices.Index(c.supports[i].nodes(), cell)]
				}
				operands[j] = lookUp(tables[s.node()], leaves[:len(from)]) ^ -uint64(s&1)
			}
			tables[i] = lookUp(n.function, operands[:n.arity])
		}
	}
	return tables
}
