import json

import numpy as np

import ncrt_core
from ncrt_core.samples.demo import demo_flows
from tests.pages.driving import text, without_umap


def test_the_heat_map_is_the_matrix_that_the_method_used(tab, session):
    without_umap(session)
    page = tab("explore")
    assert "Health by class" in text(page)
    heat_map = json.loads(page.get("plotly_chart")[0].proto.spec)["data"][0]
    order = [session.result.classes.index(name) for name in heat_map["y"]]
    shown = [[int(cell or 0) for cell in line] for line in heat_map["text"]]
    assert shown == (100 * session.result.noise.matrix[np.ix_(order, order)]).round().tolist()


def test_the_three_way_agreement_counts_every_row_and_selects(tab, session):
    flows, truth = demo_flows()
    ncrt_core.open("flows.csv", workspace=session.workspace.folder).scan(opinion=truth)
    without_umap(session.refreshed())
    page = tab("explore")
    buttons = {b.key[10:]: b for b in page.button if str(b.key).startswith("agreement")}
    counts = {side: int(b.label.split("**")[1].replace(",", "")) for side, b in buttons.items()}
    backed = counts["All three agree"] + counts["Only the scan doubts the label"]
    assert (sum(counts.values()), backed) == (len(flows), (flows["label"] == truth).sum())
    side = "The scan and the opinion agree against the label"
    assert counts[side] > 900
    assert f"{counts[side]:,} rows" in text(buttons[side].click().run())
