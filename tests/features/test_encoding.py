import numpy as np
import pandas as pd
import pytest

from ncrt_core.features.encoding import CLIP, MAX_CATEGORIES, fit_encoding


def encode(table, training=None):
    table = pd.DataFrame(table)
    training = np.ones(len(table), bool) if training is None else np.array(training)
    return fit_encoding(table, training).apply(table)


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


@pytest.mark.parametrize("column", [[0, 9, 0, 9, 10**9, 10**9], list("ababcc")])
def test_held_out_rows_do_not_shape_the_encoding(column):
    rows = encode({"x": column}, training=[True] * 4 + [False] * 2)
    np.testing.assert_array_equal(rows[:4], encode({"x": column[:4]}))
