"""Results as Plotly figures: a measure against the noise rate, one panel for each noise."""

from html import escape
from itertools import cycle

import pandas as pd
import plotly.graph_objects as go
from plotly.subplots import make_subplots

from ncrt_core.experiments.catalogue import ALL_BENIGN, NOISY, REFERENCES, TRUTH, title_of
from ncrt_core.experiments.measures import MEASURES
from ncrt_core.experiments.results import Results

# Legible on light and dark. Each has a marker of its own, so colour is never the only sign.
COLOURS = ("#14a394", "#8a6fdf", "#d9a400", "#d6579b", "#3fa9e0", "#7fae3b", "#c96a4a", "#5f79c9")
MARKERS = ("circle", "square", "diamond", "triangle-up", "x", "triangle-down", "star")
GREY = "#8793a0"
DASHES = {NOISY: "dash", TRUTH: "solid", ALL_BENIGN: "dot"}
PANELS_ACROSS = 3
PANEL_HEIGHT = 330


def _trace(
    results: Results, method: str, lines: pd.DataFrame, colour: str, marker: str
) -> go.Scatter:
    name, lines = escape(title_of(method), quote=False), lines.sort_values("rate")
    spread = {"array": lines["deviation"].fillna(0), "thickness": 1, "width": 3, "color": colour}
    trace = go.Scatter(name=name, legendgroup=name, marker={"symbol": marker, "color": colour})
    if len(results.grid.rates) == 1:  # no curve to draw, so the methods go down the side
        return trace.update(
            x=lines["mean"],
            y=[name],
            error_x=spread,
            mode="markers",
            marker_size=10,
            hovertemplate="%{x:.2f}",
        )
    trace.update(x=lines["rate"], y=lines["mean"], hovertemplate="%{y:.2f}", marker_size=8)
    if method in REFERENCES:
        mode = "lines" if len(lines) > 1 else "markers"
        return trace.update(mode=mode, line={"color": colour, "dash": DASHES[method], "width": 1.5})
    return trace.update(mode="lines+markers", line={"color": colour, "width": 2}, error_y=spread)


def draw_curves(results: Results, measure: str) -> go.Figure:
    """Means over the seeds, with bars of one deviation."""
    noises, rates = results.grid.noises, results.grid.rates
    across, down = min(len(noises), PANELS_ACROSS), -(-len(noises) // PANELS_ACROSS)
    at = f" at {rates[0]:g}%" * (len(rates) == 1)
    titles = [f"{noise} noise{at}" for noise in noises]
    figure = make_subplots(
        down, across, shared_yaxes=True, subplot_titles=titles, horizontal_spacing=0.04
    )
    summary = results.summary[results.summary["measure"] == measure]
    if not measure.endswith("accuracy"):  # elsewhere it is near 0, and would only squash the axis
        summary = summary[summary["method"] != ALL_BENIGN]
    for method, colour, marker in zip(results.methods, cycle(COLOURS), cycle(MARKERS)):
        style = (GREY, "circle") if method in REFERENCES else (colour, marker)
        panels = summary[summary["method"] == method].groupby("noise", sort=False)
        for number, (noise, lines) in enumerate(panels):
            row, column = divmod(noises.index(noise), across)
            trace = _trace(results, method, lines, *style).update(showlegend=number == 0)
            figure.add_trace(trace, row + 1, column + 1)
    figure.update_annotations(font_size=14)
    figure.update_layout(margin={"t": 28, "r": 0, "b": 0, "l": 0}, height=PANEL_HEIGHT * down)
    heading = MEASURES[measure].heading
    if len(rates) == 1:
        figure.update_yaxes(type="category", autorange="reversed", automargin=True)
        figure.update_xaxes(title=heading, showgrid=True, automargin=True)
        height = max(PANEL_HEIGHT, 80 + 24 * len(results.methods))
        return figure.update_layout(showlegend=False, height=height * down)
    margin = (rates[-1] - rates[0]) / 20
    figure.update_xaxes(range=[rates[0] - margin, rates[-1] + margin], zeroline=False)
    figure.update_xaxes(title="Noise rate", tickvals=rates, ticksuffix="%", automargin=True)
    figure.update_yaxes(title=heading, col=1, automargin=True, zeroline=False)
    return figure.update_layout(hovermode="x unified")
