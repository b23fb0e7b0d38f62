"""Our figures beside the published ones, which stand in brackets."""

import pandas as pd
from scipy.stats import wilcoxon

from benchmarks.figures.tables import joined, markdown, read_results

CIC, DOH = "CIC-IDS2017 sample", "DoHBrw-2020 sample"
SETTINGS = [(CIC, "missed"), (CIC, "uniform"), (DOH, "missed"), (DOH, "uniform")]
KEY = ["method", "table", "noise", "rate"]

# From Yang et al. (NCRT) and Zhao et al. (SilentSentinel), in percent.
WRONG_LEFT = {
    ("ncrt", CIC, "uniform", 50): 5.45,
    ("ncrt", CIC, "uniform", 90): 12.58,
    ("ncrt", CIC, "missed", 50): 15.29,
    ("ncrt", CIC, "missed", 90): 11.56,
    **{("sentinel", *s, 40): x for s, x in zip(SETTINGS, (8.75, 9.56, 16.67, 18.91), strict=True)},
}
F1_BY_SETTING = {
    ("sentinel", 20): (87, 85, 98, 99),
    ("sentinel", 30): (83, 82, 99, 99),
    ("sentinel", 40): (81, 79, 98, 98),
    ("sentinel-paper", 40): (81, 79, 98, 98),
    ("co-teaching", 40): (62, 72, 88, 77),
    ("co-teaching+", 40): (67, 68, 88, 87),
    ("incv", 40): (65, 64, 75, 74),
    ("mcre", 40): (69, 70, 86, 85),
    ("noisy-labels", 40): (50, 47, 66, 43),
}
F1_OF_VARIANTS = {  # on each table, at missed 30%
    "sentinel-paper": (83, 99),
    "no-selection": (80, 96),
    "no-propagation": (74, 96),
    "no-mss": (79, 95),
    "anchors-10": (81, 98),
    "anchors-30": (82, 98),
    "d-70": (79, 98),
    "d-90": (82, 97),
}
F1 = {
    (method, *setting, rate): figure
    for (method, rate), figures in F1_BY_SETTING.items()
    for setting, figure in zip(SETTINGS, figures, strict=True)
} | {
    (method, table, "missed", 30): figure
    for method, figures in F1_OF_VARIANTS.items()
    for table, figure in zip((CIC, DOH), figures, strict=True)
}


def _table(where: str, value: str, published: dict, down: list[str], across: list[str]) -> str:
    """`where` picks the cells, as `DataFrame.query` does."""
    cells = read_results("papers").groupby(KEY, sort=False)[value].mean().reset_index().query(where)
    theirs = [published.get(key) for key in cells[KEY].itertuples(index=False, name=None)]
    cells["text"] = [
        f"{ours:.1f}" + f" ({x})" * bool(x) for ours, x in zip(cells[value], theirs, strict=True)
    ]
    table = cells.sort_values([*across, "rate"], kind="stable").pivot_table(
        "text", down, across, "first", sort=False
    )
    return markdown(
        table.set_axis(table.columns.map(joined), axis=1).set_axis(table.index.map(joined)), ""
    )


def ncrt_curves() -> str:
    where = "table == @CIC and rate % 20 == 10 and method in ('ncrt', 'combined', 'noisy-labels')"
    return _table(where, "wrong_left", WRONG_LEFT, ["method"], ["noise", "rate"])


def ncrt_wrong_left() -> str:
    return _table("rate == 50", "wrong_left", {}, ["method"], ["table", "noise"])


def ncrt_accuracy() -> str:
    return _table("rate == 50", "accuracy", {}, ["method"], ["table", "noise"])


def sentinel_wrong_left() -> str:
    where = "rate == 40 and method in ('sentinel', 'sentinel-paper', 'combined', 'noisy-labels')"
    return _table(where, "wrong_left", WRONG_LEFT, ["method"], ["table", "noise"])


def sentinel_f1() -> str:
    where = "rate == 40 or rate in (20, 30) and method in ('sentinel', 'combined')"
    return _table(where, "attack_f1", F1, ["rate", "method"], ["table", "noise"])


def sentinel_variants() -> str:
    return _table(
        "rate == 30 and method in @F1_OF_VARIANTS", "attack_f1", F1, ["method"], ["table"]
    )


def sentinel_tests() -> str:
    cells = read_results("papers").query("rate == 30 and noise == 'uniform' and method != 'ncrt'")
    columns = {}
    for table, own in cells.groupby("table", sort=False):
        scores = own.pivot(index="seed", columns="method", values="attack_f1").dropna(axis=1)
        ours = scores.pop("sentinel")
        gains = scores.rsub(ours, axis=0)
        columns[table] = gains.apply(lambda gain: wilcoxon(gain, alternative="greater").pvalue)
    return markdown(pd.DataFrame(columns), "Against", 3)
