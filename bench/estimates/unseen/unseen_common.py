"""Helpers that the kernels share."""

from collections.abc import Iterable
from typing import Any

import numpy as np

Array = np.ndarray
Ports = tuple[Any, ...]


def draw(seed: int, low: int, high: int, *shape: int) -> Array:
    """Whole numbers from low to high inclusive, from a linear congruential generator."""
    values = []
    for _ in range(int(np.prod(shape))):
        seed = (seed * 6364136223846793005 + 1442695040888963407) % 2**64
        values.append(low + (seed >> 33) % (high - low + 1))
    return np.array(values).reshape(shape)


def fixed(values: Any, bits: int) -> Array:
    return np.round(np.asarray(values) * 2**bits).astype(np.int64)


def saturate(x: Any, bits: int) -> Any:
    return np.clip(x, -(1 << bits - 1), (1 << bits - 1) - 1)


def field(word: Any, low: Any, width: int = 1) -> Any:
    return word >> low & (1 << width) - 1


def signed(word: Any, width: int) -> Any:
    return (field(word, 0, width) ^ 1 << width - 1) - (1 << width - 1)


def pack(items: Iterable[Any], width: int = 1) -> Any:
    """One word of the items, the first in the lowest bits."""
    return sum(int(item) << width * i for i, item in enumerate(items))


def parity(word: Any) -> Any:
    return int(word).bit_count() & 1


def rotate(word: Any, by: Any, width: int) -> Any:
    return (word << by | word >> width - by) & (1 << width) - 1
