"""Which column is the source, the duration, the payload and so on. Any may be missing."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from ncrt_core.errors import InputError
from ncrt_core.io.cells import as_numbers
from ncrt_core.io.names import compact, find_column, words
from ncrt_core.known_columns import KNOWN, Tool, Unit, pattern
from ncrt_core.schema.feature_values import as_feature
from ncrt_core.schema.options import without_unit
from ncrt_core.schema.reverse_columns import reverse_pairs
from ncrt_core.schema.times import read_times
from ncrt_core.schema.value_kinds import ColumnSample, sampled
from ncrt_core.schema.vocabulary import context_by_name, hints_at_a_label, names_a_label

CHOSEN = "chosen by you"
UNITS: dict[Unit, str] = {
    "s": "seconds",
    "ms": "milliseconds",
    "us": "microseconds",
    "ns": "nanoseconds",
}
_LONGEST_SECONDS = 1e5  # about a day
_SOME_ROWS = 0.01

Samples = Mapping[str, ColumnSample]


@dataclass(frozen=True, eq=False)
class FlowFields:
    columns: Mapping[str, str]  # by meaning, for those it has
    reasons: Mapping[str, str]  # likewise
    duration_unit: Unit | None
    reverses: tuple[tuple[str, str], ...]  # the outward column of each pair comes first
    tool: Tool | None

    def get(self, meaning: str) -> str | None:
        assert meaning in KNOWN.fields
        return self.columns.get(meaning)

    def title(self, meaning: str) -> str:
        unit = self.duration_unit if meaning == "duration" else None
        return KNOWN.fields[meaning].title + (f", in {UNITS[unit]}" if unit else "")

    def meaning_of(self, column: str) -> str | None:
        return next((meaning for meaning, name in self.columns.items() if name == column), None)

    def among(self, names: Collection[str]) -> "FlowFields":
        columns = {meaning: name for meaning, name in self.columns.items() if name in names}
        reverses = tuple(pair for pair in self.reverses if all(name in names for name in pair))
        unit = self.duration_unit if "duration" in columns else None
        return replace(self, columns=columns, reverses=reverses, duration_unit=unit)


def find_flow_fields(
    samples: Samples, chosen: Sequence[tuple[str, str]], *, where: str
) -> FlowFields:
    """`chosen` has meanings with the analyst's columns for them, or "" for none."""
    tool = _tool_of(samples)
    columns, unit = _checked(samples, chosen, where)
    reasons = dict.fromkeys(columns, CHOSEN)
    for meaning, name, reason in _guesses(samples, tool):
        fits = samples[name].holds_numbers or not KNOWN.fields[meaning].numeric
        if fits and meaning not in columns and name not in columns.values():
            columns[meaning], reasons[meaning] = name, reason
    if (not tool or tool.payload_if_zero) and _bytes_are_payload(samples, columns):
        for way in ("out", "back"):
            is_guess = reasons.get(f"bytes_{way}", CHOSEN) != CHOSEN
            if is_guess and f"payload_{way}" not in columns:
                columns[f"payload_{way}"] = columns.pop(f"bytes_{way}")
                reasons[f"payload_{way}"] = "it can be 0, so it counts no headers"
        if reasons.get("bytes") != CHOSEN:
            columns.pop("bytes", None)
    columns = {meaning: columns[meaning] for meaning in KNOWN.fields if columns.get(meaning)}
    if "duration" in columns and not unit:
        unit = _unit_of(samples[columns["duration"]], tool)
    known = [
        (name, columns[reverse])
        for meaning, name in columns.items()
        if (reverse := KNOWN.fields[meaning].reverse) in columns
    ]
    return FlowFields(columns, reasons, unit, reverse_pairs(list(samples), known), tool)


def _tool_of(names: Collection[str]) -> Tool | None:
    keys = [compact(name) for name in names]
    for tool in KNOWN.tools:
        marks = (any(map(pattern(mark).fullmatch, keys)) for mark in tool.known_by)
        if all(marks) and (not tool.spelled or tool.spelled in names):
            return tool
    return None


def _guesses(samples: Samples, tool: Tool | None) -> Iterator[tuple[str, str, str]]:
    """Meanings, columns and reasons, the surest first."""
    by_key = {compact(name): name for name in reversed(list(samples))}
    reason = f"as in {tool.name}" if tool else "by its name"
    for meaning, names in tool.fields.items() if tool else ():
        yield from ((meaning, by_key[key], reason) for key in map(compact, names) if key in by_key)
    for meaning, known in KNOWN.fields.items():
        named = (name for name in samples if pattern(known.names).fullmatch(compact(name)))
        yield from ((meaning, name, reason) for name in named)
    unnamed = [
        name
        for name in samples
        if not (names_a_label(name) or hints_at_a_label(name) or context_by_name(name))
    ]
    for meaning, known in KNOWN.fields.items():
        alike = [name for name in unnamed if known.values and samples[name].kind == known.values]
        # One address may be either end's, and more than two may be routers'.
        if known.values != KNOWN.fields["source"].values or (len(alike) == 2 and not tool):
            yield from ((meaning, name, "by its values") for name in alike)


def _checked(
    samples: Samples, chosen: Sequence[tuple[str, str]], where: str
) -> tuple[dict[str, str], Unit | None]:
    columns, unit = dict.fromkeys((meaning for meaning, _ in chosen), ""), None
    for meaning, text in filter(lambda choice: choice[1], chosen):
        if meaning == "duration" and text not in samples:
            text, unit = without_unit(text)
        name, title = find_column(text, list(samples), where=where), KNOWN.fields[meaning].title
        if name in columns.values():
            raise InputError(f'"{name}" cannot be two flow fields. Choose one meaning for it.')
        if KNOWN.fields[meaning].numeric and not samples[name].holds_numbers:
            raise InputError(f'"{name}" does not hold numbers, so it cannot be “{title}”.')
        if meaning in ("start", "end") and not read_times(samples[name].cells):
            raise InputError(f'"{name}" does not hold times, so it cannot be “{title}”.')
        columns[meaning] = name
    return columns, unit


def _bytes_are_payload(samples: Samples, columns: dict[str, str]) -> bool:
    """A count that includes headers is never 0 where there was a packet."""

    def numbers(meaning: str) -> np.ndarray:
        cells = as_feature(columns[meaning], sampled(samples[columns[meaning]].column))[0]
        return as_numbers(pd.to_numeric(cells, errors="coerce"))

    for way in ("out", "back"):
        has_packets = bool(columns.get(f"packets_{way}"))
        if columns.get(f"bytes_{way}") and (has_packets or way == "out"):
            sent = numbers(f"packets_{way}") > 0 if has_packets else True
            counts = numbers(f"bytes_{way}")
            is_scaled = np.nanmax(counts, initial=0) <= 1 or (counts > np.floor(counts)).any()
            if not is_scaled and ((counts == 0) & sent).mean() >= _SOME_ROWS:
                return True
    return False


def _unit_of(duration: ColumnSample, tool: Tool | None) -> Unit:
    """What its name says, or its tool; failing those, seconds unless flows would last days."""
    last = words(duration.name)[-1:]
    for unit, word in UNITS.items():
        if last in ([unit], [word], [f"{unit}ec"], [word.removesuffix("econds")]):
            return unit
    if tool and tool.duration_unit:
        return tool.duration_unit
    cells = duration.cells.astype(float)
    return "us" if cells.quantile(0.95, interpolation="lower") > _LONGEST_SECONDS else "s"
