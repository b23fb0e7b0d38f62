"""The Data page changes nothing behind the analyst's back."""

from dataclasses import replace

import pytest
import streamlit as st

from ncrt_core.identifiers import to_json
from ncrt_core.pipeline.injection.noise import Noise
from ncrt_core.review.decisions import Kind
from ncrt_core.session.launch import VARIABLE, Launch
from ncrt_core.workspace.datasets import list_datasets
from tests.helpers import decide, open_file, scan_file, small_flows
from tests.pages.driving import press, text, widget


@pytest.fixture
def shown(workspace, tmp_path):
    flows = small_flows().assign(
        row_id=range(240), src_ip="10.0.0.1", service=["http", "dns"] * 120
    )
    flows.assign(day=[1] * 200 + [2] * 40).to_csv(tmp_path / "flows.csv", index=False)
    return scan_file(workspace, tmp_path / "flows.csv")


def test_a_change_of_roles_outdates_the_scan_until_it_is_taken_back(tab, shown):
    page = widget(tab("data").multiselect, "never evidence").select("bytes").run()
    assert "after a change of the column roles" in text(page)
    assert "after a change" not in text(press(page, "Use the suggested roles"))
    widget(page.multiselect, "never evidence").set_value([]).run()
    assert "The suggested roles are in use" in text(page)
    assert "Columns: 4 features" in text(page)


def test_a_typed_holdout_and_another_label_column_say_what_no_longer_applies(tab, shown):
    decide(shown, [0, 220], Kind.RELABEL, "worm", how="selection")
    page = widget(tab("data").text_input, "Rows to hold out").input("day=2").run()
    assert "200 rows and 40 held out" in text(page)
    assert "no longer applies to 1 held-out row" in text(page)
    assert widget(tab("review").button, "Scan it again")
    widget(page.selectbox, "Label column").select("service").run()
    assert 'The decisions on the label column "label" do not' in text(page)


def test_a_stale_tab_keeps_what_another_changed(tab, shown, tmp_path):
    page = tab("data")
    open_file(shown.workspace, tmp_path / "flows.csv", ignore=("bytes",))
    widget(page.multiselect, "Benign classes").set_value(["scan"]).run()
    assert shown.refreshed().options == replace(shown.options, ignore=("bytes",), benign="scan")


def test_a_deleted_dataset_stays_deleted_and_no_other_takes_its_place(tab, shown, tmp_path):
    page, stale = tab("data"), tab("data")
    small_flows(seed=1).to_csv(tmp_path / "other.csv", index=False)
    other = open_file(shown.workspace, tmp_path / "other.csv")
    press(page, "Delete this dataset")
    widget(page.button, "Delete this dataset").click()  # AppTest reruns the page, not the dialog
    assert "no longer in the workspace" in text(press(page, "Delete for good"))
    assert "no longer in" in text(widget(stale.multiselect, "Benign classes").select("scan").run())
    assert list_datasets(shown.workspace) == [other]


def test_a_mixture_of_noise_is_injected_into_a_dataset_of_its_own(tab, shown):
    page = widget(tab("data").multiselect, "Noise to inject").set_value(["block", "uniform"]).run()
    assert "each kind acts at 10%" in text(page)
    press(page, "Run")
    assert list_datasets(shown.workspace)[0].noise == Noise("uniform+block", 20, 0, "normal")
    press(page, "Cancel")


def test_a_folder_that_is_not_one_table_is_offered_file_by_file(tab, shown, tmp_path, monkeypatch):
    launch = Launch(str(shown.workspace.folder), (str(tmp_path),), not_one_table=True)
    monkeypatch.setenv(VARIABLE, to_json(launch))
    st.cache_data.clear()
    page = tab("data")
    assert "These files do not make one table" in text(page)
    widget(page.multiselect, "Files or a folder").select("flows.csv").run()
    assert "Columns: 4 features" in text(press(page, "Open table"))


def test_a_sample_is_fetched_only_by_its_button(tab, mirror):
    page = tab("data")
    assert not mirror.asked
    content, mirror.files["flows.csv"] = mirror.files["flows.csv"], b"another file"
    assert "has the wrong SHA-256" in text(press(page, "Flows, 7 kB, downloads from"))
    mirror.files["flows.csv"] = content
    assert "Columns: 3 features" in text(press(page, "Flows, 7 kB, downloads from"))
    assert widget(page.button, "Flows, 7 kB, on this machine")


def test_a_flow_field_is_set_and_cleared_without_outdating_the_scan(tab, shown):
    page = tab("data")
    page.session_state["missing fields"] = True
    widget(page.run().selectbox, "Payload bytes out").select("bytes")
    page.session_state["missing fields"] = True
    page.run()
    widget(page.selectbox, "Duration's unit").select("ms").run()
    widget(page.selectbox, "Service").set_value(None).run()
    now = shown.refreshed()
    assert (now.data.fields.get("payload_out"), now.data.fields.duration_unit) == ("bytes", "ms")
    assert (now.data.fields.get("service"), now.scan) == (None, shown.scan)
    press(page, "Use the suggested fields")
    assert shown.refreshed().options == shown.options
