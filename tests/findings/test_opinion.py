import numpy as np
import pandas as pd
import pytest

import ncrt_core

ROWS = 3000


@pytest.fixture(scope="module")
def table():
    """Four kinds of traffic far apart. One is an attack, of which every row is labelled benign."""
    rng, kind = np.random.default_rng(0), np.resize([0] * 10 + [1] * 4 + [2] * 5 + [3], ROWS)
    values = np.exp(rng.normal(size=(ROWS, 4)) + 8 * np.eye(4)[kind]).round(3)
    flows = pd.DataFrame(values, columns=["f1", "f2", "f3", "f4"])
    truth = np.array(["benign", "DoS", "Probe", "Probe"])[kind]
    return flows.assign(label=np.where(kind == 3, "benign", truth)), truth, kind == 3


@pytest.fixture(scope="module")
def alone(table):
    return ncrt_core.scan(table[0])


def probabilities(truth):
    return 0.9 * (truth[:, None] == np.unique(truth)) + 0.1 / 3


GOOD = {
    "labels": lambda truth: truth,
    "other spellings": lambda truth: pd.Series(truth).replace("benign", "Normal").str.upper(),
    "probabilities in sorted order": probabilities,
    "their logarithms": lambda truth: np.log(probabilities(truth)),
    "named probabilities": lambda t: pd.get_dummies(t, prefix="p", dtype=float).iloc[:, ::-1],
    "a flag": lambda truth: truth != "benign",
    "an outlier detector's 1 and -1": lambda truth: np.where(truth == "benign", 1, -1),
    "signatures": lambda truth: pd.Series(truth).map({"DoS": "ET DOS", "Probe": "ET SCAN"}),
    "a probability of benign": lambda t: (t == "benign") * 0.8 + np.linspace(0, 0.2, len(t)),
    "a score": lambda truth: (truth != "benign") * 50 + np.arange(len(truth)) % 30,
}
NAMING = (*list(GOOD)[:5], "signatures")


@pytest.mark.parametrize("form", GOOD)
def test_a_good_opinion_finds_the_block_that_the_scan_cannot(table, alone, form):
    flows, truth, hidden = table
    assert not (alone.findings["strength"] >= 0.5).any()
    result = ncrt_core.scan(flows, opinion=GOOD[form](truth))
    first = result.findings.iloc[0]
    assert (first["kind"], first["strength"] >= 0.5) == ("opinion", True)
    assert hidden[result.group == 0].all()
    assert first["rows"] > 0.95 * hidden.sum()
    assert first["suggested"] == ("Probe" if form in NAMING else "")
    assert np.array_equal(result.agreement.str.contains("opinion|differ"), hidden)
    for name in ("proposed", "support", "entropy", "confidence"):
        assert result.to_frame()[name].equals(alone.to_frame()[name])


USELESS = {
    "shuffled": lambda rng, labels: rng.permutation(labels),
    "constant": lambda rng, labels: np.full(ROWS, "DoS"),
    "empty": lambda rng, labels: np.full(ROWS, np.nan),
    "a copy": lambda rng, labels: labels,
    "random scores": lambda rng, labels: rng.normal(size=ROWS),
    "random probabilities": lambda rng, labels: rng.dirichlet([0.3] * 3, ROWS),
    "rare random alerts": lambda rng, labels: rng.random(ROWS) < 0.01,
    "ids": lambda rng, labels: np.char.add("alert ", np.arange(ROWS).astype(str)),
}


@pytest.mark.parametrize("form", USELESS)
def test_a_useless_opinion_changes_nothing(table, alone, form):
    opinion = USELESS[form](np.random.default_rng(1), table[0]["label"].to_numpy())
    result = ncrt_core.scan(table[0], opinion=opinion)
    pd.testing.assert_frame_equal(result.to_frame(), alone.to_frame(), check_exact=True)
    pd.testing.assert_frame_equal(result.findings, alone.findings)


def test_a_dispute_is_stronger_where_the_scan_agrees(table):
    flows, truth, _ = (part[~table[2]] for part in table)
    labels, opinion = truth.copy(), truth.copy()
    labels[np.flatnonzero(truth == "DoS")[:25]] = "Probe"  # wrong, and the scan sees it
    opinion[np.flatnonzero(truth == "benign")[::60]] = "Probe"  # the opinion's own slips
    result = ncrt_core.scan(flows.assign(label=labels), opinion=opinion)
    suspicion = result.to_frame()["suspicion"].to_numpy()
    assert result.flagged[labels != truth].mean() > 0.8
    assert not result.flagged[opinion != truth].any()
    assert np.median(suspicion[labels != truth]) > 0.5 > suspicion[opinion != truth].max()


def test_an_opinion_is_never_a_feature_or_the_label(table):
    flows, truth, _ = table
    frame = flows.assign(f5=np.where(truth == "benign", 40, 70) + flows["f1"])
    assert "f5" in ncrt_core.scan(frame).data.feature_names
    for opinion in ("f5", frame["f5"], frame["f5"].to_numpy("float32"), frame["f5"] > 55):
        assert "f5" not in ncrt_core.scan(frame, opinion=opinion).data.feature_names
    both = flows.assign(label=flows["label"] != "benign", attack_cat=truth)
    assert ncrt_core.scan(both).data.label == "attack_cat"
    for opinion in ("attack_cat", both["attack_cat"]):
        assert ncrt_core.scan(both, opinion=opinion).data.label == "label"
    for options, cause in (({"use": "f5"}, "never a feature"), ({"label": "f5"}, "both the label")):
        with pytest.raises(ncrt_core.InputError, match=cause):
            ncrt_core.scan(frame, opinion="f5", **options)


@pytest.mark.parametrize(
    ("opinion", "cause"),
    [
        (np.zeros((ROWS, 5)), "has 5 columns"),
        (np.zeros(7), "has 7 rows"),
        (["f1", "f2"], "named after its class"),
    ],
)
def test_an_opinion_that_cannot_be_read_is_refused(table, opinion, cause):
    with pytest.raises(ncrt_core.InputError, match=cause):
        ncrt_core.scan(table[0], opinion=opinion)


def test_a_session_keeps_an_array_for_later_scans_and_its_export_has_none(table, tmp_path):
    flows, truth, _ = table
    ncrt_core.open(flows, workspace=tmp_path, opinion=truth).scan()
    session = ncrt_core.open(flows, workspace=tmp_path)
    assert session.scan(seed=1).findings["kind"][0] == "opinion"
    corrected = session.accept(0).corrected()
    assert list(corrected) == list(flows)
    assert (corrected["label"] != truth).sum() < 5
    assert "opinion" not in set(session.scan(opinion=()).findings["kind"])
