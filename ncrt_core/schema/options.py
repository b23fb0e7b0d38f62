"""What the analyst says about how a table is read."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from numbers import Number
from typing import Literal, cast, get_args

from msgspec import UNSET, UnsetType

from ncrt_core.io.cells import fold
from ncrt_core.io.names import find_name
from ncrt_core.known_columns import KNOWN, Unit
from ncrt_core.os_names import readable

Grouping = Literal["detailed", "family", "binary"]
Names = str | Sequence[str]


@dataclass(frozen=True)
class TableOptions:
    """What the analyst said about a table; whatever is left out is worked out."""

    label: str | None = None
    ignore: tuple[str, ...] = ()  # columns to treat as context
    use: tuple[str, ...] = ()  # columns to treat as features
    holdout: tuple[str, ...] = ()  # each a file's name, or COLUMN=VALUE
    grouping: Grouping = "detailed"
    benign: str | tuple[str, ...] | None = None
    # The label column of a table that this one is judged against. It then needs no two classes.
    like_label: str | None = None
    # Meanings with their columns, or with "" for none. Unset, it stays out of experiments' ids.
    fields: tuple[tuple[str, str], ...] | UnsetType = UNSET
    opinion: tuple[str, ...] | UnsetType = UNSET  # the columns of a second opinion

    @property
    def benign_classes(self) -> tuple[str, ...]:
        return as_tuple(self.benign or ())

    def updated(
        self,
        *,
        label: str | None = None,
        ignore: Names = (),
        use: Names = (),
        holdout: Names | None = None,
        grouping: Grouping | None = None,
        benign: Names | None = None,
        like_label: str | None = None,
        fields: Mapping[str, str | None] | None = None,
        opinion: Names | None = None,
    ) -> "TableOptions":
        """With whatever is given laid over these. The latest word on a column's role counts."""
        ignore, use = as_tuple(ignore), as_tuple(use)
        classes = tuple(filter(None, as_tuple(() if benign is None else benign)))
        before = self.opinion or ()
        columns = before if opinion is None else tuple(filter(None, as_tuple(opinion)))
        # A former opinion would vouch for the labels no less than it did.
        kept = {fold(name) for name in (*ignore, *use, *columns)}
        ignore += tuple(name for name in before if fold(name) not in kept)
        named = {fold(name) for name in (*ignore, *use, *columns)}
        return TableOptions(
            label=self.label if label is None else str(label),
            ignore=(*(name for name in self.ignore if fold(name) not in named), *ignore),
            use=(*(name for name in self.use if fold(name) not in named), *use),
            holdout=self.holdout if holdout is None else tuple(map(readable, as_tuple(holdout))),
            grouping=grouping or self.grouping,
            benign=one_or_several(classes) or self.benign,
            like_label=like_label or self.like_label,
            fields=self._with_fields(fields or {}),
            opinion=columns or UNSET,
        )

    def _with_fields(
        self, given: Mapping[str, str | None]
    ) -> tuple[tuple[str, str], ...] | UnsetType:
        """A column that is given a new meaning loses its old one."""
        meanings = list(KNOWN.fields)
        new = {
            find_name(meaning, meanings, where="ncrt", kind="flow field"): str(column or "")
            for meaning, column in given.items()
        }
        taken = {fold(without_unit(column)[0]) for column in new.values() if column}
        kept = {
            m: name for m, name in self.fields or () if fold(without_unit(name)[0]) not in taken
        }
        return tuple(sorted((kept | new).items())) or UNSET


def without_unit(text: str) -> tuple[str, Unit | None]:
    """`dur:ms` is the column `dur`, in milliseconds."""
    name, _, unit = text.rpartition(":")
    return (name, cast(Unit, unit)) if name and unit in get_args(Unit) else (text, None)


def as_tuple(names: Names) -> tuple[str, ...]:
    """A lone class may be a number, as 0 is."""
    return (str(names),) if isinstance(names, str | Number) else tuple(map(str, names))


def one_or_several(classes: tuple[str, ...]) -> str | tuple[str, ...] | None:
    """As benign classes are stored: the ids of datasets and experiments follow from that form."""
    return classes[0] if len(classes) == 1 else classes or None
