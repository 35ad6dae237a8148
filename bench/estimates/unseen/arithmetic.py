"""Arithmetic units."""

import numpy as np
from alkaid_build import quantize
from common import saturate


def restoring_sqrt(x: np.ndarray) -> np.ndarray:
    root = np.zeros_like(x)
    for n in range(22, -1, -2):
        trial = root + (1 << n)
        fits = x >= trial
        x, root = np.where(fits, x - trial, x), np.where(fits, (root >> 1) | (1 << n), root >> 1)
    return root


def basic_alu(a: np.ndarray, b: np.ndarray, op: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    results = np.array([a + b, a - b, a & b, a | b, a ^ b, a < b, a >> 1, b])
    return results[op], results[op] == 0


def simd_saturating_add(a: np.ndarray, b: np.ndarray, subtract: np.ndarray) -> np.ndarray:
    result = np.where(subtract == 1, a - b, a + b)
    return saturate(result, 8)


def binary_to_bcd(x: np.ndarray) -> np.ndarray:
    digits = [x // 10**n % 10 for n in range(5)]
    return np.array(digits)


def bcd_adder(a: np.ndarray, b: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    digits, carry = [], np.array(0)
    for x, y in zip(a, b, strict=True):
        total = x + y + carry
        carry = np.where(total > 9, 1, 0)
        digits.append((total + 6 * carry) & 15)
    return np.array(digits), carry


def bfloat_multiply(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    product = (a & 127 | 128) * (b & 127 | 128)
    carry = product >> 15
    exponent = np.clip((a >> 7 & 255) + (b >> 7 & 255) - 127 + carry, 0, 255)
    return (a ^ b) & 0x8000 | exponent << 7 | (product >> 7 + carry) & 127


def float_magnitude_add(exponent: np.ndarray, mantissa: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    top = exponent.max()
    total = (mantissa >> (top - exponent)).sum()
    return top, total


def integer_to_float(x: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    exponent = np.zeros_like(x)
    for step in (16, 8, 4, 2, 1):
        empty = x >> (32 - step) == 0
        x, exponent = np.where(empty, x << step, x) & 0xFFFFFFFF, exponent + empty * step
    return 31 - exponent, x >> 21 & 1023


def half_to_fixed(half: np.ndarray) -> np.ndarray:
    size = np.minimum((half & 1023 | 1024) << (half >> 10 & 31) >> 17, 32767)
    return np.where(half >> 15 == 1, -size, size)


def reciprocal_seed(x: np.ndarray) -> np.ndarray:
    estimate = 1 / (1 + x)
    return quantize(estimate, 0, 1, 10, "SAT", "RND")


def modular_add_sub(a: np.ndarray, b: np.ndarray, modulus: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    total, difference = a + b, a - b
    return np.where(total >= modulus, total - modulus, total), np.where(
        difference < 0, difference + modulus, difference
    )


def residue_converter(x: np.ndarray) -> np.ndarray:
    moduli = np.array([7, 15, 16, 31])
    return x % moduli
