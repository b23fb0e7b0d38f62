"""One scan of a table in memory: fit a judge, score every row, and group them."""

from dataclasses import dataclass

import numpy as np

from ncrt_core.arrays import UNLABELLED, BoolVector, FloatMatrix, IntVector
from ncrt_core.errors import InputError
from ncrt_core.io.cells import fold
from ncrt_core.io.names import in_quotes
from ncrt_core.methods.base import Progress, Review, Scores, no_progress, portion
from ncrt_core.pipeline.config import Recipe
from ncrt_core.pipeline.feedback import heed_decisions
from ncrt_core.pipeline.fitted_scan import Judge, evidence_of
from ncrt_core.pipeline.groups.grouper import Grouper, number_groups
from ncrt_core.pipeline.groups.standing import Standing, take_stock
from ncrt_core.pipeline.new_traffic import score_new_traffic
from ncrt_core.pipeline.reference import choose_reference
from ncrt_core.pipeline.result import Findings
from ncrt_core.review.decisions import Decided, Kind, apply_decisions
from ncrt_core.schema.duplicates import find_twins
from ncrt_core.schema.labelled_table import Families, LabelledTable
from ncrt_core.schema.shared_features import features_like


@dataclass(frozen=True, eq=False)
class Reviewed:
    """A table to learn from, with the analyst's decisions on it."""

    data: LabelledTable
    decided: Decided


def run_scan(
    data: LabelledTable,
    recipe: Recipe,
    decided: Decided | None = None,
    progress: Progress = no_progress,
    like: Reviewed | None = None,
) -> Findings:
    """With `decided`, the analyst's labels are certain. With `like`, that table alone is fitted on.

    The evidence is about the table's own labels either way, so it stays true after an undo.
    """
    decided = decided or apply_decisions(data.labels, [])
    teacher, training = like or Reviewed(data, decided), ~data.held_out
    features = features_like(data.table, like.data) if like else data.features
    labels = decided.names + tuple(n for n in teacher.decided.names if decided.code(n) is None)
    families = _families(labels, teacher.data)
    given, taught = families.classes_of(data.labels.codes), families.classes_of(decided.label)

    if (
        like
        and len(data.labels.names) > 1
        and all(like.decided.code(n) is None for n in data.labels.names)
    ):
        raise InputError(
            f"The new table's labels ({in_quotes(data.labels.names)}) are none of the reviewed "
            f"one's ({in_quotes(like.decided.names)}). Spell them alike, or remove the column."
        )

    progress("Choosing the rows to learn from", 0.0)
    judge = _fit(teacher, labels, families, recipe, portion(progress, 0.05, 0.65))
    rows, scoring = judge.encode(features), portion(progress, 0.65, 0.9)
    if like:
        scores, unlike = score_new_traffic(judge, rows, given, training, scoring)
        sample = choose_reference(features, taught, decided.certain, training, recipe)
    else:
        scores, unlike = _score_own(judge, rows, given, taught, scoring), None
        sample = judge.positions
    scores = heed_decisions(scores, rows, given, taught, decided.certain, training, recipe.seed)
    evidence = evidence_of(scores, given)
    classes = range(len(families.names))
    joint = np.stack([scores.beliefs[training & (given == c)].sum(axis=0) for c in classes], 1)
    del scores

    progress("Grouping similar rows", 0.9)
    thresholds = recipe.thresholds or judge.method.suggested
    standing = take_stock(given, evidence, thresholds, taught, decided.certain)
    twin = find_twins(features).of_row
    grouper = Grouper(rows[sample], twin[sample], standing.of(sample), len(joint), recipe.seed)
    return Findings(
        classes=families.names,
        given=given,
        evidence=evidence,
        suggested=judge.method.suggested,
        labels=labels,
        offered=judge.offer(rows, evidence, data.labels.codes),
        joint=joint,
        points=judge.method.embed(rows),
        twin=twin,
        group=_groups(grouper, rows, standing, data.held_out),
        unlike=unlike,
    )


def _families(labels: tuple[str, ...], example: LabelledTable) -> Families:
    """A label that `example` does not have, such as one made up, is a class of its own."""
    theirs = example.families
    known = {
        fold(n): theirs.names[f] for n, f in zip(example.labels.names, theirs.of_label, strict=True)
    }
    return Families.named([known.get(fold(name), name) for name in labels])


def _fit(
    teacher: Reviewed,
    labels: tuple[str, ...],
    families: Families,
    recipe: Recipe,
    progress: Progress,
) -> Judge:
    """A row that the analyst dropped, or was unsure of, teaches no label."""
    data, decided, folded = teacher.data, teacher.decided, list(map(fold, labels))
    codes = np.array([*(folded.index(fold(name)) for name in decided.names), UNLABELLED])
    taught = np.where(
        np.isin(decided.kind, (Kind.DROP, Kind.UNSURE)), UNLABELLED, codes[decided.label]
    )
    classes, certain = families.classes_of(taught), decided.certain
    fitted = choose_reference(data.features, classes, certain, ~data.held_out, recipe)
    features = data.features.iloc[fitted]
    given = families.classes_of(codes[decided.original[fitted]])
    review = Review(given, (certain & decided.one_by_one)[fitted])
    return Judge(
        *(features, taught[fitted], certain[fitted], families, recipe, progress),
        benign=data.benign,
        review=review,
    )


def _score_own(
    judge: Judge, rows: FloatMatrix, given: IntVector, taught: IntVector, progress: Progress
) -> Scores:
    scores = judge.score(rows, given, np.arange(len(rows)), progress)
    # Fitted on corrected labels, a method would trust the old ones as much: leave them out.
    if (changed := taught != given).any():
        blank = np.full(changed.sum(), UNLABELLED)
        positions = np.flatnonzero(changed)
        scores.beliefs[changed] = judge.score(rows[changed], blank, positions).beliefs
    return scores


def _groups(
    grouper: Grouper, rows: FloatMatrix, standing: Standing, held_out: BoolVector
) -> IntVector:
    """Held-out rows are grouped apart and last, so that their labels move no other row."""
    placed, group = grouper.place(rows, standing), np.zeros(len(rows), dtype=np.int32)
    first = 0
    for part in (~held_out, held_out):
        numbers = number_groups(placed[part])
        group[part] = first + placed["group"][part].map(numbers)
        first += len(numbers)
    return group
