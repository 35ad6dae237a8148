"""Filters over one block of samples."""

import numpy as np
from alkaid_build import quantize
from numpy.lib.stride_tricks import sliding_window_view


def windowed_sinc(taps: int, cutoff: float, bits: int = 9) -> np.ndarray:
    n = np.arange(taps) - (taps - 1) / 2
    h = np.sinc(2 * cutoff * n) * np.hamming(taps)
    return np.round(h / h.sum() * 2**bits) / 2**bits


def lowpass(x: np.ndarray, taps: int = 9, cutoff: float = 0.2) -> np.ndarray:
    y = np.convolve(x, windowed_sinc(taps, cutoff), mode="valid")
    return quantize(y, 1, 11, 0, overflow_mode="SAT", round_mode="RND_CONV")


def biquad(x: np.ndarray, state: np.ndarray) -> dict[str, np.ndarray]:
    """A second-order section in direct form I; the caller keeps the state between blocks."""
    b, a = np.array([17, 34, 17]) / 256, np.array([-293, 106]) / 256
    x1, x2, y1, y2 = state
    out = []
    for sample in x:
        acc = b[0] * sample + b[1] * x1 + b[2] * x2 - a[0] * y1 - a[1] * y2
        y = quantize(acc, 1, 9, 0, overflow_mode="SAT", round_mode="RND")
        x1, x2, y1, y2 = sample, x1, y, y1
        out.append(y)
    return {"y": np.array(out), "next_state": np.array([x1, x2, y1, y2])}


def cic_decimator(x: np.ndarray, rate: int = 4, order: int = 2) -> np.ndarray:
    for _ in range(order):
        x = np.cumsum(x)
    return np.diff(x[rate - 1 :: rate], n=order) >> (order * int(np.log2(rate)))


def moving_average(x: np.ndarray, window: int = 5) -> np.ndarray:
    return np.round(sliding_window_view(x, window).mean(axis=-1))


def barker_correlator(x: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    code = np.array([1, 1, 1, -1, -1, 1, -1])
    match = np.abs(np.correlate(x, code, mode="valid"))
    return np.argmax(match, keepdims=True), match.max(keepdims=True)


def mu_law(x: np.ndarray, mu: int = 255) -> np.ndarray:
    compressed = np.sign(x) * np.log1p(mu * np.abs(x)) / np.log1p(mu)
    return np.clip(np.round(compressed * 127), -127, 127)
