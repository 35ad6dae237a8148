"""Error control and cryptography."""

from typing import Any

import numpy as np
from unseen_common import Array, Ports, field, pack, parity, rotl, unpack

WORD = 2**32 - 1


def gf_multiply(a: Any, b: Any, polynomial: int = 0x11B) -> Any:
    bits, product = polynomial.bit_length() - 1, 0
    for i in range(bits):
        product = product ^ a * (b >> i & 1)
        a = (a << 1 ^ (a >> (bits - 1)) * polynomial) & (2**bits - 1)
    return product


def gf_powers(base: int, polynomial: int) -> list[int]:
    powers = [1]
    for _ in range(2 ** (polynomial.bit_length() - 1) - 2):
        powers.append(gf_multiply(powers[-1], base, polynomial))
    return powers


def gps_code_step(g1: int, g2: int, taps: Array) -> Ports:
    """Four chips of a satellite's Gold code."""
    chips = []
    for _ in range(4):
        chips.append((g1 >> 9 ^ g2 >> taps[0] ^ g2 >> taps[1]) & 1)
        g1, g2 = (g1 << 1 | parity(g1 & 0x204)) & 1023, (g2 << 1 | parity(g2 & 0x3A6)) & 1023
    return {"chips": chips, "g1": g1, "g2": g2}


def speck_round(x: int, y: int, key: int) -> tuple[int, int]:
    x = ((rotl(x, 24, 32) + y) & WORD) ^ key
    return x, rotl(y, 3, 32) ^ x


def golay_encode(data: Array) -> Array:
    """Extended Golay words for two halves of a header."""
    remainder = data << 11
    for i in range(22, 10, -1):
        remainder = remainder ^ (remainder >> i & 1) * (0xC75 << (i - 11))
    word = data << 11 | remainder & 2047
    return word << 1 | np.bitwise_count(word) & 1


def secded_correct(data: int, check: int) -> Ports:
    """Hsiao code for 32-bit words."""
    columns = [c for c in range(128) if c.bit_count() == 3][:32]
    syndrome = check ^ pack([parity(data & pack([c >> row & 1 for c in columns])) for row in range(7)])
    flips = pack([int(syndrome == c) for c in columns])
    return {"data": data ^ flips, "single": parity(syndrome), "double": syndrome != 0 and not parity(syndrome)}


def present_round(state: int, key: int) -> int:
    sbox = unpack(0x21748FE3DA09B65C, 16, 4)
    nibbles = sbox[unpack(state ^ key, 16, 4)]
    return pack([int(nibbles[i % 16]) >> (i // 16) & 1 for i in range(64)])


def ldpc_check_node(messages: Array) -> Array:
    """Offset min-sum."""
    size, negative = np.minimum(abs(messages), 15), messages < 0
    weakest = np.arange(len(size)) == size.argmin()
    out = np.maximum(np.where(weakest, np.where(weakest, 15, size).min(), size.min()) - 1, 0)
    return np.where(negative ^ (negative.sum() % 2 == 1), -out, out)


def crc32_word(crc: int, data: int) -> int:
    for i in range(32):
        crc = crc >> 1 ^ (0xEDB88320 if (crc ^ data >> i) & 1 else 0)
    return crc


def aes_column(column: Array, key: Array) -> Array:
    powers, sbox = gf_powers(3, 0x11B), np.full(256, 0x63)
    for i, value in enumerate(powers):
        for turn in range(5):
            sbox[value] ^= rotl(powers[-i], turn, 8)
    s = sbox[column]
    return gf_multiply(s ^ np.roll(s, -1), 2) ^ np.roll(s, -1) ^ np.roll(s, -2) ^ np.roll(s, -3) ^ key


def sha256_round(state: Array, word: int, constant: int) -> list[int]:
    a, b, c, d, e, f, g, h = state
    first = h + (rotl(e, 26, 32) ^ rotl(e, 21, 32) ^ rotl(e, 7, 32)) + (e & f ^ ~e & g) + word + constant
    second = (rotl(a, 30, 32) ^ rotl(a, 19, 32) ^ rotl(a, 10, 32)) + (a & b ^ a & c ^ b & c)
    return [(first + second) & WORD, a, b, c, (d + first) & WORD, e, f, g]


def kyber_butterfly(a: int, b: int, twiddle: int) -> tuple[int, int]:
    """Number-theoretic butterfly with Barrett reduction."""
    q, product = 3329, b * twiddle
    t = (product - (product * (2**24 // q) >> 24) * q) & 8191
    t = t - q if t >= q else t
    return (a + t - q if a + t >= q else a + t) & 4095, (a - t + q if a < t else a - t) & 4095


def viterbi_step(metrics: Array, soft: Array) -> Ports:
    """Add, compare and select for the 16 states of the GSM code."""
    survivors, decisions = [], []
    for state in range(16):
        paths = []
        for register in (state, state + 16):
            branch = sum(s ^ 7 * parity(register & taps) for s, taps in zip(soft, (0x19, 0x1B), strict=True))
            paths.append((metrics[register >> 1] + branch) & 255)
        decisions.append(field(paths[1] - paths[0], 7, 1))
        survivors.append(paths[1] if decisions[-1] else paths[0])
    return {"metrics": survivors, "decisions": decisions}


def bch_decode(word: int) -> int:
    """Corrects two errors in a BCH(31, 21) word, as pagers do."""
    powers, s1, s3 = gf_powers(2, 0x25), 0, 0
    for i in range(31):
        s1, s3 = s1 ^ (word >> i & 1) * powers[i], s3 ^ (word >> i & 1) * powers[3 * i % 31]
    square = gf_multiply(s1, s1, 0x25)
    target = s3 ^ gf_multiply(square, s1, 0x25)
    for i in range(10, 31):
        if s1 and gf_multiply(s1, powers[2 * i % 31], 0x25) ^ gf_multiply(square, powers[i], 0x25) == target:
            word ^= 1 << i
    return word >> 10


def polar_decode(llr: Array) -> list[Any]:
    """Successive cancellation for a (16, 11) code."""
    message = []

    def descend(beliefs: Array, first: int) -> Array:
        if len(beliefs) == 1:
            if first.bit_count() < 2:
                return np.array([False])
            message.append(beliefs[0] < 0)
            return beliefs < 0
        a, b = np.split(beliefs, 2)
        least = np.minimum(abs(a), abs(b))
        upper = descend(np.where((a < 0) ^ (b < 0), -least, least), first)
        lower = descend(np.where(upper, b - a, b + a), first + len(a))
        return np.concatenate([upper ^ lower, lower])

    descend(llr, 0)
    return message


def chacha_quarter_rounds(state: Array) -> Array:
    """The four column quarter-rounds."""
    a, b, c, d = state
    for first, second in ((16, 12), (8, 7)):
        a = (a + b) & WORD
        d = rotl(d ^ a, first, 32)
        c = (c + d) & WORD
        b = rotl(b ^ c, second, 32)
    return np.array([a, b, c, d])


def keccak200_rounds(lanes: Array, constants: Array) -> Array:
    """Unrolled rounds of Keccak-f[200], one for each round constant."""
    for constant in constants:
        columns = np.bitwise_xor.reduce(lanes, axis=1)
        lanes = lanes ^ (np.roll(columns, 1) ^ rotl(np.roll(columns, -1), 1, 8))[:, None]
        moved, x, y = lanes.copy(), 1, 0
        for t in range(24):
            moved[y, (2 * x + 3 * y) % 5] = rotl(lanes[x, y], (t + 1) * (t + 2) // 2 % 8, 8)
            x, y = y, (2 * x + 3 * y) % 5
        lanes = moved ^ ~np.roll(moved, -1, axis=0) & np.roll(moved, -2, axis=0)
        lanes[0, 0] ^= constant
    return lanes
