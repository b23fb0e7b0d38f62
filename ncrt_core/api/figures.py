"""The map and the timeline as Plotly figures."""

import html

import pandas as pd
import plotly.graph_objects as go

from ncrt_core.arrays import spell
from ncrt_core.errors import InputError
from ncrt_core.pipeline.result import ScanResult
from ncrt_core.review.bulk import NO_LABEL
from ncrt_core.review.decisions import Decided
from ncrt_core.schema.labelled_table import LabelledTable
from ncrt_core.session.pictures.map_picture import Colouring, map_picture
from ncrt_core.session.pictures.timeline_picture import timeline_picture
from ncrt_core.session.views.timeline import has_timeline, lay_out
from ncrt_core.workspace.maps import Map

LANE_HEIGHT = 24


def _as_text(text: object) -> str:
    """Plotly renders tags, and typesets what lies between dollar signs."""
    return html.escape(str(text), quote=False).replace("$", "&#36;")


def map_figure(layout: Map, colouring: Colouring, result: ScanResult, index: pd.Index) -> go.Figure:
    """`index` names each row as the caller does."""
    figure, classes = go.Figure(), [_as_text(name) for name in result.classes]
    for points in map_picture(layout, colouring):
        rows = points.rows
        given, proposed = (
            spell(classes, c[rows], NO_LABEL) for c in (result.given, result.proposal)
        )
        hover = [
            f"Row {_as_text(name)}<br>Labelled {own}<br>Proposed {new}<br>Suspicion {doubt:.2f}"
            for name, own, new, doubt in zip(
                index[rows], given, proposed, result.suspicion[rows], strict=True
            )
        ]
        figure.add_scattergl(
            x=points.places[:, 0],
            y=points.places[:, 1],
            mode="markers",
            name=f"{_as_text(points.name)} ({points.size:,})",
            marker={"color": points.colour, "size": 4, "opacity": 0.4 if points.recedes else 0.9},
            hovertext=hover,
            hoverinfo="text",
        )
    return figure.update_layout(
        title=f"{layout.kind} map",
        template="plotly_white",
        xaxis_visible=False,
        yaxis_visible=False,
        legend_itemsizing="constant",
        showlegend=True,
    )


def timeline_figure(data: LabelledTable, decided: Decided) -> go.Figure:
    if not has_timeline(data, decided):
        raise InputError(
            f"{data.table.name} has no start times to draw. If a column holds them, name it: "
            'fields={"start": COLUMN}.'
        )
    picture, figure = timeline_picture(lay_out(data, decided), data.benign_classes), go.Figure()
    for bars in picture.bars:
        name = _as_text(bars.name)
        figure.add_bar(
            x=pd.to_datetime(bars.bins["start"], unit="s"),
            y=bars.bins["height"],
            base=bars.bins["top"],
            width=1000 * picture.width,
            offset=0,
            name=name,
            marker={"color": bars.colour, "line": {"color": bars.colour, "width": 0.5}},
            hovertext=[f"{rows:,} {name}" for rows in bars.bins["rows"]],
            hoverinfo="x+text",
        )
    gaps = zip(picture.stretches, picture.stretches[1:], strict=False)
    lanes = len(picture.lanes)
    return figure.update_layout(
        template="plotly_white",
        barmode="overlay",
        height=160 + LANE_HEIGHT * lanes,
        showlegend=True,
        xaxis={
            "type": "date",
            "range": [
                _moment(picture.stretches[0][0] - picture.width),
                _moment(picture.stretches[-1][1]),
            ],
            "tickformat": None if picture.dated else "%H:%M",
            "hoverformat": None if picture.dated else "%H:%M:%S",
            # A bar may begin before its stretch does, and one that begins in a break is not drawn.
            "rangebreaks": [
                {"bounds": [_moment(end + picture.width), _moment(start - picture.width)]}
                for (_, end), (start, _) in gaps
                if start - end > 2 * picture.width
            ],
        },
        yaxis={
            "range": [lanes, 0],
            "tickvals": [lane + 0.7 for lane in range(lanes)],
            "ticktext": [_as_text(name) for name in picture.lanes],
            "showgrid": False,
            "zeroline": False,
        },
    )


def _moment(seconds: int) -> str:
    return str(pd.Timestamp(seconds, unit="s"))
