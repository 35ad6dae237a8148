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
	// deepAnds is about how many ands the deep gates come to.
	deepAnds int
}

func conesOf(w *network, outputs []signal) *cones {
	c := &cones{network: w, outputs: outputs, readers: w.readers(outputs), deep: make([]bool, len(w.nodes)), supports: make([]cut, len(w.nodes))}
	for i := range int32(len(w.nodes)) {
		if n := &w.nodes[i]; !n.isGate() {
			c.supports[i] = alone(i)
		} else if c.readers[i] > 0 {
			for _, s := range n.inputs() {
				c.deep[i] = c.deep[i] || c.deep[s.node()] || !c.supports[i].join(&c.supports[i], &c.supports[s.node()], mostInputs)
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

// deepGraph is the deep gates of a network of ands.
type deepGraph struct {
	*cones
	graph *aig.Graph
	// inputOf holds the graph's input for each cell that it reads, and outputOf its output for each gate that a cell reads.
	inputOf  []aig.Lit
	outputOf map[int32]int
}

func (c *cones) deepGraph() *deepGraph {
	d := &deepGraph{cones: c, inputOf: make([]aig.Lit, len(c.nodes)), outputOf: map[int32]int{}}
	inputs := 0
	for i := range c.nodes {
		for _, s := range c.nodes[i].inputs() {
			if from := s.node(); c.deep[i] && !c.deep[from] && d.inputOf[from] == aig.Zero {
				d.inputOf[from], inputs = aig.Input(inputs), inputs+1
			}
		}
	}
	d.graph = aig.New(inputs, c.deepAnds)
	lits := append([]aig.Lit(nil), d.inputOf...)
	lit := func(s signal) aig.Lit { return lits[s.node()] ^ aig.Lit(s&1) }
	read := func(signals []signal) {
		for _, s := range signals {
			if _, known := d.outputOf[s.node()]; c.deep[s.node()] && !known {
				d.outputOf[s.node()], d.graph.Outputs = len(d.graph.Outputs), append(d.graph.Outputs, lits[s.node()])
			}
		}
	}
	for i := range c.nodes {
		if n := &c.nodes[i]; c.deep[i] {
			lits[i] = d.graph.And(lit(n.in[0]), lit(n.in[1]))
		} else if c.readers[i] > 0 && !n.isGate() {
			read(n.inputs())
		}
	}
	read(c.outputs)
	return d
}

// restructuring builds a network with the same cells as another, in which the deep
// gates are restructured and each other function is one gate.
type restructuring struct {
	*deepGraph
	built *network
	// values holds the signatures of the built nodes.
	values  *patterns
	choices *aig.Choices
	// images and signals hold the built form of each old node and each node of choices: zero until it is built.
	images, signals []signal
	// open marks the nodes of choices that are being built.
	open []bool
}

func (d *deepGraph) restructure(choices *aig.Choices) (*network, []signal, *patterns) {
	r := &restructuring{deepGraph: d, built: &network{nodes: make([]node, 1, len(d.nodes)), equals: map[int32][]int32{}}, choices: choices,
		values: &patterns{signatures: make([]signature, 1, len(d.nodes))},
		images: make([]signal, len(d.nodes)), signals: make([]signal, choices.Size()), open: make([]bool, choices.Size())}
	for i := 1; i < len(d.nodes); i++ {
		if n := d.nodes[i]; d.readers[i] > 0 && !n.isGate() {
			for j, s := range n.inputs() {
				n.in[j] = r.image(s)
			}
			if r.images[i] = r.push(n, d.sweeper.signatures[i]); d.inputOf[i] != aig.Zero {
				r.signals[d.inputOf[i].Node()] = r.images[i]
			}
		}
	}
	ports := make([]signal, len(d.outputs))
	for i, s := range d.outputs {
		ports[i] = r.image(s)
	}
	return r.built, ports, r.values
}

func (r *restructuring) push(n node, values signature) signal {
	r.values.signatures = append(r.values.signatures, values)
	return r.built.push(n)
}

// truth returns the table of a signal over some cells, which must be all that it depends on.
func (c *cones) truth(s signal, cells []int32, known map[int32]uint64) uint64 {
	table, ok := known[s.node()]
	if at := slices.Index(cells, s.node()); at >= 0 {
		table = ^(^uint64(0) / (1<<(1<<at) + 1)) // runs of 2^at zeros and ones
	} else if n := &c.nodes[s.node()]; !ok {
		table = c.truth(n.in[0], cells, known) & c.truth(n.in[1], cells, known)
		known[s.node()] = table
	}
	return table ^ -uint64(s&1)
}

func (r *restructuring) image(s signal) signal {
	switch i := s.node(); {
	case i == 0 || r.images[i] != zero:
	case r.deep[i]:
		r.images[i], _ = r.build(r.choices.Outputs[r.outputOf[i]])
	default:
		n := node{kind: sumGate, function: r.truth(s&^1, r.supports[i].nodes(), map[int32]uint64{}), arity: uint8(r.supports[i].size)}
		for j, cell := range r.supports[i].nodes() {
			n.in[j] = r.images[cell]
		}
		r.images[i] = r.push(n, r.sweeper.signatures[i])
	}
	return r.images[s.node()] ^ s&1
}

// build returns the signal of a literal. It fails for one that would have to read
// itself or a cell that comes later, as only another form of a gate can.
func (r *restructuring) build(l aig.Lit) (_ signal, ok bool) {
	if at := l.Node(); at != 0 && r.signals[at] == zero {
		a, b, isGate := r.choices.Operands(at)
		if !isGate || r.open[at] {
			return zero, false
		}
		n := node{function: andFunction, arity: 2, kind: restructuredGate}
		r.open[at] = true
		if n.in[0], ok = r.build(a); ok {
			n.in[1], ok = r.build(b)
		}
		if r.open[at] = ok; !ok {
			return zero, false
		}
		equals := r.buildEquals(at)
		if r.signals[at] = r.push(n, r.values.simulate(&n)); equals != nil {
			r.built.equals[r.signals[at].node()] = equals
		}
	}
	return r.signals[l.Node()] ^ signal(l&1), true
}

func (r *restructuring) buildEquals(at int32) (equals []int32) {
	for _, other := range r.choices.Equals(at) {
		if s, ok := r.build(aig.Lit(2 * other)); ok {
			equals = append(equals, s.node())
		}
	}
	return equals
}
