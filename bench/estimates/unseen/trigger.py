"""Physics triggers."""

import itertools

import numpy as np


def tower_encode(ecal: np.ndarray, hcal: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    total = np.minimum(ecal + hcal, 255)
    return total, (ecal > 8 * hcal) & (ecal > 4)


def optimal_filter(samples: np.ndarray, pedestal: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    pulse = samples - pedestal
    energy = pulse @ np.array([-37, 45, 203, 118, -21]) >> 8
    return energy, pulse @ np.array([12, -171, -9, 133, 58]) >> 8


def straight_track_fit(hits: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    z = np.array([0.0, 1.0, 2.2, 3.5, 5.1, 7.0])
    gain = (z - z.mean()) / ((z - z.mean()) ** 2).sum()
    slope = np.round(256 * gain) @ hits // 16
    return slope, np.round(256 * (1 / 6 - z.mean() * gain)) @ hits // 256


def track_chi2(residual: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    chi2 = (residual**2 * (1 + np.arange(len(residual)) % 3)).sum() >> 2
    return np.minimum(chi2, 255), chi2 < 60


def muon_coincidence(layers: np.ndarray) -> np.ndarray:
    wide = layers[:, :-2] | layers[:, 1:-1] | layers[:, 2:]
    return (wide.sum(axis=0) >= 3) & (layers[1, 1:-1] == 1)


def vertex_histogram(z: np.ndarray, pt: np.ndarray) -> tuple[np.intp, np.ndarray]:
    sums = np.array([np.where(z == b, pt, 0).sum() for b in range(8)])
    return sums.argmax(), sums.max()


def jet_calibration(et: np.ndarray, eta: np.ndarray) -> np.ndarray:
    gain = np.round(32 * (1.1 + 0.4 * np.cos(np.arange(16) / 4))).astype(int)
    return np.minimum(et * gain[eta] >> 5, 127)


def pileup_subtract(et: np.ndarray, rho: np.ndarray) -> np.ndarray:
    area = 3 + np.arange(len(et)) % 5
    return np.maximum(et - (area * rho >> 2), 0)


def transverse_mass(pt: np.ndarray, met: np.ndarray, dphi: np.ndarray) -> np.ndarray:
    factor = np.round(32 * (1 - np.cos(dphi * np.pi / 32)))
    return pt * met * factor // 16


def hough_vote(hit: np.ndarray) -> tuple[np.intp, np.ndarray]:
    radius = np.arange(len(hit))
    votes = np.array([(hit - (slope * radius >> 1) == hit[0]).sum() for slope in range(-4, 5)])
    return votes.argmax(), votes.max()


def sagitta_to_pt(sagitta: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    pt = np.minimum(1800 // np.maximum(np.abs(sagitta), 1), 255)
    return pt, sagitta < 0


def ghost_removal(pt: np.ndarray, eta: np.ndarray, phi: np.ndarray) -> np.ndarray:
    out = pt.copy()
    for a, b in itertools.combinations(range(len(pt)), 2):
        if abs(eta[a] - eta[b]) <= 1 and abs(phi[a] - phi[b]) <= 1:
            if pt[a] >= pt[b]:
                out[b] = 0
            else:
                out[a] = 0
    return out
