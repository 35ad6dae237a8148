package cmvm

import "slices"

// builder turns the sums of a network into adders.
type builder struct {
	tree
	solution Solution
	terms    []Term   // backs the adders of the solution
	built    []value  // by node
	swaps    int      // tried for each term
	signals  []signal // by node of the solution
	level    int32    // that the outputs aim for
}

// value is a node as the solution has it.
type value struct {
	term
	level int32
	delay float32
}

// build returns the network as a solution, with an estimate of its LUTs.
func (net *network) build(p *Problem, swaps int) (*Solution, float64) {
	order := net.sums()
	net.passDemandDown(order)
	b := newBuilder(net, order, swaps)
	for _, id := range order {
		b.built[id] = b.buildSum(&net.nodes[id])
	}
	b.solution.Outputs = make([]Term, len(net.outputs))
	for o, t := range net.outputs {
		b.solution.Outputs[o] = b.built[t.node].times(t.scale).export()
	}
	solution := b.solution // a copy, so that the builder can be freed
	return &solution, orient(p, &solution, b.signals)
}

func newBuilder(net *network, order []int32, swaps int) *builder {
	joins := 0
	for _, id := range order {
		joins += len(net.nodes[id].terms) - 1
	}
	adders := joins/(net.arity-1) + len(order)
	b := &builder{
		tree:     tree{network: net},
		solution: Solution{Adders: make([][]Term, 0, adders)},
		terms:    make([]Term, 0, joins+adders),
		built:    make([]value, len(net.nodes)),
		signals:  make([]signal, net.inputs, int(net.inputs)+adders),
		swaps:    swaps,
	}
	for id := range net.inputs {
		n := &net.nodes[id]
		b.built[id] = value{term{id, 0}, n.depth, float32(float64(n.depth) * net.adders.Two.Delay / 2)}
		b.signals[id] = signal{n.span, allBits}
	}
	for _, t := range net.outputs {
		b.level = max(b.level, net.nodes[t.node].depth)
	}
	return b
}

func (t term) export() Term { return Term{t.node, t.scale.shift(), t.scale.neg()} }

// sums returns the sums that the outputs need, each after those it uses.
func (net *network) sums() (order []int32) {
	seen := make([]bool, len(net.nodes))
	var visit func(terms []term)
	visit = func(terms []term) {
		for _, t := range terms {
			if t.node >= net.inputs && !seen[t.node] {
				seen[t.node] = true
				visit(net.nodes[t.node].terms)
				order = append(order, t.node)
			}
		}
	}
	visit(net.outputs)
	return order
}

// passDemandDown gives each sum the demand of its users.
func (net *network) passDemandDown(order []int32) {
	for _, id := range order {
		if n := &net.nodes[id]; !n.output {
			n.demand = 0
		}
	}
	for _, id := range slices.Backward(order) {
		n := &net.nodes[id]
		for _, t := range n.terms {
			arg := &net.nodes[t.node]
			arg.demand = max(arg.demand, n.demand-t.scale.shift())
		}
	}
}

func (b *builder) buildSum(n *node) value {
	if len(n.terms) == 1 {
		v := b.built[n.terms[0].node]
		v.term = v.times(n.terms[0].scale)
		return v
	}
	b.goal = goal{n.span, n.demand, n.depth, n.keepSign}
	if n.output && len(n.users) == 0 {
		b.goal.level = b.level
	}
	b.parts, b.leaves = slices.Grow(b.parts[:0], len(n.terms)+len(n.terms)/(b.arity-1)), int32(len(n.terms))
	for _, t := range n.terms {
		b.addLeaf(t)
	}
	b.plant()
	b.improve(b.swapsFor(len(n.terms)))
	root := &b.parts[b.root]
	return value{b.emit(b.root), root.level, root.delay}
}

// swapsFor returns the swaps for a tree. A short one has few to try, and a long
// one has so many terms alike that they are paired well from the start.
func (b *builder) swapsFor(terms int) int {
	const short, long = 16, 128
	return b.swaps * min(terms*(terms-2)/short+1, terms, long+terms/16)
}

func (b *builder) addLeaf(t term) {
	v := &b.built[t.node]
	by := v.scale.times(t.scale)
	leaf := part{
		span: b.nodes[t.node].times(t.scale.float()), shift: by.shift(), neg: by.neg(),
		level: v.level, delay: v.delay, kids: [3]int32{v.node},
	}
	leaf.top = leaf.shift + b.signals[v.node].width()
	b.parts = append(b.parts, leaf)
}

// emit appends the adders of a subtree to the solution, and returns what the
// subtree adds to its sum.
func (b *builder) emit(id int32) term {
	p := &b.parts[id]
	by := scaleOf(p.shift, p.neg)
	if id < b.leaves {
		return term{p.kids[0], by}
	}
	var store [3]Term
	terms := store[:0]
	for _, kid := range p.kids {
		if kid != none {
			terms = append(terms, b.emit(kid).over(by).export())
		}
	}
	slices.SortStableFunc(terms, func(s, t Term) int { return int(s.Shift - t.Shift) })
	b.terms = append(b.terms, terms...)
	b.solution.Adders = append(b.solution.Adders, slices.Clip(b.terms[len(b.terms)-len(terms):]))
	b.signals = append(b.signals, signal{p.times(1 / by.float()), b.goal.demand - p.shift})
	return term{b.inputs + int32(len(b.solution.Adders)) - 1, by}
}
