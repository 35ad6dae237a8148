package keras

import (
	"maps"
	"slices"

	"github.com/alkaid-build/alkaid/frontend"
	"github.com/alkaid-build/alkaid/graph/tensor"
	"github.com/alkaid-build/alkaid/internal/diag"
)

// unusedLayers refuses definitions of classes that the model does not have.
func (p *parser) unusedLayers() error {
	var errs diag.List
	for _, class := range slices.Sorted(maps.Keys(p.source.Layers)) {
		if !slices.Contains(p.seenClasses, class) {
			errs.Addf(diag.Pos{File: p.source.Path}, "`layers` defines %s, but the model has no layer of that class%s", class, diag.Suggest(class, p.seenClasses))
		}
	}
	return errs.Err()
}

// custom returns the builder for a layer that the user defines. Its function
// sees one sample, with no batch axis.
func (o *options) custom(define frontend.Layer) builder {
	o.parameters, o.quantised = []string{variadic}, true // it may quantise
	return func(c *call) []tensor.Array {
		var inputs, weights []tensor.Array
		for _, x := range leaves(c.args[variadic]) {
			inputs = append(inputs, withoutBatch(x).Copy())
		}
		for _, w := range c.weights.all() {
			weights = append(weights, w.Copy())
		}
		results, err := define(c.Builder, inputs, weights, o.values)
		if err != nil {
			c.source.Enter(c.Builder, c.name)
			tensor.Failf("%v", err)
		}
		for i, y := range results {
			results[i] = y.Expand(0)
		}
		return results
	}
}

// leaves returns the tensors in nested lists.
func leaves(v any) (tensors []tensor.Array) {
	list, isList := v.([]any)
	if x, ok := v.(tensor.Array); ok {
		return []tensor.Array{x}
	} else if !isList {
		tensor.Failf("a custom layer takes only tensors, not %s", spell(v))
	}
	for _, item := range list {
		tensors = append(tensors, leaves(item)...)
	}
	return tensors
}

// nodeEdgeProjection is JEDI-net's layer that copies the nodes of a complete
// graph to its edges, or sums edges into nodes. Its matrix is a stored weight.
func nodeEdgeProjection(o *options) function {
	o.ignore("receiving", "node_to_edge")
	return func(c *call, x tensor.Array) tensor.Array {
		return c.MatMul(tensor.Exact, c.weights.next("adjacency_matrix"), x)
	}
}
