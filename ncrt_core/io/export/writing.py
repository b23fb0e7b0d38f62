"""Writing a table's files again, with a patch applied."""

import zipfile
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from pathlib import Path, PurePosixPath
from typing import IO

import numpy as np
import pandas as pd
import pyarrow as pa

from ncrt_core.io.archives import Member, compressing, other_entries, tables_in
from ncrt_core.io.atomic import atomic_folder, atomic_write
from ncrt_core.io.cells import column_of
from ncrt_core.io.columns import patched, stack, with_cells
from ncrt_core.io.document import NewCells, Patch
from ncrt_core.io.export.outputs import (
    ExportOptions,
    OutputFile,
    OutputTable,
    export_paths,
    plan_outputs,
    refuse_sources,
)
from ncrt_core.io.formats import WRITERS, open_document
from ncrt_core.io.signatures import table_suffix, without_compression
from ncrt_core.io.sources import source_bytes
from ncrt_core.io.table import Part, Table


@contextmanager
def drafted_export(
    table: Table, patch: Patch, dest: Path | str, options: ExportOptions, protected: Sequence[Path]
) -> Iterator[list[Path]]:
    """Writes every file as a draft, and puts them in place only if the block succeeds."""
    outputs, paths = plan_outputs(table, options), export_paths(table, options, dest)
    refuse_sources(paths, [*(source.path for source in table.sources), *protected])
    writer = _Writer(table, patch)
    with ExitStack() as pending:
        drafts = paths
        if len(paths) > 1 and not Path(dest).exists():  # a new folder appears all at once
            folder = pending.enter_context(atomic_folder(Path(dest)))
            drafts = [folder / output.name for output in outputs]
        for output, path in zip(outputs, drafts, strict=True):
            with pending.enter_context(atomic_write(path)).open("wb") as file:
                writer.write(output, path.name, file)
        yield paths


class _Writer:
    """Writes outputs in order, with one source in memory at a time."""

    def __init__(self, table: Table, patch: Patch) -> None:
        self.table, self.patch = table, patch
        self.members: Iterator[Member] = (
            member
            for source in table.sources
            for member in tables_in(source.name, source_bytes(source))
        )

    def write(self, output: OutputFile, name: str, file: IO[bytes]) -> None:
        with compressing(file, name) as out:
            if table_suffix(name) == ".zip":
                self._write_zip(output, out)
            else:
                self._write_table(output.tables[0], out)

    def _write_zip(self, output: OutputFile, out: IO[bytes]) -> None:
        is_repeat = output.zip_source is not None
        with zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED) as archive:
            for table in output.tables:
                name = (
                    table.name if is_repeat else without_compression(PurePosixPath(table.name).name)
                )
                with (
                    archive.open(name, "w", force_zip64=True) as entry,
                    compressing(entry, name) as inner,
                ):
                    self._write_table(table, inner)
            if output.zip_source is not None:
                source = self.table.sources[output.zip_source]
                for info, content in other_entries(source.name, source_bytes(source)):
                    archive.writestr(info, content)

    def _write_table(self, table: OutputTable, out: IO[bytes]) -> None:
        if not table.is_copy:
            rows = [self._typed_rows(part) for part in table.parts] or [self._frame_rows()]
            WRITERS[table.format](self._added_last(stack(rows)), out)
            return
        for part in table.parts:
            member, patch = next(self.members), _part_patch(self.table, self.patch, part)
            patch = replace(patch, opens=part is table.parts[0], closes=part is table.parts[-1])
            if patch.changes_nothing:
                out.write(member.content)
            else:
                open_document(member).rewrite(patch, out)

    def _typed_rows(self, part: Part) -> pa.Table:
        rows = open_document(next(self.members)).read().rows.select(list(part.columns.values()))
        patch = _part_patch(self.table, self.patch, part)
        return patched(rows, patch).rename_columns([*part.columns, *patch.added])

    def _frame_rows(self) -> pa.Table:
        frame = self.table.frame
        return patched(pa.table({name: column_of(frame[name]) for name in frame}), self.patch)

    def _added_last(self, rows: pa.Table) -> pa.Table:
        return rows.select(sorted(rows.column_names, key=self.patch.added.__contains__))


def _part_patch(table: Table, patch: Patch, part: Part) -> Patch:
    span = part.rows
    cells, added = {}, {}
    for name, new in patch.cells.items():
        first, last = np.searchsorted(new.rows, (span.start, span.stop))
        own = NewCells(new.rows[first:last] - span.start, new.values[first:last])
        if first == last:
            continue
        if name in part.columns:
            examples = _examples(table.frame[name].iloc[span], own)
            cells[part.columns[name]] = replace(own, examples=examples)
        else:  # a file without labels gains the column
            empty = pa.chunked_array([pa.nulls(span.stop - span.start)])
            added[name] = with_cells(empty, own).combine_chunks()
    added |= {name: column[span] for name, column in patch.added.items()}
    return Patch(patch.keep[span], cells, added)


def _examples(column: pd.Series, new: NewCells) -> dict[object, int]:
    """Text files spell one number or boolean in many ways: 1, 1.0, +1, TRUE."""
    if not pd.api.types.is_numeric_dtype(column):
        return {}
    firsts = column.reset_index(drop=True).dropna().drop_duplicates()
    wanted = set(new.values)
    return {
        value: row
        for row, value in zip(firsts.index, firsts.tolist(), strict=True)
        if value in wanted
    }
