"""Which files an export consists of, and where each goes."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path, PurePosixPath
from typing import TypeVar

from ncrt_core.errors import InputError
from ncrt_core.tables.edits import ExportOptions
from ncrt_core.tables.model import LabelledTable, Part, Table
from ncrt_core.tables.signatures import (
    BINARY_FORMATS,
    TABLE_SUFFIXES,
    is_table_name,
    table_suffix,
    without_compression,
)

_SUFFIXES = {"jsonl": ".jsonl", "zeek": ".log"}


@dataclass(frozen=True)
class OutputTable:
    """One table that an export writes: a file, or a member of a zip."""

    name: str
    parts: tuple[Part, ...]  # none for a table that came as a DataFrame
    format: str
    is_copy: bool  # whether its parts' own text or schema is kept, not written afresh


@dataclass(frozen=True)
class Output:
    name: str
    tables: tuple[OutputTable, ...]
    zip_source: int | None = None  # the zip that it repeats


_Named = TypeVar("_Named", Output, OutputTable)


def export_names(data: LabelledTable, options: ExportOptions) -> tuple[str, ...]:
    return tuple(output.name for output in plan_outputs(data.table, options))


def plan_outputs(table: Table, options: ExportOptions) -> list[Output]:
    if not table.parts or (options.merge and len(table.parts) > 1):
        merged = _merged(table, options.format)
        return [Output(merged.name, (merged,))]
    outputs = []
    for index, source in enumerate(table.sources):
        parts = [part for part in table.parts if part.source == index]
        tables = _distinct([_single(part, options.format) for part in parts])
        if parts[0].entry is None:
            outputs.append(Output(tables[0].name, tuple(tables)))
        else:
            outputs.append(Output(source.name, tuple(tables), index))
    return _distinct(outputs)


def destinations(outputs: Sequence[Output], dest: Path, protected: Sequence[Path]) -> list[Path]:
    if len(outputs) == 1 and not dest.is_dir():
        _check_name(outputs[0], dest)
        paths = [dest]
    elif not dest.is_dir() and (dest.exists() or is_table_name(dest.name)):
        raise InputError(
            f"{dest} names a file, but this export has {len(outputs)} files. "
            "Give a folder, or merge them."
        )
    else:
        paths = [dest / output.name for output in outputs]
    for path in paths:
        if not path.parent.resolve().is_relative_to(dest.resolve()) and path != dest:
            raise InputError(f"{path} lies outside {dest}. Export to another folder.")
        if path.exists() and any(other.exists() and path.samefile(other) for other in protected):
            raise InputError(
                f"{path} is a source, which is never overwritten. Choose another name."
            )
    return paths


def _check_name(output: Output, dest: Path) -> None:
    """A name must not promise another kind of file than is written."""
    suffix = table_suffix(dest.name)
    if suffix == ".zip":
        return
    if len(output.tables) > 1:
        raise InputError(
            f"{output.name} holds {len(output.tables)} tables, so {dest.name} cannot take it. "
            "Give a name that ends in .zip, or merge them."
        )
    written = output.tables[0].format
    is_binary = written in BINARY_FORMATS.values()
    if suffix in TABLE_SUFFIXES and BINARY_FORMATS.get(suffix) != (written if is_binary else None):
        raise InputError(
            f"{dest.name} would hold {written if is_binary else 'text'}, which its name hides. "
            f"Choose another name, or add --format {BINARY_FORMATS.get(suffix, 'csv')}."
        )


def _single(part: Part, wanted: str | None) -> OutputTable:
    name = part.entry or part.name
    if wanted in (None, part.format):
        return OutputTable(name, (part,), part.format, is_copy=True)
    stem = without_compression(name)
    while (suffix := PurePosixPath(stem).suffix).lower() in TABLE_SUFFIXES:
        stem = stem.removesuffix(suffix)
    return OutputTable(f"{stem}.{wanted}", (part,), str(wanted), is_copy=False)


def _merged(table: Table, wanted: str | None) -> OutputTable:
    parts = table.parts
    formats, dialects = {part.format for part in parts}, {part.dialect for part in parts}
    own = formats.pop() if len(formats) == 1 else None
    if own and wanted in (None, own) and len(dialects) == 1 and None not in dialects:
        suffix = table_suffix(parts[0].name)
        return OutputTable(f"merged{_SUFFIXES.get(own, suffix)}", parts, own, is_copy=True)
    written = wanted or (own if own and own in BINARY_FORMATS.values() else "csv")
    return OutputTable(f"{'merged' if parts else 'table'}.{written}", parts, written, is_copy=False)


def _distinct(items: list[_Named]) -> list[_Named]:
    """Names that a change of format made equal are numbered."""
    taken, renamed = set(), []
    for item in items:
        name, copy = item.name, 1
        while name.casefold() in taken:
            copy += 1
            name = re.sub(r"(\.\w+)?$", rf"-{copy}\1", item.name, count=1)
        taken.add(name.casefold())
        renamed.append(replace(item, name=name))
    return renamed
