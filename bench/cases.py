"""The designs that are compared. Random ones are drawn anew from each seed."""

import re
import runpy
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

KERNELS = Path(__file__).with_name("kernels.py")


@dataclass
class Case:
    name: str
    kind: str  # dense, matrix, mlp, attention or kernel
    source: str  # a Python file or a .keras model
    function: str = ""
    signed: bool = False
    shape: list[int] = field(default_factory=list)  # of the 8-bit input
    params: dict[str, Any] = field(default_factory=dict)
    large: bool = False  # judged by CPU time rather than by the whole command

    def kernel(self) -> Callable[[Any], Any]:
        function = runpy.run_path(self.source)[self.function]
        return lambda x: function(x, **self.params)

    def samples(self, count: int, rng: np.random.Generator) -> np.ndarray:
        """Returns inputs, a sample a row."""
        if not self.function:
            rows = np.load(Path(self.source).with_name("inputs.npy"))
            return np.resize(rows, (count, rows[0].size))
        low = -128 if self.signed else 0
        return rng.integers(low, low + 256, (count, int(np.prod(self.shape)))).astype(np.float32)

    def expected(self, samples: np.ndarray) -> np.ndarray:
        """Returns NumPy's or the framework's outputs for samples."""
        if not self.function:
            rows = np.load(Path(self.source).with_name("outputs.npy"))
            return np.resize(rows, (len(samples), rows[0].size))
        kernel = self.kernel()
        return np.stack([np.ravel(kernel(row.astype(np.int64).reshape(self.shape))) for row in samples])


def matrices(rng: np.random.Generator, corpus: Path) -> Iterator[tuple[str, str, np.ndarray]]:
    for size in (16, 32, 64, 128):
        yield f"dense{size}", "dense", rng.integers(-128, 128, (size, size))
    if (corpus / "kernels").exists():
        yield "matvec64", "dense", np.load(corpus / "kernels/w64.npy")
    yield "dense32_4bit", "matrix", rng.integers(-8, 8, (32, 32))
    limits = 2 ** rng.integers(1, 5, (64, 32))
    yield "sparse64x32", "matrix", rng.integers(-limits, limits) * (rng.random((64, 32)) < 0.3)
    index = np.arange(32)
    yield "dct32", "matrix", np.round(127 * np.cos(np.pi / 32 * np.outer(index + 0.5, index)))
    trend = np.outer(rng.integers(-110, 110, 32), rng.uniform(0.7, 1, 32))
    yield "correlated32", "matrix", np.round(trend + rng.normal(0, 2, (32, 32)))


def listing(paper: Path, work: Path) -> Case:
    """Takes Listing 1 from the paper's text, where its lines are numbered and not indented."""
    text = paper.read_text(encoding="utf-8").split("1 def operation")[1].split("\n\n13\n")[0]
    body = re.findall(r"^\d+ (.*)$", text.replace("\u2019", "'"), flags=re.MULTILINE)
    source = work / "listing.py"
    source.write_text("import numpy as np\ndef operation(x):\n" + "".join(f"    {line}\n" for line in body))
    return Case("listing1", "kernel", str(source), "operation", shape=[16, 4])


def forest(rng: np.random.Generator, work: Path) -> Case:
    classes, rounds, leaves, features = 5, 12, 16, 16
    splits = (classes, rounds, leaves - 1)
    np.savez(
        work / "forest.npz",
        features=rng.integers(0, features, splits),
        thresholds=rng.integers(1, 256, splits),
        leaves=rng.integers(0, 16, (classes, rounds, leaves)),
    )
    return Case("trees60", "kernel", str(KERNELS), "forest", False, [features], {"trees": str(work / "forest.npz")})


def draw(seed: int, corpus: Path, work: Path) -> Iterator[Case]:
    rng = np.random.default_rng(seed)
    for name, kind, weights in matrices(rng, corpus):
        np.save(work / f"{name}.npy", weights.astype(np.int64))
        params = {"weights": str(work / f"{name}.npy")}
        yield Case(name, kind, str(KERNELS), "matvec", True, [len(weights)], params, weights.size >= 64 * 64)
    for size in (16, 64, 128):
        yield Case(f"sort{size}", "kernel", str(KERNELS), "sort", shape=[size])
    for size, bins in ((128, 8), (256, 8), (128, 32)):
        yield Case(f"histogram{size}x{bins}", "kernel", str(KERNELS), "histogram", False, [size], {"bins": bins})
    yield forest(rng, work)
    if (corpus / "papers").exists():
        yield listing(corpus / "papers/kernels.txt", work)
    for model in sorted(corpus.glob("models/hgq_*/model.keras")):
        attention = "linformer" in model.parent.name
        yield Case(model.parent.name, "attention" if attention else "mlp", str(model), large=attention)
