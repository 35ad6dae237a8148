"""Arithmetic units."""

import numpy as np
from unseen_common import Array, Ports, field, fixed, pack, saturate, signed


def booth_step(total: int, multiplicand: int, multiplier: int) -> Ports:
    """One cycle of a radix-4 sequential multiplier."""
    total += (0, multiplicand, multiplicand, 2 * multiplicand, -2 * multiplicand, -multiplicand, -multiplicand, 0)[
        multiplier & 7
    ]
    return total >> 2, (total & 3) << 15 | multiplier >> 2


def signed_digit_add(a: Array, b: Array) -> Array:
    """Avizienis's carry-free addition of radix-4 digits."""
    total = np.maximum(a, -3) + np.maximum(b, -3)
    carry = (total >= 3).astype(np.int64) - (total <= -3)
    return np.append(total - 4 * carry, 0) + np.append(0, carry)


def nonadjacent_form(scalar: int) -> Ports:
    """The positive and negative digits of a recoded scalar, and how many there are."""
    triple = 3 * scalar
    return (triple & ~scalar) >> 1, (scalar & ~triple) >> 1, int(triple ^ scalar).bit_count()


def cramer_solve(matrix: Array, rhs: Array) -> Ports:
    """Solves two linear equations to six fraction bits, and flags a singular system."""
    (a, b), (c, d) = matrix
    determinant = a * d - b * c
    tops = np.array([rhs[0] * d - b * rhs[1], a * rhs[1] - rhs[0] * c])
    size = np.minimum(64 * abs(tops) // max(abs(determinant), 1), 32767)
    return np.where((tops < 0) != (determinant < 0), -size, size), determinant == 0


def hexadecimal_float_import(word: int) -> int:
    """Converts an IBM System/360 float, as in seismic records, to IEEE single precision."""
    fraction = field(word, 0, 24)
    zeros = 3 - max(int(fraction >> 20).bit_length() - 1, 0)
    exponent = 4 * field(word, 24, 7) - 130 - zeros
    if fraction == 0 or exponent <= 0:
        return word & 1 << 31
    return word & 1 << 31 | (255 << 23 if exponent > 254 else exponent << 23 | field(fraction << zeros, 0, 23))


def shared_exponent_pack(halves: Array) -> Ports:
    """Packs three positive half-precision numbers as RGB9E5."""
    exponents = np.maximum(halves >> 10, 1)
    mantissas = halves & 1023 | (halves >= 1024) << 10
    return exponents.max(), mantissas >> np.minimum(exponents.max() - exponents + 2, 11)


def goldilocks_reduce(limbs: Array) -> Ports:
    """Reduces a 128-bit product modulo 2**64 - 2**32 + 1."""
    a, b, c, d = (int(limb) for limb in limbs)
    prime = 2**64 - 2**32 + 1
    value = (b + c << 32) + a - c - d
    value = value + prime if value < 0 else value - prime if value >= prime else value
    return value >> 32, value % 2**32


def rational_compare_add(a: int, b: int, c: int, d: int) -> Ports:
    """The sum of the fractions a/b and c/d, and their order."""
    return a * d + c * b, b * d, a * d < c * b


def odd_inverse(n: int) -> int:
    """The inverse of an odd number modulo 2**20, by Hensel lifting."""
    n |= 1
    x = (3 * n ^ 2) % 32
    for bits in (10, 20):
        x = x * ((2 - n * x) % 2**bits) % 2**bits
    return x


def logarithm_by_shifts(x: int) -> int:
    """The natural logarithm of a mantissa from a half to one, by multiplicative normalisation."""
    x, total = (x | 2048) << 2, 0
    for k in range(1, 11):
        grown = x + (x >> k)
        if grown < 16384:
            x, total = grown, total - int(fixed(np.log1p(2.0**-k), 14))
    return total - (16384 - x)


def stochastic_gates(a: int, b: int, weight: int, noise: int, count: int) -> Ports:
    """Turns numbers into bit streams, mixes them, and counts the result."""
    x, y, select = a > field(noise, 0, 8), b > field(noise, 8, 8), weight > field(noise, 16, 8)
    bit = (x and y) if select else x != y
    return (noise << 1 | (noise >> 23 ^ noise >> 22 ^ noise >> 21 ^ noise >> 16) & 1) % 2**24, (count + bit) % 4096


def next_combination(mask: int) -> int:
    """The next larger word with as many bits set, by Gosper's method."""
    lowest = mask & -mask
    ripple = mask + lowest
    return (ripple | (mask ^ ripple) >> int(lowest).bit_length() + 1) % 2**20


def permutation_rank(items: Array) -> int:
    """The lexicographic number of a permutation, from its Lehmer code."""
    rank = 0
    for i in range(len(items) - 1):
        rank = rank * (len(items) - i) + (items[i + 1 :] < items[i]).sum()
    return rank


def fracturable_multiply(a: int, b: int, mode: int) -> int:
    """One 16-bit product, or a dot product of two bytes or of four nibbles."""
    if mode == 0:
        return signed(a, 16) * signed(b, 16)
    dots = [sum(signed(a >> i, n) * signed(b >> i, n) for i in range(0, 16, n)) for n in (8, 4)]
    return dots[0] if mode == 1 else dots[1]


def balanced_ternary(value: int) -> int:
    """The trits of a number, two bits to each."""
    rest, trits = saturate(value, 10) + 1093, []
    for _ in range(7):
        rest, digit = divmod(rest, 3)
        trits.append(digit - 1 & 3)
    return pack(trits, 2)
