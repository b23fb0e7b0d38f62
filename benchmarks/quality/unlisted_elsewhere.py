"""An attack that is not on the schedule, in tables with fewer flow fields or other traffic."""

from functools import partial

import numpy as np
import pandas as pd

from benchmarks.cases import ROWS, Case, Job, Line, published, read_sample
from benchmarks.quality.measures import judged

TABLES = ("iot-23", "nf-bot-iot", "ton-iot", "cic-ddos2019", "nsl-kdd", "unsw-nb15")
ATTACKS = 3  # the largest
MOST_HIDDEN = 400  # rows, or the attack would outnumber the benign class that it joins


def hidden(name: str, place: int, seed: int) -> Case:
    case, benign = published(name, context=True).sample(ROWS, seed), read_sample(name).benign
    attack = pd.Series(case.truth).value_counts().index.drop(benign)[place]
    surplus = np.random.default_rng(seed).permutation(np.flatnonzero(case.truth == attack))
    case = case.where(np.setdiff1d(np.arange(len(case.truth)), surplus[MOST_HIDDEN:]))
    return case.labelled(np.where(case.truth == attack, benign, case.truth))


def run(name: str, place: int, seed: int) -> list[Line]:
    case = hidden(name, place, seed)
    attack = case.truth[case.truth != case.given][0]
    return [{"table": name, "attack": attack, "seed": seed} | judged(case, seed)]


def jobs(seeds: list[int]) -> list[Job]:
    places = range(ATTACKS)
    return [partial(run, name, at, seed) for seed in seeds for name in TABLES for at in places]
