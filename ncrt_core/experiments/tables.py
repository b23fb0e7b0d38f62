"""Results as the papers print them: mean ± deviation, as text, Markdown or LaTeX."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import pandas as pd

from ncrt_core.experiments.catalogue import title_of
from ncrt_core.experiments.measures import MEASURES, SECTIONS
from ncrt_core.experiments.results import Results

MISSING = "–"
TESTED = ("wrong_left", "accuracy", "attack_f1")  # the measures that the papers rank methods by
_LATEX = {
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "[": "{[}",
    "±": r"$\pm$",
    MISSING: "--",
} | {sign: "\\" + sign for sign in "&%$#_{}"}


@dataclass(frozen=True, eq=False)
class Sheet:
    title: str
    cells: pd.DataFrame  # all text

    @property
    def lines(self) -> list[list[str]]:
        return [list(self.cells.columns), *self.cells.to_numpy().tolist()]


def _spread(results: Results, lines: pd.DataFrame, across: str) -> pd.DataFrame:
    text = [
        f"{line.mean:.2f}" + f" ± {line.deviation:.2f}" * (line.seeds > 1)
        for line in lines.itertuples()
    ]
    table = lines.assign(text=text).pivot(index="method", columns=across, values="text")
    table = table.reindex([name for name in results.methods if name in table.index])
    return table.rename(index=title_of).rename_axis(index="Method", columns=None)


def _sheet(results: Results, title: str, table: pd.DataFrame, seeds: pd.Series) -> Sheet:
    if (seeds < results.grid.seeds).any():
        title += f" ({results.seeds_in_words(seeds)})"
    return Sheet(title, table.fillna(MISSING).reset_index())


def by_rate(results: Results, noise: str, measure: str) -> Sheet:
    """One measure: a line for each method, and a column for each rate."""
    lines = results.summary
    lines = lines[(lines["noise"] == noise) & (lines["measure"] == measure)]
    table = _spread(results, lines, "rate")
    table = table.reindex(columns=results.grid.rates).rename(columns="{:g}%".format)
    return _sheet(results, f"{MEASURES[measure].heading}, {noise} noise", table, lines["seeds"])


def by_measure(results: Results, noise: str, rate: float, section: str) -> Sheet:
    """One setting: a line for each method, and a column for each of a section's measures."""
    lines, measures = results.summary, SECTIONS[section]
    wanted = (lines["noise"] == noise) & (lines["rate"] == rate) & lines["measure"].isin(measures)
    table = _spread(results, lines[wanted], "measure").reindex(columns=list(measures))
    table = table.rename(columns=lambda name: measures[name].heading.replace(", no twins", ""))
    return _sheet(results, f"{section}, {noise}-{rate:g}", table, lines["seeds"][wanted])


def signed_ranks(results: Results, measure: str, method: str | None = None) -> Sheet:
    """A line for each noise and rival, and a column for each rate."""
    tests, method = results.wilcoxon(measure, method), method or results.grid.methods[0]
    text = [f"p = {p:.3f} (W = {w:g})" for w, p in zip(tests["W"], tests["p"], strict=True)]
    tests = tests.assign(text=text, Noise=tests["noise"], Against=tests["against"].map(title_of))
    table = (
        tests.groupby(["Noise", "Against", "rate"], sort=False)["text"].first().unstack(sort=False)
    )
    table = table.sort_index(axis=1).rename(columns="{:g}%".format).rename_axis(columns=None)
    title = f"{MEASURES[measure].title}: is {title_of(method)} better? One-sided Wilcoxon tests"
    return _sheet(results, title, table, tests["seeds"])


def all_sheets(results: Results, measures: Iterable[str] = MEASURES) -> Iterator[Sheet]:
    sheets = [by_rate(results, noise, name) for name in measures for noise in results.grid.noises]
    sheets += [signed_ranks(results, name) for name in TESTED]
    return (sheet for sheet in sheets if len(sheet.cells))


def _one_line(text: str) -> str:
    return re.sub(r"[\s\x00-\x1f]+", " ", text)


def _as_markdown(text: str) -> str:
    # ":" and "@" too, or an address would become a link.
    return re.sub(r"[\\`*_\[\]<>|#!~&$:@]|(?<=www)\.", r"\\\g<0>", _one_line(text))


def _as_latex(text: str) -> str:
    return _one_line(text).translate(str.maketrans(_LATEX))


def markdown(heading: str, sheets: Iterable[Sheet]) -> str:
    parts = [f"# {_as_markdown(heading)}"]
    for sheet in sheets:
        cells = sheet.cells.map(_as_markdown).rename(columns=_as_markdown)
        parts += [
            f"## {_as_markdown(sheet.title)}",
            cells.to_markdown(index=False, disable_numparse=True),
        ]
    return "\n\n".join(parts) + "\n"


def latex(heading: str, sheets: Iterable[Sheet]) -> str:
    tables = [
        sheet.cells.map(_as_latex)
        .rename(columns=_as_latex)
        .style.hide()
        .to_latex(
            column_format="l".ljust(sheet.cells.shape[1], "r"),
            position="ht",
            position_float="centering",
            hrules=True,
            caption=_as_latex(f"{sheet.title}. {heading}."),
        )
        for sheet in sheets
    ]
    return "\n".join(["% Needs \\usepackage{booktabs}.\n", *tables])
