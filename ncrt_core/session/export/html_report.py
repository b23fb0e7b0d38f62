"""A record of the review in one HTML file, which loads nothing and runs nothing."""

from collections.abc import Sequence
from importlib.metadata import version
from pathlib import Path

import jinja2
import numpy as np
import pandas as pd

from ncrt_core.arrays import IntVector
from ncrt_core.identifiers import now
from ncrt_core.io.export.outputs import ExportOptions
from ncrt_core.methods.triage import STATUS_WORDS
from ncrt_core.review.decisions import Kind
from ncrt_core.review.history import RULE, action_words
from ncrt_core.session.export.plan import ExportPlan, Extras, plan_export
from ncrt_core.session.export.provenance import held_out_changes, origins, remarks
from ncrt_core.session.rulebook import saved_rules
from ncrt_core.session.session import Session
from ncrt_core.session.spot_checks import latest_spot_check

TEMPLATE = Path(__file__).with_name("report.html")


def _tally(session: Session, head: str, words: Sequence[str], codes: IntVector) -> pd.DataFrame:
    """How many rows have each code, with held-out rows counted apart."""
    held_out = session.data.held_out
    sides = {"training rows": ~held_out, "held-out rows": held_out}
    counts = pd.DataFrame(
        {
            side: np.bincount(codes[rows], minlength=len(words))
            for side, rows in (sides if held_out.any() else {"rows": ~held_out}).items()
        },
        index=pd.Index(words, name=head),
    )
    return counts[counts.any(axis=1)].reset_index()


def html_report(session: Session, plan: ExportPlan | None = None) -> str:
    """Of the export that `plan` describes; by default of one with no options."""
    plan, scan = plan or plan_export(session, ExportOptions(), Extras()), session.latest_scan
    template = jinja2.Template(
        TEMPLATE.read_text(encoding="utf-8"), autoescape=True, undefined=jinja2.StrictUndefined
    )
    in_force = session.history.applied
    return template.render(
        version=version("ncrt"),
        written=now()[:16].replace("T", " "),
        dataset=session.dataset,
        files=zip(session.dataset.files, session.data.table.source_rows, strict=True),
        data=session.data,
        options=session.options,
        scan=scan,
        outdated=session.why_outdated,
        statuses=scan and _tally(session, "status", STATUS_WORDS, session.status),
        kinds=_tally(session, "decision", [kind.word for kind in Kind], session.decided.kind),
        analysts=sorted({action.act.who for action in in_force}),
        plan=plan,
        remarks=remarks(plan),
        origins=origins(plan),
        held_out_changes=held_out_changes(plan),
        applied=[(a.act, action_words(a)) for a in in_force if a.act.how == RULE],
        rules=saved_rules(session),
        spot_check=latest_spot_check(session),
    )
