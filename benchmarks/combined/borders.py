"""Noise at the borders of classes, from both of the project's generators: `boundary` and `ramp`."""

import pandas as pd

import ncrt_core
from benchmarks.combined.judge import DATASETS, options, scoreboard
from ncrt_core.arrays import spell
from ncrt_core.io.reading import table_from_frame
from ncrt_core.pipeline.injection.noise import parse_noise, spoil
from ncrt_core.schema.labelling import label_table
from ncrt_core.schema.options import Choices

QUEUE = 200  # the first rows that an analyst would be shown


def main() -> None:
    args = options(__doc__, "boundary-10 boundary-20 ramp-10 ramp-20").parse_args()
    lines = []
    for (dataset, _, seed), case in scoreboard(args.scoreboard).all_cases(
        DATASETS, ["none"], args.seeds
    ):
        data = label_table(table_from_frame(case.features.assign(label=case.truth)), Choices())
        for noise in args.noises:
            labels = spoil(data, parse_noise(noise, seed)).labels
            given = spell(labels.names, labels.codes)
            result = ncrt_core.scan(case.features.assign(label=given), "label")
            report, wrong = result.to_frame(), given != case.truth
            fixed = report["proposed"].where(report["status"] == "noisy", report["label"])
            first = result.findings.review_order(result.thresholds)[:QUEUE]
            shares = {"given": wrong, "left": fixed != case.truth, "queue wrong": wrong[first]}
            lines.append(
                {"noise": noise, "dataset": dataset}
                | {k: 100 * v.mean() for k, v in shares.items()}
            )
    print(pd.DataFrame(lines).groupby(["noise", "dataset"]).mean().round(2).to_string())


if __name__ == "__main__":
    main()
