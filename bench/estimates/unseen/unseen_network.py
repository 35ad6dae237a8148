"""Packet processing and trading."""

import numpy as np
from unseen_common import Value, draw, field, fixed, pack


def early_drop(average: Value, depth: Value, noise: Value, capable: Value) -> Value:
    """Random early detection: the mean queue depth, and whether to mark or drop."""
    average = average + ((depth << 4) - average >> 4)
    congested = noise < np.clip(average - 4096 >> 6, 0, 255) * 3 >> 3
    return average, congested and capable == 1, average > 20480 or congested and capable == 0


def deficit_scheduler(deficit: Value, head: Value, turn: Value) -> Value:
    send = 0 < head[turn] <= deficit[turn]
    deficit = deficit.copy()
    if send:
        deficit[turn] -= head[turn]
    else:
        deficit[turn] = deficit[turn] + np.array([1500, 750, 500, 250])[turn] if head[turn] else 0
    return send, turn if send else turn + 1 & 3, deficit & 4095


def retransmit_timer(sample: Value, smooth: Value, spread: Value, backoff: Value) -> Value:
    error = sample - (smooth >> 3)
    smooth, spread = smooth + error, spread + abs(error) - (spread >> 2)
    return smooth, spread, min(max((smooth >> 3) + spread, 200) << backoff, 60000)


def bloom_lookup(key: Value, block: Value) -> Value:
    """Test four hashed bits of one block of a Bloom filter."""
    probes = np.bitwise_xor.reduce(draw(60, 0, 127, 4, 48) * key, axis=1)
    return block[probes].all()


def signature_scan(octets: Value, state: Value) -> Value:
    """Advance case-blind shift-and matchers over four bytes of payload."""
    patterns = [b"union select", b"/etc/passwd", b"<script", b"cmd.exe"]
    text = np.array([c for p in patterns for c in p])
    ends = np.cumsum([len(p) for p in patterns])
    start = np.isin(np.arange(len(text)), ends % len(text))
    state, found = state == 1, np.zeros(len(patterns), dtype=bool)
    for c in octets:
        state = (np.roll(state, 1) | start) & (text == (c | 32 if 65 <= c <= 90 else c))
        found = found | state[ends - 1]
    return state, found


def replay_window(number: Value, highest: Value, seen: Value) -> Value:
    if number > highest:
        ahead = number - highest
        return True, number, field(seen << (ahead & 31) | 1, 0, 32) if ahead < 32 else 1
    behind = highest - number
    fresh = behind < 32 and not field(seen, behind & 31)
    return fresh, highest, seen | 1 << (behind & 31) if fresh else seen


def hyperloglog_update(digest: Value, registers: Value) -> Value:
    rank = 30 - int(digest >> 3).bit_length()
    registers = registers.copy()
    registers[digest & 7] = max(registers[digest & 7], rank)
    return registers


def varint_decode(octets: Value) -> Value:
    """The next four zigzag Protocol Buffers integers, and the bytes that they take."""
    at, values = 0, []
    for _ in range(4):
        window = octets[at : at + 5]
        live = np.append(1, np.cumprod(window[:-1] >> 7))
        value = pack((window & 127) * live, 7)
        values.append(value >> 1 ^ -(value & 1))
        at += live.sum()
    return values, at


def pro_rata_fill(resting: Value, incoming: Value) -> Value:
    total = resting.sum()
    share = (min(incoming, total) << 8) // max(total, 1) & 511
    fills = resting * share >> 8
    return fills, incoming - fills.sum()


def auction_uncross(bids: Value, asks: Value) -> Value:
    """The price level at which most volume trades."""
    volume = np.minimum(bids[::-1].cumsum()[::-1], asks.cumsum())
    return volume.argmax(), volume.max()


def triangular_arbitrage(bid: Value, ask: Value) -> Value:
    """Whether either way round three currencies beats the fee."""
    return bid[0] * bid[1] >> 13 > ask[2] + 3, (ask[0] * ask[1] >> 13) + 3 < bid[2]


def american_put(spot: Value, strike: Value) -> Value:
    """A four-step binomial tree with early exercise."""
    payoff = np.maximum(strike - (spot * fixed(1.06 ** np.arange(-4, 5), 7) >> 7), 0)
    value = payoff[::2]
    for n in range(1, 5):
        value = np.maximum(31 * value[:-1] + 32 * value[1:] >> 6, payoff[n : 9 - n : 2])
    return value[0]


def tick_rounding(price: Value, buying: Value) -> Value:
    """Round a price passively to the tick of its band."""
    tick = np.array([1, 2, 5, 10, 20, 50])[np.digitize(price, [500, 1000, 2500, 5000, 10000])]
    over = price % tick
    return price - over + (tick if over and not buying else 0)


def luhn_check(digits: Value) -> Value:
    doubled = np.where(digits[::2] > 4, 2 * digits[::2] - 9, 2 * digits[::2])
    return (doubled.sum() + digits[1::2].sum()) % 10 == 0 and (digits < 10).all()


def priority_pause(fill: Value, paused: Value) -> Value:
    """Per-class flow control with hysteresis, against a share of the free buffer."""
    limit = max(2048 - fill.sum(), 0) >> 1
    pause = np.where(paused, fill + 32 > limit, fill > limit)
    return pause, (pause != paused).any()
