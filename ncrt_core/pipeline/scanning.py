"""One scan: encode the rows, fit a method on the training ones, and score them all."""

from dataclasses import dataclass

import numpy as np
from sklearn.utils import gen_batches

from ncrt_core.arrays import UNLABELLED, BoolVector, FloatMatrix, IntVector
from ncrt_core.errors import InputError
from ncrt_core.features.encoding import fit_encoding
from ncrt_core.features.neighbours import NeighbourIndex
from ncrt_core.methods.base import NEW_ROW, Method, Progress, Scores, Setup, no_progress
from ncrt_core.methods.catalogue import DEFAULT_METHOD, build_method
from ncrt_core.methods.triage import Evidence, Thresholds
from ncrt_core.pipeline.reference import choose_reference
from ncrt_core.review.decisions import Decided, apply_decisions
from ncrt_core.review.findings import Findings
from ncrt_core.review.groups import Standing, ValueVotes, find_groups, take_stock
from ncrt_core.review.learning import heed_decisions
from ncrt_core.tables import Families, LabelledTable, find_twins

MAX_SEED = 2**32 - 1
DIGITS = 6  # so that the figure in a report is the very one that a threshold met
LABEL_VOTERS = 10
PART = 250_000  # rows scored at a time


@dataclass(frozen=True)
class Recipe:
    method: str = DEFAULT_METHOD
    seed: int = 0
    thresholds: Thresholds | None = None  # for the method's own steps; else it picks them

    def __post_init__(self) -> None:
        if not 0 <= self.seed <= MAX_SEED:
            raise InputError(f"A seed runs from 0 to {MAX_SEED}, not {self.seed}.")


def run_scan(
    data: LabelledTable,
    recipe: Recipe,
    decided: Decided | None = None,
    progress: Progress = no_progress,
) -> Findings:
    """With `decided`, the method learns from the analyst's labels and takes them as certain.

    The evidence is about the table's own labels either way, so it stays true after an undo.
    """
    decided = decided or apply_decisions(data.labels, [])
    families = _with_new_labels(data.families, decided.names)
    given = classes_of(data.labels.codes, families)
    taught = classes_of(decided.label, families)
    training = ~data.held_out
    _check_scannable(data, taught[training])
    setup = Setup(
        len(families.names),
        recipe.seed,
        recipe.thresholds,
        lambda stage, share: progress(stage, 0.05 + 0.6 * share),
    )
    method = build_method(recipe.method, setup)

    progress("Encoding the features", 0.0)
    rows = fit_encoding(data.features, training).apply(data.features)
    twin = find_twins(data.features).of_row
    fitted = choose_reference(rows, twin, taught, decided.certain, training, recipe.seed)
    method.fit(rows[fitted], taught[fitted], decided.certain[fitted])

    scores = _score(method, rows, given, taught, fitted, progress)
    scores = heed_decisions(scores, rows, given, taught, decided.certain, training, recipe.seed)
    evidence = evidence_of(scores, given)
    points = method.embed(rows)

    progress("Grouping similar rows", 0.92)
    thresholds = recipe.thresholds or method.suggested
    standing = take_stock(given, evidence, thresholds, taught, decided.certain)
    voters = np.where(training, decided.label, UNLABELLED)
    offered = _offer_labels(evidence.proposal, families, voters, points, evidence.proposal != given)
    return Findings(
        classes=families.names,
        given=given,
        evidence=evidence,
        suggested=method.suggested,
        labels=decided.names,
        offered=np.where(evidence.proposal == given, data.labels.codes, offered),
        joint=np.stack([scores.beliefs[given == c].sum(axis=0) for c in range(setup.classes)], 1),
        points=points,
        twin=twin,
        group=_groups(rows, twin, standing, setup.classes, training, recipe.seed),
    )


def classes_of(labels: IntVector, families: Families) -> IntVector:
    return np.append(families.of_label, UNLABELLED)[labels]


def _with_new_labels(families: Families, names: tuple[str, ...]) -> Families:
    """A label that the analyst made up is a class of its own."""
    new = names[len(families.of_label) :]
    classes = tuple(dict.fromkeys(families.names + new))
    codes = np.array([classes.index(name) for name in new], dtype=int)
    return Families(classes, np.concatenate([families.of_label, codes]))


def _check_scannable(data: LabelledTable, training_classes: IntVector) -> None:
    if not data.feature_names:
        raise InputError("No column is a feature. Make one a feature with --use.")
    if len(np.unique(training_classes[training_classes != UNLABELLED])) < 2:
        raise InputError(
            f'Column "{data.label}" has fewer than two classes in the rows to learn from, so '
            "there is nothing to compare a label with. Add a file with other classes."
        )


def _score(
    method: Method,
    rows: FloatMatrix,
    given: IntVector,
    taught: IntVector,
    fitted: BoolVector,
    progress: Progress,
) -> Scores:
    """Every row, against the table's own label."""
    reference = np.where(fitted, np.cumsum(fitted) - 1, NEW_ROW)
    parts = []
    for part in gen_batches(len(rows), PART):
        progress("Scoring every row", 0.65 + 0.27 * part.start / len(rows))
        parts.append(vars(method.score(rows[part], given[part], reference[part])).values())
    scores = Scores(*map(np.concatenate, zip(*parts, strict=True)))
    # Fitted on corrected labels, a method would trust the old ones as much: leave them out.
    if (changed := taught != given).any():
        blank = np.full(changed.sum(), UNLABELLED)
        scores.beliefs[changed] = method.score(rows[changed], blank, reference[changed]).beliefs
    return scores


def evidence_of(scores: Scores, given: IntVector) -> Evidence:
    def tidy(values: np.ndarray) -> np.ndarray:
        return values.astype(np.float64).clip(0, 1).round(DIGITS)

    own = np.where(given == UNLABELLED, 0, scores.beliefs[np.arange(len(given)), given])
    best = scores.beliefs.max(axis=1)
    return Evidence(
        entropy=tidy(scores.entropy),
        support=tidy(scores.support),
        proposal=np.where(own == best, given, scores.beliefs.argmax(axis=1)),  # a tie keeps it
        confidence=tidy(best),
        suspicion=tidy(1 - own),
    )


def _offer_labels(
    proposal: IntVector,
    families: Families,
    voters: IntVector,
    points: FloatMatrix,
    moved: BoolVector,
) -> IntVector:
    """For rows proposed another family, the commonest label of their neighbours in it."""
    offered = np.zeros(len(proposal), dtype=np.int32)
    for family in np.unique(proposal[moved]):
        asking = moved & (proposal == family)
        labels = np.flatnonzero(families.of_label == family)
        members = np.flatnonzero(np.isin(voters, labels))
        if len(labels) == 1 or not len(members):
            offered[asking] = labels[0]
            continue
        index = NeighbourIndex(points[members], LABEL_VOTERS, seed=0)
        votes = voters[members][index.nearest_to(points[asking]).index]
        offered[asking] = labels[(votes[:, :, None] == labels).sum(axis=1).argmax(axis=1)]
    return offered


def _groups(
    rows: FloatMatrix,
    twin: IntVector,
    standing: Standing,
    classes: int,
    training: BoolVector,
    seed: int,
) -> IntVector:
    """Held-out rows are grouped apart and last, so that their labels move no other row."""
    learnt = standing.of(training)
    votes = ValueVotes(rows[training], learnt.outcome, learnt.trust, classes, seed)
    group = np.zeros(len(rows), dtype=np.int32)
    first = 0
    for part in (training, ~training):
        if part.any():
            found = find_groups(rows[part], twin[part], standing.of(part), votes, seed)
            group[part] = first + found
            first = group.max() + 1
    return group
