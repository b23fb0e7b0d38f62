"""A workbook as the zip of XML parts that it is. A part that needs no change is copied."""

import re
import zipfile
from collections.abc import Mapping
from typing import IO, Any

from lxml import etree
from openpyxl.packaging.relationship import get_dependents, get_rels_path
from openpyxl.utils.cell import column_index_from_string

from ncrt_core.io.archives import read_entry
from ncrt_core.io.formats.xlsx_references import DeletedRows
from ncrt_core.io.formats.xlsx_sheet import SheetEdit, SheetEditor, serialised

_BOOK, _TYPES = "xl/workbook.xml", "[Content_Types].xml"
_FORMULA_CELL = re.compile(rb"<(?:\w+:)?c\b([^>]*+)>\s*<(?:\w+:)?f\b")
_NO_VALUE = re.compile(rb"[^>]*+>(?:[^<]*+</[^>]*+>)??(?:<v ?/>|<v></v>)?</(?:\w+:)?c>")
_ON_A_SHEET = ("/table", "/comments", "/threadedComment", "/vmlDrawing")
_ON_NO_SHEET = ("chart+xml", "chartex+xml", "pivotCacheDefinition+xml")
_BEFORE_CALCULATION = ("{*}sheets", "{*}functionGroups", "{*}externalReferences", "{*}definedNames")


class Package:
    def __init__(self, name: str, archive: zipfile.ZipFile) -> None:
        self.name, self.archive = name, archive
        self._changed: dict[str, bytes | None] = {}  # None removes a part
        links = {link.Id: link for link in self._links(_BOOK)}
        self._sheets = {
            sheet.get("name"): links[link].target
            for sheet in self._root(_BOOK).iterfind("{*}sheets/{*}sheet")
            for link in sheet.xpath("@*[local-name() = 'id']")
            if link in links and links[link].Type.endswith("/worksheet")
            if links[link].target in archive.namelist()
        }

    def has_unsaved_formulas(self, title: str) -> bool:
        """Programs write formulas without their values, which only a spreadsheet works out."""
        xml = self._read(self._sheets[title])
        cells = _FORMULA_CELL.finditer(xml)
        return any(b'"str"' not in c[1] and _NO_VALUE.match(xml, c.end()) for c in cells)

    def last_formula_column(self, title: str) -> int:
        cells = _FORMULA_CELL.finditer(self._read(self._sheets[title]))
        letters = {found[1] for cell in cells if (found := re.search(rb'\br="([A-Z]+)', cell[1]))}
        return max((column_index_from_string(column.decode()) for column in letters), default=0)

    def change(self, edits: Mapping[str, SheetEdit], deleted: DeletedRows) -> None:
        has_formulas = lost_formulas = False
        for title, part in self._sheets.items():
            xml, edit = self._read(part), edits.get(title, SheetEdit())
            has_formulas = has_formulas or bool(_FORMULA_CELL.search(xml))
            # Another sheet is named before a "!".
            if edit.cells or (deleted and (title in edits or b"!" in xml)):
                editor = SheetEditor(title, edit, deleted)
                self._changed[part] = editor.rewritten(xml)
                lost_formulas |= editor.lost_formulas
        if deleted:
            self._move_references(deleted)
        if deleted or lost_formulas:
            self._remove_calculation_chain()
        if has_formulas:
            self._ask_for_recalculation()

    def write(self, out: IO[bytes]) -> None:
        with zipfile.ZipFile(out, "w") as copy:
            for entry in self.archive.infolist():
                if self._changed.get(entry.filename, b"") is not None:
                    info = zipfile.ZipInfo(entry.filename, entry.date_time)
                    copy.writestr(info, self._read(entry.filename), entry.compress_type)

    def _move_references(self, deleted: DeletedRows) -> None:
        owners = {_BOOK: ""}
        for listed in self._root(_TYPES):
            if listed.get("ContentType", "").endswith(_ON_NO_SHEET) and listed.get("PartName"):
                owners[listed.get("PartName").lstrip("/")] = ""
        for title, sheet in self._sheets.items():
            owners |= {x.target: title for x in self._links(sheet) if x.Type.endswith(_ON_A_SHEET)}
        for part in owners.keys() & self.archive.namelist():
            root = self._root(part)
            before = serialised(root)
            deleted.move_all(root, owners[part])
            if (after := serialised(root)) != before:
                self._changed[part] = after

    def _remove_calculation_chain(self) -> None:
        """Excel calls a file damaged if this names a cell with no formula, and makes it again."""
        for link in self._links(_BOOK):
            if link.Type.endswith("/calcChain"):
                self._changed[link.target] = None
                self._unlist(get_rels_path(_BOOK), "Id", link.Id)
                self._unlist(_TYPES, "PartName", f"/{link.target}")

    def _unlist(self, part: str, key: str, value: str) -> None:
        root = self._root(part)
        root[:] = [entry for entry in root if entry.get(key) != value]
        self._changed[part] = serialised(root)

    def _ask_for_recalculation(self) -> None:
        """The saved value of a formula that counts labels is out of date."""
        book = self._root(_BOOK)
        settings = book.find("{*}calcPr")
        if settings is None:
            settings = book.makeelement(book.tag.removesuffix("workbook") + "calcPr")
            next(book.iterchildren(*_BEFORE_CALCULATION, reversed=True)).addnext(settings)
        if settings.get("fullCalcOnLoad") not in ("1", "true"):
            settings.set("fullCalcOnLoad", "1")
            self._changed[_BOOK] = serialised(book)

    def _read(self, part: str) -> bytes:
        entry = self.archive.getinfo(part)
        return self._changed.get(part) or read_entry(self.name, self.archive, entry)

    def _root(self, part: str) -> Any:
        # Excel leaves tags open in the boxes of comments.
        parser = etree.XMLParser(resolve_entities=False, recover=part.endswith(".vml"))
        return etree.fromstring(self._read(part), parser)

    def _links(self, part: str) -> list[Any]:
        listing = get_rels_path(part)
        has_links = listing in self.archive.namelist()
        return list(get_dependents(self.archive, listing)) if has_links else []
