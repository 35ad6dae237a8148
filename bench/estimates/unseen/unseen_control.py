"""Datapaths, peripherals and control loops."""

import numpy as np
from unseen_common import Array, Ports, draw, field, fixed, pack, saturate, signed


def stride_prefetch(address: int, last: int, stride: int, confidence: int) -> Ports:
    if address - last == stride:
        return stride, min(confidence + 1, 3), confidence >= 1, (address + 4 * stride) % 2**24
    return signed(address - last, 10) if confidence == 0 else stride, max(confidence - 1, 0), False, 0


def return_stack(stack: Array, top: int, push: int, pop: int, link: int) -> Ports:
    """A circular stack that predicts return addresses."""
    guess, stack = stack[top], stack.copy()
    top = (top + push - pop) % len(stack)
    if push:
        stack[top] = link
    return stack, top, guess


def reorder_commit(done: Array, fault: Array, head: int, used: int) -> Ports:
    """Retires up to four finished instructions in order."""
    count, trap = 0, False
    for i in range(4):
        slot = (head + i) % len(done)
        if i >= used or not done[slot]:
            break
        if fault[slot]:
            trap = True
            break
        count += 1
    return (head + count) % len(done), used - count, trap


def warp_coalesce(addresses: Array, active: Array) -> Ports:
    """The cache line of the first active lane, the lanes that share it, and the words that they touch."""
    line = (addresses >> 4)[active.argmax()]
    served = (addresses >> 4 == line) & (active == 1)
    return line, served, np.bitwise_or.reduce(np.where(served, 1 << (addresses & 15), 0))


def base_delta_compress(words: Array) -> Ports:
    """Tests a cache line for base-delta-immediate compression."""
    deltas = words - words[0]
    small = words < 128
    fits = [(small | (deltas >= -limit) & (deltas < limit)).all() for limit in (128, 32768)]
    return 1 if fits[0] else 2 if fits[1] else 0, small, np.where(small, words, deltas) % 65536


def atomic_memory_unit(memory: int, operand: int, expected: int, op: int) -> int:
    """The word that an atomic operation writes back."""
    less = memory < operand if op & 1 else signed(memory, 32) < signed(operand, 32)
    if op >= 8:
        return memory if less != bool(op & 2) else operand
    swapped = operand if memory == expected else memory
    results = [(memory + operand) % 2**32, operand, memory ^ operand, memory | operand, memory & operand, swapped]
    return results[min(op, 5)]


def fast_gradient_step(moves: Array, ahead: Array, state: Array) -> Ports:
    """One iteration of Nesterov's method for a predictive controller with bounded inputs."""
    k = np.arange(len(moves))
    response = np.tril(0.85 ** np.subtract.outer(k, k) * np.cos(0.4 * np.subtract.outer(k, k)))
    hessian = response.T @ response + 0.3 * np.eye(len(k))
    descent = fixed(np.eye(len(k)) - hessian / abs(hessian).sum(axis=1).max(), 10)
    new = saturate(descent @ ahead + draw(51, -400, 400, len(k), len(state)) @ state >> 10, 11)
    return new, saturate(new + ((new - moves) * 43 >> 6), 12)


def can_fault_confinement(transmit: int, receive: int, event: int) -> Ports:
    """The error counters and the state of a CAN node."""
    match event:
        case 1:
            transmit = max(transmit - 1, 0)
        case 2:
            transmit += 8
        case 3:
            receive = 120 if receive > 127 else max(receive - 1, 0)
        case 4 | 5:
            receive = min(receive + (1 if event == 4 else 8), 255)
    return transmit, receive, 2 if transmit > 255 else int(transmit > 127 or receive > 127)


def lift_dispatch(floors: Array, rising: Array, load: Array, call: int, up: int) -> Ports:
    """Assigns a hall call to the car that will answer soonest."""
    on_the_way = (rising == up) & np.where(rising, floors <= call, floors >= call)
    cost = abs(floors - call) + np.where(on_the_way, 0, 24) + 2 * load
    return cost.argmin(), cost.min()


def dead_time_pwm(count: int, duty: Array, dead: int, fault: int) -> Ports:
    """Centre-aligned gate drives for three half bridges."""
    ramp = count if count < 1024 else 2047 - count
    return (ramp + dead < duty) & (fault == 0), (ramp >= duty + dead) & (fault == 0)


def arm_kinematics(joints: Array) -> Ports:
    """Where the tip of a planar arm of three links is."""
    angles = np.cumsum(joints) % 256
    sine = fixed(0.998 * np.sin(np.arange(256) * np.pi / 128), 9)
    links = np.array([425, 392, 109])
    return links @ sine[(angles + 64) % 256] >> 7, links @ sine[angles] >> 7


def multilevel_balance(voltages: Array, inserted: int, charging: int) -> Array:
    """Chooses which cells of a modular multilevel converter's arm to insert."""
    key = voltages ^ 1023 * (1 - charging)
    ahead = [(key[:i] <= v).sum() + (key[i + 1 :] < v).sum() for i, v in enumerate(key)]
    return np.array(ahead) < inserted


def differential_relay(primary: Array, secondary: Array) -> Array:
    """Trips each phase of a transformer on a dual-slope restraint characteristic."""
    matched = (secondary - np.roll(secondary, 1)) * 591 >> 10
    operate, restraint = abs(primary + matched), abs(primary) + abs(matched) >> 1
    return operate > np.maximum(100, np.maximum(restraint >> 2, (restraint * 45 >> 6) - 450))


def magnetic_bearing(gaps: Array, previous: Array) -> Array:
    """Coil currents from a PD law in the rotor's translation and tilt modes, with gyroscopic cross feedback."""
    modes = np.kron([[0.58, 0.42], [1, -1]], np.eye(2))
    back = np.kron([[1, 0.42], [1, -0.58]], np.eye(2))
    damping = np.diag([5.3, 5.3, 3.1, 3.1])
    damping[2, 3], damping[3, 2] = 1.7, -1.7
    stiff, damp = (fixed(back @ gains @ modes, 6) for gains in (np.diag([1.9, 1.9, 1.2, 1.2]), damping))
    force = saturate(stiff @ gaps + damp @ (gaps - previous) >> 6, 12)
    return np.array([2048 + force, 2047 - force])


def gpio_interrupts(pins: int, before: int, pending: int, mode: Array, clear: int) -> Ports:
    """Latches rising, falling and level events on a port."""
    events = pins & ~before & mode[0] | ~pins & before & mode[1] | pins & mode[2]
    pending = pending & ~clear | events
    return pending, pack([field(pending, 8 * bank, 8) != 0 for bank in range(2)])
