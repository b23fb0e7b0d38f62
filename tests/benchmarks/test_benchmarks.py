import numpy as np
import pandas as pd
import pytest

from benchmarks.cases import Case
from benchmarks.figures.documents import documents, with_figures
from benchmarks.quality import real_errors
from benchmarks.quality.measures import measure


def test_the_figures_in_the_docs_are_those_of_the_result_files():
    texts = {path.name: path.read_text(encoding="utf-8") for path in documents()}
    assert "<!-- figures:" in texts["README.md"]
    assert {name: with_figures(text) for name, text in texts.items()} == texts


def test_the_measures_on_a_worked_example():
    """A block of ten that only a look finds, one right proposal, and one that breaks a label."""
    truth = np.repeat(["dos", "benign"], [20, 20]).astype(object)
    given = np.where(np.arange(40) < 11, "benign", truth)
    report = pd.DataFrame(
        {"status": "clean", "proposed": given, "confidence": 1.0, "suspicion": 0.0}
    )
    report["group"] = np.digitize(np.arange(40), [10, 11, 20, 21])
    report.loc[[10, 20], ["status", "proposed", "suspicion"]] = "noisy", "dos", 1.0
    found = measure(report, Case(pd.DataFrame({"label": given}), truth), seed=0)
    expected = {"given": 27.5, "left": 27.5, "broken": 2.5, "worst_class": 5, "left_after_5": 0}
    assert {name: found[name] for name in expected} == pytest.approx(expected)
    assert (found["doubted"], found["alarm"]) == pytest.approx((100 / 11, 100 / 29))


def test_a_benchmark_runs_on_the_committed_corrections(public_data):
    ours, peer = real_errors.run("Its web attacks, as published", seed=0)
    assert ours["given"] == peer["given"] == pytest.approx(100 * 2078 / 7267)
