"""What every format can do: give its rows, and write itself again with some changed."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import IO, Any, Literal, Protocol

import numpy as np
import pyarrow as pa

from ncrt_core.arrays import BoolVector, IntVector
from ncrt_core.io.places import Gaps


@dataclass(frozen=True, eq=False)
class Contents:
    rows: pa.Table  # with trimmed, unique column names
    format: str  # "csv" only for commas under a header; other delimited text is "text"
    dialect: str | None = None  # equal for text files whose rows could stand in one file
    notes: tuple[str, ...] = ()
    gaps: Gaps = ()
    header: Literal["top", "stray", "none"] = "top"  # a stray one stands among the rows


@dataclass(frozen=True, eq=False)
class NewCells:
    """New values for some of one column's cells."""

    rows: IntVector  # ascending
    values: list[Any]  # text, numbers or booleans; None empties a cell
    examples: Mapping[Any, int] = field(default_factory=dict)  # a row that spells each value

    def within(self, span: slice) -> "NewCells":
        """Those in these rows, counted from the first of them."""
        first, last = np.searchsorted(self.rows, (span.start, span.stop))
        return NewCells(self.rows[first:last] - span.start, self.values[first:last])


@dataclass(frozen=True, eq=False)
class Patch:
    """All that an export changes in one file, in that file's own rows and column names."""

    keep: BoolVector
    cells: Mapping[str, NewCells]  # the label column comes first
    added: Mapping[str, pa.Array]
    opens: bool = True  # false where the rows continue a merged file
    closes: bool = True  # false where other rows follow them

    @property
    def is_whole_file(self) -> bool:
        return self.opens and self.closes

    @property
    def changes_nothing(self) -> bool:
        return self.is_whole_file and not self.cells and not self.added and bool(self.keep.all())


class Document(Protocol):
    def read(self) -> Contents: ...

    def rewrite(self, patch: Patch, out: IO[bytes]) -> None: ...
