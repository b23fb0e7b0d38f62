"""A record of the review in one HTML file, which loads nothing and runs nothing."""

from collections.abc import Sequence
from importlib.metadata import version
from pathlib import Path

import jinja2
import numpy as np
import pandas as pd

from ncrt_core.arrays import IntVector
from ncrt_core.identifiers import now
from ncrt_core.io.export.options import ExportOptions
from ncrt_core.pipeline.report import STATUS_WORDS
from ncrt_core.review.decisions import Kind
from ncrt_core.review.history import RULE, action_words
from ncrt_core.session.export.plan import ExportPlan, Extras, plan_export
from ncrt_core.session.export.provenance import held_out_changes, origins, remarks
from ncrt_core.session.rulebook import saved_rules
from ncrt_core.session.scan_fit import why_outdated
from ncrt_core.session.session import Desk
from ncrt_core.session.spot_checks import latest_spot_check

TEMPLATE = Path(__file__).with_name("report.html")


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
