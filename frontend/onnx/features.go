package onnx

import (
	"math"
	"slices"

	"github.com/alkaid-build/alkaid/frontend/trees"
	"github.com/alkaid-build/alkaid/graph/tensor"
)

// features returns what an ensemble compares. Shifts and scales of a float32
// input, as a Scaler makes, need no hardware: they move the thresholds instead.
func (c *call) features(e *trees.Ensemble) []tensor.Scalar {
	x := c.input(0)
	if rank := x.base.Rank(); rank == 0 || x.base.Size() != x.base.Shape[rank-1] {
		tensor.Failf("a tree ensemble takes one row of features, not shape %s", tensor.ShapeString(x.base.Shape))
	}
	e.RoundsInputs = x.dtype != typeDouble
	if x.fixed || x.dtype != typeFloat || len(x.steps) == 0 || slices.ContainsFunc(x.steps, func(s step) bool { return !s.isRisingLine() }) {
		return c.array(x).Flat()
	}
	for _, n := range e.Nodes {
		if s := n.Split; s != nil && s.Feature >= 0 && s.Feature < x.base.Size() {
			for i, cut := range s.Cuts {
				s.Cuts[i] = cutBefore(x.steps, s.Feature, cut)
			}
		}
	}
	return x.base.Flat()
}

func (s step) isRisingLine() bool {
	return s.op == tensor.Add && every(s.operand, isFinite) || s.op != tensor.Max && s.scales()
}

// cutBefore returns the cut that does to a feature what cut does after steps.
func cutBefore(steps []step, feature int, cut trees.Cut) trees.Cut {
	if math.IsNaN(cut.Value) {
		return cut
	}
	// Every float32 but NaN, in order, as ranks from -infinity to +infinity.
	const infinity = 0x7f800000
	at := func(rank int64) float64 {
		return math.Copysign(asFloat32(uint64(max(rank, -rank))), float64(rank))
	}
	passes := func(rank int64) bool {
		x := tensor.Float(at(rank))
		for _, s := range steps {
			x = tensor.Fold(s.op, tensor.Float32, x, s.operand.Index(-1, feature%s.operand.Size()).Item())
		}
		return x.Float64() > cut.Value || x.Float64() == cut.Value && !cut.Inclusive
	}
	first := int64(-infinity)
	for end := int64(infinity + 1); first < end; {
		if middle := (first + end) >> 1; passes(middle) {
			end = middle
		} else {
			first = middle + 1
		}
	}
	return trees.Cut{Value: at(min(first, infinity)), Inclusive: first > infinity}
}
