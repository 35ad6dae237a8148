"""Physics triggers and detector front ends."""

import numpy as np
from unseen_common import Array, Ports, fix, signed


def muon_coincidence(hits: Array) -> Array:
    """Strips of the pivot plane that two of the three other planes confirm."""
    padded = np.pad(hits[1:], ((0, 0), (1, 1)))
    near = padded[:, :-2] | padded[:, 1:-1] | padded[:, 2:]
    return (hits[0] == 1) & (near.sum(axis=0) >= 2)


def stub_bend(inner: int, outer: int, window: int) -> Ports:
    """Pairs clusters of a two-sensor module, after correcting for parallax."""
    bend = outer - inner - (((inner >> 6) - 8) >> 1)
    return {"valid": abs(bend) <= window, "bend": np.clip(bend, -7, 7)}


def gain_select(high: int, low: int, pedestal: Array) -> Ports:
    """Takes the low-gain sample when the high-gain one saturates."""
    clipped = high >= 1000
    energy = (low - pedestal[1]) * 16 if clipped else high - pedestal[0]
    return {"energy": energy if energy > 3 else 0, "low_gain": clipped}


def tdc_encode(taps: Array, coarse: int) -> int:
    """Time stamp from a delay line, with bubbles voted out."""
    clean = np.convolve(taps, [1, 1, 1], mode="valid") >= 2
    return coarse * 64 - int(clean.sum())


def jet_seed(towers: Array, threshold: int) -> Ports:
    t = towers.ravel()
    seed = t[4] > threshold and (t[4] > t[:4]).all() and (t[4] >= t[5:]).all()
    return {"seed": seed, "et": min(t.sum(), 1023) if seed else 0}


def cfd_timing(x: Array) -> Ports:
    """Constant-fraction discriminator with two bits of interpolation."""
    shaped = 2 * x[:-1] - x[1:]
    for i in range(len(shaped) - 1):
        if shaped[i] < 0 <= shaped[i + 1] and x[i + 1] > 20:
            rise = shaped[i + 1] - shaped[i]
            return {"hit": True, "time": 4 * i + sum(-4 * shaped[i] >= k * rise for k in (1, 2, 3))}
    return {"hit": False, "time": 0}


def dimuon_mass(pt: Array, eta: Array, phi: Array) -> Ports:
    cosh = fix(np.cosh(np.arange(64) * 0.075), 5)
    cos = fix(np.cos(np.arange(64) * np.pi / 32), 5)
    mass2 = pt[0] * pt[1] * (cosh[abs(eta[0] - eta[1])] - cos[(phi[0] - phi[1]) & 63]) >> 4
    return {"z": 76**2 <= mass2 <= 106**2, "upsilon": 64 <= mass2 <= 144}


def egamma_shape(ecal: Array, hcal: Array) -> Ports:
    """Shower-shape, isolation and leakage cuts around a seed crystal."""
    strips = ecal[1:4, 1:4].sum(axis=1)
    core = strips.sum()
    pair = strips[1] + max(strips[0], strips[2])
    ring = ecal.sum() - core
    return {
        "et": pair,
        "narrow": 16 * pair >= 15 * core,
        "isolated": ring < 6 + (core >> 3),
        "em": 8 * hcal.sum() < core,
    }


def hough_vote(hits: Array) -> Ports:
    """The straight road through six layers that has the most hits."""
    roads = [(x, s) for x in range(3, 13) for s in range(-2, 3)]
    votes = np.array([sum(hits[k, x + round(s * (k - 2.5) / 2)] for k in range(6)) for x, s in roads])
    return {"road": votes.argmax(), "layers": votes.max()}


def strip_clusters(strips: Array) -> Ports:
    """Address and next three strips of the first four clusters."""
    padded = np.pad(strips, (1, 3))
    address, pattern, count = np.full(5, 63), np.zeros(5, dtype=int), 0
    for i in range(len(strips)):
        if padded[i + 1] and not padded[i]:
            address[count] = i
            pattern[count] = padded[i + 2 : i + 5] @ [4, 2, 1]
            count = min(count + 1, 4)
    return {"address": address[:4], "pattern": pattern[:4]}


def leading_muons(pt: Array, quality: Array, position: Array) -> Ports:
    rank = np.where(quality >= 2, pt, 0)
    best = np.argsort(-rank, kind="stable")[:3]
    return {"pt": rank[best], "position": position[best]}


def missing_et(sectors: Array) -> Ports:
    phi = (np.arange(len(sectors)) + 0.5) * 2 * np.pi / len(sectors)
    ex, ey = sectors @ fix(np.cos(phi), 7) >> 8, sectors @ fix(np.sin(phi), 7) >> 8
    return {"met2": ex * ex + ey * ey, "sum_et": sectors.sum()}


def track_fit(phi: Array) -> Ports:
    """Least-squares line through six barrel layers, and its chi-squared."""
    r = np.array([25, 37, 52, 69, 86, 108]) / 64
    r = r - r.mean()
    slope = phi @ fix(r / (r * r).sum(), 8) >> 8
    centre = phi.sum() * 171 >> 10
    residual = np.clip(phi - centre - (slope * fix(r, 7) >> 7), -15, 15)
    return {"curvature": slope, "phi": centre, "chi2": (residual * residual).sum()}


def primary_vertex(z: Array, pt: Array) -> Ports:
    """Peak of the momentum-weighted histogram of track origins."""
    bins = np.array([np.where(z >> 4 == b, pt, 0).sum() for b in range(16)])
    windows = np.convolve(bins, [1, 1, 1], mode="valid")
    return {"z": windows.argmax() + 1, "pt": windows.max()}


def overlap_removal(jets: Array, leptons: Array, pt: Array) -> Ports:
    """Drops jets within a cone of any lepton, and sums the others."""
    deta = np.minimum(abs(jets[:, None, 0] - leptons[:, 0]), 15)
    dphi = np.minimum(abs(signed(jets[:, None, 1] - leptons[:, 1], 7)), 15)
    keep = (deta**2 + dphi**2 >= 81).all(axis=1)
    return {"keep": keep, "ht": pt[keep].sum()}
