"""Runs the kernels described on standard input in NumPy, and writes inputs and outputs as CSV."""

import json
import os
import runpy
import sys
from decimal import Decimal

import numpy as np

SAMPLES = 60
rng = np.random.default_rng(7)


def load(kernel):
    folder = os.path.dirname(kernel["source"])
    sys.path.insert(0, folder)
    os.chdir(folder)
    used = {name: load(callee) for name, callee in kernel["uses"].items()}
    function = runpy.run_path(kernel["source"], used)[kernel["function"]]
    return lambda *args, **named: function(*args, **named, **kernel["params"])


def draw(port, sample):
    low = -(2 ** (port["bits"] - 1)) if port["signed"] else 0
    high = low + 2 ** port["bits"] - 1
    if sample < 12:  # corners
        choices = [[low], [high], [0], [low, high]][sample] if sample < 4 else [low, high, 0, 1, high // 2]
        codes = rng.choice(choices, port["shape"])
    else:  # small values too, which pass the cuts that large ones fail
        scale = 2 ** int(rng.integers(0, 3) * (sample % 2))
        codes = rng.integers(low // scale, high // scale, port["shape"], endpoint=True)
    return (codes / 2.0 ** port["frac"] if port["frac"] > 0 else codes)[()]


def line(arrays):
    return ",".join(f"{Decimal(v):f}" for a in arrays for v in np.ravel(a).tolist()) + "\n"


for kernel in json.load(sys.stdin):
    function = load(kernel)
    with open(kernel["vectors"] + ".x.csv", "w") as xs, open(kernel["vectors"] + ".y.csv", "w") as ys:
        for sample in range(SAMPLES):
            inputs = {port["name"]: draw(port, sample) for port in kernel["inputs"]}
            xs.write(line(inputs.values()))
            result = function(**inputs)
            if isinstance(result, dict):
                result = tuple(result.values())
            ys.write(line(result if isinstance(result, tuple) else [result]))
