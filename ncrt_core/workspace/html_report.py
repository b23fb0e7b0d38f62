"""A record of the review in one HTML file, which loads nothing and runs nothing."""

from importlib.metadata import version
from pathlib import Path

import jinja2
import numpy as np
import pandas as pd

from ncrt_core.pipeline.report import STATUS_WORDS
from ncrt_core.review.bulk import count_changes
from ncrt_core.review.cells import counted, listed
from ncrt_core.review.decisions import SETS_LABEL, Kind
from ncrt_core.workspace.desk import Desk
from ncrt_core.workspace.history import Action
from ncrt_core.workspace.rulebook import saved_rules
from ncrt_core.workspace.spot_checks import latest_spot_check
from ncrt_core.workspace.store import now

TEMPLATE = Path(__file__).with_name("report.html")


def class_balance(desk: Desk) -> pd.DataFrame:
    """Each class's rows before and after the decisions."""
    decided = desk.decided
    moved, size = decided.label != decided.original, len(decided.names)

    def count(codes: np.ndarray) -> np.ndarray:
        return np.bincount(codes + 1, minlength=size + 1)[1:]

    return pd.DataFrame(
        {
            "class": decided.names,
            "before": count(decided.original),
            "lost": count(decided.original[moved]),
            "gained": count(decided.label[moved]),
            "after": count(decided.label),
            "dropped": count(decided.label[decided.kind == Kind.DROP]),
        }
    ).sort_values(["lost", "gained", "before"], ascending=False)


def action_words(action: Action) -> str:
    """Such as "accept as DoS, 1,330 rows"."""
    kinds = dict.fromkeys(decision.kind.word for decision in action.decisions)
    labels = dict.fromkeys(str(d.label) for d in action.decisions if d.kind in SETS_LABEL)
    rows = sum(len(decision.rows) for decision in action.decisions)
    extent = f"row {action.decisions[0].rows[0]}" if rows == 1 else counted(rows, "row")
    return f"{listed(list(kinds))}{' as ' * bool(labels)}{listed(list(labels), most=3)}, {extent}"


def html_report(desk: Desk) -> str:
    decided, scan = desk.decided, desk.latest_scan
    kinds = np.bincount(decided.kind, minlength=len(Kind))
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
        statuses=scan and zip(STATUS_WORDS, np.bincount(desk.status), strict=False),
        kinds=[(kind.word, kinds[kind]) for kind in Kind if kinds[kind]],
        analysts=sorted({action.act.who for action in standing}),
        balance=class_balance(desk).to_numpy(),
        changes=count_changes(decided.names, decided.original, decided.label).to_numpy(),
        applied=[(a.act, action_words(a)) for a in standing if a.act.how == "rule"],
        rules=saved_rules(desk),
        spot_check=latest_spot_check(desk),
    )
