"""Rules: a filter, the label it replaces and the new one. They are data, never code."""

from collections.abc import Iterator, Sequence

import msgspec
import numpy as np
import pandas as pd

from ncrt_core.arrays import UNLABELLED, BoolVector, IntVector, spell
from ncrt_core.errors import InputError
from ncrt_core.io.cells import as_numbers, is_numeric
from ncrt_core.review.bulk import NO_LABEL
from ncrt_core.review.decisions import Decided, Decision, Kind
from ncrt_core.schema.edits.relabelling import check_label
from ncrt_core.schema.filters import Filter, passing, start_times
from ncrt_core.schema.labelled_table import LabelledTable
from ncrt_core.schema.labels import class_meant
from ncrt_core.schema.numbers import read_number
from ncrt_core.wording import cell_text

COVERAGE = 0.97  # of a group, that each suggested condition must keep
MAX_CONDITIONS = 4
FEW_VALUES = 3
CONTEXT_PREFERENCE = 3.0  # hosts and times are what an analyst can check


class Rule(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    name: str
    old: str = msgspec.field(name="replace")  # "" stands for rows with no label
    new: str = msgspec.field(name="with")
    where: tuple[Filter, ...]

    def __post_init__(self) -> None:
        if not self.where:
            raise InputError(f'Rule "{self.name}" has no filter.')

    @property
    def words(self) -> str:
        conditions = ", ".join(condition.words for condition in self.where)
        return f"{self.old or NO_LABEL} → {self.new} where {conditions}"


class _RuleFile(msgspec.Struct, forbid_unknown_fields=True):
    rule: tuple[Rule, ...] = ()


def rules_text(rules: Sequence[Rule]) -> bytes:
    return msgspec.toml.encode(_RuleFile(tuple(rules)))


def parse_rules(content: bytes, name: str) -> tuple[Rule, ...]:
    try:
        # Through plain types, so that a time typed without quotes is the text that it looks like.
        plain = msgspec.to_builtins(msgspec.toml.decode(content.decode("utf-8-sig")))
        return msgspec.convert(plain, _RuleFile).rule
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        raise InputError(f"{name} is not a rules file in UTF-8 TOML: {error}") from None


def matching(data: LabelledTable, rule: Rule) -> BoolVector:
    """Rows that pass the rule's filters, whatever their label."""
    try:
        return np.logical_and.reduce([passing(data, condition) for condition in rule.where])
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
            "replaced": codes == _old_code(data, decided, rule),
        }
    )


def _old_code(data: LabelledTable, decided: Decided, rule: Rule) -> int | None:
    """None if no row has that label, as may well be in a new capture."""
    if not rule.old:
        return UNLABELLED
    code = class_meant(rule.old, data.labels)
    return decided.code(rule.old) if code is None else code


def rule_decision(data: LabelledTable, decided: Decided, rule: Rule) -> Decision:
    rows = np.flatnonzero(matching(data, rule) & (decided.label == _old_code(data, decided, rule)))
    return Decision(rows, Kind.RELABEL, check_label(data, rule.new))


def suggest_filters(data: LabelledTable, rows: IntVector, peers: BoolVector) -> tuple[Filter, ...]:
    """A few conditions that keep `rows` and shut out the rest of `peers`, their class."""
    strangers = peers.copy()
    strangers[rows] = False
    offers = {condition: passing(data, condition) for condition in fitting_filters(data, rows)}
    context = {column.name for column in data.columns if column.role == "context"}
    chosen: list[Filter] = []
    while offers and len(chosen) < MAX_CONDITIONS and (strangers.any() or not chosen):
        shut_out = {c: int((strangers & ~passes).sum()) for c, passes in offers.items()}
        best = max(
            offers, key=lambda c: shut_out[c] * (CONTEXT_PREFERENCE if c.column in context else 1)
        )
        if chosen and not shut_out[best]:
            break
        chosen.append(best)
        strangers &= offers.pop(best)
    return tuple(chosen)


def fitting_filters(data: LabelledTable, rows: IntVector) -> Iterator[Filter]:
    """For each column that has one, a condition that nearly all of the rows meet."""
    hosts = map(data.fields.get, ("source", "destination"))
    for name in dict.fromkeys(filter(None, [*hosts, *data.feature_names])):
        column = data.table.frame[name].iloc[rows]
        counts = column.value_counts(dropna=False)
        needed = int(np.searchsorted(counts.cumsum(), COVERAGE * len(rows))) + 1
        whole = not is_numeric(column) or (as_numbers(column) % 1 == 0).all()
        if needed <= FEW_VALUES and whole:
            yield Filter(name, tuple(cell_text(value) for value in counts.index[:needed]))
        elif is_numeric(column) and np.isfinite(as_numbers(column)).all():
            # Through text, which keeps whole numbers whole and a float32 as short as it looks.
            low, high = (read_number(str(end), name) for end in (column.min(), column.max()))
            yield Filter(name, min=low, max=high)
    if times := start_times(data):
        day = times.on_busiest_day(rows)
        if len(day) >= COVERAGE * len(rows):
            start = data.fields.columns["start"]
            style = "%Y-%m-%d %H:%M" if times.dated else "%H:%M"
            yield Filter(start, start=f"{day.min():{style}}", end=f"{day.max():{style}}")
