"""Helpers that the kernels share."""

import numpy as np


def weights(seed: int, bits: int, *shape: int) -> np.ndarray:
    """Repeatable signed whole numbers, bell-shaped like trained weights."""
    state, values = seed, []
    for _ in range(int(np.prod(shape))):
        total = 0
        for _ in range(3):
            state = (state * 1103515245 + 12345) % 2**31
            total += (state >> 12) % 2**bits
        values.append(round(total / 3 - (2**bits - 1) / 2))
    return np.array(values).reshape(shape)


def saturate(x: np.ndarray, bits: int) -> np.ndarray:
    return np.clip(x, -(1 << bits - 1), (1 << bits - 1) - 1)


def to_bits(x: np.ndarray, width: int) -> np.ndarray:
    """The low bits of a word, least significant first."""
    return (x >> np.arange(width)) & 1


def from_bits(bits: np.ndarray) -> np.ndarray:
    return (bits * (1 << np.arange(len(bits)))).sum()


def windows(x: np.ndarray, *shape: int) -> np.ndarray:
    return np.lib.stride_tricks.sliding_window_view(x, shape)


def tree(x: np.ndarray, seed: int, depth: int, span: int, node: int = 1) -> np.ndarray:
    """The leaf of a repeatable decision tree over features from 0 to span."""
    feature, cut, leaf = weights(seed * 977 + node * 131, 8, 3)
    if depth == 0:
        return leaf // 4
    below = x[feature % len(x)] < (cut + 128) * span // 256
    return np.where(below, tree(x, seed, depth - 1, span, 2 * node), tree(x, seed, depth - 1, span, 2 * node + 1))
