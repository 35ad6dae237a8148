package keras

import (
	"maps"
	"slices"
)

// variadic, as a layer's only parameter, takes all positional arguments.
const variadic = "*"

// arguments binds one call of a layer to its parameters. Tensors become references.
func (o *options) arguments(node any) map[string]any {
	positional, keywords := items(field(node, "args")), field(node, "kwargs")
	if _, keras3 := node.(map[string]any); !keras3 {
		positional, keywords = legacyArguments(node)
	}
	if o.parameters[0] == variadic {
		positional = []any{positional}
	}
	bound := map[string]any{}
	for i, v := range positional {
		if i < len(o.parameters) {
			bound[o.parameters[i]] = o.argument(v)
		} else if v != nil {
			o.unsupported.Addf(o.layer, "%s called with %d arguments", o.class, len(positional))
		}
	}
	named, _ := keywords.(map[string]any)
	for _, name := range slices.Sorted(maps.Keys(named)) {
		switch v := named[name]; {
		case slices.Contains(o.parameters, name):
			bound[name] = o.argument(v)
		case name == "training" && v == false, !mentionsValue(v):
		default:
			o.unsupported.Addf(o.layer, "%s called with %s=%s", o.class, name, spell(v))
		}
	}
	return bound
}

// mentionsValue reports whether v is more than null, or a structure of nulls.
func mentionsValue(v any) bool {
	if parts := items(v); parts != nil {
		return slices.ContainsFunc(parts, mentionsValue)
	}
	return v != nil
}

// legacyArguments reads a call as Keras 2 writes it: the tensors of the first
// argument, each followed by the keyword arguments.
func legacyArguments(node any) (positional []any, keywords any) {
	tensors := items(node)
	if len(tensors) == 0 {
		return nil, nil
	}
	if _, lone := tensors[0].(string); lone {
		tensors = []any{node}
	}
	if first := items(tensors[0]); len(first) > 3 {
		keywords = first[3]
	}
	if len(tensors) == 1 {
		return tensors, keywords
	}
	return []any{tensors}, keywords
}

func (o *options) argument(v any) any {
	class := className(v)
	if class == "__keras_tensor__" {
		if o.class == "Add" && field(v, "config", "dtype") == "bool" { // which Keras would OR
			o.unsupported.Addf(o.layer, "Add of bool tensors")
		}
		v = field(v, "config", "keras_history")
	}
	if r, ok := asReference(v); ok {
		return r
	}
	parts := items(v)
	if parts == nil || class != "" {
		return v
	}
	if len(parts) >= 3 && parts[0] == "_CONSTANT_VALUE" {
		return parts[2]
	}
	out := make([]any, len(parts))
	for i, part := range parts {
		out[i] = o.argument(part)
	}
	return out
}
