"""The papers' experiments as grids. They call `uniform` symmetric, and `missed` asymmetric."""

from dataclasses import dataclass, replace

from ncrt_core.experiments import catalogue
from ncrt_core.experiments.grid import Grid

BOTH = ("uniform", "missed")


@dataclass(frozen=True)
class Preset:
    title: str
    summary: str
    grid: Grid

    @property
    def runnable(self) -> Grid:
        """Without the methods whose packages are not installed."""
        return replace(
            self.grid,
            methods=tuple(m for m in self.grid.methods if catalogue.COMPARED_METHODS[m].installed),
        )

    @property
    def left_out(self) -> list[str]:
        """A sentence on each of those."""
        absent = [
            catalogue.COMPARED_METHODS[m]
            for m in self.grid.methods
            if m not in self.runnable.methods
        ]
        return [f"{one.title} is left out, since {one.needs} is not installed." for one in absent]


PRESETS = {
    "quick": Preset(
        "Quick look",
        "The dashboard's three methods at two rates, twice.",
        Grid(("uniform",), (20, 40), ("combined", "ncrt", "sentinel"), seeds=2),
    ),
    "ncrt": Preset(
        "NCRT: curves, 10–90%",
        "Labels left wrong and test accuracy as noise rises, against that paper's baselines.",
        Grid(
            BOTH,
            tuple(range(10, 100, 10)),
            ("ncrt", "combined", "incv", "cl", "fine", "co-teaching", "uldc"),
        ),
    ),
    "sentinel": Preset(
        "SilentSentinel: tables, 20–40%",
        "Attack-against-benign F1 and signed-rank tests, against that paper's baselines.",
        Grid(
            BOTH,
            (20, 25, 30, 35, 40),
            ("sentinel", "combined", "mlp", "co-teaching", "co-teaching+", "incv", "mcre"),
        ),
    ),
    "ablations": Preset(
        "SilentSentinel: ablations",
        "The method as published, less one of its three steps at a time, and as built here.",
        Grid(("missed",), (30,), ("sentinel-paper", *catalogue.ABLATIONS, "sentinel")),
    ),
    "anchor-sweep": Preset(
        "SilentSentinel: share of anchors",
        "The method as published, with 10% to 30% of each class as anchors.",
        Grid(("missed",), (30,), tuple(catalogue.ANCHOR_SWEEP)),
    ),
    "confidence-sweep": Preset(
        "SilentSentinel: confidence d",
        "The method as published, with propagated labels accepted from 70% to 90%.",
        Grid(("missed",), (30,), tuple(catalogue.CONFIDENCE_SWEEP)),
    ),
}
DEFAULT_PRESET = "quick"
