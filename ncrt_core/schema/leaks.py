"""Columns that would give a label away without describing the traffic."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from ncrt_core.arrays import BoolVector
from ncrt_core.io.cells import as_numbers, is_numeric
from ncrt_core.io.names import compact, words
from ncrt_core.known_columns import KNOWN, pattern
from ncrt_core.schema import vocabulary
from ncrt_core.schema.flow_fields import FlowFields, Samples
from ncrt_core.schema.holdout import split_values
from ncrt_core.schema.published_names import published_names
from ncrt_core.schema.times import read_times
from ncrt_core.schema.value_kinds import (
    ADDRESS,
    ENOUGH_ROWS,
    ID,
    SAMPLE_ROWS,
    SOURCE_PORT,
    TIME,
    ColumnSample,
    sampled,
)

_PERIODS = {"month": 12, "day": 31, "day_of_week": 7, "hour": 24, "minute": 60, "second": 60}
_FEW_SCORES = 2  # with more columns between 0 and 1, they are rates, or the table was scaled
_SEPARATES = 0.9  # the area under a detector's ROC curve


def find_context(samples: Samples, fields: FlowFields) -> dict[str, str]:
    """Reasons, for the columns that say which row this is or what somebody made of it."""
    reasons = {name: _why_context(sample) for name, sample in samples.items()}
    reasons |= dict.fromkeys(_time_parts(samples, fields), "part of a time")
    reasons |= _renamed_last_column(samples)
    if fields.get("destination_port"):  # or else it may be that
        ports = [name for name, sample in samples.items() if sample.kind == SOURCE_PORT]
        reasons |= dict.fromkeys(ports, KNOWN.fields["source_port"].context)
    reasons |= {name: KNOWN.fields[meaning].context for meaning, name in fields.columns.items()}
    rest = [name for name, reason in reasons.items() if not reason]
    counters = [name for name in rest if samples[name].counts_rows and not fields.meaning_of(name)]
    if len(counters) + 1 < len(rest):  # or else, the label aside, they are all that there is
        reasons |= dict.fromkeys(counters, "a record counter")
    return {name: reason for name, reason in reasons.items() if reason}


def _why_context(sample: ColumnSample) -> str | None:
    if reason := vocabulary.context_by_name(sample.name):
        return reason
    if sample.kind in (TIME, ADDRESS, ID):
        return sample.kind
    if sample.is_unique and words(sample.name)[-1:] == ["id"]:
        return ID
    if pd.api.types.is_numeric_dtype(sample.cells):
        return None
    if split_values(sample.column):
        return "the split into training and test rows"
    if sample.holds_alerts:
        return vocabulary.DETECTOR
    if sample.holds_prose:
        return vocabulary.REMARK
    return "text that differs in almost every row" if sample.is_unique else None


def _time_parts(samples: Samples, fields: FlowFields) -> Iterator[str]:
    """Columns that repeat the start time's hour, day or the like, under any name."""
    start = fields.get("start")
    times = start and read_times(sampled(samples[start].column))
    if not times or times.values.count() < ENOUGH_ROWS:
        return
    clock = times.values.dt
    parts = [(as_numbers(getattr(clock, part)), period) for part, period in _PERIODS.items()]
    varied = [(part, period) for part, period in parts if np.nanstd(part) > 0]
    for name, sample in samples.items():
        if is_numeric(sample.column) and sample.cells.between(0, 60).all():
            values = as_numbers(sampled(sample.column))
            # Another time zone, or another first day of the week, shifts every value alike.
            for shift in ((values - part) % period for part, period in varied):
                known = shift[np.isfinite(shift)]
                if len(known) >= ENOUGH_ROWS and (known == known[0]).all():
                    yield name


def _renamed_last_column(samples: Samples) -> dict[str, str | None]:
    """NSL-KDD's difficulty, under the names that people give it in headers of their own."""
    own = published_names({name: sample.column for name, sample in samples.items()})
    return {
        own[usual]: vocabulary.context_by_name(usual)
        for tool in KNOWN.tools
        for usual, names in tool.optional_last.items()
        if usual in own and pattern(names).fullmatch(compact(own[usual]))
    }


def detector_scores(
    samples: Samples, fields: FlowFields, benign: BoolVector, attack: BoolVector
) -> list[str]:
    """Columns that look like a probability, name no measurement, and tell attack from benign."""
    shares = [
        name
        for name, sample in samples.items()
        if pd.api.types.is_float_dtype(sample.cells)
        and sample.cells.between(0, 1).all()
        and sample.cells.nunique() >= ENOUGH_ROWS
    ]
    sides = [
        rows[:: 1 + len(rows) // SAMPLE_ROWS] for rows in map(np.flatnonzero, (benign, attack))
    ]
    if len(shares) > _FEW_SCORES or min(map(len, sides)) < ENOUGH_ROWS:
        return []

    def separates(column: pd.Series) -> bool:
        ranks = pd.to_numeric(column.iloc[np.concatenate(sides)], errors="coerce").rank(pct=True)
        gap = ranks.iloc[len(sides[0]) :].mean() - ranks.iloc[: len(sides[0])].mean()
        return bool(0.5 + abs(gap) >= _SEPARATES)

    return [
        name
        for name in shares
        if not (vocabulary.names_a_measurement(name) or fields.meaning_of(name))
        and separates(samples[name].column)
    ]
