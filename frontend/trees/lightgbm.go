package trees

import (
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/alkaid-build/alkaid/frontend"
	"github.com/alkaid-build/alkaid/graph/tensor"
	"github.com/alkaid-build/alkaid/internal/diag"
	"github.com/alkaid-build/alkaid/internal/textfile"
)

// The fields of a split's decision_type.
const (
	lgbmCategorical = 1 << 0
	lgbmDefaultLeft = 1 << 1
	lgbmZeroMissing = 1 << 2
	lgbmNaNMissing  = 1 << 3
)

const (
	lgbmAccuracy = 0x1p-30
	// lgbmZero is the magnitude up to which LightGBM takes a feature to be zero.
	lgbmZero = float64(float32(1e-35))
)

var lgbmStart = regexp.MustCompile(`^\s*tree\s*\nversion=`)

// DetectLightGBM reports whether data looks like a LightGBM text model.
func DetectLightGBM(data []byte) bool {
	text, err := textfile.Decode(data[:min(len(data), 256)])
	return err == nil && lgbmStart.Match(text)
}

// lgbmBlock is the header or one tree: lines of key=value.
type lgbmBlock struct {
	line   int
	fields map[string]string
	err    error // the first fault met in reading a field
}

func lgbmBlocks(data []byte) ([]*lgbmBlock, error) {
	text, err := textfile.Decode(data)
	if err != nil {
		return nil, err
	}
	blocks, number := []*lgbmBlock{{line: 1, fields: map[string]string{}}}, 0
	for line := range strings.Lines(string(text)) {
		number++
		switch key, value, _ := strings.Cut(strings.TrimSpace(line), "="); key {
		case "end of trees":
			return blocks, nil
		case "Tree":
			blocks = append(blocks, &lgbmBlock{line: number, fields: map[string]string{}})
		default:
			blocks[len(blocks)-1].fields[key] = value
		}
	}
	return nil, errors.New(`it has no "end of trees" line`)
}

// lgbmList parses a field of count items. After a fault it returns nil.
func lgbmList[T any](block *lgbmBlock, key string, count int, parse func(string) (T, error)) (list []T) {
	items := strings.Fields(block.fields[key])
	if block.err == nil && len(items) != count {
		block.err = fmt.Errorf("%s has %d values, not %d", key, len(items), count)
	}
	for _, item := range items {
		v, err := parse(item)
		if block.err == nil && err != nil {
			block.err = fmt.Errorf("%s holds %.20q", key, item)
		}
		list = append(list, v)
	}
	if block.err != nil {
		return nil
	}
	return list
}

func (block *lgbmBlock) ints(key string, count int) []int {
	return lgbmList(block, key, count, strconv.Atoi)
}

func (block *lgbmBlock) floats(key string, count int) []float64 {
	return lgbmList(block, key, count, func(s string) (float64, error) { return strconv.ParseFloat(s, 64) })
}

func (block *lgbmBlock) number(key string) int { return append(block.ints(key, 1), 0)[0] }

// ReadLightGBM builds the raw scores of the LightGBM model in m.
func ReadLightGBM(b *tensor.Builder, m *frontend.Model) error {
	blocks, err := lgbmBlocks(m.Data)
	if err != nil {
		return m.Damaged("LightGBM", err)
	}
	header, trees := blocks[0], blocks[1:]
	if err := lgbmUnsupported(header, trees).Err(m); err != nil {
		return err
	}
	outputs, features := header.number("num_tree_per_iteration"), header.number("max_feature_idx")+1
	if sizes, listed := header.fields["tree_sizes"]; listed && len(strings.Fields(sizes)) != len(trees) {
		header.err = fmt.Errorf("it has %d trees, but tree_sizes lists %d", len(trees), len(strings.Fields(sizes)))
	}
	if header.err != nil {
		return m.Damaged("LightGBM", header.err)
	}
	e, weight := Ensemble{Bias: Biases(outputs, nil), Accuracy: lgbmAccuracy}, 1.0
	if _, average := header.fields["average_output"]; average {
		weight = float64(outputs) / float64(len(trees))
	}
	for i, t := range trees {
		if t.addTo(&e, i%outputs, weight); t.err != nil {
			return diag.Errorf(diag.Pos{File: m.Path, Line: t.line}, "LightGBM tree %d is damaged: %v", i, t.err)
		}
	}
	e.declare(b, m, features)
	return nil
}

func lgbmUnsupported(header *lgbmBlock, trees []*lgbmBlock) *frontend.Unsupported {
	var u frontend.Unsupported
	if version := header.fields["version"]; version != "v2" && version != "v3" && version != "v4" {
		u.Addf("", "LightGBM format version %q", version)
	}
	for i, t := range trees {
		if linear := t.fields["is_linear"]; linear != "" && linear != "0" {
			u.Addf(fmt.Sprintf("tree %d", i), "linear leaves (linear_tree)")
		}
	}
	return &u
}

// addTo appends a tree: first its splits, then its leaves.
func (block *lgbmBlock) addTo(e *Ensemble, output int, weight float64) {
	values := block.floats("leaf_value", block.number("num_leaves"))
	base, splits := len(e.Nodes), len(values)-1
	features, kinds := block.ints("split_feature", splits), block.ints("decision_type", splits)
	left, right, thresholds := block.ints("left_child", splits), block.ints("right_child", splits), block.floats("threshold", splits)
	sets := block.categorySets()
	if block.err != nil {
		return
	}
	place := func(i int) int {
		if i < 0 {
			return child(base+splits, len(values), ^i)
		}
		return child(base, splits, i)
	}
	e.Roots = append(e.Roots, base)
	for i, kind := range kinds {
		split := &Split{Feature: features[i]}
		switch set, known := sets[thresholds[i]]; {
		case kind < 0 || kind >= lgbmZeroMissing|lgbmNaNMissing:
			block.err = fmt.Errorf("decision_type %d is unknown", kind)
		case kind&lgbmCategorical == 0:
			split.Cuts, split.NaN = lgbmThreshold(thresholds[i], kind)
		case known:
			split.Cuts = categories(set, true)
			delete(sets, thresholds[i])
		default:
			block.err = fmt.Errorf("split %d has no set of categories of its own", i)
		}
		e.Nodes = append(e.Nodes, Node{Split: split, Yes: place(left[i]), No: place(right[i])})
	}
	for _, v := range values {
		e.Nodes = append(e.Nodes, Node{Scores: []Score{{output, v * weight}}})
	}
}

// lgbmThreshold returns the values, and whether NaN, that go left.
func lgbmThreshold(threshold float64, kind int) (cuts []Cut, nan bool) {
	belowZero, throughZero := Cut{Value: -lgbmZero}, Cut{Value: lgbmZero, Inclusive: true}
	zeroLeft, defaultLeft := threshold >= 0, kind&lgbmDefaultLeft != 0
	switch {
	case threshold >= -lgbmZero && threshold < 0:
		cuts = []Cut{belowZero}
	case threshold >= 0 && threshold < lgbmZero:
		cuts = []Cut{throughZero}
	default:
		cuts = []Cut{{Value: threshold, Inclusive: true}}
	}
	if kind&lgbmZeroMissing != 0 && zeroLeft != defaultLeft {
		cuts = append(cuts, belowZero, throughZero)
	}
	if kind&(lgbmZeroMissing|lgbmNaNMissing) == 0 {
		return cuts, zeroLeft
	}
	return cuts, defaultLeft
}

// categorySets expands the tree's bit sets, which splits name by their threshold.
func (block *lgbmBlock) categorySets() map[float64][]int {
	sets, count := map[float64][]int{}, block.number("num_cat")
	if count <= 0 {
		return sets
	}
	bounds := block.ints("cat_boundaries", count+1)
	if block.err != nil {
		return sets
	}
	words := block.ints("cat_threshold", bounds[count])
	for i := 0; i < count && block.err == nil; i++ {
		if bounds[i] < 0 || bounds[i] > bounds[i+1] || bounds[i+1] > len(words) {
			block.err = errors.New("cat_boundaries does not ascend")
			break
		}
		var set []int
		for bit := range 32 * (bounds[i+1] - bounds[i]) {
			if words[bounds[i]+bit/32]>>(bit%32)&1 == 1 {
				set = append(set, bit)
			}
		}
		sets[float64(i)] = set
	}
	return sets
}
