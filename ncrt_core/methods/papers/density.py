"""NCRT's adaptive K: more neighbours where rows are dense, fewer where they are sparse."""

from dataclasses import dataclass

import numpy as np

from ncrt_core.arrays import FloatVector, IntVector
from ncrt_core.methods.papers.graph import Neighbourhoods

BASE_NEIGHBOURS = 15  # K_base
RADIUS_NEIGHBOUR = 10  # m
MIN_NEIGHBOURS = 10
MAX_NEIGHBOURS = 50
TINY = 1e-6  # distances between unit vectors of float32 mean nothing below this


def adaptive_count(density: IntVector, mean_density: float) -> IntVector:
    """K_i = floor(K_base · ρ_i / ρ_avg), kept within bounds."""
    count = np.floor(BASE_NEIGHBOURS * density / mean_density).astype(int)
    return count.clip(MIN_NEIGHBOURS, MAX_NEIGHBOURS)


def local_radius(near: Neighbourhoods) -> FloatVector:
    """The distance to the m-th distinct neighbour, which identical rows cannot shrink to zero."""
    return np.maximum(near.distance[:, : RADIUS_NEIGHBOUR + 1].max(axis=1), TINY)


def local_density(near: Neighbourhoods, radius: float) -> IntVector:
    """ρ: the rows within `radius`, the row itself included.

    It is capped, or one flood of identical rows would make every other region look sparse.
    """
    return np.minimum(1 + (near.rows * (near.distance <= radius)).sum(axis=1), MAX_NEIGHBOURS)


@dataclass(frozen=True)
class Density:
    radius: float  # shared by all rows: inside its own m-th-neighbour radius, each has m + 1
    mean: float  # ρ_avg

    def neighbour_counts(self, near: Neighbourhoods) -> IntVector:
        return adaptive_count(local_density(near, self.radius), self.mean)


def measure_density(near: Neighbourhoods, of_row: IntVector) -> Density:
    radius = float(np.median(local_radius(near)))
    return Density(radius, float(local_density(near, radius)[of_row].mean()))
