"""Errors as they happen: in published files, and where a labeller's schedule is wrong."""

from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.cases import ROWS, Case, Job, Line, published
from benchmarks.peers import peer_reports, with_groups
from benchmarks.quality.measures import judged, measure
from ncrt_core.samples.catalogue import public_samples

CORRECTIONS = Path(__file__).parents[1] / "corrections"
HOUSEKEEPING_PORTS = (53, 67, 68, 123, 137, 1900)  # DNS, DHCP, NTP, NetBIOS names and SSDP
ATTACK_ROWS = 600  # of each attack, so that benign traffic is the largest class
LATE = 0.3  # of each attack's rows come before its window opens


def with_corrections(name: str, seed: int) -> Case:
    case, (path,) = published(name), public_samples()[name].paths
    corrections, truth = pd.read_csv(CORRECTIONS / path.name), case.truth.copy()
    truth[corrections["row"]] = corrections["true"]
    return Case(case.frame, truth)


def housekeeping(seed: int) -> Case:
    """ToN_IoT labels by address, so an attacker's name look-ups carry the attack's label."""
    case = published("ton-iot", context=True).sample(2 * ROWS, seed)
    is_routine = case.frame["dst_port"].isin(HOUSEKEEPING_PORTS)
    return Case(case.frame, np.where(is_routine, "normal", case.truth))


def scheduled(seed: int) -> Case:
    """Rightly labelled traffic, with its addresses and times."""
    case = published("cic-ids2017-corrected", context=True)
    shuffled = pd.Series(case.truth).sample(frac=1, random_state=seed)
    kept = (shuffled.groupby(shuffled).cumcount() < ATTACK_ROWS) | (shuffled == "BENIGN")
    return case.where(np.sort(shuffled.index[kept]))


def filed_as(attack: str, label: str, seed: int) -> Case:
    case = scheduled(seed)
    return case.labelled(np.where(case.truth == attack, label, case.truth))


def late_clock(seed: int) -> Case:
    case = scheduled(seed)
    early = case.frame["Timestamp"].groupby(case.truth).rank(pct=True) <= LATE
    return case.labelled(np.where(early, "BENIGN", case.truth))


CASES = {
    "CIC-IDS2017 as published": partial(with_corrections, "cic-ids2017"),
    "Its web attacks, as published": partial(with_corrections, "cic-ids2017-web"),
    "ToN_IoT as published": housekeeping,
    "An inside scan is not on the schedule": partial(filed_as, "Infiltration - Portscan", "BENIGN"),
    "The botnet is not": partial(filed_as, "Botnet", "BENIGN"),
    "The SSH attack is not": partial(filed_as, "SSH-Patator", "BENIGN"),
    "One attack has another's name": partial(filed_as, "FTP-Patator", "DoS Slowhttptest"),
    "The labeller's clock is late": late_clock,
}


def run(name: str, seed: int) -> list[Line]:
    case = CASES[name](seed)
    rows = case.data.features, case.given, seed
    peer = with_groups(peer_reports("forest", *rows)["cleanlab with forest"], *rows)
    return [
        {"case": name, "seed": seed, "method": "combined"} | judged(case, seed),
        {"case": name, "seed": seed, "method": "cleanlab with forest"} | measure(peer, case, seed),
    ]


def jobs(seeds: list[int]) -> list[Job]:
    return [partial(run, name, seed) for seed in seeds for name in CASES]
