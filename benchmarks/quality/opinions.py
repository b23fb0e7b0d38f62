"""What a second opinion gains or costs, from one that knows the truth to one that knows nothing."""

from collections.abc import Callable
from functools import partial

import numpy as np
import pandas as pd
from sklearn.ensemble import RandomForestClassifier
from sklearn.model_selection import KFold, cross_val_predict
from sklearn.tree import DecisionTreeClassifier

import ncrt_core
from benchmarks.cases import Case, Job, Line, injected
from benchmarks.quality import real_errors, unlisted_elsewhere
from benchmarks.quality.measures import measure, measure_findings
from ncrt_core.features.encoding import fit_encoding

SLIPS = 0.05
CAUGHT, FALSE_ALERTS = 0.7, 0.01

CASES: dict[str, dict[str, Callable[[int], Case]]] = {
    "Errors that the checks know": dict(list(real_errors.CASES.items())[:4]),
    "An unlisted attack elsewhere": {
        name: partial(unlisted_elsewhere.hidden, name, 0) for name in unlisted_elsewhere.TABLES
    },
    "Noise at the borders of classes": {
        name: partial(injected, name, "boundary-10") for name in ("nsl-kdd", "unsw-nb15")
    },
}


def opinions(case: Case, seed: int) -> dict[str, np.ndarray | None]:
    """The three that follow the first are made from the true labels, to stand for a good source."""
    rng, data = np.random.default_rng(seed), case.data
    rows, size = fit_encoding(data.features).apply(data.features), len(case.truth)
    is_attack, draw = ~np.isin(case.truth, data.benign_classes), rng.random(size)
    folds, forest = (
        KFold(3, shuffle=True, random_state=seed),
        RandomForestClassifier(30, random_state=seed),
    )
    stump = DecisionTreeClassifier(max_depth=2, random_state=seed).fit(rows, case.given)
    return {
        "No opinion": None,
        "The truth": case.truth,
        "The truth, with 5% slips": np.where(draw < SLIPS, rng.permutation(case.truth), case.truth),
        "Alerts on 70% of attacks and 1% of the rest": draw
        < np.where(is_attack, CAUGHT, FALSE_ALERTS),
        "A forest, cross-validated on the labels": cross_val_predict(
            forest, rows, case.given, cv=folds
        ),
        "A tree of depth 2": stump.predict(rows),
        "A copy of the labels": case.given,
        "Shuffled labels": rng.permutation(case.given),
        "Random scores": draw,
    }


def run(errors: str, name: str, seed: int) -> list[Line]:
    case, lines = CASES[errors][name](seed), []
    alone = pd.DataFrame()
    for kind, opinion in opinions(case, seed).items():
        result = ncrt_core.scan(case.frame, "label", seed=seed, opinion=opinion)
        report = result.to_frame()
        alone = report if opinion is None else alone
        figures = measure(report, case, seed) | measure_findings(result, case)
        line = {"errors": errors, "case": name, "seed": seed, "opinion": kind}
        lines.append(
            line
            | figures
            | {"same_report": report.equals(alone), "kappa": result.opinion_agreement}
        )
    return lines


def jobs(seeds: list[int]) -> list[Job]:
    return [
        partial(run, errors, name, seed)
        for seed in seeds
        for errors in CASES
        for name in CASES[errors]
    ]
