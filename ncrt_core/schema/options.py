"""What the analyst says about how a table is read."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from ncrt_core.io.cells import fold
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
    benign: str | None = None
    # The label column of a table that this one is judged against. It then needs no two classes.
    like_label: str | None = None

    def updated(
        self,
        *,
        label: str | None = None,
        ignore: Names = (),
        use: Names = (),
        holdout: Names | None = None,
        grouping: Grouping | None = None,
        benign: str | None = None,
        like_label: str | None = None,
    ) -> "TableOptions":
        """With whatever is given laid over these. The latest word on a column's role counts."""
        ignore, use = _as_tuple(ignore), _as_tuple(use)
        named = {fold(name) for name in (*ignore, *use)}
        return TableOptions(
            label=self.label if label is None else str(label),
            ignore=(*(name for name in self.ignore if fold(name) not in named), *ignore),
            use=(*(name for name in self.use if fold(name) not in named), *use),
            holdout=self.holdout if holdout is None else tuple(map(readable, _as_tuple(holdout))),
            grouping=grouping or self.grouping,
            benign=self.benign if benign in (None, "") else benign,
            like_label=like_label or self.like_label,
        )


def _as_tuple(names: Names) -> tuple[str, ...]:
    return (names,) if isinstance(names, str) else tuple(map(str, names))
