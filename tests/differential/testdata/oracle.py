"""Runs kernels in NumPy: one JSON request a line in, one answer a line out.

A row of results is null where NumPy meets a division by zero or an invalid value.
"""

import json
import sys

import numpy as np


def run_row(kernel, ports, row):
    args, at = [], 0
    for port in ports:
        size = int(np.prod(port["shape"]))
        codes = np.array(row[at : at + size], dtype=np.int64).reshape(port["shape"])
        args.append(codes / 2.0 ** port["frac"] if port["frac"] > 0 else codes)
        at += size
    try:
        results = kernel(*args)
    except FloatingPointError:
        return None
    return [value for result in results for value in np.ravel(result).astype(np.float64).tolist()]


def answer(request):
    scope = {}
    try:
        exec(request["source"], scope)
        return {"rows": [run_row(scope["kernel"], request["ports"], row) for row in request["rows"]]}
    except Exception as error:
        return {"error": repr(error)}


np.seterr(divide="raise", invalid="raise")
for line in sys.stdin:
    print(json.dumps(answer(json.loads(line))), flush=True)
