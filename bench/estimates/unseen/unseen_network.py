"""Packet processing and electronic trading."""

import numpy as np
from unseen_common import Array, Ports, draw, field, pack, rotl


def fold(total: int) -> int:
    total = (total & 0xFFFF) + (total >> 16)
    return (total + (total >> 16)) & 0xFFFF


def nat_checksum(checksum: int, old: Array, new: Array) -> int:
    """Incremental update after an address is rewritten."""
    return fold((checksum ^ 0xFFFF) + (old ^ 0xFFFF).sum() + new.sum()) ^ 0xFFFF


def mac_filter(destination: int, station: int, vlan: int, promiscuous: int) -> Ports:
    broadcast = destination == 2**48 - 1
    link_local = destination >> 4 == 0x0180C200000
    member = vlan in (0, 1, 100) or 200 <= vlan < 232
    return {"accept": promiscuous or (member and (broadcast or destination == station)), "trap": link_local}


def sequence_check(sequence: int, length: int, expected: int, window: int) -> Ports:
    """Whether a TCP segment is next, or at least inside the window."""
    offset = (sequence - expected) & 0xFFFFFFFF
    return {"in_order": offset == 0, "acceptable": offset < window, "fits": offset + length <= window}


def three_colour_meter(buckets: Array, elapsed: int, length: int) -> Ports:
    """Two token buckets, committed and peak."""
    committed, peak = np.minimum(buckets + elapsed * np.array([5, 12]), [12000, 48000])
    colour = 2 if peak < length else 1 if committed < length else 0
    return {
        "colour": colour,
        "buckets": [committed - length if colour == 0 else committed, peak - length if colour < 2 else peak],
    }


def scramble_block(data: int, state: int) -> int:
    """The self-synchronising scrambler of 10GBASE-R."""
    line = [state >> i & 1 for i in range(58)]
    for i in range(64):
        line.append((data >> i & 1) ^ line[-39] ^ line[-58])
    return pack(line[58:])


def toeplitz_queue(flow: Array) -> int:
    """Receive-side scaling over addresses and ports."""
    key, queue = pack([int(k) for k in draw(31, 0, 255, 16)], 8), 0
    for i in range(96):
        if flow[i // 32] >> (31 - i % 32) & 1:
            queue ^= field(key, 96 - i, 7)
    return queue


def access_list(source: int, destination: int, port: int, protocol: int) -> Ports:
    """The first of 32 fixed rules that matches."""
    prefixes, lengths = draw(32, 0, 2**24 - 1, 32, 2) << 8, draw(33, 1, 3, 32, 2) * 8
    first, span, kinds = draw(34, 1, 9000, 32), draw(35, 0, 3, 32) ** 5, draw(36, 0, 1, 32, 2)
    for rule in range(32):
        hosts = (np.array([source, destination]) ^ prefixes[rule]) >> (32 - lengths[rule])
        if not hosts.any() and first[rule] <= port <= first[rule] + span[rule] and protocol == (6, 17)[kinds[rule, 0]]:
            return {"rule": rule, "permit": kinds[rule, 1]}
    return {"rule": 32, "permit": 0}


def header_parse(frame: Array) -> Ports:
    """UDP or TCP over IPv4, under up to two VLAN tags; the frame is in 16-bit words."""
    at = 6
    for _ in range(2):
        if frame[at] in (0x8100, 0x88A8):
            at += 2
    ip = frame[at : at + 13]
    valid = ip[0] == 0x0800 and ip[1] >> 8 == 0x45 and ip[4] & 0x3FFF == 0 and ip[5] & 255 in (6, 17)
    return {"valid": valid, "length": ip[2], "addresses": ip[7:11], "ports": ip[11:]}


def murmur_bucket(key: int) -> int:
    """MurmurHash3 of one word, cut to a table index."""
    mask = 0xFFFFFFFF
    h = rotl(key * 0xCC9E2D51 & mask, 15, 32) * 0x1B873593 & mask
    h = ((rotl(h, 13, 32) * 5 + 0xE6546B64) & mask) ^ 4
    for shift, factor in ((16, 0x85EBCA6B), (13, 0xC2B2AE35)):
        h = (h ^ h >> shift) * factor & mask
    return (h ^ h >> 16) & 0xFFFF


def stream_realign(held: Array, beat: Array, offset: int, length: int) -> Ports:
    """Strips a header of any length from a 128-bit stream."""
    keep = np.arange(len(beat)) < length
    return {"data": np.where(keep, np.concatenate([held, beat])[offset : offset + len(beat)], 0), "keep": keep}


def parse_price(text: Array) -> Ports:
    """ASCII digits up to the field's delimiter."""
    value, decimals, point = 0, 0, False
    for char in text:
        if char == ord("."):
            point = True
        elif ord("0") <= char <= ord("9"):
            value, decimals = value * 10 + (char & 15), decimals + point
        else:
            break
    return {"value": value, "decimals": decimals}


def book_insert(prices: Array, sizes: Array, price: int, size: int) -> Ports:
    """Adds a bid to a book that is sorted best first."""
    better, same = prices > price, prices == price
    if same.any():
        return {"prices": prices, "sizes": np.where(same, np.minimum(sizes + size, 65535), sizes)}
    here = np.concatenate([[True], better[:-1]])
    return {
        "prices": np.where(better, prices, np.where(here, price, np.roll(prices, 1))),
        "sizes": np.where(better, sizes, np.where(here, size, np.roll(sizes, 1))),
    }


def risk_check(price: int, quantity: int, sell: int, reference: int, position: int, credit: int) -> Ports:
    after = position - quantity if sell else position + quantity
    faults = [abs(price - reference) > reference >> 5, quantity > 2500, abs(after) > 50000, price * quantity > credit]
    return {"faults": faults, "position": position if any(faults) else after}


def microprice(bid: int, ask: int, bid_size: int, ask_size: int) -> int:
    """Mid price weighted by the queues' imbalance, in 64ths of a tick."""
    share = (bid_size << 6) // max(bid_size + ask_size, 1)
    return (bid << 6) + min(max(ask - bid, 0), 63) * (share & 127)


def ptp_tick(seconds: int, nanoseconds: int, increment: int) -> Ports:
    """Time of day, with eight fraction bits of a nanosecond."""
    total, second = nanoseconds + increment, 10**9 << 8
    rolled = total >= second
    return {
        "seconds": (seconds + rolled) & 0xFFFFFFFF,
        "nanoseconds": field(total - second if rolled else total, 0, 38),
        "pps": rolled,
    }
