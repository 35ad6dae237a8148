"""Coding and checksums."""

import numpy as np
from common import from_bits, saturate, to_bits, weights, windows


def smbus_pec(data: np.ndarray) -> np.ndarray:
    table = np.arange(256)
    for _ in range(8):
        table = ((table << 1) ^ (table >> 7) * 7) & 255
    crc = table[data[0]]
    for byte in data[1:]:
        crc = table[crc ^ byte]
    return crc


def hamming_correct(word: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    places = np.arange(1, len(word) + 1)
    syndrome = np.bitwise_xor.reduce(word * places)
    return word ^ (places == syndrome), syndrome != 0


def reed_solomon_syndromes(symbols: np.ndarray) -> np.ndarray:
    syndromes = np.zeros(4, dtype=int)
    for symbol in symbols:
        for root in range(4):
            syndromes[root:] = ((syndromes[root:] << 1) ^ (syndromes[root:] >> 3) * 3) & 15
        syndromes = syndromes ^ symbol
    return syndromes


def chacha_quarter_round(state: np.ndarray) -> np.ndarray:
    a, b, c, d = state
    for turn in (16, 12, 8, 7):
        a = (a + b) & 0xFFFFFFFF
        d = d ^ a
        a, b, c, d = c, (d << turn | d >> 32 - turn) & 0xFFFFFFFF, a, b
    return np.array([a, b, c, d])


def sha256_schedule(w: np.ndarray) -> np.ndarray:
    a, b = w[1], w[3]
    low = (a >> 7 | a << 25) ^ (a >> 18 | a << 14) ^ (a >> 3)
    high = (b >> 17 | b << 15) ^ (b >> 19 | b << 13) ^ (b >> 10)
    return (w[0] + low + w[2] + high) & 0xFFFFFFFF


def convolutional_encoder(bits: np.ndarray) -> np.ndarray:
    taps = np.array([[1, 1, 1, 1, 0, 0, 1], [1, 0, 1, 1, 0, 1, 1]])
    return np.bitwise_xor.reduce(windows(bits, 7)[:, None, :] & taps, axis=2)


def ldpc_check_node(llr: np.ndarray) -> np.ndarray:
    size = np.abs(llr)
    ordered = np.sort(size)
    reply = np.maximum(np.where(size == ordered[0], ordered[1], ordered[0]) - 1, 0)
    return np.where(np.logical_xor.reduce(llr < 0) ^ (llr < 0), -reply, reply)


def polar_decoder_node(a: np.ndarray, b: np.ndarray, partial: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    least = np.minimum(abs(a), abs(b))
    return np.where((a < 0) ^ (b < 0), -least, least), saturate(np.where(partial == 1, b - a, b + a), 6)


def toeplitz_hash(data: np.ndarray) -> np.ndarray:
    key = weights(51, 8, len(data) + 15) & 1
    return from_bits(np.bitwise_xor.reduce(windows(key, 16) * data[:, None], axis=0))


def sync_word_search(stream: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    errors = (windows(stream, 16) ^ to_bits(np.array(0xEB90), 16)).sum(axis=1)
    return (errors <= 2).any(), (errors <= 2).argmax()


def base64_encode(data: np.ndarray) -> np.ndarray:
    word = data @ np.array([65536, 256, 1])
    code = (word[:, None] >> np.array([18, 12, 6, 0])) & 63
    return np.select([code < 26, code < 52, code < 62, code == 62], [code + 65, code + 71, code - 4, 43], 47)
