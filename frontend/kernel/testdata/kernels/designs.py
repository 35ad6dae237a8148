"""Whole kernels of the kinds that users bring."""

import math

import numpy as np
from alkaid_build import quantize


def composed(x):  # in: u8[16,4]
    a = np.maximum(x, 0)
    b = x[:, 1::2].T
    c = np.round(np.sin(b) * np.pi)
    d = np.repeat(c, 2, axis=0) * 3 + 4
    e = np.max(np.stack([d, -d * 2], axis=0), axis=0)
    h = np.sum(np.einsum("ij,kj->ik", c, d), axis=0)
    j = h[np.argsort(h)[:2]].ravel()
    return j[None] + (c @ e.T)[..., None] + a[-2::-4, :2]


def crc16(data):  # in: u8[3]
    crc = np.uint16(0xFFFF)
    for byte in data.astype(np.uint16):
        crc ^= byte << 8
        for _ in range(8):
            crc = (crc << 1) ^ 0x1021 if crc & 0x8000 else crc << 1
    return crc


def cordic(angle):  # in: s10
    x, y, z = round(0.60725 * 512), 0, angle
    for i in range(8):
        step = round(math.atan(2.0**-i) * 512)
        if z >= 0:
            x, y, z = x - (y >> i), y + (x >> i), z - step
        else:
            x, y, z = x + (y >> i), y - (x >> i), z + step
    return x, y


def _fft(x):
    n = len(x)
    if n == 1:
        return x
    even, odd = _fft(x[::2]), _fft(x[1::2])
    twiddles = np.round(np.exp(-2j * np.pi * np.arange(n // 2) / n) * 64) / 64
    return np.concatenate([even + twiddles * odd, even - twiddles * odd])


def fft(x):  # in: s6[8]
    spectrum = _fft(x.astype(complex))
    return spectrum.real, spectrum.imag


def softmax(x):  # in: fixed<5,3>[3]
    e = quantize(np.exp(x - x.max()), 0, 1, 6, round_mode="RND")
    return quantize(e * quantize(1 / e.sum(), 0, 1, 6), 0, 1, 6)


def sobel(image):  # in: u4[4,4]
    kernel = np.array([[-1, 0, 1], [-2, 0, 2], [-1, 0, 1]])
    windows = np.lib.stride_tricks.sliding_window_view(np.pad(image, 1, mode="edge"), (3, 3))
    return np.clip(abs((windows * kernel).sum(axis=(2, 3))) + abs(np.tensordot(windows, kernel.T)), 0, 63)


def nearest_centre(points):  # in: s5[3,2]
    centres = np.array([[0, 0], [8, 8], [-8, 4]])
    labels = ((points[:, None] - centres) ** 2).sum(-1).argmin(1)
    return labels, centres[labels], np.eye(3, dtype=int)[labels].sum(0)


def centroid(charge):  # in: u4[6]
    total = charge.sum()
    if total == 0:
        return 0.0
    return quantize((charge * np.arange(6)).sum() / total, 0, 3, 3)


def square_root(n):  # in: u10
    root, bit = 0, 1 << 8
    while bit:
        if n >= root + bit:
            n -= root + bit
            root = (root >> 1) + bit
        else:
            root >>= 1
        bit >>= 2
    return root


def compact(x):  # in: u2[5]
    out, n = np.zeros(5, dtype=int), 0
    for v in x:
        if v:
            out[n] = v
            n += 1
    return out, n


def guarded_lookup(x, i):  # in: s4[3] u3 lowered
    return x[i] if i < len(x) else -1
