"""Checksums, error correction and other work on bits."""

from functools import reduce

import numpy as np


def crc16(data: np.ndarray, polynomial: int = 0x1021) -> int:
    crc = 0xFFFF
    for byte in data:
        crc ^= byte << 8
        for _ in range(8):
            crc = (crc << 1) ^ polynomial if crc & 0x8000 else crc << 1
            crc &= 0xFFFF
    return crc


def hamming_decode(word: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Corrects one wrong bit in a (7,4) code word; returns the data and whether it did."""
    checks = np.array([[(position >> bit) & 1 for position in range(1, 8)] for bit in range(3)])
    wrong = (checks @ word % 2) @ (1 << np.arange(3))
    corrected = word ^ (np.arange(1, 8) == wrong)
    return corrected[[2, 4, 5, 6]], wrong != 0


def gf_multiply(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    """Multiplies in the field of AES."""
    partial = []
    for bit in range(8):
        partial.append(a * ((b >> bit) & 1))
        a = ((a << 1) & 0xFF) ^ np.where(a & 0x80, 0x1B, 0)
    return reduce(np.bitwise_xor, partial)


def viterbi_step(metrics: np.ndarray, symbols: np.ndarray) -> dict[str, np.ndarray]:
    """One add-compare-select step for the rate-1/2 code with generators 7 and 5."""
    states = np.arange(4)
    previous = np.stack([(states << 1) & 3, ((states << 1) & 3) | 1], axis=1)
    register = (states[:, None] >> 1 << 2) | previous
    expected = np.stack([np.bitwise_count(register & g) & 1 for g in (7, 5)], axis=-1).astype(int)
    paths = metrics[previous] + np.abs(7 * expected - symbols).sum(axis=-1)
    best = paths.min(axis=1)
    return {"next_metrics": np.minimum(best - best.min(), 31), "decisions": paths.argmin(axis=1)}


def normalise(x: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Shifts the leading one of a 16-bit word to the top, as a floating-point unit does."""
    bits = (x >> np.arange(15, -1, -1)) & 1
    zeros = np.where(bits.any(), bits.argmax(), 16)
    return (x << zeros) & 0xFFFF, zeros


def internet_checksum(words: np.ndarray) -> np.ndarray:
    total = words.sum()
    for _ in range(2):
        carry, low = divmod(total, 1 << 16)
        total = low + carry
    return ~total & 0xFFFF
