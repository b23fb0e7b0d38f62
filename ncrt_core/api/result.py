"""A scan's result as Python shows it: DataFrames on the caller's index, figures and HTML."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, fields, replace
from functools import partial
from typing import TYPE_CHECKING, Any, cast

import numpy as np
import pandas as pd

from ncrt_core.api.inputs import warn
from ncrt_core.arrays import IntVector
from ncrt_core.errors import InputError
from ncrt_core.features.maps import pca_map, umap_map
from ncrt_core.findings.catalogue import checks_not_run
from ncrt_core.findings.headline import headline
from ncrt_core.io.names import find_name
from ncrt_core.methods.triage import STATUS_WORDS
from ncrt_core.pipeline.result import ScanResult
from ncrt_core.review.agreement import agreement
from ncrt_core.review.decisions import Decided, apply_decisions
from ncrt_core.review.group_parts import part_rows
from ncrt_core.wording import counted
from ncrt_core.workspace.maps import Map, MapKind, draw_umap, has_umap, load_map

if TYPE_CHECKING:
    from plotly.graph_objects import Figure

    from ncrt_core.session.session import Session

FINDINGS_SHOWN = 5


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Result(ScanResult):
    headline: str
    index: pd.Index  # the caller's
    order: IntVector | slice  # the table's rows in the caller's order
    decided: Decided
    find_map: Callable[[MapKind | None], Map]

    @classmethod
    def unstored(cls, result: ScanResult, index: pd.Index) -> Result:
        return cls(
            **_parts(result),
            headline=headline(result.ranked_findings, result.status_counts(result.status())),
            index=index,
            order=slice(None),
            decided=apply_decisions(result.data.labels, []),
            find_map=partial(_drawn_map, result, {}),
        )

    @classmethod
    def of(cls, session: Session, index: pd.Index | None = None) -> Result:
        """Its latest scan, at the thresholds that were last set."""
        result = session.result
        return cls(
            **_parts(replace(result, thresholds=session.scan.thresholds)),
            headline=session.headline
            if result.has_verdicts
            else "There are too few labels to judge.",
            index=pd.RangeIndex(len(result.given)) if index is None else index,
            order=session.named_order,
            decided=session.decided,
            find_map=partial(_stored_map, session),
        )

    def __repr__(self) -> str:
        findings = self.ranked_findings or ()
        strong = sum(finding.is_strong for finding in findings)
        return f"<ncrt scan: {self._counts}; {counted(len(findings), 'finding')}, {strong} strong>"

    def _repr_html_(self) -> str:
        from ncrt_core.session.report.evidence import finding_evidence
        from ncrt_core.session.report.rendering import render

        findings = self.ranked_findings or ()
        shown = [
            (number, finding, finding_evidence(self, part_rows(self, str(number)), finding))
            for number, finding in enumerate(findings[:FINDINGS_SHOWN])
            if finding.rows
        ]
        found = agreement(self, self.thresholds)
        cautions = self.overlap, checks_not_run(self.data), found and found.words
        return render(
            "notebook.html",
            result=self,
            counts=self._counts,
            cautions=filter(None, cautions),
            shown=shown,
            more=len(findings) - len(shown),
        )

    @property
    def _counts(self) -> str:
        counts = zip(STATUS_WORDS, self.status_counts(self.status()), strict=True)
        parts = [f"{count:,} {word}" for word, count in counts if count or word != "unlabelled"]
        held = int(self.data.held_out.sum())
        parts += [f"{held:,} held out"] * bool(held)
        return f"{counted(len(self.given), 'row')} ({', '.join(parts)})"

    def _as_given(self, frame: pd.DataFrame) -> pd.DataFrame:
        return frame.iloc[self.order].set_axis(self.index)

    def to_frame(self) -> pd.DataFrame:
        """A line for each row, with the input's index. `row` is its position."""
        if not self.index.is_unique:
            warn("The table's index repeats itself, so a join would mix rows up. Use assign.")
        return self._as_given(super().to_frame()).assign(row=np.arange(len(self.index)))

    @property
    def probabilities(self) -> pd.DataFrame:
        """How likely each class is the row's true one, given its features and its label."""
        if self.class_probabilities is None:
            raise InputError("This scan holds no class probabilities. Scan the table again.")
        labels = dict(zip(self.data.labels.names, self.data.labels.values, strict=True))
        classes = [labels.get(name, name) for name in self.classes]
        return self._as_given(pd.DataFrame(self.class_probabilities, columns=classes))

    @property
    def agreement(self) -> pd.Series:
        """For each row, who sides with whom: the label, the scan and the second opinion."""
        if not (found := agreement(self, self.thresholds)):
            raise InputError("This scan had no second opinion. Give one with opinion=.")
        sides = pd.Categorical.from_codes(found.of_row, found.counts.index.rename(None))
        return self._as_given(pd.DataFrame({"agreement": sides}))["agreement"]

    def _map(self, kind: str | None) -> Map:
        meant = kind and find_name(kind, ("PCA", "UMAP"), where="ncrt", kind="map")
        return self.find_map(cast(MapKind | None, meant))

    def coordinates(self, kind: str | None = None) -> pd.DataFrame:
        """Each row's `x` and `y`. "umap" takes a while; by default, PCA until that is drawn."""
        return self._as_given(pd.DataFrame(self._map(kind).places, columns=["x", "y"]))

    def plot_map(self, colour: str = "status", kind: str | None = None) -> Figure:
        """By "status", "label" or "finding". `kind` is as for `coordinates`."""
        from ncrt_core.api.figures import map_figure
        from ncrt_core.session.pictures.map_picture import COLOURINGS

        by = COLOURINGS[find_name(colour, list(COLOURINGS), where="The map", kind="colouring")]
        place = np.argsort(np.arange(len(self.given))[self.order])
        return map_figure(self._map(kind), by(self), self, self.index.take(place))

    def plot_timeline(self) -> Figure:
        """Flows over time, in a lane for each pair of hosts, coloured by label."""
        from ncrt_core.api.figures import timeline_figure

        return timeline_figure(self.data, self.decided)


def _parts(result: ScanResult) -> dict[str, Any]:
    return {field.name: getattr(result, field.name) for field in fields(ScanResult)}


def _drawn_map(result: ScanResult, drawn: dict[MapKind, Map], kind: MapKind | None) -> Map:
    kind = kind or ("UMAP" if "UMAP" in drawn else "PCA")
    if kind not in drawn:
        points = result.points
        drawn[kind] = Map(
            kind, umap_map(points, result.given) if kind == "UMAP" else pca_map(points)
        )
    return drawn[kind]


def _stored_map(session: Session, kind: MapKind | None) -> Map:
    if kind == "UMAP" and not has_umap(session.workspace, session.scan.id):
        draw_umap(session.workspace, session.scan.id)
    return load_map(session.workspace, session.scan.id, kind)
