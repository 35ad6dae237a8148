"""Line codes, compression, error correction and ciphers."""

import numpy as np
from unseen_common import Value, field, pack, rotate


def times_two(x: Value, polynomial: int, bits: int) -> Value:
    return x << 1 ^ field(x, bits - 1) * polynomial


def ascon_round(state: Value, constant: Value) -> Value:
    x = state.copy()
    x[2, :8] ^= constant
    x[[0, 4, 2]] ^= x[[4, 3, 1]]
    x ^= (1 - np.roll(x, -1, axis=0)) & np.roll(x, -2, axis=0)
    x[[1, 0, 3]] ^= x[[0, 4, 2]]
    x[2] ^= 1
    turns = (19, 28), (61, 39), (1, 6), (10, 17), (7, 41)
    return np.array([w ^ np.roll(w, -a) ^ np.roll(w, -b) for w, (a, b) in zip(x, turns, strict=True)])


def trivium_word(state: Value) -> Value:
    """Thirty-two bits of key stream, and the bits that enter the three registers."""

    def s(n: int) -> Value:
        return state[n - 32 : n]

    a, b, c = s(66) ^ s(93), s(162) ^ s(177), s(243) ^ s(288)
    return a ^ b ^ c, c ^ s(286) & s(287) ^ s(69), a ^ s(91) & s(92) ^ s(171), b ^ s(175) & s(176) ^ s(264)


def idea_multiply_add(x: Value, key: Value) -> Value:
    """The multiply-add box of the IDEA cipher."""

    def times(a: Value, b: Value) -> Value:
        high, low = divmod(a * b, 65536)
        return (1 - a - b if a == 0 or b == 0 else low - high + (low < high)) & 65535

    first = times(x[0], key[0])
    second = times(x[1] + first & 65535, key[1])
    return first + second & 65535, second


def dilithium_use_hint(r: Value, hint: Value) -> Value:
    high = (((r + 127 >> 7) * 1025 + (1 << 21)) >> 22) & 15
    low = r - high * 523776
    if low > 4190208:
        low -= 8380417
    return (high + hint * (1 if low > 0 else -1)) & 15


def gaussian_sampler(uniform: Value, sign: Value) -> Value:
    """Lattice noise by comparison with a cumulative table."""
    density = np.exp(-(np.arange(13) ** 2) / (2 * 2.8**2)) * np.minimum(np.arange(13) + 1, 2)
    size = (uniform[:, None] > np.floor(density.cumsum() / density.sum() * 32767)[:-1]).sum(axis=1)
    return np.where(sign, -size, size)


def exp_golomb_decode(window: Value) -> Value:
    length = 2 * (8 - int(window >> 8 | 1).bit_length()) + 1
    code = window >> 16 - length
    return length, -(code >> 1) if code & 1 else code >> 1


def canonical_huffman(window: Value, limit: Value, base: Value) -> Value:
    """Length and symbol index of the next code, from loadable tables."""
    for n in range(1, 12):
        if window >> 12 - n < field(limit[n - 1], 0, n + 1):
            return n, (window >> 12 - n) + base[n - 1] & 255
    return 12, window + base[11] & 255


def arithmetic_decode_bin(span: Value, offset: Value, state: Value, likely: Value, stream: Value) -> Value:
    """One decision of a context-adaptive binary arithmetic decoder."""
    table = np.outer(0.5 * 0.949 ** np.arange(64), 288 + 64 * np.arange(4)).astype(np.int64)
    rare = table[state, span >> 6]
    span = 256 + span - rare
    if offset >= span:
        likely, offset, span = likely ^ 1, offset - span, rare
    shift = 9 - int(span).bit_length()
    return likely, span << shift & 255, (offset << 7 | stream) << shift >> 7 & 511, shift


def chien_search(locator: Value) -> Value:
    """Test four positions for roots of an error locator over GF(256)."""
    terms, roots = list(locator), []
    for _ in range(4):
        total = 1
        for i in range(len(terms)):
            for _ in range(i + 1):
                terms[i] = times_two(terms[i], 0x11D, 8)
            total ^= terms[i]
        roots.append(total == 0)
    return roots, terms


def raid6_parity(disks: Value) -> Value:
    q = disks[0]
    for data in disks[1:]:
        q = times_two(q, 0x11D, 8) ^ data
    return np.bitwise_xor.reduce(disks, axis=0), q


def utf8_decode(octets: Value) -> Value:
    lead, tail = octets[0], octets[1:]
    if lead < 128:
        return lead, 1, True
    for n, least in (2, 0x80), (3, 0x800), (4, 0x10000):
        if lead >> 7 - n == (2 << n) - 2:
            point = pack([*(tail[: n - 1] & 63)[::-1], field(lead, 0, 7 - n)], 6)
            return point, n, (tail[: n - 1] >> 6 == 2).all() and least <= point < 0x110000 and point >> 11 != 27
    return 0xFFFD, 1, False


def bus_inversion(burst: Value, last: Value) -> Value:
    """Invert each byte of a burst if that makes fewer wires toggle."""
    sent = []
    for byte in burst:
        last = byte ^ 511 if np.bitwise_count(byte ^ last) > 4 else byte
        sent.append(last)
    return sent


def hdlc_stuff(byte: Value, ones: Value) -> Value:
    out, length = 0, 0
    for i in range(8):
        bit = field(byte, i)
        out, length, ones = out << 1 | bit, length + 1, ones + 1 & 7 if bit else 0
        if ones == 5:
            out, length, ones = out << 1, length + 1, 0
    return out & 1023, length, ones


def xoshiro_step(s: Value) -> Value:
    """The xoshiro128** generator."""
    out = rotate(field(s[1] * 5, 0, 32), 7, 32) * 9
    c, d = s[2] ^ s[0], s[3] ^ s[1]
    return field(out, 0, 32), [s[0] ^ d, s[1] ^ c, c ^ field(s[1] << 9, 0, 32), rotate(d, 11, 32)]


def lz_longest_match(history: Value, ahead: Value) -> Value:
    windows = np.lib.stride_tricks.sliding_window_view(history, len(ahead))
    lengths = np.logical_and.accumulate(windows == ahead, axis=1).sum(axis=1)
    return lengths.argmax(), lengths.max()
