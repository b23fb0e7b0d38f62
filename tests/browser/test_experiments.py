import tomllib

import pandas as pd
import pytest
from playwright.sync_api import expect

from ncrt_core.samples.demo import demo_flows
from tests.browser.driving import click, download

HOSTILE = "![](http://labels.test/a) <b>DoS</b>"


@pytest.fixture
def app(serve, tmp_path):
    flows = demo_flows()[0].sample(600, random_state=0).replace({"DoS": HOSTILE})
    flows.to_csv(tmp_path / "flows.csv", index=False)
    return serve("flows.csv")


def test_a_grid_runs_from_the_page_and_survives_a_stop_and_a_reload(app, tmp_path):
    page = app.tab("/experiments")
    expect(page.locator(".ytick").filter(has_text=HOSTILE)).to_be_visible()
    page.get_by_role("spinbutton", name="Seeds").fill("1")
    page.keyboard.press("Enter")
    click(page, "Run 12 cells")
    page.get_by_role("button", name="Stop").click()
    expect(page.get_by_text("Unfinished:")).to_be_visible()
    click(page, "Resume")
    expect(page.get_by_role("progressbar")).to_be_visible()
    page.reload()
    expect(page.locator(".legendtext")).to_have_text(
        ["Combined", "NCRT", "SilentSentinel", "Noisy labels", "True labels"]
    )
    expect(page.get_by_role("progressbar")).to_have_count(0)

    click(page, "Every measure", "tab")
    expect(page.get_by_test_id("stDataFrame")).to_have_count(3)
    click(page, "Significance", "tab")
    expect(page.get_by_text("A test needs two finished seeds")).to_be_visible()
    click(page, "Download")
    cells = pd.read_csv(download(page, "Every cell", tmp_path))
    assert cells["accuracy"].notna().sum() == 12
    grid = tomllib.loads(download(page, "Settings", tmp_path).read_text())["grid"]
    assert (grid["rates"], grid["seeds"], grid["train_rows"]) == ([20, 40], 1, 300)
