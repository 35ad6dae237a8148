"""Imaging, video and graphics."""

import numpy as np
from unseen_common import Array, Ports, field, fixed, pack


def jpeg_ls_context(left: int, above: int, corner: int, right: int) -> Ports:
    """The median edge prediction and the context number of JPEG-LS."""
    slopes = np.array([right - above, above - corner, corner - left])
    levels = np.sign(slopes) * np.digitize(abs(slopes), [1, 3, 7, 21])
    context = levels @ np.array([81, 9, 1])
    guess = min(max(left + above - corner, min(left, above)), max(left, above))
    return guess, abs(context), context < 0


def scale2x(centre: int, around: Array) -> Array:
    """Doubles a pixel of palette art; the neighbours run clockwise from the top."""
    if around[0] == around[2] or around[1] == around[3]:
        return np.full(4, centre)
    return np.where(around == np.roll(around, 1), around, centre)


def sprite_priority(pixels: Array, behind: Array, background: int) -> Ports:
    """Picks the frontmost opaque sprite or the background, and reports a hit by sprite zero."""
    solid = background & 3 != 0
    hit = solid and pixels[0] & 3 != 0
    for pixel, hidden in zip(pixels, behind, strict=True):
        if pixel & 3:
            return background if hidden and solid else 16 + pixel, hit
    return background, hit


def bresenham_step(x: int, y: int, error: int, dx: int, dy: int) -> Ports:
    twice = 2 * error
    if twice >= -abs(dy):
        error -= abs(dy)
        x += 1 if dx > 0 else -1
    if twice <= abs(dx):
        error += abs(dx)
        y += 1 if dy > 0 else -1
    return x % 1024, y % 1024, error


def clip_outcodes(vertices: Array, w: Array) -> Ports:
    """Trivial acceptance and rejection of a triangle against the view frustum."""
    outside = np.hstack([vertices < -w[:, None], vertices > w[:, None]])
    return not outside.any(), outside.all(axis=0).any()


def ray_box_slabs(low: Array, high: Array, origin: Array, inverse: Array) -> Ports:
    a, b = (low - origin) * inverse >> 4, (high - origin) * inverse >> 4
    near, far = max(np.minimum(a, b).max(), 0), np.maximum(a, b).min()
    return near <= far, near


def optical_flow_sums(now: Array, before: Array) -> Array:
    """The five sums of the Lucas-Kanade equations over a small window."""
    dx, dy = now[1:-1, 2:] - now[1:-1, :-2], now[2:, 1:-1] - now[:-2, 1:-1]
    dt = now[1:-1, 1:-1] - before
    return np.array([(a * b).sum() for a, b in ((dx, dx), (dx, dy), (dy, dy), (dx, dt), (dy, dt))])


def kuwahara_filter(window: Array) -> int:
    """The mean of the quadrant with the least range."""
    quadrants = np.array([window[r : r + 3, c : c + 3].ravel() for r in (0, 2) for c in (0, 2)])
    return quadrants.sum(axis=1)[np.ptp(quadrants, axis=1).argmin()] * 57 >> 9


def vegetation_index(infrared: int, red: int) -> Ports:
    """The normalised difference of two bands, and a land cover class."""
    index = 64 * abs(infrared - red) // (infrared + red + 1)
    return (index, 1 + int(index > 13) + int(index > 32)) if infrared > red else (-index, 0)


def qoi_opcode(pixel: Array, previous: Array) -> Ports:
    """The first byte that the Quite OK Image format gives a pixel, and its slot in the colour cache."""
    r, g, b = (pixel - previous + 128) % 256 - 128
    slot = (pixel @ np.array([3, 5, 7]) + 255 * 11) % 64
    if all(-2 <= d <= 1 for d in (r, g, b)):
        return 64 + pack([b + 2 & 3, g + 2 & 3, r + 2 & 3], 2), slot
    if -32 <= g < 32 and -8 <= r - g < 8 and -8 <= b - g < 8:
        return 160 + g, slot
    return 254, slot


def marching_square(corners: Array, level: int) -> Ports:
    """The edges of a cell that a contour crosses, and how a saddle resolves."""
    inside = corners >= level
    crossed = inside != np.roll(inside, 1)
    return crossed, crossed.all() and corners.sum() >= 4 * level


def lens_undistort(x: int, y: int) -> Ports:
    """Source coordinates under a two-term radial model, in quarter pixels from the centre."""
    r2 = x * x + y * y >> 10
    scale = 4096 + (r2 * ((r2 * 45 >> 8) - 410) >> 8)
    return x * scale >> 10, y * scale >> 10


def structured_light_decode(lit: Array, inverse: Array) -> Ports:
    """The projector column that a pixel sees, from pairs of stripe patterns."""
    column = np.bitwise_xor.accumulate((lit > inverse).astype(np.int64))
    return pack(column[::-1]), abs(lit - inverse).min() > 6


def blinn_phong(normal: Array, albedo: Array) -> Array:
    """Shades a fragment under one fixed light."""
    light = np.array([0.48, 0.6, 0.64])
    half = light + np.array([0, 0, 1])
    diffuse = np.clip(fixed(light, 6) @ normal >> 7, 0, 63)
    facing = np.clip(fixed(half / np.sqrt((half * half).sum()), 6) @ normal >> 7, 0, 63)
    return np.minimum((albedo * (diffuse + 8) >> 6) + fixed((np.arange(64) / 64) ** 16, 8)[facing], 255)


def text_mode_pixel(glyph: int, column: int, attribute: int, blink: int, cursor: int) -> Array:
    """The colour of a character cell's pixel, from a palette of 16 and with smooth dimming for blinks."""
    on = field(glyph, 7 - column) ^ cursor
    colour = field(attribute, 0, 4) if on else field(attribute, 4, 3)
    rgb = 170 * field(colour, np.array([2, 1, 0])) + 85 * field(colour, 3)
    return rgb * (blink + 1) >> 3 if on and attribute >> 7 else rgb
