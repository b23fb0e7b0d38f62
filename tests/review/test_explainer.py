import numpy as np
import pandas as pd
from scipy.spatial.distance import cdist

import ncrt_core
from ncrt_core.review.explanations.describing import describe, find_strays
from ncrt_core.review.explanations.explainer import Explainer
from ncrt_core.review.group_parts import open_parts, part_rows
from ncrt_core.samples.demo import demo_flows


def scan_block():
    flows, truth = demo_flows()
    inside = flows["src_ip"] == "192.168.10.8"
    return np.flatnonzero(inside & (truth == "Port scan") & (flows["label"] == "Benign"))


def test_neighbours_are_the_nearest_other_rows(session):
    rows, points = np.arange(0, 6000, 200), session.result.points
    gaps = cdist(points[rows], points)
    gaps[np.arange(len(rows)), rows] = np.inf
    for gap, look in zip(gaps, Explainer(session.result).at_rows(rows), strict=True):
        np.testing.assert_allclose(gap[look.examples], np.sort(gap)[:8], atol=1e-5)


def test_a_held_out_row_is_nobodys_neighbour():
    flows = demo_flows()[0].head(800).assign(split=np.resize(["train", "test"], 800))
    result = ncrt_core.scan(flows, holdout="split=test")
    looks = Explainer(result).at_rows(np.arange(40))
    assert all((look.examples % 2 == 0).all() for look in looks)


def test_the_reason_given_is_the_feature_that_separates_the_classes():
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.normal(size=(600, 3)), columns=["a", "b", "c"])
    frame["bytes"] = np.repeat([40, 1500], 300) + rng.integers(0, 3, 600)
    frame["label"] = np.repeat(["small", "large"], [301, 299])
    result = ncrt_core.scan(frame)
    (look,) = Explainer(result).at_rows(np.array([300]))
    best = look.reasons[0]
    assert (look.rival_label, best.feature, best.value) == (
        "large",
        "bytes",
        f"{frame['bytes'][300] / 1000} kB",
    )
    place = best.own.index(1)
    assert best.given[place] == 0 < best.rival[place]


def test_a_block_is_described_and_resembles_its_true_class(session):
    rows = scan_block()
    assert Explainer(session.result).at_group(rows).rival_label == "Port scan"
    phrases = describe(session.data, rows)
    ports = session.data.table.frame["dst_port"][rows].nunique()
    assert {"no payload", f"{ports} ports", "all from 192.168.10.8"} <= set(phrases)
    assert phrases[-1].startswith("14:00–14:4")


def test_rows_from_another_host_are_offered_for_leaving_out(session):
    stray = int(np.argmax(session.data.table.frame["src_ip"] == "203.0.113.66"))
    strays = find_strays(session.data, np.append(scan_block(), stray))
    assert strays == {"not from 192.168.10.8": [stray]}


def test_splitting_a_group_loses_no_row(session):
    result = session.result
    name = str(np.bincount(result.group).argmax())
    groups, waiting = np.unique(result.group), np.ones(len(result.group), bool)
    parts = dict(open_parts(result, groups, waiting, {name, f"{name}a"}))
    assert sorted(np.concatenate(list(parts.values()))) == list(range(len(result.group)))
    pieces = np.concatenate([parts[name + end] for end in ("aa", "ab", "b")])
    assert sorted(pieces) == part_rows(result, name).tolist()
