"""Control flow on run-time values."""

from collections import deque
from dataclasses import dataclass

import numpy as np


def if_chain(x):  # in: s6
    if x < -8:
        y, z = 0, 1
    elif x < 0:
        y = -x
        z = y * 2
    elif x == 1:
        y = z = 7
    else:
        temporary = x + 1
        y, z = temporary, x
    return y, z


def early_returns(x):  # in: s4[4]
    if x[0] > 3:
        return x[1]
    total = x[2] * 2
    if x[1] < 0:
        if x[2] == x[3]:
            return -1
        total += 5
    elif x[3] > 0:
        return total + 100
    return total


def first_hit(x):  # in: u3[6]
    for i, v in enumerate(x):
        if v > 5:
            return i
    return -1


def break_and_continue(x):  # in: s4[8]
    total, count, out = 0, 0, np.zeros(8, dtype=int)
    for i in range(8):
        if x[i] < -5:
            break
        out[i] = 1
        if x[i] % 2:
            continue
        total += x[i]
        if total > 6:
            out[0] = 9
            break
        count += 1
    else:
        total = -total
    return total, count, out, i


def nested_exits(x):  # in: u2[3,3]
    seen = [0, 0, 0]
    for r in range(3):
        for c in range(3):
            if x[r, c] == 0:
                break
            if x[r, c] == 1:
                continue
            seen[c] += r + 1
            if x[r, c] == 3 and r == c == 1:
                return seen + [r]
        else:
            seen[r] -= 1
            if x[r, 0] == 2:
                break
            continue
        seen[0] += 10
    return seen + [-1]


def counter_stays_constant(x):  # in: u3[5]
    i = 0
    while i < 5:
        if x[i] > 5:
            break
        i += 1
    j = 0
    while j < len(x) and x[j] != 2:
        j += 1
    else:
        j += 10
    return i, j


def insertion_sort(x):  # in: s4[5]
    a = x.copy()
    for i in range(1, 5):
        j = i
        while j > 0 and a[j - 1] > a[j]:
            a[j - 1], a[j] = a[j], a[j - 1]
            j -= 1
    return a


def _clear_until(a, limit):
    for i in range(len(a)):
        if a[i] > limit:
            return i
        a[i] = 0
    return 99


def callee_mutates(x, c):  # in: u3[5] u1
    at = _clear_until(x[1:], 4) if c else -1
    return x, at


def logic_values(a, b):  # in: s3 s3
    return a and b, a or b, not a, a > 0 and b > 0, a > 0 or b > 0, 0 < a < b, (a or 5) + (b and 7), a if a > b else b


def short_circuit_effects(a, b):  # in: u2 u2
    log = [0]

    def note(v):
        log[0] = log[0] * 4 + v
        return v

    r = note(a) and note(b) or note(3)
    return r, log[0], (n := a + 1) > 2 and (n := n * 2) > 6, n


def arrays_chosen(x, c):  # in: s4[4] u1
    state = np.zeros(4, dtype=int)
    for v in x:
        if v > 0:
            state = np.roll(state, 1)
        state[0] = v
    y = x * 2 if c else x[::-1]
    return state, y


def containers_merged(a, b):  # in: s4 s4
    d, rows = {"lo": a, "hi": b}, [[0, 1], [2, 3]]
    if a > b:
        d["lo"], d["hi"] = b, a
        rows[0][1] = a
        rows[1] = [b, b]
    pair = (a, [b, 1]) if a < 0 else (b, [2, a])
    return d["lo"], d["hi"], rows, pair[0], pair[1]


@dataclass
class Best:
    value: int = -100
    index: int = -1


def object_fields(x):  # in: s5[5]
    best = Best()
    for i, v in enumerate(x):
        if v > best.value:
            best.value, best.index = v, i
    other = Best(1, 2) if x[0] > 0 else Best(x[1], 3)
    return best.value, best.index, other.value, other.index


def none_until_first(x):  # in: s5[4]
    best = None
    for v in x:
        if best is None or v < best:
            best = v
    return best


def filtered(x):  # in: s4[6]
    hits = []
    for v in x:
        if v > 1:
            hits.append(v * 2)
    evens = [v for v in x if v % 2 == 0]
    return (
        len(hits),
        sum(hits),
        max(hits, default=-1),
        sum(1 for v in x if v < 0),
        min((v for v in x if v > 0), default=50),
        next((i for i, v in enumerate(x) if v == 2), -1),
        any(v > 2 for v in evens),
        all(v for v in evens),
        np.sum(evens),
        1 if hits else 0,
        sum(filter(lambda v: v > 3, x)),
        2 in evens,
    )


def loop_over_selection(x):  # in: s4[5]
    total = 0
    for v in x[x > 0]:
        total = total * 2 + v
        if total > 20:
            break
    return total


def _checked(v):
    if v < -3:
        raise ValueError(f"{v} is too small")
    return v + 3


def raising_paths(x):  # in: s3[3]
    assert x[0] != 3, f"got {x}"
    y = _checked(x[1]) if x[0] > 0 else 0
    for v in x:
        if v >= 0:
            return y + v
    raise RuntimeError("all negative")


def matching(op, a):  # in: u3 s4
    match op:
        case 0:
            return a
        case 1 | 2:
            y = -a
        case n if n > a:
            y = n
        case _:
            y = 42
    return y


def closure_state(x):  # in: s4[4]
    total = 0

    def add(v):
        nonlocal total
        if v < 0:
            return
        total += v

    for v in x:
        add(v)
    return total


def rows_by_run_time_index(x, i, j):  # in: s4[4,4] u2 s3
    y = x.copy()
    y[i][j] = 9
    y[j] += 1
    table = [[1, 2], [3, 4], [5, 6], [7, 8]]
    counts = [0] * 4
    counts[i] += 2
    return y, table[i][j & 1], counts, {0: 5, 2: 7}.get(i, -1), [(1, 2), (3, 4)][i & 1][1], x[i][j]


def recursion(x):  # in: u4[7]
    def tree(items):
        if len(items) == 1:
            return items[0]
        left, right = tree(items[: len(items) // 2]), tree(items[len(items) // 2 :])
        if left > right:
            return left - right
        return right

    return tree(x)


def ordering(x):  # in: s3[5]
    pairs = [(v, i) for i, v in enumerate(x)]
    return (
        sorted(x),
        sorted(x, reverse=True),
        sorted(range(5), key=lambda i: x[i], reverse=True),
        sorted(pairs, reverse=True),
        max(range(5), key=lambda i: x[i]),
        min(x, key=abs),
        max(pairs),
        list(x).index(max(x)),
        list(x).count(1),
        (x[0], x[1]) <= (x[2], x[3]),
        x[0] in (1, 2),
        x[1] not in range(2),
    )


def optional_values(x):  # in: s4[4]
    best = None
    for i in range(4):
        if x[i] > 0 and (best is None or x[i] > x[best]):
            best = i
    found = best is not None and x[best] > 5
    other = best
    if other is None:
        other = 7
    if best is None:
        return -1, found, best == 2, other
    return best + 1, found, bool(best), other


def chosen_constants(x):  # in: u2[5]
    state, count = "idle", 0
    for v in x:
        if state == "idle" and v == 1:
            state = "armed"
        elif state in ("armed", "fired") and v > 1:
            state, count = "fired", count + 1
    operation = [np.add, np.subtract, lambda a, b: a * b, max][x[0]]
    return {"idle": 0, "armed": 1, "fired": 2}[state], count, operation(x[1], x[2])


def witnesses(x):  # in: u3[4]
    hit = last = -1
    some = any((hit := v) > 5 for v in x)
    return some, hit, next((i for i in range(4) if (last := x[i]) > 3), 9), last


def shift_register(x):  # in: s4[5]
    line, sums = deque([0] * 3, maxlen=3), []
    for v in x:
        if v > 0:
            line.append(v)
        else:
            line.appendleft(v)
            line.rotate(-1)
        line[1] += 1
        sums.append(sum(line) + line[0] * len(line))
    return sums, line.popleft(), line.pop(), list(line)


def list_after_return(x):  # in: s4[3]
    out = []
    for v in x:
        if v == 3:
            return [0, 0, 0]
        out.append(v)
    return out


def rebinding_then_writing(x):  # in: s4[3]
    a = [x[0], x[1]]
    if x[2] > 0:
        a = [x[1], x[0]]
    a[0] += 1
    st = np.zeros(2, int)
    for v in x:
        if v > 0:
            st = st + v
        st[0] -= 1
        if v < -2:
            st = np.zeros(2, int)
    return a, st
