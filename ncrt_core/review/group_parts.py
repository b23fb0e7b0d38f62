"""Groups by name. Splitting group "12" gives "12a" and "12b", and those can be split again."""

import re
from collections.abc import Collection, Iterable, Iterator
from functools import lru_cache

import numpy as np

from ncrt_core.arrays import BoolVector, IntVector
from ncrt_core.errors import InputError
from ncrt_core.findings.finding import Finding
from ncrt_core.pipeline.result import ScanResult

HALVES = "ab"
SPLIT_SAMPLE = 5_000


@lru_cache(maxsize=2)
def _known_parts(result: ScanResult) -> dict[str, IntVector]:
    return {}


def part_rows(result: ScanResult, name: str) -> IntVector:
    if not re.fullmatch(r"\d{1,9}[ab]{0,40}", name):
        raise InputError(f'There is no group "{name}".')
    known, whole = _known_parts(result), name[:-1]
    if name not in known and name.isdigit():
        known[name] = np.flatnonzero(result.group == int(name))
    elif name not in known:
        known[f"{whole}a"], known[f"{whole}b"] = _halves(result, whole)
    return known[name]


def group_number(name: str) -> int:
    return int(name.rstrip(HALVES))


def part_finding(result: ScanResult, name: str) -> Finding | None:
    return result.finding_of(group_number(name))


def can_split(result: ScanResult, rows: IntVector) -> bool:
    return bool(len(rows) and (result.unique_row[rows] != result.unique_row[rows[0]]).any())


def _halves(result: ScanResult, name: str) -> tuple[IntVector, IntVector]:
    """Two-means in the method's feature space; the larger half comes first."""
    from sklearn.cluster import KMeans

    rows = part_rows(result, name)
    if not can_split(result, rows):
        return rows, rows[:0]
    _, first, of_row, counts = np.unique(
        result.unique_row[rows], return_index=True, return_inverse=True, return_counts=True
    )
    points, step = result.points[rows[first]], 1 + len(first) // SPLIT_SAMPLE
    model = KMeans(2, n_init=3, random_state=0).fit(points[::step], sample_weight=counts[::step])
    side = model.predict(points)[of_row].astype(bool)
    larger, smaller = sorted((rows[side], rows[~side]), key=len, reverse=True)
    return larger, smaller


def open_parts(
    result: ScanResult, groups: Iterable[int], waiting: BoolVector, split: Collection[str]
) -> Iterator[tuple[str, IntVector]]:
    """Each of the groups, or its parts if it is split, with the rows that are waiting."""

    def leaves(name: str) -> Iterator[tuple[str, IntVector]]:
        rows = part_rows(result, name)
        if name in split:
            for half in HALVES:
                yield from leaves(name + half)
        elif waiting[rows].any():
            yield name, rows[waiting[rows]]

    for group in groups:
        yield from leaves(str(group))
