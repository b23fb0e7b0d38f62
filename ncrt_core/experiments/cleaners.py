"""The dashboard's three methods, each left to correct the labels with nobody reviewing."""

from typing import Any

import numpy as np

from ncrt_core.arrays import IntVector
from ncrt_core.experiments.task import Task
from ncrt_core.methods.base import Method, Setup
from ncrt_core.methods.combined.method import Combined
from ncrt_core.methods.papers.ncrt import Ncrt
from ncrt_core.methods.papers.sentinel import MIN_CONFIDENCE, Sentinel, only_confidence
from ncrt_core.methods.triage import Status, triage
from ncrt_core.pipeline.fitted_scan import evidence_of


def _fit(method: Method, task: Task) -> None:
    method.fit(task.rows, task.labels, np.zeros(len(task.labels), dtype=bool))


def combined(task: Task) -> IntVector:
    """Every noisy row's proposal is accepted, at the suggested thresholds."""
    _fit(method := Combined(Setup(task.classes, task.seed, benign=task.benign)), task)
    scores = method.score(task.rows, task.labels, np.arange(len(task.labels)))
    evidence = evidence_of(scores, task.labels)
    noisy = triage(evidence, task.labels, method.suggested) == Status.NOISY
    return np.where(noisy, evidence.proposal, task.labels)


def ncrt(task: Task) -> IntVector:
    _fit(method := Ncrt(Setup(task.classes, task.seed)), task)
    return method.final_labels


def sentinel(task: Task, min_confidence: float = MIN_CONFIDENCE, **options: Any) -> IntVector:
    setup = Setup(task.classes, task.seed, only_confidence(min_confidence))
    _fit(method := Sentinel(setup, **options), task)
    return method.final_labels
