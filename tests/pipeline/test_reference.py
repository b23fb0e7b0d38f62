import numpy as np
import pandas as pd
import pytest

import ncrt_core
from ncrt_core.methods.catalogue import METHODS
from ncrt_core.pipeline import fitted_scan, reference
from ncrt_core.pipeline.config import ScanConfig
from ncrt_core.pipeline.reference import choose_reference
from ncrt_core.samples.demo import demo_flows

pytestmark = pytest.mark.usefixtures("short_co_teaching")


def test_the_sample_keeps_rare_classes_decisions_and_sparse_regions(monkeypatch):
    place = np.arange(50_000)
    rows = np.random.default_rng(0).normal(size=(50_000, 4))
    sparse, rare, certain = place < 40, place % 5000 == 77, place % 999 == 1
    training = place < 49_000
    rows[sparse] *= 100
    asked = pd.DataFrame(rows, columns=[*"abcd"]), rare * 1, certain, training
    drawn = choose_reference(*asked, ScanConfig(reference_rows=3_000))
    chosen = np.isin(place, drawn)
    assert 3_000 <= len(drawn) < 3_100
    assert not chosen[~training].any()
    assert chosen[(rare | certain) & training].all()
    assert chosen[sparse].mean() > 0.8
    monkeypatch.setattr(reference, "PART", 777)
    assert choose_reference(*asked, ScanConfig(reference_rows=3_000)).tolist() == drawn.tolist()


@pytest.mark.parametrize("method", METHODS)
def test_rows_outside_the_sample_are_judged_as_well_and_parts_change_nothing(monkeypatch, method):
    flows, truth = demo_flows()
    wrong = np.random.default_rng(0).random(len(flows)) < 0.1
    flows["label"] = truth.mask(wrong, truth.sample(frac=1, random_state=0).to_numpy())
    whole = ncrt_core.scan(flows, method=method, reference_rows=3_000).to_frame()
    fixed = whole["proposed"].where(whole["status"] == "noisy", whole["label"])
    assert (fixed != truth).sum() < 0.3 * (flows["label"] != truth).sum()
    monkeypatch.setattr(fitted_scan, "PART", 1_000)
    by_parts = ncrt_core.scan(flows, method=method, reference_rows=3_000).to_frame()
    pd.testing.assert_frame_equal(
        whole.drop(columns="group"), by_parts.drop(columns="group"), atol=1e-4
    )
