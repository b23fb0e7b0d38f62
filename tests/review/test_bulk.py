import numpy as np

from ncrt_core.review.bulk import leaving, plan_bulk
from ncrt_core.review.decisions import Decided, Decision, Kind

CODES = np.array([0, 0, 0, 0, 0, 0, 1, 1, 1, 1])
FRESH = Decided(
    ("benign", "dos"), CODES, CODES, np.zeros(10, dtype=np.int8), *np.zeros((2, 10), dtype=bool)
)
NONE_HELD = np.zeros(10, dtype=bool)


def test_an_earlier_row_decision_is_overridden_only_on_request():
    decided = FRESH.after([Decision(np.array([0]), Kind.KEEP)])
    wanted = [Decision(np.array([0, 1]), Kind.RELABEL, "dos")]
    plan = plan_bulk(wanted, decided, NONE_HELD)
    assert plan.decisions[0].rows.tolist() == [1]
    assert plan.cautions == ["1 decided row will stay as decided."]
    assert plan_bulk(wanted, decided, NONE_HELD, override=True).rows == 2


def test_keeping_labels_does_not_take_back_a_correction():
    decided = FRESH.after([Decision(np.array([0]), Kind.RELABEL, "dos")])
    after = decided.after(leaving(np.array([0, 1]), Kind.KEEP, decided))
    assert (after.label[:2].tolist(), after.kind[:2].tolist()) == ([1, 0], [Kind.KEEP] * 2)


def test_held_out_rows_never_change_in_bulk():
    wanted = [Decision(np.array([0, 1]), Kind.DROP)]
    plan = plan_bulk(wanted, FRESH, np.arange(10) == 1, override=True)
    assert (plan.decisions[0].rows.tolist(), plan.held_out) == ([0], 1)


def test_a_class_that_would_be_halved_is_named():
    def halved(rows, kind, label=None):
        return plan_bulk([Decision(np.array(rows), kind, label)], FRESH, NONE_HELD).halved

    assert halved([0, 6, 7], Kind.RELABEL, "new") == halved([6, 7], Kind.DROP) == ("dos",)
    assert halved([6], Kind.RELABEL, "benign") == halved([6, 7, 8], Kind.KEEP) == ()


def test_a_plan_says_what_its_kind_of_decision_does():
    def effect(kind, label=None):
        return plan_bulk([Decision(np.array([4, 5, 6]), kind, label)], FRESH, NONE_HELD).effect

    assert effect(Kind.DROP) == (
        "This drops 3 rows, which the export will leave out: 2 benign and 1 dos."
    )
    assert effect(Kind.KEEP) == "This keeps the labels of 3 rows."
    assert effect(Kind.RELABEL, "dos") == "This decides 3 rows and changes 2 labels."
