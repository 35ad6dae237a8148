"""Signal processing and communications."""

import numpy as np
from alkaid_build import quantize
from common import saturate


def complex_mixer(a: np.ndarray, b: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    real = a[0] * b[0] - a[1] * b[1]
    return real >> 4, (a[0] * b[1] + a[1] * b[0]) >> 4


def quadrature_oscillator(phase: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    angle = phase * (2 * np.pi / 1024)
    return np.round(511 * np.cos(angle)), np.round(511 * np.sin(angle))


def radix4_butterfly(re: np.ndarray, im: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    rotation = np.array([1, -1j, -1, 1j])[np.outer(np.arange(4), np.arange(4)) % 4]
    y = rotation @ (re + 1j * im)
    return y.real, y.imag


def gardner_detector(early: np.ndarray, middle: np.ndarray, late: np.ndarray) -> np.ndarray:
    error = ((late - early) * middle).sum()
    return saturate(error >> 3, 12)


def costas_error(i: np.ndarray, q: np.ndarray) -> np.ndarray:
    error = np.where(i >= 0, q, -q) - np.where(q >= 0, i, -i)
    return error >> 1


def sign_lms_update(w: np.ndarray, x: np.ndarray, error: np.ndarray) -> np.ndarray:
    step = np.where(error < 0, -x, x) >> 2
    return saturate(w + step, 10)


def despreader(chips: np.ndarray, code: np.ndarray) -> np.ndarray:
    aligned = np.where(code == 1, -chips, chips)
    return aligned.sum()


def farrow_interpolator(x: np.ndarray, mu: np.ndarray) -> np.ndarray:
    curve = (x[0] - x[1] - x[2] + x[3]) >> 1
    slope = x[2] - x[1] - curve
    return x[1] + (((curve * mu >> 4) + slope) * mu >> 4)


def power_in_db(x: np.ndarray) -> np.ndarray:
    power = (x * x).sum() >> 4
    whole = (power >= 2 << np.arange(15)).sum()
    return 3 * whole + np.array([0, 1, 2, 2])[(power << 2 >> whole) & 3]


def hann_window(x: np.ndarray) -> np.ndarray:
    taper = np.round(255 * np.hanning(len(x) + 2)[1:-1])
    return quantize(x * taper / 256, 1, 9, 0, "WRAP", "RND_CONV")


def dc_blocker(x: np.ndarray, previous: np.ndarray, y: np.ndarray) -> np.ndarray:
    leak = y - (y >> 6)
    return x - previous + leak
