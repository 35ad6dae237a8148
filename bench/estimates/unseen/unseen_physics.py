"""Triggers and front ends of physics experiments."""

import numpy as np
from unseen_common import Array, Ports, draw, fixed


def swiss_cross_veto(seed: int, sides: Array) -> Ports:
    """Flags a lone hot crystal, whose four neighbours hold under a sixteenth of its energy."""
    spike = seed > 16 and 16 * sides.sum() < seed
    return spike, 0 if spike else seed


def hodoscope_matrix(front: Array, back: Array, veto: int) -> Ports:
    """Coincidences of paddles that point back to the target."""
    roads = np.array([front[i] & back[max(i - 1, 0) : i + 2].any() for i in range(len(front))])
    return roads.any() and not veto, roads.sum()


def centrality_class(forward: int, backward: int, neutrons: int) -> Ports:
    """The percentile class of a heavy-ion collision, and a flag for ultraperipheral ones."""
    total = forward + backward
    edges = fixed(0.9 * np.linspace(0.15, 1, 9) ** 3, 11)
    return (total < edges).sum(), total < 6 and neutrons > 20


def beam_halo_tag(east: Array, west: Array) -> Ports:
    """Tells collisions from beam background by the earliest arrival on each side."""
    first, second = east.min(), west.min()
    return abs(first - second) < 6 and first + second < 80, abs(first - second) > 24, first - second


def bunch_crossing_id(adc: Array) -> Ports:
    """Assigns a calorimeter pulse to its crossing, by a filtered peak or by a saturated edge."""
    before, now, after = np.correlate(adc, [1, 8, 13, 10, 7])
    if adc[3] == 1023:
        return adc[2] < 1023 and adc[2] > 400, 255
    peak = before < now and now >= after
    return peak, np.clip((now - 1248) >> 7, 0, 255) if peak else 0


def air_shower_station(traces: Array, threshold: int) -> Ports:
    """Time-over-threshold and single-bin triggers of a water tank with three tubes."""
    spread = ((traces > threshold).sum(axis=1) >= 5).sum() >= 2
    return spread, (traces >= 48).all(axis=0).any()


def clover_addback(crystals: Array, shield: Array) -> Ports:
    """Sums the crystals of a germanium clover unless the Compton shield fired."""
    hit = crystals > 40
    keep = not (shield > 12).any() and hit.sum() <= 2
    return np.where(hit, crystals, 0).sum() if keep else 0, crystals.argmax()


def doppler_correct(energy: int, segment: int, speed: int) -> int:
    """A gamma ray's energy in the frame of the recoil that emitted it."""
    cosine = fixed(np.cos(np.radians(np.linspace(20, 160, 48))), 7)[segment % 48]
    return energy * (16384 - (speed * cosine >> 3) + (speed * speed >> 7)) >> 14


def truncated_ionisation(charges: Array, slope: int) -> int:
    """Energy loss per unit length, from the lowest five of a track's eight samples."""
    path = fixed(1 / np.hypot(1, np.arange(16) / 8), 6)[slope]
    return np.sort(charges)[:5].sum() * path >> 7


def hillas_moments(image: Array) -> Ports:
    """Size and first and second moments of a Cherenkov image, after a tail cut."""
    clean = np.where(image > 5, image, 0)
    y, x = np.mgrid[-3:4, -3:4]
    return tuple((clean * weight).sum() for weight in (1, x, y, x * x, x * y, y * y))


def retina_cells(hits: Array) -> Array:
    """Gaussian responses of neighbouring track hypotheses to one hit in each layer."""
    bell = fixed(0.97 * np.exp(-(np.arange(16) ** 2) / 40), 5)
    crossings = [20 + 12 * offset + slope * np.arange(6) for offset in range(2) for slope in (-3, 0, 3)]
    return np.array([bell[np.minimum(abs(hits - at), 15)].sum() for at in crossings])


def track_cluster_match(tracks: Array, cluster: Array) -> Ports:
    """The track that lands closest to an electron candidate; rows are eta, phi and curvature."""
    deta = abs(tracks[:, 0] - cluster[0])
    dphi = abs((tracks[:, 1] + (tracks[:, 2] * 3 >> 3) - cluster[1] + 128) % 256 - 128)
    distance = np.where((deta < 12) & (dphi < 24), 2 * deta + dphi, 63)
    return distance.argmin(), distance.min() < 63


def jet_girth(pt: Array, deta: Array, dphi: Array) -> Ports:
    """Tags gluon jets by the momentum-weighted radius of their constituents."""
    radius = fixed(np.sqrt(np.arange(129)), 2)[deta * deta + dphi * dphi]
    girth = (pt * radius).sum()
    return girth >> 4, girth > 14 * pt.sum()


def displaced_tracks(impact: Array, quality: Array) -> Ports:
    """Track-counting b tag, with a resolution that depends on each track's quality."""
    sigma = np.sort(draw(3, 4, 30, 8))[quality]
    loose, tight = (impact > 2 * sigma).sum(), (impact > 4 * sigma).sum()
    return loose >= 3 or tight >= 2, loose


def strain_coincidence(times: Array, snr: Array) -> Ports:
    """Coincidence of three interferometers within their light travel times, ranked by network power."""
    rank = 0
    for a, b, window in ((0, 1, 41), (0, 2, 112), (1, 2, 108)):
        if abs(times[a] - times[b]) <= window and min(snr[a], snr[b]) >= 16:
            rank = max(rank, snr[a] ** 2 + snr[b] ** 2)
    return rank > 1500, rank
