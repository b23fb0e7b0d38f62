import io
import zipfile

import numpy as np
import openpyxl
import pandas as pd
import pytest
from openpyxl.chart import BarChart, Reference
from openpyxl.comments import Comment
from openpyxl.drawing.image import Image
from openpyxl.formatting.rule import FormulaRule
from openpyxl.styles import Font
from openpyxl.workbook.defined_name import DefinedName
from openpyxl.worksheet.datavalidation import DataValidation
from openpyxl.worksheet.formula import ArrayFormula
from openpyxl.worksheet.table import Table
from PIL import Image as Picture

from ncrt_core.io.formats.xlsx_references import DeletedRows
from tests.helpers import opened
from tests.io.samples import FLOWS, edits, labels_of, save, sheets, write_export, zipped

FIRST = "xl/worksheets/sheet1.xml"
CHAIN = "http://schemas.openxmlformats.org/officeDocument/2006/relationships/calcChain"


def parts(content):
    archive = zipfile.ZipFile(io.BytesIO(content))
    return {name: archive.read(name) for name in archive.namelist()}


def saved(book, *replacements):
    """With what openpyxl cannot write, such as a formula's value, put into the XML."""
    book.save(out := io.BytesIO())
    members = parts(out.getvalue())
    for part, old, new in replacements:
        assert old.encode() in members[part]
        members[part] = members[part].replace(old.encode(), new.encode())
    return zipped(members)


def plain_book():
    return openpyxl.load_workbook(io.BytesIO(sheets({"Day 1": FLOWS})))


@pytest.fixture(scope="module")
def report():
    """Flows in A1:F7, whose last column is a filled-down formula, and a sheet that sums them up."""
    book = plain_book()
    flows, summary = book["Day 1"], book.create_sheet("Summary")
    flows["F1"], flows["E4"].font = "bits", Font(bold=True)
    for row in range(2, 8):
        flows[f"F{row}"] = f"=D{row}*8"
    flows["A2"].comment, flows["A5"].comment = Comment("gone", "me"), Comment("port 80", "me")
    flows.add_table(Table(displayName="Flows", ref="A1:F7"))
    flows.conditional_formatting.add("A2:F7", FormulaRule(['$E2="DoS"'], font=Font(italic=True)))
    flows.add_data_validation(DataValidation("whole", formula1="1", sqref="A2"))
    summary["A1"], summary["A2"] = "=COUNTIF('Day 1'!E2:E7,\"DoS\")", "='Day 1'!$D$6"
    chart = BarChart()
    chart.add_data(Reference(flows, 4, 2, 4, 7))
    summary.add_chart(chart, "C1")
    Picture.new("RGB", (2, 2)).save(picture := io.BytesIO(), "png")
    summary.add_image(Image(picture), "C20")
    book.defined_names["labels"] = DefinedName("labels", attr_text="'Day 1'!$E$2:$E$7")
    shared = ['<f t="shared" ref="F2:F7" si="0">D2*8</f>', *['<f t="shared" si="0"/>'] * 5]
    values = [
        (FIRST, f"<f>D{row}*8</f><v></v>", f"{formula}<v>{8 * size}</v>")
        for row, formula, size in zip(range(2, 8), shared, FLOWS["bytes"], strict=True)
    ]
    return saved(book, *values)


def export(tmp_path, content, changes, **options):
    data = opened(save(tmp_path, "t.xlsx", content), **options)
    return write_export(data, changes, tmp_path / "out.xlsx")[0]


def column(path, letter, sheet="Day 1", **options):
    return [cell.value for cell in openpyxl.load_workbook(path, **options)[sheet][letter]]


def test_a_relabelling_changes_one_cell_and_no_other_part(tmp_path, report):
    out = export(tmp_path, report, edits({2: "=1+1"}))
    before, after = parts(report), parts(out.read_bytes())
    assert list(after) == list(before)
    assert [name for name in before if after[name] != before[name]] == [FIRST]
    old, new = (openpyxl.load_workbook(p)["Day 1"] for p in (tmp_path / "t.xlsx", out))
    cells = [cell for row in new for cell in row if cell.value != old[cell.coordinate].value]
    assert [(c.coordinate, c.value, c.data_type, c.font.b) for c in cells] == [
        ("E4", "=1+1", "s", True)
    ]
    assert column(out, "F", data_only=True)[1:] == (8 * FLOWS["bytes"]).tolist()


def test_dropping_rows_keeps_every_reference_on_its_cells(tmp_path, report):
    out = export(tmp_path, report, edits({}, leave_out=np.isin(range(6), [0, 2])))
    book = openpyxl.load_workbook(out)
    flows, summary = book["Day 1"], book["Summary"]
    assert column(out, "F") == ["bits", "=D2*8", "=D3*8", "=D4*8", "=D5*8"]
    assert pd.read_excel(out)["bits"].tolist() == [9600, 320, 9876536, 480]
    assert column(out, "A", "Summary") == ["=COUNTIF('Day 1'!E2:E5,\"DoS\")", "='Day 1'!$D$4"]
    assert summary._charts[0].series[0].val.numRef.f == "'Day 1'!$D$2:$D$5"
    assert book.defined_names["labels"].attr_text == "'Day 1'!$E$2:$E$5"
    assert flows.tables["Flows"].ref == "A1:F5"
    assert {c.coordinate: c.comment.text for c in flows["A"] if c.comment} == {"A3": "port 80"}
    (colours,) = flows.conditional_formatting
    assert (str(colours.sqref), colours.rules[0].formula) == ("A2:F5", ['$E2="DoS"'])
    assert b"dataValidation" not in parts(out.read_bytes())[FIRST]


@pytest.mark.parametrize(
    ("formula", "moved"),
    [
        ("SUM(A2:A9,$B$5,3:5)+SUM(C:C)", "SUM(A2:A7,$B$3,3:3)+SUM(C:C)"),
        ("A3+SUM(A3:B4)", "#REF!+SUM(#REF!)"),
        ("'IT''S'!A9+other!A9+[1]flows!A9+Flows!A9", "'IT''S'!A8+other!A9+[1]flows!A9+Flows!A7"),
        ('LOG10(1E9)&"A9"&T[[#This Row],[A9]]&rate_A9', None),
    ],
)
def test_only_references_to_the_shortened_sheets_move(formula, moved):
    assert DeletedRows({"flows": [3, 4], "It's": [1]}).formula("flows", formula) == (
        moved or formula
    )


def test_a_formula_that_read_a_dropped_row_keeps_its_value(tmp_path):
    book = plain_book()
    book.active["D4"] = "=D3+1"
    content = saved(book, (FIRST, "<v></v>", "<v>1201</v>"))
    out = export(tmp_path, content, edits({}, leave_out=np.arange(6) == 1))
    assert column(out, "D")[:3] == ["bytes", 10, 1201]


def test_a_label_that_is_a_formula_gives_way_and_its_neighbours_stay(tmp_path):
    book = plain_book()
    book.active["E5"], book.active["E6"], book.calculation = "=first", "=second", None
    content = saved(
        book,
        (FIRST, "><f>first</f><v>", ' t="str"><f t="shared" ref="E5:E6" si="0">T(B5)</f><v>tcp'),
        (FIRST, "><f>second</f><v>", ' t="str"><f t="shared" si="0"/><v>tcp'),
        (
            "xl/_rels/workbook.xml.rels",
            "</Rel",
            f'<Relationship Id="c" Type="{CHAIN}" Target="calcChain.xml"/></Rel',
        ),
    )
    content = zipped(parts(content) | {"xl/calcChain.xml": "<calcChain/>"})
    out = export(tmp_path, content, edits({3: "DoS"}))
    assert column(out, "E")[4:6] == ["DoS", "=T(B6)"]
    assert labels_of(opened(out))[3:5] == ["DoS", "tcp"]
    assert not any(b"calcChain" in xml for xml in parts(out.read_bytes()).values())
    assert b'fullCalcOnLoad="1"' in parts(out.read_bytes())["xl/workbook.xml"]


def test_an_array_formula_cannot_overwrite_a_new_label(tmp_path):
    book = plain_book()
    book.active["E2"] = ArrayFormula("E2:E7", "=T(B2:B7)")
    content = saved(book, (FIRST, '"E2"><f', '"E2" t="str"><f'), (FIRST, "<v></v>", "<v>DoS</v>"))
    out = export(tmp_path, content, edits({2: "DoS"}))
    assert column(out, "E") == ["Label", "DoS", "Web – XSS", "DoS", "DoS", "DoS", "BENIGN"]


def test_a_second_label_that_is_worked_out_from_the_label_keeps_its_formula(tmp_path):
    book = plain_book()
    book.active["F1"] = "is_attack"
    formulas = [f'IF(E{row}="BENIGN",0,1)' for row in range(2, 8)]
    values = []
    for row, (formula, label) in enumerate(zip(formulas, FLOWS.Label, strict=True), start=2):
        book.active[f"F{row}"] = f"={formula}"
        values.append((FIRST, f"{formula}</f><v>", f"{formula}</f><v>{int(label != 'BENIGN')}"))
    out = export(tmp_path, saved(book, *values), edits({0: "DoS"}), label="Label")
    assert column(out, "F")[1] == f"={formulas[0]}"
    assert column(out, "F", data_only=True)[1:3] == [1, 1]


def test_formulas_with_no_value_are_named_and_never_overwritten(tmp_path, report):
    book = plain_book()
    book.active["F3"] = "=D3*8"
    out = export(tmp_path, saved(book), edits({0: "DoS"}, added=pd.DataFrame({"n": range(6)})))
    assert column(out, "F")[2] == "=D3*8"
    assert pd.read_excel(out)["n"].tolist() == list(range(6))
    assert "worked out" in " ".join(opened(out).table.notes)
    assert "worked out" not in " ".join(opened(save(tmp_path, "r.xlsx", report)).table.notes)


@pytest.mark.parametrize("state", ["hidden", "veryHidden"])
@pytest.mark.parametrize("backup", [FLOWS, pd.concat([FLOWS] * 2).add_prefix("old ")])
def test_a_hidden_sheet_is_neither_read_nor_changed(tmp_path, state, backup):
    content = sheets({"backup": backup, "flows": FLOWS}, backup=state)
    out = export(tmp_path, content, edits({0: "DoS"}, leave_out=np.arange(6) == 5))
    assert labels_of(opened(out)) == ["DoS", *FLOWS.Label[1:5]]
    assert 'hidden sheets are not read: "backup"' in opened(out).table.notes[0]
    assert parts(out.read_bytes())[FIRST] == parts(content)[FIRST]


@pytest.mark.parametrize("cover", [pd.DataFrame(), pd.DataFrame({"Label": ["a"], "Rows": [6]})])
def test_a_hidden_sheet_is_read_if_it_is_the_only_table(tmp_path, cover):
    content = sheets({"cover": cover, "flows": FLOWS}, flows="hidden")
    data = opened(export(tmp_path, content, edits({0: "DoS"})))
    assert labels_of(data) == ["DoS", *FLOWS.Label[1:]]
    assert 'only table is on hidden sheets: "flows"' in data.table.notes[0]
    assert data.table.places.gaps == ((),)
