"""Reading traffic tables, and writing them back."""

from ncrt_core.tables.atomic import atomic_write
from ncrt_core.tables.edits import Edits, ExportOptions, check_label, suggests_merge
from ncrt_core.tables.export import Exported, write_export
from ncrt_core.tables.label_columns import UnclearLabel
from ncrt_core.tables.labelling import OneClass, label_table
from ncrt_core.tables.likeness import features_like
from ncrt_core.tables.model import (
    Choices,
    Column,
    Families,
    Grouping,
    LabelledTable,
    Labels,
    Part,
    Role,
    Source,
    Table,
)
from ncrt_core.tables.outputs import export_names
from ncrt_core.tables.reading import read_table, table_from_frame
from ncrt_core.tables.second_labels import Question, open_questions
from ncrt_core.tables.sheets import sheet_bytes, write_sheet
from ncrt_core.tables.signatures import is_table_name
from ncrt_core.tables.sources import find_sources
from ncrt_core.tables.twins import Twins, find_twins, held_out_twins

__all__ = [
    "Choices",
    "Column",
    "Edits",
    "ExportOptions",
    "Exported",
    "Families",
    "Grouping",
    "LabelledTable",
    "Labels",
    "OneClass",
    "Part",
    "Question",
    "Role",
    "Source",
    "Table",
    "Twins",
    "UnclearLabel",
    "atomic_write",
    "check_label",
    "export_names",
    "features_like",
    "find_sources",
    "find_twins",
    "held_out_twins",
    "is_table_name",
    "label_table",
    "open_questions",
    "read_table",
    "sheet_bytes",
    "suggests_merge",
    "table_from_frame",
    "write_export",
    "write_sheet",
]
