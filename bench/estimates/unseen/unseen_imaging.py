"""Image, video and graphics pipelines."""

import numpy as np
from unseen_common import Array, Ports, fix, pack, parity, unpack

RING = ([0, 0, 0, 1, 2, 2, 2, 1], [0, 1, 2, 2, 2, 1, 0, 0])


def ordered_dither(rgb: Array, x: int, y: int) -> int:
    """RGB888 to RGB565 through a 4 by 4 Bayer matrix."""
    base = np.array([[0, 2], [3, 1]])
    noise = (4 * np.tile(base, (2, 2)) + np.kron(base, np.ones((2, 2), dtype=int)))[y, x]
    r, g, b = np.minimum(rgb + (noise >> np.array([1, 2, 1])), 255)
    return (r >> 3) << 11 | (g >> 2) << 5 | b >> 3


def uniform_lbp(window: Array) -> int:
    """Rotation-invariant local binary pattern."""
    ring = window[RING] >= window[1, 1]
    return ring.sum() if (ring != np.roll(ring, 1)).sum() <= 2 else 9


def tmds_encode(pixel: int, disparity: int) -> Ports:
    xnor = pixel.bit_count() + 1 - (pixel & 1) > 4
    word = pack([parity(pixel & (2 ** (i + 1) - 1)) for i in range(8)]) ^ (0xAA if xnor else 0)
    balance = word.bit_count() - 4
    invert = xnor if disparity == 0 or balance == 0 else (disparity > 0) == (balance > 0)
    disparity += 1 - xnor - balance if invert else balance - xnor
    return {"symbol": invert << 9 | (not xnor) << 8 | (word ^ 255 if invert else word), "disparity": disparity}


def paeth_filter(pixel: int, left: int, above: int, corner: int) -> int:
    a, b, c = abs(above - corner), abs(left - corner), abs(left + above - 2 * corner)
    return (pixel - (left if a <= b and a <= c else above if b <= c else corner)) & 255


def sobel_direction(window: Array) -> Ports:
    gx, gy = (window[:, 2] - window[:, 0]) @ [1, 2, 1], (window[2] - window[0]) @ [1, 2, 1]
    ax, ay = abs(gx), abs(gy)
    sector = 0 if 5 * ay < 2 * ax else 2 if 5 * ax < 2 * ay else 1 if (gx < 0) == (gy < 0) else 3
    return {"strength": min(ax + ay, 255), "sector": sector}


def srgb_gamma(linear: int) -> int:
    """Piecewise-linear gamma curve."""
    knots = fix((np.arange(33) / 32) ** (1 / 2.2) * 255, 0)
    return knots[linear >> 7] + (np.diff(knots)[linear >> 7] * (linear >> 2 & 31) >> 5)


def ycbcr_to_rgb(ycc: Array) -> Array:
    matrix = fix([[1.1644, 0, 1.7927], [1.1644, -0.2132, -0.5329], [1.1644, 2.1124, 0]], 10)
    return np.clip((matrix @ (ycc - [64, 512, 512]) + 512) >> 10, 0, 1023)


def dead_pixel_fix(window: Array, margin: int) -> int:
    ring, centre = window[RING], window[1, 1]
    if ring.min() - margin <= centre <= ring.max() + margin:
        return centre
    return int(np.median(window))


def alpha_blend(front: Array, back: Array, alpha: int) -> Array:
    mixed = (front - back) * alpha + 255 * back + 128
    return (mixed + (mixed >> 8)) >> 8 & 255


def fast_corner(ring: Array, centre: int, threshold: int) -> np.bool_:
    """Nine contiguous pixels of the sixteen are all brighter or all darker."""
    arcs = (np.arange(16)[:, None] + np.arange(9)) % 16
    return (ring > centre + threshold)[arcs].all(axis=1).any() or (ring < centre - threshold)[arcs].all(axis=1).any()


def bc1_texel(colours: Array, indices: int, texel: int) -> Array:
    """One texel of a compressed texture block."""
    r, g, b = colours >> 11, colours >> 5 & 63, colours & 31
    ends = np.array([r << 3 | r >> 2, g << 2 | g >> 4, b << 3 | b >> 2]).T
    first, second = ends[0], ends[1]
    code = unpack(indices, 16, 2)[texel]
    near, far = np.where(code & 1, second, first), np.where(code & 1, first, second)
    if code < 2:
        return near
    if colours[0] > colours[1]:
        return (2 * near + far) // 3
    return np.where(code == 2, (near + far) >> 1, 0)


def deblock_edge(p: Array, q: Array, alpha: int, beta: int, limit: int) -> Ports:
    """The normal luma filter of H.264, on one line across an edge."""
    if abs(p[0] - q[0]) >= alpha or abs(p[1] - p[0]) >= beta or abs(q[1] - q[0]) >= beta:
        return {"p": p[:2], "q": q[:2]}
    smooth = [abs(side[2] - side[0]) < beta for side in (p, q)]
    reach = limit + smooth[0] + smooth[1]
    delta = np.clip((4 * (q[0] - p[0]) + p[1] - q[1] + 4) >> 3, -reach, reach)
    ports = {}
    for name, side, step, flat in (("p", p, delta, smooth[0]), ("q", q, -delta, smooth[1])):
        inner = np.clip((side[2] + ((p[0] + q[0] + 1) >> 1) - 2 * side[1]) >> 1, -limit, limit)
        ports[name] = np.array([np.clip(side[0] + step, 0, 255), (side[1] + (inner if flat else 0)) & 255])
    return ports


def satd_cost(block: Array, prediction: Array) -> int:
    hadamard = np.kron([[1, 1], [1, -1]], [[1, 1], [1, -1]])
    return abs(hadamard @ (block - prediction) @ hadamard).sum() >> 1


def harris_response(gx: Array, gy: Array) -> int:
    xx, yy, xy = (gx * gx).sum() >> 4, (gy * gy).sum() >> 4, (gx * gy).sum() >> 4
    return xx * yy - xy * xy - ((xx + yy) ** 2 >> 4)


def stereo_path_cost(left: int, right: Array, previous: Array) -> Ports:
    """One step of semi-global matching on census signatures."""
    floor = previous.min()
    padded = np.pad(previous, 1, mode="edge")
    best = np.minimum(np.minimum(previous, floor + 24), np.minimum(padded[:-2], padded[2:]) + 3)
    cost = (np.bitwise_count(left ^ right) + best - floor) & 63
    return {"cost": cost, "disparity": cost.argmin()}
