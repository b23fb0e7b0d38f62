"""What a column is, going by a sample of its values alone."""

import re
from functools import cached_property

import numpy as np
import pandas as pd
from pandas.api import types

from ncrt_core.io.cells import PLACEHOLDERS, as_numbers, fold, is_numeric
from ncrt_core.io.names import words
from ncrt_core.known_columns import KNOWN, pattern
from ncrt_core.schema.feature_values import MOSTLY, as_feature
from ncrt_core.schema.times import epoch_unit
from ncrt_core.schema.vocabulary import names_a_measurement

SAMPLE_ROWS = 1000
ENOUGH_ROWS = 20  # to tell anything from how a column's values vary
TIME, ADDRESS, ID, SOURCE_PORT = "a time", "an address", "a row or flow id", "a source port"

_TIME_WORDS = {"time", "date", "ts", "start", "end", "first", "last", "seen", "epoch", "at"}
_COUNTER_WORDS = {"count", "cnt", "flow", "packet", "pkt", "event"}
_FIRST_USER_PORT, _USUAL_RANDOM_PORT, _HIGH_PORT, _LAST_PORT = 1024, 20_000, 49_152, 65_535
# An alert, a rule of the usual sets, or a rule's generator, number and revision.
_ALERT = re.compile(r"(no[ _-]?)?alert(ed)?|(et|etpro|gpl|suricata) \S+ .*|\[?\d+:\d{3,}:\d+\]?.*")
_WORD = re.compile(r"[^\W\d_]{2,}[.,;:!?]?")


def sampled(column: pd.Series) -> pd.Series:
    """The same rows of any column of one table, in their order."""
    return column.iloc[:: len(column) // SAMPLE_ROWS + 1]


class ColumnSample:
    def __init__(self, name: str, column: pd.Series) -> None:
        self.name, self.column = name, column
        cells = sampled(column).dropna()
        if len(cells) < min(ENOUGH_ROWS, len(column)):  # a sparse column
            cells = sampled(column.dropna())
        self.cells = as_feature(name, cells)[0].dropna()

    @property
    def holds_numbers(self) -> bool:
        return self.cells.empty or is_numeric(self.cells)

    @cached_property
    def texts(self) -> list[str]:
        if types.is_numeric_dtype(self.cells):
            return []
        texts = (fold(cell)[:200] for cell in self.cells.tolist())
        return [text for text in texts if text not in PLACEHOLDERS]

    @cached_property
    def is_unique(self) -> bool:
        return len(self.cells) >= ENOUGH_ROWS and self.cells.nunique() > MOSTLY * len(self.cells)

    @cached_property
    def kind(self) -> str | None:
        """A key of `[values]` in `known_columns.toml`, or SOURCE_PORT."""
        cells = self.cells
        if types.is_datetime64_any_dtype(cells) or isinstance(cells.dtype, pd.PeriodDtype):
            return TIME
        if is_numeric(cells):
            if _TIME_WORDS.intersection(words(self.name)) and epoch_unit(cells):
                return TIME
            return SOURCE_PORT if self._holds_random_ports() else None
        counts = pd.Series(self.texts, dtype=object).value_counts().to_dict()
        for kind, cell in KNOWN.values.items():
            matches = sum(count for text, count in counts.items() if pattern(cell).fullmatch(text))
            if matches > MOSTLY * len(self.texts):
                return kind
        return None

    def _holds_random_ports(self) -> bool:
        """Replies bring some well-known ports, but most are high, varied and within 16 bits."""
        values = as_numbers(self.cells)
        if len(values) < ENOUGH_ROWS or not _HIGH_PORT < values.max() <= _LAST_PORT:
            return False
        high = values[values >= _FIRST_USER_PORT]
        return bool(
            values.min() >= 0
            and not (values % 1).any()
            and 2 * len(high) > len(values)
            and np.median(high) > _USUAL_RANDOM_PORT
            and 2 * len(np.unique(high)) > len(high)
            and not names_a_measurement(self.name)
        )

    @property
    def counts_rows(self) -> bool:
        """It rises down the table, though files may start it again; or it is a shuffled index."""
        if not is_numeric(self.cells) or len(self.cells) < ENOUGH_ROWS:
            return False
        values, own = as_numbers(self.cells), set(words(self.name))
        if not np.isfinite(values).all() or names_a_measurement(" ".join(own - _COUNTER_WORDS)):
            return False  # a table may be sorted by its bytes
        is_whole = not (values % 1).any()
        if (np.diff(values) > 0).mean() >= MOSTLY:
            return is_whole or bool(own & _TIME_WORDS)
        is_dense = is_whole and np.ptp(values) < len(self.column) / MOSTLY
        return bool(self.is_unique and is_dense and self.column.is_unique)

    @property
    def holds_alerts(self) -> bool:
        """Most rows may have some word for "nothing found", so the distinct values count."""
        distinct = set(self.texts)
        alerts = {text for text in distinct if _ALERT.fullmatch(text)}
        return "alert" in alerts or 2 * len(alerts) >= len(distinct) > 0

    @property
    def holds_prose(self) -> bool:
        """Most cells are several plain words: three, or two where most rows have none."""
        if not self.texts or names_a_measurement(self.name):
            return False
        is_sparse = 2 * len(self.texts) < len(sampled(self.column))
        return 2 * sum(_is_prose(text, 3 - is_sparse) for text in self.texts) > len(self.texts)


def _is_prose(text: str, least: int) -> bool:
    parts = text.split()
    if len(parts) < least:
        return False
    plain = sum(bool(_WORD.fullmatch(part)) for part in parts)
    return plain >= least and 2 * plain > len(parts)
