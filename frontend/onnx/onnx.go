// Package onnx reads quantised ONNX networks (QONNX, FINN, QCDQ and QDQ) and
// ONNX-ML tree ensembles.
//
// A tensor is kept as an array and the elementwise steps still to be applied to
// it (value.go). Products and pools can then work on the integer codes beneath
// a float scale, and lowering sees each activation as a function of one integer.
package onnx

import (
	"bytes"
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/alkaid-build/alkaid/frontend"
	"github.com/alkaid-build/alkaid/graph/tensor"
)

// A model's tensors may hold this many elements in all, so that a small file
// cannot ask for much memory.
const (
	baseElements    = 1 << 23
	elementsPerByte = 32
)

// Detect reports whether data starts as an ONNX model does: with its IR version.
func Detect(data []byte) bool {
	const laterFields = "\x12\x1a\x22\x28\x32\x3a\x42"
	return len(data) > 2 && data[0] == 0x08 && data[1] >= 3 && data[1] < 0x40 && bytes.IndexByte([]byte(laterFields), data[2]) >= 0
}

type reader struct {
	*tensor.Builder
	*file
	model    *frontend.Model
	values   map[string]*value
	sidecars map[string][]byte // external data, by location
	budget   int               // elements left
	batched  bool              // the inputs' first axis is not part of their ports
	// hasTrees and hasQuantiser say which kinds of operator the outputs depend on.
	hasTrees, hasQuantiser bool
}

// Read builds the ONNX model in m. It reports some faults as tensor.Try expects.
func Read(b *tensor.Builder, m *frontend.Model) error {
	f, err := decode(m.Data)
	if err != nil {
		return m.Damaged("ONNX", err)
	}
	r := &reader{
		Builder: b, file: f, model: m, values: map[string]*value{}, sidecars: map[string][]byte{},
		budget: baseElements + elementsPerByte*len(m.Data),
	}
	p, err := newPlan(f, m)
	if err != nil {
		return err
	}
	for _, n := range p.nodes {
		r.hasTrees = r.hasTrees || operators[n.op].class == ensemble
		r.hasQuantiser = r.hasQuantiser || operators[n.op].class == quantiser
	}
	if err := m.RefuseTreeOptions(); err != nil && !r.hasTrees {
		return err
	}
	for i, name := range portNames(f.inputs) {
		r.declareInput(name, f.inputs[i])
	}
	for _, n := range p.nodes {
		m.Enter(b, n.label())
		c := &call{reader: r, node: n}
		if operators[n.op].class == weighted && !r.hasQuantiser && c.hasFloatWeights() {
			return m.NotQuantised()
		}
		c.run()
	}
	r.declareOutputs(p.outputs)
	return nil
}

// label returns what messages and reports call a node.
func (n *node) label() string {
	if n.name == "" && len(n.outputs) > 0 {
		return n.op + ":" + n.outputs[0]
	}
	return cmp.Or(n.name, n.op)
}

// reserve counts a tensor against the budget, and returns its shape.
func (r *reader) reserve(shape []int) []int {
	if r.budget -= tensor.Size(shape); r.budget < 0 {
		tensor.Failf("the model is too large: with this tensor of shape %s, its tensors pass the limit of %d elements plus %d per byte of the file",
			tensor.ShapeString(shape), baseElements, elementsPerByte)
	}
	return shape
}

// portNames returns the inputs' names if all are identifiers that no output can
// have. Exporters also write names such as "0" and "x.1"; then the ports are x,
// or x0, x1 and so on.
func portNames(inputs []port) []string {
	identifier, output := regexp.MustCompile(`^[A-Za-z][A-Za-z0-9_]*$`), regexp.MustCompile(`^y[0-9]*$`)
	rename := slices.ContainsFunc(inputs, func(in port) bool { return !identifier.MatchString(in.name) || output.MatchString(in.name) })
	names := make([]string, len(inputs))
	for i, in := range inputs {
		if names[i] = in.name; rename {
			names[i] = "x" + strings.TrimPrefix(frontend.OutputName(i, len(inputs)), "y")
		}
	}
	return names
}

func (r *reader) declareInput(name string, in port) {
	shape := slices.Clone(in.shape)
	batched := len(shape) > 1 && (shape[0] == symbolic || shape[0] == 1)
	if batched {
		shape, r.batched = shape[1:], true
	}
	switch {
	case !in.ranked || slices.Contains(shape, symbolic):
		tensor.Failf("input %q has no fixed shape; export the model with only the batch size left open", in.name)
	case r.values[in.name] != nil:
		tensor.Failf("input %q is declared twice", in.name)
	}
	r.reserve(shape)
	var x tensor.Array
	switch {
	case !in.dtype.isFloat():
		x = r.Input(name, shape, integerFormats[in.dtype])
	case r.hasTrees:
		x = r.Float32Input(name, shape)
	default:
		x = r.RealInput(name, shape, in.dtype.precision())
	}
	if batched {
		x = x.Expand(0)
	}
	r.values[in.name] = newValue(x, in.dtype)
}

func (r *reader) declareOutputs(names []string) {
	results := make([]tensor.Array, len(names))
	for i, name := range names {
		results[i] = r.array(r.lookup(name))
		if r.batched && results[i].Rank() > 1 && results[i].Shape[0] == 1 {
			results[i] = results[i].Index(0, 0)
		}
	}
	r.model.DeclareOutputs(r.Builder, results...)
}

func (r *reader) lookup(name string) *value {
	if r.values[name] == nil {
		t := r.initializers[name]
		if t == nil {
			tensor.Failf("the graph is damaged: %q is used before it is defined", name)
		}
		r.values[name] = r.load(t)
	}
	return r.values[name]
}
