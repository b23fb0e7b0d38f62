import zipfile

import numpy as np
import pandas as pd
from playwright.sync_api import expect

from ncrt_core.samples.demo import demo_flows
from tests.browser.driving import choose, click, download, go, on_screen


def upload(page, name, flows):
    click(page, "Upload", "tab")
    file = {"name": name, "mimeType": "", "buffer": flows.to_csv(index=False).encode()}
    page.locator("input[type=file]").set_input_files(file)


def test_uploads_with_no_labels_are_joined_explored_and_labelled_by_a_rule(serve, tmp_path):
    flows = demo_flows()[0].drop(columns="label")[::10].rename(columns={"bytes_out": "up"})
    page = serve().tab()
    upload(page, "day.csv", flows[:300])
    expect(page.get_by_text("No column looks like a label")).to_be_visible()
    page.get_by_text("Fields that have no column").click()
    choose(page, "Payload bytes out", "up")
    page.get_by_text("Open another table").click()
    page.get_by_text("Add the files to the table").click()
    upload(page, "day.csv", flows[300:])
    expect(page.locator(".ncrt-title")).to_contain_text(f"{len(flows):,} rows")
    expect(page.get_by_role("combobox", name="Payload bytes out")).to_have_value("up")

    click(page, "Run")
    expect(page.locator(".map .legend")).to_contain_text("group 0")
    expect(page.get_by_role("slider")).to_have_count(0)
    click(page, "Filter")
    choose(page, "By", "dst_port")
    page.get_by_role("textbox", name="Is one of").fill("53")
    click(page, "Apply filter")
    click(page, "Inspect or decide the selection")
    page.get_by_role("textbox", name="New label").fill("DNS")
    click(page, "Make a rule")
    click(page, "Save the rule")
    click(page, "Apply…")
    click(page, "Decide ")
    click(page, "Findings", "radio")
    click(page, "Clear selection")
    on_screen(page)
    expect(page.get_by_text("nothing is proposed")).to_be_visible()
    go(page, "Export")
    with zipfile.ZipFile(download(page, "Download the corrected", tmp_path)) as archive:
        both = pd.concat(pd.read_csv(archive.open(name)) for name in ("day.csv", "2/day.csv"))
    assert len(both) == len(flows)
    assert (both["label"].fillna("") == np.where(both["dst_port"] == 53, "DNS", "")).all()
