"""Between a row's position in a table and what it is stored as: its file, and its place there."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ncrt_core.arrays import IntVector

HIDDEN = -1  # the position of a row that has a place, but is not read
Gaps = tuple[tuple[int, int], ...]  # after how many rows how many places are passed over


@dataclass(frozen=True)
class Places:
    """Hidden sheets' rows, stray headers and summaries have places too, though they are not read.

    Stored decisions count them, and must keep to their own rows.
    """

    source_rows: tuple[int, ...]
    gaps: tuple[Gaps, ...]  # for each file

    def count(self, file: int) -> int:
        return self.source_rows[file] + sum(size for _, size in self.gaps[file])

    def of_rows(self, rows: IntVector) -> tuple[IntVector, IntVector]:
        """Each row's file and place."""
        starts = np.cumsum([0, *self.source_rows])
        files = np.searchsorted(starts, rows, side="right") - 1
        own = rows - starts[files]
        places = own.astype(np.int64)
        for file, gaps in enumerate(self.gaps):
            for after, size in gaps:
                places[(files == file) & (own >= after)] += size
        return files, places

    def rows_at(self, file: int, places: IntVector) -> IntVector:
        """The positions of one file's places, or HIDDEN."""
        own, is_hidden = places, np.zeros(len(places), dtype=bool)
        for after, size in self.gaps[file]:
            is_hidden |= (own >= after) & (own < after + size)
            own = np.where(own >= after, own - size, own)
        return np.where(is_hidden, HIDDEN, own + sum(self.source_rows[:file]))


def gaps_among(rows: IntVector | Sequence[int], unread: Sequence[int]) -> Gaps:
    """From the numbers of the lines that are rows, and of those that only have a place."""
    after, sizes = np.unique(np.searchsorted(rows, unread), return_counts=True)
    return tuple(zip(after.tolist(), sizes.tolist(), strict=True))


def joined_gaps(parts: Sequence[tuple[int, Gaps]]) -> Gaps:
    """A file's gaps, from the number of rows and the gaps of each table in it."""
    starts = np.cumsum([0, *(rows for rows, _ in parts)]).tolist()
    return tuple(
        (start + after, size)
        for start, (_, gaps) in zip(starts, parts, strict=False)
        for after, size in gaps
    )
