"""The dashboard's three methods, each left to correct the labels with nobody reviewing."""

from typing import Any, cast

import numpy as np

from ncrt_core.arrays import IntVector
from ncrt_core.experiments.task import Task
from ncrt_core.methods.papers.ncrt import Ncrt
from ncrt_core.methods.papers.sentinel import MIN_CONFIDENCE, Sentinel, only_confidence
from ncrt_core.methods.triage import Status, Thresholds
from ncrt_core.pipeline.config import MIN_REFERENCE, ScanConfig
from ncrt_core.pipeline.fitted_scan import FittedScan


def _fitted(
    task: Task, method: str, thresholds: Thresholds | None = None, **options: Any
) -> FittedScan:
    config = ScanConfig(method, task.seed, thresholds, max(len(task.rows), MIN_REFERENCE))
    return FittedScan(task.table, config, **options)


def combined(task: Task) -> IntVector:
    """Every noisy row's proposal is accepted, at the suggested thresholds."""
    result = _fitted(task, "combined").result
    return np.where(result.status() == Status.NOISY, result.proposal, task.labels)


def ncrt(task: Task) -> IntVector:
    return cast(Ncrt, _fitted(task, "ncrt").method).final_labels


def sentinel(task: Task, min_confidence: float = MIN_CONFIDENCE, **options: Any) -> IntVector:
    fitted = _fitted(task, "sentinel", only_confidence(min_confidence), **options)
    return cast(Sentinel, fitted.method).final_labels
