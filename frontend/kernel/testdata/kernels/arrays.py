"""Shapes, indexing, views and dtypes."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view


def basic_indexing(x):  # in: s4[3,4,2]
    return x[1], x[-1, ::-1], x[..., 0], x[None, :, 1:3, None], x[::2, -2::-2], x[0, 1, 1], x[:, 5:-9:-1], x[1][2][0], x[-9:9]


def fancy_indexing(x):  # in: s4[3,4,2]
    keep = np.array([True, False, True])
    return x[[0, 2]], x[:, [1, 1], [0, 1]], x[[0, 1], :, [1, 0]], x[0, :, [1, 0]], x[keep, 1:], x[np.ix_([0, 2], [1, 3])], x[..., [[0], [1]]]


def run_time_indexing(x, i):  # in: s4[4,4] s3[4]
    lut = np.arange(8) ** 2
    return x[i], x[:, i[0]], x[np.arange(4), i], x[i, i[::-1]], lut[i], x[i[0], i[1]], x[1:, i], x.ravel()[(i[0] & 3) + np.arange(3)]


def assignment(x, i):  # in: s4[4,4] s3[3]
    a, b, c, d = x.copy(), x.copy(), x.copy(), np.zeros(4, int)
    a[1:, ::2] = x[0, :2]
    a[[0, 0], [1, 2]] += 3
    a[0] = 2.9
    b[i] = x[:3]
    b[:, i[0]] = -1
    c[i, i[::-1]] = [1, 2, 3]
    c[:, [3, 1]] = x[:, :2]
    d[i] += 1
    np.add.at(d, i, x[0, :3])
    np.maximum.at(d, i, 2)
    return a, b, c, d


def views_alias(x):  # in: s4[4,4]
    row, column, flat, t = x[1], x[:, 2].reshape(2, 2), x.ravel(), x.T
    row += 1
    column[1] = 7
    flat[::5] *= 2
    t[0, 1:] = t[0, :-1]
    copied = x.T.reshape(-1)
    copied[0] = 99
    x.flatten()[1] = 99
    np.asarray(x)[3, 0] = -3
    np.array(x)[3, 1] = 99
    x.flat[2] = 5
    for r in x:
        r[3] -= 1
    np.negative(x[0], out=x[2])
    x[1].sort()
    np.fill_diagonal(x[1:], 4)
    return x, row, copied


def masks(x):  # in: s4[3,4]
    a, b, c, m = x.copy(), x.copy(), x.copy(), x > 0
    a[a < 0] = 0
    b[m] += 2
    b[~m] = -x[~m] * 2
    b[x == 1] = np.abs(x[x == 1] - 9)
    c[x[:, 0] > 0] = [1, 2, 3, 4]
    c[:, x[0] > 0] = 7
    return a, b, c, x[m].sum(), len(x[m]), x[m].size, (x[m] ** 2).sum(), x[x[:, 0] > 0].sum(axis=0), np.max(x[m], initial=-1), x[m].any()


def selections(x):  # in: u3[6]
    return x[x > 2].min(), np.floor(x[x > 2].mean()), np.flatnonzero(x > 2)[0], np.where(x > 2)[0][-1], np.sum(x, where=x < 4)


def reshaping(x):  # in: s4[2,3,2]
    return (
        x.reshape(-1, 4),
        x.reshape((3, 4), order="F"),
        x.transpose(1, 0, 2),
        np.transpose(x),
        np.swapaxes(x, 0, 2),
        np.moveaxis(x, [0, 1], [-1, 0]),
        np.expand_dims(x, (0, 2)),
        np.squeeze(x[:1, :, :1]),
        np.broadcast_to(x[0, 0], (2, 2)),
        np.flip(x, 1),
        np.flip(x),
        np.rot90(x, 3),
        np.atleast_2d(x[0, 0]),
        np.atleast_3d(x[0]),
        x.ravel("F"),
        np.diagonal(x, 1),
        np.diag(x[0, 0], -1),
        np.diag(x[0]),
        np.tril(x[0]),
        np.triu(x[0], 1),
        [x.ndim, x.size, len(x), *x.shape, np.size(x, 1)],
        x.tolist(),
    )


def joining(x, y):  # in: s4[2,3] fixed<4,2>[3]
    return (
        np.concatenate([x, y[None]]),
        np.concatenate((x, x), axis=None),
        np.stack([y, x[0]], -1),
        np.vstack([x, y]),
        np.hstack([y, 1, x[0]]),
        np.hstack([x, x]),
        np.dstack([x, x]),
        np.column_stack([y, x.T]),
        np.block([[x, x], [y, y]]),
        np.append(x, 4),
        np.insert(x, 1, [8, 9], axis=1),
        np.insert(y, 3, 1),
        np.delete(x, [0, 2], axis=1),
        np.r_[y, 0:3, 5],
        np.c_[y, y],
        np.split(x, 3, axis=1),
        np.array_split(y, 2)[0],
        np.split(x.ravel(), [1, -1])[1],
        np.hsplit(x, 3)[2],
    )


def rearranging(x, n):  # in: s4[3,4] s4
    return (
        np.roll(x, 5),
        np.roll(x, (1, -1), (0, 1)),
        np.roll(x[:, 0], n),
        np.roll(x, n, axis=1),
        np.tile(x, 2),
        np.tile(x[0], (2, 1, 2)),
        np.repeat(x, [1, 0, 2], axis=0),
        x.repeat(2),
        np.resize(x, (5, 3)),
        sliding_window_view(x, (2, 3)),
        sliding_window_view(x, 2, axis=0),
        np.pad(x, ((1, 0), (2, 1)), constant_values=(5, n)),
        *(np.pad(x, (5, 7), mode) for mode in ("edge", "reflect", "symmetric", "wrap", "maximum")),
    )


def taking(x, i):  # in: s4[3,4] u2[3,2]
    y, z = x.copy(), x.copy()
    np.put_along_axis(y, i, 9, axis=1)
    np.put(z, i[0], [7, 8])
    np.copyto(z, 0, where=x < -3)
    return (
        np.take(x, i, axis=1),
        x.take(i * 5, mode="clip"),
        np.take(x[0], i + 3, mode="wrap"),
        np.take_along_axis(x, i, 1),
        np.choose(i[:, 0], [x[:, 0], 5, x[:, 1], -1]),
        np.select([x < 0, x > 3], [-x, 1], 7),
        np.piecewise(x, [x < 0, x > 4], [lambda v: -v, 3, lambda v: v * 0.5]),
        np.extract(x > 0, x).sum(),
        np.unravel_index(x.argmax(), x.shape),
        np.ravel_multi_index((i[0, 0], i[0, 1]), (4, 4)),
        y,
        z,
    )


def constructors():  # in: float
    return (
        np.arange(5),
        np.arange(1, 2, 0.1),
        np.arange(10, 0, -3, dtype=np.uint8),
        np.linspace(-1, 2.3, 7),
        np.linspace(0, 1, 7, endpoint=False),
        np.linspace(-5, 5, 4, dtype=int),
        np.eye(2, 3, 1),
        np.identity(2),
        np.tri(3, k=-1),
        np.full((2,), 1.5),
        np.full_like([1, 2], 2.5),
        np.ones_like([0.5]),
        np.meshgrid([1, 2, 3], [4, 5]),
        np.meshgrid([1, 2, 3], [4, 5], indexing="ij"),
        np.indices((2, 3)),
        np.mgrid[-1:2, :2],
        np.ogrid[:2, :3][0],
        np.fromfunction(lambda i, j: i - j, (2, 2)),
        np.fromiter((i * i for i in range(3)), int),
        list(np.ndindex(2, 2)),
        np.triu_indices(3, 1),
        np.unique([3, 1, 3]),
        np.argwhere(np.eye(2)),
        [np.iinfo(np.int16).min, np.iinfo("uint8").max, np.finfo(np.float32).eps],
    )


def sized_integers(x):  # in: s10[4]
    a, b = x.astype(np.uint8), x.astype("int8")
    total = np.zeros(4, dtype=np.int16)
    total += x.astype(np.int16) * 100
    total[0] = np.int16(x[1]) * np.int16(x[2])
    return (
        a + 200,
        a - a[::-1],
        a * a,
        -a,
        ~a,
        ~b,
        a << 3,
        a >> 1,
        a + b,
        abs(b),
        b // -1,
        a.sum(),
        a.sum(dtype=np.uint8),
        a @ a,
        np.cumsum(b),
        a[0] + a[1],
        a[0] + x[0],
        int(a[0]) + 255,
        a > 300,
        a.view(np.int8),
        x.astype(np.uint32) * 0x9E3779B1,
        x.astype(np.uint64) * 3 >> 60,
        np.clip(a, -5, 300),
        np.diff(a),
        np.where(x > 0, a, 7) + 250,
        np.floor(a.mean()),
        total,
        [a.dtype == np.uint8, x.dtype == int, (a + b).dtype.itemsize, np.issubdtype(a.dtype, np.integer)],
    )


def bools(x):  # in: s3[4]
    p, q = x > 0, x % 2 == 0
    return p + q, p * q, p ^ q, ~p, p.sum(), p + 1, p @ q, p.astype(int) - q, np.diff(p), np.maximum(p, q), p[0] + q[0], bool(p[0]) + bool(q[0])


def float32(x):  # in: fixed<8,4>[3] float
    y = x.astype(np.float32)
    return y * 0.1, y / 3 + y, (y * np.float64(0.1)).astype(np.float32), y * 0.1 < 0.3, np.sqrt(np.abs(y))


def truncation(x):  # in: fixed<8,4>[3]
    out = np.zeros(3, dtype=int)
    out[:] = x
    out[1] = x[0] * 1.5
    return out, x.astype(int), x.astype(bool), np.array([x[0], 1], dtype=np.int32)


def complex_values(x):  # in: s4[4]
    z = x[:2] + 1j * x[2:]
    w = np.zeros(2, dtype=complex)
    w[0] = z[1] * (2 - 1j)
    w[1:] += z.conj()[:1] ** 2
    w.imag[0] += 1
    s = np.concatenate([z, w]).sum() / 2 + z @ z + complex(x[0], 1)
    return w.real, w.imag, s.real, s.imag, np.floor(np.abs(z)), z == 1j, (z / (1 + 1j)).real


def memory_order(x):  # in: s4[2,3]
    results = [x.T + 1, x.T.copy(), np.copy(x.T), np.array(x.T), np.zeros_like(x.T), x.T.astype(float), x.T + x.reshape(3, 2)]
    for y in results:
        y.reshape(-1)[1] = 99
    return results


def no_dimensions(x):  # in: s4[3]
    total, scale = np.array(0), np.ones(())
    alias = total
    total += x[0]
    total[...] = total + 1
    if x[1] > 0:
        scale = scale * 2
    return alias, scale, x[np.array(1)], np.square(x > 0) + (x > 0)
