"""Small circuits that between them use every kind of cell, alone and in combination."""

import numpy as np
from alkaid_build import quantize, relu


def noise(count: int, limit: int, seed: int) -> np.ndarray:
    """Repeatable whole numbers from 0 to limit - 1."""
    values = []
    for _ in range(count):
        seed = (seed * 1103515245 + 12345) % 2**31
        values.append(seed // 2**8 % limit)
    return np.array(values)


def weights(rows: int, columns: int, limit: int, seed: int) -> np.ndarray:
    return (noise(rows * columns, 2 * limit + 1, seed) - limit).reshape(rows, columns)


def add(x: np.ndarray) -> np.ndarray:
    return x[0] + x[1]


def subtract(x: np.ndarray) -> np.ndarray:
    return x[0] - x[1]


def total(x: np.ndarray) -> np.ndarray:
    return x.sum(axis=0)


def running_total(x: np.ndarray) -> np.ndarray:
    return np.cumsum(x)


def matrix(x: np.ndarray, columns: int, limit: int) -> np.ndarray:
    return x @ weights(len(x), columns, limit, columns + limit)


def network(x: np.ndarray, width: int, bits: int, overflow: str) -> np.ndarray:
    for layer in range(2):
        sums = x @ weights(len(x), width, 5, layer + bits) + noise(width, 40, layer)
        x = quantize(relu(sums) / 8, 0, bits, 0, overflow_mode=overflow, round_mode="RND")
    return x


def product(x: np.ndarray) -> np.ndarray:
    return x[0] * x[1]


def dot(x: np.ndarray) -> np.ndarray:
    return (x[0] * x[1]).sum()


def energy(x: np.ndarray) -> np.ndarray:
    return ((x[0] - x[1]) ** 2).sum()


def polynomial(x: np.ndarray) -> np.ndarray:
    return ((x[0] * x[1] >> 4) + x[2]) * x[0] >> 5


def compare(x: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    return x[0] < x[1], x[0] == x[2]


def thresholds(x: np.ndarray, limit: int) -> np.ndarray:
    return (x[:, None] > noise(4 * len(x), limit, 7).reshape(-1, 4)).sum(axis=0)


def largest(x: np.ndarray) -> tuple[np.ndarray, np.intp]:
    return x.max(), x.argmax()


def order(x: np.ndarray) -> np.ndarray:
    return np.sort(x)


def distance(x: np.ndarray) -> np.ndarray:
    return np.abs(x[0] - x[1]).max() + np.abs(x[0]).sum()


def saturate(x: np.ndarray, limit: int) -> np.ndarray:
    return np.clip(3 * x[0] - x[1], -limit, limit)


def select(x: np.ndarray, index: np.ndarray) -> np.ndarray:
    return x[index]


def shift(x: np.ndarray, places: np.ndarray) -> np.ndarray:
    return (x[0] << places) ^ (x[1] >> places)


def gated_total(x: np.ndarray) -> np.ndarray:
    return np.where(x[0] > x[1], x[2], 0).sum()


def branches(x: np.ndarray) -> np.ndarray:
    cuts, leaves = noise(3 * len(x), 250, 3).reshape(3, -1), noise(4 * len(x), 60, 4).reshape(4, -1)
    left = np.where(np.roll(x, 1) < cuts[1], leaves[0], leaves[1])
    right = np.where(np.roll(x, 2) < cuts[2], leaves[2], leaves[3])
    return np.where(x < cuts[0], left, right).sum()


def gates(x: np.ndarray, rounds: int) -> np.ndarray:
    for step in range(1, rounds + 1):
        x = x ^ (np.roll(x, step) & (np.roll(x, -step) >> 1 | np.roll(x, 2 * step + 1)))
    return x


def parity(x: np.ndarray) -> np.ndarray:
    for step in (1, 3, 4):
        x = x ^ (np.roll(x, step) >> step) ^ np.roll(x, -1)
    return x


def remainders(x: np.ndarray, steps: int) -> np.ndarray:
    rest = x[0]
    for step in range(steps):
        rest = np.where(rest >= x[1] >> step, rest - (x[1] >> step), rest)
    return rest


def steer(x: np.ndarray, steps: int) -> tuple[np.ndarray, np.ndarray]:
    a, b = x[0], x[1]
    for step in range(steps):
        a, b = np.where(b < 0, a + x[2], a - x[2]), np.where(a < 0, b + 37 * step, b - (a >> 2))
    return a, b


def divide(x: np.ndarray) -> np.ndarray:
    return x[0] // (x[1] + 1)


def random_table(x: np.ndarray, entries: int) -> np.ndarray:
    return noise(entries, 64, entries)[x]


def smooth_table(x: np.ndarray, bits: int) -> np.ndarray:
    return quantize(np.tanh(x), 1, 0, bits, overflow_mode="SAT")


def tables_and_sums(x: np.ndarray) -> np.ndarray:
    return quantize(np.cos(x[0] + x[1]), 1, 1, 5).sum()


def windows(x: np.ndarray, limit: int) -> np.ndarray:
    near = (np.abs(x[0] - x[0, 0]) < limit) & (x[1] >= np.roll(x[1], 1))
    return np.where(near, x[0] + x[1], 0).max()


def smallest_sums(x: np.ndarray) -> np.ndarray:
    best = np.minimum(x[0] + x[1], np.roll(x[0], 1) + x[2])
    return best - best.min()


def peaks(x: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    found = (x > np.roll(x, 1)) & (x >= np.roll(x, -1))
    return np.where(found, x, 0), found.sum()


def votes(x: np.ndarray) -> np.ndarray:
    count = x + np.roll(x, 1) + np.roll(x, 2) + np.roll(x, 5) + np.roll(x, -3)
    return (count == 2) | (count > 3)


def first_set(x: np.ndarray, values: np.ndarray) -> np.ndarray:
    return values[x.argmax()] * 5 + 3


def scaled(x: np.ndarray) -> np.ndarray:
    gain = quantize(8 / (x[0] + 1), 0, 4, 4)
    return quantize(x[1] * gain, 0, 6, 0, overflow_mode="SAT", round_mode="RND_CONV")
