"""Image processing."""

import numpy as np
from common import windows


def sobel_edges(p: np.ndarray) -> np.ndarray:
    mask = np.outer([1, 2, 1], [-1, 0, 1])
    gx, gy = ((windows(p, 3, 3) * k).sum(axis=(2, 3)) for k in (mask, mask.T))
    return np.minimum(abs(gx) + abs(gy), 255)


def gaussian_blur(p: np.ndarray) -> np.ndarray:
    taps = np.array([1, 4, 6, 4, 1])
    return (taps @ p @ taps + 128) >> 8


def median_denoise(p: np.ndarray) -> np.ndarray:
    rows = np.sort(p, axis=1)
    return np.sort(np.array([rows[:, 0].max(), np.sort(rows[:, 1])[1], rows[:, 2].min()]))[1]


def gamma_correct(p: np.ndarray) -> np.ndarray:
    curve = np.round(255 * (np.arange(256) / 255) ** (1 / 2.2))
    return curve.astype(int)[p]


def bilinear_sample(p: np.ndarray, fx: np.ndarray, fy: np.ndarray) -> np.ndarray:
    top, bottom = p[:, 0] * 16 + (p[:, 1] - p[:, 0]) * fx
    return (top * 16 + (bottom - top) * fy) >> 8


def block_sad(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    difference = np.abs(a - b)
    return difference.sum()


def fast_corner(ring: np.ndarray, centre: np.ndarray) -> np.bool_:
    ring_tests = np.array([ring > centre + 10, ring < centre - 10])
    wrapped = np.concatenate([ring_tests, ring_tests[:, :8]], axis=1)
    return windows(wrapped, 1, 9).all(axis=3).any()


def background_update(p: np.ndarray, background: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    moving = np.abs(p - background) > 24
    return background + np.sign(p - background), moving


def exposure_histogram(p: np.ndarray) -> np.ndarray:
    zone = p >> 5
    return np.bincount(zone, minlength=8)


def chroma_key(rgb: np.ndarray, other: np.ndarray) -> np.ndarray:
    green = rgb[:, 1] > np.maximum(rgb[:, 0], rgb[:, 2]) + 40
    return np.where(green[:, None], other, rgb)
