"""Compares register bits with the Python compiler's, at equal numbers of stages.

Usage: registers.py ALKAID CORPUS, in an environment with bench/requirements.txt.
Both counts take in the output registers. Its input registers are left out, as we have none.
"""

import json
import re
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
from alkaid.codegen import RTLModel
from alkaid.trace import FVArray, trace
from alkaid.types import CombLogic

MODELS = {"hgq_jsc_733": (2, 5), "hgq_jsc_758": (3, 9), "hgq_jsc_771": (4, 15), "hgq_linformer16": (19,)}


def theirs(logic: CombLogic, stages: int, folder: Path) -> int:
    RTLModel(logic, folder, "top", n_stages=stages).write()
    registers = re.findall(r"reg \[(\d+):0\] (\w+)", (folder / "src/top.v").read_text())
    return sum(int(top) + 1 for top, name in registers if name != "model_inp_reg")


def ours(alkaid: str, target: dict[str, object], folder: Path) -> int:
    (folder / "alkaid.yaml").write_text(json.dumps({"kernels": {"top": target}}))
    built = subprocess.run([alkaid, "build", "--json"], cwd=folder, check=True, stdout=subprocess.PIPE)
    return int(json.loads(built.stdout)["targets"][0]["report"]["estimate"]["ff"])


def main(alkaid: str, corpus: Path) -> None:
    def compare(name: str, logic: CombLogic, target: dict[str, object], source: Path, stages: int) -> None:
        with tempfile.TemporaryDirectory() as scratch:
            folder = Path(scratch)
            for file in (source, corpus / "kernels/w16.npy"):
                (folder / file.name).write_bytes(file.read_bytes())
            a, b = ours(alkaid, target | {"stages": stages}, folder), theirs(logic, stages, folder / "theirs")
        print(f"{name:16} {stages:2} stages: {a:6} bits against {b:6}, ratio {a / b:.2f}", flush=True)

    workloads = corpus / "kernels/workloads.py"
    x = FVArray.new((16,)).quantize(0, 8, 0).as_new()
    target: dict[str, object] = {"source": workloads.name, "function": "sort", "inputs": {"x": "u8[16]"}}
    compare("sort16", trace(x, np.sort(x)), target, workloads, 5)
    x = FVArray.new((16,)).quantize(1, 7, 0).as_new()
    target |= {"function": "matvec", "inputs": {"x": "s8[16]"}, "params": {"weights": "w16.npy"}}
    compare("matvec16", trace(x, x @ np.load(corpus / "kernels/w16.npy")), target, workloads, 3)
    for name, counts in MODELS.items():
        model = corpus / "models" / name
        for stages in counts:
            logic = CombLogic.load(model / "alir.json.gz")
            compare(name, logic, {"model": "model.keras"}, model / "model.keras", stages)


if __name__ == "__main__":
    main(str(Path(sys.argv[1]).resolve()), Path(sys.argv[2]))
