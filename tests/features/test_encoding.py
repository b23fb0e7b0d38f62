import numpy as np
import pandas as pd

from ncrt_core.features.encoding import CLIP, MAX_CATEGORIES, fit_encoding


def encode(table):
    return fit_encoding(pd.DataFrame(table)).apply(pd.DataFrame(table))


def test_numbers_are_compared_by_ratio_and_keep_their_sign():
    rows = encode({"bytes": [-99, -9, 0, 9, 99]})
    np.testing.assert_allclose(rows[:, 0], np.array([-2, -1, 0, 1, 2]) / np.sqrt(2), atol=1e-6)


def test_a_missing_number_is_typical_and_an_infinite_one_is_extreme():
    rows = encode({"rate": [0, 99, np.nan, np.inf, -np.inf]})
    np.testing.assert_allclose(rows[:, 0], [-1, 1, 0, CLIP, -CLIP])


def test_columns_that_never_vary_are_left_out():
    rows = encode({"same": 7, "empty": np.nan, "word": "tcp", "bytes": [1, 2, 3]})
    assert rows.shape == (3, 1)


def test_a_table_with_nothing_that_varies_still_gives_a_point_for_each_row():
    np.testing.assert_array_equal(encode({"same": [7, 7]}), [[0], [0]])


def test_each_repeated_word_gets_a_column_and_lone_ones_share_zero():
    rows = encode({"service": ["dns", "http", "http", "dns", "irc", None]})
    np.testing.assert_array_equal(rows, [[1, 0], [0, 1], [0, 1], [1, 0], [0, 0], [0, 0]])


def test_only_the_commonest_words_get_columns():
    rows = encode({"host": [f"h{n}" for n in range(200)] * 2 + ["z"] * 5})
    assert rows.shape[1] == MAX_CATEGORIES
    assert rows[-1].sum() == 1
