"""Run the benchmarks, write their result files, and rewrite the figures in the docs from those.

With --seeds or --match, results are only printed, so that trying a change spends no published seed.
"""

import argparse
import sys
from importlib import import_module

import pandas as pd
from joblib import Parallel, delayed

from benchmarks.figures.documents import rewrite_documents
from benchmarks.figures.tables import RESULTS

# Never develop on these. If a figure on them leads to a change of method, take new ones.
PUBLISHED_SEEDS = (8001, 8002)
OWN_SEEDS = dict.fromkeys(("anchors", "papers"), (7001, 7002))  # of the papers' methods alone
QUALITY = (
    "injected",
    "untouched",
    "real_errors",
    "schedule_faults",
    "unlisted_elsewhere",
    "as_published",
    "opinions",
    "calibration",
    "ablation",
    "rescans",
    "new_attacks",
    "anchors",
    "papers",
)
SPEED = {"speed": "benchmarks.speed.plan", "dashboard_speed": "benchmarks.speed.browser"}
MODULES = {name: f"benchmarks.quality.{name}" for name in QUALITY} | SPEED


def run(name: str, seeds: list[int], match: str) -> pd.DataFrame:
    jobs = [job for job in import_module(MODULES[name]).jobs(seeds) if match in repr(job.args)]
    if not jobs:
        sys.exit(f"No case of {name} holds {match!r}.")
    # Timings have the machine to themselves.
    parallel = Parallel(n_jobs=1 if name in SPEED else -1, return_as="generator")
    lines = []
    for done, found in enumerate(parallel(delayed(job)() for job in jobs), 1):
        lines += found
        print(f"{name}: {done} of {len(jobs)}", file=sys.stderr, flush=True)
    return pd.DataFrame(lines)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument(
        "names", nargs="*", metavar="NAME", help=f"{', '.join(MODULES)}; default: all"
    )
    parser.add_argument("--seeds", nargs="+", type=int, help="in place of the published ones")
    parser.add_argument("--match", default="", help="only the cases whose arguments hold this text")
    parser.add_argument("--docs-only", action="store_true", help="run nothing")
    args = parser.parse_args()
    if unknown := set(args.names) - MODULES.keys():
        parser.error(f"there is no benchmark {unknown.pop()}")
    is_trial = bool(args.seeds or args.match)
    for name in () if args.docs_only else args.names or MODULES:
        published = [*OWN_SEEDS.get(name, PUBLISHED_SEEDS)]
        results = run(name, args.seeds or ([0] if is_trial else published), args.match)
        if is_trial:
            print(results.round(2).to_string(index=False))
        else:
            results.to_csv(RESULTS / f"{name}.csv", index=False, float_format="%.5g")
    if not is_trial:
        rewrite_documents()


if __name__ == "__main__":
    main()
