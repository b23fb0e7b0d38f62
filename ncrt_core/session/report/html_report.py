"""A record of the review in one HTML file, which loads nothing and runs nothing."""

from collections.abc import Sequence
from importlib.metadata import version

import numpy as np
import pandas as pd

from ncrt_core.arrays import IntVector
from ncrt_core.errors import InputError
from ncrt_core.findings.catalogue import checks_not_run
from ncrt_core.identifiers import now
from ncrt_core.methods.triage import STATUS_WORDS
from ncrt_core.review.agreement import agreement
from ncrt_core.review.decisions import Kind
from ncrt_core.session.benefit.answer import did_it_help
from ncrt_core.session.export.checksums import WrittenFile, planned_checksums
from ncrt_core.session.export.plan import LEAVE_OUT, REPEATS, TWINS, ExportPlan
from ncrt_core.session.export.provenance import held_out_changes, remarks
from ncrt_core.session.pictures.map_picture import map_picture
from ncrt_core.session.report.rendering import render
from ncrt_core.session.report.review_pictures import by_action, timelines
from ncrt_core.session.report.sections import action_sections, open_findings
from ncrt_core.session.rulebook import rule_runs, saved_rules
from ncrt_core.session.session import Session
from ncrt_core.session.spot_checks import latest_spot_check
from ncrt_core.wording import listed
from ncrt_core.workspace.maps import load_map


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


def _option_words(plan: ExportPlan) -> list[str]:
    options, left_out = (
        plan.options,
        [LEAVE_OUT[w] for w in LEAVE_OUT if w in plan.extras.leave_out],
    )
    left_out += [REPEATS] * options.distinct + [TWINS] * options.drop_twins
    words = [f"Format: {options.format or 'as it came'}."]
    words += ["The files are merged into one."] * options.merge
    words += [f"Leave out {listed(left_out) or 'nothing'}."]
    words += ["Add the original label, status, confidence and decision."] * plan.extras.annotate
    return words + [
        f"“{column}” holds “{value}” in rows that become “{label}”."
        for (column, label), value in options.second_labels.items()
    ]


def html_report(
    plan: ExportPlan, written: Sequence[WrittenFile] | None = None, title: str | None = None
) -> str:
    """Of the export that `plan` describes. Unless `written`, it is made for its checksums."""
    session, scan, refusal = plan.session, plan.session.latest_scan, ""
    try:
        outputs = planned_checksums(plan) if written is None else written
    except InputError as error:
        outputs, refusal = [], str(error)
    sections, actions = action_sections(plan), session.history.actions
    layout = load_map(session.workspace, scan.id) if scan else None
    has_verdicts = bool(scan) and session.result.has_verdicts
    return render(
        "report.html",
        title=title or f"Label review: {session.dataset.title}",
        version=version("ncrt"),
        written=now()[:16].replace("T", " "),
        dataset=session.dataset,
        files=zip(session.dataset.files, session.data.table.source_rows, strict=True),
        data=session.data,
        options=session.options,
        scan=scan,
        headline=has_verdicts and session.headline,
        cautions=filter(
            None, [has_verdicts and session.result.overlap, checks_not_run(session.data)]
        ),
        agreement=agreement(session.result, scan.thresholds) if scan else None,
        outdated=session.why_outdated,
        statuses=scan and _tally(session, "status", STATUS_WORDS, session.status),
        kinds=_tally(session, "decision", [kind.word for kind in Kind], session.decided.kind),
        analysts=sorted({section.who for section in sections}),
        sections=sections,
        undone=sum(bool(action.undone and action.decisions) for action in actions),
        open_findings=open_findings(session),
        map_kind=layout and layout.kind,
        points=layout and map_picture(layout, by_action(plan, sections)),
        timelines=timelines(plan),
        plan=plan,
        export_options=_option_words(plan),
        outputs=outputs,
        is_written=written is not None,
        refusal=refusal,
        remarks=remarks(plan),
        held_out_changes=held_out_changes(plan),
        rules=[
            rule for rule in saved_rules(session) if not (rule.made_by or rule_runs(session, rule))
        ],
        spot_check=latest_spot_check(session),
        benefit=did_it_help(plan),
    )
