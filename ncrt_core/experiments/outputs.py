"""The files that an experiment gives, the same from the page and from the command."""

from collections.abc import Callable
from html import escape
from pathlib import Path
from typing import NamedTuple

import pandas as pd

from ncrt_core.experiments.curves import draw_curves
from ncrt_core.experiments.measures import MEASURES
from ncrt_core.experiments.naming import heading
from ncrt_core.experiments.results import Results
from ncrt_core.experiments.settings_file import settings_text
from ncrt_core.experiments.store import Experiment
from ncrt_core.experiments.tables import TESTED, all_sheets, latex, markdown
from ncrt_core.io.atomic import write_whole
from ncrt_core.io.sheets import write_sheet


class ResultFile(NamedTuple):
    title: str
    name: str
    build: Callable[[], pd.DataFrame | str]

    def write(self, path: Path) -> None:
        content = self.build()
        if isinstance(content, str):
            write_whole(path, content.encode())
        else:
            write_sheet(content, path)


def _curves_page(title: str, results: Results) -> str:
    figures = [
        draw_curves(results, measure)
        .update_layout(template="plotly_white")
        .to_html(full_html=False, include_plotlyjs=place == 0)
        for place, measure in enumerate((*TESTED, "macro_f1"))
    ]
    return (
        f'<!doctype html><meta charset="utf-8"><title>{escape(title)}</title>'
        f'<body style="font-family:sans-serif;max-width:70rem;margin:auto"><h2>{escape(title)}</h2>'
    ) + "<br>".join(figures)


def outputs_of(experiment: Experiment, results: Results) -> list[ResultFile]:
    title = heading(experiment, results)

    def tests() -> pd.DataFrame:
        return pd.concat(map(results.wilcoxon, MEASURES)).infer_objects()

    return [
        ResultFile("Summary (CSV)", "summary.csv", lambda: results.summary),
        ResultFile("Every cell (CSV)", "cells.csv", lambda: results.cells),
        ResultFile("Wilcoxon tests (CSV)", "wilcoxon.csv", tests),
        ResultFile("Markdown", "tables.md", lambda: markdown(title, all_sheets(results))),
        ResultFile("LaTeX", "tables.tex", lambda: latex(title, all_sheets(results))),
        ResultFile("Curves (HTML)", "curves.html", lambda: _curves_page(title, results)),
        ResultFile("Settings, to rerun", "settings.toml", lambda: settings_text(experiment)),
    ]
