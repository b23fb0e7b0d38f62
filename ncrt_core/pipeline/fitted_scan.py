"""The one scan path: fit a method on the reference rows, score every row, check and group them."""

from dataclasses import replace
from functools import cached_property

import numpy as np
import pandas as pd

from ncrt_core.arrays import UNLABELLED, FloatMatrix, FloatVector, IntVector, batches
from ncrt_core.errors import InputError
from ncrt_core.features.encoding import fit_encoding
from ncrt_core.features.neighbours import NeighbourIndex, rough_index
from ncrt_core.findings.finding import Finding
from ncrt_core.findings.opinion import SILENT, OpinionReader
from ncrt_core.findings.sample import ScannedRows
from ncrt_core.methods.base import (
    NEW_ROW,
    Feedback,
    MethodConfig,
    Progress,
    Scores,
    no_progress,
    portion,
    support,
)
from ncrt_core.methods.catalogue import DEFAULT_METHOD, build_method
from ncrt_core.methods.noise_model import NoiseModel, expected_counts
from ncrt_core.methods.triage import Status, Thresholds
from ncrt_core.pipeline.config import PART, ScanConfig
from ncrt_core.pipeline.feedback import ReviewedTable, apply_nearby_decisions
from ncrt_core.pipeline.finder import Finder, finding_counts, with_counts
from ncrt_core.pipeline.groups.grouper import Grouper, group_worth, number_groups
from ncrt_core.pipeline.new_traffic import score_new_traffic
from ncrt_core.pipeline.reference import Reference, by_content, choose_reference
from ncrt_core.pipeline.result import DIGITS, ScanResult
from ncrt_core.pipeline.scanned_classes import require_two_classes, shared_classes
from ncrt_core.schema.duplicates import unique_rows
from ncrt_core.schema.labelled_table import LabelledTable
from ncrt_core.schema.labels import class_key
from ncrt_core.schema.shared_features import features_like

LABEL_VOTERS = 10


class FittedScan:
    """`result` is about the table's own labels, decided or not, so it stays true after an undo.

    With `like`, the method is fitted on that table instead. With `positions`, `table` is the
    reference sample of a larger one, whose pieces can then be scored one at a time.
    `opinion` stands in for the table's own columns of a second opinion.
    """

    def __init__(
        self,
        table: LabelledTable | ReviewedTable,
        config: ScanConfig,
        *,
        like: ReviewedTable | None = None,
        positions: IntVector | None = None,
        opinion: pd.DataFrame | None = None,
        progress: Progress = no_progress,
        **method_options: object,
    ) -> None:
        if isinstance(table, LabelledTable):
            table = ReviewedTable.undecided(table)
        self._table, self._config, self._like, self._progress = table, config, like, progress
        self._features = features_like(table.data.table, like.data) if like else table.data.features
        self._positions = np.arange(len(self._features)) if positions is None else positions
        self._opinion = table.data.opinion if opinion is None else opinion
        if like and (used := [n for n in table.data.opinion if n in like.data.feature_names]):
            raise InputError(
                f'"{used[0]}" is the second opinion, which is never a feature, and yet is one in '
                f"{like.data.table.name}. Make it context there."
            )
        trusted = like or table
        self._labels, self._families = shared_classes(table, trusted)
        # The trusted table's labels as indices into ours.
        keys = [class_key(name) for name in self._labels]
        codes = np.array([*(keys.index(class_key(name)) for name in trusted.names), UNLABELLED])
        labels = np.where(trusted.withheld, UNLABELLED, codes[trusted.labels])
        classes, data = self._families.classes_of(labels), trusted.data

        progress("Choosing the rows to learn from", 0.0)
        sample: IntVector = np.arange(len(labels))
        if positions is None:
            sample = choose_reference(
                data.features, classes, trusted.certain, ~data.held_out, config
            )
        if config.method == DEFAULT_METHOD:  # the papers' methods take rows as they come
            sample = by_content(sample, data.features, labels)
        self._sample = sample
        require_two_classes(classes[sample])
        features = data.features.iloc[sample]
        self._opinion_reader = None
        if not self._opinion.empty:
            own = self._own_sample
            self._opinion_reader = OpinionReader(
                self._opinion.iloc[own], table.data, table.data.labels.codes[own]
            )
        self._encoding = fit_encoding(features)
        self._rows = self._encoding.apply(self._features)
        self._reference = reference = Reference(
            rows=self._encoding.apply(features) if like else self._rows[sample],
            given=self._families.classes_of(codes[data.labels.codes[sample]]),
            decided=classes[sample],
            labels=labels[sample],
            certain=trusted.certain[sample],
            examples=trusted.examples[sample],
            benign=tuple(map(self._families.names.index, data.benign_families)),
        )
        self._indexes: dict[int, NeighbourIndex] = {}

        feedback = Feedback(reference.given, reference.certain & trusted.one_by_one[sample])
        count, fitting = len(self._families.names), portion(progress, 0.05, 0.65)
        method_config = MethodConfig(
            count, config.seed, config.thresholds, fitting, reference.benign, feedback
        )
        self.method = build_method(config.method, method_config, **method_options)
        self.method.fit(reference.rows, reference.decided, reference.certain)

    @cached_property
    def result(self) -> ScanResult:
        """Held-out rows are grouped apart and last, so that their labels move no other row."""
        result, placed = self._marked(self._scanned_whole, self._ungrouped, self._placed)
        findings, held_out = (
            self.counted_findings(finding_counts(result)),
            self._table.data.held_out,
        )
        group, first = np.zeros(len(held_out), dtype=np.int32), 0
        for part, kept in ((~held_out, len(findings)), (held_out, 0)):
            numbers = number_groups(placed[part], kept)
            group[part] = first + placed["group"][part].map(numbers)
            first += len(numbers)
        return replace(result, group=group, ranked_findings=findings)

    @property
    def suggested(self) -> Thresholds:
        return self._finder.suggested

    def counted_findings(self, counts: pd.Series) -> tuple[Finding, ...]:
        """`counts` are the whole table's `finding_counts`."""
        return with_counts(self._finder.findings, counts, self._labels)

    def scan_piece(
        self, data: LabelledTable, positions: IntVector
    ) -> tuple[ScanResult, pd.DataFrame]:
        """Its result, with groups that are not ranked yet, and what it adds to their worth."""
        table, rows = ReviewedTable.undecided(data), self._encoding.apply(data.features)
        result = self._score(table, data.features, rows, positions)
        placed = self._grouper.place(rows, result, self._decided(table))
        scanned = self._scanned(table, rows, result, placed, data.opinion)
        result, placed = self._marked(scanned, result, placed)
        return result, group_worth(placed)

    def for_pieces(self) -> "FittedScan":
        """With its groups and findings, and without the table, to send to workers."""
        _ = self._finder
        del self._table, self._features, self._rows, self._ungrouped, self._placed
        del self._opinion, self._scanned_whole
        return self

    @cached_property
    def _ungrouped(self) -> ScanResult:
        return self._score(self._table, self._features, self._rows, self._positions)

    @cached_property
    def _own_sample(self) -> IntVector:
        """Rows of the scanned table, even if the method was fitted on another."""
        if not self._like:
            return self._sample
        table = self._table
        classes, training = self._families.classes_of(table.labels), ~table.data.held_out
        return choose_reference(self._features, classes, table.certain, training, self._config)

    @cached_property
    def _grouper(self) -> Grouper:
        result, decided = self._ungrouped, self._decided(self._table)
        self._progress("Grouping similar rows", 0.88)
        return Grouper(self._rows, result, decided, self._own_sample, self._config.seed)

    @cached_property
    def _placed(self) -> pd.DataFrame:
        return self._grouper.place(self._rows, self._ungrouped, self._decided(self._table))

    @cached_property
    def _scanned_whole(self) -> ScannedRows:
        return self._scanned(self._table, self._rows, self._ungrouped, self._placed, self._opinion)

    @cached_property
    def _finder(self) -> Finder:
        scanned = self._scanned_whole
        self._progress("Checking how the labels were made", 0.94)
        moves_rows = self._config.method == DEFAULT_METHOD  # the papers' verdicts stay their own
        return Finder(scanned, self._ungrouped, self._own_sample, moves_rows=moves_rows)

    def _marked(
        self, scanned: ScannedRows, result: ScanResult, placed: pd.DataFrame
    ) -> tuple[ScanResult, pd.DataFrame]:
        result = self._finder.mark(scanned, result)
        return result, placed.assign(group=result.group)

    def _scanned(
        self,
        table: ReviewedTable,
        rows: FloatMatrix,
        result: ScanResult,
        placed: pd.DataFrame,
        opinion: pd.DataFrame,
    ) -> ScannedRows:
        is_undecided, status = ~table.certain & ~table.withheld, result.status()
        is_noisy, reader = (status == Status.NOISY) & is_undecided, self._opinion_reader
        labels = np.where(table.withheld, UNLABELLED, table.labels)
        return ScannedRows(
            data=table.data,
            names=self._labels,
            class_of=self._families.of_label,
            opinion=reader.opinion if reader else None,
            points=rows,
            label=np.where(is_noisy, result.offered, labels),
            is_open=is_undecided & (labels != UNLABELLED) & ~table.data.held_out,
            is_noisy=is_noisy,
            is_hard=status == Status.HARD,
            suspicion=result.suspicion,
            support=result.support,
            confidence=result.confidence,
            lookalike=result.lookalike,
            kept_among=result.kept_among,
            group=placed["group"].to_numpy(),
            block_doubt=placed["in_block"].to_numpy(),
            rival=placed["rival"].to_numpy(),
            said=reader.read(opinion) if reader else np.broadcast_to(SILENT, len(rows)),
        )

    def _decided(self, table: ReviewedTable) -> IntVector:
        """The analyst's class for each row that has one, and UNLABELLED for the rest."""
        return np.where(table.certain, self._families.classes_of(table.labels), UNLABELLED)

    def _score(
        self, table: ReviewedTable, features: pd.DataFrame, rows: FloatMatrix, positions: IntVector
    ) -> ScanResult:
        data, seed, training = table.data, self._config.seed, ~table.data.held_out
        given, current = map(self._families.classes_of, (data.labels.codes, table.labels))
        blank, noise, unlike = np.full(len(rows), UNLABELLED), self.method.noise, None
        if self._like:
            scores = self._method_scores(rows, blank, np.full(len(rows), NEW_ROW))
            scores, noise, unlike = score_new_traffic(
                scores, self._reference, rows, given, training, seed
            )
        else:
            places = pd.Index(self._positions[self._sample]).get_indexer(positions)
            scores = self._method_scores(rows, given, places)
            # Fitted on corrected labels, a method would trust the old ones as much: leave them out.
            changed = current != given
            again = self._method_scores(rows[changed], blank[changed], places[changed])
            scores.probabilities[changed] = again.probabilities
        scores = apply_nearby_decisions(
            scores, rows, given, current, table.examples, training, seed
        )

        probabilities = scores.probabilities
        counted = np.where(training, given, UNLABELLED)
        own, best = support(probabilities, given), probabilities.max(axis=1)
        proposal = np.where(own == best, given, probabilities.argmax(axis=1))  # a tie keeps it
        points = self.method.embed(rows)
        return ScanResult(
            data=data,
            classes=self._families.names,
            labels=self._labels,
            noise=noise or NoiseModel.from_counts(expected_counts(probabilities, counted)),
            suggested=self.method.suggested,
            thresholds=self._config.thresholds,
            given=given,
            entropy=_rounded(scores.entropy),
            support=_rounded(scores.support),
            proposal=proposal,
            confidence=_rounded(best),
            suspicion=_rounded(1 - own),
            lookalike=np.where(proposal == given, scores.lookalike, proposal).astype(np.int32),
            offered=self._as_labels(proposal, data.labels.codes, points),
            points=points,
            unique_row=unique_rows(features).of_row,
            group=blank,
            unlike=unlike,
            class_probabilities=probabilities.astype(np.float32),
        )

    def _method_scores(self, rows: FloatMatrix, labels: IntVector, places: IntVector) -> Scores:
        """A part at a time, which bounds the method's own arrays."""
        count, classes = len(rows), len(self._families.names)
        lookalike = np.empty(count, dtype=np.int32)
        scores = Scores(np.empty(count), np.empty(count), np.empty((count, classes)), lookalike)
        for part in batches(count, PART):
            self._progress("Scoring every row", 0.65 + 0.23 * part.start / count)
            found = self.method.score(rows[part], labels[part], places[part])
            for name, values in vars(found).items():
                getattr(scores, name)[part] = values
        return scores

    def _as_labels(self, proposal: IntVector, labels: IntVector, points: FloatMatrix) -> IntVector:
        """Each proposal as a label: in another family, the commonest among its neighbours there."""
        offered, moved = labels.astype(np.int32), proposal != self._families.classes_of(labels)
        for family in np.unique(proposal[moved]):
            asking, members = moved & (proposal == family), self._reference.decided == family
            candidates = np.flatnonzero(self._families.of_label == family)
            if len(candidates) == 1 or not members.any():
                offered[asking] = candidates[0]
                continue
            if family not in self._indexes:
                known = self.method.embed(self._reference.rows[members])
                self._indexes[family] = rough_index(known, LABEL_VOTERS, seed=0)
            near = self._indexes[family].nearest_to(points[asking]).rows
            votes = self._reference.labels[members][near][:, :, None] == candidates
            offered[asking] = candidates[votes.sum(axis=1).argmax(axis=1)]
        return offered


def _rounded(values: FloatVector) -> FloatVector:
    return values.clip(0, 1).round(DIGITS)
