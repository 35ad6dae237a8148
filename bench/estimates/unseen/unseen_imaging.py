"""Cameras, video and graphics."""

import numpy as np
from unseen_common import Value, field, fixed


def demosaic_green(raw: Value) -> Value:
    """Hamilton-Adams green at a red or blue site."""
    lines = np.array([raw[2], raw[:, 2]])
    curve = 2 * lines[:, 2] - lines[:, 0] - lines[:, 4]
    across, down = np.abs(lines[:, 1] - lines[:, 3]) + np.abs(curve)
    guess = 2 * (lines[:, 1] + lines[:, 3]) + curve
    return np.clip((guess[0] if across < down else guess[1] if down < across else guess.sum() >> 1) >> 2, 0, 1023)


def rgb_to_hue(rgb: Value) -> Value:
    r, g, b = rgb
    top, chroma = rgb.max(), rgb.max() - rgb.min()
    base, side = (0, g - b) if top == r else (64, b - r) if top == g else (128, r - g)
    hue = base + (side * fixed(1 / np.maximum(np.arange(256), 1), 11)[chroma] >> 6)
    return (hue + 192 if hue < 0 else hue) & 255, chroma, top


def bilateral_denoise(window: Value) -> Value:
    difference = window - window[1, 1]
    similar = fixed(0.9 * np.exp(-((np.arange(16) / 7) ** 2)), 3)[np.minimum(np.abs(difference) >> 2, 15)]
    weight = similar * np.outer([1, 2, 1], [1, 2, 1])
    inverse = fixed(1 / np.maximum(np.arange(128), 28), 11)[weight.sum()]
    return np.clip(window[1, 1] + ((weight * difference).sum() * inverse >> 11), 0, 255)


def wavelet_lifting(row: Value) -> Value:
    """The reversible 5/3 transform of JPEG 2000."""
    even = row[::2]
    high = row[1::2] - (even + np.append(even[1:], even[-1]) >> 1)
    return even + (np.append(high[0], high[:-1]) + high + 2 >> 2), high


def lens_shading(pixel: Value, x: Value, y: Value) -> Value:
    radius = ((x - 960 >> 4) ** 2 + (y - 540 >> 4) ** 2) >> 7
    gain = fixed((1 + np.arange(64) / 160) ** 2, 7)[radius]
    return min(max(pixel - 64, 0) * gain >> 7, 1023)


def skeleton_thinning(image: Value) -> Value:
    """One Zhang-Suen pass over a strip."""
    out = []
    for c in range(image.shape[1] - 2):
        ring = image[:, c : c + 3].flatten()[[1, 2, 5, 8, 7, 6, 3, 0]]
        edge = 2 <= ring.sum() <= 6 and (ring < np.roll(ring, -1)).sum() == 1
        out.append(0 if edge and not (ring[2] & ring[4] & (ring[0] | ring[6])) else image[1, c + 1])
    return out


def component_label(pixel: Value, neighbours: Value, fresh: Value) -> Value:
    """A pixel's label, the label to merge into it, and the next free one."""
    if not pixel:
        return 0, 0, fresh
    if not neighbours.any():
        return fresh, 0, fresh + 1 & 255
    return np.where(neighbours > 0, neighbours, 255).min(), neighbours.max(), fresh


def intra_planar(top: Value, left: Value) -> Value:
    y, x = np.mgrid[:4, :4]
    return ((3 - x) * left[y] + (x + 1) * top[4] + (3 - y) * top[x] + (y + 1) * left[4] + 4) >> 3


def edge_deinterlace(above: Value, below: Value) -> Value:
    """Average along the direction in which two lines agree best."""
    direction = np.abs(above - below[::-1]).argmin()
    return above[direction] + below[::-1][direction] + 1 >> 1


def tetrahedral_colour(cube: Value, fraction: Value) -> Value:
    """Interpolate within one cell of a three-dimensional colour table."""
    order = np.argsort(-fraction, kind="stable")
    path = np.array([cube[0], cube[4 >> order[0]], cube[7 ^ 4 >> order[2]], cube[7]])
    return cube[0] + (fraction[order] @ np.diff(path, axis=0) >> 4)


def triangle_coverage(vertices: Value, pixel: Value) -> Value:
    """Which pixels of a 2x2 quad lie inside a triangle."""
    edge, to = np.roll(vertices, -1, axis=0) - vertices, pixel - vertices
    side = edge[:, 0] * to[:, 1] - edge[:, 1] * to[:, 0]
    return [(side + dy * edge[:, 0] - dx * edge[:, 1] >= 0).all() for dy in (0, 1) for dx in (0, 1)]


def error_diffusion(pixel: Value, errors: Value) -> Value:
    wanted = np.clip(pixel + (errors @ np.array([7, 1, 5, 3]) >> 4), 0, 255)
    return wanted >= 128, wanted - 255 * (wanted >= 128)


def exposure_merge(long: Value, short: Value) -> Value:
    """Fade to a sixteen times shorter exposure as the long one saturates."""
    fade = np.clip(long - 768 >> 3, 0, 16)
    return long + (fade * (16 * short - long) >> 4)


def sample_adaptive_offset(line: Value, offsets: Value) -> Value:
    shape = np.sign(line[1] - line[0]) + np.sign(line[1] - line[2])
    return np.clip(line[1] + np.array([offsets[0], offsets[1], 0, -offsets[2], -offsets[3]])[shape + 2], 0, 255)


def depth_stencil_test(depth: Value, stencil: Value, mode: Value) -> Value:
    def passes(pair: Value, test: Value) -> Value:
        return field(test, 0 if pair[0] < pair[1] else 1 if pair[0] == pair[1] else 2)

    visible = passes(depth, mode[0]) & passes(stencil, mode[1])
    new, old = stencil
    updates = np.array([old, 0, new, min(old + 1, 255), max(old - 1, 0), ~old, old + 1, old - 1]) & 255
    return visible, depth[0] if visible else depth[1], updates[mode[2] if visible else mode[3]]
