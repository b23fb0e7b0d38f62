"""Rules: which labels to relabel or drop, and where. They are data, never code."""

import re
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from ncrt_core.arrays import UNLABELLED, BoolVector, spell
from ncrt_core.errors import InputError
from ncrt_core.findings.finding import ATTEMPTED, OWN_LABEL
from ncrt_core.io.cells import fold
from ncrt_core.review.bulk import NO_LABEL, leaving
from ncrt_core.review.decisions import Decided, Decision, Kind
from ncrt_core.schema.edits.relabelling import check_label
from ncrt_core.schema.filters import Filter, passing_all
from ncrt_core.schema.labelled_table import LabelledTable
from ncrt_core.schema.labels import class_meant
from ncrt_core.wording import listed


@dataclass(frozen=True, kw_only=True)
class Rule:
    name: str
    labels: tuple[str, ...] = ()  # to replace; "" stands for rows with no label
    any_attack: bool = False  # in place of `labels`: every class that is not benign
    new: str | None = None  # may hold OWN_LABEL
    drop: bool = False  # in place of `new`
    where: tuple[Filter, ...] = ()
    reason: str = ""
    earlier_runs: tuple[str, ...] = ()  # the ids of its runs under other names
    made_by: str = ""  # the id of the action on a finding that it repeats

    def __post_init__(self) -> None:
        if bool(self.labels) == self.any_attack:
            raise InputError(
                f'Rule "{self.name}" needs either "replace" with a label or more, or '
                '"any_attack = true", and not both.'
            )
        if bool(self.new) if self.drop else self.new is None:
            raise InputError(
                f'Rule "{self.name}" needs either "with" or "drop = true", and not both.'
            )

    @property
    def labels_words(self) -> str:
        names = [label or NO_LABEL for label in self.labels]
        return "any attack" if self.any_attack else listed(names, len(names))

    @property
    def change_words(self) -> str:
        return f"{self.labels_words} → {'(dropped)' if self.drop else self.new}"

    @property
    def words(self) -> str:
        conditions = ", ".join(condition.words for condition in self.where)
        return self.change_words + f" where {conditions}" * bool(conditions)


def matching(data: LabelledTable, rule: Rule) -> BoolVector:
    """Rows that pass the rule's filters, whatever their label."""
    try:
        return passing_all(data, rule.where)
    except InputError as error:
        raise InputError(f'Rule "{rule.name}": {error}') from None


def matches_by_class(data: LabelledTable, decided: Decided, rule: Rule) -> pd.DataFrame:
    """For each label now on a matching row: how many match, and how many the class has."""
    matches = pd.Series(decided.label[matching(data, rule)]).value_counts()
    codes = matches.index.to_numpy()
    return pd.DataFrame(
        {
            "label": spell(decided.names, codes, NO_LABEL),
            "matches": matches.to_numpy(),
            "of": pd.Series(decided.label).value_counts()[codes].to_numpy(),
            "replaced": np.isin(codes, _replaced_codes(data, decided, rule)),
        }
    )


def rule_decisions(data: LabelledTable, decided: Decided, rule: Rule) -> list[Decision]:
    """One for each label that it writes, and none that is empty."""
    replaced = np.isin(decided.label, _replaced_codes(data, decided, rule))
    rows = np.flatnonzero(matching(data, rule) & replaced)
    if rule.drop:
        decisions = leaving(rows, Kind.DROP, decided)
    else:
        decisions = with_written_labels(data, decided, Decision(rows, Kind.RELABEL, rule.new))
    return [replace(decision, note=rule.reason) for decision in decisions if len(decision.rows)]


def with_written_labels(
    data: LabelledTable, decided: Decided, decision: Decision
) -> list[Decision]:
    """With its label as the table spells it or, for a template, one for each label of its rows."""
    codes, template = decided.label[decision.rows], decision.label or ""
    if not _is_template(data, template):
        return [replace(decision, label=check_label(data, template))]
    if (codes == UNLABELLED).any():
        raise InputError(f"Rows with no label have no {OWN_LABEL} to write.")
    return [
        replace(
            decision,
            rows=decision.rows[codes == code],
            label=check_label(data, template.replace(OWN_LABEL, decided.names[code])),
        )
        for code in np.unique(codes)
    ]


def _replaced_codes(data: LabelledTable, decided: Decided, rule: Rule) -> list[int]:
    """A label that no row has, as may well be in a new capture, is passed over."""
    if rule.any_attack:
        codes = _attack_codes(data, decided, rule)
    else:
        named = (_code(data, decided, label) for label in rule.labels)
        codes = [code for code in named if code is not None]
    if not (template := _template(data, rule)):
        return codes
    # Or a second run would make "DoS - Attempted - Attempted".
    written = re.compile(".+".join(map(re.escape, fold(template).split(OWN_LABEL))))
    return [code for code in codes if not written.fullmatch(fold(decided.names[code]))]


def _attack_codes(data: LabelledTable, decided: Decided, rule: Rule) -> list[int]:
    if not data.benign_classes:
        raise InputError(
            f'Rule "{rule.name}" is for any attack, but no class of this table is known as benign.',
            command="Name one with --benign.",
            dashboard="Choose one on the Data page, or name the labels to replace.",
        )
    return [code for code, name in enumerate(decided.names) if name not in data.benign_classes]


def _code(data: LabelledTable, decided: Decided, label: str) -> int | None:
    if not label:
        return UNLABELLED
    code = class_meant(label, data.labels)
    return decided.code(label) if code is None else code


def _is_template(data: LabelledTable, new: str) -> bool:
    """Whether each row's own label goes into it. A class of the file is taken as it is."""
    return OWN_LABEL in new and class_meant(new, data.labels) is None


def _template(data: LabelledTable, rule: Rule) -> str | None:
    if not rule.new or not _is_template(data, rule.new):
        return None
    if rule.new.strip() == OWN_LABEL:
        raise InputError(
            f'Rule "{rule.name}" would change no label. Add to it, as in "{ATTEMPTED}".'
        )
    if "" in rule.labels:
        raise InputError(
            f'Rule "{rule.name}" replaces rows with no label, which have no {OWN_LABEL} to write.'
        )
    return rule.new
