"""An export's options, the files that it then consists of, and where each goes."""

import os
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path, PurePosixPath
from typing import Literal, TypeVar

from ncrt_core.arrays import IntVector
from ncrt_core.errors import InputError
from ncrt_core.io import signatures
from ncrt_core.io.partitions import partition_folders
from ncrt_core.io.table import Part, Table

_SUFFIXES = {"jsonl": ".jsonl", "zeek": ".log"}
# The formats that a suffix can stand for. Any other table's suffix, such as .txt, promises text.
_PROMISES = {
    ".csv": ("csv", "text"),
    ".arff": ("arff",),
    ".zip": (),
    **dict.fromkeys((".tsv", ".tab"), ("text", "zeek")),
    **dict.fromkeys((".jsonl", ".ndjson", ".json"), ("jsonl",)),
    **{suffix: (kind,) for suffix, kind in signatures.BINARY_FORMATS.items()},
}
_FORMAT_NAMES = {
    "csv": "CSV",
    "text": "delimited text",
    "zeek": "a Zeek log",
    "arff": "ARFF",
    "jsonl": "JSON Lines",
    "parquet": "Parquet",
    "xlsx": "an Excel workbook",
    "html": "HTML",
    "toml": "TOML",
}


@dataclass(frozen=True)
class ExportOptions:
    format: Literal["csv", "parquet", "xlsx"] | None = None  # None keeps each source's own
    merge: bool = False
    distinct: bool = False  # one of each set of rows with the same features and label
    drop_twins: bool = False  # no training rows whose features equal a held-out row's
    # For a second label column and a new class, the text of the cell.
    second_labels: Mapping[tuple[str, str], str] = field(default_factory=dict)


@dataclass(frozen=True)
class OutputTable:
    """One table that an export writes: a file, or a member of a zip."""

    name: str
    parts: tuple[Part, ...]  # none for a table that came as a DataFrame
    format: str
    is_copy: bool  # whether its parts' own text or schema is kept, not written afresh
    only: IntVector | None = None  # where a partition is split, which of its own rows go here

    @property
    def is_partition(self) -> bool:
        """Whether its folders' names hold some of its columns."""
        is_parquet = self.is_copy and self.format == "parquet"
        return is_parquet and bool(partition_folders(self.parts[0].path))


@dataclass(frozen=True)
class OutputFile:
    name: str
    tables: tuple[OutputTable, ...]
    zip_source: int | None = None  # the zip that it repeats

    @property
    def is_partition(self) -> bool:
        return self.zip_source is None and self.tables[0].is_partition


_Named = TypeVar("_Named", OutputFile, OutputTable)


def plan_outputs(table: Table, options: ExportOptions) -> list[OutputFile]:
    if not table.parts or (options.merge and len(table.parts) > 1):
        merged = _merged(table, options.format)
        return [OutputFile(merged.name, (merged,))]
    outputs = []
    for index, source in enumerate(table.sources):
        parts = [part for part in table.parts if part.source == index]
        tables = _distinct([_single(part, options.format) for part in parts])
        if parts[0].entry is None:
            outputs.append(OutputFile(tables[0].name, tuple(tables)))
        else:
            outputs.append(OutputFile(source.name, tuple(tables), index))
    return _distinct(outputs)


def export_paths(table: Table, options: ExportOptions, dest: Path | str) -> list[Path]:
    """`dest` is a folder if it is one, ends in a separator, or must take several files."""
    outputs, place = plan_outputs(table, options), Path(dest)
    is_folder = place.is_dir() or str(dest).endswith((os.sep, "/"))
    if len(outputs) == 1 and not is_folder:
        _check_file(outputs[0], place)
        return [place]
    if place.is_file() or (not is_folder and signatures.is_table_name(place.name)):
        raise InputError(
            f"{place} names a file, but this export has {len(outputs)} files. "
            "Give a folder, or merge them."
            if len(outputs) > 1
            else f"{place} is a file, not a folder. Choose another name."
        )
    return paths_inside(place, [output.name for output in outputs])


def paths_inside(place: Path, names: Sequence[str]) -> list[Path]:
    paths = [place / name for name in names]
    for path in paths:
        if not path.parent.resolve().is_relative_to(place.resolve()):
            raise InputError(f"{path} lies outside {place}. Export to another folder.")
    return paths


def refuse_sources(outputs: Sequence[Path], sources: Sequence[Path]) -> None:
    present = [source for source in sources if source.is_file()]
    for output in outputs:
        if output.exists() and any(map(output.samefile, present)):
            raise InputError(
                f"{output} is a source, which is never overwritten. Choose another name."
            )


def check_name(dest: Path, written: str, fix: str) -> None:
    """A name must not promise another kind of file than is written."""
    suffix = signatures.table_suffix(dest.name)
    is_text = written not in signatures.BINARY_FORMATS.values()
    fits = written in _PROMISES[suffix] if suffix in _PROMISES else is_text
    if suffix in signatures.TABLE_SUFFIXES and not fits:
        raise InputError(
            f"{dest.name} would hold {_FORMAT_NAMES[written]}, which its name hides.", command=fix
        )


def _check_file(output: OutputFile, dest: Path) -> None:
    suffix, table = signatures.table_suffix(dest.name), output.tables[0]
    if suffix == ".zip":
        return
    if len(output.tables) > 1:
        raise InputError(
            f"{output.name} holds {len(output.tables)} tables, so {dest.name} cannot take it. "
            "Give a name that ends in .zip, or merge them."
        )
    if suffix != signatures.table_suffix(table.name):
        wanted = {".csv": "csv", **signatures.BINARY_FORMATS}.get(suffix)
        convert = f", or add --format {wanted}" if wanted else ""
        check_name(dest, table.format, f"Name it like {PurePosixPath(table.name).name}{convert}.")


def _single(part: Part, wanted: str | None) -> OutputTable:
    name = part.path
    if wanted in (None, part.format):
        return OutputTable(name, (part,), part.format, is_copy=True)
    # The keys are columns now, and Spark would let a folder named key=value overrule them.
    keyed = partition_folders(name).values()
    name = "/".join(s.replace("=", "-") if s in keyed else s for s in name.split("/"))
    stem = signatures.without_compression(name)
    while (suffix := PurePosixPath(stem).suffix).lower() in signatures.TABLE_SUFFIXES:
        stem = stem.removesuffix(suffix)
    return OutputTable(f"{stem}.{wanted}", (part,), str(wanted), is_copy=False)


def _merged(table: Table, wanted: str | None) -> OutputTable:
    parts = table.parts
    formats, dialects = {part.format for part in parts}, {part.dialect for part in parts}
    own = formats.pop() if len(formats) == 1 else None
    if own and wanted in (None, own) and len(dialects) == 1 and None not in dialects:
        suffix = signatures.table_suffix(parts[0].name)
        return OutputTable(f"merged{_SUFFIXES.get(own, suffix)}", parts, own, is_copy=True)
    written = wanted or (own if own and own in signatures.BINARY_FORMATS.values() else "csv")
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
