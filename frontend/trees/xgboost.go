package trees

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"

	"github.com/alkaid-build/alkaid/frontend"
	"github.com/alkaid-build/alkaid/graph/tensor"
	"github.com/alkaid-build/alkaid/internal/crmath"
	"github.com/alkaid-build/alkaid/internal/ubjson"
)

type xgbLearner struct {
	Booster xgbBooster `json:"gradient_booster"`
	Param   struct {
		BaseScore string `json:"base_score"`
		Classes   int    `json:"num_class,string"`
		Features  int    `json:"num_feature,string"`
		Targets   int    `json:"num_target,string"`
	} `json:"learner_model_param"`
	Objective struct {
		Name string `json:"name"`
	} `json:"objective"`
}

type xgbBooster struct {
	Name    string                    `json:"name"`
	Inner   *xgbBooster               `json:"gbtree"` // of dart
	Weights frontend.Numbers[float32] `json:"weight_drop"`
	Model   struct {
		Trees   []xgbTree                 `json:"trees"`
		Outputs []int                     `json:"tree_info"`
		Weights frontend.Numbers[float32] `json:"weight_drop"`
	} `json:"model"`
}

type xgbTree struct {
	Left          []int                     `json:"left_children"`
	Right         []int                     `json:"right_children"`
	Features      []int                     `json:"split_indices"`
	Conditions    frontend.Numbers[float32] `json:"split_conditions"`
	DefaultLeft   frontend.Numbers[float32] `json:"default_left"`
	Types         []int                     `json:"split_type"`
	Categories    []int                     `json:"categories"`
	CategoryNodes []int                     `json:"categories_nodes"`
	CategorySizes []int                     `json:"categories_sizes"`
	LeafVectors   frontend.Numbers[float32] `json:"leaf_weights"`
	Param         struct {
		LeafSize int `json:"size_leaf_vector,string"`
	} `json:"tree_param"`
}

func unchanged(v float32) float32 { return v }
func logarithm(v float32) float32 { return float32(crmath.Log(float64(v))) }
func logit(p float32) float32     { return -logarithm(1/p - 1) }

// xgbLinks turns each objective's base score into a margin.
var xgbLinks = map[string]func(float32) float32{
	"binary:logistic": logit, "reg:logistic": logit,

	"count:poisson": logarithm, "reg:gamma": logarithm, "reg:tweedie": logarithm,
	"survival:aft": logarithm, "survival:cox": logarithm,

	"binary:hinge": unchanged, "binary:logitraw": unchanged, "multi:softmax": unchanged, "multi:softprob": unchanged,
	"rank:map": unchanged, "rank:ndcg": unchanged, "rank:pairwise": unchanged,
	"reg:absoluteerror": unchanged, "reg:linear": unchanged, "reg:pseudohubererror": unchanged,
	"reg:quantileerror": unchanged, "reg:squarederror": unchanged, "reg:squaredlogerror": unchanged,
}

// isUBJSON tells an object that starts with a key's length from JSON text.
func isUBJSON(data []byte) bool {
	return len(data) > 1 && data[0] == '{' && bytes.IndexByte([]byte("iUIlL"), data[1]) >= 0
}

// DetectXGBoost reports whether data looks like an XGBoost model, as JSON or UBJSON.
func DetectXGBoost(data []byte) bool {
	return isUBJSON(data) && bytes.Contains(data, []byte("learner")) || frontend.Mentions(data, `"learner"`, `"gradient_booster"`)
}

// ReadXGBoost builds the margins of the XGBoost model in m.
func ReadXGBoost(b *tensor.Builder, m *frontend.Model) error {
	learner, err := decodeXGBoost(*m)
	if err != nil {
		return err
	}
	model := &cmp.Or(learner.Booster.Inner, &learner.Booster).Model
	if err := learner.unsupported(model.Trees).Err(m); err != nil {
		return err
	}
	bias, err := learner.baseMargins()
	if err != nil {
		return m.Damaged("XGBoost", err)
	}
	weights := append(learner.Booster.Weights, model.Weights...)
	if len(model.Outputs) != len(model.Trees) || len(weights) > 0 && len(weights) != len(model.Trees) {
		return m.Damaged("XGBoost", errors.New("tree_info or weight_drop does not match the trees"))
	}
	e := Ensemble{Bias: Biases(max(learner.Param.Classes, learner.Param.Targets, 1), bias), RoundsInputs: true}
	for i := range model.Trees {
		weight := 1.0
		if len(weights) > 0 {
			weight = float64(weights[i])
		}
		if err := model.Trees[i].addTo(&e, model.Outputs[i], weight); err != nil {
			return m.Damaged("XGBoost", fmt.Errorf("tree %d: %w", i, err))
		}
	}
	e.declare(b, m, learner.Param.Features)
	return nil
}

func decodeXGBoost(m frontend.Model) (*xgbLearner, error) {
	if isUBJSON(m.Data) {
		text, err := ubjson.ToJSON(m.Data)
		if err != nil {
			return nil, m.Damaged("XGBoost", err)
		}
		m.Data = text
	}
	var file struct {
		Learner *xgbLearner `json:"learner"`
	}
	if err := m.DecodeJSON("XGBoost", &file); err != nil {
		return nil, err
	}
	if file.Learner == nil || file.Learner.Param.BaseScore == "" {
		return nil, m.Errorf("this XGBoost file is not a saved model; write one with save_model(\"model.json\")")
	}
	return file.Learner, nil
}

func (l *xgbLearner) unsupported(trees []xgbTree) *frontend.Unsupported {
	var u frontend.Unsupported
	if name := l.Booster.Name; name != "gbtree" && name != "dart" {
		u.Addf("", "booster %q", name)
	}
	if xgbLinks[l.Objective.Name] == nil {
		u.Addf("", "objective %q", l.Objective.Name)
	}
	for i, t := range trees {
		if t.Param.LeafSize > 1 && len(t.LeafVectors) == 0 {
			u.Addf(fmt.Sprintf("tree %d", i), "vector leaves without leaf_weights; save the model with XGBoost 3.2 or later")
		}
		for _, kind := range t.Types {
			if kind != 0 && kind != 1 {
				u.Addf(fmt.Sprintf("tree %d", i), "split_type %d", kind)
			}
		}
	}
	return &u
}

func (l *xgbLearner) baseMargins() (margins []float64, err error) {
	var scores frontend.Numbers[float32]
	if err := scores.UnmarshalJSON([]byte(l.Param.BaseScore)); err != nil {
		return nil, fmt.Errorf("base_score: %w", err)
	}
	for _, score := range scores {
		margins = append(margins, float64(xgbLinks[l.Objective.Name](score)))
	}
	return margins, nil
}

// categorySets returns the categories that go right, by node.
func (t *xgbTree) categorySets() (map[int][]int, error) {
	sets, rest := map[int][]int{}, t.Categories
	for i, node := range t.CategoryNodes {
		if i >= len(t.CategorySizes) || t.CategorySizes[i] < 0 || t.CategorySizes[i] > len(rest) {
			return nil, errors.New("categories_sizes does not match categories")
		}
		sets[node], rest = rest[:t.CategorySizes[i]], rest[t.CategorySizes[i]:]
	}
	return sets, nil
}

func (t *xgbTree) addTo(e *Ensemble, output int, weight float64) error {
	base, count := len(e.Nodes), len(t.Left)
	if count == 0 || !allEqual(count, len(t.Right), len(t.Features), len(t.Conditions), len(t.DefaultLeft), cmp.Or(len(t.Types), count)) {
		return errors.New("its lists are empty or differ in length")
	}
	sets, err := t.categorySets()
	if err != nil {
		return err
	}
	e.Roots = append(e.Roots, base)
	vectorsLeft := len(t.LeafVectors)
	for i := range count {
		n, size := Node{Yes: child(base, count, t.Left[i]), No: child(base, count, t.Right[i])}, t.Param.LeafSize
		switch {
		case t.Left[i] == -1 && size > 1: // the right child numbers the leaf's vector
			if vectorsLeft -= size; vectorsLeft < 0 || t.Right[i] < 0 || t.Right[i] >= len(t.LeafVectors)/size {
				return errors.New("leaf_weights does not match the leaves")
			}
			for output, v := range t.LeafVectors[t.Right[i]*size:][:size] {
				n.Scores = append(n.Scores, Score{output, float64(v) * weight})
			}
		case t.Left[i] == -1:
			n.Scores = []Score{{output, float64(t.Conditions[i]) * weight}}
		case len(t.Types) > 0 && t.Types[i] == 1:
			n.Split, n.Yes, n.No = &Split{t.Features[i], categories(sets[i], false), t.DefaultLeft[i] == 0}, n.No, n.Yes
		default:
			n.Split = &Split{t.Features[i], []Cut{{Value: float64(t.Conditions[i])}}, t.DefaultLeft[i] != 0}
		}
		e.Nodes = append(e.Nodes, n)
	}
	return nil
}
