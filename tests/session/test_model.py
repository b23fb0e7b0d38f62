"""The workspace against a plain model: a list of actions, replayed into a dictionary."""

import shutil
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, precondition, rule

from ncrt_core.identifiers import new_id
from ncrt_core.io.export.outputs import ExportOptions
from ncrt_core.review.decisions import Decision, Kind
from ncrt_core.review.history import REDO, UNDO
from ncrt_core.review.rules import Rule
from ncrt_core.schema.filters import Filter
from ncrt_core.session.bulk_actions import BulkAction
from ncrt_core.session.operations import apply_operations
from ncrt_core.session.rulebook import rule_action
from ncrt_core.session.session import open_session
from ncrt_core.workspace.action_log import reverse
from ncrt_core.workspace.datasets import list_datasets
from ncrt_core.workspace.store import open_workspace
from tests.helpers import export, labels_now, open_file

ROWS = 12
OWN = ["a", "b", "c"] * 4
SIZE = np.arange(ROWS) * 7 % 12 + 2
rows, labels = st.integers(0, ROWS - 1), st.sampled_from(["a", "b", "new"])
verdicts = st.tuples(st.just("relabel"), labels) | st.tuples(
    st.sampled_from(["keep", "unsure", "drop"]), st.none()
)


class Review(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.folder = Path(tempfile.mkdtemp())
        flows = pd.DataFrame({"size": SIZE, "label": OWN})
        paths = [self.folder / f"{n}.csv" for n in "12"]
        flows[:7].to_csv(paths[0], index=False)
        flows[7:].to_csv(paths[1], index=False)
        workspace = open_workspace(self.folder / "workspace")
        self.session = open_session(workspace, open_file(workspace, *paths))
        self.actions = {}  # id → {row: (kind, label)}
        self.undone = []  # the ids that redo would bring back
        self.inactive = set()

    def teardown(self):
        shutil.rmtree(self.folder)

    def state(self):
        state = {row: ("undecided", OWN[row]) for row in range(ROWS)}
        for name, changes in self.actions.items():
            state |= {} if name in self.inactive else changes
        return state

    def did(self, name, where, kind, label):
        if where:
            self.actions[name] = {row: (kind, label or OWN[row]) for row in where}
            self.undone.clear()
        self.session = self.session.refreshed()

    @rule(row=rows, verdict=verdicts, sent=st.integers(1, 2))
    def decide(self, row, verdict, sent):
        name, (kind, label) = new_id(), verdict
        message = {"id": name, "dataset": self.session.dataset.id, "how": "row", "key": str(row)}
        for _ in range(sent):
            apply_operations(
                self.session.workspace,
                self.session.analyst,
                [{**message, "kind": kind, "label": label}],
            )
        self.did(name, [row], *verdict)

    def record(self, action, override):
        batch = self.session.plan(action, override=override)
        batch.record()
        return batch.steps[0].act.id

    @rule(chosen=st.sets(rows, min_size=1), verdict=verdicts, override=st.booleans())
    def bulk(self, chosen, verdict, override):
        wanted = Decision(np.array(sorted(chosen)), Kind[verdict[0].upper()], verdict[1])
        name = self.record(BulkAction("selection", "", lambda _: [wanted]), override)
        self.did(
            name, [r for r in chosen if override or self.state()[r][0] == "undecided"], *verdict
        )

    @rule(
        least=rows,
        old=st.sampled_from("bc"),
        new=st.sampled_from(["a", "new"]),
        override=st.booleans(),
    )
    def apply_rule(self, least, old, new, override):
        wanted = Rule(name=new_id(), labels=(old,), new=new, where=(Filter("size", (), least),))
        name = self.record(rule_action(wanted), override)
        hit = [
            row
            for row, (kind, label) in self.state().items()
            if SIZE[row] >= least and label == old and (override or kind == "undecided")
        ]
        self.did(name, hit, "relabel", new)

    @precondition(lambda self: self.actions.keys() - self.inactive)
    @rule(data=st.data())
    def undo(self, data):
        standing = [name for name in self.actions if name not in self.inactive]
        name = standing[data.draw(st.integers(0, len(standing) - 1))]
        reverse(self.session.workspace, self.session.act(UNDO), name)
        self.inactive.add(name)
        self.undone.append(name)
        self.session = self.session.refreshed()

    @precondition(lambda self: self.undone)
    @rule()
    def redo(self):
        offered = self.session.history.redoable(self.session.analyst)[-1]
        reverse(self.session.workspace, self.session.act(REDO), offered.act.id)
        self.inactive.remove(self.undone.pop())
        self.session = self.session.refreshed()

    @precondition(
        lambda self: (
            len({v[1] for v in self.state().values() if v[0] not in ("drop", "unsure")}) > 1
        )
    )
    @rule(learning=st.booleans())
    def rescan(self, learning):
        self.session = self.session.run_scan(with_decisions=learning)

    @rule()
    def reopen_elsewhere(self):
        workspace = open_workspace(self.session.workspace.folder.rename(self.folder / new_id()))
        self.session = open_session(workspace, list_datasets(workspace)[0])
        export(self.session, self.folder / "out.csv", ExportOptions(merge=True))
        kept = [label for kind, label in self.state().values() if kind != "drop"]
        assert pd.read_csv(self.folder / "out.csv")["label"].tolist() == kept

    @invariant()
    def agrees_with_the_model(self):
        kinds = [Kind(kind).word for kind in self.session.decided.kind]
        assert list(zip(kinds, labels_now(self.session), strict=True)) == list(
            self.state().values()
        )
        assert [
            a.act.id for a in self.session.history.redoable(self.session.analyst)
        ] == self.undone


TestReview = Review.TestCase
TestReview.settings = settings(max_examples=15, stateful_step_count=25)
