package keras

import (
	"regexp"
	"slices"
	"strings"

	"github.com/alkaid-build/alkaid/frontend"
	"github.com/alkaid-build/alkaid/graph/tensor"
)

// parser turns configurations into models.
type parser struct {
	source      *frontend.Model
	keras2      bool
	unsupported frontend.Unsupported
	quantised   bool // it has met a quantiser

	seenClasses  []string
	layerWeights []weights
	weightsOf    map[[2]string]weights // by class and name
}

// model is a graph of layers.
type model struct {
	inputs  []input
	layers  map[string]*layer
	outputs []reference
}

type input struct {
	name  string
	shape []int // without the batch; 0 where it is not fixed
}

type layer struct {
	name, class string
	build       builder
	weights     weights
	nodes       []map[string]any // the arguments of each call, by name
	parameters  []string
	// builtIn is 1 if Keras counts a call that the file does not list.
	builtIn int
}

// reference is one result of one call of a layer.
type reference struct {
	layer        string
	node, result int
}

func isModel(class string) bool {
	return class == "Functional" || class == "Model" || class == "Sequential"
}

func (p *parser) topModel(entry any, w weights) *model {
	if _, ok := field(entry, "config", "layers").([]any); !ok {
		tensor.Failf("the file holds %s, not a graph of layers; a subclass of keras.Model is code, "+
			"so build the model with the functional API or Sequential", spell(entry))
	}
	return p.model(entry, w)
}

func (p *parser) model(entry any, w weights) *model {
	m := &model{layers: map[string]*layer{}}
	shapes, groups := map[string][]int{}, map[string]int{}
	var order []*layer
	for _, e := range items(field(entry, "config", "layers")) {
		o := p.options(e)
		if _, taken := m.layers[o.layer]; taken {
			tensor.Failf("two layers are named %q", o.layer)
		}
		shapes[o.layer] = o.inputShape()
		l := o.parseLayer(e, p.findWeights(e, o, w, groups))
		for _, node := range items(field(e, "inbound_nodes")) {
			if l.build != nil { // else the class is refused, and its arguments are no news
				l.nodes = append(l.nodes, o.arguments(node))
			}
		}
		m.layers[l.name], order = l, append(order, l)
	}
	if className(entry) == "Sequential" {
		m.chain(order, shapes, field(entry, "config", "build_input_shape"))
		return m
	}
	for _, in := range references(field(entry, "config", "input_layers")) {
		m.inputs = append(m.inputs, input{in.layer, shapes[in.layer]})
	}
	if m.outputs = references(field(entry, "config", "output_layers")); len(m.inputs) == 0 || len(m.outputs) == 0 {
		tensor.Failf("the model lists no inputs or no outputs; %s", saveAgain)
	}
	m.renumber(p.keras2)
	return m
}

func (p *parser) options(entry any) *options {
	o := &options{parser: p, class: className(entry), parameters: []string{"inputs"}}
	o.values, _ = field(entry, "config").(map[string]any)
	if o.layer, _ = field(entry, "name").(string); o.layer == "" {
		o.layer, _ = o.values["name"].(string)
	}
	return o
}

// findWeights returns a layer's share of its model's weights. Numbered weights
// go by class, which groups counts.
func (p *parser) findWeights(entry any, o *options, w weights, groups map[string]int) weights {
	if isOperation(entry) {
		return weights{}
	}
	names := []string{o.layer}
	if wrapped, ok := field(o.values, "layer", "config", "name").(string); ok {
		names = append(names, wrapped)
	}
	group := snakeCase(bareName(o.class))
	w = w.layer(withCounter(group, groups[group]), names, isModel(o.class))
	groups[group]++
	// A layer that several models share is stored with the first.
	key := [2]string{o.class, o.layer}
	if first, seen := p.weightsOf[key]; seen && w.numbered && w.group == nil {
		return first
	}
	p.weightsOf[key], p.layerWeights = w, append(p.layerWeights, w)
	return w
}

var (
	wordStart = regexp.MustCompile(`(.)([A-Z][a-z]+)`)
	wordEnd   = regexp.MustCompile(`([a-z])([A-Z])`)
)

// snakeCase spells a class as Keras names its weights: QConv2D is q_conv2d.
func snakeCase(class string) string {
	return strings.ToLower(wordEnd.ReplaceAllString(wordStart.ReplaceAllString(class, "${1}_$2"), "${1}_$2"))
}

// inputShape returns the shape that an input layer, or the first layer of a
// Sequential model, declares.
func (o *options) inputShape() []int {
	shape := o.take("batch_input_shape")
	if shape == nil {
		shape = o.take("batch_shape")
	}
	return sampleShape(shape)
}

func sampleShape(batchShape any) []int {
	sizes := items(batchShape)
	if len(sizes) == 0 {
		return []int{0}
	}
	shape := make([]int, len(sizes)-1)
	for i := range shape {
		shape[i], _ = asInteger(sizes[i+1])
	}
	return shape
}

// chain connects the layers of a Sequential model.
func (m *model) chain(order []*layer, shapes map[string][]int, builtShape any) {
	if len(order) == 0 {
		tensor.Failf("a Sequential model has no layers")
	}
	in := input{order[0].name, shapes[order[0].name]}
	if builtShape != nil {
		in.shape = sampleShape(builtShape)
	}
	if order[0].class == inputClass {
		order = order[1:]
	} else {
		in.name += "_input"
	}
	last := reference{layer: in.name}
	for _, l := range order {
		l.nodes, last = []map[string]any{{l.parameters[0]: last}}, reference{layer: l.name}
	}
	m.inputs, m.outputs = []input{in}, []reference{last}
}

// renumber makes references count only the calls that the file lists. Keras 2
// counts a nested model's own graph as a call everywhere; Keras 3, in outputs.
func (m *model) renumber(everywhere bool) {
	adjust := func(r reference) reference {
		if l := m.layers[r.layer]; l != nil {
			r.node = max(r.node-l.builtIn, 0)
		}
		return r
	}
	for i, r := range m.outputs {
		m.outputs[i] = adjust(r)
	}
	if !everywhere {
		return
	}
	for _, l := range m.layers {
		for _, node := range l.nodes {
			for name, v := range node {
				node[name] = substitute(v, func(r reference) any { return adjust(r) })
			}
		}
	}
}

// substitute returns v with each reference in it replaced.
func substitute(v any, replace func(reference) any) any {
	switch v := v.(type) {
	case reference:
		return replace(v)
	case []any:
		out := make([]any, len(v))
		for i, item := range v {
			out[i] = substitute(item, replace)
		}
		return out
	}
	return v
}

// asReference reads [layer, node, result].
func asReference(v any) (r reference, ok bool) {
	list, _ := v.([]any)
	if len(list) < 3 {
		return r, false
	}
	indices, whole := asIntegers(list[1:3])
	if r.layer, ok = list[0].(string); !ok || !whole || len(indices) != 2 || slices.Min(indices) < 0 {
		return r, false
	}
	r.node, r.result = indices[0], indices[1]
	return r, true
}

// references flattens a model's inputs or outputs.
func references(v any) (list []reference) {
	if r, ok := asReference(v); ok {
		return []reference{r}
	}
	for _, item := range items(v) {
		list = append(list, references(item)...)
	}
	return list
}
