"""Where a changed column is a partition key, its rows move to the folder for their new value."""

import hashlib
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path, PurePosixPath
from typing import Any

import numpy as np

from ncrt_core.io.cells import fold
from ncrt_core.io.document import Patch
from ncrt_core.io.export.outputs import OutputFile, OutputTable
from ncrt_core.io.partitions import key_values, partition_folders, with_value
from ncrt_core.io.table import Part, Table

_FILE_SUMMARIES = ("_metadata", "_common_metadata")


def repartitioned(outputs: Sequence[OutputFile], table: Table, patch: Patch) -> list[OutputFile]:
    """Each partition as the rows that stay in it, and a file for each folder that others go to."""
    split, files = _Splitter(table, patch).split, []
    for output in outputs:
        if output.zip_source is None:
            files += [OutputFile(new.name, (new,)) for new in split(output.tables[0])]
        else:
            tables = tuple(new for old in output.tables for new in split(old))
            files.append(replace(output, tables=tables or output.tables))
    return files or list(outputs)


def left_over(
    folder: Path, planned: Sequence[OutputFile], table: Table, written: Sequence[Path]
) -> list[Path]:
    """Files from an earlier export of these partitions, whose rows would now be there twice."""
    partitions = [output for output in planned if output.is_partition]
    moved = {_moved_name(table, output.tables[0].parts[0]) for output in partitions}
    earlier = {folder / output.name for output in partitions}
    if moved:
        earlier.update(path for path in folder.rglob("moved-*.parquet") if path.name in moved)
    return [path for path in earlier.difference(written) if path.is_file()]


def describes_files(entry: str) -> bool:
    """Whether readers would trust this file's checksums or row counts over the Parquet files."""
    name = PurePosixPath(entry).name
    return name in _FILE_SUMMARIES or (name.startswith(".") and name.endswith(".crc"))


class _Splitter:
    def __init__(self, table: Table, patch: Patch) -> None:
        self.table, self.patch = table, patch
        # Writers escape differently, and one value should have one folder.
        paths = [part.path for part in table.parts]
        self.folders = {
            with_value(folder, values[key].as_py()): folder
            for path, values in zip(paths, key_values(paths), strict=True)
            for key, folder in partition_folders(path).items()
        }

    def split(self, output: OutputTable) -> Iterator[OutputTable]:
        if not output.is_partition:
            yield output
            return
        part = output.parts[0]
        moves: dict[int, dict[str, str]] = defaultdict(dict)
        for name, old in self._changed_keys(part).items():
            cells = self.patch.cells[name].within(part.rows)
            new = {v: self._folder(old, v) for v in set(cells.values)}
            for row, value in zip(cells.rows.tolist(), cells.values, strict=True):
                if new[value] != old:
                    moves[row][old] = new[value]
        stays = self.patch.keep[part.rows].copy()
        arrivals = defaultdict(list)
        steps = output.name.split("/")[:-1]
        for row in sorted(row for row in moves if stays[row]):
            arrivals["/".join(moves[row].get(step, step) for step in steps)].append(row)
            stays[row] = False
        if stays.any():
            yield replace(output, only=np.flatnonzero(stays))
        for folder, rows in arrivals.items():
            name = f"{folder}/{_moved_name(self.table, part)}"
            yield replace(output, name=name, only=np.array(rows))

    def _folder(self, old: str, value: Any) -> str:
        new = with_value(old, value)
        return self.folders.get(new, new)

    def _changed_keys(self, part: Part) -> dict[str, str]:
        """The part's folder for each column that the patch changes somewhere."""
        folders = {fold(key): folder for key, folder in partition_folders(part.path).items()}
        changed = (name for name in self.patch.cells if name in part.columns)
        return {name: folders[fold(name)] for name in changed if fold(name) in folders}


def _moved_name(table: Table, part: Part) -> str:
    """The same in every export of this part, and unlike the name of any other file."""
    origin = table.sources[part.source].checksum + part.path
    return f"moved-{hashlib.sha256(origin.encode()).hexdigest()[:16]}.parquet"
