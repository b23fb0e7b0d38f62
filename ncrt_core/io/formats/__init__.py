"""The file formats, each told by its bytes."""

import re

from pyarrow.parquet import write_table

from ncrt_core.io.archives import Member
from ncrt_core.io.document import Document
from ncrt_core.io.formats.arff import ArffFile
from ncrt_core.io.formats.csv_file import CsvFile, write_csv
from ncrt_core.io.formats.jsonl import JsonLines
from ncrt_core.io.formats.lines import read_lines
from ncrt_core.io.formats.parquet import ParquetFile
from ncrt_core.io.formats.xlsx import Workbook, write_xlsx
from ncrt_core.io.formats.zeek import ZeekLog
from ncrt_core.io.signatures import PARQUET, ZIP_STARTS

READER_VERSION = 4  # goes up whenever some file comes to be read differently
WRITERS = {"csv": write_csv, "parquet": write_table, "xlsx": write_xlsx}
_PREAMBLE = re.compile(rb"(?:\s|%[^\r\n]*)*+")  # empty lines, and ARFF's comments


def open_document(member: Member) -> Document:
    if member.content.startswith(PARQUET):
        return ParquetFile(member.name, member.content)
    if member.content.startswith(ZIP_STARTS):
        return Workbook(member.name, member.content)
    lines = read_lines(member.name, member.content)
    preamble = _PREAMBLE.match(lines.text, lines.offsets[0])
    start = preamble.end() if preamble else 0
    for kind in (ZeekLog, ArffFile, JsonLines):
        if re.match(kind.START.encode(), lines.text[start : start + 4096]):
            return kind(lines)
    return CsvFile(lines)
