"""Kernels of any size, in the three ways that people write large ones."""

import numpy as np


def loop(x: np.ndarray, operations: int) -> np.ndarray:
    """One long chain of scalar steps."""
    total: np.ndarray = x[0]
    for step in range(operations // 4):
        total = np.maximum(total - x[step % 7], x[step % 5] ^ x[step % 11 + 1]) & 0xFFF
    return total


def arrays(x: np.ndarray) -> np.ndarray:
    """Seven operations an element."""
    rise = np.maximum(x[1:] - x[:-1], 0)
    return np.sum(np.minimum(rise * 3 + x[1:], 500) >> 1, keepdims=True)


def stencil(x: np.ndarray) -> np.ndarray:
    """Eighteen operations a pixel, all of them linear."""
    weights, n = np.array([[1, 3, 1], [3, 7, 3], [1, 3, 1]]), len(x) - 2
    total = np.zeros((n, n), dtype=int)
    for i, j in np.ndindex(3, 3):
        total += weights[i, j] * x[i : i + n, j : j + n]
    return total >> 4
