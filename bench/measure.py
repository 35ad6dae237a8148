"""Times commands, and counts LUTs in Yosys."""

import hashlib
import json
import os
import re
import subprocess
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

# ABC's check of its own result changes no cell, and can take hours on counters and heaps.
SYNTHESIS = "scratchpad -set abc9.verify false; synth_xilinx -family xcup -flatten -noiopad -nodsp -nobram -top top"
CELLS = {"lut": r"LUT\d.*|INV|SRL.*|RAM\d+.*", "carry": r"CARRY\d", "mux": r"MUXF\d"}


@dataclass
class Usage:
    wall: float
    cpu: float
    megabytes: float
    output: str


def timed(command: list[str], cwd: Path, **environment: str) -> Usage:
    # GNU time reports the peak memory of the command alone; wait4 would include ours.
    with tempfile.NamedTemporaryFile("r") as peak:
        start = time.perf_counter()
        wrapped = ["time", "-o", peak.name, "-f", "%M", *command]
        with subprocess.Popen(
            wrapped, cwd=cwd, env=os.environ | environment, stdout=subprocess.PIPE, text=True
        ) as child:
            output = child.stdout.read() if child.stdout else ""
            _, status, usage = os.wait4(child.pid, 0)
        wall = time.perf_counter() - start
        if status != 0:
            raise RuntimeError(f"{' '.join(command)} failed in {cwd}")
        return Usage(wall, usage.ru_utime + usage.ru_stime, int(peak.read()) / 1024, output)


def synthesise(folder: Path, results: Path) -> dict[str, int]:
    """Counts the cells of the Verilog under folder. Results are kept by content, as runs take minutes."""
    files = [f for f in sorted(folder.rglob("*")) if f.suffix in (".v", ".mem") and "wrapper" not in f.name]
    version = subprocess.run(["yosys", "-V"], check=True, capture_output=True).stdout
    report = results / hashlib.sha256(b"".join([version, SYNTHESIS.encode(), *map(Path.read_bytes, files)])).hexdigest()
    if not report.exists():
        results.mkdir(exist_ok=True)
        with tempfile.TemporaryDirectory() as scratch:
            for f in files:
                Path(scratch, f.name).write_bytes(f.read_bytes())
            sources = " ".join(f.name for f in files if f.suffix == ".v")
            script = f"read_verilog -sv -defer {sources}; {SYNTHESIS}; tee -o stat.json stat -json"
            subprocess.run(["yosys", "-q", "-p", script], cwd=scratch, check=True, capture_output=True)
            report.write_bytes(Path(scratch, "stat.json").read_bytes())
    cells = json.loads(report.read_text())["design"]["num_cells_by_type"]
    return {kind: sum(n for cell, n in cells.items() if re.fullmatch(names, cell)) for kind, names in CELLS.items()}
