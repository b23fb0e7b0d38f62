"""JSON Lines, which is also Zeek's other form."""

import json
import re
from collections.abc import Iterator
from typing import IO, Any

import numpy as np
import pyarrow as pa

from ncrt_core.io.cells import column_of
from ncrt_core.io.columns import stack
from ncrt_core.io.document import Contents, Patch
from ncrt_core.io.formats.lines import BLANK, Lines
from ncrt_core.io.limits import check_columns
from ncrt_core.io.names import unique_names

_BATCH_ROWS = 20_000  # so that few rows are Python objects at once
_COMMENT = "(?://|#)"
_DECODER = json.JSONDecoder()
_KEY = re.compile(r'\s*[{,]\s*("(?:[^"\\]|\\.)*")\s*:\s*')


class JsonLines:
    START = rf"""({_COMMENT}.*\s+)*(\{{\s*["'}}]|\[\s*[{{\[])"""

    def __init__(self, lines: Lines) -> None:
        self.lines = lines
        self.rows = np.flatnonzero(~lines.starting(f"{BLANK}*$|{_COMMENT}"))

    def read(self) -> Contents:
        batches, keys = [], dict[str, None]()
        for start in range(0, len(self.rows), _BATCH_ROWS):
            records = [self._record(line) for line in self.rows[start : start + _BATCH_ROWS]]
            keys |= dict.fromkeys(key for record in records for key in record)
            check_columns(self.lines.name, len(keys))
            columns = {key: column_of([record.get(key) for record in records]) for key in keys}
            batches.append(pa.table(columns or {"": pa.nulls(len(records))}))
        rows = stack(batches)
        return Contents(rows.rename_columns(unique_names(rows.column_names)), "jsonl", "jsonl")

    def rewrite(self, patch: Patch, out: IO[bytes]) -> None:
        replaced: dict[int, str] = {}
        for name, cells in patch.cells.items():
            for line, value in zip(self.rows[cells.rows].tolist(), cells.values, strict=True):
                text = replaced.get(line) or self.lines[line]
                span = next((span for key, span in _members(text) if key == name), None)
                if span is None:  # Zeek leaves unset fields out
                    replaced[line] = _with_member(text, name, value)
                else:
                    old = text[slice(*span)]
                    replaced[line] = text[: span[0]] + _spelled(value, old) + text[span[1] :]
        for name, column in patch.added.items():
            for line, value in zip(self.rows.tolist(), column.to_pylist(), strict=True):
                replaced[line] = _with_member(replaced.get(line) or self.lines[line], name, value)
        self.lines.write(out, patch, self.rows, replaced)

    def _record(self, line: int) -> dict[str, Any]:
        try:
            record = json.loads(self.lines[line])
            if isinstance(record, dict):
                return dict(_flattened(record))
            cause = "it is not an object"
        except (ValueError, RecursionError) as error:
            cause = getattr(error, "msg", "it is too deep or too long").lower()
        raise self.lines.error(
            line,
            f"this is not JSON Lines ({cause}). Each line must be one whole object; "
            "jq -c '.[]' turns a JSON array into that.",
        )


def _flattened(record: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for key, value in record.items():
        if isinstance(value, dict):
            yield from _flattened(value, f"{prefix}{key}.")
        else:
            yield prefix + key, json.dumps(value) if isinstance(value, list) else value


def _members(text: str, start: int = 0, prefix: str = "") -> Iterator[tuple[str, tuple[int, int]]]:
    """Each column's name in one line, and where its value stands."""
    while key := _KEY.match(text, start):
        value, start = _DECODER.raw_decode(text, key.end())
        name = prefix + json.loads(key[1])
        if isinstance(value, dict):
            yield from _members(text, key.end(), f"{name}.")
        else:
            yield unique_names([name])[0], (key.end(), start)


def _with_member(text: str, name: str, value: Any) -> str:
    end = text.rindex("}")
    gap = " " if '": ' in text else ""
    comma = "" if text[:end].rstrip().endswith("{") else f",{gap}"
    return f"{text[:end]}{comma}{json.dumps(name)}:{gap}{_spelled(value)}{text[end:]}"


def _spelled(value: Any, old: str = "") -> str:
    return json.dumps(value, ensure_ascii="\\u" in old, default=str)
