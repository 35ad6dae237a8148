package onnx

import (
	"math"
	"slices"

	"github.com/alkaid-build/alkaid/frontend/trees"
	"github.com/alkaid-build/alkaid/graph/tensor"
)

// probabilityTolerance is the default, about what float32 evaluation loses.
const probabilityTolerance = 0x1p-21

// The modes of a split, in the order in which TreeEnsemble numbers them.
var branchModes = []string{"BRANCH_LEQ", "BRANCH_LT", "BRANCH_GTE", "BRANCH_GT", "BRANCH_EQ", "BRANCH_NEQ", "BRANCH_MEMBER"}

// branch returns the node that goes to yes if a feature passes a test against
// values, of which only BRANCH_MEMBER has several.
func branch(mode string, feature int, values []float64, missingIsTrue bool, yes, no int) trees.Node {
	s := &trees.Split{Feature: feature, NaN: missingIsTrue || mode == "BRANCH_NEQ"}
	for _, v := range slices.Compact(slices.Sorted(slices.Values(values))) {
		if mode != "BRANCH_LEQ" && mode != "BRANCH_GT" {
			s.Cuts = append(s.Cuts, trees.Cut{Value: v})
		}
		if mode != "BRANCH_LT" && mode != "BRANCH_GTE" {
			s.Cuts = append(s.Cuts, trees.Cut{Value: v, Inclusive: true})
		}
	}
	if mode == "BRANCH_GTE" || mode == "BRANCH_GT" || mode == "BRANCH_NEQ" {
		s.NaN, yes, no = !s.NaN, no, yes
	}
	return trees.Node{Split: s, Yes: yes, No: no}
}

// numbers returns a list given as floats or as a tensor, whose name may have a suffix.
func (c *call) numbers(name string) (values []float64) {
	for _, spelling := range []string{name + "_as_tensor", name} {
		if a := c.node.attribute(spelling); a != nil && a.tensor != nil {
			for _, s := range c.stored(spelling).base.Flat() {
				values = append(values, s.Float64())
			}
			return values
		}
	}
	return c.floats(name)
}

func requireLength(what string, count int, lengths ...int) {
	if slices.ContainsFunc(lengths, func(n int) bool { return n != count }) {
		tensor.Failf("the ensemble is damaged: its lists of %s differ in length", what)
	}
}

// missingFlags returns, for each of count nodes, 1 if NaN takes its true branch.
func (c *call) missingFlags(count int) []int {
	return c.perAxis("nodes_missing_value_tracks_true", count, 0)
}

// listedTrees reads the nodes of a classifier or regressor. Their scores are in
// the attributes that start with prefix.
func (c *call) listedTrees(prefix string) *trees.Ensemble {
	treeIDs, nodeIDs, modes := c.integers("nodes_treeids"), c.integers("nodes_nodeids"), c.texts("nodes_modes")
	features, values, missing := c.integers("nodes_featureids"), c.numbers("nodes_values"), c.missingFlags(len(modes))
	yes, no := c.integers("nodes_truenodeids"), c.integers("nodes_falsenodeids")
	requireLength("nodes", len(modes), len(treeIDs), len(nodeIDs), len(features), len(values), len(yes), len(no))

	e := &trees.Ensemble{Nodes: make([]trees.Node, len(modes))}
	places, seen := make(map[[2]int]int, len(modes)), map[int]bool{}
	for i, tree := range treeIDs {
		if places[[2]int{tree, nodeIDs[i]}] = i; !seen[tree] {
			e.Roots, seen[tree] = append(e.Roots, i), true
		}
	}
	place := func(tree, id int) int {
		at, exists := places[[2]int{tree, id}]
		if !exists || len(places) != len(modes) {
			tensor.Failf("the ensemble is damaged: tree %d lacks node %d, or a node is listed twice", tree, id)
		}
		return at
	}
	merged := make([]bool, len(modes))
	for i, mode := range modes {
		if mode == "LEAF" || merged[i] {
			continue
		}
		// Converters spell a set of categories as equality tests that share their true branch.
		set, nan, next := values[i:i+1:i+1], missing[i] != 0, place(treeIDs[i], no[i])
		for last := i; mode == "BRANCH_EQ" && next > last && !merged[next] && modes[next] == mode && features[next] == features[i] && yes[next] == yes[i]; {
			set, nan, merged[next] = append(set, values[next]), nan || missing[next] != 0, true
			last, next = next, place(treeIDs[i], no[next])
		}
		e.Nodes[i] = branch(mode, features[i], set, nan, place(treeIDs[i], yes[i]), next)
	}
	for i := range merged {
		if merged[i] { // nothing may reach it
			e.Nodes[i] = trees.Node{Split: &trees.Split{}, Yes: -1, No: -1}
		}
	}

	leafTrees, leafNodes := c.integers(prefix+"_treeids"), c.integers(prefix+"_nodeids")
	outputs, weights := c.integers(prefix+"_ids"), c.numbers(prefix+"_weights")
	requireLength("leaves", len(weights), len(leafTrees), len(leafNodes), len(outputs))
	for i, weight := range weights {
		leaf := &e.Nodes[place(leafTrees[i], leafNodes[i])]
		leaf.Scores = append(leaf.Scores, trees.Score{Output: outputs[i], Value: weight})
	}
	return e
}

func average(e *trees.Ensemble) {
	for _, n := range e.Nodes {
		for i := range n.Scores {
			n.Scores[i].Value /= float64(len(e.Roots))
		}
	}
}

func treeRegressor(c *call) *value {
	e := c.listedTrees("target")
	e.Bias = trees.Biases(c.integer("n_targets", 1), c.numbers("base_values"))
	if c.text("aggregate_function", "SUM") == "AVERAGE" {
		average(e)
	}
	return c.row(c.predict(e, c.text("post_transform", "NONE")))
}

// treeClassifier gives the probabilities; the plan never needs the label.
func treeClassifier(c *call) *value {
	e, bias, transform := c.listedTrees("class"), c.numbers("base_values"), c.text("post_transform", "NONE")
	classes := len(c.integers("classlabels_int64s")) + len(c.texts("classlabels_strings"))
	ids := slices.Compact(slices.Sorted(slices.Values(c.integers("class_ids"))))
	if classes == 2 && (len(bias) > 1 && len(ids) == 1 || len(bias) > 0 && len(ids) == 2 || slices.Equal(ids, []int{1})) {
		tensor.Failf("ONNX does not define a two-class ensemble with these base_values and class_ids; give it one score, for class 0")
	}
	if classes != 2 || len(ids) != 1 {
		e.Bias = trees.Biases(classes, append(bias, make([]float64, max(classes-len(bias), 0))...))
		c.more = []*value{c.row(c.predict(e, transform))}
		return nil
	}
	// The one score is the second class's probability, or its margin.
	e.Bias = trees.Biases(1, bias)
	isMargin := transform != "NONE" || slices.Min(c.numbers("class_weights")) < 0
	if transform == "SOFTMAX" {
		tensor.Failf("post_transform SOFTMAX is not defined for a single score")
	}
	second, total := c.predict(e, transform), scalar(1)
	if isMargin && (transform == "NONE" || c.model.UntilScores) {
		total = scalar(0)
	}
	c.more = []*value{c.row(tensor.Concat(0, c.apply(tensor.Sub, tensor.Exact, total, second), second))}
	return nil
}

// treeEnsemble is the operator that replaces the other two from ai.onnx.ml 5 on.
func treeEnsemble(c *call) *value {
	modes, features, splits := c.numbers("nodes_modes"), c.integers("nodes_featureids"), c.numbers("nodes_splits")
	yes, yesLeaf := c.integers("nodes_truenodeids"), c.integers("nodes_trueleafs")
	no, noLeaf := c.integers("nodes_falsenodeids"), c.integers("nodes_falseleafs")
	outputs, weights, missing := c.integers("leaf_targetids"), c.numbers("leaf_weights"), c.missingFlags(len(modes))
	requireLength("nodes", len(modes), len(features), len(splits), len(yes), len(yesLeaf), len(no), len(noLeaf))
	requireLength("leaves", len(weights), len(outputs))

	e := &trees.Ensemble{Nodes: make([]trees.Node, len(modes)), Roots: c.integers("tree_roots"), Bias: trees.Biases(c.integer("n_targets", 1), nil)}
	place := func(id, isLeaf int) int {
		switch {
		case isLeaf == 0 && id < len(modes):
			return id
		case isLeaf == 0 || id < 0 || id >= len(weights):
			return -1
		}
		e.Nodes = append(e.Nodes, trees.Node{Scores: []trees.Score{{Output: outputs[id], Value: weights[id]}}})
		return len(e.Nodes) - 1
	}
	members := c.numbers("membership_values") // each set ends at a NaN
	for i, number := range modes {
		if !(number >= 0 && number < float64(len(branchModes))) {
			tensor.Failf("split mode %v is not supported", number)
		}
		mode, set := branchModes[int(number)], splits[i:i+1]
		if mode == "BRANCH_MEMBER" {
			end := slices.IndexFunc(members, math.IsNaN)
			if end < 0 {
				tensor.Failf("the ensemble is damaged: membership_values has too few sets")
			}
			set, members = members[:end], members[end+1:]
		}
		n := branch(mode, features[i], set, missing[i] != 0, place(yes[i], yesLeaf[i]), place(no[i], noLeaf[i]))
		e.Nodes[i] = n
	}
	if c.integer("aggregate_function", 1) == 0 {
		average(e)
	}
	return c.row(c.predict(e, "NONE"))
}

func (c *call) row(scores tensor.Array) *value { return fixedValue(scores.Expand(0), typeFloat) }

// predict builds an ensemble on the first input, and its post_transform.
func (c *call) predict(e *trees.Ensemble, transform string) tensor.Array {
	x, options := c.features(e), *c.model
	if transform == "NONE" || options.UntilScores {
		scores, bound := e.Build(c.Builder, &options, x)
		c.Graph.ErrorBound = max(c.Graph.ErrorBound, bound)
		return scores
	}
	// A probability moves by at most slope times the margins' error. Half of
	// the tolerance goes to the leaves, and half to the function.
	squash, slope, half := trees.Logistic, 0.25, probabilityTolerance/2
	if transform == "SOFTMAX" {
		squash, slope = trees.Softmax, 0.5
	}
	if options.Tolerance > 0 {
		half = options.Tolerance / 2
		options.Tolerance = half / slope
	}
	margins, leafBound := e.Build(c.Builder, &options, x)
	if leafBound *= slope; options.Tolerance == 0 {
		half = max(half, leafBound) // more would be lost on the leaves
	}
	c.model.Enter(c.Builder, "post_transform")
	probabilities, bound := squash(c.Builder, margins, half)
	c.Graph.ErrorBound = max(c.Graph.ErrorBound, leafBound+bound)
	return probabilities
}
