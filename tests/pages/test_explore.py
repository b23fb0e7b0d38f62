import json

import numpy as np

from tests.pages.driving import text, without_umap


def test_the_heat_map_is_the_matrix_that_the_method_used(tab, session):
    without_umap(session)
    page = tab("explore")
    assert "Health by class" in text(page)
    heat_map = json.loads(page.get("plotly_chart")[0].proto.spec)["data"][0]
    order = [session.result.classes.index(name) for name in heat_map["y"]]
    shown = [[int(cell or 0) for cell in line] for line in heat_map["text"]]
    assert shown == (100 * session.result.noise.matrix[np.ix_(order, order)]).round().tolist()
