"""The map as sets of points, each with a name and a colour."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ncrt_core.arrays import FloatMatrix, IntVector
from ncrt_core.features.sampling import fair_sample, rarity
from ncrt_core.findings.catalogue import TITLES
from ncrt_core.pipeline.result import ScanResult
from ncrt_core.review.bulk import NO_LABEL
from ncrt_core.session.pictures.colours import DISTINCT, GREY, STATUS_COLOURS, distinct_colours
from ncrt_core.session.views.preview import DRAWN
from ncrt_core.workspace.maps import Map


@dataclass(frozen=True, eq=False)
class Colouring:
    names: Sequence[str]
    colours: Sequence[str]
    of_row: IntVector  # a place among the names


@dataclass(frozen=True, eq=False)
class Points:
    name: str
    colour: str
    size: int  # how many rows it stands for
    rows: IntVector  # those that are drawn
    places: FloatMatrix  # in the unit square

    @property
    def recedes(self) -> bool:
        return self.colour == GREY


def by_status(result: ScanResult) -> Colouring:
    return Colouring([*STATUS_COLOURS], [*STATUS_COLOURS.values()], result.status())


def by_label(result: ScanResult) -> Colouring:
    names = [*result.classes, NO_LABEL]
    return Colouring(names, [*distinct_colours(len(names) - 1), GREY], result.given % len(names))


def by_finding(result: ScanResult) -> Colouring:
    shown = (result.ranked_findings or ())[: len(DISTINCT)]
    names = [f"{number} {TITLES[finding.kind]}" for number, finding in enumerate(shown)]
    colours = [*distinct_colours(len(shown)), GREY]
    return Colouring([*names, "other rows"], colours, result.group.clip(max=len(shown)))


COLOURINGS = {"status": by_status, "label": by_label, "finding": by_finding}


def map_picture(layout: Map, colouring: Colouring) -> list[Points]:
    """In drawing order, the largest set first. Of a large table, a sample that favours the rest."""
    sizes = np.bincount(colouring.of_row, minlength=len(colouring.names))
    drawn = fair_sample(rarity(colouring.of_row) ** 2, DRAWN, seed=0)
    sets = []
    for place in np.argsort(-sizes, kind="stable")[: np.count_nonzero(sizes)]:
        rows = drawn[colouring.of_row[drawn] == place]
        name, colour = colouring.names[place], colouring.colours[place]
        sets.append(Points(name, colour, int(sizes[place]), rows, layout.at(rows)))
    return sorted(sets, key=lambda points: not points.recedes)
