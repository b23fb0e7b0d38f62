"""How many row decisions "Rescan with my decisions" saves, by simulation.

An analyst who is never wrong decides the top row of the queue, again and again. In the fixed order
the queue is the first scan's throughout; with rescans it is rebuilt every `--every` decisions. Only
decided rows change their label. Each line gives the decisions needed to fix a share of the wrong
labels, of which no order can need fewer than `least`.
"""

import argparse
import sys
from collections.abc import Iterator
from importlib import import_module
from pathlib import Path

import numpy as np
import pandas as pd

from ncrt_core.arrays import IntVector, spell
from ncrt_core.io.reading import table_from_frame
from ncrt_core.methods.catalogue import DEFAULT_METHOD, METHODS
from ncrt_core.pipeline.config import Recipe
from ncrt_core.pipeline.scanning import run_scan
from ncrt_core.review.decisions import Decision, Kind, apply_decisions
from ncrt_core.schema.labelled_table import LabelledTable
from ncrt_core.schema.labelling import label_table
from ncrt_core.schema.options import Choices

SCOREBOARD = Path(__file__).resolve().parents[2] / "shared" / "scoreboard"
BLOCKS = [f"{name}:block-20" for name in ("nsl", "cic", "cic-corrected", "doh")]
MIXED = ["nsl:block-20+uniform-5", "cic:block-20+missed-10", "doh:block-20+uniform-5"]
SHARES = (0.5, 0.8, 0.9)


def load_case(name: str, seed: int) -> tuple[LabelledTable, np.ndarray]:
    """The spoiled table and its true labels. A name is `portscan` or DATASET:NOISE[+NOISE]."""
    cases = import_module("cases")
    if name == "portscan":
        case = cases.portscan_case(seed)
        given = case.given
    else:
        dataset, _, noises = name.partition(":")
        table = cases.DATASETS[dataset]()
        case, *others = (cases.make_case(table, noise, seed) for noise in noises.split("+"))
        given = case.given
        for other in others:  # one seed draws the same rows for every kind of noise
            given = np.where(given == case.truth, other.given, given)
    data = label_table(table_from_frame(case.features.assign(label=given)), Choices("label"))
    return data, case.truth


def queue(data: LabelledTable, recipe: Recipe, truth: np.ndarray, seen: IntVector) -> IntVector:
    """The undecided rows, in the order of review after a scan that knows the `seen` ones."""
    answers = truth[seen]
    decisions = [Decision(seen[answers == name], Kind.RELABEL, name) for name in np.unique(answers)]
    findings = run_scan(data, recipe, apply_decisions(data.labels, decisions))
    order = findings.review_order(findings.suggested)
    return order[~np.isin(order, seen)]


def compare(data: LabelledTable, truth: np.ndarray, recipe: Recipe, every: int) -> Iterator[dict]:
    wrong = spell(data.labels.names, data.labels.codes) != truth
    fixed_order = queue(data, recipe, truth, np.arange(0))
    rescanned = fixed_order[:every]
    while wrong[rescanned].sum() < max(SHARES) * wrong.sum():
        rescanned = np.r_[rescanned, queue(data, recipe, truth, rescanned)[:every]]
    for share in SHARES:
        least = int(np.ceil(share * wrong.sum()))
        fixed, learning = (
            np.flatnonzero(wrong[o])[least - 1] + 1 for o in (fixed_order, rescanned)
        )
        yield {"share": share, "least": least, "fixed": fixed, "rescans": learning}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--scoreboard", type=Path, default=SCOREBOARD, help="folder of cases.py")
    parser.add_argument("--cases", nargs="+", default=["portscan", *BLOCKS, *MIXED])
    parser.add_argument("--seeds", nargs="+", type=int, default=[0])
    parser.add_argument("--method", choices=METHODS, default=DEFAULT_METHOD)
    parser.add_argument("--every", type=int, default=200, help="decisions between rescans")
    args = parser.parse_args()
    sys.path.append(str(args.scoreboard))

    lines = []
    for name in args.cases:
        for seed in args.seeds:
            print(name, seed, file=sys.stderr)
            found = compare(*load_case(name, seed), Recipe(args.method), args.every)
            lines += [{"case": name, **line} for line in found]
    table = pd.DataFrame(lines).groupby(["share", "case"], sort=False).mean().round().astype(int)
    table["ratio"] = table["rescans"] / table["fixed"]
    for share, part in table.groupby("share"):
        print(f"\nTo fix {share:.0%} of the wrong labels:")
        print(part.droplevel("share").round(2).to_string())
        print(f"geometric mean of the ratio: {np.exp(np.log(part['ratio']).mean()):.2f}")


if __name__ == "__main__":
    main()
