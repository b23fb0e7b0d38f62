"""Each format's own way to write a cell."""

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from ncrt_core import InputError
from tests.helpers import opened
from tests.io.samples import edits, labels_of, save, write_export


def exported(folder, name, text, changes, **options):
    data = opened(save(folder, name, text), **options)
    return data, write_export(data, changes, folder / f"out-{name}")[0].read_text()


def test_a_json_list_stays_a_list_inside_its_object(tmp_path):
    lines = {
        '{"n": 0, "alert": {"to": ["a"]}}': '{"n": 0, "alert": {"to": ["b", "c"]}}',
        '{"n":1,"alert":{"to":["b","c"]}}': '{"n":1,"alert":{"to":["new"]}}',
        '{"n":2,"alert":{"id":1},"z":0}': '{"n":2,"alert":{"id":1,"to":["b","c"]},"z":0}',
        '{ "n" : 3 }': '{ "n" : 3, "alert" : {"to" : ["a"]} }',
        '{"n": 4, "alert": null}': '{"n": 4, "alert": {"to": ["a"]}}',
    }
    changes = edits({0: '["b", "c"]', 1: "new", 2: '["b", "c"]', 3: '["a"]', 4: '["a"]'})
    _, text = exported(tmp_path, "t.json", "\n".join(lines), changes, label="alert.to")
    assert text.splitlines() == list(lines.values())


def test_a_dotted_json_key_stays_dotted(tmp_path):
    source = '{"n":1,"id.label":"a"}\n{"n":2,"id.label":"b"}\n{"n":3%s}\n'
    _, text = exported(tmp_path, "t.json", source % "", edits({2: "[1]"}))
    assert text == source % ',"id.label":"[1]"'


@pytest.mark.parametrize(
    ("lists", "typed", "new"),
    [([["a"], ["b", "c"]], "d", ["d"]), ([[1], [2, 3]], "[4, 5]", [4, 5])],
)
def test_a_parquet_list_stays_a_list(tmp_path, lists, typed, new):
    pq.write_table(pa.table({"n": [1, 2, 3], "label": [*lists, None]}), tmp_path / "t.parquet")
    data = opened(tmp_path / "t.parquet")
    write_export(data, edits({0: typed, 2: labels_of(data)[1]}), tmp_path / "out.parquet")
    assert pq.read_table(tmp_path / "out.parquet")["label"].to_pylist() == [new, lists[1], lists[1]]


def test_zeek_cells_mean_what_the_logs_own_header_and_escapes_say(tmp_path):
    def log(*labels):
        head = "#separator \\x09\n#empty_field\tEMPTY\n#unset_field\tUNSET\n#fields\tn\tlabel\n"
        sizes = ["EMPTY", "UNSET", 2, 3, 4]
        return head + "".join(f"{n}\t{label}\n" for n, label in zip(sizes, labels, strict=True))

    source = log(r"caf\xc3\xa9", r"a\\x41\x09b", r"\xff", "EMPTY", "UNSET")
    changes = edits({0: "c\\d", 1: "UNSET", 3: "café", 4: r"\xff"})
    data, text = exported(tmp_path, "t.log", source, changes)
    assert labels_of(data) == ["café", "a\\x41\tb", r"\xff", None, None]
    assert data.table.frame["n"].dropna().tolist() == [2, 3, 4]
    assert text == log(r"c\x5cd", r"\x55NSET", r"\xff", r"caf\xc3\xa9", r"\xff")


ARFF = "@relation r\n@attribute s string\n@attribute class {{a 'b c'{new}}}\n{declared}@data\n"


def test_arff_columns_are_added_before_the_weight_and_like_the_others(tmp_path):
    source = (
        ARFF + "\"it's\"\t'{first}'{added}\t{{2.5}}\n'5\", or 6'\t\"b c\"{added},{{1}} % sure\n"
    )
    changes = edits({0: "d"}, added=pd.DataFrame({"n": [7, 7]}))
    before = source.format(new="", declared="", first="a", added="")
    data, text = exported(tmp_path, "t.arff", before, changes)
    assert data.table.frame.to_dict("list") == {"s": ["it's", '5", or 6'], "class": ["a", "b c"]}
    assert text == source.format(
        new=",d", declared="@attribute n numeric\n", first="d", added="\t7"
    )


def test_arff_cells_between_commas_may_hold_spaces_or_nothing(tmp_path):
    head = ARFF.format(new="", declared="")
    data = opened(save(tmp_path, "t.arff", head + "5 0%,a\nx y,\n,b c\nz,,a,\n"))
    assert labels_of(data) == ["a", None, "b c", "a"]
    with pytest.raises(InputError, match=r"line 6: .* this row has 3"):
        opened(save(tmp_path, "t.arff", head + "x\ta\nx\ty\ta\n"))
