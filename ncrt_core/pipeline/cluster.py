"""A scan on a Dask cluster: the steps of `scanning`, with each piece read where it is worked on.

Every task is a pure function of the files, so Dask redoes whatever a lost worker held. The driver
holds the list of pieces and the sample's positions, and never a row.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
from distributed import Client, Future, KilledWorker

from ncrt_core.arrays import FloatMatrix, IntVector
from ncrt_core.errors import InputError
from ncrt_core.io.atomic import atomic_folder
from ncrt_core.io.columns import stack
from ncrt_core.io.row_groups import Piece, as_table, find_pieces
from ncrt_core.io.sheets import write_sheet
from ncrt_core.io.sources import find_files
from ncrt_core.io.table import Table
from ncrt_core.methods.combined.forest import Reading
from ncrt_core.methods.triage import Evidence, Thresholds, triage
from ncrt_core.pipeline.config import Recipe
from ncrt_core.pipeline.fitted_scan import Judge, evidence_of
from ncrt_core.pipeline.groups.grouper import Grouper, group_worth, number_groups
from ncrt_core.pipeline.groups.standing import Standing, take_stock
from ncrt_core.pipeline.overlap import count_pairs, find_overlaps, kept_among, overlap_sentence
from ncrt_core.pipeline.reference import Sampler, pilot_rows
from ncrt_core.pipeline.report import STATUS_WORDS, adjust_thresholds, report_rows
from ncrt_core.schema.duplicates import find_twins
from ncrt_core.schema.holdout import files_named_test, suggest_holdout
from ncrt_core.schema.labelling import label_column, label_table
from ncrt_core.schema.options import Choices
from ncrt_core.schema.shared_features import features_like
from ncrt_core.wording import listed

CONNECT_SECONDS = 15
FAN_IN = 8
WORKING = ["worth", "given", "among"]  # columns that later steps need, and the report does not

Overrides = tuple[float | None, float | None, float | None]


@dataclass(frozen=True)
class Summary:
    thresholds: Thresholds
    counts: list[int]  # the rows of each status
    overlap: str | None  # the classes that the columns cannot tell apart


class Scorer:
    """All that is fitted on the reference rows."""

    def __init__(
        self,
        reading: Reading,
        reference: pa.Table,
        positions: IntVector,
        recipe: Recipe,
        overrides: Overrides,
    ) -> None:
        table, families = as_table(reference), reading.data.families
        features, (_, labels) = reading.features(table).set_axis(positions), reading.labels(table)
        self._reading = reading
        certain, benign = np.zeros(len(labels), bool), reading.data.benign
        self._judge = Judge(features, labels, certain, families, recipe, benign=benign)
        self.thresholds = adjust_thresholds(self._judge.method.suggested, *overrides)
        rows, twin = self._judge.rows, find_twins(features).of_row
        _, standing = self._weigh(rows, self._judge.taught, positions)
        self._grouper = Grouper(rows, twin, standing, len(families.names), recipe.seed)

    def _weigh(
        self, rows: FloatMatrix, given: IntVector, positions: IntVector
    ) -> tuple[Evidence, Standing]:
        evidence = evidence_of(self._judge.score(rows, given, positions), given)
        undecided = np.zeros(len(given), dtype=bool)
        return evidence, take_stock(given, evidence, self._judge.method.suggested, given, undecided)

    def report(self, piece: Piece) -> pd.DataFrame:
        """With groups that are not ranked yet, and the `WORKING` columns."""
        table, data = as_table(piece.read()), self._reading.data
        cells, labels = self._reading.labels(table)
        rows = self._judge.encode(self._reading.features(table))
        given = data.families.classes_of(labels)
        evidence, standing = self._weigh(rows, given, piece.positions)
        report = report_rows(
            cells.set_axis(piece.positions),
            labels,
            self._judge.offer(rows, evidence, labels),
            data.labels.values,
            triage(evidence, given, self.thresholds),
            evidence,
        ).join(self._grouper.place(rows, standing))
        return report.assign(given=given, among=kept_among(given, evidence))


def scan_on_cluster(
    address: str,
    paths: Sequence[Path],
    out: Path,
    choices: Choices,
    recipe: Recipe,
    overrides: Overrides,
    tell: Callable[[str], None],
    *,
    with_test_rows: bool = False,
) -> Summary:
    """Writes one Parquet file for each piece. Workers must see the same paths as the caller."""
    pieces = find_pieces(paths)
    if not with_test_rows:
        _refuse_test_rows(files_named_test(list(find_files(paths).items())))
    with atomic_folder(out) as folder, _connect(address) as client:
        try:
            return _Scan(client, pieces, recipe, tell, with_test_rows).run(
                choices, overrides, folder
            )
        except KilledWorker as error:
            raise InputError(
                "One step killed worker after worker, most likely for lack of memory. Give "
                "workers more, write smaller row groups, or lower --reference-rows."
            ) from error


def _refuse_test_rows(splits: Sequence[str]) -> None:
    if splits:
        raise InputError(
            f"{listed(splits)} looks like a test split, and a cluster cannot hold rows out.",
            command="Scan the training rows alone, or learn from all rows with --no-holdout.",
        )


def _connect(address: str) -> Client:
    try:
        return Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(f"No Dask scheduler answers at {address}. Check the address.") from error


@dataclass(frozen=True)
class _Scan:
    client: Client
    pieces: list[Piece]
    recipe: Recipe
    tell: Callable[[str], None]
    with_test_rows: bool

    def run(self, choices: Choices, overrides: Overrides, folder: Path) -> Summary:
        submit, total = self.client.submit, sum(piece.rows for piece in self.pieces)
        if not self.client.nthreads():
            self.tell("Waiting for a worker to join")
        self.tell("Finding the label and its classes")
        pilot = self._gather(pilot_rows(total, self.recipe.seed))
        if not self.with_test_rows:
            _refuse_test_rows(submit(suggest_holdout, submit(as_table, pilot)).result())
        first = submit(_first_reading, choices, pilot)
        kinds = self._fold(_distinct, self._each(Reading.label_examples, first))
        reading = submit(Reading, choices, pilot, self._gather(submit(_index, kinds).result()))

        self.tell("Choosing the rows to learn from")
        positions = (
            self._reference(reading, pilot)
            if total > self.recipe.reference_rows
            else np.arange(total)
        )

        self.tell("Fitting the method")
        scorer = submit(Scorer, reading, self._gather(positions), positions, self.recipe, overrides)
        thresholds = submit(getattr, scorer, "thresholds").result()

        self.tell("Scoring every row")
        reports = self._each(Scorer.report, scorer)
        numbers = submit(
            number_groups, self._fold(group_worth, self.client.map(group_worth, reports))
        )
        written = [
            submit(_write, report, numbers, folder / f"part-{number:06}.parquet")
            for number, report in enumerate(reports)
        ]
        overlap = submit(_overlap, reading, self._fold(_add, self.client.map(_pairs, reports)))
        counts = np.sum(self.client.gather(written), axis=0).tolist()
        return Summary(thresholds, counts, overlap.result())

    def _reference(self, reading: Future, pilot: Future) -> IntVector:
        sampler = self.client.submit(_sampler, reading, pilot, self.recipe)
        drawn = self._fold(Sampler.merge, self._each(_draw, sampler, reading), sampler)
        return self.client.submit(_index, drawn).result()

    def _each(self, work: Callable[..., Any], *before: Future) -> list[Future]:
        return [self.client.submit(work, *before, piece) for piece in self.pieces]

    def _fold(self, join: Callable[..., Any], parts: list[Future], *before: Future) -> Future:
        joined = [
            self.client.submit(join, *before, *parts[start : start + FAN_IN])
            for start in range(0, len(parts), FAN_IN)
        ]
        return joined[0] if len(joined) == 1 else self._fold(join, joined, *before)

    def _gather(self, positions: IntVector) -> Future:
        starts = np.searchsorted(positions, [piece.start for piece in self.pieces[1:]])
        shares = zip(self.pieces, np.split(positions, starts), strict=True)
        parts = [self.client.submit(Piece.read, piece, own) for piece, own in shares if len(own)]
        return self.client.submit(stack, parts)


def _first_reading(choices: Choices, pilot: pa.Table) -> Reading:
    """Only to find the label columns: where attacks are rare, the pilot may have one class."""
    label = label_column(as_table(pilot), choices)
    return Reading(
        replace(choices, label=label, like_label=label, grouping="detailed", benign=None), pilot
    )


def _distinct(*examples: pd.DataFrame) -> pd.DataFrame:
    return pd.concat(examples).drop_duplicates()


def _index(frame: pd.DataFrame) -> IntVector:
    return frame.index.to_numpy()


def _sampler(reading: Reading, pilot: pa.Table, recipe: Recipe) -> Sampler:
    return Sampler(reading.features(as_table(pilot)), recipe)


def _draw(sampler: Sampler, reading: Reading, piece: Piece) -> pd.DataFrame:
    table = as_table(piece.read())
    classes = reading.data.families.classes_of(reading.labels(table)[1])
    return sampler.draw(
        reading.features(table), piece.positions, classes, np.zeros(piece.rows, bool)
    )


def _pairs(report: pd.DataFrame) -> pd.Series:
    return count_pairs(report["given"].to_numpy(), report["among"].to_numpy())


def _add(*counts: pd.Series) -> pd.Series:
    return pd.concat(counts).groupby(level=[0, 1]).sum()


def _overlap(reading: Reading, counts: pd.Series) -> str | None:
    return overlap_sentence(find_overlaps(counts), reading.data.families.names)


def _write(report: pd.DataFrame, numbers: pd.Series, path: Path) -> list[int]:
    ranked = report["group"].map(numbers).astype(np.int32)
    write_sheet(report.drop(columns=WORKING).assign(group=ranked), path)
    return [int((report["status"] == word).sum()) for word in STATUS_WORDS]


class Reading:
    """How a sample was read, so that every piece is read the same way.

    The sample must show each value of the label columns: see `label_examples`.
    """

    def __init__(self, choices: Choices, *sample: pa.Table) -> None:
        table = as_table(*sample)
        self.data = label_table(table, choices)
        self._columns = [self.data.label, *self.data.second_labels]
        self._example = self._keys(table).drop_duplicates().rename_axis("example row").reset_index()

    def _keys(self, table: Table) -> pd.DataFrame:
        return table.frame[self._columns].astype("string")

    def label_examples(self, piece: Piece) -> pd.DataFrame:
        """The piece's first row of each kind, indexed by position."""
        return self._keys(as_table(piece.read())).set_axis(piece.positions).drop_duplicates()

    def labels(self, table: Table) -> tuple[pd.Series, IntVector]:
        """The label's cells and codes."""
        example = self._keys(table).merge(self._example, "left")["example row"].to_numpy()
        return self.data.table.frame[self.data.label].iloc[example], self.data.labels.codes[example]

    def features(self, table: Table) -> pd.DataFrame:
        return features_like(table, self.data)
