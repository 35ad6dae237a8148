package trees

import (
	"math"
	"slices"

	"github.com/alkaid-build/alkaid/graph/tensor"
)

// Split asks whether a feature is below an odd number of cuts. One cut makes a
// threshold, and each further pair adds or removes an interval.
type Split struct {
	Feature int
	Cuts    []Cut
	NaN     bool // the answer for a missing value
}

// Cut is a boundary: x < Value, or x <= Value if Inclusive.
type Cut struct {
	Value     float64
	Inclusive bool
}

// categories returns the cuts around the numbers that truncate to a member of
// set. Those below zero do so only if negativeZero.
func categories(set []int, negativeZero bool) (cuts []Cut) {
	for _, c := range slices.Compact(slices.Sorted(slices.Values(set))) {
		start := Cut{Value: float64(c)}
		if c == 0 && negativeZero {
			start = Cut{Value: -1, Inclusive: true}
		}
		if last := len(cuts) - 1; last >= 0 && cuts[last] == start {
			cuts = cuts[:last]
		} else {
			cuts = append(cuts, start)
		}
		cuts = append(cuts, Cut{Value: float64(c) + 1})
	}
	return cuts
}

// beforeRounding returns the cut that does to any real x what c does to
// float32(x). The two differ only for inputs wider than float32.
func (c Cut) beforeRounding() Cut {
	if !(math.Abs(c.Value) < math.MaxFloat32) {
		return c
	}
	last := float32(c.Value) // the largest float32 that is below the cut
	if float64(last) > c.Value || float64(last) == c.Value && !c.Inclusive {
		last = math.Nextafter32(last, -math.MaxFloat32)
	}
	middle := (float64(last) + float64(math.Nextafter32(last, math.MaxFloat32))) / 2
	return Cut{Value: middle, Inclusive: float32(middle) == last}
}

// comparators builds each distinct test once.
type comparators struct {
	b        *tensor.Builder
	features []tensor.Scalar
	rounds   bool
	built    map[operation]tensor.Scalar
}

// operation identifies a test, by its operands' elements or its constant.
type operation struct {
	op       tensor.Op
	x, y     int
	constant float64
}

func newComparators(b *tensor.Builder, features []tensor.Scalar, rounds bool) *comparators {
	return &comparators{b: b, features: features, rounds: rounds, built: map[operation]tensor.Scalar{}}
}

func (c *comparators) apply(op tensor.Op, args ...tensor.Scalar) tensor.Scalar {
	x, y := args[0], args[len(args)-1]
	if x.IsConst() {
		return c.b.Apply(op, tensor.Exact, args...)
	}
	key := operation{op: op, x: x.Element(), y: -1}
	if y.IsConst() {
		key.constant = y.Float64()
	} else {
		key.y = y.Element()
	}
	result, known := c.built[key]
	if !known {
		result = c.b.Apply(op, tensor.Exact, args...)
		c.built[key] = result
	}
	return result
}

func (c *comparators) build(s *Split) tensor.Scalar {
	if s.Feature < 0 || s.Feature >= len(c.features) {
		tensor.Failf("a tree is damaged: it splits on feature %d of %d", s.Feature, len(c.features))
	}
	x, answer := c.features[s.Feature], tensor.Scalar{}
	for i, cut := range s.Cuts {
		if i == 0 {
			answer = c.below(x, cut)
		} else {
			answer = c.apply(tensor.Xor, answer, c.below(x, cut))
		}
	}
	if s.NaN {
		return c.apply(tensor.Or, answer, c.apply(tensor.IsNaN, x))
	}
	return answer
}

func (c *comparators) below(x tensor.Scalar, cut Cut) tensor.Scalar {
	if math.IsNaN(cut.Value) {
		tensor.Failf("a tree is damaged: it has a threshold of NaN")
	}
	if c.rounds {
		cut = cut.beforeRounding()
	}
	if cut.Inclusive {
		return c.apply(tensor.LessEqual, x, tensor.Float(cut.Value))
	}
	return c.apply(tensor.Less, x, tensor.Float(cut.Value))
}
