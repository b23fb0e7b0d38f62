"""The file formats, each told by its bytes."""

from ncrt_core.tables.document import Document
from ncrt_core.tables.formats.csv_file import CsvFile, write_csv
from ncrt_core.tables.formats.lines import read_lines
from ncrt_core.tables.formats.parquet import ParquetFile, write_parquet
from ncrt_core.tables.packing import Member
from ncrt_core.tables.signatures import PARQUET

WRITERS = {"csv": write_csv, "parquet": write_parquet}


def open_document(member: Member) -> Document:
    if member.content.startswith(PARQUET):
        return ParquetFile(member.name, member.content)
    return CsvFile(read_lines(member.name, member.content))
