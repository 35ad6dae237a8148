"""Prints the results as Markdown, with each target beside its figure."""

import operator
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from statistics import geometric_mean

Pair = tuple[float, float]  # ours, then the Python compiler's


@dataclass
class Result:
    name: str
    kind: str
    large: bool
    exact: bool = False
    cpu: Pair = (0, 0)
    wall: Pair = (0, 0)
    lut: Pair = (0, 0)
    delay: Pair = (0, 0)
    run: Pair | None = None
    megabytes: float = 0
    cells: dict[str, dict[str, int]] = field(default_factory=dict)  # by variant, then by kind of cell

    def yosys(self, variant: str) -> Pair | None:
        return (self.cells[variant]["lut"], self.cells["rival"]["lut"]) if variant in self.cells else None


def ratios(pairs: Iterable[Pair | None]) -> list[float]:
    return [pair[0] / pair[1] for pair in pairs if pair]


def speedups(pairs: Iterable[Pair | None]) -> list[float]:
    return [1 / ratio for ratio in ratios(pairs)]


def table(header: list[str], rows: list[list[str]]) -> None:
    if rows:
        print("\n".join("| " + " | ".join(row) + " |" for row in [header, ["---"] * len(header), *rows]) + "\n")


def smaller(pair: Pair, digits: int = 0) -> str:
    return f"{pair[0]:,.{digits}f} / {pair[1]:,.{digits}f} = {pair[0] / pair[1]:.2f}"


def faster(pair: Pair | None) -> str:
    return f"{pair[0]:.3f} / {pair[1]:.2f} ({pair[1] / pair[0]:.1f}x)" if pair else ""


def cells(result: Result, variant: str) -> str:
    if variant not in result.cells:
        return ""
    counts = result.cells[variant]
    share = "" if variant == "rival" else f" = {counts['lut'] / result.cells['rival']['lut']:.2f}"
    return f"{counts['lut']:,} ({counts['carry']:,}, {counts['mux']:,}){share}"


def show_targets(results: list[Result]) -> bool:
    dense = [r for r in results if r.kind == "dense"]
    networks = [r for r in results if r.kind in ("mlp", "attention")]
    portable, delays = ratios(r.yosys("portable") for r in results), ratios(r.delay for r in results)
    Summary = Callable[[list[float]], float]
    targets: list[tuple[str, list[float], Summary, float]] = [
        ("Speed-up in CPU time, large cases, least", speedups(r.cpu for r in results if r.large), min, 20),
        ("Speed-up of the whole command, other cases, least", speedups(r.wall for r in results if not r.large), min, 5),
        ("Speed-up of `alkaid run`, least", speedups(r.run for r in results), min, 2),
        ("Estimated LUTs, dense matrices, worst", ratios(r.lut for r in dense), max, 0.85),
        ("Estimated LUTs, networks, geometric mean", ratios(r.lut for r in networks), geometric_mean, 0.88),
        ("Estimated LUTs, worst", ratios(r.lut for r in results), max, 1),
        ("Yosys LUTs, portable, geometric mean", portable, geometric_mean, 0.80),
        ("Yosys LUTs, portable, worst", portable, max, 1),
        ("Yosys LUTs, primitives, worst", ratios(r.yosys("primitives") for r in results), max, 0.55),
        ("Estimated delay, geometric mean", delays, geometric_mean, 0.90),
        ("Estimated delay, worst", delays, max, 1.05),
        ("Peak MB, dense matrices, most", [r.megabytes for r in dense], max, 300),
        ("Cases that are not exact", [sum(not r.exact for r in results)], max, 0),
    ]
    rows = []
    for name, figures, summarise, target in targets:
        if figures:
            bound, meets = ("at least", operator.ge) if summarise is min else ("at most", operator.le)
            figure = summarise(figures)
            rows.append([name, f"{figure:.3g}", f"{bound} {target}", "met" if meets(figure, target) else "MISSED"])
    table(["Measure", "Result", "Target", ""], rows)
    return all(row[-1] == "met" for row in rows)


def show(results: list[Result]) -> bool:
    table(
        ["Case", "Estimated LUTs", "Estimated delay", "CPU s", "Whole command s", "MB", "Exact"],
        [
            [r.name, smaller(r.lut), smaller(r.delay, 1), faster(r.cpu), faster(r.wall), f"{r.megabytes:.0f}"]
            + ["yes" if r.exact else "NO"]
            for r in results
        ],
    )
    table(
        ["Case", "Python compiler", "Portable", "Primitives"],
        [[r.name, *(cells(r, v) for v in ("rival", "portable", "primitives"))] for r in results if r.cells],
    )
    table(["Case", "CPU s for a million samples"], [[r.name, faster(r.run)] for r in results if r.run])
    return show_targets(results)
