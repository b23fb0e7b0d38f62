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
from ncrt_core.io.cells import column_of, plain
from ncrt_core.io.columns import patched, stack, with_cells
from ncrt_core.io.document import NewCells, Patch
from ncrt_core.io.export.outputs import (
    ExportOptions,
    OutputFile,
    OutputTable,
    export_paths,
    paths_inside,
    plan_outputs,
    refuse_sources,
)
from ncrt_core.io.export.repartitioning import describes_files, left_over, repartitioned
from ncrt_core.io.formats import WRITERS, open_document
from ncrt_core.io.signatures import table_suffix, without_compression
from ncrt_core.io.sources import source_bytes
from ncrt_core.io.table import Part, Table


@contextmanager
def drafted_export(
    table: Table, patch: Patch, dest: Path | str, options: ExportOptions, protected: Sequence[Path]
) -> Iterator[list[Path]]:
    """Writes every file as a draft, and puts them in place only if the block succeeds."""
    planned, paths = plan_outputs(table, options), export_paths(table, options, dest)
    outputs, stale = repartitioned(planned, table, patch), []
    if paths != [Path(dest)]:
        paths = paths_inside(Path(dest), [output.name for output in outputs])
        stale = left_over(Path(dest), planned, table, paths)
    elif planned[0].zip_source is None or table_suffix(paths[0].name) != ".zip":
        outputs = [_without_folders(planned[0])]
    refuse_sources([*paths, *stale], [*(source.path for source in table.sources), *protected])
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
    for path in stale:
        path.unlink()


def _without_folders(output: OutputFile) -> OutputFile:
    """A partition that is written as a lone file gets its keys as columns."""
    table = output.tables[0]
    has_keys = table.is_partition and table.parts[0].keys
    return replace(output, tables=(replace(table, is_copy=False),)) if has_keys else output


class _Writer:
    """Writes outputs in order, with one source in memory at a time."""

    def __init__(self, table: Table, patch: Patch) -> None:
        self.table, self.patch = table, patch
        members = (
            member
            for source in table.sources
            for member in tables_in(source.name, source_bytes(source))
        )
        self.members = zip(table.parts, members, strict=False)
        self.latest: tuple[Part, Member] | None = None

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
                is_changed = not (self.patch.changes_nothing and output.tables[0].is_copy)
                for info, content in other_entries(source.name, source_bytes(source)):
                    if not (is_changed and describes_files(info.filename)):
                        archive.writestr(info, content)

    def _write_table(self, table: OutputTable, out: IO[bytes]) -> None:
        if not table.is_copy:
            rows = [self._typed_rows(part) for part in table.parts] or [self._frame_rows()]
            WRITERS[table.format](self._added_last(stack(rows)), out)
            return
        for part in table.parts:
            member, patch = self._member(part), _part_patch(self.table, self.patch, part)
            if table.only is not None:
                cells = {name: new for name, new in patch.cells.items() if name not in part.keys}
                patch = Patch(np.isin(np.arange(len(patch.keep)), table.only), cells, patch.added)
            patch = replace(patch, opens=part is table.parts[0], closes=part is table.parts[-1])
            if patch.changes_nothing:
                out.write(member.content)
            else:
                open_document(member).rewrite(patch, out)

    def _member(self, part: Part) -> Member:
        """A partition may be written to several files, or to none."""
        while not self.latest or self.latest[0] is not part:
            self.latest = next(self.members)
        return self.latest[1]

    def _typed_rows(self, part: Part) -> pa.Table:
        rows = open_document(self._member(part)).read().rows
        for name, own in part.columns.items():
            if own in part.keys:
                rows = rows.append_column(own, column_of(self.table.frame[name].iloc[part.rows]))
        rows = rows.select(list(part.columns.values()))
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
        own = new.within(span)
        if not own.values:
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
    """Text files spell one number, boolean or gap in many ways: 1, 1.0, +1, TRUE, ---."""
    if not pd.api.types.is_numeric_dtype(column):
        return {}
    firsts, wanted = column.reset_index(drop=True).drop_duplicates(), set(new.values)
    rows = dict(zip(map(plain, firsts.tolist()), firsts.index, strict=True))
    return {value: row for value, row in rows.items() if value in wanted}
