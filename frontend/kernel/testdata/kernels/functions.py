"""NumPy's computing functions, and the fixed-point operations."""

import numpy as np
from alkaid_build import einsum, quantize, relu

ROUND_MODES = ["TRN", "TRN_ZERO", "RND", "RND_MIN_INF", "RND_ZERO", "RND_INF", "RND_CONV"]


def arithmetic(a, b):  # in: s5[3] s3[3]
    d = np.where(b == 0, 1, b)
    return (
        a // d,
        a % d,
        np.fmod(a, d),
        np.divmod(a, 3),
        a**2,
        2 ** (b & 3),
        a << (b & 3),
        a >> (b & 3),
        a & b | a ^ 5,
        np.sign(a),
        np.square(a),
        np.fmax(a, b),
        np.clip(a, b, 5),
        a.clip(max=2),
        np.logical_xor(a, b),
        np.logical_not(a),
        np.heaviside(a, 0.5),
        np.copysign(a, b),
        np.ldexp(a, b),
        np.isin(a, [1, 2, -16]),
        np.array_equal(a, b),
        np.add(a, b, out=np.zeros(3, int), where=a > 0),
        np.subtract.outer(a, b),
        a + [1, 2, 3],
        np.round(a, -1),
    )


def rounding(x):  # in: fixed<8,4>[2]
    return np.floor(x), np.ceil(x), np.trunc(x), np.rint(x), x.round(), x // 0.75, x % 1.5, np.modf(x), np.floor(np.round(x, 1) * 16)


def unrounded(x):  # in: fixed<8,4>[3,9] float
    y = x * 0.1
    return (
        y.sum(),
        y.sum(0),
        y.T.sum(0),
        y.T.sum(),
        y.mean(1),
        y.var(axis=1, ddof=1),
        x.std(),
        y.cumsum(1),
        y[0].prod(),
        np.round(y, 2),
        np.median(y, axis=0),
        np.percentile(y, [10, 50, 85], axis=1),
        np.average(y, axis=0, weights=[1, 2, 4]),
        np.interp(x, [-4, 0.3, 5], [1, 2.7, -3]),
        np.interp(x, [-4, 5], [1, 2], left=0, right=9),
        np.gradient(y),
        np.polyval([0.3, -1, 2], x),
        np.trapezoid(y),
        np.degrees(x),
        np.reciprocal(y + 3),
        np.isclose(y, 0.1, atol=0.2),
    )


def transcendental(x):  # in: fixed<6,2>[3] close
    unary = [np.sin, np.cos, np.tan, np.arctan, np.sinh, np.cosh, np.tanh, np.arcsinh, np.exp, np.exp2, np.expm1, np.cbrt, np.sinc]
    positive = [np.sqrt, np.log, np.log2, np.log10, np.log1p, np.arccosh]
    twiddles = np.exp(-2j * np.pi * np.arange(4) / 8)
    return (
        [f(x) for f in unary],
        [f(x + 4) for f in positive],
        np.arctan2(x, 0.5),
        np.hypot(x, 2),
        np.logaddexp(x, 1),
        (x + 3) ** 1.5,
        np.linalg.norm(x),
        np.angle(twiddles),
        twiddles.imag,
        [w(6) for w in (np.hanning, np.hamming, np.blackman, np.bartlett)],
        np.logspace(0, 2, 4),
    )


def reductions(x):  # in: s3[2,3,4]
    return (
        x.sum(),
        np.sum(x, (0, 2), keepdims=True),
        x.prod(1),
        x.max(-1),
        np.amin(x, axis=0, initial=0),
        x.any(0),
        np.all(x, axis=(1, 2)),
        np.ptp(x, 1),
        x.argmax(),
        x.argmin(1, keepdims=True),
        np.count_nonzero(x, axis=2),
        x.cumsum(),
        np.cumprod(x, 1),
        x.mean(2),
        np.median(x, axis=(0, 2)),
        np.median(x, 1),
        np.quantile(x, 0.5, axis=2),
        np.maximum.accumulate(x, 2),
        np.bitwise_xor.reduce(x),
        np.bitwise_and.reduce(x, axis=None),
        np.subtract.reduce(x, 1),
        np.logical_or.reduce(x > 2, 1),
        np.add.reduceat(x, [0, 3, 1], axis=2),
        np.linalg.norm(x, 1, axis=1),
        np.apply_along_axis(lambda row: row[:2] - row.max(), 1, x),
        np.vectorize(lambda v: v if v > 0 else -2 * v)(x[0]),
    )


def sorting(x):  # in: s3[2,5]
    return np.sort(x), np.sort(x, axis=None), np.argsort(x, 0, kind="stable"), np.argsort(-x[0], stable=True)[:2], np.lexsort(x), np.partition(x[0], 2)[2]


def binning(x, w):  # in: fixed<5,4>[6] u2[6]
    edges = [-4, -0.5, 0, 0, 3]
    return (
        np.searchsorted(edges, x),
        np.searchsorted(edges, w, side="right"),
        np.searchsorted([0, 2], w),
        np.searchsorted(np.sort(w), x),
        np.digitize(x, edges),
        np.digitize(x, edges[::-1], right=True),
        np.histogram(x, 3, (-5, 2))[0],
        np.histogram(w, 3, (0, 3))[0],
        np.histogram(w, [0.5, 1, 2.5])[0],
        np.histogram(x, edges, weights=w)[0],
        np.histogram(x[w > 1], 2, (-8, 8))[0],
        *np.histogram([1, 2, 2, 5], 4),
        np.histogram2d(x, w, bins=[2, 3], range=[[-8, 8], [0, 3]])[0],
        np.bincount(w, minlength=4),
        np.bincount(w, x, 5),
        np.bincount([1, 3, 1]),
    )


def products(a, b):  # in: s3[2,3] s3[2,3,3]
    return (
        a @ b,
        a[0] @ a[1],
        a.dot(b),
        np.dot(a, 2),
        np.inner(a, b),
        np.outer(a, a[0]),
        np.vdot(a, a),
        np.tensordot(a, b, 2),
        np.tensordot(b, a, ([0, 2], [0, 1])),
        np.einsum("bii->b", b),
        einsum("bi,bij->bj", a, b),
        np.kron(a, [[1, 2], [0, -1]]),
        np.cross(a, b[0, :2]),
        np.trace(b, axis1=1, axis2=2),
        np.linalg.matrix_power(b[0], 2),
    )


def convolutions(x):  # in: s4[5]
    taps = [[1, -2], [1, 2, 4], [1, 2, 3, 4], [3, 1, 4, 1, 5, 9], [2, 7, 1, 8, 2, 8, 1]]
    slid = [f(x, t, mode) for f in (np.convolve, np.correlate) for t in taps for mode in ("full", "same", "valid")]
    return *slid, np.diff(x, 2), np.diff(x, prepend=0)


def bits(x):  # in: s9[2,3]
    octets = x.astype(np.uint8)
    return (
        np.bitwise_count(x),
        np.unpackbits(octets),
        np.unpackbits(octets, axis=0, count=11, bitorder="little"),
        np.packbits(x > 0),
        np.packbits(x & 1, axis=0, bitorder="little"),
    )


def quantizers(x):  # in: fixed<8,4>[4]
    signed = [quantize(x, 1, 1, 2, o, r) for o in ("WRAP", "SAT", "SAT_SYM", "SAT_ZERO", "WRAP_SM") for r in ROUND_MODES]
    unsigned = [quantize(x, 0, 2, -1, o, r) for o in ("wrap", "AP_SAT", "SAT_SYM", "SAT_ZERO") for r in ROUND_MODES]
    each = quantize(x, [1, 0, 1, 1], np.array([2, 1, -3, 0]), np.array([0, 3, 1, 0.0]), round_mode="RND", overflow_mode="SAT")
    return signed, unsigned, each, relu(x), relu(x, 2), relu(x, f=1, round_mode="RND"), relu(x, 1, 2), quantize(np.tanh(x), 1, 0, 5)


def wide_roots(x, y):  # in: ufixed<22,17> s9[2]
    modes = ("TRN", "RND", "RND_CONV", "RND_ZERO")
    return [quantize(np.sqrt(x), 0, 9, f, "SAT", mode) for mode in modes for f in (-1, 1, 5)], np.ceil(np.hypot(*y))


def roots_with_ties(x):  # in: u8[2]
    square = (x[0] + 0.5) ** 2 + (x[1] % 3 - 1) / 64
    return np.rint(np.sqrt(square)), np.floor(np.sqrt(square) * 2), np.ceil(np.sqrt(abs(square - 0.25 - x[0])))


def views_of_other_widths(x):  # in: s16[4]
    half = x.astype(np.int16)
    return half.view(np.uint8), half.view(np.int32), half.view(np.uint64), x.view(np.int32)


def less_common(x):  # in: s3[2,2]
    np.putmask(x, x > 0, [7, 8, 9])
    return np.ediff1d(x), np.vander(x[0], 3), np.vander(x[1], increasing=True)


def results_that_are_no_copies(x):  # in: s4[2,2]
    for same in np.diff(x, 0), x.conj(), np.linalg.matrix_power(x, 1), np.asarray(x[: x[0, 0]]):
        same *= 2
    np.einsum("ij->j", x)[0] = np.conj(x)[0] = x[np.array(0)][0] = 0
    return x.copy(order="C"), x.item(3), x.item(1, 0), np.round(np.angle(x[0, 0] + 1j, deg=True))
