"""Loops, slices and selections whose sizes depend on run-time values."""

import numpy as np
from alkaid_build import quantize


def shift_until_zero(x):  # in: u6
    ones = 0
    while x:
        ones += x & 1
        x >>= 1
    return ones


def digits_and_break(x):  # in: s10
    x, total = abs(x).astype(np.uint16), 0
    while True:
        total += x % 10
        x //= 10
        if x == 0:
            break
    return int(total)


def normalise(x):  # in: ufixed<8,5>
    exponent = 0
    while True:
        if x <= 1:
            return x, exponent
        x, exponent = x / 2, exponent + 1


def ranges(x, n):  # in: s4[5] s3
    total = 0
    for i in range(n):
        total = 2 * total + x[i]
    for i in reversed(range(n, -3, -2)):
        total = 3 * total + i
    return total, [x[i] for i in range(n - 1, n + 1)], len(range(1, n)), 2 in range(n)


def search_from_infinity(x):  # in: fixed<4,2>[4]
    best, at = float("inf"), None
    for i, v in enumerate(x):
        if abs(v) < best:
            best, at = abs(v), i
    return best, at


def windows(x, n):  # in: s4[8] u2
    return x[n : n + 3], x[2 * n : 2 * (n + 1)], x[n + 1 : n + 5 : 2], x.reshape(2, 4)[..., n // 2 : n // 2 + 2]


def cluster_around_peak(image):  # in: u3[3,4]
    r, c = np.unravel_index(image.argmax(), image.shape)
    padded = np.pad(image, 1)
    cluster = padded[r : r + 3, c : c + 3].copy()
    padded[r : r + 3, c : c + 3] -= 1
    row = padded[r, c : c + 2]
    row *= 2
    return cluster, padded


def clipped_box(image, r, c):  # in: s3[3,4] u2 u2
    box = image[max(r - 1, 0) : r + 2, c - 1 : c + 2]
    total = (box * 2).sum()
    image[:r, c:] = 7
    return total, box.sum(), image[1, c:].max(), image


def prefixes(x, y, n):  # in: s4[4] s4[4] s4
    head = x[:n]
    head += 1
    x[0] = 3
    y[n:] = x[n:]
    return head.sum(), len(x[1:n]), x[:n] @ y[:n], x, y


def selections_are_objects(x):  # in: s4[4]
    kept = x[x > 0]
    same, copied = kept, kept.copy()
    kept *= 2
    return same.sum(), copied.sum(), x


def indexing_selections(x, k):  # in: s3[5,2] s2
    rows = x[x[:, 0] > -3]
    return rows[k], rows[1, 1], rows[:, 1].min(), rows[1:-1].sum(axis=0), rows[::-1][:2, 0].sum(), (rows @ [1, 2]).max()


def ordering_selections(x):  # in: s3[5]
    kept = x[x % 3 != 0]
    return np.sort(kept)[::-1][:2].sum(), np.median(kept), kept.argmax(), np.argmin(kept)


def indices_from_where(x, w):  # in: s3[2,2] u2[4]
    at = np.flatnonzero(x > -2)
    best = at[np.argmax(w[at])]
    w[at // 2] += 1
    x[np.where(x < 0)] = 5
    return best, np.dot(w[at], at), x[np.nonzero(x == 5)].sum(), w, x


def delete_one(x, i):  # in: s3[2,3] s3
    return np.delete(x, i, axis=1)


def range_past_the_end(x, n):  # in: s4[3,2] u3
    return sum(x[i][0] * x[i, 1] for i in range(n))


def until_sentinel(x):  # in: u2[4]
    i = 0
    while x[i] != 0:
        i += 1
    return i


def filtered_list(x):  # in: u2[4]
    seen = [v for v in x if v > 0]
    return seen[-1] if seen else 0, seen[1]


def compaction(x, n):  # in: s3[4] u2
    kept = x[x > 0]
    out, other = np.zeros(4, int), np.ones(3)
    out[: len(kept)] = kept
    if n > 1:
        other[:n] = kept
    return out, other


def selection_hides_nan(x):  # in: s3[3]
    roots = np.sqrt(x[x > 0])
    return roots.argmax(), roots.argmin(), np.floor(4 * np.sort(roots)[0])


def ellipsis_before_prefix(x, n):  # in: s3[2,3] u2
    return x[..., :n].sum(), x[None, 1:, n:].sum()


def bounds_hold(x, u, q):  # in: s4[3] u2 fixed<5,3>
    a, b, c = x
    values = [a + b, a - u, a * b, -a, abs(a), np.sign(a), min(a, u), max(a, b), a // (u + 1), a % (u + 2), a << u, a >> u]
    values += [a & b, a & u, u | abs(a), a ^ u, a | b, x.sum(), np.sort(x)[0], x.argsort(kind="stable")[1], x[u % 3], x.argmax()]
    values += [q * q, q / 2, q // 2, np.round(q), np.ceil(q), np.digitize(q, [0, 1]), a if b > c else 9, np.int8(a * 20) // 8]
    values += [quantize(q, 1, 1, 0, "SAT_SYM"), quantize(a, 0, 4, -2), quantize(q, 1, 3, 0, "WRAP", "RND"), u < 4, u == 3, u <= 0]
    return [len(range(int(v))) - len(range(0, int(v), -1)) for v in values]
