import pytest

from ncrt_core.io.reading import read_table
from ncrt_core.io.sources import find_sources
from tests.io.samples import save


def column(folder, cells, name="x"):
    text = f"n;{name}\n" + "".join(f"{n};{cell}\n" for n, cell in enumerate(cells))
    return read_table(find_sources([save(folder, "t.csv", text)])).frame[name].tolist()


@pytest.mark.parametrize(
    ("cells", "numbers"),
    [
        (
            ["  20.1 M", "1.3 G", "1.0 T", "     46"],
            [20_100_000, 1_300_000_000, 1_000_000_000_000, 46],
        ),
        (["8,2M", "16,1k", "7"], [8_200_000, 16_100, 7]),
        ([f"{n}.5 M" for n in range(10)], [n * 10**6 + 500_000 for n in range(10)]),
        ([*range(10), "3M"], [*range(10), 3_000_000]),
        (["1", "1.0", "2.50"], [1, 1, 2.5]),
    ],
)
def test_scaled_and_padded_numbers_are_exact(tmp_path, cells, numbers):
    assert column(tmp_path, cells) == numbers


@pytest.mark.parametrize(
    "cells",
    [
        ["0", "1", "4G", "5G"],
        ["2.4 G", "5.0 G"],
        ["1.5m", "2", "3"],
        ["1059.1", "1059.10", "0"],
        ["1,1", "1,10", "n/a"],
    ],
)
def test_names_and_codes_keep_their_text(tmp_path, cells):
    assert column(tmp_path, cells) == cells


def test_a_label_is_never_scaled(tmp_path):
    assert column(tmp_path, ["0", "1.5 M"], name="label") == ["0", "1.5 M"]
