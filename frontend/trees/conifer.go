package trees

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/alkaid-build/alkaid/frontend"
	"github.com/alkaid-build/alkaid/graph/tensor"
)

const (
	coniferLeaf     = -2 // in place of a feature
	coniferAccuracy = 0x1p-20
)

type coniferModel struct {
	Classes    int                       `json:"n_classes"`
	Features   int                       `json:"n_features"`
	Init       frontend.Numbers[float64] `json:"init_predict"`
	Norm       *float64                  `json:"norm"`
	Convention string                    `json:"splitting_convention"`
	Trees      [][]coniferTree           `json:"trees"` // by round and class
}

type coniferTree struct {
	Features   []int                     `json:"feature"`
	Thresholds frontend.Numbers[float64] `json:"threshold"`
	Values     frontend.Numbers[float64] `json:"value"`
	Left       []int                     `json:"children_left"`
	Right      []int                     `json:"children_right"`
	Weights    frontend.Numbers[float64] `json:"weight"` // a row of coefficients a node
}

// DetectConifer reports whether data looks like a conifer model.
func DetectConifer(data []byte) bool { return frontend.Mentions(data, `"n_trees"`, `"init_predict"`) }

// ReadConifer builds the decision function of the conifer model in m.
func ReadConifer(b *tensor.Builder, m *frontend.Model) error {
	var c coniferModel
	if err := m.DecodeJSON("conifer", &c); err != nil {
		return err
	}
	if c.Norm == nil || c.Features < 1 || c.Features > MaxFeatures {
		return m.Damaged("conifer", errors.New("it lacks a usable norm or n_features"))
	}
	var unsupported frontend.Unsupported
	switch c.Convention {
	case "<", "<=":
	case "":
		unsupported.Addf("", "a model with no splitting_convention; convert it again with a current conifer")
	default:
		unsupported.Addf("", "splitting_convention %q", c.Convention)
	}
	if c.Classes == 2 {
		c.Classes = 1
	}
	e := Ensemble{Bias: Biases(c.Classes, c.Init), Accuracy: coniferAccuracy}
	for i := range e.Bias {
		e.Bias[i] *= *c.Norm
	}
	for round, trees := range c.Trees {
		for class, t := range trees {
			count, name := len(t.Features), fmt.Sprintf("tree %d", round*len(trees)+class)
			if count == 0 || !allEqual(count, len(t.Thresholds), len(t.Values), len(t.Left), len(t.Right)) ||
				len(t.Weights) > 0 && len(t.Weights) != count*c.Features {
				return m.Damaged("conifer", fmt.Errorf("the lists of %s are empty or differ in length", name))
			}
			if !c.addTo(&e, &t, class) {
				unsupported.Addf(name, "oblique splits")
			}
		}
	}
	if err := unsupported.Err(m); err != nil {
		return err
	}
	e.declare(b, m, c.Features)
	return nil
}

// addTo appends a tree, and reports false if a split weighs several features.
func (c *coniferModel) addTo(e *Ensemble, t *coniferTree, class int) bool {
	base, count := len(e.Nodes), len(t.Features)
	e.Roots = append(e.Roots, base)
	for i, feature := range t.Features {
		if feature == coniferLeaf {
			e.Nodes = append(e.Nodes, Node{Scores: []Score{{class, t.Values[i] * *c.Norm}}})
			continue
		}
		if len(t.Weights) > 0 {
			row, weight := t.Weights[i*c.Features:][:c.Features], 0.0
			for _, w := range row {
				weight += math.Abs(w)
			}
			if feature = slices.Index(row, 1); feature < 0 || weight != 1 {
				return false
			}
		}
		split := &Split{Feature: feature, Cuts: []Cut{{t.Thresholds[i], c.Convention == "<="}}}
		e.Nodes = append(e.Nodes, Node{Split: split, Yes: child(base, count, t.Left[i]), No: child(base, count, t.Right[i])})
	}
	return true
}
