"""Datapath and library blocks."""

import numpy as np


def priority_encoder(request: np.ndarray) -> tuple[np.intp, np.bool_]:
    first = request.argmax()
    return first, request.any()


def round_robin_arbiter(request: np.ndarray, last: np.ndarray) -> np.ndarray:
    later = request & -(last << 1)
    pool = np.where(later != 0, later, request)
    return pool & -pool


def crossbar(data: np.ndarray, source: np.ndarray) -> np.ndarray:
    routed = [data[port] for port in source]
    return np.array(routed)


def cam_lookup(key: np.ndarray, entries: np.ndarray, valid: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    match = (entries == key) & (valid == 1)
    return match.any(), match.argmax()


def longest_prefix(address: np.ndarray, prefix: np.ndarray, length: np.ndarray) -> tuple[np.intp, np.ndarray]:
    match = (address ^ prefix) >> (15 - length) == 0
    return np.where(match, length + 1, 0).argmax(), match.any()


def load_extend(word: np.ndarray, offset: np.ndarray, size: np.ndarray, signed: np.ndarray) -> np.ndarray:
    shifted = word >> 8 * offset
    byte = (shifted & 255) - (shifted & 128) * 2 * signed
    half = (shifted & 65535) - (shifted & 32768) * 2 * signed
    return np.where(size == 0, byte, np.where(size == 1, half, word)) & 0xFFFFFFFF


def register_read(registers: np.ndarray, read: np.ndarray) -> np.ndarray:
    values = registers[read]
    return np.where(read == 0, 0, values)


def priority_queue_insert(queue: np.ndarray, item: np.ndarray) -> np.ndarray:
    stays = queue >= item
    shifted = np.concatenate([[item], np.minimum(queue[:-1], item)])
    return np.where(stays, queue, shifted)


def fifo_flags(write: np.ndarray, read_gray: np.ndarray) -> tuple[np.ndarray, ...]:
    read = read_gray
    for step in (1, 2, 4):
        read = read ^ (read >> step)
    level = (write - read) & 255
    return level, level == 0, level > 120, (write + 1) ^ (write + 1) >> 1


def lru_update(age: np.ndarray, used: np.ndarray) -> tuple[np.ndarray, np.intp]:
    touched = age[used % len(age)]
    aged = np.where(age == touched, 0, age + (age < touched))
    return aged, aged.argmax()


def cache_way_select(address: np.ndarray, tags: np.ndarray, lines: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    hit = tags == address >> 12
    return hit.any(), np.bitwise_or.reduce(np.where(hit, lines, 0))


def region_protection(address: np.ndarray, low: np.ndarray, high: np.ndarray, allowed: np.ndarray) -> np.ndarray:
    inside = (address >= low) & (address < high)
    return inside.any() & (allowed[inside.argmax()] == 1)


def token_bucket(tokens: np.ndarray, length: np.ndarray, flow: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    filled = np.minimum(tokens + 125, 48000)
    send = (np.arange(len(tokens)) == flow) & (filled >= length)
    return np.where(send, filled - length, filled), send.any()
