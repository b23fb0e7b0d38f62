"""A class that one value or threshold of one column picks out. A model will learn only that."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from ncrt_core.arrays import BoolVector, FloatMatrix, FloatVector, IntVector
from ncrt_core.features.sampling import fair_sample, rarity
from ncrt_core.io.cells import as_numbers, is_numeric
from ncrt_core.review.table_facts.fact import CheckedTable, IgnoreColumns, TableFact, percent
from ncrt_core.wording import cell_text, counted, listed

SAMPLE = 30_000
FEWEST_ROWS, LEAST_SHARE = 200, 0.01  # any column can single out a handful of rows
ALMOST_ALL = 0.98
LEEWAY = 0.01  # for the sample, whose best tests are then counted on all rows


@dataclass(frozen=True)
class _Test:
    column: str
    sign: str  # "=", "≤" or "≥"
    value: Any
    score: float  # on the sample

    @property
    def words(self) -> str:
        return f"{self.column} {self.sign} {cell_text(self.value)}"

    def passed(self, frame: pd.DataFrame) -> BoolVector:
        cells = frame[self.column]
        if not is_numeric(cells):
            return cells.isin([self.value]).to_numpy()
        compare = {"=": np.equal, "≤": np.less_equal, "≥": np.greater_equal}[self.sign]
        return compare(as_numbers(cells), self.value)


def find_giveaways(table: CheckedTable) -> TableFact | None:
    data, pool = table.data, np.flatnonzero(table.training)
    sizes = np.bincount(data.labels.codes[pool], minlength=len(data.labels.names))
    sizeable = np.flatnonzero(np.minimum(sizes, len(pool) - sizes) >= FEWEST_ROWS)
    sizeable = sizeable[sizes[sizeable] >= LEAST_SHARE * len(pool)]
    if np.count_nonzero(sizes) == 2:  # a test for one class is a test for the other
        sizeable = np.array(sorted(sizeable, key=lambda c: data.labels.names[c] == data.benign)[:1])
    if not len(sizeable):
        return None
    lines, columns = [], []
    for code, tests in _promising(table, pool, sizes, sizeable).items():
        best = max(tests, key=lambda test: (test.score, test.sign == "="))
        passed = data.labels.codes[best.passed(data.table.frame) & table.training]
        found = int((passed == code).sum())
        if _score(np.array(found), np.array(len(passed)), sizes[code], len(pool)) >= ALMOST_ALL:
            others = [t.column for t in tests if t.score >= ALMOST_ALL and t.column != best.column]
            also = listed(list(dict.fromkeys(others)), 3)
            name = data.labels.names[code]
            lines.append((name, best.words, sizes[code], found, len(passed) - found, also))
            columns.append(best.column)
    if not lines:
        return None
    name, words, size, found, strays, _ = lines[0]
    more = f" Likewise for {listed([line[0] for line in lines[1:]], 3)}." * (len(lines) > 1)
    return TableFact(
        "giveaways",
        f"One column gives {name} away: {words} holds for {percent(found, size)} of it, and for "
        f"{counted(strays, 'other row') if strays else 'no other row'}.{more}",
        "That may be the nature of the traffic, or only a setting of the one tool or machine that "
        "made it. If it is a setting, a model will miss the same attack from elsewhere: ignore the "
        "column here, and leave it out of training. Where many columns do as well, the class is "
        "simply distinct.",
        pd.DataFrame(lines, columns=["class", "test", "rows", "found", "other rows", "as good"]),
        (IgnoreColumns(tuple(dict.fromkeys(columns))),),
    )


def _promising(
    table: CheckedTable, pool: IntVector, sizes: IntVector, wanted: IntVector
) -> dict[int, list[_Test]]:
    """For those of the classes that have any, the largest first."""
    data = table.data
    rows = pool[fair_sample(rarity(data.labels.codes[pool]), SAMPLE, seed=0)]
    labels = data.labels.codes[rows]
    weight = sizes[labels] / np.bincount(labels)[labels]  # the rows that each stands for
    slot = pd.Index(wanted).get_indexer(labels) % (len(wanted) + 1)  # the last: any other class
    found: dict[int, list[_Test]] = {}
    for _, column in data.features.iloc[rows].items():
        for place, test in _best_tests(column, slot, weight, sizes[wanted]):
            found.setdefault(int(wanted[place]), []).append(test)
    return dict(sorted(found.items(), key=lambda pair: -sizes[pair[0]]))


def _best_tests(
    column: pd.Series, slot: IntVector, weight: FloatVector, sizes: IntVector
) -> Iterator[tuple[int, _Test]]:
    is_number = is_numeric(column)
    codes, values = pd.factorize(as_numbers(column) if is_number else column, sort=is_number)
    width, known = len(sizes) + 1, codes >= 0
    if not known.any():
        return
    counts = np.bincount((codes * width + slot)[known], weight[known], len(values) * width)
    passing = {"=": counts.reshape(-1, width)}
    if is_number:
        passing["≤"] = passing["="].cumsum(axis=0)
        passing["≥"] = passing["="][::-1].cumsum(axis=0)[::-1]
    for sign, passed in passing.items():
        scores = _score(passed[:, :-1], passed.sum(axis=1, keepdims=True), sizes, weight.sum())
        for place in np.flatnonzero(scores.max(axis=0) >= ALMOST_ALL - LEEWAY).tolist():
            best = scores[:, place].argmax()
            score = round(float(scores[best, place]), 6)
            yield place, _Test(str(column.name), sign, values[best], score)


def _score(found: np.ndarray, passed: np.ndarray, size: IntVector, total: float) -> FloatMatrix:
    """The least of recall, precision and specificity, without which a huge class always passes."""
    specificity = 1 - (passed - found) / (total - size)
    return np.minimum(np.minimum(found / size, found / np.maximum(passed, 1e-9)), specificity)
