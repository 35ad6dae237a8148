"""Detector front ends and triggers."""

import itertools

import numpy as np
from unseen_common import Value, draw, fixed, saturate, signed


def drift_meantimer(t: Value) -> Value:
    """Crossing time and slope from four staggered drift tubes."""
    upper, lower = t[0] + 2 * t[1] + t[2], t[1] + 2 * t[2] + t[3]
    return abs(upper - lower) < 12, (upper + lower - 4 * 386) >> 3, t[0] - t[2] + t[3] - t[1]


def cherenkov_rings(pixels: Value) -> Value:
    """The ring radius with the most photons around a track."""
    radius = np.round(np.hypot(*np.mgrid[-5:6, -5:6]))
    counts = np.array([pixels[radius == r].sum() for r in range(2, 6)])
    return counts.argmax() + 2, counts.max()


def neutron_gamma(samples: Value, baseline: Value, cut: Value) -> Value:
    """Pulse-shape discrimination by the share of charge in the tail."""
    pulse = np.maximum(samples - baseline, 0)
    total = pulse.sum()
    return total, 64 * pulse[4:].sum() > cut * total


def pet_anger_logic(corner: Value) -> Value:
    a, b, c, d = corner
    energy = a + b + c + d
    if not 600 <= energy < 1024:
        return False, 0, 0
    return True, ((a + b) << 5) // energy & 31, ((a + c) << 5) // energy & 31


def road_bank(hits: Value) -> Value:
    """Stored roads that have a hit in five of six layers."""
    roads = np.clip(draw(1, 2, 13, 48, 1) + draw(2, -1, 1, 48, 6).cumsum(axis=1), 0, 15)
    fired = (hits[np.arange(6), roads]).sum(axis=1) >= 5
    return fired.any(), fired.argmax()


def half_strip_comparators(charge: Value, threshold: Value) -> Value:
    left, mid, right = charge[:-2], charge[1:-1], charge[2:]
    peak = (mid > threshold) & (mid > left) & (mid >= right)
    return peak & (left > right), peak & (left <= right)


def time_of_flight_id(time: Value, momentum: Value) -> Value:
    """Pion, kaon or proton, whichever is due closest to the measured time."""
    p = 0.4 + np.arange(64) / 24
    due = [fixed(np.minimum(np.hypot(1, mass / p), 2.5), 8)[momentum] for mass in (0.1396, 0.4937, 0.9383)]
    miss = np.abs(np.array(due) - time)
    return miss.argmin(), miss.min() < 8


def time_walk(leading: Value, trailing: Value) -> Value:
    walk = fixed(1 / np.sqrt(np.arange(64) + 2), 7)
    width = min((trailing - leading & 4095) >> 2, 63)
    return leading - walk[width] & 4095


def muon_kalman_step(curvature: Value, phi: Value, bend: Value, stub: Value) -> Value:
    """Propagate a track to the next station and update it with tabulated gains."""
    phi, bend = phi + (37 * curvature >> 6) - (11 * bend >> 5), (45 * bend - 23 * curvature) >> 6
    residual = saturate(stub - phi, 8)
    scale = 1 / (1 + np.arange(16) / 6)
    band = min(abs(curvature) >> 6, 15)
    curvature = curvature + (fixed(0.9 * scale, 6)[band] * residual >> 5)
    bend = bend - (fixed(0.4 * scale, 6)[band] * residual >> 6)
    return saturate(curvature, 11), saturate(bend, 10), abs(residual)


def common_mode_suppress(adc: Value) -> Value:
    """Remove pedestals and the chip's mean, then zero what is within the noise."""
    level = adc - draw(3, 90, 140, 16)
    level = level - (level.sum() >> 4)
    return np.where(level > draw(4, 6, 14, 16), np.minimum(level, 255), 0)


def rapidity_gap(et: Value) -> Value:
    run = longest = 0
    for ring in et:
        run = run + 1 if ring < 3 else 0
        longest = max(longest, run)
    return longest


def vector_boson_fusion(pt: Value, eta: Value, phi: Value) -> Value:
    """Whether two hard jets lie in opposite hemispheres and are not back to back."""
    return any(
        min(pt[i], pt[j]) > 40
        and pt[i] + pt[j] > 150
        and abs(eta[i] - eta[j]) > 70
        and (eta[i] < 0) != (eta[j] < 0)
        and abs(signed(phi[i] - phi[j], 7)) < 41
        for i, j in itertools.combinations(range(len(pt)), 2)
    )


def event_plane(sectors: Value) -> Value:
    """Second and third harmonic flow vectors of a ring of scintillators."""
    angle = np.outer([2, 3], np.arange(16) + 0.5) * np.pi / 8
    return fixed(np.cos(angle), 6) @ sectors >> 6, fixed(np.sin(angle), 6) @ sectors >> 6


def prescaled_menu(conditions: Value, counters: Value, busy: Value) -> Value:
    fired = conditions[draw(5, 0, 23, 12, 3)].all(axis=1) & (busy == 0)
    accept = fired & (counters == 0)
    return accept.any(), np.where(accept, draw(6, 1, 255, 12), counters - fired & 255)


def telescope_neighbours(camera: Value) -> Value:
    """Whether three mutually adjacent pixels of a hexagonal camera fired."""
    edge = camera[:-1, 1:] & camera[1:, :-1]
    return (edge & (camera[:-1, :-1] | camera[1:, 1:])).any()
