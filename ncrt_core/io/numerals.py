"""Numbers as people and spreadsheets write them."""

import re
from collections.abc import Iterable

import pyarrow as pa
import pyarrow.compute as pc

from ncrt_core.io.cells import PLACEHOLDERS, fold, is_text
from ncrt_core.io.limits import MAX_CLASSES

CODE = re.compile(r"0\d+|\d{19,}")  # digits that would not survive as a number
_NO_NUMBER = pa.array(sorted(PLACEHOLDERS | {"none", "-nan"}))
_PLAIN = r"[+-]?(?:(?:\d+\.?\d*|\.\d+)(?:e[+-]?\d+)?|inf|infinity)"
_HEX = r"0x[0-9a-f]{1,15}"
_EXPONENTS = {"[kK]": 3, "M": 6, "G": 9, "T": 12}  # a small m may be minutes or thousandths
_SCALED = r"^\d{1,4}([.,]\d\d?)? ?[kKMGT]$"
_MANY = 10  # distinct values, which a column of names such as 4G does not have
_LOOKS_NUMERIC = re.compile(rf"{_PLAIN}|{_HEX}|[+-]?\d[\d.,' ]*(e[+-]?\d+)?|\d+[.,]\d\d? ?[kmgt]")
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
    """For a column's distinct texts: their numbers, and which are not even placeholders."""
    trimmed = pc.utf8_trim_whitespace(pc.utf8_normalize(texts, "NFKC"))
    clean = pc.utf8_lower(trimmed)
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
    if (scaled := _scaled_numbers(trimmed, len(numbers) - numbers.null_count)) is not None:
        whole, numbers = pc.coalesce(whole, scaled.cast(pa.int64())), pc.coalesce(numbers, scaled)
    if whole.null_count == numbers.null_count:
        numbers = whole
    return numbers, pc.and_not(numbers.is_null(), is_missing)


def _scaled_numbers(texts: pa.Array, plain: int) -> pa.Array | None:
    """nfdump's 2.1 M, beside so many `plain` numbers. None where such texts may be names."""
    is_scaled = pc.match_substring_regex(texts, _SCALED)
    if not (count := is_scaled.true_count):
        return None
    scaled = pc.replace_substring(pc.if_else(is_scaled, texts, None), ",", ".")
    has_fractions = pc.all(pc.match_substring(scaled, ".")).as_py()  # nfdump always prints one
    if not ((plain or count >= _MANY) if has_fractions else plain >= max(count, _MANY)):
        return None
    for letter, exponent in _EXPONENTS.items():
        scaled = pc.replace_substring_regex(scaled, f" ?{letter}$", f"e{exponent}")
    return scaled.cast(pa.float64())


def may_hold_codes(numbers: pa.ChunkedArray) -> bool:
    """Whether these are few enough to be classes, and have fractions whose zeros may matter."""
    if not pa.types.is_floating(numbers.type):
        return False
    for cells in (numbers[: 10 * MAX_CLASSES], numbers):  # the start rules most columns out
        if len(values := cells.unique()) > MAX_CLASSES:
            return False
    return bool(pc.any(pc.not_equal(values, pc.floor(values))).as_py())


def differ_only_as_text(texts: pa.Array, decimal: str) -> bool:
    """Whether some are codes such as 1059.1 and 1059.10. Unlike those, 1 and 1.0 are one number."""
    texts = pc.utf8_trim_whitespace(texts).unique()
    fractions = texts.filter(pc.match_substring_regex(texts, rf"^[+-]?\d*[{decimal}]\d*[1-9]0*$"))
    return len(pc.utf8_rtrim(fractions, "0").unique()) < len(fractions)


def has_scaled_numbers(texts: pa.ChunkedArray) -> bool:
    trimmed = pc.utf8_trim_whitespace(texts.unique())
    return bool(pc.match_substring_regex(trimmed, _SCALED).true_count)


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
            are_codes = may_hold_codes(pa.chunked_array([numbers]))
            if are_codes and differ_only_as_text(texts, mark):
                return column
            return pa.chunked_array([numbers.take(coded.indices)])
    return column
