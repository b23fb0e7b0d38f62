"""Changing a sheet's XML a row at a time."""

import io
import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from typing import Any

from lxml import etree
from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE
from openpyxl.formula.translate import Translator
from openpyxl.utils.cell import column_index_from_string, get_column_letter, range_boundaries

from ncrt_core.errors import InputError
from ncrt_core.io.formats.xlsx_references import BROKEN, DeletedRows, own_cells

_MAX_TEXT = 32_767  # Excel's own limit
_EXACT_INTEGERS = 2**53
_SPACE = "{http://www.w3.org/XML/1998/namespace}space"


@dataclass(frozen=True, eq=False)
class SheetEdit:
    """Rows and columns are numbered from 1, as they are before any deletion."""

    cells: Mapping[int, Mapping[int, Any]] = field(default_factory=dict)  # by row, then column
    label: int | None = None  # the column that other changed cells follow from


class SheetEditor:
    def __init__(self, title: str, edit: SheetEdit, deleted: DeletedRows) -> None:
        self.title, self.edit, self.deleted = title, edit, deleted
        self.lost_formulas = False
        self._unshared: dict[str, Translator] = {}

    def rewritten(self, xml: bytes) -> bytes:
        rows, number = io.BytesIO(), 0
        parser = etree.iterparse(io.BytesIO(xml), tag="{*}row", resolve_entities=False)
        for _, row in parser:
            data = row.getparent()
            if not data.tag.endswith("sheetData"):
                continue
            number = int(float(row.get("r", number + 1)))
            if self._change_row(row, number):
                rows.write(_in_place(row))
            row.clear()
            del data[: data.index(row)]
        root = parser.root
        data = root.find("{*}sheetData")
        data.clear()
        self._widen(root)
        self.deleted.move_all(root, self.title)
        data.append(marker := etree.ProcessingInstruction("rows"))
        before, _, after = serialised(root).partition(etree.tostring(marker))
        return b"".join([before, rows.getbuffer(), after])

    def _change_row(self, row: Any, number: int) -> bool:
        """Whether the row stays."""
        new = self.edit.cells.get(number, {})
        if not new and not self.deleted and row.find("{*}c/{*}f") is None:
            return True
        cells = _cells(row)
        for column, cell in cells.items():
            if len(cell) and cell[0].tag.endswith("}f"):
                self._change_formula(cell, column, number)
        span = self.deleted.span(self.title, number, number)
        if not span:
            return False
        for column, value in new.items():
            if column not in cells:
                cells[column] = row.makeelement(row.tag.removesuffix("row") + "c", r="")
                row.insert(sum(other < column for other in cells), cells[column])
                row.attrib.pop("spans", None)
            _set(cells[column], value)
        row.set("r", str(span[0]))
        for column, cell in cells.items():
            cell.set("r", f"{get_column_letter(column)}{span[0]}")
        return True

    def _change_formula(self, cell: Any, column: int, number: int) -> None:
        formula, is_set = cell[0], column in self.edit.cells.get(number, ())
        if formula.get("t") == "shared":
            self._unshare(formula, f"{get_column_letter(column)}{number}")
        text, area = formula.text or "", formula.get("ref")
        if formula.get("t") == "array" and area and ":" in area:
            is_lost = self._sets_any_of(area)  # a part of an array cannot be changed
        else:
            is_lost = is_set and not self._follows_label(text, column, number)
        if self.deleted:
            formula.text = self.deleted.formula(self.title, text)
            if area:
                formula.set("ref", self.deleted.area(self.title, area) or area)
            # Its last value is worth more than the error that it would turn into.
            is_lost |= formula.text.count(BROKEN) > text.count(BROKEN) and bool(
                cell.findtext("{*}v")
            )
        if is_lost:
            cell.remove(formula)
            cell.attrib.pop("cm", None)
            self.lost_formulas = True

    def _unshare(self, formula: Any, address: str) -> None:
        """Only the first cell of a filled-down formula holds its text, which the others move."""
        group = formula.get("si")
        if formula.text and (self.deleted or self._sets_any_of(formula.get("ref", address))):
            self._unshared[group] = Translator(f"={formula.text}", address)
        if group in self._unshared:
            formula.text = self._unshared[group].translate_formula(address)[1:]
            for key in ("t", "ref", "si"):
                formula.attrib.pop(key, None)

    def _sets_any_of(self, area: str) -> bool:
        left, top, right, bottom = range_boundaries(area)
        return any(
            left <= column <= right
            for number in range(top, bottom + 1)
            for column in self.edit.cells.get(number, ())
        )

    def _follows_label(self, formula: str, column: int, number: int) -> bool:
        """Such a second label keeps its formula, and only its saved value changes."""
        label = self.edit.label
        if label is None or label == column:
            return False
        return f"{get_column_letter(label)}{number}" in own_cells(formula)

    def _widen(self, root: Any) -> None:
        """Some readers stop at the sheet's stated size."""
        size = root.find("{*}dimension")
        if size is not None and self.edit.cells:
            left, top, right, bottom = range_boundaries(size.get("ref"))
            widest = max(map(max, self.edit.cells.values()))
            if left and top and right < widest:
                first, last = get_column_letter(left), get_column_letter(widest)
                size.set("ref", f"{first}{top}:{last}{bottom}")


def serialised(root: Any) -> bytes:
    return etree.tostring(root, encoding="UTF-8", xml_declaration=True, standalone=True)


def storable(value: Any) -> Any:
    """What a sheet cannot hold as it is becomes text."""
    if isinstance(value, float) and math.isnan(value):
        return None
    if isinstance(value, float):
        fits = math.isfinite(value)
    elif isinstance(value, int):
        fits = abs(value) <= _EXACT_INTEGERS
    elif isinstance(value, datetime | time):
        fits = value.tzinfo is None
    else:
        fits = value is None or isinstance(value, date | timedelta | Decimal)
    if fits:
        return value
    text = ILLEGAL_CHARACTERS_RE.sub(lambda found: f"_x{ord(found[0]):04X}_", str(value))
    if len(text) > _MAX_TEXT:
        raise InputError(
            f"A cell is longer than a sheet's {_MAX_TEXT:,} characters. Export as CSV."
        )
    return text


def _cells(row: Any) -> dict[int, Any]:
    cells, column = {}, 0
    for cell in row.iterchildren("{*}c"):
        address = cell.get("r")
        column = column_index_from_string(address.rstrip("0123456789")) if address else column + 1
        cells[column] = cell
    return cells


def _set(cell: Any, value: Any) -> None:
    """The cell keeps its style, and text never becomes a formula."""
    value, space = storable(value), cell.tag.removesuffix("c")
    formulas = cell.findall("{*}f")
    cell[:] = formulas
    for key in ("t", "vm"):
        cell.attrib.pop(key, None)
    if value is None:
        return
    if isinstance(value, bool):
        cell.set("t", "b")
        etree.SubElement(cell, space + "v").text = str(int(value))
    elif isinstance(value, int | float | Decimal):
        etree.SubElement(cell, space + "v").text = str(value)
    elif formulas:
        cell.set("t", "str")
        etree.SubElement(cell, space + "v").text = str(value)
    else:
        cell.set("t", "inlineStr")
        inline = etree.SubElement(cell, space + "is")
        etree.SubElement(inline, space + "t", {_SPACE: "preserve"}).text = str(value)


def _in_place(row: Any) -> bytes:
    """Without the sheet's namespaces, which the library would declare again on every row."""
    xml: bytes = etree.tostring(row, encoding="UTF-8", with_tail=False)
    for prefix, name in row.getparent().nsmap.items():
        xml = xml.replace(f' xmlns{f":{prefix}" if prefix else ""}="{name}"'.encode(), b"", 1)
    return xml
