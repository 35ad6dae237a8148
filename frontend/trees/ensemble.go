// Package trees builds decision-tree ensembles, and reads the files of XGBoost,
// LightGBM and conifer.
//
// Each distinct comparison is built once for the whole ensemble. Leaves are
// rounded to fixed point under a proved error bound, each tree picks its leaf
// with tables or multiplexers, and one sum per output adds the trees.
package trees

import (
	"maps"
	"math"
	"slices"

	"github.com/alkaid-build/alkaid/frontend"
	"github.com/alkaid-build/alkaid/graph/num"
	"github.com/alkaid-build/alkaid/graph/tensor"
)

// Limits on an ensemble.
const (
	MaxFeatures   = 1 << 18
	MaxOutputs    = 1 << 14
	MaxDepth      = 1 << 12
	MaxLeafValues = 1 << 23 // leaves times the outputs that their tree adds to
)

// Ensemble is a sum of trees.
type Ensemble struct {
	Nodes []Node
	Roots []int
	// Bias starts each output, and says how many there are.
	Bias []float64
	// RoundsInputs says that the library rounds features to float32 first.
	RoundsInputs bool
	// Accuracy is the default error bound for a library that adds in float64,
	// and 0 for one that adds in float32.
	Accuracy float64
}

// Node is a split, or if that is nil a leaf.
type Node struct {
	Split   *Split
	Yes, No int // indices into Nodes
	Scores  []Score
}

// Score is what a leaf adds to one output.
type Score struct {
	Output int
	Value  float64
}

// tree is a checked tree or subtree, whose leaves are numbered from first.
type tree struct {
	test          tensor.Scalar
	yes, no       *tree // nil in a leaf
	first, leaves int
}

// column is what one tree adds to one output, by leaf.
type column struct {
	output int
	values []float64
}

// walker turns nodes into trees, and builds their tests on the way.
type walker struct {
	*Ensemble
	tests   *comparators
	visited []bool
	leaves  [][]Score // of the current tree
	budget  int       // leaf values left
}

func (w *walker) walk(at, depth int) *tree {
	switch {
	case at < 0 || at >= len(w.Nodes):
		tensor.Failf("a tree is damaged: it refers to a node that does not exist")
	case w.visited[at]:
		tensor.Failf("a tree is damaged: one of its nodes is reached twice")
	case depth > MaxDepth:
		tensor.Failf("a tree is deeper than the limit of %d", MaxDepth)
	}
	w.visited[at] = true
	n := &w.Nodes[at]
	if n.Split == nil {
		w.leaves = append(w.leaves, n.Scores)
		return &tree{first: len(w.leaves) - 1, leaves: 1}
	}
	test, yes, no := w.tests.build(n.Split), w.walk(n.Yes, depth+1), w.walk(n.No, depth+1)
	return &tree{test: test, yes: yes, no: no, first: yes.first, leaves: yes.leaves + no.leaves}
}

// columns returns the current tree's leaves by output.
func (w *walker) columns() (columns []column) {
	byOutput := map[int][]float64{}
	for leaf, scores := range w.leaves {
		for _, s := range scores {
			if s.Output < 0 || s.Output >= len(w.Bias) {
				tensor.Failf("a tree is damaged: it adds to output %d of %d", s.Output, len(w.Bias))
			}
			if byOutput[s.Output] == nil {
				if w.budget -= len(w.leaves); w.budget < 0 {
					tensor.Failf("the ensemble has more leaf values than the limit of %d", MaxLeafValues)
				}
				byOutput[s.Output] = make([]float64, len(w.leaves))
			}
			byOutput[s.Output][leaf] += checked(s.Value)
		}
	}
	for _, output := range slices.Sorted(maps.Keys(byOutput)) {
		columns = append(columns, column{output, byOutput[output]})
	}
	return columns
}

func checked(v float64) float64 {
	if !(math.Abs(v) <= math.MaxFloat32) {
		tensor.Failf("a leaf or base score is %v, which hardware cannot hold", v)
	}
	return v
}

// Build returns the ensemble's outputs for one row of features, and the proved
// bound on their error. It follows m.Tolerance, m.LeafBits and m.Trees.
func (e *Ensemble) Build(b *tensor.Builder, m *frontend.Model, features []tensor.Scalar) (tensor.Array, float64) {
	m.Enter(b, "comparators")
	w := walker{Ensemble: e, tests: newComparators(b, features, e.RoundsInputs), visited: make([]bool, len(e.Nodes)), budget: MaxLeafValues}
	roots, columns := make([]*tree, len(e.Roots)), make([][]column, len(e.Roots))
	for i, root := range e.Roots {
		w.leaves = w.leaves[:0]
		roots[i] = w.walk(root, 0)
		columns[i] = w.columns()
	}

	m.Enter(b, "leaves")
	leaves := roundLeaves(e, slices.Concat(columns...), m)
	terms, codes := make([][]tensor.Scalar, len(e.Bias)), leaves.codes
	for i, root := range roots {
		for j, value := range pickLeaves(b, m.Trees, root, codes[:len(columns[i])]) {
			terms[columns[i][j].output] = append(terms[columns[i][j].output], value)
		}
		codes = codes[len(columns[i]):]
	}

	m.Enter(b, "sum")
	totals := tensor.Generate([]int{len(terms)}, func(i int) tensor.Scalar {
		return b.Sum(tensor.Exact, tensor.Vector(append(terms[i], tensor.Int(leaves.bias[i]))), 0).Item()
	})
	return b.Map(tensor.Mul, tensor.Exact, totals, powerOfTwo(-leaves.frac)), leaves.bound
}

func powerOfTwo(exp int) tensor.Array {
	return tensor.Of(tensor.Fixed(num.Fixed{Mant: num.I(1), Exp: exp}))
}

// declare builds a whole model: the input x and the margins y.
func (e *Ensemble) declare(b *tensor.Builder, m *frontend.Model, features int) {
	if features < 1 || features > MaxFeatures {
		tensor.Failf("the ensemble has %d features, but 1 to %d are allowed", features, MaxFeatures)
	}
	margins, bound := e.Build(b, m, b.Float32Input("x", []int{features}).Flat())
	b.Graph.ErrorBound += bound
	b.Output(frontend.OutputName(0, 1), margins)
}

// Biases returns the starting values of a count of outputs: all the given ones,
// copies of a lone one, or zeros.
func Biases(count int, given []float64) []float64 {
	switch {
	case count < 1 || count > MaxOutputs:
		tensor.Failf("the ensemble has %d outputs, but 1 to %d are allowed", count, MaxOutputs)
	case len(given) == 0:
		return make([]float64, count)
	case len(given) == 1:
		return slices.Repeat(given, count)
	case len(given) != count:
		tensor.Failf("the ensemble has %d base scores for %d outputs", len(given), count)
	}
	return slices.Clone(given)
}

// child returns the index in Nodes of node i of a tree whose count nodes start at base.
func child(base, count, i int) int {
	if i < 0 || i >= count {
		return -1
	}
	return base + i
}

// allEqual reports whether parallel lists have one length.
func allEqual(lengths ...int) bool { return slices.Min(lengths) == slices.Max(lengths) }
