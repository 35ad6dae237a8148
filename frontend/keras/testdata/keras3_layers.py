"""Test models for HGQ2's quantisers and layers."""

import tempfile

import hgq.layers as H
import keras
from hgq.config import LayerConfigScope, QuantizerConfig
from keras import layers as L
from keras import ops
from keras3_tools import BOTH, ROUNDINGS, branches, case, fixed, kif, randomize, save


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
    y = H.QEinsumDense(
        "bij,jk->bki",
        (4, 3),
        bias_axes="k",
        kq_conf=QuantizerConfig("kbi", "weight", overflow_mode="WRAP", round_mode="TRN", i0=0),
    )(y)
    y = H.QEinsumDenseBatchnorm("bij,ijkl->bkl", (2, 3), bias_axes="kl")(y)
    y = H.QBatchNormDense(3, enable_ebops=False)(y)
    save(name, keras.Model(x, y), files=(*BOTH, "model.json", "model.weights.h5"))


@case
def frozen(name):
    x = keras.Input((6,))
    wrapping = QuantizerConfig("kbi", "weight", overflow_mode="WRAP", round_mode="RND", i0=-1)
    constant = [
        QuantizerConfig(kind, "weight", overflow_mode="WRAP", round_mode="RND", i0=-1, trainable=False)
        for kind in ("kbi", "kif")
    ]
    y = H.QDense(6, kq_conf=wrapping, name="frozen")(x)
    model = keras.Model(
        x, [y, H.QDense(6, kq_conf=constant[0], bq_conf=constant[1])(y), H.QBatchNormalization(trainable=False)(y)]
    )
    model.get_layer("frozen").trainable = False
    randomize(model, 1 / 64)
    with tempfile.TemporaryDirectory() as folder:  # freezing makes weights wrap, but only until they are loaded again
        model.save(f"{folder}/model.keras")
        save(name, model, step=None, reference=keras.models.load_model(f"{folder}/model.keras"))


@case
def convolutions_1d(name):
    along_channels = kif(2, 2, heterogeneous_axis=(-1,))
    save(
        name,
        branches(
            (7, 4),
            lambda x: [
                H.QConv1D(2, 3, activation="relu")(x),
                H.QConv1D(2, 4, strides=2, padding="same", groups=2)(x),
                H.QConv1D(2, 3, dilation_rate=2, padding="causal", iq_conf=along_channels)(x),
                H.QConv1D(3, 2, dilation_rate=2, padding="same", data_format="channels_first", use_bias=False)(x),
            ],
        ),
    )


@case
def convolutions_2d(name):
    save(
        name,
        branches(
            (5, 4, 4),
            lambda x: [
                H.QConv2D(2, (2, 3), strides=(2, 1), padding="same")(x),
                H.QConv2D(4, 2, dilation_rate=(2, 1), groups=2, enable_oq=True)(x),
                H.QConv2D(2, 3, strides=2, padding="same", data_format="channels_first")(x),
                H.QConv3D(2, 2, strides=2, padding="same")(L.Reshape((5, 2, 4, 2))(x)),
            ],
        ),
        files=BOTH,
    )


@case
def pools(name):
    def outputs(x):
        row = x[:, 0]
        return [
            H.QMaxPooling2D(3, 2, "same")(x),
            H.QMaxPooling1D(2, data_format="channels_first")(row),
            H.QAveragePooling2D(2)(x),
            H.QAveragePooling2D(3, 2, "same", enable_oq=True)(x),
            H.QGlobalMaxPooling2D(keepdims=True)(x),
            H.QGlobalAveragePooling1D()(row),
            fixed(L.GlobalAveragePooling2D(data_format="channels_first")(x)),
            L.MaxPooling2D((2, 1), data_format="channels_first")(x),
            fixed(L.AveragePooling1D(3, 1, "same")(row)),
            L.MaxPooling3D(2, padding="same")(x[..., None]),
        ]

    save(name, branches((5, 4, 3), outputs))


@case
def merges(name):
    a, b = keras.Input((3, 4), name="a"), keras.Input((3, 4), name="b")
    p, q = fixed(a), fixed(b)
    outputs = [
        layer()([p, q])
        for layer in (H.QAdd, H.QSubtract, H.QMultiply, H.QMaximum, H.QMinimum, L.Add, L.Multiply, L.Average)
    ]
    outputs += [
        H.QAveragePow2()([p, q, p]),
        H.QDot(axes=(1, 1))([p, q]),
        H.QAdd(enable_oq=True)([p, q]),
        H.QEinsum("bij,bkj->bik")([p, q]),
        H.QSum(axes=1, scale=0.5)(p),
        H.QMeanPow2(axes=(1, 2), keepdims=True)(q),
        L.Subtract()([p, q[:, 0]]),
        L.Concatenate(1)([p, q]),
        L.Dot(-1)([p[:, 0], q[:, 1]]),
        L.Dot((2, 1))([p, q[:, 1]]),
        fixed(L.Average()([p, q, q])),
    ]
    save(name, keras.Model([a, b], outputs), files=BOTH)


@case
def normalization(name):
    def outputs(x):
        adapted = L.Normalization()
        adapted.build(x.shape)
        return [
            H.QBatchNormalization()(x),
            H.QBatchNormalization(axis=1, center=False, scale=False)(x),
            fixed(L.BatchNormalization()(x)),
            fixed(L.ReLU()(L.BatchNormalization(axis=1, center=False)(H.QDense(3)(x)))),
            fixed(L.Normalization(mean=[0.1, 0.2, 0.3, 0.4], variance=[0.5, 1, 2, 3])(x)),
            fixed(L.Rescaling(0.3, 0.1)(x)),
        ]

    save(name, branches((3, 4), outputs), files=BOTH)


@case
def activations(name):
    names = "relu relu6 leaky_relu sigmoid tanh exponential softplus softsign elu selu gelu silu mish"
    names += " hard_sigmoid hard_silu hard_tanh"

    def outputs(x):
        layers = [L.ReLU(1.5, 0.25, 0.5), L.ReLU(2.0), L.LeakyReLU(0.3), L.LeakyReLU(0.25), L.PReLU(), L.ELU(0.5)]
        layers += [L.Activation(n) for n in names.split()]
        tables = [
            H.QUnaryFunctionLUT("tanh")(x),
            H.QAffinedUnaryFunctionLUT("sigmoid", allow_heterogeneous_table=False)(x),
        ]
        return [fixed(L.Concatenate()([layer(x) for layer in layers]), 3, 5), *tables]

    save(name, branches((6,), outputs))


@case
def float_steps_after_wide_sums(name):
    def outputs(x):
        sums = H.QConv1D(3, 2, iq_conf=kif(2, 4), kq_conf=QuantizerConfig("kbi", "weight", b0=6, i0=0))(x)
        normalized = L.BatchNormalization()(sums)
        steps = [
            L.ReLU(),
            L.LeakyReLU(0.1),
            L.LeakyReLU(0.25),
            L.ELU(),
            L.ReLU(2.0, 0.25, 0.5),
            L.Activation("tanh"),
            L.Activation("hard_sigmoid"),
            L.MaxPooling1D(),
        ]
        pooled = [
            L.MaxPooling1D()(L.ReLU()(normalized)),
            L.AveragePooling1D(3)(L.ReLU()(sums)),
            L.GlobalAveragePooling1D()(L.ReLU()(normalized)),
        ]
        pooled += [L.MaxPooling1D(3, 2, "same")(L.Activation("tanh")(sums))]
        return [
            fixed(y, 1, 3)
            for y in [
                *(step(normalized) for step in steps),
                *pooled,
                L.LeakyReLU(0.1)(sums),
                L.Add()([normalized, sums]),
            ]
        ]

    save(name, branches((4, 8), outputs))


@case
def softmax(name):
    save(
        name,
        branches(
            (3, 4),
            lambda x: [
                H.QSoftmax()(x),
                H.QSoftmax(
                    axis=(1, 2), input_scaler=0.7, enable_iq=True, enable_oq=True, allow_heterogeneous_table=True
                )(x),
                H.QSoftmax(axis=1, stable=False)(x),
            ],
        ),
        files=BOTH,
    )


@case
def attention(name):
    def outputs(x):
        other, mask = x[:, :2], ops.greater(x[:, None, :, 0], -0.5)
        y, scores = H.QMultiHeadAttention(2, 2, 3, output_shape=(2, 2))(x, other, return_attention_scores=True)
        return [
            y,
            scores,
            H.QMultiHeadAttention(1, 3, fuse="qkv", use_bias=False)(x, x, attention_mask=mask, use_causal_mask=True),
        ]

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
    save(
        name,
        branches(
            (3, 2),
            lambda x: [H.QLinformerAttentionT(2, 2, 2, d_hl=2, batch_norm=True)(x, x, return_attention_scores=True)],
        ),
        files=BOTH,
    )
