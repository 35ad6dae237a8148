package keras

import (
	"github.com/alkaid-build/alkaid/frontend"
	"github.com/alkaid-build/alkaid/graph/tensor"
)

// Limits that the builder's own do not imply, since moving data builds nothing.
const (
	maxValues = 1 << 24 // that all layers give together
	callCost  = 64      // in values, so that models nested in each other cannot run for ever
)

// reader builds the graph of a parsed model.
type reader struct {
	*tensor.Builder
	source  *frontend.Model
	endings map[*tensor.Scalar]ending // by the first of their results' data
	values  int
}

// call is one use of a layer.
type call struct {
	*reader
	name    string
	args    map[string]any // tensors are tensor.Array
	weights *shelf
	masks   []tensor.Array // from a pruning wrapper, not yet applied
}

// builder builds one call of a layer.
type builder func(c *call) []tensor.Array

// function is a layer, an activation or a quantiser with one input and one result.
type function func(c *call, x tensor.Array) tensor.Array

func identity(_ *call, x tensor.Array) tensor.Array { return x }

func (r *reader) spend(values int) {
	if r.values += values; r.values > maxValues {
		tensor.Failf("the layers up to here give %d values for one sample, past the limit of %d; build a part of the model", r.values, maxValues)
	}
}

// run builds the calls that a model's outputs depend on.
func (r *reader) run(m *model, inputs []tensor.Array) []tensor.Array {
	if len(inputs) != len(m.inputs) {
		tensor.Failf("the model takes %d inputs, not %d", len(m.inputs), len(inputs))
	}
	t := traversal{r, m, map[reference][]tensor.Array{}}
	for i, in := range m.inputs {
		t.results[reference{layer: in.name}] = inputs[i : i+1]
	}
	outputs := make([]tensor.Array, len(m.outputs))
	for i, out := range m.outputs {
		outputs[i] = t.value(out)
	}
	return outputs
}

type traversal struct {
	*reader
	model   *model
	results map[reference][]tensor.Array // of each call; nil while it is under way
}

func (t traversal) value(of reference) tensor.Array {
	node := reference{layer: of.layer, node: of.node}
	results, started := t.results[node]
	if l := t.model.layers[of.layer]; !started && l != nil && of.node < len(l.nodes) {
		t.results[node] = nil
		results = t.build(l, l.nodes[of.node])
		t.results[node] = results
	}
	if of.result >= len(results) {
		tensor.Failf("result %d of call %d of layer %q is missing or depends on itself; %s", of.result, of.node, of.layer, saveAgain)
	}
	return results[of.result]
}

func (t traversal) build(l *layer, node map[string]any) []tensor.Array {
	t.spend(callCost + len(l.weights.named))
	c := &call{reader: t.reader, name: l.name, args: map[string]any{}, weights: l.weights.shelf()}
	for _, name := range l.parameters {
		c.args[name] = substitute(node[name], func(r reference) any { return t.value(r) })
	}
	t.source.Enter(t.Builder, l.name)
	results := l.build(c)
	for _, y := range results {
		t.spend(y.Size())
	}
	return results
}

// tensor returns an argument that is one tensor or constant.
func (c *call) tensor(name string) tensor.Array {
	if list, _ := c.args[name].([]any); len(list) == 1 {
		if x, ok := list[0].(tensor.Array); ok {
			return x
		}
	}
	return asArray(c.args[name])
}

// tensorOr is tensor for an argument that may be left out.
func (c *call) tensorOr(name string, fallback tensor.Array) tensor.Array {
	if c.args[name] == nil {
		return fallback
	}
	return c.tensor(name)
}

// tensors returns an argument that is a list of tensors or constants.
func (c *call) tensors(name string) []tensor.Array {
	list, isList := c.args[name].([]any)
	if !isList || len(list) == 0 {
		return []tensor.Array{c.tensor(name)}
	}
	out := make([]tensor.Array, len(list))
	for i, item := range list {
		out[i] = asArray(item)
	}
	return out
}

// with returns the call as a part of the layer with these weights sees it.
func (c *call) with(w weights) *call {
	inner := *c
	inner.weights = w.shelf()
	return &inner
}

func (c *call) part(p place) *call { return c.with(c.weights.part(p)) }

// exact applies an elementwise operation that does not round.
func (c *call) exact(op tensor.Op, args ...tensor.Array) tensor.Array {
	return c.Map(op, tensor.Exact, args...)
}

// float applies an elementwise operation in float32.
func (c *call) float(op tensor.Op, args ...tensor.Array) tensor.Array {
	return c.Map(op, tensor.Float32, args...)
}

// scale multiplies by a Python number in float32.
func (c *call) scale(x tensor.Array, factor float64) tensor.Array {
	if factor == 1 {
		return x
	}
	return c.float(tensor.Mul, x, constant(factor))
}

// shift adds a Python number in float32.
func (c *call) shift(x tensor.Array, offset float64) tensor.Array {
	if offset == 0 {
		return x
	}
	return c.float(tensor.Add, x, constant(offset))
}

func (c *call) clip(x tensor.Array, low, high float64) tensor.Array {
	return c.exact(tensor.Min, c.exact(tensor.Max, x, constant(low)), constant(high))
}

// channels returns the size of the last axis.
func channels(x tensor.Array) int { return x.Shape[tensor.Axis(-1, x.Rank())] }
