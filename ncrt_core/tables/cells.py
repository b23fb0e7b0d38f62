"""What single cells mean: placeholders, and numbers as people write them."""

import re
import unicodedata
from collections.abc import Sequence
from typing import Any

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

PLACEHOLDERS = frozenset(
    {"", "-", "--", "---", "–", "—", "?", "(empty)", "na", "n/a", "nan", "<na>", "null", "\\n"}
    | {"#n/a", "#div/0!", "#value!", "#num!", "#ref!", "#name?", "#null!"}
)
_NO_NUMBER = pa.array(sorted(PLACEHOLDERS | {"none", "-nan"}))
_PLAIN = r"[+-]?(?:(?:\d+\.?\d*|\.\d+)(?:e[+-]?\d+)?|inf|infinity)"
_HEX = r"0x[0-9a-f]{1,15}"
_LOOKS_NUMERIC = re.compile(rf"{_PLAIN}|{_HEX}|[+-]?\d[\d.,' ]*(e[+-]?\d+)?")
_SAMPLE = 200


def fold(text: object) -> str:
    """The form in which spellings that differ only in case or outer spaces are equal."""
    return unicodedata.normalize("NFKC", str(text)).strip().casefold()


def looks_numeric(text: str) -> bool:
    return bool(_LOOKS_NUMERIC.fullmatch(fold(text).replace("−", "-")))


def parse_numbers(texts: pa.Array, decimal: str = ".") -> tuple[pa.Array, pa.Array]:
    """Each text's number or null, and which texts are neither numbers nor placeholders."""
    clean = pc.utf8_lower(pc.utf8_trim_whitespace(pc.utf8_normalize(texts, "NFKC")))
    is_missing = pc.is_in(clean.fill_null(""), _NO_NUMBER)
    clean = pc.replace_substring(pc.replace_substring(clean, "−", "-"), "∞", "inf")
    marks = "[, ']" if decimal == "." else "[. ']"
    grouped = pc.match_substring_regex(
        clean, rf"^[+-]?[1-9]\d{{0,2}}({marks}\d{{3}})+([{decimal}]\d*)?$"
    )
    clean = pc.if_else(grouped, pc.replace_substring_regex(clean, marks, ""), clean)
    clean = pc.replace_substring(clean, decimal, ".")

    def only(pattern: str) -> pa.Array:
        return pc.if_else(pc.match_substring_regex(clean, f"^(?:{pattern})$"), clean, None)

    whole = pc.utf8_ltrim(only(rf"[+-]?\d{{1,18}}|{_HEX}"), "+").cast(pa.int64())
    numbers = pc.coalesce(only(_PLAIN).cast(pa.float64()), whole.cast(pa.float64(), safe=False))
    if whole.null_count == numbers.null_count:
        numbers = whole
    return numbers, pc.and_not(numbers.is_null(), is_missing)


def may_hold_numbers(texts: pa.Array | pa.ChunkedArray) -> bool:
    """A quick look at a sample, to spare columns of plain text the full parse."""
    present = texts.drop_null()
    sample = [present[row].as_py() for row in range(0, len(present), len(present) // _SAMPLE + 1)]
    written = [text for text in sample if fold(text) not in PLACEHOLDERS]
    return 2 * sum(map(looks_numeric, written)) >= len(written)


def is_text(kind: pa.DataType) -> bool:
    return bool(pa.types.is_string(kind) or pa.types.is_large_string(kind))


def is_number(kind: pa.DataType) -> bool:
    return bool(pa.types.is_integer(kind) or pa.types.is_floating(kind))


def column_of(values: Sequence[Any] | pd.Series) -> pa.Array:
    """Values of one type as that type, and values of several as text."""
    try:
        column = pa.array(values, from_pandas=True)
    except (pa.ArrowException, OverflowError, TypeError):
        column = None
    if column is not None and not pa.types.is_nested(column.type):
        return column
    texts = [None if pd.isna(value) is True else str(value) for value in values]
    return pa.array(texts, pa.large_string())


def as_text(column: pa.Array | pa.ChunkedArray) -> pa.Array | pa.ChunkedArray:
    try:
        return column.cast(pa.large_string())
    except pa.ArrowException:  # lists, records and raw bytes
        texts = [None if value is None else str(value) for value in column.to_pylist()]
        return pa.array(texts, pa.large_string())


def plain(value: Any) -> Any:
    """A cell as Python's own text, number or boolean; None where it is empty."""
    if pd.isna(value) is True:
        return None
    return value.item() if hasattr(value, "item") else value
