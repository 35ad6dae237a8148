package onnx

import (
	"math"
	"slices"
	"sort"

	"github.com/alkaid-build/alkaid/graph/tensor"
)

// Limits on the proof that steps keep an order.
const (
	largestKey  = 1 << 17
	deepestWalk = 16
)

// keys returns an array that compares as v does. That is the integers beneath
// its float steps, if those are proved to keep every two of them apart and in order.
func (r *reader) keys(v *value) tensor.Array {
	if v.isExact() || len(v.steps) == 0 || slices.ContainsFunc(v.steps, func(s step) bool { return s.operand.Size() > 1 }) {
		return r.array(v)
	}
	bounds := magnitudes{graph: &r.Graph, known: map[int]float64{}}
	bound := bounds.largest(v.base.Flat(), 0)
	if bound > largestKey {
		return r.array(v)
	}
	all := tensor.Generate([]int{2*int(bound) + 1}, func(i int) tensor.Scalar { return tensor.Int(int64(i) - int64(bound)) })
	results := r.array(v.with(all, v.steps)).Flat()
	for i := 1; i < len(results); i++ {
		if !(results[i-1].Float64() < results[i].Float64()) {
			return r.array(v)
		}
	}
	return v.base
}

// magnitudes bounds values that are whole numbers. For any other it gives +Inf.
type magnitudes struct {
	graph *tensor.Graph
	known map[int]float64 // by element
}

func (m *magnitudes) largest(values []tensor.Scalar, depth int) (bound float64) {
	for _, s := range values {
		bound = max(bound, m.of(s, depth))
	}
	return bound
}

func (m *magnitudes) of(s tensor.Scalar, depth int) float64 {
	switch {
	case s.IsConst() && isWhole(s):
		return math.Abs(s.Float64())
	case s.IsConst() || depth == deepestWalk:
		return math.Inf(1)
	}
	bound, seen := m.known[s.Element()]
	if !seen {
		n := m.producer(s)
		if bound = m.result(n, s.Element()-int(n.First), depth+1); !(bound <= largestKey) {
			bound = math.Inf(1) // below this, float operations on whole numbers are exact
		}
		m.known[s.Element()] = bound
	}
	return bound
}

func (m *magnitudes) producer(s tensor.Scalar) *tensor.Node {
	nodes := m.graph.Nodes
	return &nodes[sort.Search(len(nodes), func(i int) bool { return int(nodes[i].First) > s.Element() })-1]
}

// quantised bounds result i of a Quantize times a constant.
func quantised(n *tensor.Node, i int, factor tensor.Scalar) float64 {
	q := n.Row(i)[1].Quantizer()
	step := math.Ldexp(math.Abs(factor.Float64()), -q.Frac)
	if step != math.Floor(step) {
		return math.Inf(1)
	}
	return tensor.Integer(q.Limits().Magnitude()).Float64() * step
}

func (m *magnitudes) result(n *tensor.Node, i, depth int) (bound float64) {
	switch n.Op {
	case tensor.Threshold:
		return float64(len(n.List()))
	case tensor.Quantize:
		return quantised(n, i, tensor.Int(1))
	case tensor.Where, tensor.Min, tensor.Max:
		return m.largest(n.Row(i)[n.Op.Arity()-2:], depth)
	case tensor.Mul:
		if x, factor := n.Row(i)[0], n.Row(i)[1]; !x.IsConst() && factor.IsConst() && m.producer(x).Op == tensor.Quantize {
			return quantised(m.producer(x), x.Element()-int(m.producer(x).First), factor)
		}
		return m.of(n.Row(i)[0], depth) * m.of(n.Row(i)[1], depth)
	case tensor.Add, tensor.Sub, tensor.Sum:
		for _, s := range n.Row(i) {
			bound += m.of(s, depth)
		}
		return bound
	case tensor.MatMul:
		row, column := n.Factors(i)
		for k := range int(n.Dims[2]) {
			bound += m.of(n.Args[row+k], depth) * m.of(n.Args[column+k*int(n.Dims[3])], depth)
		}
		return bound
	}
	return math.Inf(1)
}
