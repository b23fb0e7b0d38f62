"""What the analyst says about how a table is read."""

from dataclasses import dataclass
from typing import Literal

Grouping = Literal["detailed", "family", "binary"]


@dataclass(frozen=True)
class Choices:
    """What the analyst said about a table; whatever is left out is worked out."""

    label: str | None = None
    ignore: tuple[str, ...] = ()  # columns to treat as context
    use: tuple[str, ...] = ()  # columns to treat as features
    holdout: tuple[str, ...] = ()  # each a file's name, or COLUMN=VALUE
    grouping: Grouping = "detailed"
    benign: str | None = None
    # The label column of a table that this one is judged against. It then needs no two classes.
    like_label: str | None = None
