"""Signal processing, audio and radio."""

import numpy as np
from unseen_common import Value, draw, fixed, saturate, signed


def dtmf_goertzel(x: Value, last: Value, before: Value) -> Value:
    tones = np.array([697, 770, 852, 941, 1209, 1336, 1477, 1633])
    return signed(x + (fixed(2 * np.cos(2 * np.pi * tones / 8000), 8) * last >> 8) - before, 14)


def fm_discriminator(now: Value, last: Value) -> Value:
    return saturate((now[1] * last[0] - now[0] * last[1]) >> 5, 8)


def hilbert_envelope(x: Value) -> Value:
    odd = np.arange(1, 10, 2)
    taps = fixed(2 / (np.pi * odd) * np.hamming(21)[10 + odd], 9)
    i, q = abs(x[9]), abs(taps @ (x[9 - odd] - x[9 + odd]) >> 9)
    return max(i, q) + (3 * min(i, q) >> 3)


def speech_lattice(excitation: Value, reflection: Value, state: Value) -> Value:
    """One sample of an all-pole lattice synthesis filter."""
    forward, backward = excitation, []
    for k, delayed in zip(reflection, state, strict=True):
        forward = saturate(forward - (k * delayed >> 5), 10)
        backward.append(saturate(delayed + (k * forward >> 5), 10))
    return np.array([*backward[1:], forward])


def alamouti_combiner(r: Value, h: Value) -> Value:
    r0, r1 = r[:, 0] + 1j * r[:, 1]
    h0, h1 = h[:, 0] + 1j * h[:, 1]
    s = np.array([np.conj(h0) * r0 + h1 * np.conj(r1), np.conj(h1) * r0 - h0 * np.conj(r1)])
    return np.floor(s.real / 32), np.floor(s.imag / 32)


def adpcm_encode(sample: Value, predicted: Value, index: Value) -> Value:
    step = fixed(7 * 1.1 ** np.arange(89), 0)[min(index, 88)]
    negative, error = sample < predicted, abs(sample - predicted)
    code, change = 0, step >> 3
    for i in range(3):
        if error >= step >> i:
            code, error, change = code | 4 >> i, error - (step >> i), change + (step >> i)
    predicted = saturate(predicted - change if negative else predicted + change, 16)
    return code + 8 * negative, predicted, np.clip(index + (-1 if code < 4 else 2 * code - 6), 0, 88)


def psk8_slicer(i: Value, q: Value) -> Value:
    a, b = abs(i), abs(q)
    if 12 * b < 5 * a:
        sector = 4 if i < 0 else 0
    elif 12 * a < 5 * b:
        sector = 6 if q < 0 else 2
    else:
        sector = (5 if i < 0 else 7) if q < 0 else (3 if i < 0 else 1)
    return sector ^ sector >> 1


def pam4_feedback_equaliser(x: Value, past: Value, taps: Value, level: Value) -> Value:
    history = list(past)
    for sample in x:
        clean = sample - sum(tap * (2 * history[-1 - i] - 3) for i, tap in enumerate(taps))
        history.append(int(clean >= -level) + int(clean >= 0) + int(clean >= level))
    return history[len(past) :]


def turbo_interleaver_step(address: Value, gap: Value, step: Value, size: Value) -> Value:
    """The next address of a quadratic permutation polynomial."""
    sums = np.array([address + gap, gap + step])
    return np.where(sums >= size, sums - size, sums) & 8191


def mel_filterbank(power: Value) -> Value:
    edges = 2 * 13 ** (np.arange(8) / 7) - 2
    bank = np.array([np.interp(np.arange(24), edges[i : i + 3], [0, 1, 0]) for i in range(6)])
    return fixed(bank, 5) @ power >> 5


def envelope_generator(level: Value, phase: Value, gate: Value, rates: Value, sustain: Value) -> Value:
    """Attack, decay and release of a synthesiser voice."""
    if not gate:
        return max(level - rates[2], 0), 0
    if phase == 0:
        return min(level + rates[0], 4095), int(level + rates[0] >= 4095)
    return max(level - rates[1], sustain << 5), 1


def pulse_shaper(symbols: Value) -> Value:
    """Four raised-cosine samples for each QPSK symbol."""
    t = (np.arange(32) - 15.5) / 4
    taps = fixed(np.sinc(t) * np.cos(0.35 * np.pi * t) / (1 - (0.7 * t) ** 2), 9)
    return (1 - 2 * symbols) @ taps.reshape(8, 4)


def pulsar_dedisperse(power: Value) -> Value:
    """The strongest of eight trial dispersion sweeps."""
    sweep = (1.5 / np.linspace(1.5, 1.2, 8)) ** 2 - 1
    delays = fixed(np.outer(np.arange(8), sweep / sweep[-1]), 0)
    trials = power[np.arange(8), delays].sum(axis=1)
    return trials.argmax(), trials.max()


def interleaved_adc_trim(x: Value, offset: Value, gain: Value) -> Value:
    """Correct the offset, gain and clock skew of four interleaved converters."""
    level = x[1:-1] - offset
    return saturate(level + (level * gain >> 9) + ((x[2:] - x[:-2]) * draw(40, -7, 7, 4) >> 8), 10)


def adsb_preamble(magnitude: Value) -> Value:
    pulses, quiet = magnitude[[0, 2, 7, 9]], magnitude[[1, 3, 4, 5, 6, 8, 11, 12, 13, 14]]
    level = pulses.sum() >> 2
    return (quiet < level >> 1).all() and pulses.min() > level >> 1, level
