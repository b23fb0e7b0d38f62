"""A record of the review in one HTML file, which loads nothing and runs nothing."""

from collections.abc import Sequence
from importlib.metadata import version
from pathlib import Path

import jinja2
import numpy as np
import pandas as pd

from ncrt_core.arrays import IntVector
from ncrt_core.pipeline.report import STATUS_WORDS
from ncrt_core.review.cells import counted, listed
from ncrt_core.review.decisions import SETS_LABEL, Kind
from ncrt_core.tables import ExportOptions
from ncrt_core.workspace.desk import Desk
from ncrt_core.workspace.export_plan import ExportPlan, Extras, plan_export
from ncrt_core.workspace.history import RULE, Action
from ncrt_core.workspace.provenance import held_out_changes, origins, remarks
from ncrt_core.workspace.rulebook import saved_rules
from ncrt_core.workspace.scan_fit import why_outdated
from ncrt_core.workspace.spot_checks import latest_spot_check
from ncrt_core.workspace.store import now

TEMPLATE = Path(__file__).with_name("report.html")


def action_words(action: Action) -> str:
    """Such as "accept as DoS, 1,330 rows"."""
    kinds = dict.fromkeys(decision.kind.word for decision in action.decisions)
    labels = dict.fromkeys(str(d.label) for d in action.decisions if d.kind in SETS_LABEL)
    rows = action.rows
    extent = f"row {action.decisions[0].rows[0]}" if rows == 1 else counted(rows, "row")
    return f"{listed(list(kinds))}{' as ' * bool(labels)}{listed(list(labels), most=3)}, {extent}"


def _tally(desk: Desk, head: str, words: Sequence[str], codes: IntVector) -> pd.DataFrame:
    """How many rows have each code, with held-out rows counted apart."""
    held_out = desk.data.held_out
    sides = {"training rows": ~held_out, "held-out rows": held_out}
    counts = pd.DataFrame(
        {
            side: np.bincount(codes[rows], minlength=len(words))
            for side, rows in (sides if held_out.any() else {"rows": ~held_out}).items()
        },
        index=pd.Index(words, name=head),
    )
    return counts[counts.any(axis=1)].reset_index()


def html_report(desk: Desk, plan: ExportPlan | None = None) -> str:
    """Of the export that `plan` describes; by default of one with no options."""
    plan, scan = plan or plan_export(desk, ExportOptions(), Extras()), desk.latest_scan
    template = jinja2.Template(
        TEMPLATE.read_text(encoding="utf-8"), autoescape=True, undefined=jinja2.StrictUndefined
    )
    standing = desk.history.standing()
    return template.render(
        version=version("ncrt"),
        written=now()[:16].replace("T", " "),
        dataset=desk.dataset,
        files=zip(desk.dataset.files, desk.data.table.source_rows, strict=True),
        data=desk.data,
        choices=desk.choices,
        scan=scan,
        outdated=not scan and why_outdated(desk.workspace, desk.dataset, desk.choices),
        statuses=scan and _tally(desk, "status", STATUS_WORDS, desk.status),
        kinds=_tally(desk, "decision", [kind.word for kind in Kind], desk.decided.kind),
        analysts=sorted({action.act.who for action in standing}),
        plan=plan,
        remarks=remarks(plan),
        origins=origins(plan),
        held_out_changes=held_out_changes(plan),
        applied=[(a.act, action_words(a)) for a in standing if a.act.how == RULE],
        rules=saved_rules(desk),
        spot_check=latest_spot_check(desk),
    )
