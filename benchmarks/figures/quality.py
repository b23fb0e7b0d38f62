"""The figures on wrong labels found and right ones harmed."""

import numpy as np
import pandas as pd
from scipy.stats import gmean

from benchmarks.figures.tables import beside, joined, markdown, means, read_results
from ncrt_core.methods.catalogue import METHODS

FLOOR = 0.05  # percent, added to both sides of a ratio so that a zero does not make it endless


def _of(results: pd.DataFrame, method: str = "combined") -> pd.DataFrame:
    return results[results["method"] == method]


def _against_peers() -> pd.DataFrame:
    """Our lines, each with the fewest wrong labels that a peer left, or that doing nothing does."""
    results, case = read_results("injected"), ["table", "noise", "seed"]
    best = results[~results["method"].isin(METHODS)].groupby(case)["left"].min().rename("peer")
    ours = _of(results).join(best, on=case, how="inner")
    ours["peer"] = ours[["peer", "given"]].min(axis=1)
    return ours.assign(gain=(ours["peer"] + FLOOR) / (ours["left"] + FLOOR))


def gains() -> str:
    ours = _against_peers()
    kinds = {"uniform": "Random labels", "missed": "Missed attacks", "swap": "Swapped both ways"}
    ours["kind"] = ours["noise"].str.partition("-")[0].map(kinds)
    table = ours.pivot_table("gain", "seed", "kind", gmean, sort=False)
    table["Overall"] = ours.groupby("seed")["gain"].agg(gmean)
    return markdown(table.map("{:.1f}×".format), "Seed")


def injected_noise() -> str:
    ours, everything = _against_peers(), _of(read_results("injected"))
    shown = everything[
        everything["table"].isin(ours["table"]) & everything["noise"].isin(["none", *ours["noise"]])
    ]
    table = beside(means(shown, "left", "noise", "table"), means(ours, "peer", "noise", "table"), 2)
    return (
        f"{markdown(table, 'Noise')}\n\nProposals with a confidence of 95% or more were right at "
        f"least {ours['sure_right'].min():.1f}% of the time, in each case that had twenty or more."
    )


def rare_classes() -> str:
    return markdown(means(_against_peers(), "rare_kept", "table", "noise"), "Right labels kept", 0)


def other_tables() -> str:
    ours = _of(read_results("injected"))
    others = ours[~ours["table"].isin(_against_peers()["table"])]
    left, given = (means(others, value, "table", "noise") for value in ("left", "given"))
    return markdown(beside(left, given.drop(columns="none"), 2), "Wrong labels left (and given)")


def borders() -> str:
    ours = _of(read_results("injected")).query("noise in ('boundary-20', 'ramp-20')")
    titles = {"left": "wrong labels left", "queue_wrong": "wrong among the queue's first 200"}
    parts = [
        means(ours, value, "noise", "table").rename(
            index=lambda noise, title=title: f"{noise}: {title}"
        )
        for value, title in titles.items()
    ]
    return markdown(pd.concat(parts), "", 1)


def blocks() -> str:
    ours = _of(read_results("injected")).query("noise == 'block-20'")
    titles = {"given": "Before", "left_after_10": "After 10 groups", "left_after_100": "After 100"}
    return markdown(
        ours.groupby("table", sort=False)[list(titles)].mean().rename(columns=titles), "Table"
    )


def paper_methods() -> str:
    results = read_results("injected")
    tried = results.merge(_of(results, "ncrt")[["table", "noise", "seed"]])
    return markdown(
        means(tried[tried["method"].isin(METHODS)], "left", ["table", "noise"], "method"), "Case"
    )


def untouched() -> str:
    results = read_results("untouched")
    rows, worst = (means(results, value, "case", "method") for value in ("broken", "worst_class"))
    return markdown(beside(rows, worst, 1), "Table")


def untouched_in_short() -> str:
    results = read_results("untouched")
    most, cases = _of(results)["broken"].max(), results["case"].nunique()
    changed = f"at most {most:.2f}% of the rows" if most else "no row"
    return f"On {cases} tables whose columns cannot dispute their labels, it changes {changed}."


def calibration() -> str:
    sums = (
        read_results("calibration").groupby(["figure", "up_to"])[["rows", "stated", "true"]].sum()
    )
    sums = sums[sums["rows"] >= 50]
    stated, true = ((100 * sums[name] / sums["rows"]).unstack() for name in ("stated", "true"))
    table = beside(true, stated, 1).rename(columns="up to {:.0%}".format)
    return markdown(table, "True (and stated)")


def ablation() -> str:
    results = read_results("ablation")
    results["tables"] = np.where(results["table"].str.startswith("UNSW"), "UNSW-NB15", "Apart")
    noisy = results.query("tables == 'Apart' and noise != 'none'")
    table = means(results, "left", "without", ["tables", "noise"])
    return markdown(
        table.assign(
            **{"Rare kept": noisy.groupby("without")["rare_kept"].mean().map("{:.0f}".format)}
        ),
        "Without",
    )


def rescans() -> str:
    titles = {"least": "Least", "fixed": "Fixed order", "rescans": "With rescans"}
    table = read_results("rescans").groupby(["table", "noise"], sort=False)[list(titles)].mean()
    return markdown(table.set_axis(table.index.map(joined)).rename(columns=titles), "To fix 90%", 0)


def new_attacks() -> str:
    attacks = read_results("new_attacks").groupby(["table", "attack"], sort=False).mean()
    table = attacks.groupby("table", sort=False).agg(
        **{
            "Offered as benign: mean over attacks": ("as_benign", "mean"),
            "The worst attack": ("as_benign", "max"),
            "Familiar rows held back": ("held_back", "mean"),
        }
    )
    return markdown(table, "% of rows", 1)


def anchors() -> str:
    return markdown(means(read_results("anchors"), "differing", "anchors", "table"), "Anchors")
