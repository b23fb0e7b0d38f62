import re
import subprocess
import sys

import lxml.html
import numpy as np
import pandas as pd
import pytest
from scipy import sparse

import ncrt_core
from ncrt_core.methods.catalogue import METHODS
from ncrt_core.samples.demo import OFFICE_DAY, demo_flows
from tests.helpers import small_flows

pytestmark = pytest.mark.usefixtures("short_co_teaching")
COLUMNS = [
    "row",
    "label",
    "proposed",
    "status",
    "confidence",
    "suspicion",
    "entropy",
    "support",
    "group",
]


@pytest.fixture(scope="module")
def flows():
    return demo_flows(activities=OFFICE_DAY)[0].sample(900, random_state=0)


@pytest.mark.parametrize("method", METHODS)
def test_the_same_seed_gives_the_same_report_in_input_order(flows, method):
    before = flows.copy()
    report, repeat = (ncrt_core.scan(flows, method=method, seed=3).to_frame() for _ in range(2))
    pd.testing.assert_frame_equal(report, repeat, check_exact=True)
    pd.testing.assert_frame_equal(flows, before)
    assert list(report) == COLUMNS
    assert report["row"].tolist() == list(range(len(flows)))
    assert report["label"].tolist() == flows["label"].tolist()
    assert report[COLUMNS[4:8]].stack().between(0, 1).all()
    noisy = report[report["status"] == "noisy"]
    assert len(noisy) > 5
    assert (noisy["proposed"] != noisy["label"]).all()


@pytest.mark.parametrize("method", METHODS)
def test_held_out_labels_move_no_other_row(flows, method):
    split = flows.assign(split=np.where(np.arange(len(flows)) % 4, "train", "test"))
    test = (split["split"] == "test").to_numpy()
    shuffled = split.copy()
    shuffled.loc[test, "label"] = np.random.default_rng(0).permutation(split["label"][test])
    first, second = (
        ncrt_core.scan(frame, method=method, holdout="split=test").to_frame()
        for frame in (split, shuffled)
    )
    pd.testing.assert_frame_equal(first[~test], second[~test], check_exact=True)
    assert (second["status"][test] != "clean").sum() > 3 * (first["status"][test] != "clean").sum()


@pytest.mark.parametrize("values", [(0, 1), (False, True), (0.0, 1.0)])
def test_labels_come_back_in_their_own_type(flows, values):
    frame = flows.assign(label=np.where(flows["label"] == "Benign", *values))
    report = ncrt_core.scan(frame).to_frame()
    assert report["label"].dtype == report["proposed"].dtype == frame["label"].dtype


def test_the_default_method_corrects_the_demos_scattered_errors():
    flows, truth = demo_flows(activities=OFFICE_DAY)
    report = ncrt_core.scan(flows).to_frame()
    scattered = (flows["label"] != truth) & (flows["src_ip"] != "192.168.10.8")
    noisy = report["status"] == "noisy"
    assert noisy[scattered].mean() > 0.85
    assert (report["proposed"] == truth)[noisy].mean() > 0.98


def test_a_row_with_no_label_gets_a_proposal(flows):
    blank = flows["dst_port"].eq(53).to_numpy() & (np.arange(len(flows)) % 5 == 0)
    report = ncrt_core.scan(flows.assign(label=flows["label"].mask(blank))).to_frame()
    assert (report["status"] == "unlabelled").tolist() == blank.tolist()
    assert set(report["proposed"][blank]) == {"Benign"}


def test_a_row_that_keeps_its_class_keeps_its_spelling(flows):
    odd = np.arange(len(flows)) % 9 == 0
    frame = flows.assign(label=flows["label"].mask(odd, flows["label"].str.upper()))
    report = ncrt_core.scan(frame).to_frame()
    clean, noisy = (report[report["status"] == status] for status in ("clean", "noisy"))
    assert (clean["proposed"] == clean["label"]).all()
    assert set(noisy["proposed"]) <= set(flows["label"])


def test_by_family_a_changed_row_is_offered_its_neighbours_detailed_label():
    flows, truth = demo_flows(activities=OFFICE_DAY)
    hidden = (truth != "Benign") & (flows.index % 5 == 0)
    frame = flows.assign(label=truth.mask(hidden, "Benign"))
    report = ncrt_core.scan(frame, grouping="binary").to_frame()
    assert (report["proposed"] == truth)[hidden].mean() > 0.95
    clean = report[report["status"] == "clean"]
    assert (clean["proposed"] == clean["label"]).all()


def test_thresholds_change_the_status_and_nothing_else(flows):
    usual = ncrt_core.scan(flows).to_frame()
    lenient = ncrt_core.scan(flows, theta_p=0)
    report = lenient.to_frame()
    assert (report["status"] == np.where(lenient.flagged, "hard", "clean")).all()
    assert "noisy" in set(usual["status"])
    pd.testing.assert_frame_equal(usual.drop(columns="status"), report.drop(columns="status"))


@pytest.mark.parametrize(
    "options", [{"method": "magic"}, {"seed": -1}, {"confidence": 180}, {"grouping": "Binary"}]
)
def test_a_bad_option_is_named(flows, options):
    with pytest.raises(ncrt_core.InputError, match=next(iter(options))):
        ncrt_core.scan(flows, **options)


def test_a_scan_of_a_path_writes_nothing_and_loads_no_dashboard(flows, tmp_path):
    flows.to_csv(tmp_path / "flows.csv", index=False)
    script = (
        "import sys, ncrt_core; print(len(ncrt_core.scan('flows.csv').to_frame()));"
        "print({'streamlit', 'umap', 'torch'} & set(sys.modules))"
    )
    done = subprocess.run(
        [sys.executable, "-c", script],
        cwd=tmp_path,
        env={"HOME": str(tmp_path)},
        capture_output=True,
        text=True,
        check=True,
    )
    assert done.stdout.split() == ["900", "set()"]
    assert [path.name for path in tmp_path.rglob("*")] == ["flows.csv"]


def test_the_report_joins_a_shuffled_frame_row_for_row(flows):
    frame = flows.set_axis([f"flow {number}" for number in flows.index])
    result = ncrt_core.scan(frame)
    joined = frame.join(result.to_frame(), rsuffix=" in the report")
    assert (joined["label"] == joined["label in the report"]).all()
    assert joined["row"].tolist() == list(range(len(frame)))
    for other in (result.probabilities, result.coordinates()):
        assert other.index.equals(frame.index)


def test_shuffled_rows_get_the_same_verdicts_and_findings_in_any_types(flows):
    other = flows.sample(frac=1, random_state=1).astype({"bytes_out": float, "ending": "category"})
    first, second = (ncrt_core.scan(f) for f in (flows, other))
    pd.testing.assert_frame_equal(first.findings, second.findings)
    reports = (result.to_frame().drop(columns="row").sort_index() for result in (first, second))
    pd.testing.assert_frame_equal(*reports, check_exact=True)


@pytest.mark.parametrize(
    "form", [pd.DataFrame, np.asarray, sparse.csr_matrix, lambda X: X.to_numpy().tolist()]
)
def test_features_and_labels_can_come_apart(form):
    table = small_flows(2400)
    report = ncrt_core.scan(form(table.iloc[:, :3]), table["label"].tolist()).to_frame()
    assert np.flatnonzero(report["status"] == "noisy").tolist() == [*range(0, 2400, 20)]


def test_labels_that_are_also_among_the_features_vouch_for_nothing():
    table = small_flows(2400).set_axis(np.arange(2400)[::-1])
    for labels in (
        table["label"],
        table["label"].to_numpy(),
        (table["label"] == "scan").astype(int),
    ):
        result = ncrt_core.scan(table, labels)
        assert result.data.feature_names == ["duration", "bytes", "packets"]
        assert result.to_frame().index.equals(table.index)


@pytest.mark.parametrize(
    ("labels", "cause"),
    [
        (lambda y: y[:-1], "has 239 rows"),
        (lambda y: y[::-1], "in another order"),
        (pd.get_dummies, "has 2 columns"),
        (lambda y: None, "give the labels in second place"),
    ],
)
def test_labels_that_do_not_fit_the_features_are_refused(labels, cause):
    table = small_flows()
    y = labels(table.pop("label"))
    with pytest.raises(ncrt_core.InputError, match=cause):
        ncrt_core.scan(table.to_numpy() if y is None else table, y)


def test_probabilities_are_those_behind_the_report(flows):
    result = ncrt_core.scan(flows)
    report, probabilities = result.to_frame(), result.probabilities
    assert np.allclose(probabilities.sum(axis=1), 1, atol=1e-5)
    assert np.allclose(probabilities.max(axis=1), report["confidence"], atol=1e-5)
    assert (probabilities.idxmax(axis=1) == report["proposed"]).all()


def test_a_result_shows_itself_briefly_and_keeps_labels_as_text():
    flows = demo_flows()[0].replace({"label": {"Port scan": "<img src=x> $x$"}})
    result = ncrt_core.scan(flows)
    assert re.fullmatch(r"<ncrt scan: 6,469 rows .{20,90}>", repr(result))
    page = lxml.html.fromstring(result._repr_html_())
    first = result.ranked_findings[0]
    for words in (result.headline, first.summary, *first.evidence, "<img src=x>"):
        assert words in page.text_content()
    assert not page.xpath("//img")
    assert len(page.xpath("//section[1]//svg[@role='img']")) == 4
    for figure in (result.plot_map("label"), result.plot_timeline()):
        assert any(trace.name.startswith("&lt;img src=x&gt; &#36;x&#36;") for trace in figure.data)
    drawn = {trace.name.split()[0]: len(trace.x) for trace in result.plot_map().data}
    assert drawn == result.to_frame()["status"].value_counts().to_dict()
    bars = [text for trace in result.plot_timeline().data for text in trace.hovertext]
    assert sum(int(text.split()[0].replace(",", "")) for text in bars) == len(flows)
