"""Processor datapaths, peripherals and control loops."""

import itertools

import numpy as np
from unseen_common import Value, field, fixed, pack, saturate, signed


def branch_resolve(a: Value, b: Value, kind: Value, pc: Value, offset: Value, guess: Value) -> Value:
    holds = a == b if kind < 4 else signed(a, 32) < signed(b, 32) if kind < 6 else a < b
    taken = holds ^ kind & 1
    return taken != guess, field(pc + (2 * offset if taken else 4), 0, 32)


def store_forwarding(address: Value, addresses: Value, strobes: Value, data: Value) -> Value:
    """Each byte of a load from the youngest queued store that wrote it."""
    out, found = np.zeros(4, dtype=np.int64), np.zeros(4, dtype=bool)
    for at, strobe, word in zip(addresses, strobes, data, strict=True):
        hit = (at == address) & (strobe == 1)
        out, found = np.where(hit, word, out), found | hit
    return out, found


def issue_wakeup(sources: Value, ready: Value, results: Value, older: Value) -> Value:
    """Wake operands on result tags and pick the oldest ready entry by an age matrix."""
    ready = (ready == 1) | (sources[:, :, None] == results).any(axis=2)
    request = ready.all(axis=1)
    return ready, request & ~((older == 1) & request & ~np.eye(8, dtype=bool)).any(axis=1)


def dram_command(bank: Value, row: Value, open_rows: Value, active: Value, timers: Value) -> Value:
    """Wait, activate, precharge or access, and the banks' next timers."""
    command = 0 if timers[bank] else 1 if not active[bank] else 2 if open_rows[bank] != row else 3
    timers = np.maximum(timers - 1, 0)
    if command:
        timers[bank] = np.array([0, 14, 13, 4])[command]
    return command, timers


def uart_receiver(line: Value, tick: Value, count: Value, shift: Value, divisor: Value) -> Value:
    if count == 0:
        return divisor >> 1, 0 if line else 10, shift, False
    if tick:
        return tick - 1, count, shift, False
    return divisor, count - 1, shift if count == 1 else line << 7 | shift >> 1, count == 1 and line == 1


def solar_tracker(volts: Value, amps: Value, last_power: Value, duty: Value, rising: Value) -> Value:
    """Perturb-and-observe tracking of the maximum power point."""
    power = volts * amps >> 4
    rising = rising ^ (power < last_power)
    step = 4 if abs(power - last_power) > 256 else 1
    return power, np.clip(duty + (step if rising else -step), 26, 486), rising


def stepper_axes(error: Value, travel: Value, longest: Value) -> Value:
    """One tick of Bresenham interpolation across the axes of a machine."""
    error = error + np.abs(travel)
    step = error >= longest
    return step, travel < 0, np.where(step, error - longest, error) & 65535


def buddy_allocate(free: Value, order: Value) -> Value:
    """The first free aligned block of 1, 2, 4 or 8 pages, and the map without it."""
    fits = np.array([free.reshape(-1, 1 << k).all(axis=1).repeat(1 << k) for k in range(4)])[order]
    at = fits.argmax()
    return fits.any(), at, (free == 1) & ~(fits & (np.arange(len(free)) >> order == at >> order))


def coherence_directory(sharers: Value, dirty: Value, core: Value, request: Value) -> Value:
    """Serve a read, a write or an eviction: sharers, dirtiness, whom to snoop and how many."""
    me = 1 << core
    others = sharers & ~me
    snoop = others if request == 1 or request == 0 and dirty else 0
    after = sharers | me if request == 0 else me if request == 1 else others
    return after, request == 1 or dirty == 1 and others != 0 and request > 1, snoop, np.bitwise_count(snoop)


def wavefront_allocator(requests: Value, first: Value) -> Value:
    n = len(requests)
    rows = np.arange(n)
    wanted = requests[(rows + first) % n] == 1
    grants: Value = np.zeros((n, n), dtype=bool)
    for wave in range(n):
        columns = (wave - rows) % n
        grants[rows, columns] = wanted[rows, columns] & ~grants.any(axis=1) & ~grants.any(axis=0)[columns]
    return grants[(rows - first) % n]


def scratchpad_conflicts(addresses: Value, pending: Value) -> Value:
    """The lanes of a warp that eight banks can serve this cycle."""
    banks = addresses & 7
    leader = [addresses[((banks == b) & (pending == 1)).argmax()] >> 3 for b in range(8)]
    return (pending == 1) & (np.array(leader)[banks] == addresses >> 3), leader


def predictive_inverter(current: Value, emf: Value, wanted: Value, switches: Value) -> Value:
    """The switch state that brings the next current closest to its reference."""
    states = np.array(list(itertools.product((0, 1), repeat=3)))[:, ::-1]
    angle = 2 * np.pi * np.arange(3) / 3
    push = fixed(states @ np.array([np.cos(angle), np.sin(angle)]).T, 6)
    error = wanted - (61 * current - 9 * emf >> 6)
    cost = np.abs(error - push).sum(axis=1) + 4 * np.bitwise_count(np.arange(8) ^ switches)
    return cost.argmin()


def battery_monitor(cells: Value, charging: Value) -> Value:
    """Which cells to bleed, the pack's voltage, and whether to disconnect."""
    lowest = cells.min()
    return (cells > lowest + 12) & (charging == 1), cells.sum(), lowest < 2300 or (cells > 3440).any()


def brushless_commutation(hall: Value, reverse: Value, carrier: Value, duty: Value, dead: Value) -> Value:
    """Six-step gate signals with complementary switching and dead time."""
    hall = hall ^ reverse
    source, sink = hall & ~np.roll(hall, 1) & 1, ~hall & np.roll(hall, 1) & 1
    return pack(source & (carrier + dead < duty)), pack(sink | source & (carrier > duty + dead))


def input_shaped_servo(history: Value, position: Value, speed: Value) -> Value:
    """Cancel a resonance in the set point, then drive with friction feed-forward."""
    decay = np.exp(-0.08 * np.pi)
    impulses = fixed(np.array([1, 2 * decay, decay**2]) / (1 + decay) ** 2, 8)
    error = saturate((impulses @ history >> 8) - position, 11)
    return saturate((23 * error - 41 * speed >> 3) + 37 * np.sign(speed), 12)
