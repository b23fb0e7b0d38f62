"""A transition matrix as a heat map, whether estimated or injected."""

from html import escape

import numpy as np
import pandas as pd
import plotly.graph_objects as go
import streamlit as st

from ncrt_core.pipeline.injection.noise import Noise
from pages.common.text import show_text

HEAT = [[0, "rgba(128,140,152,0.06)"], [1, "rgba(228,97,26,0.9)"]]
FIGURES_UP_TO = 16  # classes; beyond that a cell has no room for its figure


def show_transitions(matrix: pd.DataFrame, true_axis: str = "True class") -> None:
    """A line of `matrix` is a true class, and holds its share under each label."""
    names, shares = [escape(name, quote=False) for name in matrix.index], matrix.to_numpy()
    figure = go.Figure(
        go.Heatmap(
            # Only wrong labels are coloured, and by the root, so that a few percent can be seen.
            z=np.sqrt(shares) * (1 - np.eye(len(names))),
            x=names,
            y=names,
            customdata=shares,
            text=[
                [f"{100 * share:.0f}" * (share >= 0.005) for share in line]
                for line in shares.tolist()
            ],
            texttemplate="%{text}" if len(names) <= FIGURES_UP_TO else None,
            hovertemplate="%{customdata:.1%} of true %{y}<br>is labelled %{x}<extra></extra>",
            textfont={"color": "#e4e9ee" if st.context.theme.type == "dark" else "#1c2530"},
            colorscale=HEAT,
            zmin=0,
            zmax=1,
            showscale=False,
            xgap=2,
            ygap=2,
        )
    )
    axis = {"type": "category", "automargin": True, "showgrid": False, "dtick": 1}
    figure.update_layout(
        title={"text": "True class → given label, % of each true class", "font_size": 14},
        xaxis={"title": "Given label", **axis},
        yaxis={"title": true_axis, "autorange": "reversed", **axis},
        height=min(900, 220 + 20 * len(names)),
        margin={"t": 30, "r": 0, "b": 0, "l": 0},
    )
    st.plotly_chart(figure, config={"displayModeBar": False})


def show_injected(noise: Noise, matrix: pd.DataFrame) -> None:
    show_transitions(matrix)
    if noise.hides_the_truth(len(matrix)):
        show_text(
            "At this rate some wrong label is as common as the right one. No method can undo that "
            "without outside knowledge.",
            "warning",
        )
