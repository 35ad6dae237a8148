package keras

import (
	"bytes"
	"encoding/json"
	"maps"
	"math"
	"slices"

	"github.com/alkaid-build/alkaid/frontend"
	"github.com/alkaid-build/alkaid/graph/tensor"
)

// document is JSON whose numbers may be infinite.
type document struct{ root any }

// UnmarshalJSON implements json.Unmarshaler.
func (d *document) UnmarshalJSON(text []byte) error {
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.UseNumber()
	return decoder.Decode(&d.root)
}

func decodeConfig(m *frontend.Model, text []byte) (any, error) {
	inner := *m
	inner.Data = text
	var d document
	err := inner.DecodeJSON("Keras", &d)
	return plain(d.root), err
}

// plain turns numbers into float64, and Keras's tuples and arrays into lists.
func plain(v any) any {
	switch v := v.(type) {
	case json.Number:
		f, _ := v.Float64() // out of range means infinite
		return f
	case []any:
		for i, item := range v {
			v[i] = plain(item)
		}
	case map[string]any:
		for key, item := range v {
			v[key] = plain(item)
		}
		switch className(v) {
		case "__tuple__", "__numpy__", "__tensor__":
			if items, ok := v["items"]; ok {
				return items
			}
			return field(v, "config", "value")
		}
	}
	return v
}

// field follows keys through objects, and returns nil where there is none.
func field(v any, keys ...string) any {
	for _, key := range keys {
		object, _ := v.(map[string]any)
		v = object[key]
	}
	return v
}

func className(v any) string {
	name, _ := field(v, "class_name").(string)
	return name
}

// items returns a list's items, an object's values in Keras's order, which is by
// key, or else nil.
func items(v any) []any {
	list, _ := v.([]any)
	if object, ok := v.(map[string]any); ok {
		for _, key := range slices.Sorted(maps.Keys(object)) {
			list = append(list, object[key])
		}
	}
	return list
}

// asNumber follows Python in counting a bool as a number.
func asNumber(v any) (float64, bool) {
	if flag, ok := v.(bool); ok {
		return tensor.Bool(flag).Float64(), true
	}
	f, ok := v.(float64)
	return f, ok
}

func asInteger(v any) (int, bool) {
	f, ok := asNumber(v)
	if !ok || f != math.Trunc(f) || math.Abs(f) > tensor.MaxElements {
		return 0, false
	}
	return int(f), true
}

// asIntegers flattens an integer, or nested lists of them.
func asIntegers(v any) ([]int, bool) {
	list, isList := v.([]any)
	if !isList {
		n, ok := asInteger(v)
		return []int{n}, ok
	}
	out := []int{}
	for _, item := range list {
		part, ok := asIntegers(item)
		if !ok {
			return nil, false
		}
		out = append(out, part...)
	}
	return out, true
}

// asArray returns a tensor itself, and a number or nested lists in float32.
func asArray(v any) tensor.Array {
	if f, ok := asNumber(v); ok {
		return constant(f)
	}
	switch v := v.(type) {
	case tensor.Array:
		return v
	case []any:
		parts := make([]tensor.Array, len(v))
		for i, item := range v {
			parts[i] = asArray(item)
		}
		return tensor.Stack(0, parts...)
	}
	tensor.Failf("expected a tensor or numbers, not %s", spell(v))
	return tensor.Array{}
}

// constant returns a Python number as Keras computes with it.
func constant(v float64) tensor.Array { return tensor.Of(tensor.Float(float64(float32(v)))) }

// spell returns a short form of a value, for messages.
func spell(v any) string {
	const longest = 60
	if name := className(v); name != "" {
		v = name
	}
	if _, isTensor := v.(tensor.Array); isTensor {
		return "a tensor"
	}
	text, err := json.Marshal(v)
	if err != nil {
		return "Infinity"
	}
	if len(text) > longest {
		return string(text[:longest]) + "..."
	}
	return string(text)
}
