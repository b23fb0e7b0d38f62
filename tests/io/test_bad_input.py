import gzip
import tracemalloc

import pytest

from ncrt_core.errors import InputError
from ncrt_core.io import limits
from ncrt_core.io.reading import read_table
from ncrt_core.io.sources import find_sources
from tests.helpers import opened
from tests.io.samples import CSV, FLOWS, arff, save, xlsx, zeek, zipped

WIDE = limits.MAX_COLUMNS + 1
BAD = {
    "empty.csv": (b"", "is empty"),
    "blank.csv": ("\n  \n,,\n", "is empty"),
    "empty.csv.gz": (gzip.compress(b""), "is empty"),
    "header.csv": ("a,b,label\n", "header but no rows"),
    "header.xlsx": (xlsx(FLOWS[:0]), "header but no rows"),
    "header.parquet": (FLOWS[:0].to_parquet(), "header but no rows"),
    "header.log": (zeek(FLOWS[:0]), "header but no rows"),
    "one-class.csv": ("a,label\n1,x\n2,X \n", "only one class"),
    "one-column.csv": ("label\nx\ny\n", "only one column"),
    "no-features.csv": ("id,label\n1,x\n2,y\n", "no feature columns"),
    "short.csv": (
        'a,b,label\n1,"x\ny",p\n\n2,q\n3,z,p\n',
        "line 5: .* 3 columns, but this row has 2",
    ),
    "long.csv": ("a,b,label\n1,2,p,extra\n3,4,q\n5,6,p\n", "line 2: .* this row has 4"),
    "quote.csv": ('a,b,label\n1,"x,p\n2,y,q\n3,"z,p\n', "line 2: a quote"),
    "ambiguous.tsv": ("a\tlabel\n5\tp\n1,234\tq\n", 'line 3: the comma in "1,234"'),
    "cut.csv.gz": (gzip.compress(CSV.encode())[:-12], "cut-off"),
    "cut.zip": (zipped({"a.csv": CSV})[:-30], "cut-off"),
    "cut.parquet": (FLOWS.to_parquet()[:-20], "cut-off"),
    "cut.jsonl": ('{"a": 1, "label": "p"}\n{"a": 2, "la', "line 2: this is not JSON Lines"),
    "array.json": ('[\n {"a": 1, "label": "p"}\n]', "line 1: .* JSON array"),
    "broken.xlsx": (zipped({"xl/workbook.xml": "<"}), "damaged workbook"),
    "pictures.zip": (zipped({"a.png": "x"}), "no table files"),
    "capture.pcap": (b"\xd4\xc3\xb2\xa1" + bytes(40), "CICFlowMeter, Zeek"),
    "capture.pcapng.gz": (gzip.compress(b"\n\r\r\n" + bytes(40)), "packet capture"),
    "binary.csv": (bytes(range(256)) * 4, "not a table"),
    "sparse.arff": ("@relation r\n@attribute a real\n@data\n{0 1}\n", "line 4: .* sparse"),
    "cut.arff": (arff(FLOWS)[:-4], "line 15: a quote"),
    "gap.zip": (zipped({"a.csv": CSV})[:50] + zipped({"a.csv": CSV})[60:], "damaged archive"),
    "two-logs.log": (zeek(FLOWS) + zeek(FLOWS[["rate", "Label"]]), "line 14: the fields change"),
    "wide.csv": ("a," * WIDE + "\n" + "1," * WIDE, "the limit is 10,000"),
    "endless.csv": ("a,label\n1," + "x" * limits.MAX_LINE_BYTES, "line 2: .* limit of 1 MiB"),
    "classes.csv": ("a,label\n" + "".join(f"1,c{n // 3}\n" for n in range(3300)), "1,000 classes"),
}


@pytest.mark.parametrize("name", BAD)
def test_bad_input_is_refused_in_one_line_with_the_file_and_the_cause(tmp_path, name):
    content, cause = BAD[name]
    with pytest.raises(InputError, match=cause) as refusal:
        opened(save(tmp_path, name, content))
    assert name in str(refusal.value)
    assert "\n" not in str(refusal.value)


def test_a_gzip_bomb_is_refused_without_being_held_in_memory(tmp_path):
    piece = gzip.compress(b"1,2,benign\n" * 2**20)
    sources = find_sources([save(tmp_path, "bomb.csv.gz", piece * 100)])
    tracemalloc.start()
    with pytest.raises(InputError, match="unpacked size"):
        read_table(sources)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 200 * limits.MIB  # of 1,100


def test_a_zip_bomb_is_refused(tmp_path):
    with pytest.raises(InputError, match="unpacked size"):
        opened(save(tmp_path, "bomb.zip", zipped({"a.csv": b"1,2\n" * 17 * limits.MIB})))


def test_an_id_is_refused_as_the_label(tmp_path):
    path = save(tmp_path, "t.csv", FLOWS.to_csv(index_label="id"))
    with pytest.raises(InputError, match=r'"id" has 6 different values.* an id'):
        opened(path, label="id")


def test_a_mistyped_column_gets_a_suggestion(tmp_path):
    with pytest.raises(InputError) as refusal:
        opened(save(tmp_path, "flows.csv", CSV), label="lable")
    assert str(refusal.value) == 'flows.csv has no column "lable". Did you mean "Label"?'
