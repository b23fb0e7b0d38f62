import gzip
import lzma

import numpy as np
import openpyxl
import pandas as pd
import pyarrow.parquet as pq
import pytest
from scipy.io import arff as scipy_arff

from ncrt_core import InputError
from ncrt_core.io.export.outputs import ExportOptions
from ncrt_core.io.formats import delimited
from ncrt_core.io.reading import read_table
from ncrt_core.io.sources import find_sources
from tests.helpers import opened
from tests.io.samples import (
    CSV,
    FLOWS,
    NO_EDITS,
    arff,
    edits,
    jsonl,
    labels_of,
    save,
    write_export,
    xlsx,
    zeek,
    zipped,
)

HEADER, *ROWS = CSV.splitlines(keepends=True)
GERMAN = FLOWS.to_csv(index=False, sep=";", decimal=",", lineterminator="\n")
SUMMARY = "Summary\nflows,bytes,packets,avg_bps,avg_pps,avg_bpp\n6,500,18,9,3,27\n"
SENTENCES = (
    "Summary: total flows: 6, total bytes: 1.2 M, total packets: 18, avg bps: 9, avg pps: 3\n"
    "Time window: 2031-01-02 10:00:00 - 2031-01-02 10:05:00\n"
    "Total flows processed: 6, Blocks skipped: 0, Bytes read: 900\n"
    "Sys: 0.004s flows/second: 1500.0     Wall: 0.001s flows/second: 6000.0\n"
)
PADDED_SUMMARY = [[word, *[None] * 4] for word in ("Summary", "flows", 6)]
SHUFFLED = [*FLOWS.values[:4], FLOWS.columns, *FLOWS.values[4:]]
TEXTS = {
    "plain.csv": CSV.encode(),
    "tabs.tsv": CSV.replace(",", "\t").encode(),
    "bars.binetflow": CSV.replace(",", "|").encode(),
    "decimal-commas.csv": GERMAN.encode(),
    "thousands-points.csv": GERMAN.replace("1200", "1.200").replace("2500,", "2.500,").encode(),
    "thousands-commas.csv": CSV.replace("1234567", '"1,234,567"').encode(),
    "windows.csv": CSV.replace("\n", "\r\n").encode("cp1252"),
    "utf-16.csv": CSV.encode("utf-16"),
    "utf-16-be.csv": ("\ufeff" + CSV).encode("utf-16-be"),
    "marked.csv": CSV.encode("utf-8-sig"),
    "old-mac.csv": CSV.replace("\n", "\r").encode(),
    "unfinished.csv": CSV.rstrip().encode(),
    "quoted.csv": FLOWS.to_csv(index=False, quoting=1).encode(),
    "padded.csv": FLOWS.to_csv(index=False, quoting=2).replace(",", ", ").encode(),
    "title.csv": ("Flows of Monday,,,,\nRows,6\n\n" + CSV).encode(),
    "sep-line.csv": ("sep=;\n" + GERMAN).encode(),
    "units.csv": (HEADER + ",,B/s,B,\n" + "".join(ROWS)).encode(),
    "totals.csv": (CSV + "Total,,2549.9,1235876,\n").encode(),
    "empty-rows.csv": (HEADER + "\n" + "  \n".join(ROWS) + ",,,,\n" * 300).encode(),
    "joined.csv": "".join([HEADER, *ROWS[:3], "\ufeff", HEADER, *ROWS[3:]]).encode(),
    "rows-end-in-commas.csv": (HEADER + "".join(ROWS).replace("\n", ",\n")).encode(),
    "nfdump.csv": (CSV + SUMMARY).encode(),
    "nfdump-text.csv": (CSV + SENTENCES).encode(),
    "nfdump-joined.csv": "".join([HEADER, *ROWS[:3], SUMMARY, HEADER, *ROWS[3:], SUMMARY]).encode(),
    "nfdump-padded.csv": (CSV + "Summary,,,,a\nflows,bytes,packets,,a\n6,5,4,,a\n").encode(),
    "shuffled.csv": "".join([*ROWS[:4], HEADER, *ROWS[4:]]).encode(),
    "conn.log": zeek(FLOWS),
    "flows.arff": arff(FLOWS),
    "commented.arff": arff(FLOWS).replace(b"'\n", b"' % seen, it's true\n"),
    "weighted.arff": arff(FLOWS).replace(b"'\n", b"', {2.5} % sure\n"),
    "tabs.arff": arff(FLOWS).replace(b",", b"\t"),
    "mixed-quotes.arff": arff(FLOWS).replace(b"'tcp'", b'"tcp"').replace(b",", b" "),
    "flows.jsonl": jsonl(FLOWS),
    "commented.jsonl": b"// Monday\n" + jsonl(FLOWS),
}
OTHERS = {
    "flows.csv.gz": gzip.compress(CSV.encode()),
    "flows.csv.xz": lzma.compress(CSV.encode()),
    "flows.zip": zipped({"day/flows.csv": CSV, "README.txt": "Flows"}),
    "flows.parquet": FLOWS.to_parquet(),
    "flows.xlsx": xlsx(FLOWS),
    "flows.xlsx.gz": gzip.compress(xlsx(FLOWS)),
    "books.zip": zipped({"flows.xlsx": xlsx(FLOWS)}),
    "shuffled.xlsx": xlsx(pd.DataFrame([*SHUFFLED, *PADDED_SUMMARY]), header=False),
    "offset.xlsx": xlsx(FLOWS, startrow=2, startcol=1),
    "decimal-commas.xlsx": xlsx(FLOWS.assign(rate=FLOWS.rate.astype(str).str.replace(".", ","))),
}
FORMS = TEXTS | OTHERS


@pytest.mark.parametrize("name", FORMS)
def test_every_form_reads_as_the_clean_table(tmp_path, name):
    data = opened(save(tmp_path, name, FORMS[name]))
    pd.testing.assert_frame_equal(data.features, FLOWS.drop(columns="Label"))
    assert labels_of(data) == FLOWS.Label.tolist()


@pytest.mark.parametrize("name", TEXTS)
def test_an_export_with_no_decisions_is_its_source(tmp_path, name):
    data = opened(save(tmp_path, name, TEXTS[name]))
    write_export(data, edits({0: "benign "}), tmp_path / "out")
    assert (tmp_path / "out").read_bytes() == TEXTS[name]


@pytest.mark.parametrize("name", TEXTS)
def test_a_decision_changes_its_own_cell_and_no_other_byte(tmp_path, name):
    write_export(opened(save(tmp_path, name, TEXTS[name])), edits({5: "DoS"}), tmp_path / "out")
    encoding = {"utf-16.csv": "utf-16-le", "utf-16-be.csv": "utf-16-be"}.get(name, "ascii")
    before, _, after = TEXTS[name].rpartition("BENIGN".encode(encoding))
    assert (tmp_path / "out").read_bytes() == before + "DoS".encode(encoding) + after


@pytest.mark.parametrize("name", FORMS)
def test_every_form_takes_new_classes_added_columns_and_dropped_rows(tmp_path, name):
    awkward = """=a, "b"; it's é"""
    added = pd.DataFrame({"ncrt_confidence": np.arange(6) / 4, "ncrt_note": [*"abcde", awkward]})
    changes = edits({0: awkward, 4: "BENIGN"}, leave_out=np.isin(range(6), [2]), added=added)
    data = opened(save(tmp_path, name, FORMS[name]))
    result = write_export(data, changes, tmp_path / f"out-{name}")
    back = opened(*result)
    assert labels_of(back) == [awkward, "Web – XSS", "DoS", "BENIGN", "BENIGN"]
    assert back.features.to_dict("list") == data.features.drop(index=2).to_dict("list")
    assert back.table.frame[added.columns].to_dict("list") == added.drop(index=2).to_dict("list")


@pytest.mark.parametrize("wanted", ["csv", "parquet", "xlsx"])
@pytest.mark.parametrize("name", ["decimal-commas.csv", "conn.log", "flows.parquet", "flows.xlsx"])
def test_another_format_is_written_as_pandas_reads_it(tmp_path, name, wanted):
    data = opened(save(tmp_path, name, FORMS[name]))
    dest = tmp_path / f"out.{wanted}"
    write_export(data, edits({0: "DoS"}), dest, ExportOptions(format=wanted))
    read = {"csv": pd.read_csv, "parquet": pd.read_parquet, "xlsx": pd.read_excel}[wanted]
    pd.testing.assert_frame_equal(read(dest), FLOWS.assign(Label=["DoS", *FLOWS.Label[1:]]))


def test_quoted_line_breaks_and_stray_quotes_do_not_shift_rows(tmp_path):
    text = 'x,note,label\n1,5" disk,a\n2,"two\n\nlines, ""too""",b\n3,plain,a\n'
    data = opened(save(tmp_path, "t.csv", text))
    write_export(data, edits({1: "a", 2: "b"}), tmp_path / "out.csv")
    assert data.table.frame.note.tolist() == ['5" disk', 'two\n\nlines, "too"', "plain"]
    assert (tmp_path / "out.csv").read_text() == text.replace('",b', '",a').replace("n,a", "n,b")


@pytest.mark.parametrize("label", ["攻击", "à", "Web Attack \ufffd XSS", "a – b"])
def test_valid_utf8_is_never_taken_for_windows_text(tmp_path, label):
    text = "x,y,label\n" + "".join(
        f"{n * 7},{n / 3:.3f},{label if n % 3 else 'ok'}\n" for n in range(40)
    )
    assert set(opened(save(tmp_path, "t.csv", text)).labels.names) == {label, "ok"}


def test_the_quirks_of_cic_ids_lose_no_row(tmp_path):
    text = (
        " Fwd Header Length, Flow Bytes/s, Fwd Header Length, Label\r\n"
        "20,Infinity,20,BENIGN\r\n32,NaN,32,Web Attack \x96 XSS\r\n-1,,-1,BENIGN\r\n"
    )
    data = opened(save(tmp_path, "t.csv", text.encode("latin-1")))
    assert data.feature_names == ["Fwd Header Length", "Flow Bytes/s", "Fwd Header Length.1"]
    np.testing.assert_array_equal(data.features["Flow Bytes/s"], [np.inf, np.nan, np.nan])
    assert labels_of(data) == ["BENIGN", "Web Attack – XSS", "BENIGN"]


def test_argus_ports_in_hexadecimal_are_numbers(tmp_path):
    text = (
        "StartTime,Dur,Proto,SrcAddr,Sport,Dir,DstAddr,Dport,Label\n"
        "2011/08/10 09:46:53.047277,3.5,udp,1.2.3.4,53,  <->,4.3.2.1,13363,flow=Background\n"
        "2011/08/10 09:46:54.047277,0.0,icmp,1.2.3.5,0x0303,   ->,4.3.2.1,0x00ff,flow=Botnet\n"
    )
    features = opened(save(tmp_path, "t.binetflow", text)).features
    assert features.to_dict("list") == {
        "Dur": [3.5, 0],
        "Proto": ["udp", "icmp"],
        "Dir": ["<->", "->"],
        "Dport": [13363, 255],
    }


def test_a_header_of_counted_columns_is_a_header(tmp_path):
    data = opened(save(tmp_path, "t.csv", ",0,1,label\n0,0.5,3,a\n1,0.7,4,b\n"))
    assert data.features.to_dict("list") == {"0": [0.5, 0.7], "1": [3, 4]}


def test_json_labels_are_found_nested_or_missing(tmp_path):
    lines = [
        '{"n":1,"tag":{"note":"\\"label\\":1","label":"a"}}',
        '{"n":2,"tag":{"label":"b"}}',
        '{"n":3}',
    ]
    data = opened(save(tmp_path, "t.json", "\n".join(lines)))
    write_export(data, edits({0: "b", 2: "a"}), tmp_path / "out.json")
    assert (tmp_path / "out.json").read_text().splitlines() == [
        lines[0].replace('"a"', '"b"'),
        lines[1],
        '{"n":3,"tag":{"label":"a"}}',
    ]


def test_a_new_class_is_declared_so_that_arff_readers_accept_it(tmp_path):
    source = (
        "@relation r\n@attribute x real\n@attribute class {normal,anomaly}\n"
        "@data\n1,normal\n2,anomaly\n"
    )
    write_export(opened(save(tmp_path, "t.arff", source)), edits({0: "scan"}), tmp_path / "o.arff")
    assert scipy_arff.loadarff(tmp_path / "o.arff")[0]["class"].tolist() == [b"scan", b"anomaly"]


def test_arff_comments_are_no_data_and_outlive_an_export(tmp_path):
    source = (
        "\ufeff@relation r\r\n@attribute url string\r\n"
        "@attribute class {{ok,'1% bad'{new}}} % not {{x}}\r\n"
        "{declared}@data % rows\r\n"
        '/a%20b,{first}{added}  % it\'s "odd", see\r\n'
        "'50%, or so', '1% bad'{added}%sure\r\n"
        "c,'1% bad'{added}\r\n"
        "d,?{added} %"
    )
    data = opened(
        save(tmp_path, "t.arff", source.format(new="", declared="", first="ok", added=""))
    )
    assert data.table.frame["url"].tolist() == ["/a%20b", "50%, or so", "c", "d"]
    assert labels_of(data) == ["ok", "1% bad", "1% bad", None]
    write_export(data, edits({0: "scan"}, added=pd.DataFrame({"n": [7] * 4})), tmp_path / "o.arff")
    assert (tmp_path / "o.arff").read_bytes().decode() == source.format(
        new=",scan", declared="@attribute n numeric\r\n", first="scan", added=", 7"
    )


@pytest.mark.parametrize(
    ("labels", "new"),
    [
        (pd.Categorical(["b", "a", "b"], categories=["b", "a"], ordered=True), "a"),
        (pd.array([0, 1, None], dtype="Int8"), "1"),
        (np.array([False, True, True]), "True"),
    ],
)
def test_parquet_keeps_its_schema(tmp_path, labels, new):
    frame = pd.DataFrame(
        {
            " x": np.float32([1, 2, 3]),
            "raw": [b"\xff", b"", None],
            "tags": [[1], [], [2]],
            "label": labels,
        }
    )
    frame.index = pd.Index(["p", "q", "r"], name="uid")
    source = save(tmp_path, "t.parquet", frame.to_parquet())
    write_export(opened(source), edits({0: new}), tmp_path / "out.parquet")
    frame.loc["p", "label"] = labels[1]
    assert pq.read_schema(tmp_path / "out.parquet").equals(pq.read_schema(source))
    pd.testing.assert_frame_equal(pd.read_parquet(tmp_path / "out.parquet"), frame)


def test_a_workbook_keeps_its_other_sheets_and_its_text_stays_text(tmp_path):
    with pd.ExcelWriter(tmp_path / "t.xlsx") as book:
        pd.DataFrame({"About": ["Monday"]}).to_excel(book, sheet_name="Read me", index=False)
        FLOWS[:3].to_excel(book, sheet_name="first", index=False)
        FLOWS[3:].to_excel(book, sheet_name="second", index=False)
    write_export(opened(tmp_path / "t.xlsx"), edits({4: "=1+1"}), tmp_path / "once.xlsx")
    write_export(opened(tmp_path / "once.xlsx"), edits({0: "DoS"}), tmp_path / "twice.xlsx")
    book = openpyxl.load_workbook(tmp_path / "twice.xlsx")
    assert book["Read me"]["A2"].value == "Monday"
    assert (book["second"]["E3"].value, book["second"]["E3"].data_type) == ("=1+1", "s")


def test_xlsx_holds_infinities_formulas_and_every_digit(tmp_path):
    data = opened(save(tmp_path, "t.csv", "x,label\ninf,=cmd()\n0.30000000000000004,b\n"))
    write_export(data, NO_EDITS, tmp_path / "out.xlsx", ExportOptions(format="xlsx"))
    assert opened(tmp_path / "out.xlsx").table.frame.to_dict("list") == {
        "x": [np.inf, 0.30000000000000004],
        "label": ["=cmd()", "b"],
    }


def test_a_file_parsed_in_parts_reads_as_it_does_whole(tmp_path, monkeypatch):
    early, late = "1,1.50,,true,2020-01-01,a\n" * 60, '2.5,x,3,7,"two\nlines",b\n' * 5
    path = save(tmp_path, "flows.csv", "n,text,sparse,flag,day,label\n" + early + late)
    whole = read_table(find_sources([path])).frame
    monkeypatch.setattr(delimited, "PART_BYTES", 100)
    pd.testing.assert_frame_equal(read_table(find_sources([path])).frame, whole)
    path.write_text(path.read_text() + "1,2\n")
    with pytest.raises(InputError, match="line 72"):
        read_table(find_sources([path]))
