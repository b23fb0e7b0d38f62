"""The table's health: how many labels are wrong, where, and how they went wrong."""

from html import escape

import numpy as np
import plotly.graph_objects as go
import streamlit as st

from ncrt_core.review.cells import counted, listed
from ncrt_core.review.findings import Findings
from ncrt_core.review.health import Health, assess, find_tangles
from ncrt_core.workspace.desk import Desk
from ncrt_core.workspace.selection import ByTangle
from pages.widgets.selecting import select_only
from pages.widgets.text import show_text

HEAT = [[0, "rgba(20,137,125,0.04)"], [1, "rgba(20,137,125,0.75)"]]
FIGURES_UP_TO = 16  # classes; beyond that a cell has no room for its figure


def show_health(desk: Desk) -> None:
    health = assess(desk.findings)
    st.subheader(f"Health: about {health.wrong:.1%} of the file's labels look wrong", anchor=False)
    st.caption(
        "Estimated row by row, before any decision. A block of rows that share one wrong label "
        "is not counted here: Review → Groups finds those."
    )
    doubts = list(health.doubts)
    if desk.scan.settings.recipe.method != "combined":
        doubts.append("This method's confidence is not a probability, so the estimate is rough.")
    for doubt in doubts:
        show_text(f"Do not rely on this estimate alone. {doubt}", "warning")
    table, matrix = st.columns(2)
    with table:
        _class_table(health)
    matrix.plotly_chart(_transition_chart(desk.findings, health), config={"displayModeBar": False})
    _show_tangles(desk)


def _class_table(health: Health) -> None:
    count = st.column_config.NumberColumn
    st.dataframe(
        health.classes.assign(wrong=100 * health.classes["wrong"]),
        hide_index=True,
        row_height=30,
        column_config={
            "class": "Labelled",
            "rows": count("Rows", format="localized"),
            "wrong": st.column_config.ProgressColumn(
                "Estimated wrong", format="%.1f%%", max_value=100, color="#e4611a"
            ),
            "distinct": count("Distinct", format="localized", help="Identical rows count once."),
            "conflicting": count(
                "Conflicting", format="localized", help="An identical row has another label."
            ),
        },
    )


def _transition_chart(findings: Findings, health: Health) -> go.Figure:
    order = [findings.classes.index(name) for name in health.classes["class"]]
    names = [escape(findings.classes[code], quote=False) for code in order]
    shares = health.transition[np.ix_(order, order)]
    figure = go.Figure(
        go.Heatmap(
            z=np.sqrt(shares),  # so that a few percent can be seen beside the diagonal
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
    return figure.update_layout(
        title={"text": "True class → given label, % of each true class", "font_size": 14},
        xaxis={"title": "Given label", **axis},
        yaxis={"title": "Estimated true class", "autorange": "reversed", **axis},
        height=min(900, 220 + 20 * len(names)),
        margin={"t": 30, "r": 0, "b": 0, "l": 0},
    )


def _show_tangles(desk: Desk) -> None:
    tangles = find_tangles(desk.findings, desk.status)
    if not tangles:
        return
    st.subheader("These columns cannot tell them apart", anchor=False)
    st.caption(
        f"{counted(sum(len(tangle.rows) for tangle in tangles), 'hard row')}: identical in every "
        "feature, yet labelled differently again and again. Tick a line to select its rows."
    )
    key = f"tangles {desk.scan.id} {hash(desk.scan.thresholds)}"

    def select() -> None:
        places = st.session_state[key].selection.rows
        select_only(desk, *(ByTangle(tangles[place].labels) for place in places))

    st.dataframe(
        [
            {"Labels": listed(t.labels, 12), "Sets of identical rows": t.sets, "Rows": len(t.rows)}
            for t in tangles
        ],
        row_height=30,
        key=key,
        on_select=select,
        selection_mode="single-row",
    )
