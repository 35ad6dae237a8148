"""Helpers shared by the unseen kernels."""

import math
from typing import Any

import numpy as np

Value = Any  # A number or an array, constant or known only at run time.


def draw(seed: int, low: int, high: int, *shape: int) -> Value:
    """Seeded whole numbers from low to high inclusive."""
    values = []
    for _ in range(math.prod(shape)):
        seed = (seed * 6364136223846793005 + 1442695040888963407) % 2**64
        values.append(low + (seed >> 33) % (high - low + 1))
    return np.array(values).reshape(shape)


def weights(seed: int, limit: int, *shape: int) -> Value:
    """Seeded weights within the limit, more often small than large."""
    return draw(seed, 0, limit, *shape) - draw(seed + 1000, 0, limit, *shape)


def fixed(x: Value, bits: int) -> Value:
    return np.round(x * 2**bits).astype(np.int64)


def saturate(x: Value, bits: int) -> Value:
    return np.clip(x, -(1 << bits - 1), (1 << bits - 1) - 1)


def field(x: Value, low: int, width: int = 1) -> Value:
    return x >> low & (1 << width) - 1


def signed(x: Value, bits: int) -> Value:
    return field(x, 0, bits - 1) - (field(x, bits - 1) << bits - 1)


def pack(items: Value, width: int = 1) -> Value:
    """One word of the items, the first lowest."""
    return sum(int(v) << width * i for i, v in enumerate(items))


def rotate(x: Value, left: int, width: int) -> Value:
    return field(x, 0, width - left) << left | x >> width - left
