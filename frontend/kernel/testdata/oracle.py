"""Runs kernels in CPython: a JSON list of cases in, their outputs out."""

import dataclasses
import importlib
import json
import os
import sys
import warnings

import numpy as np


def named(result):
    if dataclasses.is_dataclass(result):
        return vars(result)
    if isinstance(result, dict):
        return result
    if isinstance(result, tuple):
        return {f"y{i}": value for i, value in enumerate(result)}
    return {"y": result}


def run(function, inputs):
    """Return the outputs, or why Python has none."""
    try:
        result = function(**{name: np.array(i["Values"], i["DType"]).reshape(i["Shape"] or ())[()] for name, i in inputs.items()})
    except Exception as error:
        return {"Error": repr(error)}
    outputs = []
    for name, value in named(result).items():
        array = np.asarray(value)
        values = [str(int(v)) if isinstance(v, int) else float(v).hex() for v in array.ravel().tolist()]
        outputs.append({"Name": name, "Shape": array.shape, "Values": values})
    return {"Outputs": outputs}


def main():
    warnings.simplefilter("ignore")
    report, sys.stdout = sys.stdout, sys.stderr
    sys.path.insert(0, os.getcwd())
    results = []
    for case in json.load(sys.stdin):
        function = getattr(importlib.import_module(case["Module"]), case["Function"])
        results.append([run(function, sample) for sample in case["Samples"]])
    json.dump(results, report)


main()
