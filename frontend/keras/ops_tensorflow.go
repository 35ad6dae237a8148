package keras

// tensorFlowOperations gives the keras.ops node for the TensorFlow functions that
// Keras 2 saves, by name, as TFOpLambda layers.
var tensorFlowOperations = map[string]string{
	"__operators__.add": "Add", "math.add": "Add", "math.subtract": "Subtract", "math.multiply": "Multiply",
	"math.truediv": "Divide", "math.maximum": "Maximum", "math.minimum": "Minimum", "math.negative": "Negative",
	"math.abs": "Abs", "nn.relu": "Relu", "linalg.matmul": "Matmul",
	"math.reduce_sum": "Sum", "math.reduce_mean": "Mean", "math.reduce_max": "Max", "math.reduce_min": "Min",
	"concat": "Concatenate", "stack": "Stack", "reshape": "Reshape", "compat.v1.transpose": "Transpose",
	"expand_dims": "ExpandDims",
}

// tensorFlowOptions gives the option that each constant argument is in keras.ops.
var tensorFlowOptions = map[string]string{"axis": "axis", "keepdims": "keepdims", "shape": "newshape", "perm": "axes"}

// tensorFlowOperation rewrites a TFOpLambda layer as a keras.ops node, and reads that.
func (o *options) tensorFlowOperation(entry any) builder {
	o.class, o.parameters = o.text(o.need("function")), []string{"x"}
	parse, nodes := operations[tensorFlowOperations[o.class]], items(field(entry, "inbound_nodes"))
	if parse == nil || len(nodes) != 1 {
		o.unsupported.Addf(o.layer, "TensorFlow function %s", o.class)
		return nil
	}
	_, keywords := legacyArguments(nodes[0])
	named, _ := keywords.(map[string]any)
	for name, v := range named {
		if option, isOption := tensorFlowOptions[name]; isOption {
			o.values[option], named[name] = v, nil
		} else if v == false || name == "name" { // flags such as transpose_a are off by default
			named[name] = nil
		}
	}
	for _, second := range []string{"y", "b"} {
		if named[second] != nil {
			named["x2"], named[second] = named[second], nil
		}
	}
	return o.parseAs(parse)
}
