"""A method fitted on the reference rows, ready to judge any part of any table."""

import numpy as np
import pandas as pd
from sklearn.utils import gen_batches

from ncrt_core.arrays import UNLABELLED, BoolVector, FloatMatrix, IntVector
from ncrt_core.errors import InputError
from ncrt_core.features.encoding import fit_encoding
from ncrt_core.features.neighbours import rough_index
from ncrt_core.methods.base import NEW_ROW, Progress, Review, Scores, Setup, no_progress
from ncrt_core.methods.catalogue import build_method
from ncrt_core.methods.triage import Evidence
from ncrt_core.pipeline.config import PART, Recipe
from ncrt_core.schema.labelled_table import Families

DIGITS = 6  # so that the figure in a report is the very one that a threshold met
LABEL_VOTERS = 10


class Judge:
    """`features` is indexed by position, and `labels` index the labels of `families`."""

    def __init__(
        self,
        features: pd.DataFrame,
        labels: IntVector,
        certain: BoolVector,
        families: Families,
        recipe: Recipe,
        progress: Progress = no_progress,
        *,
        benign: str | None,
        review: Review | None = None,
    ) -> None:
        self.positions, self.taught = features.index.to_numpy(), families.classes_of(labels)
        self._labels, self.families, self.seed = labels, families, recipe.seed
        self.certain, self.given = certain, review.given if review else self.taught
        if len(np.setdiff1d(self.taught, [UNLABELLED])) < 2:
            raise InputError(
                "The rows to learn from have fewer than two classes, so there is nothing to "
                "compare a label with.",
                command="Add a file with other classes, scan with --like, or let held-out rows "
                "in with --no-holdout.",
                dashboard="Add a file with other classes, hold out fewer rows, or choose a table "
                "under “Learn from”.",
            )
        self.benign = None if benign is None else families.names.index(benign)
        classes = len(families.names)
        setup = Setup(classes, recipe.seed, recipe.thresholds, progress, self.benign, review)
        self.method = build_method(recipe.method, setup)
        self._encoding = fit_encoding(features, np.ones(len(features), dtype=bool))
        self.rows = self.encode(features)
        self.method.fit(self.rows, self.taught, certain)

    def encode(self, features: pd.DataFrame) -> FloatMatrix:
        return self._encoding.apply(features)

    def score(
        self,
        rows: FloatMatrix,
        given: IntVector,
        positions: IntVector | None,
        progress: Progress = no_progress,
    ) -> Scores:
        """`positions` are the rows' in the table fitted on; None for those of another table."""
        place = np.full(len(rows), NEW_ROW)
        if positions is not None:
            found = np.searchsorted(self.positions, positions).clip(max=len(self.positions) - 1)
            place = np.where(self.positions[found] == positions, found, NEW_ROW)
        beliefs = np.empty((len(rows), len(self.families.names)))
        lookalike = np.empty(len(rows), dtype=np.int32)
        scores = Scores(np.empty(len(rows)), np.empty(len(rows)), beliefs, lookalike)
        for part in gen_batches(len(rows), PART):
            progress("Scoring every row", part.start / len(rows))
            for name, values in vars(
                self.method.score(rows[part], given[part], place[part])
            ).items():
                getattr(scores, name)[part] = values
        return scores

    def offer(self, rows: FloatMatrix, evidence: Evidence, labels: IntVector) -> IntVector:
        """Each proposal as a label: in another family, the commonest among its neighbours there."""
        proposal, offered = evidence.proposal, labels.astype(np.int32)
        moved = proposal != self.families.classes_of(labels)
        for family in np.unique(proposal[moved]):
            asking = moved & (proposal == family)
            choices = np.flatnonzero(self.families.of_label == family)
            members = np.flatnonzero(self.taught == family)
            if len(choices) == 1 or not len(members):
                offered[asking] = choices[0]
                continue
            index = rough_index(self.method.embed(self.rows[members]), LABEL_VOTERS, seed=0)
            votes = self._labels[members][index.nearest_to(self.method.embed(rows[asking])).index]
            offered[asking] = choices[(votes[:, :, None] == choices).sum(axis=1).argmax(axis=1)]
        return offered


def evidence_of(scores: Scores, given: IntVector) -> Evidence:
    def tidy(values: np.ndarray) -> np.ndarray:
        return values.astype(np.float64).clip(0, 1).round(DIGITS)

    own = np.where(given == UNLABELLED, 0, scores.beliefs[np.arange(len(given)), given])
    best = scores.beliefs.max(axis=1)
    proposal = np.where(own == best, given, scores.beliefs.argmax(axis=1))  # a tie keeps it
    return Evidence(
        entropy=tidy(scores.entropy),
        support=tidy(scores.support),
        proposal=proposal,
        confidence=tidy(best),
        suspicion=tidy(1 - own),
        lookalike=np.where(proposal == given, scores.lookalike, proposal).astype(np.int32),
    )
