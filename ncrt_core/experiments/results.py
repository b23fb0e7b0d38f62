"""A grid's outcomes so far, and the statistics over its seeds."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from functools import cached_property

import pandas as pd

from ncrt_core.experiments.catalogue import ALL_BENIGN, NOISY, TRUTH
from ncrt_core.experiments.grid import Cell, Grid
from ncrt_core.experiments.measures import MEASURES, Figures
from ncrt_core.wording import counted

SETTING = ["noise", "rate"]


@dataclass(frozen=True)
class Outcome:
    figures: Figures = field(default_factory=dict)
    spent: float = 0.0  # seconds, the classifier's included
    error: str | None = None


@dataclass(frozen=True, eq=False)
class Results:
    grid: Grid
    outcomes: Mapping[Cell, Outcome]  # of this grid's cells only

    @property
    def failures(self) -> dict[Cell, str]:
        return {cell: outcome.error for cell, outcome in self.outcomes.items() if outcome.error}

    @property
    def share(self) -> float:
        return len(self.outcomes) / len(self.grid.cells)

    @property
    def seconds_left(self) -> float | None:
        """By what each method has taken so far. None until one has run."""
        spent = pd.Series([o.spent for o in self.outcomes.values()], dtype=float)
        usual = (
            spent.groupby([cell.method for cell in self.outcomes]).median() if len(spent) else spent
        )
        timed = usual[usual.index.isin(self.grid.methods)]
        waiting = [cell.method for cell in self.grid.cells if cell not in self.outcomes]
        return float(usual.reindex(waiting).fillna(timed.mean()).sum()) if len(timed) else None

    @property
    def progress_words(self) -> str:
        words, left = f"{len(self.outcomes):,} of {len(self.grid.cells):,} cells", self.seconds_left
        if not left:
            return words
        time = counted(round(left / 60), "minute") if left > 90 else counted(round(left), "second")
        return f"{words}, about {time} left"

    def seeds_in_words(self, counts: pd.Series) -> str:
        """For some figures, given how many seeds each rests on: "5 seeds", "1 to 2 of 5 seeds"."""
        planned, least, most = counted(self.grid.seeds, "seed"), counts.min(), counts.max()
        if least == self.grid.seeds:
            return planned
        return f"{least} of {planned}" if least == most else f"{least} to {most} of {planned}"

    @property
    def methods(self) -> list[str]:
        return [*self.grid.methods, NOISY, TRUTH, ALL_BENIGN]

    @cached_property
    def cells(self) -> pd.DataFrame:
        """One line for each cell that has run."""
        lines = [
            asdict(cell) | outcome.figures | {"error": outcome.error or ""}
            for cell in self.grid.cells
            if (outcome := self.outcomes.get(cell))
        ]
        frame = pd.DataFrame(lines, columns=[*SETTING, "seed", "method", *MEASURES, "error"])
        return frame.astype(dict.fromkeys(MEASURES, float))

    @cached_property
    def summary(self) -> pd.DataFrame:
        """Mean and sample deviation over the seeds: a line for each setting, method and measure."""
        figures = self.cells.melt([*SETTING, "method"], list(MEASURES), "measure").dropna()
        by_seed = figures.groupby([*SETTING, "method", "measure"], sort=False)["value"]
        return by_seed.agg(mean="mean", deviation="std", seeds="count").reset_index()

    def wilcoxon(self, measure: str, method: str | None = None) -> pd.DataFrame:
        """Is `method` (or the first) better than each other one? One-sided, paired by seed."""
        from scipy.stats import wilcoxon  # slow to load

        method, lines = method or self.grid.methods[0], []
        sign = -1 if MEASURES[measure].lower_is_better else 1
        for setting, cells in self.cells.groupby(SETTING, sort=False):
            seeds = cells.pivot(index="seed", columns="method", values=measure)
            seeds = seeds.reindex(columns=self.methods)
            for other in (name for name in (*self.grid.methods, NOISY) if name != method):
                gains = sign * (seeds[method] - seeds[other]).dropna().round(9)
                if len(gains) > 1:
                    test = wilcoxon(gains, alternative="greater") if gains.any() else (0.0, 1.0)
                    lines.append([*setting, measure, method, other, len(gains), *test])
        columns = [*SETTING, "measure", "method", "against", "seeds", "W", "p"]
        return pd.DataFrame(lines, columns=columns)
