package mapping

import (
	"slices"

	"github.com/alkaid-build/alkaid/perf/mapping/aig"
)

// deepGraph is the deep gates of a network of ands.
type deepGraph struct {
	*cones
	graph *aig.Graph
	// inputOf holds the graph's input for each cell that it reads, and outputOf its output for each gate that a cell reads.
	inputOf  []aig.Lit
	outputOf map[int32]int
	// tables holds the functions of the other gates.
	tables []uint64
}

func (c *cones) deepGraph() *deepGraph {
	d := &deepGraph{cones: c, inputOf: make([]aig.Lit, len(c.nodes)), outputOf: map[int32]int{}, tables: c.truths()}
	inputs := 0
	for i := range c.nodes {
		for _, s := range c.nodes[i].inputs() {
			if from := s.node(); c.deep[i] && !c.deep[from] && d.inputOf[from] == aig.Zero {
				d.inputOf[from], inputs = aig.Input(inputs), inputs+1
			}
		}
	}
	d.graph = aig.New(inputs, c.deepAnds)
	lits := slices.Clone(d.inputOf)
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

func (r *restructuring) image(s signal) signal {
	switch i := s.node(); {
	case i == 0 || r.images[i] != zero:
	case r.deep[i]:
		r.images[i], _ = r.build(r.choices.Outputs[r.outputOf[i]])
	default:
		n := node{kind: sumGate, function: r.tables[i], arity: uint8(r.supports[i].size)}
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
