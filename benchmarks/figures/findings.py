"""The figures on real errors and on faults of a labeller's schedule."""

import pandas as pd
from pandas.api.typing import DataFrameGroupBy

from benchmarks.figures.tables import beside, markdown, means, read_results

FIXED = {"Fixed in 10 looks": ("fixed", "mean")}
DOUBTED = {"Wrong rows doubted": ("doubted", "mean"), "Right rows doubted": ("alarm", "mean")}


def _fixed(results: pd.DataFrame, looks: int) -> pd.Series:
    return 100 * (1 - results[f"left_after_{looks}"] / results["given"])


def real_errors() -> str:
    results = read_results("real_errors")
    titles = {"doubted": "Wrong rows doubted", "alarm": "Right rows doubted"}
    fixed = {
        f"Fixed in {looks}{' looks' * (looks == 5)}": _fixed(results, looks)
        for looks in (5, 10, 100)
    }
    figures = results.assign(**fixed).rename(columns=titles)
    ours, theirs = (
        part.groupby("case", sort=False)[[*fixed, *titles.values()]].mean()
        for _, part in figures.groupby("method", sort=False)
    )
    ours.loc["Mean"], theirs.loc["Mean"] = ours.mean(), theirs.mean()
    table = beside(ours, theirs, 0)
    table.insert(0, "Wrong", results.groupby("case")["given"].mean())
    return markdown(table, "Case", 1)


def real_errors_in_short() -> str:
    results = read_results("real_errors")
    is_published = results["case"].str.endswith("as published")
    published, put_in = (
        "{:.0f}% (cleanlab with k-means: {:.0f}%)".format(
            *_fixed(part, 10).groupby(part["method"], sort=False).mean()
        )
        for part in (results[is_published], results[~is_published])
    )
    return (
        f"As a mean, a look at ten groups fixes {published} of the errors in files as published, "
        f"and {put_in} where we put a fault into the labeller's schedule."
    )


def _with_fixed(name: str, by: str) -> DataFrameGroupBy:
    results = read_results(name)
    return results.assign(fixed=_fixed(results, 10)).groupby(by, sort=False)


def schedule_faults() -> str:
    columns = FIXED | {"In the worst case": ("fixed", "min")} | DOUBTED
    table = _with_fixed("schedule_faults", "fault").agg(**columns)
    return markdown(table, "The attack's fault", 0)


def unlisted_elsewhere() -> str:
    strong = {
        "Strong findings": ("strong", "sum"),
        "Those of the hidden attack": ("mostly_wrong", "sum"),
    }
    table = _with_fixed("unlisted_elsewhere", "table").agg(**FIXED, **DOUBTED, **strong)
    return markdown(table, "Table", 0)


def precision() -> str:
    counts = ["strong", "mostly_wrong", "naming", "named_rightly"]
    results = pd.concat(map(read_results, ("real_errors", "schedule_faults")))
    strong, wrong, naming, right = results[counts].sum().astype(int)
    return (
        f"In all of those runs, {wrong} of {strong} strong findings were mostly wrong rows. Of "
        f"the {naming} that named a class, {right} named the right one."
    )


def as_published() -> str:
    titles = {"strong": "Strong findings", "in_strong": "Rows in them, %"}
    table = read_results("as_published").groupby("table", sort=False)[list(titles)].mean()
    return markdown(table.rename(columns=titles), "Table", 1)


def opinions() -> str:
    results = read_results("opinions")
    results = results.assign(
        fixed=_fixed(results, 10), false=results["strong"] - results["mostly_wrong"]
    )
    runs = results.groupby("opinion", sort=False)
    table = means(results, "fixed", "opinion", "errors")
    table["False strong findings"] = runs["false"].sum()
    table["Reports left as they were"] = runs["same_report"].agg(
        lambda same: f"{same.sum()} of {len(same)}"
    )
    return markdown(table, "Opinion", 0)
