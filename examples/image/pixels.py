"""Operations on a small tile of pixels."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

SOBEL = np.outer([1, 2, 1], [-1, 0, 1])


def sobel(tile: np.ndarray) -> np.ndarray:
    windows = sliding_window_view(tile, (3, 3))
    gx = np.einsum("ijkl,kl->ij", windows, SOBEL)
    gy = np.tensordot(windows, SOBEL.T, axes=2)
    return np.minimum(np.abs(gx) + np.abs(gy), 255).astype(np.uint8)


def median_filter(tile: np.ndarray) -> np.ndarray:
    padded = np.pad(tile, 1, mode="edge")
    return np.median(sliding_window_view(padded, (3, 3)), axis=(-2, -1))


def dct8x8(block: np.ndarray) -> np.ndarray:
    k, n = np.meshgrid(np.arange(8), np.arange(8), indexing="ij")
    basis = np.cos(np.pi * (2 * n + 1) * k / 16) * np.sqrt(2)
    basis[0] = 1
    matrix = np.rint(basis * 64).astype(int)
    rows = ((block - 128) @ matrix.T + 32) >> 6
    return (matrix @ rows + 256) >> 9


def rgb_to_ycbcr(rgb: np.ndarray) -> np.ndarray:
    matrix = np.array([[66, 129, 25], [-38, -74, 112], [112, -94, -18]])
    return (rgb @ matrix.T + 128) // 256 + [16, 128, 128]


def gamma_correct(pixels: np.ndarray, gamma: float = 2.2) -> np.ndarray:
    table = np.array([round(255 * (i / 255) ** (1 / gamma)) for i in range(256)])
    return table[pixels]


def block_match(block: np.ndarray, area: np.ndarray) -> dict[str, np.ndarray]:
    """Finds where in area the block fits best, by the sum of absolute differences."""
    cost = np.abs(sliding_window_view(area, block.shape) - block).sum(axis=(2, 3))
    row, column = np.unravel_index(np.argmin(cost), cost.shape)
    return {"offset": np.array([row, column]), "cost": cost.min()}


def game_of_life(cells: np.ndarray) -> np.ndarray:
    shifts = [(i, j) for i in (-1, 0, 1) for j in (-1, 0, 1) if i or j]
    neighbours = sum(np.roll(cells, shift, axis=(0, 1)) for shift in shifts)
    return (neighbours == 3) | ((cells == 1) & (neighbours == 2))


def stretch_contrast(pixels: np.ndarray) -> np.ndarray:
    low, high = pixels.min(), pixels.max()
    return (pixels - low) * 63 // np.maximum(high - low, 1)
