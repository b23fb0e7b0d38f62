"""Headers and summaries among the rows."""

import numpy as np
import pytest

from ncrt_core.io.export.outputs import ExportOptions
from ncrt_core.io.places import HIDDEN
from ncrt_core.io.reading import read_table
from ncrt_core.io.sources import find_sources
from tests.helpers import opened
from tests.io.samples import edits, save, write_export

HEADER = "port,proto,bytes,label\n"
ROWS = [f"{n},tcp,{n * 7},{'ab'[n % 2]}\n" for n in range(150)]


def table_of(folder, *files):
    paths = [save(folder, f"{n}.csv", "".join(lines)) for n, lines in enumerate(files)]
    return read_table(find_sources(paths))


@pytest.mark.parametrize("before", [1, 130, 150])
def test_a_header_is_found_wherever_it_stands(tmp_path, before):
    table = table_of(tmp_path, [*ROWS[:before], HEADER, *ROWS[before:]])
    assert table.frame["port"].tolist() == list(range(150))
    assert table.notes == (f"0.csv: line {before + 1} is the header, and is not read as a row.",)


@pytest.mark.parametrize("damaged", ["?,udp,?,c\n", "lost,tcp,error,c\n"])
def test_a_flow_without_numbers_is_no_header(tmp_path, damaged):
    assert len(table_of(tmp_path, [*ROWS, damaged]).frame["column 1"]) == 151


@pytest.mark.parametrize(
    ("first", "unread"),
    [([], [HEADER]), ([HEADER], ["Summary,,,\n", "flows,bytes,packets,\n", "2,7,2,\n"])],
)
def test_stored_places_count_lines_that_are_as_wide_as_rows(tmp_path, first, unread):
    places = table_of(tmp_path, [*first, *ROWS[:2], *unread, *ROWS[2:9]]).places
    found = places.rows_at(0, np.arange(len(unread) + 4))
    assert found.tolist() == [0, 1, *[HIDDEN] * len(unread), 2, 3]


def test_the_header_in_one_half_of_a_shuffled_table_names_the_other_too(tmp_path):
    save(tmp_path, "in/a.csv", "".join(ROWS[:4]))
    save(tmp_path, "in/b.csv", "".join([*ROWS[4:6], HEADER, *ROWS[6:8]]))
    data, changes = opened(tmp_path / "in"), edits({0: "b"})
    write_export(data, changes, tmp_path / "out")
    write_export(data, changes, tmp_path / "all.csv", ExportOptions(merge=True))
    assert (tmp_path / "out/a.csv").read_text() == "".join(["0,tcp,0,b\n", *ROWS[1:4]])
    assert (tmp_path / "all.csv").read_text() == "".join([HEADER, "0,tcp,0,b\n", *ROWS[1:8]])
