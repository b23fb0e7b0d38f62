import numpy as np

from ncrt_core.methods.triage import Status
from ncrt_core.review.decisions import Kind
from ncrt_core.review.filters import Filter
from ncrt_core.review.health import looks_like
from ncrt_core.workspace import selection as by
from ncrt_core.workspace.listing import list_rows, sort_rows
from ncrt_core.workspace.maps import load_map
from tests.helpers import decide


def test_each_step_narrows_the_selection(desk):
    desk = decide(desk, np.arange(3000), Kind.KEEP)
    steps = [
        by.ByColumn(Filter("protocol", ("tcp",))),
        by.ByLabel(("DoS", "Port scan")),
        by.ByStatus(Status.NOISY),
        by.ByDecision(Kind.UNDECIDED),
        by.ByMeasure("suspicion", 0.9, 1),
    ]
    expected = list_rows(desk, np.arange(len(desk.status))).query(
        "protocol == 'tcp' and label in ('DoS', 'Port scan') and status == 'noisy'"
        " and row >= 3000 and suspicion >= 0.9"
    )
    assert len(expected) > 5
    assert np.flatnonzero(by.selected(desk, steps)).tolist() == expected["row"].tolist()


def test_a_lasso_takes_the_rows_inside_it(desk):
    x, y = load_map(desk.workspace, desk.scan.id, "PCA").places.astype(float).T
    triangle = by.ByRegion("PCA", ((-1, -1), (2, 2), (2, -1)))
    assert 0 < (x > y).sum() < len(x)
    assert (by.selected(desk, [triangle]) == (x > y)).all()


def test_a_cell_of_the_label_matrix_selects_as_many_rows_as_it_shows(desk):
    for (given, proposed), count in looks_like(desk.findings, desk.status).stack().items():
        if count:
            assert by.selected(desk, [by.ByPair(given, proposed)]).sum() == count


def test_sorting_covers_every_row(desk):
    rows = sort_rows(desk, np.arange(len(desk.status)), "bytes_out", descending=True)
    assert (
        list_rows(desk, rows)["bytes_out"].tolist()
        == sorted(desk.data.table.frame["bytes_out"])[::-1]
    )
