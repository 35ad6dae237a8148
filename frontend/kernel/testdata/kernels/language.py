"""Python as people write it."""

from __future__ import annotations

import cmath
import copy
import functools
import itertools
import math
import operator
import os
from collections import defaultdict, namedtuple
from dataclasses import dataclass, field, replace
from enum import IntEnum
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
import package.inner
from package import SCALE, inner
from package.inner import double as twice

if TYPE_CHECKING:
    from numpy.typing import NDArray

try:
    from no_such_module import jit
except ImportError:

    def jit(f):
        return f


@jit
def _arguments(a, b=2, /, *rest, c, d=4, **others):
    return a + 10 * b + 100 * c + d + sum(rest) + sum(others.values())


def arguments(x: NDArray) -> tuple:  # in: s4[3]
    """A docstring."""
    first, *middle, last = [*x, 5]
    (p, q), r = x[:2], x[2]
    return _arguments(first, c=last), _arguments(*x, **{"c": p, "b": q}), middle, r


def literals(x):  # in: s4
    return [0x_FF, 0b101, 0o17, 1_000, 1e3, 0.5, 2**-2, -(2**2), 2**3**2, 7 // -2, -7 % 3, ~5, True + True, 1 << 40, +x, b"a\xff"[1]]


def wide(x):  # in: u8
    return (int(x) << 100 | 3**70) % (2**61 - 1), pow(int(x), 5, 251), pow(3, -1, 7), divmod(x, 7)[1]


def comprehensions(x):  # in: s4[3]
    i = 100
    table = {k: k * x[k] for k in range(3)}
    adders = [lambda v, n=n: v + n for n in range(3)]
    late = [lambda: i for i in range(3)]
    return (
        [x[i] * j for i in range(3) for j in range(i + 1) if j != 1],
        [[a * b for a in x] for b in x],
        [table[k] for k in sorted({2, 0, 2})],
        [f(x[0]) for f in adders],
        [f() for f in late],
        [y for v in x if (y := v + 1) is not None],
        i,
    )


def _windows(items, size):
    for start in itertools.count():
        if start + size > len(items):
            return
        yield items[start : start + size]


def _naturals():
    yield from (0, 1)
    n = 2
    while True:
        yield n
        n += 1


def generators(x):  # in: s4[5]
    numbers = _naturals()
    next(numbers)
    return [max(w) for w in _windows(x, 3)], [a * b for a, b in zip(x, numbers)], list(itertools.islice(_naturals(), 1, 7, 2))


@functools.cache
def _fibonacci(n):
    return n if n < 2 else _fibonacci(n - 1) + _fibonacci(n - 2)


def _negated(f):
    @functools.wraps(f)
    def wrapper(*args, **named):
        return -f(*args, **named)

    return wrapper


@_negated
@functools.lru_cache(maxsize=None)
def _square(v):
    return v * v


def functional(x):  # in: s4[4]
    scale = functools.partial(operator.mul, 3)
    return (
        _fibonacci(60) + _square(x[0]),
        functools.reduce(operator.xor, x),
        list(map(scale, reversed(x))),
        list(itertools.accumulate(x, max)),
        [a - b for a, b in itertools.combinations(x, 2)],
        [a - b for a, b in itertools.permutations(x[:3], 2)],
        [sum(p) for p in itertools.product(x[:2], repeat=2)],
        list(itertools.chain(x, [1], itertools.chain.from_iterable([[2], [3]]))),
        list(itertools.pairwise(x)),
        list(itertools.zip_longest(x, [1], fillvalue=0)),
        math.prod(x),
    )


Point = namedtuple("Point", "x y", defaults=[7])


class Span(NamedTuple):
    lo: int
    hi: int = 3

    def width(self):
        return self.hi - self.lo


class Op(IntEnum):
    ADD = 0
    SUB = 1


class Filter:
    GAIN = 2

    def __init__(self, taps):
        self.taps = taps

    def __call__(self, x):
        return self.GAIN * sum(t * v for t, v in zip(self.taps, x))

    @property
    def order(self):
        return len(self.taps)

    @classmethod
    def boxcar(cls, n):
        return cls([1] * n)

    @staticmethod
    def limit(v):
        return min(v, 5)


class Doubled(Filter):
    def __init__(self, taps):
        super().__init__([2 * t for t in taps])


@dataclass(frozen=True)
class Vector:
    a: int
    b: int = 1
    tags: list = field(default_factory=list)

    def __add__(self, other):
        return Vector(self.a + other.a, self.b + other.b)


def classes(x):  # in: s4[3]
    p, f = Point(x[0]), Doubled.boxcar(3)
    a, b = p._replace(y=x[1])
    v = replace(Vector(x[0]) + Vector(1, x[2]), a=4)
    checks = [isinstance(f, Filter), isinstance(x, np.ndarray), isinstance(x[0], (int, float)), hasattr(f, "taps"), p == (x[0], 7)]
    return p.y, a, b, Span(x[1]).width(), f(x), f.order, Filter.limit(x[2]), v.a, v.b, x[0] == Op.SUB, checks


def dict_outputs(x):  # in: s4[3]
    groups = defaultdict(list)
    for i, v in enumerate(x):
        groups[i % 2].append(v)
    out = {f"group_{k:02d}": sum(v) for k, v in groups.items()}
    out.update({"n%d" % 3: x[2]}, extra=1)
    del out["extra"]
    return {**out, "{}_{name}".format("a", name="b".upper()): out.pop("n3")}


def lists(x):  # in: s4[4]
    a = list(x)
    alias, deep = a, copy.deepcopy([a])
    a += [1, 2]
    a.insert(1, a.pop())
    a[2:4] = [0]
    a[::2] = [7, 8, 9]
    del a[0]
    a.extend(a[::-1][:2] * 2)
    a.reverse()
    return alias, deep, [int(c) for c in f"{11:06b}"], int("ff", 16), len("a, b".split(",")), ord("A"), bin(77).count("1")


def maths(x):  # in: fixed<6,3>
    constants = [math.ceil(math.log2(100)), math.gcd(12, 18), math.comb(6, 2), math.isqrt(99), round(2.5), round(2.675, 2) * 100 // 1]
    return constants, math.floor(x), math.ceil(x), int(x), round(x), abs(x), float(x), int(math.exp(x)), round(cmath.exp(1j).real * 64)


def integer_methods(x):  # in: s7
    return int(x).bit_length(), int(x).bit_count(), bin(x).count("1"), (300).bit_length()


def modules(x):  # in: s4
    here = Path(__file__).resolve().parent
    with np.load(here / "data" / "pair.npz") as archive:
        a, b = archive["a"], archive["b"]
    print("ignored", x, f"{x:>8.3f}")
    return (
        package.inner.double(x) + inner.double(SCALE) + twice(1),
        a * x + b,
        np.load(os.path.join(os.path.dirname(__file__), "data", "taps.npy")) * x,
        np.loadtxt("data/table.csv", delimiter=",", skiprows=1) * x,
        np.loadtxt("data/table.csv", delimiter=",", skiprows=1, usecols=0, dtype=int),
    )


if __name__ == "__main__":
    import matplotlib.pyplot as plt

    plt.plot(np.random.rand(3))
