from collections import Counter
from itertools import combinations

import numpy as np
import pandas as pd
import pytest

from ncrt_core.review.decisions import Kind
from ncrt_core.session.selection import selected
from ncrt_core.session.views.timeline import bin_flows, build_timeline, has_timeline, lay_out
from ncrt_core.session.views.timeline_brush import LANES, Brush, brush_steps
from tests.helpers import decide, scan_file, small_flows

NOON = pd.Timestamp("2026-03-10 12:00")
SECOND = NOON.value // 10**9


def capture():
    """An hour in which twelve innocent pairs are busier than any attack."""
    runs = [(f"10.0.1.{n}", f"10.0.2.{n}", "benign", 40) for n in range(12)]
    runs += [("10.6.6.6", "10.0.0.9", "guessing", 8), ("10.0.0.9", "10.6.6.6", "benign", 4)]
    runs += [("10.0.0.8", f"10.0.3.{n}", "scan", 1) for n in range(35)]
    runs += [("10.0.0.8", "10.7.7.7", "theft", 6), ("10.0.4.1", "10.0.4.2", "benign", 5)]
    runs += [(f"10.8.0.{n}", "10.0.0.80", "flood", 1) for n in range(33)]
    rows = [run[:3] for run in runs for _ in range(run[3])]
    flows, rng = pd.DataFrame(rows, columns=["src_ip", "dst_ip", "label"]), np.random.default_rng(0)
    return flows.assign(
        timestamp=NOON + pd.to_timedelta(rng.integers(0, 3_600_000, len(flows)), "ms"),
        dst_port=np.where(flows["label"] == "benign", 443, 22),
        duration=rng.random(len(flows)),
    )


@pytest.fixture
def scanned(workspace, tmp_path):
    def scan(flows, **options):
        flows.to_csv(tmp_path / "flows.csv", index=False)
        return scan_file(workspace, tmp_path / "flows.csv", **options)

    return scan


def lanes(session, focus=None):
    return {
        line.name: line
        for line in build_timeline(session, lay_out(session.data, session.decided, focus)).lanes
    }


def test_attacks_their_hosts_and_selected_rows_have_lanes_though_others_are_busier(scanned):
    flows = capture()
    session = scanned(flows)
    sizes = {name: line.rows for name, line in lanes(session).items()}
    assert sizes.items() >= {
        ("10.6.6.6 → 10.0.0.9", 8),
        ("10.0.0.9 → 10.6.6.6", 4),
        ("10.0.0.8 → 35 hosts", 35),
        ("10.0.0.8 → 10.7.7.7", 6),
        ("33 hosts → 10.0.0.80", 33),
    }
    assert (list(sizes)[-1], sum(sizes.values())) == ("all other pairs", len(flows))
    focused = lanes(session, (flows["src_ip"] == "10.0.4.1").to_numpy())
    assert set(focused) - set(sizes) == {"10.0.4.1 → 10.0.4.2"}


def test_any_brush_selects_just_its_rows_and_uses_column_filters_where_it_can(scanned):
    flows = capture()
    session = scanned(flows)
    layout, named = lay_out(session.data, session.decided), lanes(session)
    lane = pd.Series(layout.lane, layout.flows.rows).sort_index()
    seconds = (flows["timestamp"] - NOON).dt.total_seconds() // 1
    first, last = map(int, seconds[flows["label"] == "scan"].sort_values().iloc[[5, 30]])
    places = [line.lane for line in named.values()]
    for chosen in [*combinations(places, 1), *combinations(places, 2), tuple(places)]:
        steps = brush_steps(session, layout, Brush(chosen, (SECOND + first, SECOND + last)))
        expected = lane.isin(chosen) & seconds.between(first, last)
        assert selected(session, steps).tolist() == expected.tolist()
    steps = brush_steps(session, layout, Brush((named["10.0.0.8 → 35 hosts"].lane,)))
    assert [step.value.words for step in steps] == [
        "src_ip is 10.0.0.8",
        "dst_ip is not 10.7.7.7",
    ]
    # Now the scan has the thief's source and the flood its destination, so no filter parts them.
    flows.loc[len(flows) - 20 :, "dst_ip"] = "10.7.7.7"
    session = scanned(flows)
    fans = tuple(line.lane for name, line in lanes(session).items() if "hosts" in name)
    (step,) = brush_steps(session, lay_out(session.data, session.decided), Brush(fans))
    expected = flows["label"].isin(["scan", "flood"])
    assert (step.kind, step.mask(session).tolist()) == (LANES, expected.tolist())


def test_bins_count_the_labels_as_decided_without_held_out_dropped_or_timeless_rows(scanned):
    flows = capture()
    flows.loc[:2, "timestamp"] = pd.NaT
    session = scanned(flows, holdout=("src_ip=10.0.1.5",))
    session = decide(decide(session, [3, 4], Kind.DROP), [5], Kind.RELABEL, "new")
    flows.loc[5, "label"] = "new"
    chosen, layout = (flows["duration"] > 0.5).to_numpy(), lay_out(session.data, session.decided)
    timeline = build_timeline(session, layout, chosen)
    drawn = flows.assign(chosen=chosen)[5:].query("src_ip != '10.0.1.5'")
    seconds = SECOND + (drawn["timestamp"] - NOON).dt.total_seconds()
    zoomed = bin_flows(layout, chosen, (SECOND, SECOND + 300))
    for bins, width, end in [(timeline.bins, 10, 3600), (zoomed, 1, 300)]:
        names = [timeline.labels[label].name for label in bins.label]
        found = Counter()
        for *key, rows in zip(bins.start, names, bins.selected, bins.rows, strict=True):
            found[tuple(key)] += rows
        keys = zip(seconds // width * width, drawn["label"], drawn["chosen"], strict=True)
        assert found == Counter(key for key in keys if key[0] < SECOND + end)
    counts = {label.name: label.selected for label in timeline.labels if label.selected}
    assert counts == drawn["label"][drawn["chosen"]].value_counts().to_dict()
    assert timeline.notes == ["Not drawn: 40 rows held out, 3 rows with no time, 2 rows dropped."]
    by_rank = sorted(timeline.labels[:-1], key=lambda label: label.rank)
    assert [key.name for key in by_rank] == ["benign", "scan", "flood", "guessing", "theft", "new"]


@pytest.mark.parametrize(
    ("missing", "lane", "words"),
    [([], "port 443", "dst_port is 443"), (["dst_port"], "benign", "labelled benign")],
)
def test_without_addresses_or_dates_lanes_are_ports_or_labels_by_time_of_day(
    scanned, missing, lane, words
):
    flows = capture().drop(columns=["src_ip", "dst_ip", *missing])
    session = scanned(flows.assign(timestamp=flows["timestamp"].dt.strftime("4/7/2017 %H:%M")))
    brush = Brush((lanes(session)[lane].lane,), (12 * 3600, 12 * 3600 + 599))
    steps = brush_steps(session, lay_out(session.data, session.decided), brush)
    assert [step.words for step in steps] == [words, "timestamp from 12:00:00 to 12:09:59"]
    expected = (flows["label"] == "benign") & (flows["timestamp"].dt.minute < 10)
    assert selected(session, steps).tolist() == expected.tolist()


def test_a_table_without_times_has_no_timeline(scanned):
    session = scanned(small_flows())
    assert not has_timeline(session.data, session.decided)
