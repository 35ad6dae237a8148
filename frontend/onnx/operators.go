package onnx

import (
	"math"
	"strings"

	"github.com/alkaid-build/alkaid/graph/tensor"
)

// class is what the reader needs to know about an operator before building it.
type class uint8

const (
	computing class = iota
	moving          // only rearranges elements
	weighted        // multiplies its first two inputs
	quantiser       // known by name in any domain, as exporters disagree on that
	ensemble
)

const many = math.MaxInt

type operator struct {
	build           func(*call) *value
	inputs, outputs int // at most; 0 outputs means 1
	// attributes lists all that are handled, as "name" or "name=value|value".
	attributes string
	class      class
	anyDomain  bool
}

// allows returns whether an attribute is handled, and for which values if not all.
func (op operator) allows(attribute string) (values []string, handled bool) {
	for entry := range strings.FieldsSeq(op.attributes) {
		if name, list, limited := strings.Cut(entry, "="); name == attribute && limited {
			return strings.Split(list, "|"), true
		} else if name == attribute {
			return nil, true
		}
	}
	return nil, false
}

const (
	roundingAttribute = "rounding_mode=ROUND|HALF_EVEN|HALF_UP|HALF_DOWN|FLOOR|CEIL|UP|DOWN"
	quantAttributes   = roundingAttribute + " signed=0|1 narrow=0|1"
	windowAttributes  = "auto_pad=NOTSET|VALID|SAME_UPPER|SAME_LOWER dilations kernel_shape pads strides"
	poolAttributes    = windowAttributes + " ceil_mode=0|1"
	treeAttributes    = "nodes_featureids nodes_truenodeids nodes_falsenodeids nodes_missing_value_tracks_true nodes_hitrates"
	listedAttributes  = treeAttributes + ` nodes_treeids nodes_nodeids nodes_values nodes_values_as_tensor nodes_hitrates_as_tensor
		nodes_modes=LEAF|BRANCH_LEQ|BRANCH_LT|BRANCH_GTE|BRANCH_GT|BRANCH_EQ|BRANCH_NEQ
		base_values base_values_as_tensor post_transform=NONE|LOGISTIC|SOFTMAX`
	// The last three have no effect on nearest-neighbour enlargement.
	resizeAttributes = `mode=nearest scales nearest_mode=floor|round_prefer_floor|round_prefer_ceil keep_aspect_ratio_policy=stretch
		coordinate_transformation_mode=asymmetric|half_pixel|pytorch_half_pixel antialias=0 cubic_coeff_a exclude_outside extrapolation_value`
)

var operators = map[string]operator{
	"Quant":            {build: quant, inputs: 4, attributes: quantAttributes, class: quantiser},
	"IntQuant":         {build: quant, inputs: 4, attributes: quantAttributes, class: quantiser},
	"BipolarQuant":     {build: bipolarQuant, inputs: 2, class: quantiser},
	"Trunc":            {build: trunc, inputs: 6, attributes: quantAttributes, class: quantiser},
	"MultiThreshold":   {build: multiThreshold, inputs: 2, attributes: "out_dtype out_scale out_bias data_layout", class: quantiser},
	"QuantizeLinear":   {build: quantizeLinear, inputs: 3, attributes: "axis block_size output_dtype saturate precision=0|1", class: quantiser},
	"DequantizeLinear": {build: dequantizeLinear, inputs: 3, attributes: "axis block_size output_dtype=0|1", class: quantiser},

	"XnorPopcountMatMul": {build: xnorPopcount, inputs: 2, anyDomain: true},
	"MaxPoolNHWC":        {build: maxPoolNHWC, inputs: 1, attributes: poolAttributes, anyDomain: true},
	"QuantAvgPool2d":     {build: quantAvgPool, inputs: 1, attributes: "kernel stride ibits obits signed data_layout=NCHW|NHWC", anyDomain: true},
	"Im2Col":             {build: im2col, inputs: 1, attributes: "kernel_size stride dilations pad_amount pad_value=0 input_shape depthwise", anyDomain: true},
	"DebugMarker":        {build: identity, inputs: 1, attributes: "export_debug_name", class: moving, anyDomain: true},

	"MatMul":             {build: matMul, inputs: 2, class: weighted},
	"Gemm":               {build: gemm, inputs: 3, attributes: "alpha beta transA transB", class: weighted},
	"Conv":               {build: conv, inputs: 3, attributes: windowAttributes + " group", class: weighted},
	"MaxPool":            {build: maxPool, inputs: 1, attributes: poolAttributes + " storage_order"},
	"AveragePool":        {build: averagePool, inputs: 1, attributes: poolAttributes + " count_include_pad=0|1"},
	"GlobalMaxPool":      globalPool(extremeOf(tensor.Max)),
	"GlobalAveragePool":  globalPool(meanOf),
	"BatchNormalization": {build: batchNormalization, inputs: 5, attributes: "epsilon momentum spatial=1 training_mode=0"},

	"Add":            {build: pair(tensor.Add), inputs: 2},
	"Sub":            {build: pair(tensor.Sub), inputs: 2},
	"Mul":            {build: pair(tensor.Mul), inputs: 2},
	"Div":            {build: pair(tensor.Div), inputs: 2},
	"Sum":            {build: chain(tensor.Add), inputs: many},
	"Min":            {build: chain(tensor.Min), inputs: many},
	"Max":            {build: chain(tensor.Max), inputs: many},
	"Mean":           {build: mean, inputs: many},
	"Neg":            {build: negate, inputs: 1},
	"Reciprocal":     {build: reciprocal, inputs: 1},
	"Abs":            {build: function(tensor.Abs), inputs: 1},
	"Pow":            {build: power, inputs: 2},
	"Mod":            {build: function(tensor.Mod), inputs: 2, attributes: "fmod=0"},
	"Sign":           {build: whole(tensor.Sign), inputs: 1},
	"Floor":          {build: whole(tensor.Floor), inputs: 1},
	"Ceil":           {build: whole(tensor.Ceil), inputs: 1},
	"Round":          {build: whole(tensor.Rint), inputs: 1},
	"Less":           {build: predicate(tensor.Less, 0, 1), inputs: 2},
	"LessOrEqual":    {build: predicate(tensor.LessEqual, 0, 1), inputs: 2},
	"Greater":        {build: predicate(tensor.Less, 1, 0), inputs: 2},
	"GreaterOrEqual": {build: predicate(tensor.LessEqual, 1, 0), inputs: 2},
	"Equal":          {build: predicate(tensor.Equal, 0, 1), inputs: 2},
	"And":            {build: predicate(tensor.And, 0, 1), inputs: 2},
	"Or":             {build: predicate(tensor.Or, 0, 1), inputs: 2},
	"Xor":            {build: predicate(tensor.Xor, 0, 1), inputs: 2},
	"Not":            {build: not, inputs: 1},
	"Where":          {build: where, inputs: 3},
	"Cast":           {build: cast, inputs: 1, attributes: "to saturate round_mode"},
	"CastLike":       {build: castLike, inputs: 2, attributes: "saturate round_mode"},

	"Relu":        {build: relu, inputs: 1},
	"Clip":        {build: clip, inputs: 3, attributes: "min max"},
	"LeakyRelu":   {build: leakyRelu, inputs: 1, attributes: "alpha"},
	"PRelu":       {build: prelu, inputs: 2},
	"Elu":         {build: elu, inputs: 1, attributes: "alpha"},
	"Selu":        {build: selu, inputs: 1, attributes: "alpha gamma"},
	"HardSigmoid": {build: hardSigmoid, inputs: 1, attributes: "alpha beta"},
	"HardSwish":   {build: hardSwish, inputs: 1},
	"Sigmoid":     {build: sigmoid, inputs: 1},
	"Tanh":        {build: rising(tensor.Tanh), inputs: 1},
	"Erf":         {build: rising(tensor.Erf), inputs: 1},
	"Exp":         {build: rising(tensor.Exp), inputs: 1},
	"Log":         {build: function(tensor.Log), inputs: 1},
	"Sqrt":        {build: function(tensor.Sqrt), inputs: 1},

	"ReduceSum":  reduction(sumOf),
	"ReduceMean": reduction(meanOf),
	"ReduceProd": reduction(productOf),
	"ReduceMax":  reduction(extremeOf(tensor.Max)),
	"ReduceMin":  reduction(extremeOf(tensor.Min)),
	"ArgMax":     argExtreme(tensor.Max),
	"ArgMin":     argExtreme(tensor.Min),
	"TopK":       {build: topK, inputs: 2, outputs: 2, attributes: "axis k largest sorted=1"},

	"Constant":        {build: constant, attributes: "value value_int value_ints value_float value_floats"},
	"ConstantOfShape": {build: constantOfShape, inputs: 1, attributes: "value"},
	"Range":           {build: rangeOf, inputs: 3},
	"Shape":           {build: shapeOf, inputs: 1, attributes: "start end"},
	"Size":            {build: sizeOf, inputs: 1},

	"Identity":     {build: identity, inputs: 1, class: moving},
	"Dropout":      {build: dropout, inputs: 3, attributes: "ratio seed", class: moving},
	"Reshape":      {build: reshape, inputs: 2, attributes: "allowzero", class: moving},
	"Flatten":      {build: flatten, inputs: 1, attributes: "axis", class: moving},
	"Squeeze":      {build: squeeze, inputs: 2, attributes: "axes", class: moving},
	"Unsqueeze":    {build: unsqueeze, inputs: 2, attributes: "axes", class: moving},
	"Transpose":    {build: transpose, inputs: 1, attributes: "perm", class: moving},
	"Expand":       {build: expand, inputs: 2, class: moving},
	"Tile":         {build: tile, inputs: 2, class: moving},
	"Gather":       {build: gather, inputs: 2, attributes: "axis", class: moving},
	"Slice":        {build: slice, inputs: 5, attributes: "starts ends axes", class: moving},
	"Split":        {build: split, inputs: 2, outputs: many, attributes: "axis split num_outputs", class: moving},
	"Concat":       {build: concat, inputs: many, attributes: "axis", class: moving},
	"Pad":          {build: pad, inputs: 4, attributes: "pads value mode=constant|edge|reflect|wrap", class: moving},
	"DepthToSpace": {build: depthToSpace, inputs: 1, attributes: "blocksize mode=DCR|CRD", class: moving},
	"SpaceToDepth": {build: spaceToDepth, inputs: 1, attributes: "blocksize", class: moving},
	"Resize":       {build: resize, inputs: 4, attributes: resizeAttributes, class: moving},
	"Upsample":     {build: resize, inputs: 2, attributes: "mode=nearest scales", class: moving},

	"Scaler": {build: scaler, inputs: 1, attributes: "offset scale"},
	"ZipMap": {build: identity, inputs: 1, attributes: "classlabels_int64s classlabels_strings", class: moving},
	"TreeEnsembleRegressor": {build: treeRegressor, inputs: 1, class: ensemble, attributes: listedAttributes + `
			n_targets aggregate_function=SUM|AVERAGE target_treeids target_nodeids target_ids target_weights target_weights_as_tensor`},
	"TreeEnsembleClassifier": {build: treeClassifier, inputs: 1, outputs: 2, class: ensemble, attributes: listedAttributes + `
			classlabels_int64s classlabels_strings class_treeids class_nodeids class_ids class_weights class_weights_as_tensor`},
	// The specification and ONNX Runtime number its other transforms differently.
	"TreeEnsemble": {build: treeEnsemble, inputs: 1, class: ensemble, attributes: treeAttributes + `
			nodes_modes nodes_splits nodes_trueleafs nodes_falseleafs leaf_targetids leaf_weights membership_values
			tree_roots n_targets aggregate_function=0|1 post_transform=0`},
}
