package keras

import (
	"fmt"
	"slices"
	"strings"

	"github.com/alkaid-build/alkaid/graph/tensor"
)

// class reads a layer's options and returns what builds its calls.
type class func(o *options) builder

// unaryClass is a class with one input and one result.
type unaryClass func(o *options) function

const inputClass = "InputLayer"

// unary returns a class for a layer with one input and one result.
func unary(parse unaryClass) class {
	return func(o *options) builder {
		f, argument := parse(o), o.parameters[0]
		return func(c *call) []tensor.Array { return []tensor.Array{f(c, c.tensor(argument))} }
	}
}

// classes holds each family's layers, by name.
var classes = map[family]map[string]class{
	plainKeras: plainClasses(),
	hgq:        hgqClasses(),
	qkeras:     qkerasClasses(),
}

func plainClasses() map[string]class {
	all := map[string]class{
		inputClass:           unary(inputLayer),
		"Dense":              unary(dense(nil)),
		"EinsumDense":        unary(einsumDense(nil)),
		"BatchNormalization": unary(batchNormalization),
		"Normalization":      unary(normalization),
		"Rescaling":          unary(rescaling),
		"Activation":         unary(activationLayer),
		"ReLU":               unary(reluLayer),
		"LeakyReLU":          unary(leakyReLULayer),
		"PReLU":              unary(parametricReLULayer),
		"ELU":                unary(eluLayer),
		"Softmax":            unary(softmaxLayer),
		"Flatten":            unary(flatten),
		"Reshape":            unary(reshapeTo("target_shape", 1)),
		"Permute":            unary(permute),
		"RepeatVector":       unary(repeatVector),
		"Concatenate":        merge(concatenate),
		"Average":            merge(average),
		"Dot":                merge(dot),
		"NodeEdgeProjection": unary(nodeEdgeProjection),
	}
	for name, op := range mergeOps {
		all[name] = merge(combine(op))
	}
	for _, name := range []string{"Identity", "Dropout", "AlphaDropout", "GaussianDropout", "GaussianNoise", "ActivityRegularization"} {
		all[name] = unary(trainingLayer)
	}
	for rank := 1; rank <= 3; rank++ {
		addSpatial(all, rank, pools(rank), unary)
		addSpatial(all, rank, map[string]unaryClass{
			"Conv%dD":           convolution(rank, nil),
			"DepthwiseConv%dD":  depthwiseConvolution(rank, nil),
			"SeparableConv%dD":  separableConvolution(rank),
			"Conv%dDTranspose":  transposedConvolution(rank),
			"ZeroPadding%dD":    zeroPadding(rank),
			"Cropping%dD":       cropping(rank),
			"UpSampling%dD":     upSampling(rank),
			"SpatialDropout%dD": trainingLayer,
		}, unary)
	}
	return all
}

// addSpatial adds classes whose names have a place for the number of axes.
func addSpatial(all map[string]class, rank int, layers map[string]unaryClass, wrap func(unaryClass) class) {
	for pattern, parse := range layers {
		all[fmt.Sprintf(pattern, rank)] = wrap(parse)
	}
}

func inputLayer(o *options) function {
	o.unset("sparse", "ragged", "optional")
	return identity
}

// trainingLayer is a layer that does nothing in inference.
func trainingLayer(o *options) function {
	o.ignore("rate", "noise_shape", "stddev", "data_format", "l1", "l2")
	return identity
}

// bareName drops the package that a class is registered in: "hgq>QDense".
func bareName(class string) string { return class[strings.LastIndex(class, ">")+1:] }

// isOperation tells keras.ops nodes from layers, some of which have their names.
func isOperation(entry any) bool {
	if module, ok := field(entry, "module").(string); ok {
		return strings.HasPrefix(module, "keras.src.ops") || strings.HasPrefix(module, "keras.ops")
	}
	return operations[className(entry)] != nil && field(entry, "config", "trainable") == nil
}

// isForeign reports whether the file says that a class is the user's own, whatever its name.
func isForeign(entry any) bool {
	owner, _ := field(entry, "module").(string)
	if registered, _, found := strings.Cut(className(entry), ">"); found {
		owner = registered
	}
	owner, _, _ = strings.Cut(strings.ToLower(owner), ".")
	return !slices.Contains([]string{"", "keras", "tf_keras", "hgq", "hgq2", "qkeras", "tensorflow_model_optimization"}, owner)
}

// parseLayer reads a layer's class and options.
func (o *options) parseLayer(entry any, w weights) *layer {
	l := &layer{name: o.layer, class: o.class, weights: w}
	switch {
	case isModel(o.class):
		l.build = o.nested(entry, l)
	case o.class == "PruneLowMagnitude":
		l.build = o.pruned()
	case o.class == "TFOpLambda":
		l.build = o.tensorFlowOperation(entry)
	default:
		l.build = o.parseClass(entry)
	}
	l.parameters = o.parameters
	return l
}

func (o *options) parseClass(entry any) builder {
	o.class = bareName(o.class)
	o.seenClasses = append(o.seenClasses, o.class)
	if custom := o.source.Layers[o.class]; custom != nil {
		return o.custom(custom)
	}
	parse := o.lookUp(entry)
	if parse == nil {
		o.refuseClass(entry)
		return nil
	}
	return o.parseAs(parse)
}

func (o *options) parseAs(parse class) builder {
	o.float32Only()
	defer o.finish()
	return parse(o)
}

func (o *options) lookUp(entry any) class {
	if isOperation(entry) {
		o.parameters = []string{"x"}
		return operations[o.class]
	}
	if isForeign(entry) && o.class != "NodeEdgeProjection" {
		return nil
	}
	// HGQ2 and QKeras use the same names, and only HGQ2 counts EBOPs.
	if _, counts := o.values["enable_ebops"]; counts || o.class == "Quantizer" {
		o.family = hgq
	} else if strings.HasPrefix(o.class, "Q") {
		o.family = qkeras
	}
	return classes[o.family][o.class]
}

func (o *options) refuseClass(entry any) {
	switch {
	case isOperation(entry):
		o.unsupported.Addf(o.layer, "operation %s", o.class)
	case o.class == "Lambda":
		o.unsupported.Addf(o.layer, "layer Lambda, which holds Python code; use keras.ops or a layer in its place")
	default:
		o.unsupported.Addf(o.layer, "layer %s; a kernel function in `layers` can define it", o.class)
	}
}

// nested returns the builder for a model that is used as a layer.
func (o *options) nested(entry any, l *layer) builder {
	inner := o.model(entry, l.weights)
	if _, hasInputLayer := inner.layers[inner.inputs[0].name]; o.class != "Sequential" || o.keras2 && hasInputLayer {
		l.builtIn = 1
	}
	return func(c *call) []tensor.Array { return c.run(inner, c.tensors("inputs")) }
}

// pruned returns the builder for the layer inside a pruning wrapper, which
// multiplies weights by their masks on every call.
func (o *options) pruned() builder {
	entry := o.take("layer")
	inner := o.inner(className(entry), field(entry, "config"))
	inner.parameters = o.parameters
	inner.inputShape()
	build := inner.parseClass(entry)
	o.parameters = inner.parameters
	o.ignore("pruning_schedule", "block_size", "block_pooling_type", "sparsity_m_by_n")
	o.float32Only()
	o.finish()
	return func(c *call) []tensor.Array {
		wrapped := c.part(place{attribute: "layer"})
		wrapped.masks = c.weights.masks()
		return build(wrapped)
	}
}
