"""An export's options as keywords, and the memory of the last one."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from ncrt_core.io.export.outputs import ExportOptions
from ncrt_core.io.names import find_name
from ncrt_core.io.signatures import BINARY_FORMATS, table_suffix
from ncrt_core.schema.options import Names, as_tuple
from ncrt_core.session.export.checksums import WrittenFile
from ncrt_core.session.export.plan import ExportPlan, Extras


@dataclass(frozen=True, eq=False)
class Export:
    plan: ExportPlan
    options: Mapping[str, Any]
    files: list[WrittenFile]

    def is_of(self, plan: ExportPlan) -> bool:
        """Whether nothing has been decided since."""
        is_same = self.plan.session.decided.same_as(plan.session.decided)
        return is_same and np.array_equal(self.plan.written, plan.written)


def export_choices(
    *,
    format: str | None = None,
    merge: bool = False,
    distinct: bool = False,
    drop_twins: bool = False,
    leave_out: Names = (),
    annotate: bool = False,
    second_labels: Mapping[tuple[str, object], object] | None = None,
) -> tuple[ExportOptions, Extras]:
    kind: Any = format and find_name(
        format, ("csv", "parquet", "xlsx"), where="An export", kind="format"
    )
    words = tuple(
        find_name(word, ("unsure", "suspect", "none"), where="leave_out", kind="choice")
        for word in as_tuple(leave_out)
    )
    answers = {
        (name, str(label)): str(cell) for (name, label), cell in (second_labels or {}).items()
    }
    return ExportOptions(kind, merge, distinct, drop_twins, answers), Extras.also_leaving(
        words, annotate
    )


def format_named(dest: Path) -> str | None:
    """A DataFrame has no format of its own to keep."""
    suffix = table_suffix(dest.name)
    return "csv" if suffix == ".csv" else BINARY_FORMATS.get(suffix)
