"""Test models for keras.ops, plain layers and whole networks."""

import hgq.layers as H
import keras
import numpy as np
from hgq.config import QuantizerConfigScope
from keras import layers as L
from keras import ops
from keras3_tools import BOTH, branches, case, coarse, corpus, fixed, rng, save


@case
def operations(name):
    def outputs(x):
        y = ops.flip(x, 1)
        matrix = coarse(rng.normal(size=(4, 2))).astype("float32")
        return [
            x[:, 1:, None, ..., ::-1],
            x[:, -1],
            x[:, :, 3:0:-2],
            x[..., -9:9],
            x * 0.5 + np.arange(4, dtype="float32"),
            1 - x,
            -x / 4,
            x * y,
            x - y,
            ops.reshape(x, (-1, 6, 2)),
            ops.transpose(x, (0, 2, 1)),
            ops.moveaxis(x, 1, 2),
            ops.swapaxes(x, -1, 1),
            ops.squeeze(ops.expand_dims(x, 2), 2),
            ops.concatenate([x, y], -1),
            ops.stack([x, y], 2),
            *ops.split(x, 2, 2),
            *ops.split(x, [1, 2], 1),
            ops.take(x, [[0, 2], [1, -1]], axis=2),
            ops.repeat(x, 2, 1),
            ops.tile(x, (1, 2, 2)),
            ops.roll(x, -1, 2),
            ops.pad(x, ((0, 0), (1, 0), (0, 2)), constant_values=0.5),
            ops.sum(x, (1, 2), keepdims=True),
            ops.mean(x, 2),
            fixed(ops.mean(x, 1)),
            ops.max(x, 1),
            ops.amin(x, -1),
            ops.prod(x, 1),
            ops.sort(x),
            ops.argsort(x, 1),
            ops.argmax(x, -1),
            ops.argmin(x, 1),
            x @ matrix,
            ops.dot(x, matrix),
            ops.einsum("bij,bkj->bik", x, y),
            ops.where(x >= y, x, 0.25),
            ops.cast(x > 0, "float32") * y,
            ops.maximum(x, y),
            ops.minimum(x, 1),
            ops.clip(x, -1, 0.5),
            ops.relu(x),
            ops.abs(x),
            ops.sign(x),
            ops.square(x),
            x**2,
            ops.floor(x),
            ops.round(x),
            ops.stop_gradient(x),
            fixed(x * 0.3),
            fixed(ops.sin(x)),
            fixed(ops.sigmoid(x)),
            fixed(ops.leaky_relu(x)),
            fixed(ops.sqrt(ops.abs(x))),
        ]

    save(name, branches((3, 4), outputs), files=BOTH)


@case
def plain(name):
    """No quantiser at all: the weights are on a grid, and the input gets a type."""
    x = keras.Input((4, 5, 2))
    row = x[:, 0]
    outputs = [
        L.Dense(3, "relu")(L.Dropout(0.5)(L.Flatten()(x))),
        L.EinsumDense("...j,jk->...k", 3, bias_axes="k")(x),
        L.Conv2D(2, 2, padding="same")(x),
        L.DepthwiseConv2D(2, 2, "same", 2)(x),
        L.DepthwiseConv1D(2, dilation_rate=2)(row),
        L.SeparableConv2D(3, 2, depth_multiplier=2)(x),
        L.SeparableConv1D(2, 2, 2, "same")(row),
        L.Conv1D(2, 2, padding="causal")(row),
        L.Conv2DTranspose(3, (3, 2), 2, "same")(x),
        L.Conv1DTranspose(1, 2, 3)(row),
        L.Conv1DTranspose(1, 2, 3, "same")(row),
        L.Conv1DTranspose(1, 3, dilation_rate=2)(row),
        L.ZeroPadding2D(((1, 0), (0, 2)))(x),
        L.ZeroPadding1D(1)(row),
        L.Cropping2D(((1, 0), (0, 1)), data_format="channels_first")(x),
        L.Cropping1D((1, 2))(row),
        L.UpSampling2D((1, 2))(x),
        L.UpSampling1D(2)(row),
        L.Permute((3, 1, 2))(x),
        L.Flatten(data_format="channels_first")(x),
        L.RepeatVector(2)(row[:, 0]),
        L.GaussianNoise(1.0)(L.SpatialDropout1D(0.5)(row)),
    ]
    save(name, keras.Model(x, outputs), files=BOTH, step=1 / 8, typed=True)


@case
def nested(name):
    shared = H.QDense(3)
    a = keras.Input((3,))
    pair = keras.Model(a, [H.QDense(3)(shared(a)), a + a])
    chain = keras.Sequential([keras.Input((3,)), H.QDense(3, "relu"), L.Identity()])
    inputs = {"second": keras.Input((3,), name="second"), "first": keras.Input((3,), name="first")}
    p, q = pair(chain(chain(fixed(inputs["first"]))))
    save(name, keras.Model(inputs, {"z": pair(p)[0], "a": chain(q), "m": shared(fixed(inputs["second"]))}), files=BOTH)


@case
def sequential(name):
    model = keras.Sequential(
        [keras.Input((5,)), L.Rescaling(0.3, 0.1), H.QDense(4, "relu"), H.QDense(3), L.BatchNormalization()]
    )
    save(name, model, files=BOTH, tolerance=1e-4)


@case
def classifier(name):
    x = keras.Input((4,))
    scores = H.QDense(4)(x)
    ends = [
        L.Reshape((2, 2))(L.Softmax()(scores)),
        L.Activation("sigmoid")(scores),
        ops.argmax(H.QSoftmax()(scores), -1),
    ]
    save(name, keras.Model(x, ends), reference=keras.Model(x, [scores] * 3), scores=True)


@case
def lenet(name):
    per_channel = {"heterogeneous_axis": (-1,), "homogeneous_axis": None}
    with (
        QuantizerConfigScope(place=("datalane", "weight"), **per_channel),
        QuantizerConfigScope(place="weight", i0=-1, b0=3),
    ):
        model = keras.Sequential(
            [
                keras.Input((28, 28, 1)),
                H.QConv2D(6, 5, padding="same", activation="relu"),
                L.MaxPooling2D(),
                H.QConv2D(16, 5, activation="relu"),
                L.MaxPooling2D(),
                L.Flatten(),
                H.QDense(120, "relu"),
                H.QDense(84, "relu"),
                H.QDense(10),
            ]
        )
        save(name, model, corpus.inputs((28, 28, 1))[:6], step=1 / 4)
