package aig

import (
	"math"
	"slices"
)

// rewriter visits gates from the inputs up, and replaces each with the shape that
// saves most gates, counting those that the graph already has as free.
type rewriter struct {
	*Graph
	policy
	states []state
	// replacements holds, for each node that there was at the start, what now stands for it.
	replacements []Lit
	cuts         []cut
	// values and levels are those of the nodes of a shape.
	values            [mostShapeNodes]Lit
	levels            [mostShapeNodes]int32
	summing           summing
	leaves, met, cone []int32
	tables            table
}

// mostShapeNodes is well above what a shape that saves anything has.
const mostShapeNodes = 128

type policy struct {
	// sideways allows a change that saves nothing, and deeper one that adds to the depth of the graph.
	sideways, deeper bool
	// factors says to factor a wide cone of each gate, in place of trying shapes on its cuts.
	factors bool
}

type state struct {
	readers int32
	// settled says that a node stays as it is, and reads only settled nodes.
	settled bool
	cuts    []cut
}

func (p policy) rewrite(g *Graph) version {
	size := len(g.gates)
	r := &rewriter{Graph: g.clone(), policy: p, states: make([]state, size, 2*size), replacements: make([]Lit, size)}
	if !p.factors {
		r.cuts = make([]cut, 0, 6*size)
	}
	for i, n := range g.readers() {
		r.states[i].readers, r.replacements[i] = n, litOf(int32(i))
	}
	deadlines := g.deadlines()
	for node := g.inputs + 1; int(node) < size; node++ {
		if p.deeper {
			deadlines[node] = math.MaxInt32
		}
		if !r.states[node].settled && r.update(node) {
			r.improve(node, max(deadlines[node], r.gates[node].level))
		}
	}
	for i, l := range r.Outputs {
		r.Outputs[i] = l.through(r.replacements)
	}
	return version{images: r.replacements}.then(compact(r.Graph))
}

func (g *Graph) clone() *Graph {
	c := *g
	c.Outputs, c.gates, c.slots = slices.Clone(g.Outputs), slices.Clone(g.gates), slices.Clone(g.slots)
	return &c
}

// deadlines returns the highest level that each node may have without deepening the graph.
func (g *Graph) deadlines() []int32 {
	depth := int32(0)
	for _, l := range g.Outputs {
		depth = max(depth, g.level(l))
	}
	deadlines := slices.Repeat([]int32{depth}, len(g.gates))
	for node := int32(len(g.gates) - 1); g.isGate(node); node-- {
		for _, l := range [2]Lit{g.gates[node].a, g.gates[node].b} {
			deadlines[l.Node()] = min(deadlines[l.Node()], deadlines[node]-1)
		}
	}
	return deadlines
}

// update makes a gate read what has replaced its inputs, and reports whether it is still needed.
func (r *rewriter) update(node int32) bool {
	n := &r.gates[node]
	a, b := n.a.through(r.replacements), n.b.through(r.replacements)
	switch known := r.find(a, b); known {
	case gone:
		r.set(node, a, b)
	case litOf(node):
		n.level = max(r.level(a), r.level(b)) + 1
	default:
		n.a, n.b = a, b
		r.replace(node, known)
		return false
	}
	r.states[node].settled = true
	return r.states[node].readers > 0
}

// replace hands a gate's readers to a literal, and takes the gate out.
func (r *rewriter) replace(node int32, with Lit) {
	if readers := r.states[node].readers; readers > 0 {
		r.read(with.Node(), readers)
		r.release(node)
	}
	r.states[with.Node()].settled = true
	r.states[node], r.gates[node], r.replacements[node] = state{}, gate{}, with
}

// read gives a node more readers, and brings it back to life if it had none.
func (r *rewriter) read(node, more int32) {
	s := &r.states[node]
	if s.readers, s.settled = s.readers+more, true; s.readers == more && r.isGate(node) {
		r.hold(node)
	}
}

func (r *rewriter) hold(node int32) {
	r.read(r.gates[node].a.Node(), 1)
	r.read(r.gates[node].b.Node(), 1)
}

// release undoes hold, and returns how many gates go with this one.
func (r *rewriter) release(node int32) (freed int) {
	for _, l := range [2]Lit{r.gates[node].a, r.gates[node].b} {
		s := &r.states[l.Node()]
		if s.readers--; s.readers == 0 && r.isGate(l.Node()) {
			freed += r.release(l.Node())
		}
	}
	return freed + 1
}

// change is a shape to build on some leaves.
type change struct {
	shape  *shape
	leaves []int32
	gain   int
	level  int32
}

func (r *rewriter) improve(node, deadline int32) {
	best := change{gain: 1, level: math.MaxInt32}
	if r.sideways {
		best.gain = 0
	}
	if r.factors {
		r.tryFactoring(node, deadline, &best)
	} else {
		r.tryCuts(node, deadline, &best)
	}
	if best.shape != nil {
		r.replace(node, r.build(best))
	}
}

func (r *rewriter) tryCuts(node, deadline int32, best *change) {
	cuts := r.cutsOf(node)
	for i := range cuts[:len(cuts)-1] {
		if c := &cuts[i]; c.size != 2 {
			r.try(node, c.nodes(), shapesOf(c.truth), deadline, best)
		}
	}
}

// try sets best to the first of some shapes that is better.
func (r *rewriter) try(node int32, leaves []int32, shapes []shape, deadline int32, best *change) {
	for _, leaf := range leaves {
		r.states[leaf].readers++
	}
	freed := r.release(node)
	r.take(leaves)
	for i := range shapes {
		added, level := r.price(node, &shapes[i], freed-best.gain)
		if gain := freed - added; level <= deadline && (gain > best.gain || gain == best.gain && level < best.level) {
			*best = change{&shapes[i], leaves, gain, level}
		}
	}
	r.hold(node)
	for _, leaf := range leaves {
		r.states[leaf].readers--
	}
}

// take makes some nodes the inputs of the shapes that follow.
func (r *rewriter) take(leaves []int32) {
	for i, leaf := range leaves {
		r.values[i+1], r.levels[i+1] = litOf(leaf), r.gates[leaf].level
	}
}

// price returns how many gates a shape would add in place of a node, or some number above most.
func (r *rewriter) price(node int32, s *shape, most int) (added int, level int32) {
	for i, g := range s.gates {
		a, b, value := r.values[g.a>>1], r.values[g.b>>1], gone
		if a != gone && b != gone {
			value = r.find(a^g.a&1, b^g.b&1)
		}
		if value == gone || r.states[value.Node()].readers == 0 && r.isGate(value.Node()) {
			added++
		}
		if added > most || value.Node() == node {
			return most + 1, 0
		}
		r.values[1+s.inputs+i], r.levels[1+s.inputs+i] = value, max(r.levels[g.a>>1], r.levels[g.b>>1])+1
	}
	return added, r.levels[s.output.Node()]
}

func (r *rewriter) build(c change) Lit {
	r.take(c.leaves)
	for i, g := range c.shape.gates {
		l := r.And(g.a.through(r.values[:]), g.b.through(r.values[:]))
		if r.values[1+c.shape.inputs+i] = l; len(r.states) < len(r.gates) {
			r.states = append(r.states, state{})
		}
		r.states[l.Node()].settled = true
	}
	return c.shape.output.through(r.values[:])
}
