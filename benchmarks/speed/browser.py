"""Timings in Chromium with software WebGL, from an analyst's action to its result on screen."""

import shutil
import time
from collections.abc import Iterator
from contextlib import closing
from functools import partial
from statistics import median

from playwright.sync_api import Page, sync_playwright

from benchmarks.cases import Job
from benchmarks.speed.cli import ncrt
from benchmarks.speed.workload import JITTERED, Timing, Workload, time_on
from ncrt_core.session.opening import open_demo
from ncrt_core.session.session import open_session
from ncrt_core.workspace.datasets import list_datasets
from ncrt_core.workspace.maps import draw_umap
from ncrt_core.workspace.scans import list_scans
from ncrt_core.workspace.store import open_workspace
from tests.browser.driving import FLAGS, choose, click, drag, go, saved, settle, start_app

FRAME_AFTER = """async ([kind, step]) => {
    const start = performance.now();
    if (kind === "key") dispatchEvent(new KeyboardEvent("keydown", { key: "k" }));
    else {
        const slider = document.querySelectorAll(".measure input")[1];
        slider.value = step;
        slider.dispatchEvent(new Event("input"));
    }
    await new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
    return (performance.now() - start) / 1000;
}"""


def _to_next_frame(page: Page, kind: str) -> float:
    times = []
    for step in range(5, 100, 9):
        times.append(page.evaluate(FRAME_AFTER, [kind, step]))
        page.wait_for_timeout(700)
    return median(times)


def _until(page: Page, what: str, start: float, selector: str) -> Timing:
    page.wait_for_function("(selector) => document.querySelector(selector)", arg=selector)
    timing = Timing(f"Browser: {what}", time.perf_counter() - start)
    settle(page)
    return timing


def _steps(page: Page) -> Iterator[Timing]:
    now = time.perf_counter
    yield Timing("Browser: slider to redraw", _to_next_frame(page, "slider"), note="median of 11")
    click(page, "Filter")
    choose(page, "By", "Status of the row")
    click(page, "Apply filter")
    start = now()
    page.locator(".st-key-selection_bar").get_by_text("status is noisy").wait_for()
    yield _until(page, "add a filter", start, ".st-key-selection_bar strong")
    click(page, "Clear selection")
    settle(page)
    click(page, "Box")
    drag(page, page.locator(".plot"), (0.01, 0.01), (0.99, 0.99))
    yield _until(page, "box on the map", now(), ".st-key-selection_bar strong")
    go(page, "Review")
    yield _until(page, "switch to Review, the first time", now(), ".workbench .examples")
    click(page, "Rows", "radio")
    page.locator(".values").wait_for()
    settle(page)
    yield Timing("Browser: key to next row", _to_next_frame(page, "key"), note="median of 11")
    saved(page)
    click(page, "Findings", "radio")
    yield _until(page, "open Findings", now(), ".examples input")
    click(page, "Selection", "radio")
    choose(page, "Decision", "Keep their labels")
    click(page, "See the effect")
    click(page, "Decide ")
    yield _until(page, "decide every row", now(), ".ncrt-text.good")
    click(page, "History", "radio")
    settle(page)
    page.get_by_role("button", name="Undo").first.click()
    yield _until(page, "undo that", now(), "tr.undone")
    click(page, "Rows", "radio")
    settle(page)
    go(page, "Explore")
    yield _until(page, "switch to Explore", now(), ".map .legend span")
    go(page, "Review")
    yield _until(page, "switch to Review again", now(), ".workbench .examples")


def time_browser(work: Workload) -> Iterator[Timing]:
    folder = work.path.with_name("browser")
    workspace = open_workspace(folder / "workspace")
    open_demo(workspace)
    ncrt("scan", work.path, "--workspace", workspace.folder)
    dataset, demo = list_datasets(workspace)
    open_session(workspace, demo).run_scan()
    for stored in (dataset, demo):
        draw_umap(workspace, list_scans(workspace, stored)[0].id)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=FLAGS)
        start = time.perf_counter()
        with closing(start_app(browser, folder, [work.path])) as app:
            page = app.tab("/explore")
            yield _until(page, "launch to the stored scan's map", start, ".map .legend span")

        with closing(start_app(browser, folder, [])) as app:
            page = app.tab(f"/explore?dataset={demo.id}")
            page.wait_for_selector(".map .legend span")
            go(page, "Data")
            page.get_by_text("Open another table").click()
            click(page, "Opened before", "tab")
            settle(page)
            box = page.get_by_role("combobox", name="Datasets in this workspace")
            box.click()
            box.fill(dataset.id[:6])
            page.get_by_role("option").filter(has_text=dataset.id[:6]).click()
            start = time.perf_counter()
            page.get_by_role("heading", name=dataset.title, exact=True).wait_for()
            go(page, "Explore")
            yield _until(page, "reopen the dataset, to its map", start, ".map .legend span")
            yield from _steps(page)

        start = time.perf_counter()
        with closing(
            start_app(browser, folder / "first", [], env={"NUMBA_CACHE_DIR": str(folder / "numba")})
        ) as app:
            page = app.tab()
            click(page, "Try the demo")
            yield _until(page, "first launch to the demo's map", start, ".map .legend span")


def jobs(seeds: list[int]) -> list[Job]:
    return [partial(time_on, JITTERED, 280_000, seeds[0], parts=[time_browser])]
