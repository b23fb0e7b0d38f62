"""How often `--like` offers an unknown attack as benign, with each attack left out in turn.

Half of a table is the reviewed one, less that attack. The other half is new traffic with no labels.
A row is offered if `--accept-unlabelled` would label it, and held back if not.
"""

import argparse
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd

import ncrt_core
from ncrt_core.io.reading import read_table
from ncrt_core.io.sources import find_sources
from ncrt_core.schema.labelling import label_table
from ncrt_core.schema.options import Choices

MIN_ATTACK = 5  # rows


def left_out_in_turn(
    path: Path, label: str | None, rows: int, seed: int
) -> Iterator[dict[str, object]]:
    data = label_table(read_table(find_sources([path])), Choices(label))
    flows = data.features.assign(label=np.array(data.labels.names)[data.labels.codes])
    flows = flows.sample(min(rows, len(flows)), random_state=seed, ignore_index=True)
    sizes, first_half = flows["label"].value_counts().drop(data.benign), flows.index % 2 == 0
    for attack in sizes.index[sizes >= MIN_ATTACK]:
        unknown = flows["label"] == attack
        new = flows[~first_half | (unknown & (sizes[attack] < 100))].reset_index(drop=True)
        result = ncrt_core.scan(new.drop(columns="label"), like=flows[first_half & ~unknown])
        report = result.to_frame()
        offered = ~report["unlike"] & (report["confidence"] >= result.thresholds.min_confidence)
        as_benign, is_unknown = (
            offered & (report["proposed"] == data.benign),
            new["label"] == attack,
        )
        yield {
            "attack": attack,
            "rows": is_unknown.sum(),
            "offered as benign": 100 * as_benign[is_unknown].mean(),
            "familiar held back": 100 * (~offered)[~is_unknown].mean(),
        }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tables", nargs="+", type=Path)
    parser.add_argument("--label", help="the column with the attacks' names")
    parser.add_argument("--rows", type=int, default=12_001)
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    for path in args.tables:
        table = pd.DataFrame(left_out_in_turn(path, args.label, args.rows, args.seed)).set_index(
            "attack"
        )
        table = pd.concat([table, table.mean().to_frame("mean").T])
        print(path.name, table.round(1).to_string(), sep="\n", end="\n\n", flush=True)


if __name__ == "__main__":
    main()
