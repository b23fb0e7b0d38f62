"""A large table's parsed columns on disk, which every process maps instead of parsing again.

They follow from the sources and from the version of the reader, so deleting them loses nothing.
"""

import os
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import msgspec
import pyarrow as pa

from ncrt_core.identifiers import fingerprint
from ncrt_core.io.atomic import atomic_write
from ncrt_core.io.formats import READER_VERSION
from ncrt_core.io.table import Part, Source, Table
from ncrt_core.workspace.datasets import files_fingerprint
from ncrt_core.workspace.store import Workspace

WORTH_KEEPING = 2_000_000  # cells; fewer are parsed in a moment


class _Outline(msgspec.Struct):
    source_rows: tuple[int, ...]
    parts: tuple[Part, ...]
    file_column: str | None
    notes: tuple[str, ...]


def _path(workspace: Workspace, sources: Sequence[Source]) -> Path:
    reading = fingerprint([source.name for source in sources], READER_VERSION)
    return workspace.folder / "columns" / f"{files_fingerprint(sources)}-{reading}.arrow"


def keep_columns(workspace: Workspace, table: Table) -> None:
    path = _path(workspace, table.sources)
    if table.frame.size < WORTH_KEEPING or path.exists():
        return
    outline = _Outline(table.source_rows, table.parts, table.file_column, table.notes)
    text = msgspec.json.encode(outline, enc_hook=lambda span: (span.start, span.stop))
    rows = pa.Table.from_pandas(table.frame, preserve_index=False)
    # In one batch, since only an unbroken column can be used where it lies.
    rows = rows.replace_schema_metadata({**rows.schema.metadata, b"ncrt": text}).combine_chunks()
    with (
        atomic_write(path) as draft,
        draft.open("wb") as out,
        pa.ipc.new_file(out, rows.schema) as file,
    ):
        file.write_table(rows)


def kept_columns(workspace: Workspace, sources: tuple[Source, ...]) -> Table | None:
    path = _path(workspace, sources)
    if not path.exists():
        return None
    rows = pa.ipc.open_file(pa.memory_map(os.fsencode(path))).read_all()
    outline = msgspec.json.decode(
        rows.schema.metadata[b"ncrt"], type=_Outline, dec_hook=lambda _, span: slice(*span)
    )
    table = Table(rows.to_pandas(split_blocks=True), sources)
    return replace(table, **msgspec.structs.asdict(outline))
