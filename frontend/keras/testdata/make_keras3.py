"""Makes keras3.tar.gz: small HGQ2 and plain Keras 3 models with random weights and widths.

pip install hgq2==0.2.0 quantizers==1.2.2 keras==3.15.* jax h5py
KERAS_BACKEND=numpy python make_keras3.py
"""

import tempfile
from pathlib import Path

import hgq.layers as H
import keras
import numpy as np
from corpus import Corpus
from hgq.config import LayerConfigScope, QuantizerConfig, QuantizerConfigScope
from keras import layers as L
from keras import ops

corpus = Corpus("keras3.tar.gz")
rng = corpus.rng
makers = []
ROUNDINGS = ["TRN", "TRN_ZERO", "RND", "RND_CONV", "RND_ZERO", "RND_MIN_INF", "RND_INF", "S_RND"]


def case(maker):
    makers.append(maker)
    return maker


def coarse(values, step=1 / 64):
    """Short mantissas keep the archive small."""
    return np.round(values / step) * step


def randomize(model, step):
    for v in model.weights:
        if not v.shape or "fixed" in v.path.split("/"):
            continue
        if v.name == "k":
            v.assign(np.asarray(v) * (rng.random(v.shape) < 0.9))
        elif v.name in ("b", "i", "f"):
            pruned = rng.random(v.shape) < (0.05 if np.prod(v.shape) > 4 and v.name != "i" else 0)
            v.assign(np.asarray(v) + coarse(rng.uniform(-1.5, 1.5, v.shape), 0.5) - 9 * pruned)
        elif "variance" in v.name:
            v.assign(coarse(rng.uniform(0.3, 3, v.shape)))
        else:
            v.assign(coarse(rng.normal(0, 0.6, v.shape), step))


def save(name, model, x=None, files=("model.keras",), step=1 / 64, **options):
    if step:
        randomize(model, step)
    x = [corpus.inputs(t.shape[1:]) for t in model.inputs] if x is None else [np.array(x, "float32")]
    structured = keras.tree.pack_sequence_as(model.input, x) if len(x) > 1 else x[0]
    reference = options.pop("reference", model)
    savers = {
        "model.keras": model.save,
        "model.h5": model.save,
        "model.json": lambda path: Path(path).write_text(model.to_json()),
        "model.weights.h5": model.save_weights,
    }
    outputs = keras.tree.flatten(reference(structured))
    corpus.add(name, {f: savers[f] for f in files}, x, outputs, **options)


BOTH = ("model.keras", "model.h5")


def kif(i, f, overflow="SAT", rounding="RND", k=True, place="datalane", **more):
    return QuantizerConfig("kif", place, k0=k, i0=i, f0=f, overflow_mode=overflow, round_mode=rounding, **more)


def fixed(x, i=2, f=3, overflow="SAT", rounding="RND"):
    """A quantiser with one format for all elements."""
    return H.Quantizer(kif(i, f, overflow, rounding, heterogeneous_axis=()))(x)


def branches(shape, f):
    x = keras.Input(shape)
    return keras.Model(x, f(H.Quantizer(kif(2, 3))(x)))


@case
def quantizers(name):
    def outputs(x):
        modes = [kif(1, 1, o, r) for o in ("WRAP", "SAT", "SAT_SYM") for r in ROUNDINGS]
        modes += [QuantizerConfig("kbi", "datalane", b0=3, i0=1, overflow_mode=o) for o in ("WRAP", "SAT")]
        modes += [kif(1, 2, k=False), kif(1, 2, scaler=0.5), kif(1, 2, affine=(0.5, 0.25)), QuantizerConfig("dummy")]
        return [H.Quantizer(m)(x) for m in modes] + [fixed(H.Quantizer(kif(1, 2, scaler=0.3))(x))]

    save(name, branches((8,), outputs))


@case
def dense(name):
    x = keras.Input((3, 4))
    y = H.QDense(5, "relu", kq_conf=QuantizerConfig("kbi", "weight", overflow_mode="WRAP", round_mode="RND", i0=0))(x)
    y = H.QDense(4, use_bias=False, enable_oq=True, kq_conf=kif(-1, 3, "WRAP", "TRN", place="weight"))(y)
    y = H.QEinsumDense("bij,jk->bki", (4, 3), bias_axes="k", kq_conf=QuantizerConfig("kbi", "weight", overflow_mode="WRAP", round_mode="TRN", i0=0))(y)
    y = H.QEinsumDenseBatchnorm("bij,ijkl->bkl", (2, 3), bias_axes="kl")(y)
    y = H.QBatchNormDense(3, enable_ebops=False)(y)
    save(name, keras.Model(x, y), files=(*BOTH, "model.json", "model.weights.h5"))


@case
def frozen(name):
    x = keras.Input((6,))
    wrapping = QuantizerConfig("kbi", "weight", overflow_mode="WRAP", round_mode="RND", i0=-1)
    constant = [QuantizerConfig(kind, "weight", overflow_mode="WRAP", round_mode="RND", i0=-1, trainable=False) for kind in ("kbi", "kif")]
    y = H.QDense(6, kq_conf=wrapping, name="frozen")(x)
    model = keras.Model(x, [y, H.QDense(6, kq_conf=constant[0], bq_conf=constant[1])(y), H.QBatchNormalization(trainable=False)(y)])
    model.get_layer("frozen").trainable = False
    randomize(model, 1 / 64)
    with tempfile.TemporaryDirectory() as folder:  # freezing makes weights wrap, but only until they are loaded again
        model.save(f"{folder}/model.keras")
        save(name, model, step=None, reference=keras.models.load_model(f"{folder}/model.keras"))


@case
def convolutions_1d(name):
    along_channels = kif(2, 2, heterogeneous_axis=(-1,))
    save(name, branches((7, 4), lambda x: [
        H.QConv1D(2, 3, activation="relu")(x),
        H.QConv1D(2, 4, strides=2, padding="same", groups=2)(x),
        H.QConv1D(2, 3, dilation_rate=2, padding="causal", iq_conf=along_channels)(x),
        H.QConv1D(3, 2, dilation_rate=2, padding="same", data_format="channels_first", use_bias=False)(x),
    ]))


@case
def convolutions_2d(name):
    save(name, branches((5, 4, 4), lambda x: [
        H.QConv2D(2, (2, 3), strides=(2, 1), padding="same")(x),
        H.QConv2D(4, 2, dilation_rate=(2, 1), groups=2, enable_oq=True)(x),
        H.QConv2D(2, 3, strides=2, padding="same", data_format="channels_first")(x),
        H.QConv3D(2, 2, strides=2, padding="same")(L.Reshape((5, 2, 4, 2))(x)),
    ]), files=BOTH)


@case
def pools(name):
    def outputs(x):
        row = x[:, 0]
        return [
            H.QMaxPooling2D(3, 2, "same")(x), H.QMaxPooling1D(2, data_format="channels_first")(row),
            H.QAveragePooling2D(2)(x), H.QAveragePooling2D(3, 2, "same", enable_oq=True)(x),
            H.QGlobalMaxPooling2D(keepdims=True)(x), H.QGlobalAveragePooling1D()(row),
            fixed(L.GlobalAveragePooling2D(data_format="channels_first")(x)), L.MaxPooling2D((2, 1), data_format="channels_first")(x),
            fixed(L.AveragePooling1D(3, 1, "same")(row)), L.MaxPooling3D(2, padding="same")(x[..., None]),
        ]

    save(name, branches((5, 4, 3), outputs))


@case
def merges(name):
    a, b = keras.Input((3, 4), name="a"), keras.Input((3, 4), name="b")
    p, q = fixed(a), fixed(b)
    outputs = [layer()([p, q]) for layer in (H.QAdd, H.QSubtract, H.QMultiply, H.QMaximum, H.QMinimum, L.Add, L.Multiply, L.Average)]
    outputs += [
        H.QAveragePow2()([p, q, p]), H.QDot(axes=(1, 1))([p, q]), H.QAdd(enable_oq=True)([p, q]), H.QEinsum("bij,bkj->bik")([p, q]),
        H.QSum(axes=1, scale=0.5)(p), H.QMeanPow2(axes=(1, 2), keepdims=True)(q), L.Subtract()([p, q[:, 0]]),
        L.Concatenate(1)([p, q]), L.Dot(-1)([p[:, 0], q[:, 1]]), L.Dot((2, 1))([p, q[:, 1]]), fixed(L.Average()([p, q, q])),
    ]
    save(name, keras.Model([a, b], outputs), files=BOTH)


@case
def normalization(name):
    def outputs(x):
        adapted = L.Normalization()
        adapted.build(x.shape)
        return [
            H.QBatchNormalization()(x), H.QBatchNormalization(axis=1, center=False, scale=False)(x),
            fixed(L.BatchNormalization()(x)), fixed(L.ReLU()(L.BatchNormalization(axis=1, center=False)(H.QDense(3)(x)))),
            fixed(L.Normalization(mean=[0.1, 0.2, 0.3, 0.4], variance=[0.5, 1, 2, 3])(x)), fixed(L.Rescaling(0.3, 0.1)(x)),
        ]

    save(name, branches((3, 4), outputs), files=BOTH)


@case
def activations(name):
    names = "relu relu6 leaky_relu sigmoid tanh exponential softplus softsign elu selu gelu silu mish hard_sigmoid hard_silu hard_tanh"

    def outputs(x):
        layers = [L.ReLU(1.5, 0.25, 0.5), L.ReLU(2.0), L.LeakyReLU(0.3), L.LeakyReLU(0.25), L.PReLU(), L.ELU(0.5)]
        layers += [L.Activation(n) for n in names.split()]
        tables = [H.QUnaryFunctionLUT("tanh")(x), H.QAffinedUnaryFunctionLUT("sigmoid", allow_heterogeneous_table=False)(x)]
        return [fixed(L.Concatenate()([layer(x) for layer in layers]), 3, 5), *tables]

    save(name, branches((6,), outputs))


@case
def float_steps_after_wide_sums(name):
    def outputs(x):
        sums = H.QConv1D(3, 2, iq_conf=kif(2, 4), kq_conf=QuantizerConfig("kbi", "weight", b0=6, i0=0))(x)
        normalized = L.BatchNormalization()(sums)
        steps = [L.ReLU(), L.LeakyReLU(0.1), L.LeakyReLU(0.25), L.ELU(), L.ReLU(2.0, 0.25, 0.5), L.Activation("tanh"), L.Activation("hard_sigmoid"), L.MaxPooling1D()]
        pooled = [L.MaxPooling1D()(L.ReLU()(normalized)), L.AveragePooling1D(3)(L.ReLU()(sums)), L.GlobalAveragePooling1D()(L.ReLU()(normalized))]
        pooled += [L.MaxPooling1D(3, 2, "same")(L.Activation("tanh")(sums))]
        return [fixed(y, 1, 3) for y in [*(step(normalized) for step in steps), *pooled, L.LeakyReLU(0.1)(sums), L.Add()([normalized, sums])]]

    save(name, branches((4, 8), outputs))


@case
def softmax(name):
    save(name, branches((3, 4), lambda x: [
        H.QSoftmax()(x), H.QSoftmax(axis=(1, 2), input_scaler=0.7, enable_iq=True, enable_oq=True, allow_heterogeneous_table=True)(x),
        H.QSoftmax(axis=1, stable=False)(x),
    ]), files=BOTH)


@case
def attention(name):
    def outputs(x):
        other, mask = x[:, :2], ops.greater(x[:, None, :, 0], -0.5)
        y, scores = H.QMultiHeadAttention(2, 2, 3, output_shape=(2, 2))(x, other, return_attention_scores=True)
        return [y, scores, H.QMultiHeadAttention(1, 3, fuse="qkv", use_bias=False)(x, x, attention_mask=mask, use_causal_mask=True)]

    save(name, branches((3, 4), outputs), files=BOTH)


@case
def attention_axes(name):
    save(name, branches((2, 2, 3), lambda x: [H.QMultiHeadAttention(2, 2, fuse="kv", stable_softmax=False)(x, x)]))


@case
def linformer(name):
    def outputs(x):
        with LayerConfigScope(enable_oq=True):
            shared = H.QLinformerAttention(1, 2, 2, share_kv_proj=True, enable_oq=False)(x, x)
        return [H.QLinformerAttention(2, 2, 2)(x, x), shared]

    save(name, branches((4, 3), outputs), files=BOTH)


@case
def tables(name):
    def outputs(x):
        return [
            H.QDenseT(2, d_hl=3, batch_norm=True, activation="relu")(x),
            H.QDenseT(2, n_hl=2, d_hl=2, use_bias=False, subnn_activation="relu", iq_conf=kif(3, 6))(x),
            H.QDenseT(2, n_hl=0, enable_iq=False)(x),
            H.QEinsumDenseT("bij,jk->bki", (2, 3), d_hl=2, bias_axes="k", batch_norm=True)(x),
            H.QConvT1D(2, 2, d_hl=2, strides=2, padding="same", subnn_activation="tanh")(x),
            H.QConvT2D(1, 2, d_hl=2)(L.Reshape((3, 2, 2))(x)),
        ]

    save(name, branches((3, 4), outputs), files=BOTH)


@case
def tables_on_inputs(name):
    """Each input feeds several quantisers, which one port must serve."""
    save(name, keras.Sequential([keras.Input((4,)), H.QDenseT(3, d_hl=2), H.QDenseT(2, d_hl=2)]), simulate=True)


@case
def table_attention(name):
    save(name, branches((3, 2), lambda x: [H.QLinformerAttentionT(2, 2, 2, d_hl=2, batch_norm=True)(x, x, return_attention_scores=True)]), files=BOTH)


@case
def operations(name):
    def outputs(x):
        y = ops.flip(x, 1)
        matrix = coarse(rng.normal(size=(4, 2))).astype("float32")
        return [
            x[:, 1:, None, ..., ::-1], x[:, -1], x[:, :, 3:0:-2], x[..., -9:9], x * 0.5 + np.arange(4, dtype="float32"), 1 - x, -x / 4, x * y, x - y,
            ops.reshape(x, (-1, 6, 2)), ops.transpose(x, (0, 2, 1)), ops.moveaxis(x, 1, 2), ops.swapaxes(x, -1, 1), ops.squeeze(ops.expand_dims(x, 2), 2),
            ops.concatenate([x, y], -1), ops.stack([x, y], 2), *ops.split(x, 2, 2), *ops.split(x, [1, 2], 1), ops.take(x, [[0, 2], [1, -1]], axis=2),
            ops.repeat(x, 2, 1), ops.tile(x, (1, 2, 2)), ops.roll(x, -1, 2), ops.pad(x, ((0, 0), (1, 0), (0, 2)), constant_values=0.5),
            ops.sum(x, (1, 2), keepdims=True), ops.mean(x, 2), fixed(ops.mean(x, 1)), ops.max(x, 1), ops.amin(x, -1), ops.prod(x, 1), ops.sort(x), ops.argsort(x, 1),
            ops.argmax(x, -1), ops.argmin(x, 1), x @ matrix, ops.dot(x, matrix), ops.einsum("bij,bkj->bik", x, y), ops.where(x >= y, x, 0.25), ops.cast(x > 0, "float32") * y,
            ops.maximum(x, y), ops.minimum(x, 1), ops.clip(x, -1, 0.5), ops.relu(x), ops.abs(x), ops.sign(x), ops.square(x), x**2, ops.floor(x), ops.round(x), ops.stop_gradient(x),
            fixed(x * 0.3), fixed(ops.sin(x)), fixed(ops.sigmoid(x)), fixed(ops.leaky_relu(x)), fixed(ops.sqrt(ops.abs(x))),
        ]

    save(name, branches((3, 4), outputs), files=BOTH)


@case
def plain(name):
    """No quantiser at all: the weights are on a grid, and the input gets a type."""
    x = keras.Input((4, 5, 2))
    row = x[:, 0]
    outputs = [
        L.Dense(3, "relu")(L.Dropout(0.5)(L.Flatten()(x))), L.EinsumDense("...j,jk->...k", 3, bias_axes="k")(x), L.Conv2D(2, 2, padding="same")(x),
        L.DepthwiseConv2D(2, 2, "same", 2)(x), L.DepthwiseConv1D(2, dilation_rate=2)(row), L.SeparableConv2D(3, 2, depth_multiplier=2)(x),
        L.SeparableConv1D(2, 2, 2, "same")(row), L.Conv1D(2, 2, padding="causal")(row), L.Conv2DTranspose(3, (3, 2), 2, "same")(x), L.Conv1DTranspose(1, 2, 3)(row),
        L.Conv1DTranspose(1, 2, 3, "same")(row), L.Conv1DTranspose(1, 3, dilation_rate=2)(row), L.ZeroPadding2D(((1, 0), (0, 2)))(x), L.ZeroPadding1D(1)(row),
        L.Cropping2D(((1, 0), (0, 1)), data_format="channels_first")(x), L.Cropping1D((1, 2))(row), L.UpSampling2D((1, 2))(x), L.UpSampling1D(2)(row),
        L.Permute((3, 1, 2))(x), L.Flatten(data_format="channels_first")(x), L.RepeatVector(2)(row[:, 0]), L.GaussianNoise(1.0)(L.SpatialDropout1D(0.5)(row)),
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
    model = keras.Sequential([keras.Input((5,)), L.Rescaling(0.3, 0.1), H.QDense(4, "relu"), H.QDense(3), L.BatchNormalization()])
    save(name, model, files=BOTH, tolerance=1e-4)


@case
def classifier(name):
    x = keras.Input((4,))
    scores = H.QDense(4)(x)
    ends = [L.Reshape((2, 2))(L.Softmax()(scores)), L.Activation("sigmoid")(scores), ops.argmax(H.QSoftmax()(scores), -1)]
    save(name, keras.Model(x, ends), reference=keras.Model(x, [scores] * 3), scores=True)


@case
def lenet(name):
    per_channel = {"heterogeneous_axis": (-1,), "homogeneous_axis": None}
    with QuantizerConfigScope(place=("datalane", "weight"), **per_channel), QuantizerConfigScope(place="weight", i0=-1, b0=3):
        model = keras.Sequential([
            keras.Input((28, 28, 1)), H.QConv2D(6, 5, padding="same", activation="relu"), L.MaxPooling2D(), H.QConv2D(16, 5, activation="relu"),
            L.MaxPooling2D(), L.Flatten(), H.QDense(120, "relu"), H.QDense(84, "relu"), H.QDense(10),
        ])
        save(name, model, corpus.inputs((28, 28, 1))[:6], step=1 / 4)


def with_weights(layer, x, *values):
    y = layer(x)
    layer.set_weights([np.reshape(np.array(v, "float32"), w.shape) for v, w in zip(values, layer.weights)])
    return y


def pitfall(name, x, want, f):
    """The expected values are worked out by hand, and the framework must agree."""
    inputs = keras.Input(np.shape(x)[1:])
    model = keras.Model(inputs, f(fixed(inputs, 7, 1)))
    got = np.concatenate([np.reshape(y, (len(x), -1)) for y in keras.tree.flatten(model(np.array(x, "float32")))], axis=1)
    np.testing.assert_array_equal(got, want)
    save(name, model, x, step=None, simulate=True)


def to_integer(x, overflow="SAT", rounding="TRN"):
    return fixed(x, 3, 0, overflow, rounding)


@case
def pitfall_rounding(name):
    want = [4, 4, 0, -4] + [4, 5, -1, -5] + [4, 5, 0, -4] + [3, 4, -1, -5]
    pitfall(name, [[3.5, 4.5, -0.5, -4.5]], [want], lambda x: [to_integer(x, rounding=r) for r in ("RND_CONV", "RND_INF", "RND", "TRN")])


@case
def pitfall_overflow(name):
    def outputs(x):
        tripled = [with_weights(layer, x, 3) for layer in (L.Conv1D(1, 1, use_bias=False), L.Dense(1, use_bias=False))]
        return [to_integer(y, overflow) for y in tripled for overflow in ("SAT", "SAT_SYM", "WRAP")]

    pitfall(name, [[[3], [-3]]], [[7, -8, 7, -7, -7, 7] * 2], outputs)


@case
def pitfall_wide_sum(name):
    pitfall(name, np.full((1, 8, 8, 1), 20), [[20, 20]], lambda x: [L.GlobalAveragePooling2D()(x), L.AveragePooling2D(8)(x)])


@case
def pitfall_pool_padding(name):
    def outputs(x):
        averages = [L.AveragePooling1D(3, 1, "same")(x), L.AveragePooling1D(3, 1)(L.ZeroPadding1D(1)(x))]
        return [L.MaxPooling1D(3, 1, "same")(x), *[fixed(y, 4, 1) for y in averages]]

    pitfall(name, [[[-3], [-6], [-9], [-12]]], [[-3, -3, -6, -9] + [-4.5, -6, -9, -10.5] + [-3, -6, -9, -7]], outputs)


@case
def pitfall_dilation(name):
    pitfall(name, [[[1], [2], [4], [8], [16]]], [[5, 10, 20]], lambda x: with_weights(L.Conv1D(1, 2, dilation_rate=2, use_bias=False), x, [1, 1]))


@case
def pitfall_folding(name):
    pitfall(name, [[[2]]], [[7]], lambda x: with_weights(L.BatchNormalization(epsilon=0.25), with_weights(L.Conv1D(1, 1), x, 2, 1), 3, 1, 1, 3.75))


@case
def pitfall_norm_then_floor(name):
    pitfall(name, [[3], [5], [6]], [[0], [0], [1]], lambda x: to_integer(with_weights(L.BatchNormalization(epsilon=0.25), x, 1, 0, 3, 8.75)))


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
        L.LSTM(2, name="memory")(x), L.Lambda(lambda v: v + 1)(x), ops.cumsum(x, 1), L.Dense(2, "celu")(x), L.Dense(2, dtype="float16")(x), L.Dense(2, lora_rank=1)(x),
        L.Dropout(0.5)(x, training=True), H.Quantizer(kif(1, 1, "WRAP_SM", "RND_CONV"))(x), L.Dot(1, normalize=True)([x, x]), L.UpSampling2D(interpolation="bilinear")(x[..., None]),
    ]
    refused(name, keras.Model(x, outputs), "layer LSTM", "(in memory)", "Lambda, which holds Python code", "operation Cumsum", 'activation "celu"',
            'dtype="float16"', "lora_rank=1", "training=true", 'overflow_mode="WRAP_SM"', "normalize=true", 'interpolation="bilinear"')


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


with QuantizerConfigScope(place="datalane", default_q_type="kif", i0=2, f0=3), QuantizerConfigScope(place=("weight", "bias", "table"), b0=4, i0=1):
    corpus.make(makers)
