"""Processor datapaths and control loops."""

import numpy as np
from unseen_common import Array, Ports, field, fix, pack, saturate, signed, unpack


def round_robin(requests: int, last: int) -> Ports:
    later = requests & (-2 << last)
    pool = later if later else requests
    grant = pool & -pool
    return {"grant": grant, "last": (grant >> 1).bit_length() if requests else last}


def load_align(word: int, address: int, size: int, unsigned: int) -> int:
    if size >= 2:
        return word
    value = field(word, 16 * (address >> 1), 16) if size else field(word, 8 * address, 8)
    return value if unsigned else (signed(value, 16) if size else signed(value, 8)) & 0xFFFFFFFF


def fifo_flags(write: int, read_gray: int, push: int) -> Ports:
    """Write side of a dual-clock queue."""
    read = read_gray
    for shift in (1, 2, 4, 8):
        read ^= read >> shift
    level = (write - read) & 1023
    write = (write + (push and level < 512)) & 1023
    return {"write": write, "gray": write ^ write >> 1, "full": level >= 512, "almost_full": level >= 496}


def mesh_router(flits: Array, valid: Array, here: Array, turn: Array) -> Ports:
    """Five ports with XY routing, rotating priority and a crossbar."""
    x, y = field(flits, 0, 3), field(flits, 3, 3)
    route = np.select([x > here[0], x < here[0], y > here[1], y < here[1]], [0, 1, 2, 3], 4)
    requests = (route == np.arange(5)[:, None]) & (valid == 1)
    later = requests & (np.arange(5) > turn[:, None])
    winner = np.where(later.any(axis=1), later.argmax(axis=1), requests.argmax(axis=1))
    return {"flits": flits[winner], "valid": requests.any(axis=1), "winner": winner}


def burst_address(address: int, size: int, length: int, kind: int) -> int:
    """Next address of a fixed, incrementing or wrapping AXI burst."""
    following = ((address >> size) + 1) << size
    mask = 0 if kind == 0 else ((length << size) | ((1 << size) - 1)) if kind == 2 else 4095
    return (address & ~mask | following & mask) & 4095


def cache_lookup(tag: int, tags: Array, valid: Array, plru: int) -> Ports:
    """Four ways with tree pseudo-LRU replacement."""
    hits = (tags == tag) & (valid == 1)
    victim = valid.argmin() if not valid.all() else 2 + (plru >> 2) if plru & 1 else plru >> 1 & 1
    way = hits.argmax() if hits.any() else victim
    return {
        "hit": hits.any(),
        "way": way,
        "plru": plru & 2 | (way == 2) << 2 if way >> 1 else plru & 4 | (way == 0) << 1 | 1,
    }


def operand_bypass(sources: Array, values: Array, targets: Array, results: Array, loading: int) -> Ports:
    operands = values.copy()
    for target, result in zip(targets[::-1], results[::-1], strict=True):
        operands = np.where((sources == target) & (target != 0), result, operands)
    return {"operands": operands, "stall": loading and targets[0] != 0 and (sources == targets[0]).any()}


def space_vector_pwm(alpha: int, beta: int, counter: int) -> Ports:
    """Inverse Clarke transform, min-max injection and the three comparators."""
    side = beta * int(fix(np.sqrt(3) / 2, 10)) >> 10
    phases = np.array([alpha, side - (alpha >> 1), -side - (alpha >> 1)])
    duty = np.clip(phases - ((phases.max() + phases.min()) >> 1) + 2048, 64, 4031)
    return {"high": duty > counter + 16, "low": duty < counter - 16}


def pid_step(target: int, measured: int, previous: int, integral: int, gains: Array) -> Ports:
    """The integrator holds while the drive is saturated."""
    error = target - measured
    summed = saturate(integral + gains[1] * error, 24)
    drive = (gains[0] * error + gains[2] * (previous - measured) + (summed >> 4)) >> 6
    limited = saturate(drive, 12)
    return {"drive": limited, "integral": summed if limited == drive else integral}


def shifter_operand(value: int, amount: int, kind: int, carry: int) -> Ports:
    """LSL, LSR, ASR and ROR, with the carry out."""
    if kind == 0:
        wide = (carry << 32 | value) << amount
        return {"value": field(wide, 0, 32), "carry": field(wide, 32, 1)}
    fill = value if kind == 3 else 0xFFFFFFFF if kind == 2 and value >> 31 else 0
    wide = ((fill << 32 | value) >> amount) & 0xFFFFFFFF
    return {"value": wide, "carry": field(value << 1 | carry, amount, 1)}


def interrupt_select(pending: int, enabled: int, priorities: Array, threshold: int) -> Ports:
    levels = np.where(unpack(pending & enabled, len(priorities)), priorities, 0)
    return {"request": levels.max() > threshold, "source": levels.argmax()}


def tlb_translate(address: int, asid: int, pages: Array, frames: Array, owners: Array, flags: Array) -> Ports:
    """Fully associative Sv32 look-up; the flags are valid, global and megapage."""
    valid, shared, mega = (field(flags, i, 1) == 1 for i in range(3))
    upper, lower = pages >> 10 == address >> 22, pages & 1023 == field(address, 12, 10)
    hits = valid & (shared | (owners == asid)) & upper & (mega | lower)
    frame = np.bitwise_or.reduce(np.where(hits, frames, 0))
    low = address if (hits & mega).any() else frame << 12 | address & 4095
    return {"hit": hits.any(), "address": (frame >> 10) << 22 | low & 0x3FFFFF}


def register_rename(table: Array, sources: Array, targets: Array, free: Array) -> Ports:
    """Two instructions a cycle, the second seeing the first."""
    table, renamed, released = table.copy(), [], []
    for reads, target, fresh in zip(sources, targets, free, strict=True):
        renamed.append(table[reads])
        released.append(table[target])
        if target:
            table[target] = fresh
    return {"table": table, "sources": renamed, "released": released}


def park_transform(a: int, b: int, angle: int) -> Ports:
    """Two phase currents in the rotor's frame."""
    sine = fix(np.sin(np.arange(256) * np.pi / 128) * 511 / 512, 9)
    sin, cos = sine[angle], sine[(angle + 64) & 255]
    beta = (a + 2 * b) * int(fix(3**-0.5, 10)) >> 10
    return {"d": (a * cos + beta * sin) >> 9, "q": (beta * cos - a * sin) >> 9}


def vector_compress(lanes: Array, mask: Array) -> Ports:
    packed, count = np.zeros(len(lanes), dtype=int), 0
    for lane, chosen in zip(lanes, mask, strict=True):
        if chosen:
            packed[count] = lane
            count += 1
    return {"lanes": packed, "count": count, "written": pack([int(i < count) for i in range(len(lanes))])}
