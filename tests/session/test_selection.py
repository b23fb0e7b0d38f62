from functools import reduce

import numpy as np

from ncrt_core.methods.triage import Status
from ncrt_core.review.decisions import Kind
from ncrt_core.review.health import looks_like
from ncrt_core.schema.filters import Filter
from ncrt_core.session import selection as by
from ncrt_core.session.views.listing import list_rows, sort_rows
from ncrt_core.workspace.maps import load_map
from tests.helpers import decide


def test_each_step_narrows_the_selection(session):
    session = decide(session, np.arange(3000), Kind.KEEP)
    steps = [
        by.by_column(Filter("protocol", ("tcp",))),
        by.by_label(("DoS", "Port scan")),
        by.by_status(Status.NOISY),
        by.by_decision(Kind.UNDECIDED),
        by.by_measure("suspicion", 0.9, 1),
    ]
    expected = list_rows(session, np.arange(len(session.status))).query(
        "protocol == 'tcp' and label in ('DoS', 'Port scan') and status == 'noisy'"
        " and row >= 3000 and suspicion >= 0.9"
    )
    assert len(expected) > 5
    assert np.flatnonzero(by.selected(session, steps)).tolist() == expected["row"].tolist()


def test_a_lasso_takes_the_rows_inside_it(session):
    x, y = load_map(session.workspace, session.scan.id, "PCA").places.astype(float).T
    triangle = by.by_region("PCA", ((-1, -1), (2, 2), (2, -1)))
    assert 0 < (x > y).sum() < len(x)
    assert (by.selected(session, [triangle]) == (x > y)).all()


def test_a_cell_of_the_label_matrix_selects_as_many_rows_as_it_shows(session):
    for (given, proposed), count in looks_like(session.result, session.status).stack().items():
        if count:
            assert by.selected(session, [by.by_pair(given, proposed)]).sum() == count


def test_sorting_covers_every_row(session):
    rows = sort_rows(session, np.arange(len(session.status)), "bytes_out", descending=True)
    assert (
        list_rows(session, rows)["bytes_out"].tolist()
        == sorted(session.data.table.frame["bytes_out"])[::-1]
    )


def test_a_second_choice_of_the_same_kind_replaces_the_first_but_filters_add_up():
    low, high = (by.by_column(Filter("port", **end)) for end in ({"min": 1}, {"max": 9}))
    support, entropy = by.by_measure("support", 0, 0.1), by.by_measure("entropy", 0, 1)
    first = [by.by_pair("a", "b"), by.by_region("PCA", ()), by.by_measure("support", 0.5, 1)]
    second = [by.by_pair("b", "a"), by.by_region("UMAP", ()), support]
    steps = reduce(by.narrowed, [low, entropy, *first, *second, high], ())
    assert steps == (low, entropy, *second, high)


def test_notes_are_listed_with_their_rows_until_undone(session):
    session = decide(session, [1, 2], Kind.KEEP, note="checked")
    session = decide(session, [2, 3], Kind.NOTE, note="odd")
    who = session.analyst.name
    notes = list_rows(session, np.array([3, 0, 2]))["note"].tolist()
    assert notes == [f"{who}: odd", "", f"{who}: checked · {who}: odd"]
    assert list_rows(session.without([session.history.last_number]), np.array([3]))["note"][0] == ""
