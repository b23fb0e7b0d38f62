"""The shape that every method has."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol

import numpy as np
from scipy.special import entr

from ncrt_core.arrays import UNLABELLED, BoolVector, FloatMatrix, FloatVector, IntVector
from ncrt_core.methods.noise_model import NoiseModel
from ncrt_core.methods.triage import Thresholds

NEW_ROW = -1  # in `reference`: a row that the method was not fitted on

Progress = Callable[[str, float], None]  # the stage's name, and the share of the work done


def no_progress(stage: str, share: float) -> None:
    """For callers who are not watching."""


def portion(progress: Progress, start: float, end: float) -> Progress:
    """For a step that is that stretch of the whole work."""
    return lambda stage, share: progress(stage, start + (end - start) * share)


@dataclass(frozen=True, eq=False)
class Feedback:
    """What the analyst's decisions add, for each row that a method is fitted on."""

    given: IntVector  # its class in the file, before any decision
    one_by_one: BoolVector  # an analyst decided it by itself, and not as one of many


@dataclass(frozen=True)
class MethodConfig:
    classes: int  # labels run from 0 to classes - 1; a class may have no row
    seed: int = 0
    thresholds: Thresholds | None = None  # the analyst's, for "Rerun with these thresholds"
    progress: Progress = no_progress
    benign: tuple[int, ...] = ()  # the harmless classes, the main one first
    feedback: Feedback | None = None


@dataclass(frozen=True, eq=False)
class Scores:
    """What a method makes of some rows."""

    entropy: FloatVector  # H_norm, 0 to 1
    support: FloatVector  # p_self, 0 to 1; 0 for a row with no label
    probabilities: FloatMatrix  # rows × classes: how likely each class is the true one
    lookalike: IntVector  # the likeliest class with the row's own label left out


class Method(Protocol):
    """Built from a `MethodConfig`. Rows are encoded features; a label may be UNLABELLED."""

    suggested: Thresholds  # set by `fit`, each a multiple of 0.01

    @property
    def noise(self) -> NoiseModel | None:
        """After `fit`, the transition matrix that labels are weighed by, if the method has one."""

    def fit(self, rows: FloatMatrix, labels: IntVector, certain: BoolVector) -> None:
        """Learn from the reference rows. `certain` marks those that an analyst decided."""

    def score(self, rows: FloatMatrix, labels: IntVector, reference: IntVector) -> Scores:
        """Score any rows, each independently of the others asked about.

        `reference` gives each row's place among the fitted rows, or NEW_ROW, so that a
        reference row is scored without its own label's vote.
        """

    def embed(self, rows: FloatMatrix) -> FloatMatrix:
        """The method's feature space, in which Euclidean distance means unlikeness."""


def normalised_entropy(frequencies: FloatMatrix) -> FloatVector:
    """H_norm: 0 where one class has it all, 1 where all classes have the same share."""
    return (entr(frequencies).sum(axis=1) / np.log(frequencies.shape[1])).clip(0, 1)


def support(frequencies: FloatMatrix, labels: IntVector) -> FloatVector:
    """p_self: the share of the row's own label."""
    return np.where(labels == UNLABELLED, 0, frequencies[np.arange(len(labels)), labels])


def scores_from(frequencies: FloatMatrix, probabilities: FloatMatrix, labels: IntVector) -> Scores:
    entropy = normalised_entropy(frequencies)
    return Scores(entropy, support(frequencies, labels), probabilities, frequencies.argmax(axis=1))
