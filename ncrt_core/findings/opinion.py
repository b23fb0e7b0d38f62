"""What someone else's verdicts, scores or class probabilities say of each row."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from ncrt_core.arrays import UNLABELLED, BoolVector, FloatVector, IntVector
from ncrt_core.errors import InputError
from ncrt_core.io.cells import as_numbers, fold, is_numeric
from ncrt_core.io.names import compact
from ncrt_core.io.numerals import looks_numeric
from ncrt_core.schema.labelled_table import LabelledTable
from ncrt_core.schema.labels import class_key, class_meant
from ncrt_core.schema.opinion_columns import classes_named
from ncrt_core.schema.vocabulary import BENIGN_WORDS, MEANS_NO_LABEL
from ncrt_core.wording import cell_text

# A verdict is a label's or a class's code, or one of these.
SILENT, ANY_ATTACK, ANY_BENIGN = UNLABELLED, -2, -3
FEW_CODES = 20
LIKELY = 0.5
UNNAMED = "the second opinion"  # where it has no one column's name


def backs(verdicts: IntVector, classes: IntVector, benign: Sequence[int]) -> BoolVector:
    """Whether each verdict fits the class beside it."""
    is_benign = np.isin(classes, benign)
    kinds = [verdicts == ANY_ATTACK, verdicts == ANY_BENIGN]
    return np.select(kinds, [~is_benign, is_benign], verdicts == classes) & (classes != UNLABELLED)


@dataclass(frozen=True, eq=False)
class Opinion:
    """The answers that it gives, and what each means."""

    name: str
    answers: tuple[str, ...]  # as a sentence would name them
    meaning: IntVector  # for each answer, a label or one of the verdicts above

    def verdicts(self, said: IntVector, class_of: IntVector) -> IntVector:
        """For rows' answers, with labels as the classes that a scan tells apart."""
        as_class = np.where(self.meaning < 0, self.meaning, class_of[self.meaning.clip(0)])
        return np.append(as_class, SILENT).astype(np.int32)[said]


class OpinionReader:
    """Learns from some rows how to read the opinion's columns, in any piece of the table."""

    def __init__(self, cells: pd.DataFrame, data: LabelledTable, codes: IntVector) -> None:
        """`codes` are those rows' labels."""
        self._data, first = data, cells.iloc[:, 0]
        self._is_benign = np.isin(codes, [data.labels.names.index(n) for n in data.benign_classes])
        self._cut: tuple[float, float] | None = None
        self._keys: pd.Index | None = None
        if cells.shape[1] > 1:
            answers = list(classes_named(cells, data.labels))
            meaning = [self._by_name(answer) for answer in answers]
        elif self._holds_scores(first):
            answers, meaning = self._fit_scores(first, codes)
        else:
            answers, meaning = self._fit_verdicts(first, codes)
        name = str(first.name) if cells.shape[1] == 1 else UNNAMED
        self.opinion = Opinion(name, tuple(answers), np.array(meaning, dtype=int))

    def read(self, cells: pd.DataFrame) -> IntVector:
        """Each row's answer, or SILENT."""
        if self._keys is not None:
            codes, values = _distinct(cells.iloc[:, 0])
            return self._keys.get_indexer([class_key(value) for value in values])[codes]
        numbers = cells.to_numpy(dtype=np.float64, na_value=np.nan)
        if self._cut:
            sign, cut = self._cut
            return np.where(np.isnan(numbers[:, 0]), SILENT, sign * numbers[:, 0] >= sign * cut)
        are_logarithms = (numbers <= 0).all(axis=1, keepdims=True)
        numbers = np.nan_to_num(np.where(are_logarithms, np.exp(numbers.clip(max=0)), numbers))
        is_sure = numbers.max(axis=1) > LIKELY * numbers.clip(0).sum(axis=1)
        return np.where(is_sure, numbers.argmax(axis=1), SILENT)

    def _by_name(self, answer: str) -> int:
        if (code := class_meant(answer, self._data.labels)) is not None:
            return code
        if not self._data.benign_classes or not answer:
            return SILENT
        return ANY_BENIGN if compact(answer) in BENIGN_WORDS else ANY_ATTACK

    def _holds_scores(self, column: pd.Series) -> bool:
        if not is_numeric(column):
            return False
        values = np.unique(as_numbers(column.dropna()))
        if len(values) > max(FEW_CODES, 2 * len(self._data.labels.names)):
            return True
        fractions = values[values != np.floor(values)]
        return any(class_meant(str(value), self._data.labels) is None for value in fractions)

    def _fit_scores(self, column: pd.Series, codes: IntVector) -> tuple[list[str], list[int]]:
        """A probability is cut at a half, and any other score where it best parts the labels."""
        names, scores = self._data.labels.names, as_numbers(column)
        if len(names) == 2:
            answers, meaning, is_second = list(names), [0, 1], codes == 1
        elif self._data.benign_classes:
            answers, meaning = ["benign", "an attack"], [ANY_BENIGN, ANY_ATTACK]
            is_second = ~self._is_benign
        else:
            raise InputError(
                f'"{column.name}" holds one score a row, which can only tell attack from benign, '
                "and no class is known as benign. Name one, or give a probability for each class."
            )
        known = np.isfinite(scores) & (codes != UNLABELLED)
        sign, cut = _best_cut(scores[known], is_second[known])
        self._cut = sign, LIKELY if ((scores[known] >= 0) & (scores[known] <= 1)).all() else cut
        return answers, meaning

    def _fit_verdicts(self, column: pd.Series, codes: IntVector) -> tuple[list[str], list[int]]:
        """By name where that is clear, and otherwise by the labels that go with each value."""
        cells, values = _distinct(column)
        key_of, self._keys = pd.factorize(pd.Index([class_key(value) for value in values]))
        said, labels = key_of[cells], self._data.labels
        answers = [values[first] for first in np.unique(key_of, return_index=True)[1]]
        meaning = np.array([self._by_name(answer) for answer in answers])
        is_given = np.array([bool(answer) for answer in answers])
        is_coded = all(looks_numeric(a) or fold(a) in ("", "true", "false") for a in answers)
        is_flag = is_given.sum() <= 2 < len(labels.names)
        if is_coded and (is_flag or (meaning[is_given] < 0).any()):
            meaning[is_given] = ANY_ATTACK if self._data.benign_classes else SILENT
        if not self._data.benign_classes:
            usual = pd.Series(codes).groupby(said).agg(lambda own: own.mode()[0])
            meaning = np.where(is_given & (meaning == SILENT), usual, meaning)
        elif self._is_benign.any():
            benign = [labels.names.index(name) for name in self._data.benign_classes]
            usual = np.bincount(said[self._is_benign]).argmax()
            # So an empty cell is "no alert", unless the opinion has a word for benign.
            if meaning[usual] < 0 and not np.isin(meaning, [ANY_BENIGN, *benign]).any():
                meaning[usual] = ANY_BENIGN
        words = {ANY_BENIGN: "benign"} | dict(enumerate(labels.names))
        if is_coded and is_given.sum() <= 2:
            words[ANY_ATTACK] = "an attack"
        return [words.get(m, a) for a, m in zip(answers, meaning, strict=True)], meaning.tolist()


def _distinct(column: pd.Series) -> tuple[IntVector, list[str]]:
    """With every kind of empty cell as ""."""
    codes, values = pd.factorize(column, use_na_sentinel=False)
    texts = (cell_text(value, digits=None).strip() for value in values)
    return codes, ["" if fold(text) in MEANS_NO_LABEL else text for text in texts]


def _best_cut(scores: FloatVector, is_second: BoolVector) -> tuple[float, float]:
    """1 if the second kind of row scores higher, or else -1; and the score that parts them best."""
    from sklearn.metrics import roc_curve

    if is_second.all() or not is_second.any():
        return 1, np.inf
    false, true, cuts = roc_curve(is_second, scores, drop_intermediate=False)
    best = np.abs(true - false).argmax()
    return (1, cuts[best]) if true[best] >= false[best] else (-1, cuts[best + 1])
