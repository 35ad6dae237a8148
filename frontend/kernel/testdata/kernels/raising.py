"""Exceptions that depend on run-time values: exactly those samples have no result."""

import numpy as np


def positive(v):
    if v <= 0:
        raise ValueError("not positive")
    return v


def raise_and_assert(x):  # in: s3
    if x == 2:
        raise ValueError("two")
    assert x != -1, "minus one"
    return x + 1


def constant_result(x):  # in: s3
    assert x < 2
    return -1


def after_jumps(x):  # in: s3[4]
    if x[0] < -1:
        return 0
    for v in x:
        if v == 0:
            continue
        if v < 0:
            break
        positive(v - 1)
    else:
        assert x[0] != 0
    return x[0] + (x[1] > 0 and positive(x[1] + x[2]))


def searches_stop_early(x):  # in: s3[3]
    return any(positive(v + 3) > 2 for v in x), [positive(v) for v in x if v > 0].count(1)


def in_a_while_loop(x):  # in: s3[3]
    i = 0
    while i < 3 and x[i] > -2:
        assert x[i] > -1
        i += 1
    return i


def assignment_out_of_range(x, i):  # in: s4[3] s3
    x[i] = 0
    return x


def guarded_assignment(x, i):  # in: s4[3] u3
    items = list(x)
    if i < 4:
        items[i] = 0
    return items


def inner_axis_out_of_range(x, i):  # in: s4[4,2] s3[2]
    return x[i[0], i[1]]


def absent_key(x):  # in: u2
    return {0: 1, 1: 2, 2: 3}[int(x)]


def absent_item(x):  # in: s2[3]
    return x.tolist().index(1)


def exhausted_iterator(x):  # in: s2[3]
    return next(i for i, v in enumerate(x) if v > 0)


def empty_selections(x):  # in: s3[3]
    return x[x > 0].min(), x[x < 2][0], max(v for v in x if v != 1)


def python_division(x):  # in: s2[2]
    return 10 // int(x[0]), np.int64(10) // x[1]
