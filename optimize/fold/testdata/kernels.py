"""Kernels that repeat hardware, written in the many ways that people write them."""

import numpy as np
from alkaid_build import quantize, relu
from numpy.lib.stride_tricks import sliding_window_view


def weights(*shape, seed=1):
    i = np.arange(int(np.prod(shape))) + seed * 17
    return ((i * i * 7 + i * 29 + i * i * i // 5) % 61 - 30).reshape(shape)


def layer(x, outputs, seed):
    return quantize(relu(x @ weights(x.shape[-1], outputs, seed=seed) + weights(outputs)) / 64, 0, 6, 0, "SAT", "RND")


def conv2d(x, filters, stride=1, pad=1, seed=1):
    windows = sliding_window_view(np.pad(x, ((pad, pad), (pad, pad), (0, 0))), (3, 3), axis=(0, 1))[::stride, ::stride]
    return layer(windows.reshape(windows.shape[0], windows.shape[1], -1), filters, seed)


def pool(x):
    return x.reshape(x.shape[0] // 2, 2, x.shape[1] // 2, 2, -1).max(axis=(1, 3))


def particles(x):
    return layer(layer(layer(x, 8, 1), 6, 2).sum(axis=0) / 16, 2, 3)


def particles_in_a_loop(x):
    total = 0
    for particle in x:
        total = total + layer(layer(particle, 8, 1), 6, 2)
    return total


def particles_max(x):
    return layer(layer(x, 8, 1), 6, 2).max(axis=0)


def particles_with_context(x):
    h = layer(x, 6, 1)
    return layer(h - (h.sum(axis=0) // 16), 4, 2)


def same_convolutions(x):
    return conv2d(conv2d(x, 3), 2, seed=2)


def valid_convolutions(x):
    return conv2d(conv2d(x, 3, pad=0), 2, pad=0, seed=2)


def strided_convolutions(x):
    return conv2d(conv2d(conv2d(x, 3), 3, stride=2, seed=2), 2, seed=3)


def pooled_convolutions(x):
    return conv2d(pool(conv2d(x, 3)), 3, seed=2).sum(axis=(0, 1))


def residual(x):
    h = conv2d(conv2d(x, 2), 2, stride=2, seed=4)
    return h + conv2d(conv2d(h, 2, seed=2), 2, seed=3)


def shifted_slices(x):
    padded, w, total = np.pad(x, 1), weights(3, 3), 0
    for i in range(3):
        for j in range(3):
            total = total + w[i, j] * padded[i : i + x.shape[0], j : j + x.shape[1]]
    return np.clip(total >> 5, 0, 255)


def scalar_loops(x):
    w = weights(7)
    return np.array([sum(w[k] * x[i - k] for k in range(7) if i >= k) for i in range(len(x))])


def bounds_checks(x):
    w, y = weights(3, 3), []
    for row, column in np.ndindex(x.shape):
        total = 0
        for i, j in np.ndindex(3, 3):
            if 0 < row + i <= x.shape[0] and 0 < column + j <= x.shape[1]:
                total += w[i, j] * x[row + i - 1, column + j - 1]
        y.append(max(total, 0) >> 4)
    return np.array(y)


def sobel(x):
    windows = sliding_window_view(np.pad(x, 1, mode="edge"), (3, 3))
    k = np.array([[1, 0, -1], [2, 0, -2], [1, 0, -1]])
    return abs((windows * k).sum(axis=(2, 3))) + abs((windows * k.T).sum(axis=(2, 3)))


def median(x):
    return np.sort(sliding_window_view(x, (3, 3)).reshape(-1, 9), axis=1)[:, 4]


def filters(x):
    return np.convolve(np.convolve(x, weights(9), "same") >> 6, weights(5, seed=2), "full")[::2]


def padded_pool(x):
    padded = np.pad(conv2d(x, 2), ((1, 1), (1, 1), (0, 0)), constant_values=-np.inf)
    return sliding_window_view(padded, (3, 3), axis=(0, 1)).max(axis=(3, 4))


def tables(x):
    return quantize(np.tanh(x / 50) * np.cos(x / 9), 1, 1, 9, "SAT", "RND")


def one_rounded_product(x):
    """The last product has a float constant where the others have a value, and so it rounds."""
    factors = [*x[1:], 0.7]
    return np.array([np.floor(a * 10 * b) for a, b in zip(x, factors, strict=True)])


def products(x):
    return x @ x.T


def attention(x):
    q, k = layer(x, 3, 1), layer(x, 3, 2)
    return quantize(q @ k.T / 256, 0, 5, 0, "SAT") @ x


def recurrent(x):
    h = np.zeros(6)
    for row in x:
        h = layer(np.concatenate([row, h]), 6, 1)
    return h


def running_energy(x):
    return np.cumsum(x * x)


def quantisers_by_position(x):
    bits = np.arange(x.shape[0] * 8).reshape(-1, 8) * 7 % 5
    return quantize(x @ weights(4, 8) / 16 + 0.25, 1, 3 + bits, bits - 1, "WRAP", "RND") @ weights(8, 4, seed=2)


def cordic(x):
    a, b = x[:, 0], x[:, 1]
    for i in range(5):
        a, b = np.where(b < 0, a - (b >> i), a + (b >> i)), np.where(b < 0, b + (a >> i), b - (a >> i))
    return a


def nothing_repeats(x):
    return layer(layer(x, 5, 1), 3, 2)


def only_wires(x):
    return x[::-1]


def every_step(x):
    y, steps = 0, []
    for v in x:
        y = np.clip((y * 3 + v * 5) >> 2, -128, 127)
        steps.append(y)
    return np.array(steps)
