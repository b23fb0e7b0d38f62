"""The two papers' experiments, by the protocol of `ncrt experiment`, on a cut-down grid."""

from functools import partial
from itertools import product

from benchmarks.cases import Job, Line, read_sample
from ncrt_core.experiments.catalogue import ABLATIONS, NOISY
from ncrt_core.experiments.grid import Cell
from ncrt_core.experiments.runner import run_cells

CIC, NSL, DOH = "cic-ids2017", "nsl-kdd", "dohbrw-2020"
BOTH = ("uniform", "missed")
NCRT_BASELINES = ("incv", "cl", "fine", "co-teaching", "uldc")
SENTINEL_BASELINES = ("co-teaching", "co-teaching+", "incv", "mcre")
# Tables, noises, rates and methods.
GRIDS = (
    ((CIC,), BOTH, (10, 30, 50, 70, 90), ("ncrt", "combined")),
    ((CIC,), BOTH, (50,), NCRT_BASELINES),
    ((NSL,), BOTH, (50,), ("ncrt", "combined", *NCRT_BASELINES)),
    ((CIC, DOH), BOTH, (20, 30, 40), ("sentinel", "combined")),
    ((CIC, DOH), BOTH, (40,), ("sentinel-paper", *SENTINEL_BASELINES)),
    (
        (CIC, DOH),
        ("missed",),
        (30,),
        ("sentinel-paper", *ABLATIONS, "anchors-10", "anchors-30", "d-70", "d-90"),
    ),
)
TESTED = ((CIC, DOH), ("uniform",), (30,), ("sentinel", *SENTINEL_BASELINES))
TEST_SEEDS = 5  # the fewest with which a signed-rank test can give p < 0.05
KEPT = ("wrong_left", "kept", "accuracy", "attack_f1")


def run(table: str, noise: str, rate: float, seed: int, methods: tuple[str, ...]) -> list[Line]:
    cells, lines = [Cell(noise, rate, seed, method) for method in (NOISY, *methods)], []
    for cell, outcome in run_cells(read_sample(table, "family"), None, cells, {}):
        if outcome.error:
            raise RuntimeError(f"{cell}: {outcome.error}")
        lines.append(
            {"table": table, **vars(cell)} | {name: outcome.figures.get(name) for name in KEPT}
        )
    return lines


def jobs(seeds: list[int]) -> list[Job]:
    more = [*seeds, *range(max(seeds) + 1, max(seeds) + TEST_SEEDS)][:TEST_SEEDS]
    settings: dict[tuple[str, str, float, int], dict[str, None]] = {}
    for (*axes, methods), own_seeds in [*((grid, seeds) for grid in GRIDS), (TESTED, more)]:
        for setting in product(*axes, own_seeds):
            settings.setdefault(setting, {}).update(dict.fromkeys(methods))
    return [partial(run, *setting, tuple(methods)) for setting, methods in settings.items()]
