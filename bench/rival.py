"""Runs the Python compiler through its public calls, and prints one JSON object.

rival.py build CASE.json DIR    compile to Verilog and ALIR; `cpu` leaves out start-up and loading
rival.py binary ALIR DIR        write Verilog without ternary adders
rival.py score ALIR             its Vivado-fitted estimate of any ALIR file
rival.py predict ALIR X Y       evaluate on one thread; `cpu` leaves out reading and writing
"""

import json
import os
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from alkaid.codegen import RTLModel
from alkaid.trace import FVArray, passes, trace
from alkaid.types import CombLogic
from cases import Case


def tracer(case: Case) -> Callable[[], Any]:
    if case.function:
        kernel = case.kernel()

        def trace_kernel() -> Any:
            x = FVArray.new(tuple(case.shape)).quantize(int(case.signed), 8 - case.signed, 0).as_new()
            return trace(x, kernel(x))

        return trace_kernel
    os.environ["KERAS_BACKEND"] = "jax"
    import hgq  # noqa: F401 (registers its layers)
    import keras
    from alkaid.converter import trace_model

    model = keras.models.load_model(case.source, compile=False)
    return lambda: trace(*trace_model(model))


def build(case_file: str, folder: str) -> dict[str, float]:
    run = tracer(Case(**json.loads(Path(case_file).read_text())))
    start = time.process_time()
    logic = run()
    RTLModel(logic, folder, "top").write()
    spent = time.process_time() - start
    logic.save(f"{folder}/top.alir.json")
    return {"cpu": spent}


def binary(alir: str, folder: str) -> dict[str, float]:
    RTLModel(CombLogic.load(alir), folder, "top", ternary_fuse=False).write()
    return {}


def score(alir: str) -> dict[str, float]:
    logic = passes.add_surrogate(passes.dead_code_elimin(passes.fuse_ternary_adders(CombLogic.load(alir))))
    return {"lut": logic.cost, "delay": logic.latency[1]}


def predict(alir: str, inputs: str, outputs: str) -> dict[str, float]:
    logic, x = CombLogic.load(alir), np.load(inputs).astype(np.float64)
    start = time.process_time()
    y = logic.predict(x, n_threads=1)
    spent = time.process_time() - start
    np.save(outputs, y)
    return {"cpu": spent}


if __name__ == "__main__":
    commands: list[Callable[..., dict[str, float]]] = [build, binary, score, predict]
    print(json.dumps({c.__name__: c for c in commands}[sys.argv[1]](*sys.argv[2:])))
