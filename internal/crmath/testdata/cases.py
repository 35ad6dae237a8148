"""Prints correctly rounded results from mpmath: python cases.py 20 > cases.txt

A line is a function's name, its arguments and its result.
"""

import itertools
import math
import random
import sys
from fractions import Fraction

import mpmath
import numpy as np

UNARY = "cbrt exp exp2 expm1 log log2 log10 log1p sin cos tan asin acos atan".split()
UNARY += "sinh cosh tanh asinh acosh atanh erf".split()
SPECIAL = [0.0, -0.0, 1.0, -1.0, math.inf, -math.inf, math.nan]
EDGES = [5e-324, 2.0**-53, 1 - 2.0**-53, 1 + 2.0**-52, 8.0, 1000.0, 709.78, 710.4, -708.5, -745.1, -1074.5, -1075.0]
EDGES += [math.pi, 6381956970095103 * 2.0**797, sys.float_info.max]
PAIRS = {
    "pow": [(2.0**18 - 1, 3.0), ((2.0**18 - 1) ** 2, 1.5), (3.0, 34.0), (4.0, -537.5), (-2.0, 3.0)]
    + [(-2.0, 0.5), (10.0, 22.0)]
    + [(10.0, 23.0), (1 + 2.0**-52, 2.0**60), (5e-324, 0.9), (5e-324, -0.9), (3 * 2.0**-215, 5.0)],
    "hypot": [(3.0, 4.0), (1.7e308, 1.7e308), (5e-324, 5e-324)]
    + [(float(m * m - n * n), float(2 * m * n)) for m, n in [(90000001, 40000000), (90000000, 40000003)]],
    "atan2": [(1.5e-323, 2.0), (1e-300, -1e300), (-1e-300, -1e300), (-1e-300, 1e300), (1e300, 1e-300)],
}
OWN = {
    "cbrt": lambda x: mpmath.sign(x) * mpmath.cbrt(abs(x)),
    "exp2": lambda x: mpmath.power(2, x),
    "log2": lambda x: mpmath.log(x, 2),
    "pow": mpmath.power,
}


def result(name, args):
    with np.errstate(all="ignore"):
        rough = math.erf(*args) if name == "erf" else float(getattr(np, name.replace("pow", "float_power"))(*args))
    if not math.isfinite(rough) or rough == 0 and args[0] != -1074.5 or not all(x and math.isfinite(x) for x in args):
        return rough
    if name in ("expm1", "tanh", "erf") and abs(args[0]) > 1000:
        return rough
    with mpmath.workprec(2400 if any(not 1e-30 < abs(x) < 1e30 for x in args) else 400):
        sign, mantissa, exp, _ = (OWN.get(name) or getattr(mpmath, name))(*map(mpmath.mpf, args))._mpf_
    return float((-1) ** sign * int(mantissa) * Fraction(2) ** exp)


def argument():
    sign = random.choice([1, 1, -1])
    return sign * random.choice(
        [
            random.random(),
            random.uniform(0, 8),
            random.uniform(0, 750),
            random.randrange(1, 4096) / 256,
            1 + random.uniform(-1, 1) * 2.0 ** -random.randrange(50),
            math.ldexp(random.random(), random.randrange(-70, 70)),
            math.ldexp(random.random(), random.randrange(-1074, 1024)),
        ]
    )


def main():
    random.seed(1)
    count = int(sys.argv[1])
    cases = [(name, (x,)) for name in UNARY for x in SPECIAL + EDGES + [argument() for _ in range(count)]]
    for name, pairs in PAIRS.items():
        drawn = [(argument(), argument()) for _ in range(2 * count)]
        cases += [(name, args) for args in [*itertools.product(SPECIAL + [-3.0, 0.5], repeat=2), *pairs, *drawn]]
    for name, args in cases:
        print(name, *args, result(name, args))


main()
