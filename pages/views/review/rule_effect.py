"""What applying a rule would do, class by class."""

from collections import Counter

import pandas as pd

from ncrt_core.arrays import spell
from ncrt_core.review.bulk import NO_LABEL
from ncrt_core.review.rules import Rule, matches_by_class
from ncrt_core.session.rulebook import rule_action
from ncrt_core.session.session import Session
from pages.common.tables import show_table
from pages.common.text import show_text
from pages.views.shared.bulk import show_plan


def show_rule_effect(session: Session, rule: Rule) -> None:
    ((_, plan, before),) = session.plan(rule_action(rule)).steps
    matches = matches_by_class(session.data, before, rule).drop(columns="replaced")
    if matches.empty:
        show_text("No row matches.", "quiet")
    else:
        taken: Counter[str] = Counter()
        for decision in plan.decisions:
            counts = pd.Series(before.label[decision.rows]).value_counts()
            names = spell(before.names, counts.index.to_numpy(), NO_LABEL)
            taken.update(dict(zip(names, counts, strict=True)))
        matches["taken"] = [taken[label] for label in matches["label"]]
        titles = {"label": "Labelled", "matches": "Rows that match", "of": "Rows in the class"}
        does = "drops" if rule.drop else "relabels"
        show_table(matches, titles | {"taken": f"Rows that the rule {does}"})
    show_plan(plan)
