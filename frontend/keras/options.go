package keras

import (
	"maps"
	"slices"
	"strings"
)

// options is the configuration of a layer or a quantiser. Reading an attribute
// removes it, and finish refuses those that nothing has read. A value that is
// refused reads as a harmless default, so that parsing goes on.
type options struct {
	*parser
	layer, class string
	family       family
	values       map[string]any
	// parameters names the arguments of the layer's call, in order.
	parameters []string
}

// family is the library that a layer class comes from.
type family uint8

const (
	plainKeras family = iota
	hgq
	qkeras
)

// trainingOnly lists the attributes that cannot affect inference.
var trainingOnly = []string{
	"name", "trainable", "seed", "momentum", "synchronized", "shared_object_id",
	"renorm", "renorm_clipping", "renorm_momentum",
	// HGQ2
	"enable_ebops", "ebops_factor", "beta0", "parallelization_factor", "bn_momentum", "table_idxs", "table_spec",
	// QKeras
	"kernel_range", "bias_range", "depthwise_range", "beta_range", "gamma_range", "ema_freeze_delay",
}

var trainingOnlySuffixes = []string{"_initializer", "_regularizer", "_constraint"}

// inner returns the options of an object inside the layer, such as a quantiser.
func (o *options) inner(class string, config any) *options {
	values, _ := config.(map[string]any)
	return &options{parser: o.parser, layer: o.layer, class: class, family: o.family, values: values}
}

func (o *options) finish() {
	for _, key := range slices.Sorted(maps.Keys(o.values)) {
		hasSuffix := func(suffix string) bool { return strings.HasSuffix(key, suffix) }
		if !slices.Contains(trainingOnly, key) && !slices.ContainsFunc(trainingOnlySuffixes, hasSuffix) {
			o.unsupported.Addf(o.layer, "%s attribute %s", o.class, key)
		}
	}
}

func (o *options) refuse(key string, value any) {
	o.unsupported.Addf(o.layer, "%s with %s=%s", o.class, key, spell(value))
}

func (o *options) take(key string) any {
	v := o.values[key]
	delete(o.values, key)
	return v
}

// ignore drops attributes that only training reads, or that the weights repeat.
func (o *options) ignore(keys ...string) {
	for _, key := range keys {
		delete(o.values, key)
	}
}

// unset refuses attributes unless they are missing, null, false or 0.
func (o *options) unset(keys ...string) {
	for _, key := range keys {
		if v := o.take(key); v != nil && v != false && v != 0.0 {
			o.refuse(key, v)
		}
	}
}

// optional returns an attribute, or fallback if it is missing or null.
func optional[T any](o *options, key string, fallback T, convert func(any) (T, bool)) T {
	v := o.take(key)
	if v == nil {
		return fallback
	}
	result, ok := convert(v)
	if !ok {
		o.refuse(key, v)
		return fallback
	}
	return result
}

// need refuses a layer that lacks an attribute, and returns the key.
func (o *options) need(key string) string {
	if o.values[key] == nil {
		o.refuse(key, nil)
	}
	return key
}

func (o *options) number(key string, fallback float64) float64 {
	return optional(o, key, fallback, asNumber)
}

func (o *options) integer(key string, fallback int) int { return optional(o, key, fallback, asInteger) }

func (o *options) integers(key string, fallback ...int) []int {
	return optional(o, key, fallback, asIntegers)
}

func (o *options) flag(key string, fallback bool) bool {
	return optional(o, key, fallback, func(v any) (bool, bool) {
		f, ok := asNumber(v)
		return f != 0, ok && (f == 0 || f == 1)
	})
}

func (o *options) text(key string) string {
	return optional(o, key, "", func(v any) (string, bool) {
		s, ok := v.(string)
		return s, ok
	})
}

// choice returns one of the allowed words, in any case; the first is the default.
func (o *options) choice(key string, allowed ...string) string {
	return optional(o, key, allowed[0], func(v any) (string, bool) {
		word, _ := v.(string)
		at := slices.IndexFunc(allowed, func(a string) bool { return strings.EqualFold(a, word) })
		return allowed[max(at, 0)], at >= 0
	})
}

// sizes returns count integers, none below least; a lone one serves for all.
func (o *options) sizes(key string, count, least int, fallback ...int) []int {
	fill := func(list []int) []int { return slices.Repeat(list, count/len(list)) }
	return optional(o, key, fill(fallback), func(v any) ([]int, bool) {
		list, ok := asIntegers(v)
		if !ok || len(list) != 1 && len(list) != count || slices.Min(list) < least {
			return nil, false
		}
		return fill(list), true
	})
}

func (o *options) channelsFirst() bool {
	return o.choice("data_format", "channels_last", "channels_first") == "channels_first"
}

// float32Only refuses a layer that computes in another type.
func (o *options) float32Only() {
	if policy, ok := field(o.values, "dtype", "config", "name").(string); ok {
		o.values["dtype"] = policy
	}
	o.choice("dtype", "float32")
}
