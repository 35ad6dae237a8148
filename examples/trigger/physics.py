"""First-level trigger logic. Angles are in towers: phi wraps around at 64."""

import itertools

import numpy as np


def cluster_seeds(towers: np.ndarray, threshold: int = 20) -> np.ndarray:
    """The 3x3 energy around each local maximum above threshold, and 0 elsewhere."""
    height, width = towers.shape
    padded = np.pad(towers, 1)
    clusters = np.zeros_like(towers)
    for row, column in np.ndindex(height, width):
        around = padded[row : row + 3, column : column + 3]
        if towers[row, column] > threshold and towers[row, column] == around.max():
            clusters[row, column] = around.sum()
    return clusters


def leading_jets(jets: np.ndarray, count: int = 3) -> np.ndarray:
    """The rows (pt, eta, phi) with the highest pt, highest first."""
    return jets[np.argsort(-jets[:, 0], kind="stable")[:count]]


def missing_energy(sectors: np.ndarray) -> np.ndarray:
    phi = np.linspace(0, 2 * np.pi, len(sectors), endpoint=False)
    x, y = np.round(32 * np.array([np.cos(phi), np.sin(phi)])) @ sectors // 256
    return np.floor(np.sqrt(x**2 + y**2))


def delta_phi(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    return (a - b + 32) % 64 - 32


def isolation(lepton: np.ndarray, tracks: np.ndarray, cone: int = 6) -> np.ndarray:
    """Whether the tracks near a lepton carry under 15% of its pt."""
    pt, eta, phi = tracks.T
    near = (eta - lepton[1]) ** 2 + delta_phi(phi, lepton[2]) ** 2 < cone**2
    return pt[near].sum() < 0.15 * lepton[0]


def pair_mass_window(muons: np.ndarray, low: int = 900, high: int = 3000) -> np.ndarray:
    """Whether any two muons have a squared invariant mass between low and high."""
    passes = []
    for a, b in itertools.combinations(muons, 2):
        cosh = np.round(16 * np.cosh((a[1] - b[1]) / 16))
        cos = np.round(16 * np.cos(delta_phi(a[2], b[2]) * np.pi / 32))
        mass_squared = 2 * a[0] * b[0] * (cosh - cos) / 16
        passes.append((low <= mass_squared) & (mass_squared <= high))
    return np.any(passes, keepdims=True)


def centroid(strips: np.ndarray) -> np.ndarray:
    """The charge-weighted position of a hit, in 1/16 strip; 0 with no charge."""
    total = strips.sum()
    if total == 0:
        return np.array(0)
    return np.round(16 * np.dot(strips, np.arange(strips.size)) / total)
