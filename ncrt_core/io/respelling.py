"""What a cell's text can turn into when a spreadsheet opens a CSV file and saves it again."""

import math
import re
from functools import lru_cache

from ncrt_core.io.cells import PLACEHOLDERS, fold

# A spreadsheet writes these two words in its own language.
TRUTHS = {
    word: truth
    for truth, words in {
        True: "true wahr vrai verdadero verdadeiro vero waar sant sand tosi prawda pravda истина",
        False: "false falsch faux falso onwaar falskt falsk usann epätosi fałsz nepravda ложь",
    }.items()
    for word in words.split()
}
_CODE_PAGES = ("cp1252", "cp1250", "cp1251", "cp850", "latin_1", "mac_roman")
# What Excel, LibreOffice and Python make of a byte that the code page lacks.
_UNDEFINED = re.compile("[\x80-\x9f\uf180-\uf1ff\ufffd]")
_NUMBER = re.compile(r"[+-]?(\d+[.,]?\d*|[.,]\d+)(e[+-]?\d+)?")
_LIKE_A_DATE = re.compile(r"\d+([-/:.]\d+){1,5}")
_DATE = re.compile(r"\d+([-/:. ]+(\d+|[^\W\d]{2,5})){1,6}\.?|[^\W\d]{3}[- ]\d\d?")


def may_be(cell: str, text: str) -> bool:
    """Whether `cell` is `text`, as it was or as a spreadsheet has spelled it."""
    if _key(cell) in _spellings(text):
        return True
    cell, text = fold(cell), fold(text)
    if _NUMBER.fullmatch(cell) and _NUMBER.fullmatch(text):
        shown, meant = (float(number.replace(",", ".")) for number in (cell, text))
        return math.isclose(shown, meant, rel_tol=1e-5 if "e" in cell else 1e-14)
    if text in ("true", "false"):
        return TRUTHS.get(cell) == TRUTHS[text]
    if _DATE.fullmatch(cell) and _LIKE_A_DATE.fullmatch(text):
        return _shape(cell) != _shape(text)
    return not cell and text in {*PLACEHOLDERS, "none"}


@lru_cache(maxsize=4096)
def _spellings(text: str) -> frozenset[str]:
    """As it is, opened in the wrong code page, or saved in one that may lack its letters."""
    opened = (text.encode().decode(page, "replace") for page in _CODE_PAGES)
    saved = (text.encode(page, "replace").decode("cp1252", "replace") for page in _CODE_PAGES)
    return frozenset(map(_key, (text, *opened, *saved)))


def _key(text: str) -> str:
    """The apostrophe that guards a formula may be there or not."""
    return fold(_UNDEFINED.sub("?", text)).lstrip("'")


def _shape(date: str) -> str:
    return re.sub(r"[^\W\d]+", "a", re.sub(r"\d+", "0", date))
