"""Reading a result file, and writing a Markdown table."""

import re
from pathlib import Path

import pandas as pd

from ncrt_core.samples.catalogue import public_samples

RESULTS = Path(__file__).parents[1] / "results"


def read_results(name: str) -> pd.DataFrame:
    """With each table under its title."""
    results = pd.read_csv(RESULTS / f"{name}.csv")
    titles = {name: sample.title for name, sample in public_samples().items()}
    return results.replace({"table": titles})


def means(
    results: pd.DataFrame, value: str, down: str | list[str], across: str | list[str]
) -> pd.DataFrame:
    """Over the seeds, in the order of the results."""
    table = results.pivot_table(value, down, across, sort=False)
    return table.set_axis(table.columns.map(joined), axis=1).set_axis(table.index.map(joined))


def joined(name: object) -> str:
    return ", ".join(map(str, name)) if isinstance(name, tuple) else str(name)


def as_text(table: pd.DataFrame, digits: int) -> pd.DataFrame:
    return table.map(
        lambda cell: (
            cell if isinstance(cell, str) else "" if pd.isna(cell) else f"{cell:,.{digits}f}"
        )
    )


def beside(ours: pd.DataFrame, theirs: pd.DataFrame, digits: int) -> pd.DataFrame:
    """Theirs in brackets, where there is one."""
    others = as_text(theirs.reindex_like(ours), digits)
    return as_text(ours, digits) + others.map(lambda cell: cell and f" ({cell})")


def markdown(table: pd.DataFrame, corner: str, digits: int = 2) -> str:
    text = as_text(table, digits).rename_axis(corner).to_markdown(disable_numparse=True)
    return re.sub(r":?-{3,}:?", "---", re.sub(" +", " ", text))
