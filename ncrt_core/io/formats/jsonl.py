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
from ncrt_core.io.formats.json_line import (
    Member,
    as_list,
    find_member,
    keys_within,
    with_member,
    with_value,
)
from ncrt_core.io.formats.lines import BLANK, Lines
from ncrt_core.io.limits import check_columns
from ncrt_core.io.names import unique_names

_BATCH_ROWS = 20_000  # so that few rows are Python objects at once
_COMMENT = "(?://|#)"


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
            listed, single = self._example(name, r"\["), self._example(name, r"[^\[n\s]")
            example = listed or single or self._example(name, "null")
            for line, value in zip(self.rows[cells.rows].tolist(), cells.values, strict=True):
                text = replaced.get(line) or self.lines[line]
                if listed and (items := as_list(value)) is not None:
                    value = items
                elif listed and not single and value is not None:
                    value = [value]
                if old := find_member(text, name):
                    replaced[line] = with_value(text, old, value)
                else:  # Zeek and Suricata leave unset fields out
                    keys = example.keys if example else keys_within(text, name)
                    replaced[line] = with_member(text, keys, value)
        for name, column in patch.added.items():
            for line, value in zip(self.rows.tolist(), column.to_pylist(), strict=True):
                text, items = replaced.get(line) or self.lines[line], as_list(value)
                was_list = items is not None and json.dumps(items) == value
                keys = keys_within(text, name)
                replaced[line] = with_member(text, keys, items if was_list else value)
        self.lines.write(out, patch, self.rows, replaced)

    def _example(self, name: str, start: str) -> Member | None:
        """The column's first value that starts with this pattern."""
        key_end = re.split(r"[^A-Za-z0-9_]", name)[-1]  # other characters may be escaped
        likely = self.lines.holding(rf'{key_end} *"\s*:\s*{start}')
        for line in self.rows[likely[self.rows]].tolist():
            text = self.lines[line]
            if (member := find_member(text, name)) and re.match(start, text[member.start :]):
                return member
        return None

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
