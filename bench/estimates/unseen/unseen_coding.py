"""Error correction, line codes and cryptography."""

import numpy as np
from unseen_common import Array, Ports, draw, field, pack, parity, rotate


def simon_rounds(left: int, right: int, keys: Array) -> Ports:
    for key in keys:
        left, right = right ^ rotate(left, 1, 16) & rotate(left, 8, 16) ^ rotate(left, 2, 16) ^ key, left
    return left, right


def siphash_half_round(state: Array) -> Ports:
    """One round of HalfSipHash."""
    a, b, c, d = state
    a, c = (a + b) % 2**32, (c + d) % 2**32
    b, d, a = rotate(b, 5, 32) ^ a, rotate(d, 8, 32) ^ c, rotate(a, 16, 32)
    a, c = (a + d) % 2**32, (c + b) % 2**32
    return a, rotate(b, 13, 32) ^ c, rotate(c, 16, 32), rotate(d, 7, 32) ^ a


def rc5_round(a: int, b: int, keys: Array) -> Ports:
    a = (rotate(a ^ b, b & 31, 32) + keys[0]) % 2**32
    return a, (rotate(a ^ b, a & 31, 32) + keys[1]) % 2**32


def xtea_cycle(a: int, b: int, total: int, key: Array) -> Ports:
    a = (a + (((b << 4 ^ b >> 5) + b) ^ (total + key[total & 3]))) % 2**32
    total = (total + 0x9E3779B9) % 2**32
    return a, (b + (((a << 4 ^ a >> 5) + a) ^ (total + key[total >> 11 & 3]))) % 2**32, total


def gsm_keystream_step(a: int, b: int, c: int) -> Ports:
    """The three majority-clocked registers of A5/1."""
    votes = [field(a, 8), field(b, 10), field(c, 10)]
    majority = int(sum(votes) >= 2)
    registers = zip((a, b, c), votes, (0x72000, 0x300000, 0x700080), (19, 22, 23), strict=True)
    a, b, c = (field(r << 1 | parity(r & taps), 0, n) if vote == majority else r for r, vote, taps, n in registers)
    return a, b, c, a >> 18 ^ b >> 21 ^ c >> 22


def masked_and(a: Array, b: Array, fresh: Array) -> Array:
    """The second-order gadget of Ishai, Sahai and Wagner, on three shares."""
    shares = a & b
    for r, (i, j) in zip(fresh, ((0, 1), (0, 2), (1, 2)), strict=True):
        shares[i] ^= r
        shares[j] ^= r ^ a[i] & b[j] ^ a[j] & b[i]
    return shares


def rans_encode(state: int, symbol: int) -> Ports:
    """One step of a range asymmetric numeral system with a static model and nibble output."""
    counts = draw(31, 2, 24, 16)
    counts[0] += 256 - counts.sum()
    count, start = counts[symbol], (np.cumsum(counts) - counts)[symbol]
    nibbles = int(state >= count << 8) + int(state >= count << 12)
    quotient, rest = divmod(state >> 4 * nibbles, count)
    return ((quotient << 8) + rest + start) % 65536, nibbles


def rice_encode(residual: int, k: int) -> Ports:
    """The Golomb-Rice code of a residual and its length, with an escape for long ones."""
    folded = 2 * residual if residual >= 0 else -2 * residual - 1
    if folded >> k >= 12:
        return 4096 | folded, 25
    return 1 << k | folded & (1 << k) - 1, (folded >> k) + 1 + k


def cobs_encode(data: Array) -> Array:
    """Consistent overhead byte stuffing of a short frame."""
    out, run = [], 1
    for byte in data[::-1]:
        out.append(byte if byte else run)
        run = run + 1 if byte else 1
    return np.array([run, *out[::-1]])


def adler32_word(low: int, high: int, data: Array) -> Ports:
    sums = low + np.cumsum(data)
    return sums[-1] % 65521, (high + sums.sum()) % 65521


def mfm_precompensate(data: int, context: int) -> Ports:
    """Encodes a word for a floppy disk, and marks the transitions to write early and late."""
    bits = [context, *(field(data, 15 - i) for i in range(16))]
    cells = pack([c for i in range(16) for c in (1 - (bits[i] | bits[i + 1]), bits[i + 1])])
    return cells, cells & cells << 2 & ~(cells >> 2), cells & cells >> 2 & ~(cells << 2)


def wagner_decode(soft: Array) -> Array:
    """Soft decoding of a parity check: flips the least reliable bit if the check fails."""
    hard = (soft < 0).astype(np.int64)
    hard[abs(soft).argmin()] ^= hard.sum() & 1
    return hard


def bcjr_forward(alpha: Array, systematic: int, check: int) -> Array:
    """One normalised log-MAP recursion over the eight states of the LTE turbo code."""
    paths: list[list[int]] = [[] for _ in range(8)]
    for state in range(8):
        for bit in range(2):
            fed = bit ^ parity(state & 3)
            paths[fed << 2 | state >> 1].append(alpha[state] + bit * systematic + (fed ^ parity(state & 5)) * check)
    merged = np.array([max(a, b) + int(abs(a - b) < 4) for a, b in paths])
    return np.clip(merged[1:] - merged[0], -128, 127)


def bit_flip_decode(word: Array) -> Ports:
    """Two rounds of Gallager's bit flipping on a quasi-cyclic code of 104 bits."""
    checks = np.array([[13 * c + (i + r * c) % 13 for c in range(8)] for r in range(3) for i in range(13)])
    members = np.argsort(checks.ravel(), kind="stable").reshape(-1, 3) // 8
    for _ in range(2):
        failed = np.bitwise_xor.reduce(word[checks], axis=1)
        word = word ^ (failed[members].sum(axis=1) == 3)
    return word, not np.bitwise_xor.reduce(word[checks], axis=1).any()


def entropy_health_test(bits: int, last: int, run: int, ones: int) -> Ports:
    """The repetition count and adaptive proportion tests of a noise source, a byte at a time."""
    run = min(run + 8, 63) if bits == 255 * last else 0
    ones = (ones + int(bits).bit_count()) % 1024
    return bits >> 7, run, ones, run >= 40 or ones > 589
