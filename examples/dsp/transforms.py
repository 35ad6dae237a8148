"""Transforms and rotations."""

import math

import numpy as np
from alkaid_build import quantize


def fft(re: np.ndarray, im: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Radix-2 decimation in time, with twiddles of seven fraction bits."""
    n = len(re)
    if n == 1:
        return re, im
    even_re, even_im = fft(re[::2], im[::2])
    odd_re, odd_im = fft(re[1::2], im[1::2])
    twiddle = np.exp(-2j * np.pi * np.arange(n // 2) / n)
    c, s = np.round(twiddle.real * 128) / 128, np.round(twiddle.imag * 128) / 128
    t_re, t_im = np.floor(odd_re * c - odd_im * s), np.floor(odd_re * s + odd_im * c)
    return np.concatenate([even_re + t_re, even_re - t_re]), np.concatenate([even_im + t_im, even_im - t_im])


def walsh_hadamard(x: np.ndarray) -> np.ndarray:
    x = x.copy()
    half = 1
    while half < len(x):
        for start in range(0, len(x), 2 * half):
            for i in range(start, start + half):
                x[i], x[i + half] = x[i] + x[i + half], x[i] - x[i + half]
        half *= 2
    return x


def cordic_rotate(angle: np.ndarray, steps: int = 10) -> tuple[np.ndarray, np.ndarray]:
    """Cosine and sine, times 1024, of an angle in 1/512 radian."""
    gain = math.prod(math.sqrt(1 + 4.0**-i) for i in range(steps))
    x, y, z = np.array(round(1024 / gain)), np.array(0), angle
    for i in range(steps):
        turn = round(512 * math.atan(2.0**-i))
        if z >= 0:
            x, y, z = x - (y >> i), y + (x >> i), z - turn
        else:
            x, y, z = x + (y >> i), y - (x >> i), z + turn
    return x, y


def cordic_polar(x: np.ndarray, y: np.ndarray, steps: int = 8) -> dict[str, np.ndarray]:
    angle = np.where(x < 0, np.where(y < 0, -128, 128), 0)
    x, y = np.abs(x), np.where(x < 0, -y, y)
    for i, turn in enumerate(np.round(np.arctan(0.5 ** np.arange(steps)) * 128 / np.pi).astype(int)):
        direction = np.where(y < 0, -1, 1)
        x, y, angle = x + direction * (y >> i), y - direction * (x >> i), angle + direction * turn
    return {"magnitude": np.floor(x * 0.6073), "angle": angle}


def mixer(sample: np.ndarray, phase: np.ndarray) -> np.ndarray:
    """Multiplies by a complex carrier whose phase is in 1/64 turn."""
    radians = 2 * np.pi * phase / 64
    carrier = quantize(np.stack([np.cos(radians), -np.sin(radians)]), 1, 0, 7, "SAT_SYM", "RND")
    return np.round(sample * carrier)


def integer_sqrt(x: np.ndarray) -> np.ndarray:
    root = np.zeros_like(x)
    for bit in reversed(range(8)):
        trial = root | (1 << bit)
        root = np.where(trial * trial <= x, trial, root)
    return root
