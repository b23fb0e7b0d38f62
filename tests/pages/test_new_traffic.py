import pandas as pd
import streamlit as st

from ncrt_core.session.session import open_session
from ncrt_core.workspace.datasets import list_datasets
from tests.helpers import wait_for
from tests.pages.driving import press, text, widget, without_umap


def test_a_capture_of_one_class_is_judged_by_the_open_table(tab, session, tmp_path):
    new = pd.read_csv(tmp_path / "flows.csv")[::20].assign(label="Benign")
    new.iloc[:5, new.columns.get_indexer(["duration", "packets_back"])] = 10**9
    new.to_csv(tmp_path / "new.csv", index=False)
    st.cache_data.clear()
    page = widget(tab("data").multiselect, "Files or a folder").select("new.csv").run()
    press(press(page, "Open table"), "Open it as new traffic")
    assert widget(page.multiselect, "Benign classes").value == ["Benign"]
    assert widget(page.selectbox, "Learn from").value == session.dataset.id
    press(page, "Run")
    dataset = list_datasets(session.workspace)[0]
    wait_for(lambda: open_session(session.workspace, dataset).latest_scan)
    without_umap(open_session(session.workspace, dataset))
    page = tab("explore")
    assert "Unlike anything in it: 5 rows" in text(page)
    assert "5 rows selected" in text(press(page, "Select them"))
