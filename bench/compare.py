"""Builds every case with alkaid and with the Python compiler, and prints the comparison.

The exit status is 1 if a result is not exact or a target is missed.
"""

import argparse
import dataclasses
import json
import math
import os
import re
import shutil
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import numpy as np
from cases import Case, draw
from measure import Usage, synthesise, timed
from results import Result, show

REPEATS = 3
SLOW_SECONDS = 15  # a command that takes longer is not repeated
CHECKED_SAMPLES = 256
SIMULATED_SAMPLES = 8  # primitives take up to a second each in Icarus
RUN_SAMPLES = 1_000_000
RUN_CASES = ("dense16", "sort16", "hgq_jsc_771")


@dataclasses.dataclass
class Format:
    """A signed fixed-point type."""

    integer: int
    fraction: int

    def __str__(self) -> str:
        return f"fixed<{self.integer + self.fraction},{self.integer}>"

    def hold(self, x: np.ndarray) -> np.ndarray:
        """Truncates and wraps, as the Python compiler's ports do."""
        half, step = 2.0 ** (self.integer - 1), 2.0**-self.fraction
        return (np.floor(x.astype(np.float64) / step) * step + half) % (2 * half) - half


def input_format(alir: dict[str, Any]) -> Format:
    """Returns a type that holds all of a graph's inputs.

    The Python compiler rounds a model's inputs in hardware, and alkaid by default does not.
    With this type at its port alkaid does too, so both designs do the same job.
    """
    intervals = [op[3] for op in alir["model"][5] if op[1] == -1]
    reach = max(max(-low, high + step) for low, high, step in intervals)
    return Format(math.ceil(math.log2(reach)) + 1, -int(math.log2(min(step for _, _, step in intervals))))


class Comparison:
    """One case, in a folder of its own."""

    def __init__(self, case: Case, options: argparse.Namespace) -> None:
        self.case, self.options = case, options
        self.folder: Path = options.work / case.name
        self.result = Result(case.name, case.kind, case.large)
        self.port: Format | None = None
        shutil.rmtree(self.folder, ignore_errors=True)
        self.folder.mkdir()

    def rival(self, *args: str) -> tuple[Usage, dict[str, float]]:
        usage = timed([sys.executable, str(Path(__file__).with_name("rival.py")), *args], self.folder)
        return usage, json.loads(usage.output.splitlines()[-1])

    def alkaid(self, variant: str, *args: str, **environment: str) -> Usage:
        cache = str(self.folder / "cache")
        return timed([str(self.options.alkaid), *args], self.folder / variant, ALKAID_CACHE=cache, **environment)

    def build(self, variant: str, **settings: Any) -> Path:
        """Writes a project for the case, builds it and returns its output folder."""
        case, project = self.case, self.folder / variant
        project.mkdir()

        def copy(path: str) -> str:
            return Path(shutil.copyfile(path, project / Path(path).name)).name

        target: dict[str, Any] = {"model": copy(case.source)}
        if self.port:
            target["inputs"] = {"x": str(self.port)}
        if case.function:
            params = {key: copy(value) if isinstance(value, str) else value for key, value in case.params.items()}
            inputs = {"x": f"{'s' if case.signed else 'u'}8{case.shape}"}
            target = {"source": copy(case.source), "function": case.function, "inputs": inputs, "params": params}
        (project / "alkaid.yaml").write_text(json.dumps({"workspace": {}, "kernels": {"top": target | settings}}))
        self.alkaid(variant, "build")
        return project / "alkaid-out/top"

    def time_builds(self) -> None:
        (self.folder / "case.json").write_text(json.dumps(dataclasses.asdict(self.case)))
        output, ours = self.build("timed"), []
        theirs: list[tuple[float, float]] = []
        for _ in range(REPEATS):
            shutil.rmtree(self.folder / "cache")
            shutil.rmtree(output.parent)
            ours.append(self.alkaid("timed", "build"))
            if not theirs or theirs[0][0] < SLOW_SECONDS:
                usage, figures = self.rival("build", "case.json", "rival")
                theirs.append((usage.wall, figures["cpu"]))
        self.result.wall = min(u.wall for u in ours), min(wall for wall, _ in theirs)
        self.result.cpu = min(u.cpu for u in ours), min(cpu for _, cpu in theirs)
        self.result.megabytes = max(u.megabytes for u in ours)

    def score(self) -> None:
        """Has the Python compiler estimate both graphs, and evaluate ours."""
        if not self.case.function:
            self.port = input_format(json.loads((self.folder / "rival/top.alir.json").read_text()))
        alir = str(self.build("scored", emit=["alir"]) / "top.alir.json")
        (_, ours), (_, theirs) = self.rival("score", alir), self.rival("score", "rival/top.alir.json")
        self.result.lut, self.result.delay = (ours["lut"], theirs["lut"]), (ours["delay"], theirs["delay"])
        samples = self.case.samples(CHECKED_SAMPLES, np.random.default_rng(self.options.seed))
        np.save(self.folder / "x.npy", self.port.hold(samples) if self.port else samples)
        np.save(self.folder / "y.npy", self.case.expected(samples))
        self.rival("predict", alir, "x.npy", "got.npy")
        self.result.exact = np.array_equal(np.load(self.folder / "got.npy"), np.load(self.folder / "y.npy"))

    def time_runs(self) -> None:
        np.save(self.folder / "many.npy", self.case.samples(RUN_SAMPLES, np.random.default_rng(self.options.seed)))
        command = ["run", ":top", "--input", "../many.npy", "--output", "../ours.npy"]
        ours = min(self.alkaid("timed", *command, GOMAXPROCS="1").cpu for _ in range(REPEATS))
        theirs = min(
            self.rival("predict", "rival/top.alir.json", "many.npy", "theirs.npy")[1]["cpu"] for _ in range(REPEATS)
        )
        self.result.run = ours, theirs
        self.result.exact &= np.array_equal(np.load(self.folder / "ours.npy"), np.load(self.folder / "theirs.npy"))
        for name in ("many", "ours", "theirs"):
            (self.folder / f"{name}.npy").unlink()

    def synthesise(self) -> None:
        """Counts cells in Yosys, after simulating our Verilog against the expected outputs."""
        results = self.options.work / "yosys"
        np.save(self.folder / "few.npy", np.load(self.folder / "x.npy")[:SIMULATED_SAMPLES])
        expected = np.load(self.folder / "y.npy")[:SIMULATED_SAMPLES]
        self.rival("binary", "rival/top.alir.json", "rival-binary")
        both = [synthesise(self.folder / name / "src", results) for name in ("rival", "rival-binary")]
        self.result.cells["rival"] = min(both, key=lambda cells: cells["lut"])
        for variant, primitives in (("portable", False), ("primitives", True)):
            if not primitives or self.case.kind in ("dense", "matrix", "mlp"):
                output = self.build(variant, device="ultrascale-plus-yosys", primitives=primitives)
                self.alkaid(variant, "run", ":top", "--engine", "icarus", "--input", "../few.npy", "--output", "y.npy")
                self.result.exact &= np.array_equal(np.load(self.folder / variant / "y.npy"), expected)
                self.result.cells[variant] = synthesise(output / "verilog", results)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--alkaid", type=Path, required=True)
    parser.add_argument("--work", type=Path, required=True, help="scratch folder")
    parser.add_argument("--corpus", type=Path, default=Path(__file__).resolve().parents[2] / "shared")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--only", default="", help="regular expression for the cases to run")
    parser.add_argument("--yosys", type=int, default=0, metavar="LUTS", help="synthesise cases up to this estimate")
    options = parser.parse_args()
    options.work.mkdir(parents=True, exist_ok=True)
    cases = [c for c in draw(options.seed, options.corpus.resolve(), options.work) if re.search(options.only, c.name)]
    comparisons = [Comparison(case, options) for case in cases]
    for c in comparisons:
        print(c.case.name, file=sys.stderr)
        c.time_builds()
        c.score()
        if c.case.name in RUN_CASES:
            c.time_runs()
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        list(pool.map(Comparison.synthesise, [c for c in comparisons if c.result.lut[1] <= options.yosys]))
    return 0 if show([c.result for c in comparisons]) else 1


if __name__ == "__main__":
    sys.exit(main())
