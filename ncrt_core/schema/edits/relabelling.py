"""What an export is asked to change, and which labels a column can hold."""

import math
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from pandas.api import types

from ncrt_core.arrays import UNLABELLED, BoolVector, IntVector
from ncrt_core.errors import InputError
from ncrt_core.io.cells import fold
from ncrt_core.io.names import in_quotes
from ncrt_core.schema.labelled_table import LabelledTable
from ncrt_core.schema.labels import class_key, class_meant
from ncrt_core.schema.vocabulary import MEANS_NO_LABEL

_UNTYPED_FORMATS = ("csv", "text")


@dataclass(frozen=True, eq=False)
class Edits:
    rows: IntVector  # positions in the table
    labels: Sequence[str]  # for each of `rows`, one of `Labels.names` or a new name
    leave_out: BoolVector | None = None  # for each table row
    added: pd.DataFrame | None = None  # columns to append, with a row for each table row


@dataclass(frozen=True, eq=False)
class Relabelling:
    """The classes after some edits; those that are new follow the table's own."""

    names: tuple[str, ...]
    values: tuple[Any, ...]  # what a cell of each class holds
    codes: IntVector  # for each table row
    changed: BoolVector
    kept: BoolVector  # the rows that are not left out


def check_label(data: LabelledTable, text: str) -> str:
    """The name of the class, old or new, that a typed label means."""
    code = class_meant(text, data.labels)
    if code is not None:
        return data.labels.names[code]
    if fold(text) in MEANS_NO_LABEL:
        raise InputError(f'"{text.strip()}" means "no label". Type the name of a class.')
    return str(cell_value(data, data.label, text.strip()))


def cell_value(data: LabelledTable, name: str, text: str) -> Any:
    """Typed text as a value of that column's type."""
    if any(unicodedata.category(character) in ("Cc", "Cs", "Zl", "Zp") for character in text):
        raise InputError("A label cannot hold a line break or a control character. Remove it.")
    column = data.table.frame[name]
    present = column.dropna().iloc[:1000].tolist()
    kind = types.infer_dtype(present)
    if kind not in ("boolean", "integer", "floating", "mixed-integer-float"):
        return text
    if not text:
        return None
    if kind == "boolean" and fold(text) in ("true", "false"):
        return fold(text) == "true"
    number = pd.to_numeric(text, errors="coerce")
    if kind != "boolean" and math.isfinite(number):
        if kind != "integer":
            return float(number)
        if number == int(number) and abs(number) < 2**63:
            return int(number)
    parts = data.table.parts
    if parts and all(part.format in _UNTYPED_FORMATS for part in parts):
        return text
    holds = {"boolean": "true or false", "integer": "whole numbers"}.get(kind, "numbers")
    raise InputError(
        f'"{name}" holds only {holds}, so it cannot hold "{text}". '
        f"Use a value like {in_quotes(list(dict.fromkeys(present))[:3])}."
    )


def relabel(data: LabelledTable, edits: Edits) -> Relabelling:
    labels = data.labels
    names = list(labels.names)
    values = [data.unset_cells.get(n, value) for n, value in zip(names, labels.values, strict=True)]
    code_of = {class_key(name): code for code, name in enumerate(names)}
    picks, texts = pd.factorize(np.asarray(edits.labels, dtype=object))
    targets = []
    for text in texts:
        name = check_label(data, str(text))
        if class_key(name) not in code_of:
            code_of[class_key(name)] = len(names)
            names.append(name)
            values.append(cell_value(data, data.label, name))
        targets.append(code_of[class_key(name)])
    codes = labels.codes.astype(np.int64)
    codes[np.asarray(edits.rows, dtype=int)] = np.array(targets, dtype=int)[picks]
    kept = np.ones(len(codes), dtype=bool) if edits.leave_out is None else ~edits.leave_out
    return Relabelling(tuple(names), tuple(values), codes, codes != labels.codes, kept)


def suggests_merge(data: LabelledTable, edits: Edits) -> bool:
    """Whether one of several files held a single class, and would now hold another too."""
    if len(data.table.parts) < 2:
        return False
    after = relabel(data, edits)
    for part in data.table.parts:
        if part.columns.get(data.label) in part.keys:  # its rows move to their class's folder
            continue
        old = set(np.unique(data.labels.codes[part.rows])) - {UNLABELLED}
        new = set(np.unique(after.codes[part.rows][after.kept[part.rows]])) - {UNLABELLED}
        if len(old) == 1 and new - old:
            return True
    return False
