"""Test models for classic mistakes, and models that must be refused."""

import hgq.layers as H
import keras
import numpy as np
from keras import layers as L
from keras import ops
from keras3_tools import case, corpus, fixed, kif, save


def with_weights(layer, x, *values):
    y = layer(x)
    layer.set_weights([np.reshape(np.array(v, "float32"), w.shape) for v, w in zip(values, layer.weights, strict=True)])
    return y


def pitfall(name, x, want, f):
    """The expected values are worked out by hand, and the framework must agree."""
    inputs = keras.Input(np.shape(x)[1:])
    model = keras.Model(inputs, f(fixed(inputs, 7, 1)))
    got = np.concatenate(
        [np.reshape(y, (len(x), -1)) for y in keras.tree.flatten(model(np.array(x, "float32")))], axis=1
    )
    np.testing.assert_array_equal(got, want)
    save(name, model, x, step=None, simulate=True)


def to_integer(x, overflow="SAT", rounding="TRN"):
    return fixed(x, 3, 0, overflow, rounding)


@case
def pitfall_rounding(name):
    want = [4, 4, 0, -4] + [4, 5, -1, -5] + [4, 5, 0, -4] + [3, 4, -1, -5]
    pitfall(
        name,
        [[3.5, 4.5, -0.5, -4.5]],
        [want],
        lambda x: [to_integer(x, rounding=r) for r in ("RND_CONV", "RND_INF", "RND", "TRN")],
    )


@case
def pitfall_overflow(name):
    def outputs(x):
        tripled = [with_weights(layer, x, 3) for layer in (L.Conv1D(1, 1, use_bias=False), L.Dense(1, use_bias=False))]
        return [to_integer(y, overflow) for y in tripled for overflow in ("SAT", "SAT_SYM", "WRAP")]

    pitfall(name, [[[3], [-3]]], [[7, -8, 7, -7, -7, 7] * 2], outputs)


@case
def pitfall_wide_sum(name):
    pitfall(
        name, np.full((1, 8, 8, 1), 20), [[20, 20]], lambda x: [L.GlobalAveragePooling2D()(x), L.AveragePooling2D(8)(x)]
    )


@case
def pitfall_pool_padding(name):
    def outputs(x):
        averages = [L.AveragePooling1D(3, 1, "same")(x), L.AveragePooling1D(3, 1)(L.ZeroPadding1D(1)(x))]
        return [L.MaxPooling1D(3, 1, "same")(x), *[fixed(y, 4, 1) for y in averages]]

    pitfall(name, [[[-3], [-6], [-9], [-12]]], [[-3, -3, -6, -9] + [-4.5, -6, -9, -10.5] + [-3, -6, -9, -7]], outputs)


@case
def pitfall_dilation(name):
    pitfall(
        name,
        [[[1], [2], [4], [8], [16]]],
        [[5, 10, 20]],
        lambda x: with_weights(L.Conv1D(1, 2, dilation_rate=2, use_bias=False), x, [1, 1]),
    )


@case
def pitfall_folding(name):
    pitfall(
        name,
        [[[2]]],
        [[7]],
        lambda x: with_weights(
            L.BatchNormalization(epsilon=0.25), with_weights(L.Conv1D(1, 1), x, 2, 1), 3, 1, 1, 3.75
        ),
    )


@case
def pitfall_norm_then_floor(name):
    pitfall(
        name,
        [[3], [5], [6]],
        [[0], [0], [1]],
        lambda x: to_integer(with_weights(L.BatchNormalization(epsilon=0.25), x, 1, 0, 3, 8.75)),
    )


@case
def pitfall_shared_factor(name):
    def outputs(x):
        a, b = 2 * x[:, :1], 2 * x[:, 1:]
        return [a + b, a]

    pitfall(name, [[1, 3]], [[8, 2]], outputs)


def refused(name, model, *errors):
    corpus.add(name, {"model.keras": model.save}, errors=errors)


@case
def unsupported(name):
    x = keras.Input((4, 3))
    outputs = [
        L.LSTM(2, name="memory")(x),
        L.Lambda(lambda v: v + 1)(x),
        ops.cumsum(x, 1),
        L.Dense(2, "celu")(x),
        L.Dense(2, dtype="float16")(x),
        L.Dense(2, lora_rank=1)(x),
        L.Dropout(0.5)(x, training=True),
        H.Quantizer(kif(1, 1, "WRAP_SM", "RND_CONV"))(x),
        L.Dot(1, normalize=True)([x, x]),
        L.UpSampling2D(interpolation="bilinear")(x[..., None]),
    ]
    refused(
        name,
        keras.Model(x, outputs),
        "layer LSTM",
        "(in memory)",
        "Lambda, which holds Python code",
        "operation Cumsum",
        'activation "celu"',
        'dtype="float16"',
        "lora_rank=1",
        "training=true",
        'overflow_mode="WRAP_SM"',
        "normalize=true",
        'interpolation="bilinear"',
    )


@case
def unquantised(name):
    refused(name, keras.Sequential([keras.Input((4,)), L.Dense(3, "softmax")]), "not quantised")


@case
def across_batch(name):
    x = keras.Input((4,))
    refused(name, keras.Model(x, x - ops.mean(x, 0)), "layer mean", "across the batch")


@case
def variable_shape(name):
    refused(name, keras.Sequential([keras.Input((None, 2)), L.ReLU()]), "shape is not fixed")
