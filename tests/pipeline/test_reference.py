from functools import partial

import numpy as np
import pandas as pd
import pytest

import ncrt_core
from ncrt_core.methods.catalogue import METHODS
from ncrt_core.pipeline import scanning
from ncrt_core.pipeline.reference import choose_reference
from ncrt_core.tables.demo import demo_flows


def test_the_sample_keeps_rare_classes_decisions_twins_and_sparse_regions():
    rng = np.random.default_rng(0)
    place = np.arange(50_000)
    rows = rng.normal(size=(50_000, 4)).astype(np.float32)
    sparse, rare, certain, training = (
        place < 40,
        place % 5000 == 77,
        place % 999 == 1,
        place < 49_000,
    )
    rows[sparse] *= 100
    twin = np.where(place > 48_000, place - 10_000, place)
    chosen = choose_reference(rows, twin, rare * 1, certain, training, seed=0, most=3_000)
    assert len(set(twin[chosen])) == 3_000
    assert not chosen[~training].any()
    assert chosen[(rare | certain) & training].all()
    assert chosen[sparse].mean() > 0.8
    assert (chosen[48_001:49_000] == chosen[38_001:39_000]).all()


@pytest.mark.parametrize("method", METHODS)
def test_rows_outside_the_sample_are_judged_as_well_and_parts_change_nothing(monkeypatch, method):
    flows, truth = demo_flows()
    wrong = np.random.default_rng(0).random(len(flows)) < 0.1
    flows["label"] = truth.mask(wrong, truth.sample(frac=1, random_state=0).to_numpy())
    monkeypatch.setattr(scanning, "choose_reference", partial(choose_reference, most=3_000))
    whole = ncrt_core.scan(flows, method=method).to_frame()
    fixed = whole["proposed"].where(whole["status"] == "noisy", whole["label"])
    assert (fixed != truth).sum() < 0.3 * (flows["label"] != truth).sum()
    monkeypatch.setattr(scanning, "PART", 1_000)
    by_parts = ncrt_core.scan(flows, method=method).to_frame()
    pd.testing.assert_frame_equal(
        whole.drop(columns="group"), by_parts.drop(columns="group"), atol=1e-4
    )
