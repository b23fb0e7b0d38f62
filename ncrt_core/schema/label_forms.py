"""Columns that hold the label in another form, though their names may not say so.

Predicting the label well is not enough to be one, since that is what a good feature does. It takes
a telling name or telling values, and the weaker those are, the closer the nesting must be.
"""

import numpy as np

from ncrt_core.io.cells import as_numbers
from ncrt_core.io.names import compact, words
from ncrt_core.schema import vocabulary
from ncrt_core.schema.families import names_an_attack
from ncrt_core.schema.label_columns import RELATED, LabelColumns
from ncrt_core.schema.value_kinds import sampled

# Shares of the one column that the other explains, by Goodman and Kruskal's λ.
_LOOSELY, _CLOSELY, _ALL_BUT_SLIPS = 0.5, 0.9, 0.99
_SAME = 0.98  # Cramér's V


def is_detailed_form(columns: LabelColumns, name: str, coarse: str) -> bool:
    """Whether a column that is not called a label should be reviewed in place of `coarse`."""
    is_hinted = vocabulary.hints_at_a_label(name)
    if columns.is_measured(name) or not (is_hinted or columns.is_text(name)):
        return False
    classes = columns.classes(name)
    if not classes or not columns.refines(name, coarse):
        return False
    found = columns.agreement(name, coarse)
    if columns.names_benign(name):
        return is_hinted or found.explains(_LOOSELY)
    shares = columns.benign_shares(classes, coarse)
    if not is_hinted or shares is None:
        return is_hinted and columns.is_text(name) and found.explains(_CLOSELY)
    benign, attacks = (shares > 0.5).sum(), (shares <= 0.5).sum()
    if not columns.is_text(name):
        return bool(benign == 1 < attacks) and found.explains(_CLOSELY)
    return bool(attacks > 1) and found.explains(_LOOSELY if benign == 1 else _ALL_BUT_SLIPS)


def is_second_label(columns: LabelColumns, name: str, label: str) -> bool:
    if columns.is_measured(name):
        return False
    is_named, is_hinted = vocabulary.names_a_label(name), vocabulary.hints_at_a_label(name)
    if not (is_named or is_hinted or columns.is_text(name)):
        return _encodes(columns, name, label)
    if not columns.classes(name) or not columns.classes(label):
        return False
    if is_named or _has_telling_values(columns, name, label):
        return True
    if vocabulary.may_name_a_label(name):
        found = columns.agreement(name, label)
        return found.is_real and found.strength >= RELATED
    return is_hinted and _nests(columns, name, label, _LOOSELY)


def can_contradict(columns: LabelColumns, second: str, label: str) -> bool:
    """Whether a second label surely restates the label, so that an export may change it."""
    if not columns.classes(second) or vocabulary.names_an_opinion(second):
        return False
    if columns.agreement(second, label).strength > _SAME:
        return True
    if columns.worded(second) and columns.worded(second) == columns.worded(label):
        return False  # the same classes, given otherwise: somebody else's opinion
    if not vocabulary.may_name_a_label(second):
        return vocabulary.is_plain_label_name(second)
    is_telling = vocabulary.names_a_label(second) or _has_telling_values(columns, second, label)
    return is_telling or _nests(columns, second, label, _CLOSELY)


def follows_the_label(columns: LabelColumns, name: str, label: str) -> bool:
    """A column that gives the label in every row, or is given by it, can doubt no label.

    Among numbers only an attack flag counts, since a measurement may be constant in each class.
    """
    if columns.is_measured(name) or vocabulary.is_numbered(name):
        return False
    if columns.is_text(name):
        return bool(columns.worded(name)) and _nests(columns, name, label, _ALL_BUT_SLIPS)
    own = columns.classes(name) if _holds_codes(columns, name, 1) else None
    shares = columns.benign_shares(own, label) if own else None
    is_flag = shares is not None and len(shares) == 2 and np.ptp(shares) >= _ALL_BUT_SLIPS
    return bool(is_flag) and columns.agreement(label, name).explains(_ALL_BUT_SLIPS)


def _has_telling_values(columns: LabelColumns, name: str, label: str) -> bool:
    """The label's own classes, or a benign one. "normal" alone may be a level, beside "high"."""
    is_hinted, values = vocabulary.hints_at_a_label(name), columns.worded(name)
    if columns.share_names(name, label) and (is_hinted or columns.names_benign(label)):
        return True
    if not columns.names_benign(name):
        return False
    if is_hinted or "benign" in values or any(map(names_an_attack, values)):
        return True
    return len(values) > 2 and _nests(columns, name, label, _LOOSELY)


def _encodes(columns: LabelColumns, name: str, label: str) -> bool:
    """Numbers that stand for classes: 0, 1, 2… for each, or a flag for one."""
    main = columns.classes(label)
    if not main or not _holds_codes(columns, name, len(main.names)):
        return False
    if columns.count(name) == len(main.names) > 2:
        ways = (columns.agreement(name, label), columns.agreement(label, name))
        return all(found.explains(_LOOSELY) for found in ways)
    if columns.count(name) != 2:
        return False
    keys, first = {compact(c) for c in main.names}, words(name)[0] if words(name) else ""
    if first == "is" and compact(name).removeprefix(first) in keys:
        return True
    if vocabulary.hints_at_a_label(first):  # one-hot, as `type_normal` and `type_ddos`
        benign = {first + word for word in vocabulary.BENIGN_WORDS}
        if compact(name).removeprefix(first) in keys or benign & set(map(compact, columns.names)):
            return True
    return compact(name) in keys and columns.agreement(label, name).explains(_LOOSELY)


def _holds_codes(columns: LabelColumns, name: str, highest: int) -> bool:
    """A quick look, which spares most measurements from being counted in full."""
    values = as_numbers(sampled(columns.table.frame[name]))
    return bool(np.isin(values[~np.isnan(values)], range(highest + 1)).all())


def _nests(columns: LabelColumns, first: str, second: str, share: float) -> bool:
    ways = (first, second), (second, first)
    return any(columns.agreement(*way).explains(share) for way in ways)
