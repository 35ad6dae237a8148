package cmvm

import (
	"math"

	"github.com/alkaid-build/alkaid/graph/num"
	"github.com/alkaid-build/alkaid/perf"
)

// scale is a signed power of two: twice the shift, plus one if it is negative.
type scale int32

func scaleOf(shift int32, neg bool) scale {
	if neg {
		return scale(shift<<1 | 1)
	}
	return scale(shift << 1)
}

func (s scale) shift() int32 { return int32(s >> 1) }
func (s scale) neg() bool    { return s&1 != 0 }

func (s scale) times(t scale) scale { return (s + t&^1) ^ t&1 }
func (s scale) over(t scale) scale  { return (s - t&^1) ^ t&1 }

func (s scale) num() num.Int {
	if s.neg() {
		return num.Pow2(int(s.shift())).Neg()
	}
	return num.Pow2(int(s.shift()))
}

func (s scale) float() float64 {
	return math.Float64frombits(uint64(s)<<63 | uint64(min(s.shift(), scaleBits)+1023)<<52)
}

// term is a scaled node.
type term struct {
	node  int32
	scale scale
}

func (t term) times(s scale) term { return term{t.node, t.scale.times(s)} }
func (t term) over(s scale) term  { return term{t.node, t.scale.over(s)} }

// allBits is the demand on a value that is needed whole.
const allBits = math.MaxInt32 / 2

// node is an input or a sum of any number of terms. Its terms may be rewritten,
// but its value never changes.
type node struct {
	terms []term
	users []term // the sums that hold this node, each with the scale it has there
	span
	support  uint64  // a bit for each input it depends on, modulo 64
	load     int64   // of all the terms together
	depth    int32   // ticks after which the value is ready
	width    int32   // of the span
	demand   int32   // low bits needed
	bits     float32 // of the span
	termBits float32 // needed of all the terms together
	cost     float32
	output   bool
	keepSign bool // the wrong sign would cost a negation
	touched  bool // by the current edit
}

func (n *node) setSpan(s span) {
	n.span = s.clamped()
	n.width, n.bits = n.span.width(), n.span.bits()
}

// network is a solution whose sums are not yet split into adders.
type network struct {
	adders  *perf.Adders
	arity   int
	inputs  int32
	limit   int32 // on the depth of every node
	demand  int32 // the most that any output has
	nodes   []node
	outputs []term

	// While blurred, long sums are priced as if half had an even length. The real
	// step between odd and even is a barrier to annealing, and is easily made up later.
	blurred bool

	weights []float64 // scratch for exactSpan, by input
	reached []int32
}

// add appends a sum of the terms and returns its number.
func (net *network) add(terms []term) int32 {
	net.nodes = append(net.nodes, node{terms: terms})
	net.describe(&net.nodes[len(net.nodes)-1], terms)
	return int32(len(net.nodes) - 1)
}

// describe sets what follows from n being the sum of the terms.
func (net *network) describe(n *node, terms []term) {
	var support, repeated uint64
	for _, t := range terms {
		repeated |= support & net.nodes[t.node].support
		support |= net.nodes[t.node].support
	}
	if repeated == 0 {
		n.setSpan(net.roughSpan(terms))
	} else {
		n.setSpan(net.exactSpan(terms))
	}
	n.support, n.demand = support, net.demand
	n.depth = min(net.depthOf(terms, net.loadOf(terms)), net.limit)
}

// roughSpan takes the terms to be independent.
func (net *network) roughSpan(terms []term) (s span) {
	for _, t := range terms {
		s = s.plus(net.nodes[t.node].times(t.scale.float()))
	}
	return s
}

// exactSpan expands the terms down to the inputs, unless that takes too long.
func (net *network) exactSpan(terms []term) (s span) {
	if net.weights == nil {
		net.weights = make([]float64, net.inputs)
	}
	net.reached = net.reached[:0]
	complete := net.gather(terms, 0, len(terms)+64)
	for _, input := range net.reached {
		s = s.plus(net.nodes[input].times(net.weights[input]))
		net.weights[input] = 0
	}
	if !complete {
		return net.roughSpan(terms)
	}
	return s
}

func (net *network) gather(terms []term, by scale, most int) bool {
	for _, t := range terms {
		switch t = t.times(by); {
		case len(net.reached) > most:
			return false
		case t.node < net.inputs:
			net.weights[t.node] += t.scale.float()
			net.reached = append(net.reached, t.node)
		case !net.gather(net.nodes[t.node].terms, t.scale, most):
			return false
		}
	}
	return true
}

// normalize divides the terms by the scale of the lowest, which it returns.
func normalize(terms []term) scale {
	by := lowest(terms)
	for i := range terms {
		terms[i] = terms[i].over(by)
	}
	return by
}

func lowest(terms []term) scale {
	by := terms[0].scale
	for _, t := range terms[1:] {
		by = min(by, t.scale)
	}
	return by
}
