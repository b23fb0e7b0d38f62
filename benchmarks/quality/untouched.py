"""Tables whose columns cannot dispute their labels, with no noise added: nothing should change."""

from functools import partial

import numpy as np
import pandas as pd

from benchmarks.cases import ROWS, Case, Job, Line, published
from benchmarks.quality.measures import measure, scan
from ncrt_core.methods.catalogue import METHODS


def _among(case: Case, pattern: str) -> np.ndarray:
    return np.flatnonzero(pd.Series(case.truth).str.contains(pattern))


def web_attacks(benign_rows: int, seed: int) -> Case:
    case = published("cic-ids2017-web")
    benign = np.random.default_rng(seed).permutation(_among(case, "BENIGN"))[:benign_rows]
    return case.where(np.union1d(_among(case, "Web Attack"), benign))


def exploits_and_dos(seed: int) -> Case:
    case = published("unsw-nb15")
    return case.where(_among(case, "Exploits|DoS")).sample(ROWS, seed)


def drawn_by_lot(shares: list[float], seed: int) -> Case:
    """Real rows, under labels that have nothing to do with them."""
    case = published("nsl-kdd").sample(ROWS // 2, seed)
    names = np.array(["benign", "first attack", "second attack"][: len(shares)], dtype=object)
    labels = np.random.default_rng([seed, 1]).choice(names, len(case.truth), p=shares)
    return Case(case.frame.assign(label=labels), labels)


def few_columns(seed: int) -> Case:
    """So few values that many rows of different classes are identical."""
    case = published("ton-iot").sample(ROWS, seed)
    return Case(case.frame[["proto", "service", "conn_state", "label"]], case.truth)


CASES = {
    "CIC-IDS2017's web attacks alone": partial(web_attacks, 0),
    "The same with 100 benign rows": partial(web_attacks, 100),
    "UNSW-NB15's Exploits and DoS": exploits_and_dos,
    "CIC-DDoS2019": lambda seed: published("cic-ddos2019"),
    "Labels drawn by lot, 93 to 7": partial(drawn_by_lot, [0.93, 0.07]),
    "The same, 80 to 15 to 5": partial(drawn_by_lot, [0.8, 0.15, 0.05]),
    "ToN_IoT by protocol, service and state only": few_columns,
}


def run(name: str, seed: int) -> list[Line]:
    case = CASES[name](seed)
    return [
        {"case": name, "seed": seed, "method": method}
        | measure(scan(case, seed, method), case, seed)
        for method in METHODS
    ]


def jobs(seeds: list[int]) -> list[Job]:
    return [partial(run, name, seed) for seed in seeds for name in CASES]
