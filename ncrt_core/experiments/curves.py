"""Results as Plotly figures: a measure against the noise rate, one panel for each noise."""

from html import escape
from itertools import cycle

import plotly.express as px
import plotly.graph_objects as go

from ncrt_core.experiments.catalogue import ALL_BENIGN, NOISY, TRUTH, title_of
from ncrt_core.experiments.measures import MEASURES
from ncrt_core.experiments.results import Results

# Legible on light and dark. Each has a marker of its own, so colour is never the only sign.
COLOURS = ("#14a394", "#8a6fdf", "#d9a400", "#d6579b", "#3fa9e0", "#7fae3b", "#c96a4a", "#5f79c9")
GREY = "#8793a0"
DASHES = {NOISY: "dash", TRUTH: "solid", ALL_BENIGN: "dot"}
PANELS_ACROSS = 3
PANEL_HEIGHT = 330


def draw_curves(results: Results, measure: str) -> go.Figure:
    """Means over the seeds, with bars of one deviation."""
    noises, rates = results.grid.noises, results.grid.rates
    lines = results.summary[results.summary["measure"] == measure].sort_values("rate")
    if not measure.endswith("accuracy"):  # elsewhere it is near 0, and would only squash the axis
        lines = lines[lines["method"] != ALL_BENIGN]
    names = {method: escape(title_of(method), quote=False) for method in results.methods}
    lines = lines.assign(method=lines["method"].map(names)).fillna({"deviation": 0})
    colours = dict(zip(names.values(), cycle(COLOURS)))
    down = -(-len(noises) // PANELS_ACROSS)
    style = {
        "color": "method",
        "symbol": "method",
        "color_discrete_map": colours | {names[method]: GREY for method in DASHES},
        "category_orders": {"method": list(names.values()), "noise": noises},
        "labels": {"mean": MEASURES[measure].heading, "rate": "Noise rate", "method": ""},
        "facet_col": "noise",
        "facet_col_wrap": PANELS_ACROSS,
    }
    if len(rates) == 1:  # no curve to draw, so the methods go down the side
        figure = px.scatter(lines, "mean", "method", error_x="deviation", **style)
        figure.update_traces(marker_size=10, hovertemplate="%{x:.2f}", showlegend=False)
        height, at = max(PANEL_HEIGHT, 80 + 24 * len(names)), f" at {rates[0]:g}%"
    else:
        figure = px.line(lines, "rate", "mean", error_y="deviation", **style)
        figure.update_traces(marker_size=8, hovertemplate="%{y:.2f}")
        for method, dash in DASHES.items():
            figure.update_traces({"line_dash": dash, "marker_size": 3}, {"name": names[method]})
        figure.update_xaxes(tickvals=rates, ticksuffix="%").update_layout(hovermode="x unified")
        height, at = PANEL_HEIGHT, ""
    figure.for_each_annotation(lambda a: a.update(text=f"{a.text.partition('=')[2]} noise{at}"))
    figure.update_xaxes(automargin=True).update_yaxes(automargin=True, zeroline=False)
    return figure.update_layout(margin={"t": 28, "r": 0, "b": 0, "l": 0}, height=height * down)
