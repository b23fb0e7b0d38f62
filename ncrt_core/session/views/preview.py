"""What the browser needs to redraw the map and the counts while a slider is being dragged."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from ncrt_core.arrays import UNLABELLED, FloatVector, IntVector
from ncrt_core.features.sampling import fair_sample, rarity
from ncrt_core.methods.triage import Status
from ncrt_core.pipeline.result import ScanResult
from ncrt_core.schema.shown_columns import LEADING_FIELDS, shown_cells
from ncrt_core.session.session import Session
from ncrt_core.wording import cell_text
from ncrt_core.workspace.maps import Map

DRAWN = 20_000
HOVER_COLUMNS = 6
STEPS = np.arange(101) / 100
LABELLED, DIFFERS, WRONG, PROPOSAL_WRONG, HELD_OUT, FLAGGED = 1, 2, 4, 8, 16, 32  # as in triage.js


@dataclass(frozen=True)
class Binned:
    """Each measure as a place among the sliders' steps, so that comparing places is exact."""

    entropy: list[int]  # the first step that it does not exceed
    support: list[int]  # the last step that it reaches
    confidence: list[int]  # likewise
    flags: list[int]
    rows: list[int]  # how many rows are alike in all four


@dataclass(frozen=True)
class Preview:
    steps: list[float]
    cells: Binned  # every row of the table
    cell: list[int]  # from here on, one entry for each drawn row
    row: list[int]
    x: list[float]
    y: list[float]
    given: list[int]
    proposal: list[int]
    suspicion: list[float]
    group: list[int]
    hover: dict[str, list[str]]
    classes: tuple[str, ...]
    by_size: list[int]  # the classes, largest first
    map: str
    judged: bool  # whether there are verdicts
    measured: bool  # whether the true labels are known


def slider_steps(session: Session) -> FloatVector:
    """Hundredths, and any finer threshold that the command line set."""
    return np.union1d(
        STEPS, [*vars(session.scan.thresholds).values(), *vars(session.result.suggested).values()]
    )


def drawn_rows(result: ScanResult) -> IntVector:
    """Suspects first, up to half of the map; the clean mass is thinned."""
    # Each finding counts as a class of its own, so that a small one can be lit up.
    weight = rarity(np.where(result.in_finding, len(result.classes) + result.group, result.given))
    suspects = np.flatnonzero((result.status(result.suggested) != Status.CLEAN) | result.in_finding)
    weight[suspects[fair_sample(weight[suspects], DRAWN // 2, seed=0)]] = np.inf
    return fair_sample(weight, DRAWN, seed=1)


def build_preview(session: Session, layout: Map, rows: IntVector) -> Preview:
    result, truth, steps = session.result, session.truth, slider_steps(session)
    flags = LABELLED * (result.given != UNLABELLED) + DIFFERS * (result.proposal != result.given)
    flags += HELD_OUT * session.data.held_out + FLAGGED * result.flagged
    if truth is not None:
        wrong = WRONG * (result.given != truth) + PROPOSAL_WRONG * (result.proposal != truth)
        flags += wrong * (truth != UNLABELLED)
    places = (
        np.searchsorted(steps, result.entropy, side="left"),
        np.searchsorted(steps, result.support, side="right") - 1,
        np.searchsorted(steps, result.confidence, side="right") - 1,
        flags,
    )
    shape = (len(steps), len(steps), len(steps), 2 * FLAGGED)
    cell, distinct = pd.factorize(np.ravel_multi_index(places, shape))
    columns = [*np.unravel_index(distinct, shape), np.bincount(cell)]
    sizes = np.bincount(result.given + 1, minlength=len(result.classes) + 1)[1:]
    x, y = layout.at(rows).T.tolist()
    return Preview(
        steps=steps.tolist(),
        cells=Binned(*(column.tolist() for column in columns)),
        cell=cell[rows].tolist(),
        row=rows.tolist(),
        x=x,
        y=y,
        given=result.given[rows].tolist(),
        proposal=result.proposal[rows].tolist(),
        suspicion=result.suspicion[rows].round(2).tolist(),
        group=result.group[rows].tolist(),
        hover=_hover_cells(session, rows),
        classes=result.classes,
        by_size=np.argsort(-sizes, kind="stable").tolist(),
        map=layout.kind,
        judged=result.has_verdicts,
        measured=truth is not None,
    )


def _hover_cells(session: Session, rows: IntVector) -> dict[str, list[str]]:
    data = session.data
    known = map(data.fields.get, (*LEADING_FIELDS, "packets_out"))
    names = list(dict.fromkeys(filter(None, [*known, *data.feature_names])))
    cells = {}
    for name in names[:HOVER_COLUMNS]:
        codes, distinct = pd.factorize(shown_cells(data, name, rows), use_na_sentinel=False)
        cells[name] = np.array([cell_text(value) for value in distinct], dtype=object)[
            codes
        ].tolist()
    return cells
