"""Signal processing and radio."""

import numpy as np
from alkaid_build import quantize
from unseen_common import Array, Ports, field, fix, saturate


def mulaw_encode(x: int) -> int:
    magnitude = min(abs(x) + 33, 8191)
    segment = (magnitude >> 6).bit_length()
    return ((x < 0) << 7 | segment << 4 | field(magnitude, segment + 1, 4)) ^ 255


def dc_blocker(x: int, level: int) -> Ports:
    y = x - (level >> 8)
    return {"y": saturate(y, 12), "level": saturate(level + y, 20)}


def qam64_soft_bits(iq: Array) -> Array:
    middle = 64 - abs(iq)
    return saturate(np.array([iq, middle, 32 - abs(middle)]) >> 2, 5)


def mash_modulator(fraction: int, state: Array, carries: Array) -> Ports:
    """Third-order noise shaper of a fractional-N divider."""
    sums, carry = [], []
    for accumulator in state:
        total = accumulator + fraction
        fraction = total & 0xFFFF
        sums.append(fraction)
        carry.append(total >> 16)
    offset = sum(carry) - carries[0] - 2 * carries[1] + carries[2]
    return {"state": sums, "carries": [carry[1], carry[2], carries[1]], "offset": offset}


def quadrature_nco(phase: int, step: int) -> Ports:
    quarter = fix(np.sin((np.arange(256) + 0.5) * np.pi / 512) * 0.999, 9)
    waves = []
    for top in (phase >> 14, (phase >> 14) + 256):
        value = quarter[(~top if top & 256 else top) & 255]
        waves.append(-value if top & 512 else value)
    return {"sin": waves[0], "cos": waves[1], "phase": (phase + step) & 0xFFFFFF}


def gardner_error(early: Array, middle: Array, late: Array) -> int:
    return saturate((late - early) @ middle >> 5, 8)


def halfband_decimator(x: Array) -> Array:
    n = np.arange(len(x)) - len(x) // 2
    return quantize(x @ fix(np.sinc(n / 2) / 2 * np.hamming(len(x)), 11) / 2048, 1, 11, 0, "SAT", "RND_CONV")


def biquad_section(x: float, state: Array) -> Ports:
    """Butterworth low-pass in transposed direct form II."""
    k = np.tan(np.pi * 0.08)
    norm = 1 + np.sqrt(2) * k + k * k
    b = fix(np.array([1, 2, 1]) * k * k / norm, 12) / 4096
    a = fix(np.array([2 * (k * k - 1), 1 - np.sqrt(2) * k + k * k]) / norm, 12) / 4096
    y = quantize(b[0] * x + state[0], 1, 0, 15, "SAT", "RND")
    return {"y": y, "state": quantize(b[1:] * x - a * y + np.array([state[1], 0]), 1, 1, 18)}


def barker_despread(chips: Array) -> Ports:
    i, q = abs(chips @ np.array([1, -1, 1, 1, -1, 1, 1, 1, -1, -1, -1]))
    level = max(i, q) + (3 * min(i, q) >> 3)
    return {"level": level, "lock": level > 150}


def cfar_detect(cells: Array, scale: int) -> bool:
    """Greatest-of detector with one guard cell on each side."""
    centre = len(cells) // 2
    noise = max(cells[: centre - 1].sum(), cells[centre + 2 :].sum()) >> 3
    return cells[centre] * 4 > noise * scale


def cordic_polar(i: int, q: int) -> Ports:
    x, y, angle = (-4 * i, -4 * q, 2048) if i < 0 else (4 * i, 4 * q, 0)
    for k in range(9):
        step = round(np.arctan(2.0**-k) * 2048 / np.pi)
        x, y, angle = (
            (x - (y >> k), y + (x >> k), angle - step) if y < 0 else (x + (y >> k), y - (x >> k), angle + step)
        )
    return {"magnitude": field(x, 2, 13), "angle": angle & 4095}


def farrow_resampler(x: Array, mu: int) -> int:
    """Piecewise-parabolic interpolation between the two middle samples."""
    curve = (x[3] - x[2] - x[1] + x[0]) >> 1
    slope = x[2] - x[1] - curve
    return saturate((((curve * mu >> 6) + slope) * mu >> 6) + x[1], 12)


def fft_radix8(re: Array, im: Array) -> Ports:
    def transform(z: Array) -> Array:
        if len(z) == 1:
            return z
        turn = np.exp(-2j * np.pi * np.arange(len(z) // 2) / len(z))
        even, odd = transform(z[::2]), transform(z[1::2]) * (fix(turn.real, 8) + 1j * fix(turn.imag, 8)) / 256
        odd = np.floor(odd.real) + 1j * np.floor(odd.imag)
        return np.concatenate([even + odd, even - odd])

    bins = transform(re + 1j * im)
    return {"re": bins.real, "im": bins.imag}


def beam_steer(x: Array, w: Array) -> Array:
    """Weighted sum of three antennas' complex samples."""
    return (np.array([x[0] @ w[0] + x[1] @ w[1], x[1] @ w[0] - x[0] @ w[1]]) + 32) >> 6


def predistorter(iq: Array) -> Array:
    """Complex gain looked up by instantaneous power."""
    power = np.arange(64) / 32
    gain = (1 + 0.12 * power + 0.03 * power**2) * np.exp(0.15j * power)
    index = min(((iq >> 4) ** 2).sum() >> 7, 63)
    a, b = fix(gain.real, 9)[index], fix(gain.imag, 9)[index]
    return saturate(np.array([iq[0] * a - iq[1] * b, iq[0] * b + iq[1] * a]) >> 9, 12)
