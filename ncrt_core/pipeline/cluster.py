"""A scan on a Dask cluster: one `FittedScan`, with each piece read where it is scored.

Every task is a pure function of the files, so Dask redoes whatever a lost worker held. The driver
holds the list of pieces and the sample's positions, and never a row.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from operator import attrgetter
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
from distributed import Client, Future, KilledWorker

from ncrt_core.arrays import IntVector
from ncrt_core.errors import InputError
from ncrt_core.findings.finding import Finding
from ncrt_core.io.atomic import atomic_folder
from ncrt_core.io.columns import stack
from ncrt_core.io.row_groups import Piece, as_table, find_pieces
from ncrt_core.io.sheets import write_sheet
from ncrt_core.io.sources import find_files
from ncrt_core.methods.triage import STATUS_WORDS, Thresholds
from ncrt_core.pipeline.config import ScanConfig, ThresholdOverrides
from ncrt_core.pipeline.finder import finding_counts
from ncrt_core.pipeline.fitted_scan import FittedScan
from ncrt_core.pipeline.groups.grouper import group_worth, number_groups
from ncrt_core.pipeline.overlap import find_overlaps, overlap_sentence
from ncrt_core.pipeline.piece_reader import PieceReader
from ncrt_core.pipeline.reference import Sampler, pilot_rows
from ncrt_core.schema.holdout import files_named_test, suggest_holdout
from ncrt_core.schema.labelling import label_column
from ncrt_core.schema.options import TableOptions
from ncrt_core.schema.shared_features import features_like
from ncrt_core.wording import listed

CONNECT_SECONDS = 15
FAN_IN = 8


@dataclass(frozen=True)
class ClusterSummary:
    thresholds: Thresholds
    counts: list[int]  # the rows of each status
    overlap: str | None  # the classes that the columns cannot tell apart
    findings: tuple[Finding, ...]


class _PieceReport(NamedTuple):
    report: pd.DataFrame  # with groups that are not ranked yet
    worth: pd.DataFrame
    pair_counts: pd.Series
    finding_counts: pd.Series


def scan_on_cluster(
    address: str,
    paths: Sequence[Path],
    out: Path,
    options: TableOptions,
    config: ScanConfig,
    overrides: ThresholdOverrides,
    tell: Callable[[str], None],
    *,
    with_test_rows: bool = False,
) -> ClusterSummary:
    """Writes one Parquet file for each piece. Workers must see the same paths as the caller."""
    pieces = find_pieces(paths)
    if not with_test_rows:
        _refuse_test_rows(files_named_test(list(find_files(paths).items())))
    with atomic_folder(out) as folder, _connect(address) as client:
        try:
            return _Scan(client, pieces, config, tell, with_test_rows).run(
                options, overrides, folder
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
    config: ScanConfig
    tell: Callable[[str], None]
    with_test_rows: bool

    def run(
        self, options: TableOptions, overrides: ThresholdOverrides, folder: Path
    ) -> ClusterSummary:
        submit, total = self.client.submit, sum(piece.rows for piece in self.pieces)
        if not self.client.nthreads():
            self.tell("Waiting for a worker to join")
        self.tell("Finding the label and its classes")
        pilot = self._gather(pilot_rows(total, self.config.seed))
        if not self.with_test_rows:
            _refuse_test_rows(submit(suggest_holdout, submit(as_table, pilot)).result())
        first = submit(_first_reader, options, pilot)
        kinds = self._reduce(_distinct, self._each(PieceReader.label_examples, first))
        reader = submit(PieceReader, options, pilot, self._gather(submit(_index, kinds).result()))

        self.tell("Choosing the rows to learn from")
        positions = (
            self._reference(reader, pilot)
            if total > self.config.reference_rows
            else np.arange(total)
        )

        self.tell("Fitting the method")
        fitted = submit(_fit, reader, self._gather(positions), positions, self.config)
        thresholds = overrides.applied_to(submit(attrgetter("suggested"), fitted).result())
        self.tell("Scoring every row")
        reports = self._each(partial(_scan_piece, thresholds), fitted, reader)
        worth, pairs, found = (
            self.client.map(attrgetter(name), reports)
            for name in ("worth", "pair_counts", "finding_counts")
        )
        findings = submit(FittedScan.counted_findings, fitted, self._reduce(_add, found)).result()
        numbers = submit(number_groups, self._reduce(group_worth, worth), len(findings))
        written = [
            submit(_write, report, numbers, folder / f"part-{number:06}.parquet")
            for number, report in enumerate(reports)
        ]
        overlap = submit(_overlap, reader, self._reduce(_add, pairs))
        counts = np.sum(self.client.gather(written), axis=0).tolist()
        return ClusterSummary(thresholds, counts, overlap.result(), findings)

    def _reference(self, reader: Future, pilot: Future) -> IntVector:
        sampler = self.client.submit(_sampler, reader, pilot, self.config)
        drawn = self._reduce(Sampler.merge, self._each(_draw, sampler, reader), sampler)
        return self.client.submit(_index, drawn).result()

    def _each(self, work: Callable[..., Any], *before: Future) -> list[Future]:
        return [self.client.submit(work, *before, piece) for piece in self.pieces]

    def _reduce(self, join: Callable[..., Any], parts: list[Future], *before: Future) -> Future:
        joined = [
            self.client.submit(join, *before, *parts[start : start + FAN_IN])
            for start in range(0, len(parts), FAN_IN)
        ]
        return joined[0] if len(joined) == 1 else self._reduce(join, joined, *before)

    def _gather(self, positions: IntVector) -> Future:
        starts = np.searchsorted(positions, [piece.start for piece in self.pieces[1:]])
        shares = zip(self.pieces, np.split(positions, starts), strict=True)
        parts = [self.client.submit(Piece.read, piece, own) for piece, own in shares if len(own)]
        return self.client.submit(stack, parts)


def _first_reader(options: TableOptions, pilot: pa.Table) -> PieceReader:
    """Only to find the label columns: where attacks are rare, the pilot may have one class."""
    label = label_column(as_table(pilot), options)
    return PieceReader(
        replace(options, label=label, like_label=label, grouping="detailed", benign=None), pilot
    )


def _distinct(*examples: pd.DataFrame) -> pd.DataFrame:
    return pd.concat(examples).drop_duplicates()


def _index(frame: pd.DataFrame) -> IntVector:
    return frame.index.to_numpy()


def _sampler(reader: PieceReader, pilot: pa.Table, config: ScanConfig) -> Sampler:
    return Sampler(features_like(as_table(pilot), reader.data), config)


def _draw(sampler: Sampler, reader: PieceReader, piece: Piece) -> pd.DataFrame:
    data = reader.labelled(piece.read(), piece.positions)
    classes = data.families.classes_of(data.labels.codes)
    return sampler.draw(data.features, piece.positions, classes, np.zeros(piece.rows, bool))


def _fit(
    reader: PieceReader, rows: pa.Table, positions: IntVector, config: ScanConfig
) -> FittedScan:
    return FittedScan(reader.labelled(rows, positions), config, positions=positions).for_pieces()


def _scan_piece(
    thresholds: Thresholds, fitted: FittedScan, reader: PieceReader, piece: Piece
) -> _PieceReport:
    data = reader.labelled(piece.read(), piece.positions)
    result, worth = fitted.scan_piece(data, piece.positions)
    report = replace(result, thresholds=thresholds).to_frame()
    return _PieceReport(report, worth, result.pair_counts, finding_counts(result))


def _add(*counts: pd.Series) -> pd.Series:
    return pd.concat(counts).groupby(level=[0, 1]).sum()


def _overlap(reader: PieceReader, counts: pd.Series) -> str | None:
    return overlap_sentence(find_overlaps(counts), reader.data.families.names)


def _write(piece: _PieceReport, numbers: pd.Series, path: Path) -> list[int]:
    report = piece.report
    write_sheet(report.assign(group=report["group"].map(numbers).astype(np.int32)), path)
    return [int((report["status"] == word).sum()) for word in STATUS_WORDS]
