"""Helpers that the kernels share."""

from typing import Any

import numpy as np

Array = np.ndarray
Ports = dict[str, Any]


def draw(seed: int, low: int, high: int, *shape: int) -> Array:
    """Uniform whole numbers from low to high, both included."""
    values = []
    for _ in range(int(np.prod(shape))):
        seed = (seed * 6364136223846793005 + 1442695040888963407) % 2**64
        values.append(low + (seed >> 33) % (high - low + 1))
    return np.array(values).reshape(shape)


def weights(seed: int, bits: int, *shape: int, keep: int = 100) -> Array:
    """Bell-shaped signed weights, pruned to `keep` per cent."""
    half = 2 ** (bits - 2)
    return draw(seed, -half, half, 2, *shape).sum(axis=0) * (draw(seed + 1000, 0, 99, *shape) < keep)


def fix(x: Any, bits: int) -> Array:
    return np.round(np.asarray(x) * 2**bits).astype(np.int64)


def saturate(x: Any, bits: int) -> Any:
    return np.clip(x, -(2 ** (bits - 1)), 2 ** (bits - 1) - 1)


def signed(x: Any, bits: int) -> Any:
    return ((x + 2 ** (bits - 1)) & (2**bits - 1)) - 2 ** (bits - 1)


def field(x: Any, low: int, bits: int) -> Any:
    return (x >> low) & (2**bits - 1)


def unpack(x: Any, count: int, bits: int = 1) -> Array:
    return np.array([field(x, i * bits, bits) for i in range(count)])


def pack(parts: Any, bits: int = 1) -> Any:
    word = 0
    for i, part in enumerate(parts):
        word |= part << (i * bits)
    return word


def rotl(x: Any, by: int, bits: int) -> Any:
    return (field(x, 0, bits - by) << by) | (x >> (bits - by))


def parity(x: Any) -> Any:
    return x.bit_count() & 1
