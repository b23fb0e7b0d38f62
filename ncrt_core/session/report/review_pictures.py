"""The map and the timeline of a review: where the changed rows lie, and what became of them."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ncrt_core.findings.finding import STRONG
from ncrt_core.methods.triage import Status
from ncrt_core.review.decisions import apply_decisions
from ncrt_core.session.export.plan import ExportPlan
from ncrt_core.session.pictures.colours import BLACK, DISTINCT, GREY, STATUS_COLOURS
from ncrt_core.session.pictures.map_picture import Colouring
from ncrt_core.session.pictures.timeline_picture import LEFT_OUT, TimelinePicture, timeline_picture
from ncrt_core.session.report.sections import Section
from ncrt_core.session.views.timeline import has_timeline, lay_out

NAMED = 8  # actions on the map


def by_action(plan: ExportPlan, sections: Sequence[Section]) -> Colouring:
    session, is_moved = plan.session, plan.changed | plan.removed
    moving = (section for section in sections if section.changed + section.removed)
    largest = sorted(moving, key=lambda section: -section.changed - section.removed)[:NAMED]
    is_doubted = (session.status == Status.NOISY) | (session.result.strength >= STRONG)
    of_row = np.select([is_moved, is_doubted & session.decided.undecided], [2, 1], 0)
    for place, section in enumerate(largest):
        of_row[section.standing[is_moved[section.standing]]] = 3 + place
    names = ["unchanged", "noisy or in a strong finding, and still open", "other changes"]
    colours = [GREY, STATUS_COLOURS["noisy"], BLACK, *DISTINCT[1:], *DISTINCT[:1]]
    return Colouring([*names, *(f"{s.name} {s.title}" for s in largest)], colours, of_row)


def timelines(plan: ExportPlan) -> dict[str, TimelinePicture]:
    """By caption. Before and after have the same lanes and colours."""
    data, decided = plan.session.data, plan.session.decided
    undecided, is_moved = apply_decisions(data.labels, []), plan.changed | plan.removed
    if not has_timeline(data, undecided):
        return {}
    layout = lay_out(data, undecided, is_moved if is_moved.any() else None)
    pictures = {"As the file labels them": timeline_picture(layout, data.benign_classes)}
    if is_moved[layout.flows.rows].any():
        labels = np.where(plan.removed, len(decided.names), decided.label)[layout.flows.rows]
        # A lane that stands for a label keeps its name, since the file's labels come first.
        after = replace(layout, label=labels, names=(*decided.names, LEFT_OUT))
        pictures["After the review"] = timeline_picture(after, data.benign_classes)
    return pictures
