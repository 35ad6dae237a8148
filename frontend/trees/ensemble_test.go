package trees

import (
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/alkaid-build/alkaid/frontend"
	"github.com/alkaid-build/alkaid/graph/tensor"
)

const testFeatures, testLevels = 2, 8

// grow adds a random tree with a leaf for every output, and returns its root.
func grow(e *Ensemble, rng *rand.Rand, depth int, scale float64) int {
	var n Node
	if depth == 0 || rng.IntN(5) == 0 {
		for output := range e.Bias {
			n.Scores = append(n.Scores, Score{output, rng.NormFloat64() * scale})
		}
	} else {
		n.Split = &Split{rng.IntN(testFeatures), []Cut{{float64(rng.IntN(testLevels)), rng.IntN(2) == 0}}, rng.IntN(2) == 0}
		n.Yes, n.No = grow(e, rng, depth-1, scale), grow(e, rng, depth-1, scale)
	}
	e.Nodes = append(e.Nodes, n)
	return len(e.Nodes) - 1
}

func (e *Ensemble) traverse(x []float64) []float64 {
	totals := Biases(len(e.Bias), e.Bias)
	for _, root := range e.Roots {
		n := e.Nodes[root]
		for n.Split != nil {
			v, cut, next := x[n.Split.Feature], n.Split.Cuts[0], n.No
			if v < cut.Value || v == cut.Value && cut.Inclusive || math.IsNaN(v) && n.Split.NaN {
				next = n.Yes
			}
			n = e.Nodes[next]
		}
		for _, s := range n.Scores {
			totals[s.Output] += s.Value
		}
	}
	return totals
}

func TestRandomEnsemblesStayWithinTheirBound(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for trial := range 90 {
		scale := math.Ldexp(1, rng.IntN(40)-20)
		e := &Ensemble{Bias: Biases(1+rng.IntN(2), []float64{rng.NormFloat64() * scale}), RoundsInputs: trial%2 == 0}
		for range 1 + rng.IntN(4) {
			e.Roots = append(e.Roots, grow(e, rng, rng.IntN(7), scale))
		}
		m := &frontend.Model{Trees: frontend.TreeStyle(trial % 3), Tolerance: math.Ldexp(scale, -rng.IntN(20))}
		b := tensor.NewBuilder()
		e.declare(b, m, testFeatures)
		if b.Graph.ErrorBound > m.Tolerance {
			t.Fatalf("trial %d: bound %g, tolerance %g", trial, b.Graph.ErrorBound, m.Tolerance)
		}
		levels := []float64{math.NaN(), 0, 1, 2, 3, 4, 5, 6, 7}
		for i := range len(levels) * len(levels) {
			x := []float64{levels[i/len(levels)], levels[i%len(levels)]}
			got := tensor.NewBuilder().Call(&b.Graph, nil, tensor.Floats([]int{testFeatures}, x))[0].Flat()
			for output, want := range e.traverse(x) {
				if miss := math.Abs(got[output].Float64() - want); miss > b.Graph.ErrorBound+scale*1e-14 {
					t.Fatalf("trial %d at %v: off by %g, past the bound %g", trial, x, miss, b.Graph.ErrorBound)
				}
			}
		}
	}
}

func TestProbabilitiesStayWithinTheirBound(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 4))
	for range 200 {
		tolerance, margins, total := math.Ldexp(1, -1-rng.IntN(30)), make([]float64, 1+rng.IntN(5)), 0.0
		for i := range margins {
			margins[i] = math.Ldexp(rng.NormFloat64(), rng.IntN(8)-3)
			total += math.Exp(margins[i])
		}
		x := tensor.Floats([]int{len(margins)}, margins)
		shares, softmaxBound := Softmax(tensor.NewBuilder(), x, tolerance)
		chances, logisticBound := Logistic(tensor.NewBuilder(), x, tolerance)
		for i, v := range margins {
			if math.Abs(shares.Flat()[i].Float64()-math.Exp(v)/total) > softmaxBound ||
				math.Abs(chances.Flat()[i].Float64()-1/(1+math.Exp(-v))) > logisticBound || max(softmaxBound, logisticBound) > tolerance {
				t.Fatalf("margins %v at tolerance %g give %v and %v", margins, tolerance, shares.Flat(), chances.Flat())
			}
		}
	}
}

func TestTooDeepATreeIsRefused(t *testing.T) {
	e := &Ensemble{Bias: []float64{0}, Roots: []int{0}}
	for i := range MaxDepth + 1 {
		e.Nodes = append(e.Nodes, Node{Split: &Split{}, Yes: 2*i + 1, No: 2*i + 2}, Node{})
	}
	e.Nodes = append(e.Nodes, Node{})
	if err := tensor.Try(func() { e.declare(tensor.NewBuilder(), &frontend.Model{}, 1) }); err == nil || !strings.Contains(err.Error(), "deeper") {
		t.Errorf("got %v", err)
	}
}
