"""Which column is the label, if any is."""

from collections.abc import Callable, Sequence

from ncrt_core.errors import InputError
from ncrt_core.io.limits import MAX_CLASSES
from ncrt_core.io.names import compact, holds_label_word, in_quotes, words
from ncrt_core.schema import vocabulary
from ncrt_core.schema.label_columns import FEW_VALUES, LabelColumns
from ncrt_core.schema.label_forms import is_detailed_form
from ncrt_core.schema.labels import called_benign

NEW_LABEL = "label"  # the column that a table without one is given


class UnclearLabel(InputError):
    """The analyst must say which column is the label."""

    def __init__(
        self, message: str, candidates: Sequence[str], *, may_be_none: bool = False, **advice: str
    ) -> None:
        super().__init__(message, **advice)
        self.candidates, self.may_be_none = tuple(candidates), may_be_none


def choose_label(columns: LabelColumns) -> tuple[str, str] | None:
    """The label column and the reason; None where no column looks like one."""
    named = named_as_label(columns)
    if named and not _flags_only_attacks(columns, named):
        return _finest(columns, named)
    likely = likely_labels(columns)
    if named:
        kinds = [n for n in likely if vocabulary.may_name_a_label(n) or vocabulary.names_a_label(n)]
        return _finest(columns, kinds or named)
    hinted = [n for n in likely if vocabulary.hints_at_a_label(n) or columns.names_benign(n)]
    for name in hinted:
        others = [other for other in hinted if other != name]
        if others and all(is_detailed_form(columns, name, other) for other in others):
            return name, f"the detailed form of {in_quotes(others)}"
    if not hinted and not any(map(vocabulary.is_numbered, likely)):
        return None
    raise UnclearLabel(
        f"{columns.table.name} has no column named as a label.",
        likely,
        may_be_none=True,
        command=f"Choose one with --label: {in_quotes(likely)}. "
        f"If it has none, --label {NEW_LABEL} adds an empty one.",
        dashboard=f"Choose one: {in_quotes(likely)}.",
    )


def _flags_only_attacks(columns: LabelColumns, named: list[str]) -> bool:
    """In a file of attacks the flag has one value, and nothing can nest in it."""
    classes = [columns.classes(name) for name in named]
    return all(own and len(own.names) == 1 and not called_benign(own.names) for own in classes)


def likely_labels(columns: LabelColumns) -> list[str]:
    """Columns of a few values, the likeliest first: benign among them, telling names, text."""
    few = [
        name
        for name in reversed(columns.names)
        if name not in columns.context
        and not columns.is_measured(name)
        and 1 < columns.count(name) <= (MAX_CLASSES if columns.is_text(name) else FEW_VALUES)
    ]
    return sorted(
        few,
        key=lambda name: (
            not columns.names_benign(name),
            not (vocabulary.hints_at_a_label(name) or vocabulary.names_a_label(name)),
            not columns.is_text(name),
        ),
    )


def named_as_label(columns: LabelColumns) -> list[str]:
    def is_named(name: str) -> bool:
        if words(name)[-1:] in (["label"], ["class"]) and not columns.is_measured(name):
            return True
        is_aside = vocabulary.names_a_detector(name) or vocabulary.has_word(name, "about_a_class")
        says_so = vocabulary.names_a_label(name) or vocabulary.may_name_a_label(name)
        if not says_so:  # `flow_label` is one, unless it holds IPv6's
            return words(name)[-1:] == ["label"] and columns.names_benign(name)
        is_plain = vocabulary.is_plain_label_name(name)
        return (holds_label_word(name) or is_plain) and ("label" in words(name) or not is_aside)

    return _narrowed(
        list(filter(is_named, columns.names)),
        columns.classes,
        holds_label_word,
        lambda name: not vocabulary.names_an_opinion(name),
        lambda name: columns.count(name) > 1,
    )


def _finest(columns: LabelColumns, named: list[str]) -> tuple[str, str]:
    unnamed = [
        name
        for name in columns.names
        if name not in named
        and not vocabulary.context_by_name(name)
        and not vocabulary.names_an_opinion(name)
        and not vocabulary.has_word(name, "about_a_class")
        and (name not in columns.context or columns.names_benign(name))
        and any(is_detailed_form(columns, name, coarse) for coarse in named)
    ]
    rivals = [name for name in columns.names if name in (*named, *unnamed)]
    finest = [name for name in rivals if not any(columns.refines(o, name) for o in rivals)]
    if usual := _usual(columns, named):
        finest = [name for name in finest if name == usual or columns.refines(name, usual)]
    # A subcategory that does not give the category only qualifies it, as `Attack Tool` does.
    if not any(columns.share_names(name, finest[0]) for name in finest[1:]):
        finest = _narrowed(
            finest,
            lambda name: not compact(name).startswith("sub"),
            vocabulary.is_plain_label_name,
        )
    if len(finest) != 1:
        raise UnclearLabel(
            f"{columns.table.name} has several columns that could be the label.",
            rivals,
            command=f"Choose one with --label: {in_quotes(rivals)}.",
            dashboard=f"Choose one: {in_quotes(rivals)}.",
        )
    if coarse := [name for name in rivals if columns.refines(finest[0], name)]:
        return finest[0], f"the detailed form of {in_quotes(coarse)}"
    return finest[0], "its name says that it is the label"


def _usual(columns: LabelColumns, named: list[str]) -> str | None:
    """The column called `label`; or `class`, unless another holds the same classes."""
    by_key = {compact(name): name for name in reversed(named)}
    if "label" in by_key or "class" not in by_key:
        return by_key.get("label")
    others = (name for name in named if name != by_key["class"])
    return None if any(columns.share_names(n, by_key["class"]) for n in others) else by_key["class"]


def _narrowed(names: list[str], *tests: Callable[[str], object]) -> list[str]:
    """Those that pass each test in turn. A test that none passes is skipped."""
    for is_likelier in tests:
        names = list(filter(is_likelier, names)) or names
    return names
