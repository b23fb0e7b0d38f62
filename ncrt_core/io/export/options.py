"""What an export is asked to write."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal


@dataclass(frozen=True)
class ExportOptions:
    format: Literal["csv", "parquet", "xlsx"] | None = None  # None keeps each source's own
    merge: bool = False
    distinct: bool = False  # one of each set of rows with the same features and label
    drop_twins: bool = False  # no training rows whose features equal a held-out row's
    # For a second label column and a new class, the text of the cell.
    second_labels: Mapping[tuple[str, str], str] = field(default_factory=dict)
