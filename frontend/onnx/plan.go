package onnx

import (
	"slices"
	"strconv"
	"strings"

	"github.com/alkaid-build/alkaid/frontend"
)

// oldestOpset is the first with NumPy's broadcasting.
const oldestOpset = 7

// plan is the part of a graph that becomes hardware.
type plan struct {
	outputs []string
	nodes   []*node // that the outputs depend on, in order
	needed  map[string]bool
}

func newPlan(f *file, m *frontend.Model) (*plan, error) {
	p, producers, labels := &plan{needed: map[string]bool{}}, map[string]*node{}, classLabels(f.nodes)
	for _, n := range f.nodes {
		for _, name := range n.outputs {
			producers[name] = n
		}
	}
	floatEnds := map[*node]bool{}
	for _, out := range f.outputs {
		name := out.name
		if scores := findScores(name, producers, floatEnds); m.UntilScores {
			name = scores
		}
		if !labels[name] && !p.needed[name] {
			p.outputs, p.needed[name] = append(p.outputs, name), true
		}
	}
	if len(p.outputs) == 0 {
		return nil, m.Errorf("the classifier's only output is its label; export it with its probabilities")
	}
	for _, n := range slices.Backward(f.nodes) {
		if slices.ContainsFunc(n.outputs, func(name string) bool { return p.needed[name] }) {
			p.nodes = append(p.nodes, n)
			for _, name := range n.inputs {
				p.needed[name] = name != ""
			}
		}
	}
	slices.Reverse(p.nodes)
	return p, p.check(f, m, floatEnds)
}

// classLabels returns the tensors that depend on a tree classifier's label.
func classLabels(nodes []*node) map[string]bool {
	labels := map[string]bool{}
	for _, n := range nodes {
		derived := slices.ContainsFunc(n.inputs, func(name string) bool { return labels[name] })
		for i, name := range n.outputs {
			if name != "" && (derived || n.op == "TreeEnsembleClassifier" && i == 0) {
				labels[name] = true
			}
		}
	}
	return labels
}

// findScores returns the tensor ahead of any softmax, logistic or arg-max that
// an output ends in. It marks in floatEnds those that cannot be built exactly.
func findScores(name string, producers map[string]*node, floatEnds map[*node]bool) string {
	const longestTail = 32
	scores, quantised := name, false
	for range longestTail {
		n := producers[name]
		if n == nil || len(n.inputs) == 0 {
			break
		}
		switch name = n.inputs[0]; n.op {
		case "Softmax", "LogSoftmax", "Sigmoid":
			floatEnds[n] = n.op != "Sigmoid" || !quantised
			return name
		case "ArgMax", "TopK":
			scores = name
		case "Quant", "IntQuant", "QuantizeLinear", "DequantizeLinear":
			quantised = true
		case "Identity", "Cast", "Reshape", "Flatten", "Squeeze", "Unsqueeze":
		default:
			return scores
		}
	}
	return scores
}

// check refuses, all at once, whatever the plan holds that cannot be built.
func (p *plan) check(f *file, m *frontend.Model, floatEnds map[*node]bool) error {
	var u frontend.Unsupported
	if f.opset > 0 && f.opset < oldestOpset {
		u.Addf("", "opset %d; convert the model to opset %d or later", f.opset, oldestOpset)
	}
	if f.sparse {
		u.Addf("", "sparse initializers")
	}
	for _, in := range f.inputs {
		checkType(&u, in.name, in.dtype)
	}
	var ending error
	rounded := map[string]bool{} // results of trees, whose error bound later arithmetic would void
	for _, n := range p.nodes {
		if function := endingNames[n.op]; function != "" && floatEnds[n] && (n.op != "Sigmoid" || m.Tolerance == 0) {
			ending = m.FloatEnding(n.label(), function)
			continue
		}
		p.checkNode(&u, f, n)
		class, follows := operators[n.op].class, slices.ContainsFunc(n.inputs, func(name string) bool { return rounded[name] })
		if follows && class != moving && (n.op != "Cast" || !n.castsToFloat()) {
			u.Addf(n.label(), "operator %s after a tree ensemble", n.op)
		}
		for _, name := range n.outputs {
			rounded[name] = name != "" && (follows || class == ensemble)
		}
	}
	if err := u.Err(m); err != nil {
		return err
	}
	return ending
}

var endingNames = map[string]string{"Softmax": "softmax", "LogSoftmax": "softmax", "Sigmoid": "logistic"}

func (n *node) castsToFloat() bool {
	to := n.attribute("to")
	return to != nil && len(to.ints) == 1 && dataType(to.ints[0]).isFloat()
}

func checkType(u *frontend.Unsupported, user string, t dataType) {
	if t.storedBits() == 0 {
		u.Addf(user, "data type %s", t)
	}
}

func isStandard(domain string) bool { return domain == "" || domain == "ai.onnx" }

func (p *plan) checkNode(u *frontend.Unsupported, f *file, n *node) {
	op, known := operators[n.op]
	switch foreign := !isStandard(n.domain) && n.domain != "ai.onnx.ml"; {
	case foreign && (!known || op.class != quantiser && !op.anyDomain):
		u.Addf(n.label(), "operator %s of domain %s", n.op, n.domain)
		return
	case !known:
		u.Addf(n.label(), "operator %s", n.op)
		return
	case len(n.inputs) > op.inputs:
		u.Addf(n.label(), "%s with %d inputs", n.op, len(n.inputs))
	}
	for i, name := range n.outputs {
		if i >= max(op.outputs, 1) && p.needed[name] {
			u.Addf(n.label(), "%s output %d", n.op, i+1)
		}
	}
	for _, name := range n.inputs {
		if t := f.initializers[name]; t != nil {
			checkType(u, name, t.dtype)
		}
	}
	for i := range n.attributes {
		checkAttribute(u, n, &n.attributes[i])
	}
}

func checkAttribute(u *frontend.Unsupported, n *node, a *attribute) {
	allowed, known := operators[n.op].allows(a.name)
	if !known {
		u.Addf(n.label(), "%s attribute %s", n.op, a.name)
		return
	}
	if a.tensor != nil {
		checkType(u, n.label(), a.tensor.dtype)
	}
	if (a.name == "to" || a.name == "output_dtype") && len(a.ints) == 1 && a.ints[0] != 0 {
		checkType(u, n.label(), dataType(a.ints[0]))
	}
	if allowed == nil {
		return
	}
	given := slices.Clone(a.strings)
	for _, v := range a.ints {
		given = append(given, strconv.FormatInt(v, 10))
	}
	for _, v := range given {
		if !slices.Contains(allowed, v) && (a.name != "rounding_mode" || !slices.Contains(allowed, strings.ToUpper(v))) {
			u.Addf(n.label(), "%s with %s=%s", n.op, a.name, v)
		}
	}
}
