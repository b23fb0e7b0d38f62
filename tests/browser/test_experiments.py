import tomllib
from dataclasses import replace

import msgspec
import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect

from ncrt_core.experiments.grid import Grid
from ncrt_core.experiments.results import Outcome
from ncrt_core.experiments.store import (
    plan_experiment,
    save_experiment,
    save_outcome,
    start_experiment,
)
from ncrt_core.pipeline.injection.noise import Noise
from ncrt_core.review.decisions import Kind
from ncrt_core.samples.demo import demo_flows
from ncrt_core.session.session import open_session
from ncrt_core.session.spot_checks import HOW, latest_spot_check, start_spot_check
from ncrt_core.workspace.datasets import list_datasets
from tests.browser.driving import choose, click, download
from tests.helpers import decide, open_file, wait_for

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


def test_the_data_page_draws_and_injects_a_mixture(app, workspace):
    page = app.tab("/")
    choose(page, "Noise to inject", "block")
    choose(page, "Noise to inject", "uniform")
    expect(page.get_by_text("each kind acts at 10%")).to_be_visible()
    expect(page.locator(".ytick").filter(has_text=HOSTILE)).to_be_visible()
    click(page, "Run")
    noise = wait_for(lambda: list_datasets(workspace)[0].noise)
    assert noise == Noise("uniform+block", 20, 0, "Benign")


def test_export_says_when_a_review_did_harm(app, workspace, tmp_path):
    page = app.tab("/export")
    expect(page.get_by_text("Too few rows are checked")).to_be_visible()
    session = open_session(workspace, open_file(workspace, tmp_path / "flows.csv"))
    start_spot_check(session, 60)
    sample = latest_spot_check(session).sample.rows
    session = decide(session, np.delete(np.arange(600), sample), Kind.RELABEL, "Botnet")
    for row in sample:
        session = decide(session, [row], Kind.KEEP, how=HOW)
    page.reload()
    click(page, "Train and compare")
    expect(page.get_by_text("No: the reviewed labels teach a worse classifier")).to_be_visible()


def test_a_failed_cell_is_listed_and_an_earlier_run_stays_in_sight(app, workspace, tmp_path):
    session = open_session(workspace, open_file(workspace, tmp_path / "flows.csv"))
    grid = Grid(("uniform",), (20,), ("combined",), seeds=1)
    experiment = plan_experiment(workspace, session.dataset, session.options, grid)
    start_experiment(
        workspace,
        msgspec.structs.replace(
            experiment, grid=replace(experiment.grid, noises=("swap",), seeds=20)
        ),
    )
    save_experiment(workspace, experiment)
    save_outcome(workspace, experiment, experiment.grid.cells[-1], Outcome(error="Out of memory."))
    page = app.tab("/experiments")
    expect(page.get_by_text("20 seeds · swap at 20%: combined: ")).to_be_visible()
    page.get_by_role("button", name="Stop").click()
    expect(page.get_by_role("progressbar")).to_have_count(0)
    shown = page.get_by_role("combobox", name="Experiment")
    expect(shown).to_have_value("1 seed · uniform at 20%: combined")
    page.get_by_text("1 cell failed").click()
    expect(page.get_by_text("combined at uniform-20, seed 0: Out of memory.")).to_be_visible()
