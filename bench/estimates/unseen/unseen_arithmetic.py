"""Arithmetic units."""

import numpy as np
from unseen_common import Value, field, fixed, pack, saturate, signed


def srt_divide_step(remainder: Value, divisor: Value, quotient: Value) -> Value:
    """One radix-4 digit, chosen from the top bits of the remainder and the divisor."""
    d = 17 + 2 * field(divisor, 20, 3)
    top = remainder >> 18
    digit = int(top >= 3 * d >> 2) + int(top >= d >> 2) - int(top < -(d >> 2)) - int(top < -(3 * d >> 2))
    whole = divisor | 1 << 23
    multiple = np.array([-2 * whole, -whole, 0, whole, 2 * whole])[digit + 2]
    return signed(4 * remainder - multiple, 25), field(4 * quotient + digit, 0, 24)


def binary_gcd_step(a: Value, b: Value) -> Value:
    difference = abs(a - b)
    for shift in 8, 4, 2, 1:
        if field(difference, 0, shift) == 0:
            difference >>= shift
    return min(a, b), difference, a == b


def cube_root(x: Value) -> Value:
    root = 0
    for shift in range(15, -1, -3):
        root *= 2
        trial = 3 * root * (root + 1) + 1
        if x >> shift >= trial:
            x, root = x - (trial << shift), root + 1
    return root


def mitchell_multiply(a: Value, b: Value) -> Value:
    """An approximate product by adding piecewise-linear logarithms."""

    def log(x: Value) -> Value:
        power = int(x >> 1).bit_length()
        return power << 7 | (x << 7 >> power) & 127

    total = log(a) + log(b)
    return 0 if a == 0 or b == 0 else (128 | total & 127) << (total >> 7) >> 7


def parallel_extract(x: Value, mask: Value) -> Value:
    out = 0
    for i in reversed(range(16)):
        if field(mask, i):
            out = out << 1 | field(x, i)
    return out


def interval_product(a: Value, b: Value) -> Value:
    corners = np.outer(a, b)
    return corners.min() >> 4, corners.max() + 15 >> 4


def quaternion_product(p: Value, q: Value) -> Value:
    vector = p[0] * q[1:] + q[0] * p[1:] + np.cross(p[1:], q[1:])
    return saturate(np.append(p[0] * q[0] - p[1:] @ q[1:], vector) + 32 >> 6, 7)


def stochastic_narrow(single: Value, noise: Value) -> Value:
    """A float32 to bfloat16, rounded by random bits."""
    if field(single, 23, 8) == 255:
        return single >> 16 | (64 if field(single, 0, 23) else 0)
    return field(single + noise, 16, 16)


def civil_date(days: Value) -> Value:
    """Year, month and day from days since 1 March 2000, until 2100."""
    year, rest = divmod(4 * days + 3, 1461)
    month, day = divmod(5 * (rest >> 2) + 2, 153)
    return 2000 + year + (month >= 10), month - 9 if month >= 10 else month + 3, day // 5 + 1


def densely_packed_decimal(declets: Value) -> Value:
    """The digits of a decimal32 significand."""
    digits = []
    for d in declets:
        a, b, c = field(d, 8, 2), field(d, 5, 2), field(d, 1, 2)
        if not d & 8:
            high = [a, b, c]
        elif c < 3:
            high = [a, b, 4] if c == 0 else [a, 4, b] if c == 1 else [4, b, a]
        else:
            high = [4, 4, a] if b == 0 else [4, a, 4] if b == 1 else [a, 4, 4] if b == 2 else [4, 4, 4]
        digits += [2 * h + field(d, low) for h, low in zip(high, (7, 4, 0), strict=True)]
    return digits


def bipartite_arctangent(x: Value) -> Value:
    centre = (np.arange(256) + 0.5) / 256
    slope = 1 / (1 + ((np.arange(8) + 0.5) / 8) ** 2)
    correction = fixed(np.outer(slope, np.arange(16) - 7.5) / 4096, 14)
    return fixed(np.arctan(centre), 14)[x >> 4] + correction[x >> 9, x & 15] >> 2


def kulisch_accumulate(total: Value, half: Value) -> Value:
    """Add a float16 exactly to a long fixed-point accumulator."""
    exponent = field(half, 10, 5)
    significand = field(half, 0, 10) + 1024 * (exponent > 0)
    return signed(total + ((-significand if half >> 15 else significand) << max(exponent - 1, 0)), 48)


def carryless_product(a: Value, b: Value) -> Value:
    return pack(np.convolve(a, b) & 1)


def hilbert_index(x: Value, y: Value) -> Value:
    index = 0
    for level in reversed(range(10)):
        right, up = field(x, level), field(y, level)
        index = index << 2 | 3 * right ^ up
        if not up:
            x, y = y ^ 1023 * right, x ^ 1023 * right
    return index


def cubic_bezier(points: Value, t: Value) -> Value:
    while len(points) > 1:
        points = points[:-1] + (np.diff(points, axis=0) * t >> 8)
    return points[0] & 1023
