"""Arithmetic units."""

import numpy as np
from unseen_common import Array, Ports, field, fix, pack, saturate, signed, unpack


def round_even(x: int, drop: int) -> int:
    return (x + 2 ** (drop - 1) - 1 + (x >> drop & 1)) >> drop


def bcd_add(a: Array, b: Array, carry: int) -> Ports:
    digits = []
    for total in a + b:
        total += carry
        carry = int(total > 9)
        digits.append((total + 6 if carry else total) & 15)
    return {"digits": digits, "carry": carry}


def binary_to_decimal(x: int) -> Array:
    """Double dabble."""
    digits = 0
    for i in range(11, -1, -1):
        adjusted = [(d + 3 if d > 4 else d) & 15 for d in unpack(digits, 4, 4)]
        digits = (pack(adjusted, 4) << 1 | x >> i & 1) & 0xFFFF
    return unpack(digits, 4, 4)


def fp8_multiply(a: int, b: int) -> int:
    """E4M3 product that saturates, and flushes subnormals."""
    ea, eb = field(a, 3, 4), field(b, 3, 4)
    product = (a & 7 | 8) * (b & 7 | 8)
    high = product >> 7
    size = ((ea + eb - 8 + high) << 3) + round_even(product if high else product << 1, 4)
    return (a ^ b) & 128 | (0 if ea == 0 or eb == 0 or size < 8 else min(size, 126))


def float_min_max(a: int, b: int, maximum: int) -> int:
    """Single precision; a number wins over a NaN."""
    a_nan, b_nan = (a & 0x7FFFFFFF) > 0x7F800000, (b & 0x7FFFFFFF) > 0x7F800000
    if a_nan and b_nan:
        return 0x7FC00000
    less = (a < b) != bool((a | b) >> 31)
    return a if b_nan or (not a_nan and less != maximum) else b


def posit_decode(x: int) -> Ports:
    """Fields of a 16-bit posit with one exponent bit."""
    body = (-x if x >> 15 else x) & 0x7FFF
    run = 15 - (body ^ 0x7FFF if body >> 14 else body).bit_length()
    rest = (body << run) & 0x3FFF
    regime = run - 1 if body >> 14 else -run
    return {"sign": x >> 15, "scale": 2 * regime + (rest >> 13), "fraction": rest >> 1 & 4095, "special": body == 0}


def int_to_float(x: int) -> int:
    size = abs(x)
    length = size.bit_length()
    normal = (size << (32 - length)) & 0xFFFFFFFF
    return 0 if x == 0 else (x < 0) << 31 | (((length + 125) << 23) + round_even(normal, 8))


def log_domain_add(a: int, b: int) -> int:
    """Sum of two numbers held as base-2 logarithms."""
    correction = fix(np.log2(1 + 2 ** (-np.arange(256) / 32)), 5)
    return saturate(max(a, b) + correction[min(abs(a - b), 255)], 12)


def half_add(a: int, b: int) -> int:
    """Sum of finite half-precision numbers, rounded to nearest even."""
    if a & 0x7FFF < b & 0x7FFF:
        a, b = b, a
    ea, eb = max(field(a, 10, 5), 1), max(field(b, 10, 5), 1)
    ma, mb = ((v & 1023 | (field(v, 10, 5) != 0) << 10) << 3 for v in (a, b))
    wide = mb << 14 >> min((ea - eb) & 31, 14)
    aligned = wide >> 14 | (wide & 0x3FFF != 0)
    total = (ma - aligned if (a ^ b) >> 15 else ma + aligned) & 0x7FFF
    if total == 0:
        return a & b & 0x8000
    shift = min(15 - total.bit_length(), ea)
    return a & 0x8000 | min(((ea - shift) << 10) + round_even(total << shift & 0x7FFF, 4), 0x7C00)


def square_root(x: int) -> Ports:
    root, rest = 0, 0
    for i in range(11, -1, -1):
        rest = rest << 2 | field(x, 2 * i, 2)
        trial = rest - (root << 2 | 1)
        root, rest = root << 1 | (trial >= 0), (trial if trial >= 0 else rest) & (2 ** (13 - i) - 1)
    return {"root": root, "rest": rest}


def packed_saturating_add(a: int, b: int, halves: int, subtract: int) -> int:
    """Four signed bytes or two signed half words at once."""
    results = []
    for bits in (8, 16):
        x, y = signed(unpack(a, 32 // bits, bits), bits), signed(unpack(b, 32 // bits, bits), bits)
        results.append(pack(saturate(x + np.where(subtract, -y, y), bits) & (2**bits - 1), bits))
    return results[halves]


def signed_divide(a: int, b: int) -> Ports:
    """Rounds towards zero; division by zero gives -1."""
    if b == 0:
        return {"quotient": -1, "remainder": a}
    quotient, rest = divmod(abs(a), abs(b))
    return {
        "quotient": signed(-quotient if (a < 0) != (b < 0) else quotient, 16),
        "remainder": -rest if a < 0 else rest,
    }


def newton_reciprocal(mantissa: int) -> int:
    """A table's guess at 1 / 1.m, refined once."""
    guess = fix(1 / (1 + (np.arange(128) + 0.5) / 128), 9)[mantissa >> 8]
    error = signed(-((mantissa | 1 << 15) * guess) >> 7, 11)
    return (guess << 7) + (guess * error >> 10)


def block_float_dot(a: Array, b: Array, scales: Array) -> Ports:
    """Dot product of two microscaled blocks of E2M1 numbers."""
    sizes = np.array([m if e == 0 else (2 + m) << (e - 1) for e in range(4) for m in range(2)])
    products = sizes[a & 7] * sizes[b & 7]
    return {"sum": np.where((a ^ b) >> 3, -products, products).sum(), "scale": scales.sum() - 256}


def multiply_high(a: int, b: int, op: int) -> int:
    """MUL, MULH, MULHSU and MULHU."""
    product = (signed(a, 32) if op in (1, 2) else a) * (signed(b, 32) if op == 1 else b)
    return field(product, 32, 32) if op else field(product, 0, 32)


def exp2_polynomial(x: int) -> int:
    """Two to the power of a Q4.16 number, by a cubic and a shift."""
    fraction, value = x & 0xFFFF, 0
    for coefficient in fix([0.0780245, 0.2260672, 0.6958335, 0.9999252], 16):
        value = (value * fraction >> 16) + coefficient
    return value << (x >> 16)
