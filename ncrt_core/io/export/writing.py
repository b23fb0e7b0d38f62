"""Writing a table's files again, with the decided labels."""

import zipfile
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from pathlib import Path, PurePosixPath
from typing import IO

import pyarrow as pa

from ncrt_core.io.archives import Member, compressing, other_entries, tables_in
from ncrt_core.io.atomic import atomic_folder, atomic_write
from ncrt_core.io.cells import column_of
from ncrt_core.io.columns import patched, stack
from ncrt_core.io.document import Patch
from ncrt_core.io.export.options import ExportOptions
from ncrt_core.io.export.outputs import (
    Output,
    OutputTable,
    export_paths,
    plan_outputs,
    refuse_sources,
)
from ncrt_core.io.formats import WRITERS, open_document
from ncrt_core.io.signatures import table_suffix, without_compression
from ncrt_core.io.sources import source_bytes
from ncrt_core.io.table import Part
from ncrt_core.schema.edits.patches import part_patch, table_patch
from ncrt_core.schema.edits.relabelling import Edits
from ncrt_core.schema.labelled_table import LabelledTable

_AS_THEY_CAME = ExportOptions()


@dataclass(frozen=True)
class Exported:
    paths: tuple[Path, ...]
    rows: int  # written
    changed: int  # of those, how many have a new label


def write_export(
    data: LabelledTable,
    edits: Edits,
    dest: Path | str,
    options: ExportOptions = _AS_THEY_CAME,
    protected: Sequence[Path] = (),
) -> Exported:
    with drafted_export(data, edits, dest, options, protected) as exported:
        return exported


@contextmanager
def drafted_export(
    data: LabelledTable,
    edits: Edits,
    dest: Path | str,
    options: ExportOptions,
    protected: Sequence[Path],
) -> Iterator[Exported]:
    """Writes every file as a draft, and puts them in place only if the block succeeds."""
    outputs = plan_outputs(data.table, options)
    sources = [source.path for source in data.table.sources]
    paths = export_paths(data, options, dest)
    refuse_sources(paths, [*sources, *protected])
    patch = table_patch(data, edits, options)
    writer = _Writer(data, patch)
    with ExitStack() as pending:
        drafts = paths
        if len(paths) > 1 and not Path(dest).exists():  # a new folder appears all at once
            folder = pending.enter_context(atomic_folder(Path(dest)))
            drafts = [folder / output.name for output in outputs]
        for output, path in zip(outputs, drafts, strict=True):
            with pending.enter_context(atomic_write(path)).open("wb") as file:
                writer.write(output, path.name, file)
        changed = len(patch.cells[data.label].rows) if patch.cells else 0
        yield Exported(tuple(paths), int(patch.keep.sum()), changed)


class _Writer:
    """Writes outputs in order, with one source in memory at a time."""

    def __init__(self, data: LabelledTable, patch: Patch) -> None:
        self.data, self.patch = data, patch
        self.members: Iterator[Member] = (
            member
            for source in data.table.sources
            for member in tables_in(source.name, source_bytes(source))
        )

    def write(self, output: Output, name: str, file: IO[bytes]) -> None:
        with compressing(file, name) as out:
            if table_suffix(name) == ".zip":
                self._write_zip(output, out)
            else:
                self._write_table(output.tables[0], out)

    def _write_zip(self, output: Output, out: IO[bytes]) -> None:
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
                source = self.data.table.sources[output.zip_source]
                for info, content in other_entries(source.name, source_bytes(source)):
                    archive.writestr(info, content)

    def _write_table(self, table: OutputTable, out: IO[bytes]) -> None:
        if not table.is_copy:
            rows = [self._typed_rows(part) for part in table.parts] or [self._frame_rows()]
            WRITERS[table.format](self._added_last(stack(rows)), out)
            return
        for part in table.parts:
            member, patch = next(self.members), part_patch(self.data, self.patch, part)
            patch = replace(patch, opens=part is table.parts[0], closes=part is table.parts[-1])
            if patch.changes_nothing:
                out.write(member.content)
            else:
                open_document(member).rewrite(patch, out)

    def _typed_rows(self, part: Part) -> pa.Table:
        rows = open_document(next(self.members)).read().rows.select(list(part.columns.values()))
        patch = part_patch(self.data, self.patch, part)
        return patched(rows, patch).rename_columns([*part.columns, *patch.added])

    def _frame_rows(self) -> pa.Table:
        frame = self.data.table.frame
        return patched(pa.table({name: column_of(frame[name]) for name in frame}), self.patch)

    def _added_last(self, rows: pa.Table) -> pa.Table:
        return rows.select(sorted(rows.column_names, key=self.patch.added.__contains__))
