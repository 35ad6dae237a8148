"""Writes networks.zip: small ONNX networks, run by ONNX Runtime or by qonnx's executor.

Needs: pip install onnx onnxruntime qonnx
"""

import tempfile
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import onnx
import onnxruntime as ort
from archive import Archive
from onnx import TensorProto, helper, numpy_helper
from onnxruntime.quantization import quantize_static
from qonnx.core.datatype import DataType
from qonnx.core.modelwrapper import ModelWrapper
from qonnx.core.onnx_exec import execute_onnx
from qonnx.transformation.infer_shapes import InferShapes

QONNX = "qonnx.custom_op.general"
CUSTOM = {"Quant", "IntQuant", "BipolarQuant", "Trunc", "MultiThreshold"}
CUSTOM |= {"MaxPoolNHWC", "QuantAvgPool2d", "Im2Col", "XnorPopcountMatMul"}
MODES = ["ROUND", "HALF_EVEN", "HALF_UP", "HALF_DOWN", "FLOOR", "CEIL", "UP", "DOWN"]
ROWS = 12

archive = Archive("networks.zip")
rng = archive.rng


class Net:
    """A graph with one input, x. Operators are methods, and constants are plain values."""

    def __init__(self, *shape, opset=13, qonnx=1):
        self.shape, self.opset, self.qonnx = [1, *shape], opset, qonnx
        self.nodes, self.constants = [], []

    def name(self, operand):
        if operand is None or isinstance(operand, str):
            return operand or ""
        array = np.asarray(operand)
        array = array.astype(np.float32) if array.dtype == np.float64 else array
        self.constants.append(numpy_helper.from_array(array, f"c{len(self.constants)}"))
        return self.constants[-1].name

    def __getattr__(self, op):
        def add(*inputs, outputs=1, **attributes):
            names = [f"t{len(self.nodes)}_{i}" for i in range(outputs)]
            attributes.setdefault("domain", QONNX if op in CUSTOM else "")
            self.nodes.append(helper.make_node(op, [self.name(i) for i in inputs], names, **attributes))
            return names[0] if outputs == 1 else names

        return add

    def qdq(self, x="x", scale=0.25, zero=None, **attributes):
        zero = np.int8(0) if zero is None else zero
        return self.DequantizeLinear(self.QuantizeLinear(x, scale, zero, **attributes), scale, zero, **attributes)

    def weights(self, *shape, scale=0.125, **attributes):
        return self.DequantizeLinear(rng.integers(-7, 8, shape).astype(np.int8), scale, **attributes)

    def quant(self, x="x", scale=0.25, bits=6.0, zero=0.0, signed=1, narrow=0, **attributes):
        return self.Quant(x, scale, zero, bits, signed=signed, narrow=narrow, **attributes)

    def norm(self, x, channels):
        gamma, beta, mean = rng.normal(size=(3, channels))
        return self.BatchNormalization(x, gamma, beta, mean, rng.uniform(0.5, 4, channels))

    def model(self, *outputs):
        source = helper.make_tensor_value_info("x", TensorProto.FLOAT, self.shape)
        results = [onnx.ValueInfoProto(name=name) for name in outputs]
        graph = helper.make_graph(self.nodes, "g", [source], results, self.constants)
        imports = [helper.make_opsetid("", self.opset), helper.make_opsetid(QONNX, self.qonnx)]
        return helper.make_model(graph, opset_imports=imports, ir_version=10)

    def runner(self, outputs):
        if any(node.domain == QONNX for node in self.nodes):
            model = ModelWrapper(self.model())
            del model.graph.node[:]
            for node in self.nodes:  # some operators need their input's shape to give their own
                model.graph.node.append(node)
                if node.op_type == "Im2Col":
                    model.set_tensor_datatype(node.input[0], DataType["INT4"])
                model = model.transform(InferShapes(), cleanup=False)
            return lambda x: [execute_onnx(model, {"x": x}, True)[name] for name in outputs]
        options = ort.SessionOptions()
        options.graph_optimization_level = ort.GraphOptimizationLevel.ORT_DISABLE_ALL
        options.log_severity_level = 3
        session = ort.InferenceSession(self.model(*outputs).SerializeToString(), options)
        return lambda x: session.run(None, {"x": x})

    def case(self, name, *outputs, rows=None, expect=None, scores=None, **case):
        """Records the framework's results; `expect` is what they are known to be."""
        if rows is None:
            rows = np.round(rng.normal(0, 3, [ROWS, *self.shape[1:]]) * 8) / 8
        rows = np.float32(rows).reshape(-1, *self.shape)
        run = self.runner(scores or outputs)
        results = [run(row) for row in rows]
        flat = np.float32([np.concatenate([np.ravel(r) for r in result]) for result in results])
        assert expect is None or flat.ravel().tolist() == expect, (name, flat)
        shapes = [list(r.shape[1:] if r.ndim > 1 and len(r) == 1 else r.shape) for r in results[0]]
        archive.add(
            name, self.model(*outputs).SerializeToString(), rows, flat, shapes=shapes, until=bool(scores), **case
        )

    def refused(self, name, output, *errors):
        archive.add("refused_" + name, self.model(output).SerializeToString(), errors=errors)


def scales(*shape):
    return rng.uniform(0.05, 0.3, shape)


def quantisers():
    for mode in MODES:
        n = Net(8)
        x = n.quant(scale=0.125, bits=8.0)
        forms = [n.quant(x, 0.5, 4.0, signed=s, narrow=w, rounding_mode=mode) for s in (0, 1) for w in (0, 1)]
        n.case(f"quant_{mode}", *forms, n.quant(x, 0.3, 5.0, 3.0, rounding_mode=mode.lower()), within=1e-6)
        n = Net(8)
        y = n.quant(scale=0.5, bits=4.0, signed=0, narrow=1, rounding_mode=mode)
        n.case(f"input_{mode}", y, port="ufixed<5,3>" if mode in ("CEIL", "UP") else "ufixed<4,3>")
        n.case(f"typed_input_{mode}", y, input="fixed<16,6>")
    n = Net(4)
    n.case("quant_per_element", n.IntQuant("x", scales(4), [0.0, 1, 2, 3], 5.0, signed=1, narrow=1), within=1e-5)
    n = Net(4)
    n.case("quant_one_bit", n.quant(bits=1.0))
    n = Net(6)
    n.case(
        "bipolar",
        n.BipolarQuant(n.MatMul(n.BipolarQuant("x", 0.3), n.BipolarQuant(rng.normal(size=(6, 5)), 0.5)), 1.0),
        rows=np.zeros((1, 6)),
    )
    n = Net(7)
    sums = n.MatMul(
        n.BipolarQuant(n.Sub(n.Mul("x", 2.0), 1.0), 1.0), n.BipolarQuant(rng.normal(size=(7, 5)), scales(5))
    )
    n.case("bipolar_norm", n.BipolarQuant(n.norm(sums, 5), 1.0))
    n = Net(8)
    n.case("trunc_v1", *[n.Trunc(n.quant(), 0.25, 0.0, 6.0, 4.0, rounding_mode=m) for m in ("FLOOR", "ROUND", "CEIL")])
    n = Net(2, 4, 4, qonnx=2)
    sums = n.Mul(n.AveragePool(n.quant(scale=0.3), kernel_shape=[2, 2], strides=[2, 2]), 4.0)
    n.case("trunc_v2", n.Trunc(sums, 0.3, 0.0, 8.0, 1.2, 3.0, rounding_mode="FLOOR", signed=1, narrow=1), within=1e-6)


def linear_quantisers():
    n = Net(8)
    n.case("qdq_zero_point", n.qdq(scale=0.03, zero=np.uint8(37)), port="s9", within=1e-6)
    n = Net(8)
    n.case("qdq_odd_zero_ties", n.qdq(zero=np.int8(3)))
    n = Net(8)
    n.case("q_default_type", n.QuantizeLinear("x", 0.25))
    n = Net(3, 4)
    n.case("qdq_per_axis", n.qdq(scale=scales(4), zero=np.uint8([0, 5, 100, 255]), axis=-1), within=1e-5)
    n = Net(8)
    codes = n.Clip(n.QuantizeLinear("x", 0.25, np.int8(1)), np.int8(-7), np.int8(7))
    n.case("qcdq", n.DequantizeLinear(codes, 0.25, np.int8(1)), port="fixed<4,2>")
    n = Net(6, opset=21)
    n.constants.append(helper.make_tensor("w", TensorProto.INT4, [6, 3], rng.integers(-8, 8, 18).tolist()))
    w = n.DequantizeLinear("w", 2.0 ** rng.integers(-3, 0, (3, 3)), axis=0, block_size=2)
    n.case("int4_blocks", n.MatMul(n.qdq(zero=np.int16(0)), w))
    n = Net(6)
    x_scale, w_scale = np.float32(0.07), np.float32(scales(4))
    bias = n.DequantizeLinear(np.int32([-40, 3, 90, 0]), x_scale * w_scale, axis=0)
    hidden = n.Gemm(n.qdq(scale=x_scale, zero=np.uint8(120)), n.weights(4, 6, scale=w_scale, axis=0), bias, transB=1)
    n.case("qdq_mlp", n.MatMul(n.qdq(n.Relu(hidden), 0.11, np.uint8(0)), n.weights(4, 3, scale=0.013)), within=1e-5)


def finn():
    for layout, shape in (("NCHW", (3, 2, 2)), ("NHWC", (2, 2, 3)), ("", (2, 3)), ("", (3,))):
        n = Net(*shape)
        levels = np.round(rng.normal(0, 3, (3, 3)) * 2) / 2
        y = n.MultiThreshold("x", levels, out_dtype="INT2", out_bias=-2.0, data_layout=layout)
        n.case(f"multithreshold_{layout}{len(shape)}", y)
    n = Net(6)
    counts = n.MultiThreshold("x", [[-1.0, 0, 2]], out_dtype="UINT2")
    sums = n.MatMul(n.Mul(n.Add(counts, -1.0), 0.37), np.float32(rng.integers(-2, 3, (6, 4))))
    n.case("finn_scaled", n.MultiThreshold(sums, rng.normal(size=(4, 15)), out_dtype="UINT4", out_scale=0.5))
    n = Net(6)
    bits = n.MultiThreshold("x", [[0.0]], out_dtype="BINARY")
    n.case("xnor_popcount", n.XnorPopcountMatMul(bits, np.float32(rng.integers(0, 2, (6, 3)))))
    n = Net(4, 4, 2)
    x = n.quant(scale=1.0, bits=4.0)
    n.case(
        "finn_windows",
        n.MaxPoolNHWC(x, kernel_shape=[2, 2], strides=[2, 2], pads=[0] * 4),
        n.QuantAvgPool2d(x, kernel=2, stride=2, ibits=4, obits=4, signed=1, data_layout="NHWC"),
        n.Im2Col(x, kernel_size=[2, 3], stride=[2, 1], pad_amount=[0, 1, 1, 0], input_shape="(1,4,4,2)"),
    )


def products():
    n = Net(2, 3)
    x = n.qdq()
    n.case(
        "matmul",
        n.MatMul(x, n.weights(3, 2)),
        n.MatMul(n.weights(3, 2), x),
        n.MatMul(x, n.weights(3)),
        n.MatMul(x, n.Transpose(x, perm=[0, 2, 1])),
    )
    n = Net(4)
    n.case("gemm", n.Gemm(n.Transpose(n.qdq()), n.weights(4, 3), [0.5, -1, 2], transA=1, alpha=0.75, beta=-2.0))
    n = Net(4)
    n.case("scale_along_sum", n.MatMul(n.qdq(scale=scales(4), zero=np.zeros(4, np.int8)), n.weights(4, 2)), within=1e-5)
    n = Net(4)
    n.case("integer_weights", n.MatMul("x", np.float32(rng.integers(-9, 9, (4, 2)))), input="fixed<9,6>")
    for name, shape, kernel, attributes in (
        ("1d", (2, 7), (3, 2, 3), {"strides": [2], "pads": [2, 1]}),
        ("2d", (2, 5, 4), (2, 2, 2, 3), {"dilations": [2, 1], "pads": [1, 0, 0, 2], "kernel_shape": [2, 3]}),
        ("3d", (1, 3, 3, 3), (2, 1, 2, 2, 2), {"auto_pad": "VALID"}),
        ("groups", (4, 3, 3), (6, 2, 2, 2), {"group": 2}),
        ("same_upper", (1, 5, 4), (1, 1, 2, 3), {"auto_pad": "SAME_UPPER", "strides": [1, 2]}),
        ("same_lower", (1, 5, 4), (1, 1, 2, 3), {"auto_pad": "SAME_LOWER", "strides": [1, 2]}),
    ):
        n = Net(*shape)
        n.case(f"conv_{name}", n.Conv(n.qdq(), n.weights(*kernel), n.weights(kernel[0]), **attributes))
    n = Net(3, 3, 3)
    x = n.qdq(scale=scales(3), zero=np.zeros(3, np.int8))
    y = n.Conv(x, n.weights(6, 1, 2, 2, scale=scales(6), axis=0), rng.normal(size=6), group=3)
    n.case("conv_depthwise_scales", n.QuantizeLinear(y, 0.4, np.int8(0)))


def pools():
    for name, attributes in (
        ("plain", {"kernel_shape": [2, 2], "strides": [2, 2]}),
        ("pads", {"kernel_shape": [3, 2], "pads": [1, 1, 2, 0], "strides": [2, 1]}),
        ("ceil", {"kernel_shape": [2, 3], "strides": [2, 2], "pads": [0, 1, 0, 1], "ceil_mode": 1}),
        ("ceil_past_end", {"kernel_shape": [2, 2], "strides": [3, 3], "pads": [1, 1, 1, 1], "ceil_mode": 1}),
        ("dilated", {"kernel_shape": [2, 2], "dilations": [2, 3]}),
        ("same", {"kernel_shape": [2, 3], "strides": [2, 2], "auto_pad": "SAME_LOWER"}),
    ):
        n = Net(1, 5, 4, opset=19)
        x = n.qdq()
        averages = [n.AveragePool(x, count_include_pad=pad, **attributes) for pad in (0, 1)]
        n.case(f"pool_{name}", n.MaxPool(x, **attributes), *averages, within=4e-6)
    n = Net(2, 3, 3)
    x = n.qdq(scale=0.3)
    n.case("pool_global", n.GlobalMaxPool(x), n.GlobalAveragePool(x), within=4e-6)
    n = Net(1, 5, 5)
    y = n.LeakyRelu(n.norm(n.Conv(n.qdq(scale=0.1), n.weights(4, 1, 2, 2, scale=0.21)), 4), alpha=0.1)
    y = n.MaxPool(n.Mul(y, np.reshape([1.0, -1, 2, -0.3], (4, 1, 1))), kernel_shape=[2, 2], strides=[2, 2])
    n.case("pool_before_quantiser", n.QuantizeLinear(y, 0.9, np.int8(0)))


def elementwise():
    n = Net(6, opset=14)
    x = n.qdq(scale=0.11)
    functions = [
        n.Relu(x),
        n.LeakyRelu(x),
        n.LeakyRelu(x, alpha=-0.5),
        n.PRelu(x, rng.normal(size=6)),
        n.Elu(x),
        n.Selu(x),
    ]
    functions += [n.HardSigmoid(x), n.HardSwish(x), n.Sigmoid(x), n.Tanh(x), n.Erf(x), n.Exp(x), n.Clip(x, None, 1.3)]
    positive = n.Add(n.Abs(x), 0.5)
    functions += [n.Log(positive), n.Sqrt(positive), n.Reciprocal(positive), n.Pow(x, 2.0), n.Neg(x), n.Sub(0.7, x)]
    n.case("activations", *[n.QuantizeLinear(f, 0.0371, np.int8(0)) for f in functions])
    n = Net(6, opset=10)
    n.case("clip_attributes", n.Clip(n.qdq(), min=-1.5, max=2.0), n.Dropout(n.qdq(), ratio=0.5))
    n = Net(2, 3)
    a, b = n.Split(n.qdq(), axis=1, outputs=2)
    less, equal = n.Less(a, b), n.Equal(n.Round(a), n.Ceil(b))
    n.case(
        "binary",
        n.Add(a, b),
        n.Sub(a, b),
        n.Mul(a, b),
        n.Min(a, b, 1.0),
        n.Max(a, b),
        n.Sum(a, b, a),
        n.Mean(a, b),
        n.Where(n.Greater(a, 0.5), a, b),
        n.Floor(a),
        n.Sign(a),
        n.And(less, n.LessOrEqual(a, 1.0)),
        n.Or(equal, n.GreaterOrEqual(b, 0.0)),
        n.Xor(less, n.Not(equal)),
        n.Cast(a, to=TensorProto.BOOL),
    )
    n = Net(6, opset=15)
    k = n.Cast(n.qdq(), to=TensorProto.INT32)
    n.case(
        "integers",
        n.Div(k, np.int32(-3)),
        n.Mod(k, np.int32(3)),
        n.Cast(n.Mul(k, np.int32(50)), to=TensorProto.INT8),
        n.CastLike(k, 1.0),
    )
    for name, other in (("same", 0.3), ("other", 0.17)):
        n = Net(4)
        x = n.qdq(scale=0.3)
        branch = n.qdq(n.MatMul(x, n.weights(4, 4, scale=0.0713)), other)
        n.case(f"residual_{name}_scale", n.QuantizeLinear(n.Relu(n.Add(x, branch)), 0.2317, np.uint8(0)))
        n.case(f"concat_{name}_scale", n.MatMul(n.Concat(x, n.Relu(branch), axis=1), n.weights(8, 2)), within=1e-5)
    n = Net(4)
    sums = [n.norm(n.MatMul(n.qdq(scale=0.3), n.weights(4, 2, scale=0.0713)), 2) for _ in range(2)]
    n.case("residual_of_sums", n.QuantizeLinear(n.Add(*sums), 0.2317, np.int8(0)))


def reductions():
    for opset in (11, 18):
        n = Net(2, 3, opset=opset)
        x = n.qdq()
        axes = (lambda a: ((), {"axes": a})) if opset < 18 else (lambda a: ((a,), {}))
        results = [n.ReduceSum(x)]
        for op in ("ReduceSum", "ReduceMean", "ReduceMax", "ReduceMin"):
            for along, keep in (([1], 1), ([-1, 1], 0)):
                inputs, attributes = axes(along)
                results.append(getattr(n, op)(x, *inputs, keepdims=keep, **attributes))
        n.case(f"reduce_{opset}", *results, within=2e-6)
    n = Net(2, 5)
    x = n.qdq(scale=4.0)
    n.case(
        "arg",
        n.ArgMax(x, axis=2),
        n.ArgMin(x, axis=1, keepdims=0),
        n.ArgMax(x, axis=-1, select_last_index=1),
        *n.TopK(x, [3], outputs=2),
        *n.TopK(x, [2], largest=0, outputs=2),
        *n.TopK(x, [1], axis=1, outputs=2),
    )
    n = Net(5)
    scores = n.Mul(n.MatMul(n.qdq(scale=4.0), n.weights(5, 4)), 0.81)
    n.case("arg_of_scaled", n.ArgMax(n.Add(scores, rng.normal(size=4)), axis=1))
    n.case(
        "arg_of_codes",
        n.ArgMax(n.Add(scores, 0.3), axis=1),
        n.ArgMax(n.Mul(scores, -0.3), axis=1),
        n.TopK(scores, [2], outputs=2)[1],
    )
    n.case("arg_of_merged_codes", n.ArgMax(n.Add(scores, 1e9), axis=1))
    n.case("until_softmax", n.ArgMax(n.Softmax(scores), axis=1), scores=[scores], within=1e-5)
    n.case("sigmoid_tolerance", n.Sigmoid(scores), tolerance=1e-2, within=1e-2)


def shapes():
    n = Net(4, 2, 2, opset=19)
    x = n.qdq(scale=2.0 ** np.arange(-2, 2), zero=np.zeros(4, np.int8))
    size = n.ReduceProd(n.Shape(x, start=1), keepdims=1)
    target = n.Concat(n.Unsqueeze(n.Gather(n.Shape(x), 0), [0]), n.Div(size, [8]), [-1], axis=0)
    ones = n.ConstantOfShape(n.Shape(x, start=-2), value=numpy_helper.from_array(np.float32([1.5])))
    n.case(
        "shapes",
        n.Reshape(x, target),
        n.Reshape(x, [0, 0, -1]),
        n.Flatten(x, axis=2),
        n.Squeeze(n.Unsqueeze(x, [-1, 2]), [2]),
        n.Transpose(x),
        n.Add(x, ones),
        n.Gather(x, [[3, -1], [0, 1]], axis=1),
        n.Gather(x, n.Range(3, 0, -2), axis=1),
        n.Slice(x, [-1, 0], [-(2**63), 2**63 - 1], [1, 3], [-2, 1]),
        *n.Split(x, axis=1, num_outputs=2, outputs=2),
        *n.Split(x, [1, 3], axis=1, outputs=2),
        n.Mul(x, n.Cast(n.Size(x), to=TensorProto.FLOAT)),
        n.Identity(x),
    )
    n.case(
        "layouts",
        n.Tile(x, [1, 1, 2, 1]),
        n.Expand(n.Slice(x, [0], [1], [3]), [1, 1, 1, 3]),
        n.SpaceToDepth(x, blocksize=2),
        n.Resize(x, None, [1.0, 1, 2, 1]),
        n.Resize(x, None, None, [1, 4, 2, 6], nearest_mode="floor", coordinate_transformation_mode="asymmetric"),
    )
    n.case(
        "pads",
        *[n.Pad(x, [0, 2, 0, 1, 0, 1, 1, 0], mode=m) for m in ("constant", "edge", "reflect", "wrap")],
        n.Pad(x, [1, -1, 0, 2], 1.25, [-1, 1]),
    )
    n = Net(8, 1, 2)
    n.case("depth_to_space", *[n.DepthToSpace(n.qdq(), blocksize=2, mode=m) for m in ("DCR", "CRD")])
    n = Net(3)
    table = n.Constant(value_floats=[0.5, -2.0, 7.0])
    n.case("gather_at_run_time", n.Gather(table, n.ArgMax(n.qdq(), axis=1)))
    n = Net(1, 2, 3, opset=9)
    x = n.quant()
    n.case(
        "opset_9",
        n.Slice(x, starts=[1], ends=[9], axes=[3]),
        n.Pad(x, pads=[0, 0, 1, 0, 0, 0, 0, 1], value=2.0),
        n.Squeeze(x, axes=[1]),
        n.TopK(x, k=2, outputs=2)[0],
        n.Upsample(x, [1.0, 1, 2, 2]),
        *n.Split(x, axis=3, split=[2, 1], outputs=2),
    )


def calibrated():
    """A float network as ONNX Runtime's own quantiser rewrites it."""
    n = Net(1, 5, 5)
    image = n.MaxPool(
        n.Relu(n.Conv("x", rng.normal(size=(2, 1, 2, 2)), rng.normal(size=2))), kernel_shape=[2, 2], strides=[2, 2]
    )
    scores = n.Gemm(n.Flatten(image), rng.normal(size=(3, 8)), rng.normal(size=3), transB=1)
    model = n.model()
    model.graph.output.append(helper.make_tensor_value_info(n.Softmax(scores), TensorProto.FLOAT, [1, 3]))
    model.graph.node.append(n.nodes[-1])
    del model.opset_import[1]
    batches = iter([{"x": np.float32(rng.normal(0, 3, n.shape))} for _ in range(8)])
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "quantised.onnx")
        quantize_static(model, path, SimpleNamespace(get_next=lambda: next(batches, None)), per_channel=True)
        graph = onnx.load(path).graph
    n.nodes, n.constants = list(graph.node), list(graph.initializer)
    softmax = next(node for node in n.nodes if node.op_type == "Softmax")
    n.case("calibrated", graph.output[0].name, scores=[softmax.input[0]], within=1e-5)
    n.refused("quantised_softmax", graph.output[0].name, "until: scores")


def external_data():
    n = Net(3)
    y = n.MatMul(n.qdq(), np.float32(rng.integers(-4, 4, (3, 2))))
    n.case("external_data", y)
    for name, location, errors in (
        ("external_data", "w.bin", None),
        ("refused_escape", "../w.bin", ["outside the model's folder"]),
    ):
        model = n.model(y)
        weights = model.graph.initializer[-1]
        data = b"1234" + weights.raw_data
        onnx.external_data_helper.set_external_data(weights, location, 4, len(data) - 4)
        weights.ClearField("raw_data")
        if errors:
            archive.add(name, model.SerializeToString(), errors=errors)
        archive.files |= {f"{name}/model": model.SerializeToString(), f"{name}/w.bin": data}


def pitfalls():
    ties = [3.5, 4.5, -0.5, -4.5]
    for mode, want in (("ROUND", [4, 4, 0, -4]), ("HALF_UP", [4, 5, -1, -5]), ("FLOOR", [3, 4, -1, -5])):
        n = Net(4)
        y = n.quant(n.quant(scale=0.5), 1.0, rounding_mode=mode)
        n.case(f"pitfall_rounding_{mode}", y, rows=ties, expect=want)
    for narrow, want in ((0, [7, -8]), (1, [7, -7])):
        n = Net(1, 2)
        x = n.quant(scale=1.0)
        results = [n.Conv(x, [[[3.0]]]), n.MatMul([[3.0]], x)]
        n.case(
            f"pitfall_overflow_{narrow}",
            *[n.quant(y, 1.0, 4.0, narrow=narrow) for y in results],
            rows=[3, -3],
            expect=want * 2,
        )
    n = Net(1, 8, 8)
    n.case("pitfall_wide_average", n.qdq(n.GlobalAveragePool(n.qdq(scale=1.0)), 1.0), rows=[20] * 64, expect=[20])
    n = Net(1, 4)
    x, window = n.qdq(scale=1.0), {"kernel_shape": [3], "pads": [1, 1]}
    averages = [n.qdq(n.AveragePool(x, count_include_pad=pad, **window), 0.5) for pad in (0, 1)]
    n.case(
        "pitfall_pool_pads",
        n.MaxPool(x, **window),
        *averages,
        rows=[-3, -6, -9, -12],
        expect=[-3, -3, -6, -9, -4.5, -6, -9, -10.5, -3, -6, -9, -7],
    )
    n = Net(1, 5)
    n.case(
        "pitfall_dilation",
        n.Conv(n.qdq(scale=1.0), [[[1.0, 1.0]]], dilations=[2]),
        rows=[1, 2, 4, 8, 16],
        expect=[5, 10, 20],
    )
    n = Net(1, 1)
    y = n.BatchNormalization(n.Conv(n.qdq(scale=1.0), [[[2.0]]], [1.0]), [3.0], [1.0], [1.0], [3.75], epsilon=0.25)
    n.case("pitfall_folded_norm", y, rows=[2], expect=[7])
    n = Net(1, 3)
    y = n.Floor(n.BatchNormalization(n.qdq(scale=1.0), [1.0], [0.0], [3.0], [8.75], epsilon=0.25))
    n.case("pitfall_norm_then_floor", y, rows=[3, 5, 6], expect=[0, 0, 1])
    n = Net(2)
    a, b = [n.Mul(half, 2.0) for half in n.Split(n.qdq(scale=1.0), axis=1, outputs=2)]
    n.case("pitfall_shared_factor", n.Add(a, b), a, rows=[1, 3], expect=[8, 2])


def lenet():
    n = Net(1, 28, 28)
    x = n.quant(scale=0.4, bits=4.0)
    for filters, channels in ((6, 1), (16, 6)):
        sums = n.Conv(x, n.weights(filters, channels, 5, 5, scale=0.031))
        x = n.MaxPool(n.quant(n.Relu(n.norm(sums, filters)), 0.5, 3.0, signed=0), kernel_shape=[2, 2], strides=[2, 2])
    x = n.Flatten(x)
    for inputs, outputs in ((256, 120), (120, 84)):
        x = n.quant(n.Relu(n.MatMul(x, n.weights(inputs, outputs, scale=0.0171))), 0.5, 3.0, signed=0)
    n.case("lenet", n.MatMul(x, n.weights(84, 10)), rows=rng.integers(-4, 4, (2, 784)), large=True)


def refusals():
    n = Net(1, 4)
    y = n.Conv(n.LSTM(n.qdq()), np.ones((1, 1, 1), np.float16), skip=1, auto_pad="ODD")
    y = n.MaxPool(n.quant(n.Relu(y, domain="custom"), rounding_mode="STOCHASTIC"), kernel_shape=[2], outputs=2)[1]
    n.refused(
        "all_at_once",
        y,
        "operator LSTM",
        "Conv attribute skip",
        "Conv with auto_pad=ODD",
        "data type float16",
        "operator Relu of domain custom",
        "Quant with rounding_mode=STOCHASTIC",
        "MaxPool output 2",
    )
    n = Net(4)
    n.refused("float_model", n.Relu(n.MatMul("x", rng.normal(size=(4, 4)))), "not quantised")
    n.refused("softmax", n.Softmax(n.qdq()), "softmax", "until: scores")
    n.refused("sigmoid", n.Sigmoid(n.qdq()), "logistic", "until: scores")
    n.refused("zero_scale", n.quant(scale=0.0), "scale must be finite")
    n.refused("undefined", n.Add("x", "nothing"), '"nothing" is used before it is defined')
    n.refused("huge", n.Add(n.ConstantOfShape([5000, 1]), n.ConstantOfShape([1, 5000])), "too large")
    n.refused("untyped", n.Relu("x"), "needs a type")
    n = Net("width")
    n.refused("open_shape", n.qdq(), "no fixed shape")


if __name__ == "__main__":
    for group in (quantisers, linear_quantisers, finn, products, pools, elementwise, reductions, shapes):
        group()
    for group in (calibrated, external_data, pitfalls, lenet, refusals):
        group()
    archive.save()
