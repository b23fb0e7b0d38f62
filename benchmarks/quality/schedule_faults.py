"""Each way in which a schedule goes wrong, put into each sizeable attack in turn."""

from functools import partial

import numpy as np
import pandas as pd

from benchmarks.cases import Case, Job, Line
from benchmarks.quality.measures import judged
from benchmarks.quality.real_errors import scheduled

# In the order in which they ran.
ATTACKS = (
    "FTP-Patator",
    "SSH-Patator",
    "DoS Slowloris",
    "DoS Slowhttptest",
    "DoS Hulk",
    "DoS GoldenEye",
    "Infiltration - Portscan",
    "Botnet",
    "Portscan",
    "DDoS",
)
BENIGN = "BENIGN"


def _part(case: Case, attack: str, first: float, last: float) -> np.ndarray:
    """The attack's rows between those shares of its course."""
    course = case.frame["Timestamp"].groupby(case.truth).rank(pct=True, method="first")
    return (case.truth == attack) & pd.Series(course).between(first, last).to_numpy()


def _filed(case: Case, rows: np.ndarray, label: str) -> Case:
    return case.labelled(np.where(rows, label, case.truth))


def unlisted(case: Case, attack: str) -> Case:
    return _filed(case, case.truth == attack, BENIGN)


def closed_early(case: Case, attack: str) -> Case:
    return _filed(case, _part(case, attack, 0.65, 1), BENIGN)


def misnamed(case: Case, attack: str) -> Case:
    return _filed(case, _part(case, attack, 0, 0.5), ATTACKS[ATTACKS.index(attack) - 1])


FAULTS = {
    "It is not on the schedule": unlisted,
    "Its window closes a third early": closed_early,
    "Its first half has the last attack's name": misnamed,
}


def run(fault: str, attack: str, seed: int) -> list[Line]:
    case = FAULTS[fault](scheduled(seed), attack)
    return [{"fault": fault, "attack": attack, "seed": seed} | judged(case, seed)]


def jobs(seeds: list[int]) -> list[Job]:
    return [
        partial(run, fault, attack, seed)
        for seed in seeds
        for fault in FAULTS
        for attack in ATTACKS
    ]
