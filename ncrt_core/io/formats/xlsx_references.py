"""Keeping a workbook's references on their cells when rows are deleted, as a spreadsheet does."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from lxml import etree

BROKEN = "#REF!"
_CELL, _QUOTED = r"\$?[A-Z]{1,3}\$?\d+", r"'(?:[^']|'')*+'"
_TOKEN = re.compile(
    rf"""(?<![\w.$])(?:(?P<sheet>{_QUOTED}|(?:\[\d+\])?[\w.]+(?::[\w.]+)?)!)?
    (?P<area>{_CELL}(?::{_CELL})?|\$?\d+:\$?\d+)(?![\w.(\[!])
    |"(?:[^"]|"")*+"|{_QUOTED}|\[(?:'.|[^\]])*+\]  # text and names, which only look like cells""",
    re.VERBOSE,
)
_FORMULAS = {
    *("f", "formula", "formula1", "formula2"),
    *("definedName", "calculatedColumnFormula", "totalsRowFormula"),
}
_NEVER_EMPTY = {
    *("mergeCells", "hyperlinks", "dataValidations", "conditionalFormattings"),
    *("ignoredErrors", "protectedRanges", "sparklines", "sparklineGroup", "sparklineGroups"),
}


class DeletedRows:
    def __init__(self, by_sheet: Mapping[str, Sequence[int]]) -> None:
        """Each sheet's rows are ascending, and numbered from 1."""
        self._rows = {title.casefold(): rows for title, rows in by_sheet.items() if rows}

    def __bool__(self) -> bool:
        return bool(self._rows)

    def span(self, sheet: str, first: int, last: int) -> tuple[int, int] | None:
        """Where those rows come to lie; None if none is left."""
        rows = self._rows.get(sheet.casefold(), ())
        first, last = first - bisect_left(rows, first), last - bisect_right(rows, last)
        return (first, last) if first <= last else None

    def area(self, sheet: str, area: str) -> str | None:
        """For a cell or a range, such as $A$2:B7."""
        rows = [int(digits) for digits in re.findall(r"\d+", area)]
        if not rows:
            return area
        span = self.span(sheet, min(rows), max(rows))
        ends = iter(span or ())
        return span and re.sub(r"\d+", lambda _: str(next(ends)), area)

    def formula(self, sheet: str, formula: str, *, is_rule: bool = False) -> str:
        """A rule covers a range but is written for its first row, whose place the next takes."""

        def moved(token: re.Match[str]) -> str:
            if not (area := token["area"]):
                return token[0]
            owner = _title(token["sheet"]) if token["sheet"] else sheet
            new = self.area(owner, area)
            if not new and is_rule and not re.search(r"\$\d", area):
                rows = self._rows[owner.casefold()]
                new = re.sub(r"\d+", lambda n: str(int(n[0]) - bisect_left(rows, int(n[0]))), area)
            return token[0].removesuffix(area) + (new or BROKEN)

        return _TOKEN.sub(moved, formula)

    def move_all(self, root: Any, sheet: str) -> None:
        """In one part of the workbook, which belongs to `sheet`: a chart, table, comments…"""
        for element in list(root.iter(etree.Element)):
            tag = _tag(element)
            if tag in _FORMULAS and element.text:
                element.text = self.formula(sheet, element.text, is_rule=True)
            elif tag == "sqref":
                element.text = self._areas(sheet, element.text, element.getparent())
            elif tag == "Row":  # of a comment's box, from 0
                row = int(element.text) + 1
                if span := self.span(sheet, row, row):
                    element.text = str(span[0] - 1)
                else:
                    _remove(element.getparent().getparent())
            if location := element.get("location"):
                element.set("location", self.formula(sheet, location))
            for key in {"ref", "sqref"}.intersection(element.attrib) if tag != "selection" else ():
                owner = element.get("sheet", sheet)
                element.set(key, self._areas(owner, element.get(key), element))

    def _areas(self, sheet: str, areas: str, holder: Any) -> str:
        """What lay only on deleted rows goes with them."""
        left = [new for area in areas.split() if (new := self.area(sheet, area))]
        if not left:
            _remove(holder)
        return " ".join(left) or areas


def own_cells(formula: str) -> Iterator[str]:
    """The cells and ranges that a formula names on its own sheet."""
    tokens = _TOKEN.finditer(formula)
    return (t["area"].replace("$", "") for t in tokens if t["area"] and not t["sheet"])


def _title(written: str) -> str:
    return written[1:-1].replace("''", "'") if written.startswith("'") else written


def _tag(element: Any) -> str:
    return etree.QName(element).localname


def _remove(element: Any) -> None:
    parent = element.getparent()
    if parent is None:
        return
    parent.remove(element)
    if "count" in parent.attrib:
        parent.set("count", str(len(parent)))
    if not len(parent) and _tag(parent) in _NEVER_EMPTY:
        _remove(parent)
