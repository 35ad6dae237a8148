"""Networking and trading."""

import numpy as np
from unseen_common import Array, Ports, draw, field, fixed, pack, parity, saturate, signed


def covariance_update(returns: Array, covariance: Array) -> Array:
    """The upper triangle of an exponentially weighted covariance of asset returns."""
    products = np.outer(returns, returns)[np.triu_indices(len(returns))]
    return covariance + (products - covariance >> 4)


def cubic_window(elapsed: int, plateau: int, peak: int, window: int) -> Ports:
    """The congestion window that TCP CUBIC aims for, and where a loss would leave it."""
    t = elapsed - plateau
    target = peak + ((t * t >> 6) * t * 13 >> 14)
    return np.clip(target, window, window + (window >> 1)), max(window * 717 >> 10, 2)


def sack_merge(starts: Array, ends: Array, first: int, last: int) -> Ports:
    """Merges a segment with the selective acknowledgement blocks that it touches."""
    touch = (starts <= last) & (ends >= first)
    return touch, min(first, np.where(touch, starts, first).min()), max(last, np.where(touch, ends, last).max())


def count_min_sketch(key: int, counters: Array, size: int) -> Ports:
    """The rows that a flow hashes to, and a conservative update of the counters read from them."""
    rows = [pack([parity(key & mask) for mask in masks]) for masks in draw(41, 0, 2**31 - 1, 4, 10)]
    estimate = min(counters.min() + size, 65535)
    return rows, np.maximum(counters, estimate), estimate > 50000


def rendezvous_balance(flow: int, alive: Array) -> int:
    """The live server with the highest hash of the flow."""
    mixed = (flow ^ draw(42, 0, 65535, len(alive))) * 0x9E3B % 65536
    weight = (mixed ^ mixed >> 7) * 0x2C6D % 65536 >> 6
    return int(np.where(alive, weight + 1, 0).argmax())


def gate_schedule(time: int, length: Array, waiting: Array) -> Ports:
    """A time-aware shaper: the highest queue whose frame ends before its gate closes."""
    opens, closes = 256 * np.array([6, 4, 1, 0]), 256 * np.array([16, 12, 6, 2]) - 12
    ready = (waiting == 1) & (time >= opens) & (time + length <= closes)
    return ready.any(), 3 - ready[::-1].argmax()


def json_string_mask(text: Array, inside: int, escaped: int) -> Ports:
    """Marks the structural characters of JSON that lie outside strings."""
    marks = []
    for char in text:
        inside ^= int(char == 34 and not escaped)
        escaped = int(char == 92 and not escaped)
        marks.append(not inside and char in b"{}[]:,")
    return marks, inside, escaped


def quic_packet_number(truncated: int, size: int, largest: int) -> int:
    """Recovers a full packet number from its low bytes."""
    window, expected = 256 << 8 * size, largest + 1
    candidate = expected & -window | truncated & window - 1
    if candidate <= expected - (window >> 1):
        return candidate + window
    return candidate - window if candidate > expected + (window >> 1) and candidate >= window else candidate


def rtp_jitter(arrival: int, stamp: int, transit: int, jitter: int) -> Ports:
    now = (arrival - stamp) % 65536
    return now, jitter + abs(signed(now - transit, 16)) - (jitter + 8 >> 4)


def vlan_egress(vlan: int, ingress: int, learnt: int, known: int, forwarding: int) -> Ports:
    """The ports that a frame leaves by, and those that strip its tag."""
    members, untagged = draw(43, 0, 4095, 2, 32)[:, vlan]
    ports = (1 << learnt if known else 4095) & members & forwarding & ~(1 << ingress)
    ports = ports if field(members & forwarding, ingress) else 0
    return ports, ports & untagged


def candle_update(price: int, size: int, high: int, low: int, volume: int, fresh: int) -> Ports:
    if fresh:
        return price, price, size
    return max(high, price), min(low, price), (volume + size) % 2**20


def sweep_cost(prices: Array, sizes: Array, wanted: int) -> Ports:
    """What a market order takes from each level of the book, and what it pays."""
    taken = np.clip(wanted - (np.cumsum(sizes) - sizes), 0, sizes)
    return taken, taken @ prices


def implied_spread(bids: Array, asks: Array, bid_sizes: Array, ask_sizes: Array) -> Ports:
    """The quotes that two futures imply for their calendar spread."""
    return bids - asks[::-1], np.minimum(bid_sizes, ask_sizes[::-1])


def span_margin(positions: Array) -> Ports:
    """A portfolio's worst loss over price and volatility scenarios."""
    delta, gamma, vega = draw(44, -20, 20, 3, len(positions))
    scenarios = [delta * move + gamma * move**2 / 4 + vega * vol / 3 for move in (-1, -0.5, 0.5, 1) for vol in (-1, 1)]
    losses = fixed(scenarios, 1) @ positions
    return max(losses.max(), 0), losses.argmax()


def inventory_quotes(mid: int, position: int, volatility: int) -> Ports:
    """Avellaneda-Stoikov quotes around a reservation price that leans against the position."""
    centre = mid - saturate(position * volatility >> 6, 8)
    half = 2 + (3 * volatility >> 3)
    return centre - half if position < 100 else 0, centre + half if position > -100 else 0
