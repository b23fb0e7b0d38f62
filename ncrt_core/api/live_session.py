"""A stored session for Python. Every call starts from the workspace as it stands then."""

from __future__ import annotations

import webbrowser
from collections.abc import Mapping
from pathlib import Path
from typing import Any, Self

import numpy as np
import pandas as pd

from ncrt_core.api.dashboard import Dashboard
from ncrt_core.api.exports import Export, export_choices, format_named
from ncrt_core.api.frames import as_mask, corrected_frame
from ncrt_core.api.inputs import ArrayLike, PathName, warn
from ncrt_core.api.opinions import GivenOpinion, given_values, names_columns
from ncrt_core.api.result import Result
from ncrt_core.errors import InputError
from ncrt_core.io.atomic import write_whole
from ncrt_core.io.export.outputs import check_name
from ncrt_core.methods.catalogue import DEFAULT_METHOD, REFERENCE_ROWS
from ncrt_core.pipeline.config import ThresholdOverrides
from ncrt_core.review.decisions import Kind
from ncrt_core.review.history import FINDING
from ncrt_core.review.rule_files import parse_rules, rules_text
from ncrt_core.schema.options import Names, as_tuple
from ncrt_core.session.benefit.answer import Answer, did_it_help
from ncrt_core.session.bulk_actions import BulkAction, accept_noisy_in_python, decide_rows
from ncrt_core.session.export.change_log import change_log
from ncrt_core.session.export.checksums import checksums
from ncrt_core.session.export.plan import ExportPlan, plan_export
from ncrt_core.session.export.writing import check_export, check_records, write_planned
from ncrt_core.session.group_actions import GroupChoice, group_action
from ncrt_core.session.opening import parse_sources
from ncrt_core.session.rulebook import rule_action, saved_rules
from ncrt_core.session.session import Session
from ncrt_core.session.views.history import history_lines
from ncrt_core.session.views.ranked_lines import finding_lines
from ncrt_core.wording import counted
from ncrt_core.workspace.datasets import find_dataset


class LiveSession:
    """What decides returns the session itself. Cautions go to the `ncrt` logger."""

    def __init__(
        self, session: Session, frame: pd.DataFrame | None, opinion: ArrayLike | None
    ) -> None:
        self._opened, self._frame = session, frame
        self._opinion: pd.DataFrame | None = None
        self._last_export: Export | None = None
        self._dashboard: Dashboard | None = None
        if opinion is not None:
            self._take_opinion(opinion)

    @property
    def _now(self) -> Session:
        if find_dataset(self._opened.workspace, self._opened.dataset.id) is None:
            raise InputError(f"{self._opened.dataset.title} has been deleted from the workspace.")
        return self._opened.refreshed()

    def __repr__(self) -> str:
        session = self._now
        decided = session.decided
        counts = [
            counted(len(decided.label), "row"),
            f"{(~decided.undecided).sum():,} decided",
            f"{(decided.label != decided.original).sum():,} relabelled",
            f"{(decided.kind == Kind.DROP).sum():,} dropped",
        ]
        return f"<ncrt session on {session.dataset.title!r}: {', '.join(counts)}>"

    # The table and its scan

    @property
    def table(self) -> pd.DataFrame:
        """As it was opened, with no decision applied. Make masks from it."""
        if self._frame is not None:
            return self._frame.copy(deep=False)
        session = self._opened
        table = parse_sources(session.workspace, session.dataset.sources(session.workspace))
        return table.frame.take(session.named_order).reset_index(drop=True)

    @property
    def _index(self) -> pd.Index:
        rows = len(self._opened.decided.label)
        return pd.RangeIndex(rows) if self._frame is None else self._frame.index

    def scan(
        self,
        method: str = DEFAULT_METHOD,
        seed: int = 0,
        *,
        with_decisions: bool = False,
        opinion: Names | ArrayLike | None = None,
        theta_h: float | None = None,
        theta_p: float | None = None,
        confidence: float | None = None,
        reference_rows: int = REFERENCE_ROWS,
    ) -> Result:
        """Scans and stores the result. An `opinion` stays for later scans; `()` takes it away."""
        overrides = ThresholdOverrides(theta_h, theta_p, confidence)
        if opinion is not None:
            self._take_opinion(opinion)
        session = self._now.run_scan(
            method,
            seed,
            with_decisions=with_decisions,
            opinion=self._opinion,
            overrides=overrides,
            reference_rows=reference_rows,
        )
        self._opinion = None
        return Result.of(session, self._index)

    def _take_opinion(self, opinion: Names | ArrayLike) -> None:
        """Its columns are remembered at once, and values that are in none by the next scan."""
        session = self._now
        if names_columns(opinion):
            given = GivenOpinion(opinion, None if any(as_tuple(opinion)) else pd.DataFrame())
        else:
            given = given_values(
                opinion, self._index, session.data, np.argsort(session.named_order)
            )
        session.reopened(given.laid_over(session.options), None)
        self._opinion = given.cells

    @property
    def result(self) -> Result:
        """The latest scan, wherever it was made."""
        return Result.of(self._scanned, self._index)

    @property
    def _scanned(self) -> Session:
        session = self._now
        if not session.latest_scan:
            why = session.why_outdated or f"{session.dataset.title} has not been scanned."
            raise InputError(f"{why} Call scan() first.")
        return session

    @property
    def findings(self) -> pd.DataFrame:
        """The result's, with how many rows of each are still `open`, and what was `decided`."""
        session = self._scanned
        lines = {line.number: line for line in finding_lines(session, session.decided.undecided)}
        state = [(line.waiting, line.decided) for line in lines.values()]
        return session.result.findings.join(pd.DataFrame(state, list(lines), ["open", "decided"]))

    # Decisions

    def accept(self, finding: int | str, label: object = None, *, note: str = "") -> Self:
        """Gives a finding's undecided rows its suggested label, or another. By number or id."""
        return self._decide_finding(
            finding, Kind.ACCEPT if label is None else Kind.RELABEL, label, note
        )

    def dismiss(self, finding: int | str, *, note: str = "") -> Self:
        """Keeps a finding's labels."""
        return self._decide_finding(finding, Kind.KEEP, None, note)

    def accept_all(self, *, note: str = "") -> Self:
        """Accepts the proposals of the noisy rows that are still undecided."""
        return self._record(self._scanned, [accept_noisy_in_python()], note)

    def relabel(
        self, mask: ArrayLike, label: object, *, note: str = "", override: bool = False
    ) -> Self:
        """Rows that are decided already are passed over, unless `override`."""
        return self._decide_mask(mask, Kind.RELABEL, _as_label(label), note, override)

    def drop(self, mask: ArrayLike | str, *, note: str = "", override: bool = False) -> Self:
        """Leaves out the rows of a mask, or those of the finding with that id."""
        if isinstance(mask, str):
            return self._decide_finding(mask, Kind.DROP, None, note)
        return self._decide_mask(mask, Kind.DROP, "", note, override)

    def keep(self, mask: ArrayLike, *, note: str = "", override: bool = False) -> Self:
        """Confirms the rows' labels, so that no later bulk action changes them."""
        return self._decide_mask(mask, Kind.KEEP, "", note, override)

    def apply_rules(self, path: PathName | None = None) -> Self:
        """Those of a rules file, or else the saved ones. Each replaces its earlier run."""
        session, file = self._now, Path(path) if path else None
        rules = parse_rules(file.read_bytes(), file.name) if file else saved_rules(session)
        return self._record(session, list(map(rule_action, rules)), "")

    def undo(self, number: int | None = None) -> Self:
        """Takes back the action with that number in `history`, or the last that stands."""
        self._now.undo(number)
        return self

    @property
    def history(self) -> pd.DataFrame:
        """A line for each action, by its number."""
        session = self._now
        lines = history_lines(session, session.history.actions)
        columns = ["number", "at", "who", "how", "what", "about", "note", "undone"]
        return pd.DataFrame(lines, columns=columns).set_index("number")

    def _decide_finding(self, wanted: int | str, kind: Kind, label: object, note: str) -> Self:
        session = self._scanned
        findings = session.result.ranked_findings or ()
        if not pd.api.types.is_scalar(wanted):
            raise InputError("Give one finding at a time, by its number or its id.")
        number = next((n for n, each in enumerate(findings) if wanted in (n, each.id)), None)
        if number is None:
            raise InputError(f"The latest scan has no finding {wanted!r}. See session.findings.")
        finding = findings[number]
        if kind == Kind.ACCEPT and not (label := finding.new_label):
            raise InputError(
                f"Finding {number} suggests no label. Give one: accept({wanted!r}, LABEL)."
            )
        choice = GroupChoice(str(number), kind, None if label is None else _as_label(label))
        about = f"finding {number}: {finding.summary}"
        return self._record(session, [group_action(session.result, choice, FINDING, about)], note)

    def _decide_mask(
        self, mask: ArrayLike, kind: Kind, label: str, note: str, override: bool
    ) -> Self:
        session = self._now
        order = session.named_order
        rows = as_mask(mask, self._index, (session.decided.kind == Kind.DROP)[order])[
            np.argsort(order)
        ]
        action = decide_rows(rows, kind, label, "Rows picked by a mask in Python")
        return self._record(session, [action], note, override=override)

    def _record(
        self, session: Session, actions: list[BulkAction], note: str, *, override: bool = False
    ) -> Self:
        batch = session.plan(*actions, override=override).record_or_replan(note)
        for step in batch.steps:
            for caution in step.plan.cautions:
                warn("%s", caution)
        if not any(step.plan.rows for step in batch.steps):
            warn("There was no undecided row to decide.")
        return self

    # What to take away

    def corrected(self, **options: Any) -> pd.DataFrame:
        """The table with the decisions applied. It takes `export`'s options."""
        return corrected_frame(self._plan(None, options), self.table)

    def export(self, dest: PathName, **options: Any) -> list[Path]:
        """Writes the corrected files, as `ncrt export` does, and returns their paths.

        Options: `format`, `merge`, `distinct`, `drop_twins`, `leave_out`, `annotate` and
        `second_labels`, as in `{("attack_cat", "Scan"): "Probe"}`.
        """
        place = dest if isinstance(dest, str) else Path(dest)  # a Path forgets a folder's slash
        if self._frame is not None:
            options = {"format": format_named(Path(dest))} | options
        plan = self._plan(place, options)
        paths = write_planned(plan, place)
        self._last_export = Export(plan, options, checksums(paths, place))
        return paths

    def write_report(self, path: PathName, title: str | None = None, **options: Any) -> Path:
        """The HTML report, for `export`'s options: by default, those of this object's last one."""
        from ncrt_core.session.report.html_report import html_report

        last, report = self._last_export, Path(path)
        plan = self._plan(None, options or self._last_options)
        check_records(plan.session, [], report=report)
        written = last.files if last and not options and last.is_of(plan) else None
        write_whole(report, html_report(plan, written, title).encode())
        return report

    def save_rules(self, path: PathName) -> Path:
        """The saved rules, such as those of accepted findings, as a file for the next capture."""
        session, file = self._now, Path(path)
        check_records(session, [], others=[file])
        check_name(file, "toml", "Name the rules .toml.")
        write_whole(file, rules_text(saved_rules(session)))
        return file

    def change_log(self) -> pd.DataFrame:
        """Every decision, row by row."""
        return change_log(self._now)

    def did_it_help(self, **options: Any) -> Answer:
        """Trains a classifier on the labels before and after, and compares them class by class."""
        return did_it_help(self._plan(None, options or self._last_options))

    def dashboard(self, port: int | None = None, *, open_browser: bool = True) -> Dashboard:
        """Starts the dashboard on this table. It runs until it is stopped, or Python ends."""
        session = self._now
        if not (self._dashboard and self._dashboard.is_running):
            self._dashboard = Dashboard(session, port)
        if open_browser:
            webbrowser.open(self._dashboard.url)
        return self._dashboard

    @property
    def _last_options(self) -> Mapping[str, Any]:
        return self._last_export.options if self._last_export else {}

    def _plan(self, dest: Path | str | None, options: Mapping[str, Any]) -> ExportPlan:
        session, (layout, extras) = self._now, export_choices(**options)
        check_export(session, dest, layout)
        return plan_export(session, layout, extras)


def _as_label(label: object) -> str:
    if label is None or not pd.api.types.is_scalar(label):
        raise InputError(f"A label is one class's name, and not a {type(label).__name__}.")
    return str(label)
