"""Numbers as people and spreadsheets write them."""

import re
from collections.abc import Iterable

import pyarrow as pa
import pyarrow.compute as pc

from ncrt_core.io.cells import PLACEHOLDERS, fold, is_text

CODE = re.compile(r"0\d+|\d{19,}")  # digits that would not survive as a number
_NO_NUMBER = pa.array(sorted(PLACEHOLDERS | {"none", "-nan"}))
_PLAIN = r"[+-]?(?:(?:\d+\.?\d*|\.\d+)(?:e[+-]?\d+)?|inf|infinity)"
_HEX = r"0x[0-9a-f]{1,15}"
_LOOKS_NUMERIC = re.compile(rf"{_PLAIN}|{_HEX}|[+-]?\d[\d.,' ]*(e[+-]?\d+)?")
_DECIMAL_COMMA = re.compile(r"-?(0,\d+|[\d. \xa0]+,(\d{1,2}|\d{4,})|\d{4,},\d+)([eE][+-]?\d+)?")
_DECIMAL_POINT = re.compile(r"-?(0\.\d+|[\d,]+\.(\d{1,2}|\d{4,})|\d{4,}\.\d+|\d+(,\d{3}){2,})")
_SAMPLE = 200


def looks_numeric(text: str) -> bool:
    return bool(_LOOKS_NUMERIC.fullmatch(fold(text).replace("−", "-")))


def decimal_mark(cells: Iterable[str]) -> str | None:
    """The mark that these cells use; None where none shows it, as 1,234 does not."""
    distinct = set(cells)
    commas = sum(bool(_DECIMAL_COMMA.fullmatch(cell)) for cell in distinct)
    points = sum(bool(_DECIMAL_POINT.fullmatch(cell)) for cell in distinct)
    return "," if commas > points else "." if points else None


def may_hold_numbers(texts: pa.Array | pa.ChunkedArray) -> bool:
    """A quick look at a sample, to spare columns of plain text the full parse."""
    present = texts.drop_null()
    sample = [present[row].as_py() for row in range(0, len(present), len(present) // _SAMPLE + 1)]
    written = [text for text in sample if fold(text) not in PLACEHOLDERS]
    return 2 * sum(map(looks_numeric, written)) >= len(written)


def parse_numbers(texts: pa.Array, decimal: str) -> tuple[pa.Array, pa.Array]:
    """Each text's number or null, and which texts are neither numbers nor placeholders."""
    clean = pc.utf8_lower(pc.utf8_trim_whitespace(pc.utf8_normalize(texts, "NFKC")))
    is_missing = pc.is_in(clean.fill_null(""), _NO_NUMBER)
    clean = pc.replace_substring(pc.replace_substring(clean, "−", "-"), "∞", "inf")
    separators = "[, ']" if decimal == "." else "[. ']"
    grouped = pc.match_substring_regex(
        clean, rf"^[+-]?[1-9]\d{{0,2}}({separators}\d{{3}})+([{decimal}]\d*)?$"
    )
    clean = pc.if_else(grouped, pc.replace_substring_regex(clean, separators, ""), clean)
    clean = pc.replace_substring(clean, decimal, ".")

    def only(pattern: str) -> pa.Array:
        return pc.if_else(pc.match_substring_regex(clean, f"^(?:{pattern})$"), clean, None)

    whole = pc.utf8_ltrim(only(rf"[+-]?\d{{1,18}}|{_HEX}"), "+").cast(pa.int64())
    numbers = pc.coalesce(only(_PLAIN).cast(pa.float64()), whole.cast(pa.float64(), safe=False))
    if whole.null_count == numbers.null_count:
        numbers = whole
    return numbers, pc.and_not(numbers.is_null(), is_missing)


def text_to_numbers(column: pa.ChunkedArray, decimal: str) -> pa.ChunkedArray:
    """Text as numbers where that loses nothing but placeholders; any other column as it is."""
    if not is_text(column.type) or not may_hold_numbers(column):
        return column
    coded = pc.dictionary_encode(column.cast(pa.large_string()).combine_chunks())
    texts = coded.dictionary
    if pc.any(pc.match_substring_regex(texts, f"^(?:{CODE.pattern})$")).as_py():
        return column
    for mark in (decimal, "." if decimal == "," else ","):
        numbers, bad = parse_numbers(texts, mark)
        if not bad.true_count and numbers.null_count < len(texts):
            return pa.chunked_array([numbers.take(coded.indices)])
    return column
