"""A report against the true labels. Every figure but `ap` is a percentage."""

import numpy as np
import pandas as pd
from sklearn.metrics import average_precision_score

import ncrt_core
from benchmarks.cases import Case, Line
from ncrt_core.pipeline.result import ScanResult

RARE = 100  # rows
SIZEABLE = 20
SURE = 0.95
QUEUE = 200  # the first rows that an analyst would be shown
LOOKS = (5, 10, 100)
SEEN, AGREEING = 5, 4


def scan(case: Case, seed: int, method: str = "combined") -> pd.DataFrame:
    return ncrt_core.scan(case.frame, "label", method, seed).to_frame()


def measure_findings(result: ScanResult, case: Case) -> Line:
    """The strong ones, since an analyst who is never wrong pays little for a false lead."""
    counts = dict.fromkeys(["strong", "mostly_wrong", "naming", "named_rightly", "in_strong"], 0)
    for group, finding in enumerate(result.ranked_findings or ()):
        rows = result.group == group
        if not finding.is_strong or not rows.any():
            continue
        is_wrong = (case.given != case.truth)[rows].mean() > 0.5
        is_naming = is_wrong and bool(finding.true_label)
        counts["strong"] += 1
        counts["in_strong"] += 100 * rows.mean()
        counts["mostly_wrong"] += is_wrong
        counts["naming"] += is_naming
        counts["named_rightly"] += (
            is_naming and (case.truth[rows] == finding.true_label).mean() > 0.5
        )
    return counts


def percent(hits: np.ndarray | pd.Series) -> float:
    return 100 * hits.mean() if len(hits) else np.nan


def accepted(report: pd.DataFrame, case: Case) -> np.ndarray:
    return np.where(report["status"] == "noisy", report["proposed"].astype(object), case.given)


def after_looks(report: pd.DataFrame, case: Case, looks: int, seed: int) -> np.ndarray:
    """The labels once an analyst who is never wrong has also checked five rows of each group.

    Those rows are corrected. If four of them were wrong and of one class, the whole group takes it.
    """
    labels, rng = accepted(report, case), np.random.default_rng(seed)
    for _, rows in sorted(report.groupby("group").indices.items())[:looks]:
        seen = rng.permutation(rows)[:SEEN]
        wrong = pd.Series(case.truth[seen][labels[seen] != case.truth[seen]]).value_counts()
        if len(wrong) and wrong.iloc[0] >= AGREEING:
            labels[rows] = wrong.index[0]
        labels[seen] = case.truth[seen]
    return labels


def measure(report: pd.DataFrame, case: Case, seed: int) -> Line:
    truth, wrong, fixed = case.truth, case.given != case.truth, accepted(report, case)
    class_size = pd.Series(truth).groupby(truth).transform("size").to_numpy()
    doubted, lost = (report["status"] != "clean").to_numpy(), ~wrong & (fixed != truth)
    sure = (report["status"] == "noisy") & (report["confidence"] >= SURE)
    order = np.lexsort((-report["suspicion"], report["status"] != "noisy", ~doubted))
    figures = {
        "given": percent(wrong),
        "left": percent(fixed != truth),
        "broken": percent(lost),
        "worst_class": 100
        * pd.Series(lost).groupby(truth).mean()[truth[class_size >= SIZEABLE]].max(),
        "rare_kept": percent(~lost[~wrong & (class_size < RARE)]),
        "sure_right": percent((fixed == truth)[sure]) if sure.sum() >= SIZEABLE else np.nan,
        "doubted": percent(doubted[wrong]),
        "alarm": percent(doubted[~wrong]),
        "queue_wrong": percent(wrong[order[:QUEUE]]),
        "ap": average_precision_score(wrong, report["suspicion"]) if wrong.any() else np.nan,
    }
    for looks in LOOKS if "group" in report else ():
        figures[f"left_after_{looks}"] = percent(after_looks(report, case, looks, seed) != truth)
    return figures


def judged(case: Case, seed: int) -> Line:
    """A default scan's rows and findings."""
    result = ncrt_core.scan(case.frame, "label", seed=seed)
    return measure(result.to_frame(), case, seed) | measure_findings(result, case)
