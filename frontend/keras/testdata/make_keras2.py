"""Makes keras2.tar.gz: small QKeras models with random weights.

pip install tensorflow-cpu==2.15.1 tensorflow-model-optimization==0.7.5 qkeras==0.9.0
python make_keras2.py

With QKeras's commit 78ea90f on the path instead, this covers what that adds or changes:
python make_keras2.py --output keras2_later.tar.gz activations weight_quantizers pools_and_norms
"""

from pathlib import Path

import numpy as np
import qkeras as Q
import tensorflow as tf
from corpus import Corpus
from tensorflow import keras
from tensorflow.keras import layers as L
from tensorflow.python.ops import array_ops
from tensorflow_model_optimization.sparsity.keras import prune_low_magnitude

array_ops.stack = tf.stack  # where QConv2DTranspose still looks for it
corpus = Corpus("keras2.tar.gz")
rng = corpus.rng
makers = []
BITS = "quantized_bits(5,1,alpha=1)"
WEIGHTS = {"kernel_quantizer": BITS, "bias_quantizer": BITS}


def case(maker):
    makers.append(maker)
    return maker


def randomize(model):
    for v in model.weights:
        if "mask" in v.name:
            v.assign(rng.integers(0, 2, v.shape).astype("float32"))
        elif "variance" in v.name:
            v.assign(rng.uniform(0.3, 3, v.shape))
        elif v.shape.rank and "adjacency" not in v.name:
            v.assign(np.round(rng.normal(0, 0.6, v.shape) * 256) / 256)


def save(name, model, files=("model.h5",), **options):
    randomize(model)
    x = [corpus.inputs(t.shape[1:]) for t in model.inputs]
    savers = {
        "model.h5": model.save,
        "model.keras": model.save,
        "model.json": lambda path: Path(path).write_text(model.to_json()),
        "model.weights.h5": lambda path: (model.save_weights(path + ".old.h5"), Path(path + ".old.h5").rename(path)),
    }
    # Calling a pruned model changes its weights, so it is saved first.
    corpus.add(name, {f: savers[f] for f in files})
    corpus.add(name, {}, x, tf.nest.flatten(options.pop("reference", model)(x)), **options)


def branches(shape, f):
    x = keras.Input(shape)
    return keras.Model(x, f(Q.QActivation("quantized_bits(8,2)")(x)))


@case
def activations(name):
    quantizers = [
        "quantized_relu(4,1)",
        "quantized_relu(4, 1, negative_slope=0.25)",
        Q.quantized_relu(3, 0, negative_slope=0.5),
        "quantized_relu",
        "quantized_relu(4,2,relu_upper_bound=1.5,is_quantized_clip=False)",
        "quantized_bits(4,1)",
        "quantized_bits(4,1,1)",
        "quantized_bits(4,0,keep_negative=False)",
        Q.quantized_bits(4, 0, alpha=0.5),
        "quantized_bits(1)",
        "quantized_tanh(4)",
        Q.quantized_tanh(5, symmetric=True, use_real_tanh=True),
        "quantized_sigmoid(4)",
        Q.quantized_sigmoid(4, True, True),
        "binary(alpha=1)",
        Q.binary(use_01=True, alpha=2.0),
        "ternary(alpha=1)",
        Q.ternary(1.0, 0.5),
        "stochastic_binary(alpha=1)",
        "quantized_po2(4)",
        "quantized_po2(3,1)",
        Q.quantized_po2(4, log2_rounding="floor"),
        "quantized_relu_po2(3,2)",
        "quantized_relu_po2(3,2,0.25)",
        "binary_tanh",
        "binary_sigmoid",
        "hard_sigmoid",
        "smooth_tanh",
        "relu",
    ]
    if hasattr(Q, "quantized_linear"):
        quantizers += ["quantized_linear(4,1)", Q.quantized_linear(4, 0, 0, False, 2.0)]

    def outputs(x):
        keras_own = Q.QActivation("quantized_bits(6,0)")(L.Activation("hard_sigmoid")(x))
        return [Q.QActivation(q)(x) for q in quantizers] + [keras_own, L.Activation(Q.quantized_relu(3, 1))(x)]

    save(name, branches((12,), outputs))


@case
def weight_quantizers(name):
    quantizers = [
        "quantized_bits(4,0,alpha=1)",
        "quantized_bits(4)",
        "quantized_bits(3,1)",
        "quantized_bits(2,alpha='auto_po2')",
        "binary",
        "binary(alpha=1)",
        "binary(use_01=1)",
        "ternary",
        "ternary(alpha=1)",
        "stochastic_ternary",
        "quantized_po2(4,1)",
        "quantized_relu(4,1)",
        Q.quantized_po2(4, 0.4, quadratic_approximation=True),
    ]
    if hasattr(Q, "quantized_linear"):
        quantizers += [
            "quantized_linear(4)",
            "quantized_linear(3,alpha=1)",
            Q.quantized_bits(4, alpha="auto_po2", post_training_scale=np.full((1, 6), 2.0)),
        ]
    biases = ["quantized_bits(6)", "quantized_po2(4)", "quantized_bits(4,alpha='auto_po2')", None]

    def outputs(x):
        return [Q.QDense(6, kernel_quantizer=q, bias_quantizer=biases[i % 4])(x) for i, q in enumerate(quantizers)]

    save(name, branches((16,), outputs))


@case
def float_scales(name):
    quantizers = ["quantized_bits(4,alpha='auto')", "binary(alpha='auto')", "ternary(alpha='auto')"]
    save(name, branches((6,), lambda x: [Q.QDense(3, kernel_quantizer=q)(x) for q in quantizers]), tolerance=1e-5)


@case
def convolutions(name):
    depthwise = {"depthwise_quantizer": "quantized_bits(4)", "bias_quantizer": BITS}

    def outputs(x):
        row = L.Reshape((20, 2))(x)
        return [
            Q.QConv2D(3, (2, 3), (2, 2), "same", activation="quantized_relu(4,1)", **WEIGHTS)(x),
            Q.QConv1D(2, 3, dilation_rate=2, padding="causal", **WEIGHTS)(row),
            Q.QDepthwiseConv2D(2, depth_multiplier=2, **depthwise)(x),
            Q.QSeparableConv2D(3, 2, pointwise_quantizer=BITS, **depthwise)(x),
            Q.QSeparableConv1D(2, 3, 2, pointwise_quantizer=BITS, **depthwise)(row),
            Q.QConv2DTranspose(2, 3, 2, "same", **WEIGHTS)(x),
            Q.QConv2DBatchnorm(3, 2, padding="same", **WEIGHTS)(x),
            Q.QConv2DBatchnorm(2, 1, use_bias=False, scale=False, **WEIGHTS)(x),
            Q.QDepthwiseConv2DBatchnorm(2, depth_multiplier=2, **depthwise)(x),
        ]

    save(name, branches((5, 4, 2), outputs), ("model.h5", "model.keras"))


@case
def pools_and_norms(name):
    def outputs(x):
        floats = [
            Q.QAveragePooling2D(3, 1, average_quantizer="quantized_bits(6)")(x),
            Q.QAveragePooling2D(2, padding="same", average_quantizer="quantized_bits(6)")(x),
            Q.QGlobalAveragePooling2D(average_quantizer="quantized_bits(8)")(x),
            Q.QAveragePooling2D(activation="quantized_relu(4,1)")(x),
            L.BatchNormalization()(x),
            Q.QBatchNormalization()(x),
            Q.QBatchNormalization(scale=False, beta_quantizer=BITS, variance_quantizer=None)(x),
        ]
        return [Q.QActivation("quantized_bits(12,3)")(y) for y in floats] + [L.MaxPooling2D(padding="same")(x)]

    save(name, branches((5, 4, 2), outputs))


@case
def pruned(name):
    model = keras.Sequential(
        [
            prune_low_magnitude(Q.QConv1D(3, 2, **WEIGHTS), input_shape=(4, 2)),
            Q.QActivation("quantized_relu(5,1)"),
            L.Flatten(),
            prune_low_magnitude(Q.QDense(3, **WEIGHTS)),
            prune_low_magnitude(Q.QActivation("quantized_bits(8,3)")),
        ]
    )
    save(name, model, ("model.h5", "model.keras", "model.json", "model.weights.h5"), typed=True)


@case
def binary_network(name):
    x = keras.Input((12,))
    y = Q.QActivation("binary(alpha=1)")(x)
    for activation in ("binary(alpha=1)", "ternary(alpha=1)"):
        y = Q.QActivation(activation)(
            L.BatchNormalization()(Q.QDense(8, kernel_quantizer="binary(alpha=1)", use_bias=False)(y))
        )
    scores = Q.QDense(3, **WEIGHTS)(y)
    save(
        name,
        keras.Model(x, L.Activation("softmax")(scores)),
        reference=keras.Model(x, scores),
        scores=True,
        simulate=True,
    )


@case
def nested(name):
    def block():
        return Q.QDense(3, activation="quantized_bits(6,1)", **WEIGHTS)

    a = keras.Input((3,))
    pair = keras.Model(a, [keras.Sequential([block()])(a), block()(a)])
    built, deferred, shared = (
        keras.Sequential([keras.Input((3,)), block()]),
        keras.Sequential([block(), block()]),
        block(),
    )
    x, y = keras.Input((3,)), keras.Input((3,))
    p, q = pair(built(built(shared(x))))
    save(
        name,
        keras.Model([x, y], [pair(p)[1], L.Add()([deferred(deferred(q)), shared(y)]), deferred(p)]),
        ("model.h5", "model.keras"),
        typed=True,
    )


@case
def operators(name):
    def outputs(x):
        y = Q.QActivation("quantized_relu(4,1)")(x)
        return [
            x + y,
            x - y,
            x * y,
            0.5 * x,
            x / 4,
            1 - x,
            -x,
            tf.nn.relu(x),
            tf.concat([x, y], 1),
            tf.reshape(x, (-1, 6)),
            tf.reduce_sum(x, axis=1),
            tf.transpose(x, (0, 2, 1)),
        ]

    save(name, branches((3, 2), outputs), ("model.h5", "model.keras"))


class NodeEdgeProjection(L.Layer):
    def build(self, shape):
        self.matrix = self.add_weight("adjacency_matrix", (1, 5, shape[1]), trainable=False)
        self.matrix.assign(rng.integers(0, 2, self.matrix.shape).astype("float32"))

    def call(self, x):
        return self.matrix @ x


class Gate(L.Layer):
    def __init__(self, factor, **options):
        super().__init__(**options)
        self.factor = factor

    def build(self, shapes):
        self.bias = self.add_weight("bias", shapes[0][1:])

    def call(self, inputs):
        return inputs[0] * inputs[1] * self.factor + self.bias

    def get_config(self):
        return {**super().get_config(), "factor": self.factor}


@case
def custom(name):
    save(name, branches((3, 2), lambda x: NodeEdgeProjection()(Gate(3)([x, L.ReLU()(x)]))), ("model.h5", "model.keras"))


@case
def unsupported(name):
    quantizers = [
        "bernoulli",
        "quantized_ulaw(4)",
        "quantized_bits(4,alpha='auto')",
        "quantized_relu(4,qnoise_factor=0.5)",
    ]
    model = branches((4, 2), lambda x: [Q.QActivation(q)(x) for q in quantizers] + [L.GRU(2)(x), tf.math.cumsum(x, 1)])
    errors = ['"bernoulli"', "quantized_ulaw", "depend on the batch", "qnoise_factor=0.5", "layer GRU", "math.cumsum"]
    corpus.add(name, {"model.h5": model.save}, errors=errors)


corpus.make(makers)
