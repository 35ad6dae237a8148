"""Signal processing, audio and radio."""

import numpy as np
from unseen_common import Array, Ports, fixed, saturate


def teager_energy(x: Array, threshold: int) -> Ports:
    energy = x[1] * x[1] - x[0] * x[2]
    return energy, energy > 16 * threshold


def cvsd_step(sample: int, estimate: int, step: int, history: int) -> Ports:
    """Continuously variable slope delta modulation, as in Bluetooth voice links."""
    bit = int(sample >= estimate)
    history = (history << 1 | bit) & 15
    step = min(step + 4, 160) if history in (0, 15) else max(step - (step >> 5) - 1, 4)
    estimate = saturate(estimate + (step if bit else -step), 12)
    return history, estimate - (estimate >> 5), step


def ofdm_autocorrelate(new: Array, middle: Array, old: Array, total: Array) -> Ports:
    """The sliding half-symbol correlation of Schmidl and Cox."""
    a, b, c = (v[0] + 1j * v[1] for v in (new, middle, old))
    p = total[0] + 1j * total[1] + a * np.conj(b) - b * np.conj(c)
    return p.real, p.imag, abs(p.real) + abs(p.imag) > 6000


def iq_imbalance_trim(i: int, q: int, gain: int, phase: int) -> Ports:
    """Corrects gain and phase mismatch, and gives the signs that adapt both."""
    q = saturate(q + (q * gain + i * phase >> 8), 10)
    return q, abs(i) > abs(q), (i < 0) != (q < 0)


def zadoff_chu_sample(index: int, root: int) -> Ports:
    """One sample of a length-63 synchronisation sequence."""
    phase = root * (index * (index + 1) >> 1) % 63
    angle = -2 * np.pi * np.arange(63) / 63
    return fixed(0.99 * np.cos(angle), 7)[phase], fixed(0.99 * np.sin(angle), 7)[phase]


def gfsk_modulator(bits: Array, tick: int, phase: int) -> int:
    """Advances the carrier's phase by Gaussian-shaped symbols, eight ticks to each."""
    bell = np.exp(-((np.arange(-12, 12) / 3) ** 2))
    pulse = fixed(np.convolve(bell / bell.sum(), np.ones(8), mode="same"), 7).reshape(3, 8)
    return (phase + np.where(bits, pulse[:, tick], -pulse[:, tick]).sum()) % 4096


def polyphase_channeliser(x: Array) -> Ports:
    """Splits a real signal into four channels; the fourth is the conjugate of the second."""
    taps = fixed(np.sinc((np.arange(24) - 11.5) / 4) * np.hamming(24), 8)
    a, b, c, d = (x * taps).reshape(6, 4).sum(axis=0) >> 6
    return a + b + c + d, a - c, d - b, a - b + c - d


def moving_target_canceller(pulses: Array, clutter: int) -> Ports:
    """A three-pulse radar canceller, with a recursive clutter map."""
    i, q = abs(pulses @ np.array([1, -2, 1]))
    level = max(i, q) + (min(i, q) >> 1)
    return level > 3 * clutter, clutter + (level - clutter >> 3)


def ladder_filter(sample: int, poles: Array, cutoff: int, resonance: int) -> Array:
    """One step of a synthesiser's four-pole low-pass, with clipped feedback."""
    drive = saturate(sample - (resonance * poles[3] >> 4), 12)
    out = []
    for pole in poles:
        drive = pole + (cutoff * (drive - pole) >> 7)
        out.append(drive)
    return saturate(np.array(out), 12)


def lora_chirp(count: int, symbol: int, spreading: int, phase: int, down: int) -> int:
    """The next phase of a cyclically shifted chirp."""
    frequency = ((count + symbol) << 5 - min(spreading, 5)) % 4096 - 2048
    return (phase + (-frequency if down else frequency)) % 8192


def two_bit_correlator(antennas: Array) -> Array:
    """Visibilities of every baseline of a radio interferometer with four-level samples."""
    level = np.array([-3, -1, 1, 3])[antennas]
    return np.array([level[a] @ level[b] for a in range(len(level)) for b in range(a)])


def mimo_detect(channel: Array, received: Array) -> Ports:
    """Exhaustive search for two QPSK streams on two antennas, by the L1 distance."""
    h, y = channel[0] + 1j * channel[1], received[0] + 1j * received[1]
    points = [1 + 1j, 1 - 1j, -1 + 1j, -1 - 1j]
    error = np.array([y - h[:, 0] * a - h[:, 1] * b for a in points for b in points])
    distance = (abs(error.real) + abs(error.imag)).sum(axis=1)
    return distance.argmin(), distance.min()


def pitch_difference(x: Array) -> Ports:
    """The lag with the least average magnitude difference."""
    sums = np.array([abs(x[:10] - x[lag : lag + 10]).sum() for lag in range(3, 9)])
    return sums.argmin() + 3, sums.min()


def element_rotation(code: int, pointer: int) -> Ports:
    """Data-weighted averaging for a DAC of 32 unit elements."""
    return (np.arange(32) - pointer) % 32 < code, (pointer + code) % 32


def surround_downmix(channels: Array) -> Array:
    """Folds 7.1 audio into matrix-encoded stereo."""
    left = np.array([1, 0, 0.5**0.5, 0.316, -0.872, -0.49, -0.616, -0.346])
    matrix = np.array([left, left[[1, 0, 2, 3, 5, 4, 7, 6]] * np.repeat([1, -1], 4)])
    return saturate(fixed(matrix / 2, 12) @ channels + 2048 >> 12, 20)
