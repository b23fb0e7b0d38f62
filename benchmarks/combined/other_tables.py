"""The scoreboard's noise and measures on tables that it leaves out, with every class kept apart."""

from functools import partial
from pathlib import Path

import pandas as pd

from benchmarks.combined.judge import options, scoreboard
from ncrt_core.io.reading import read_table
from ncrt_core.io.sources import find_sources
from ncrt_core.schema.labelling import label_table
from ncrt_core.schema.options import Choices

FILES = {
    "ton-iot": "ton-iot/train_test_network.parquet",
    "ctu": "ctu-mixed/011.conn.log.labeled.gz",
    "netflow": "netflow/nf_bot_iot_v2_reduced.csv.gz",
    "zeek": "iot-23/conn.log.labeled",
    "ddos2019": "cic-ddos2019/combined_data.csv.gz",
}


def load(path: Path) -> tuple[pd.DataFrame, pd.Series]:
    data = label_table(read_table(find_sources([path])), Choices())
    names = pd.Series(data.labels.names).replace(data.benign, "benign")
    return data.features, names[data.labels.codes]


def main() -> None:
    args = options(__doc__, "none uniform-2 uniform-20 missed-40 swap-20").parse_args()
    judge = scoreboard(args.scoreboard)
    for name, file in FILES.items():
        judge.DATASETS[name] = partial(load, args.scoreboard.parent / "data" / file)
    cases = judge.all_cases(list(FILES), args.noises, args.seeds)
    scores = judge.score({"ours": partial(judge.run_product, None)}, cases)
    shown = ["given", "left", "broken", "rare_kept", "sure_right"]
    print(scores.groupby(["dataset", "noise"], sort=False)[shown].mean().round(2).to_string())


if __name__ == "__main__":
    main()
