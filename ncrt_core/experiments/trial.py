"""One cell: inject noise, let a method clean the training labels, and measure the outcome."""

import time
from collections.abc import Mapping
from functools import lru_cache

import numpy as np

from ncrt_core.arrays import UNLABELLED, IntVector
from ncrt_core.errors import EXPECTED_ERRORS, InputError, explain
from ncrt_core.experiments.catalogue import ALL_BENIGN, COMPARED_METHODS, NOISY, TRUTH
from ncrt_core.experiments.classifier import predict
from ncrt_core.experiments.grid import Cell
from ncrt_core.experiments.measures import Figures, measure_labels, measure_predictions
from ncrt_core.experiments.results import Outcome
from ncrt_core.experiments.split import split_table
from ncrt_core.experiments.task import Cleaner, Task
from ncrt_core.pipeline.injection.noise import Noise
from ncrt_core.schema.labelled_table import LabelledTable


def _checked(answer: object, task: Task) -> IntVector:
    labels = np.asarray(answer)
    known = np.arange(UNLABELLED, task.classes)
    if (
        labels.shape != task.labels.shape
        or labels.dtype == bool
        or not np.isin(labels, known).all()
    ):
        raise InputError(
            f"A method returns one label for each of its {len(task.labels):,} rows: from 0 to "
            f"{task.classes - 1}, or {UNLABELLED} to leave the row out."
        )
    if (labels == UNLABELLED).all():
        raise InputError("The method left out every row.")
    return labels.astype(np.int64)


class Trial:
    """Runs the cells of one seed, which share a split."""

    def __init__(
        self, data: LabelledTable, train_rows: int | None, seed: int, own: Mapping[str, Cleaner]
    ) -> None:
        self._seed, self._own = seed, own
        self._split = split_table(data, train_rows, seed)
        self._noisy = lru_cache(maxsize=1)(self._split.noisy)
        self._tested: dict[int, Figures] = {}

    def run(self, cell: Cell) -> Outcome:
        start = time.perf_counter()
        try:
            return Outcome(self._measure(cell), time.perf_counter() - start)
        except EXPECTED_ERRORS as error:
            return Outcome(error=explain(error) or repr(error))
        except Exception as error:  # noqa: BLE001  (one method's fault must not cost the grid)
            return Outcome(error=f"{type(error).__name__}: {explain(error)}")

    def _measure(self, cell: Cell) -> Figures:
        split = self._split
        given = self._noisy(Noise(cell.noise, cell.rate, cell.seed))
        if cell.method == ALL_BENIGN:
            return self._all_benign()
        if cell.method in (NOISY, TRUTH):
            labels = given if cell.method == NOISY else split.truth
            wrong = measure_labels(split.truth, given, labels)["wrong_left"]
            return {"wrong_left": wrong} | self._test(labels)
        clean = self._own.get(cell.method) or COMPARED_METHODS[cell.method].load()
        task = split.task(given, cell.seed)
        start = time.perf_counter()
        labels = _checked(clean(task), task)
        seconds = time.perf_counter() - start
        return (
            {"seconds": seconds} | measure_labels(split.truth, given, labels) | self._test(labels)
        )

    def _all_benign(self) -> Figures:
        split = self._split
        if not split.benign:
            return {}
        predicted = np.full_like(split.test_truth, split.benign[0])
        return measure_predictions(split.test_truth, predicted, split.novel, split.benign)

    def _test(self, labels: IntVector) -> Figures:
        """Equal labels teach the same classifier, so the true ones do it once a seed."""
        split, key = self._split, hash(labels.astype(np.int64).tobytes())
        if key not in self._tested:
            found = predict(split.rows, labels, len(split.names), self._seed, split.test_rows)
            self._tested[key] = measure_predictions(
                split.test_truth, found, split.novel, split.benign
            )
        return self._tested[key]
