"""What single cells mean: placeholders, spellings and types."""

import unicodedata
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

PLACEHOLDERS = frozenset(
    {"", "-", "--", "---", "–", "—", "?", "(empty)", "na", "n/a", "nan", "<na>", "null", "\\n"}
    | {"#n/a", "#div/0!", "#value!", "#num!", "#ref!", "#name?", "#null!"}
)


def fold(text: object) -> str:
    """The form in which spellings that differ only in case or outer spaces are equal."""
    return unicodedata.normalize("NFKC", str(text)).strip().casefold()


def is_text(kind: pa.DataType) -> bool:
    return bool(pa.types.is_string(kind) or pa.types.is_large_string(kind))


def is_number(kind: pa.DataType) -> bool:
    return bool(pa.types.is_integer(kind) or pa.types.is_floating(kind))


def value_type(column: pa.Array | pa.ChunkedArray) -> pa.DataType:
    return column.type.value_type if pa.types.is_dictionary(column.type) else column.type


def column_of(values: Sequence[Any] | pd.Series) -> pa.Array:
    """Values of one type as that type, and values of several as text."""
    try:
        column = pa.array(values, from_pandas=True)
    except (pa.ArrowException, OverflowError, TypeError, UnicodeError):
        return _texts(values)
    kind = value_type(column)
    return (
        _texts(values) if pa.types.is_nested(kind) or isinstance(kind, pa.ExtensionType) else column
    )


def as_text(column: pa.Array | pa.ChunkedArray) -> pa.Array | pa.ChunkedArray:
    try:
        return column.cast(pa.large_string())
    except pa.ArrowException:  # lists, records and raw bytes
        return _texts(column.to_pylist())


def _texts(values: Sequence[Any] | pd.Series) -> pa.Array:
    texts = [None if pd.isna(v) is True else str(v).encode(errors="replace") for v in values]
    return pa.array(texts, pa.large_string())


def plain(value: Any) -> Any:
    """A cell as Python's own text, number or boolean; None where it is empty."""
    if pd.isna(value) is True:
        return None
    return value.item() if hasattr(value, "item") else value


def is_numeric(column: pd.Series) -> bool:
    return pd.api.types.is_numeric_dtype(column) and not pd.api.types.is_bool_dtype(column)


def as_numbers(column: pd.Series) -> np.ndarray:
    return column.to_numpy(dtype=np.float64, na_value=np.nan)
