from playwright.sync_api import expect

from ncrt_core.samples.demo import demo_flows
from tests.browser.driving import click, figure, go, settle


def test_a_scan_ends_on_a_whole_explore_page_and_no_timer_runs_the_script(serve, tmp_path):
    demo_flows()[0].head(2500).to_csv(tmp_path / "flows.csv", index=False)
    app = serve("flows.csv", round_trip=0.4)
    page, runs = app.context.new_page(), []
    page.on("websocket", lambda ws: ws.on("framesent", lambda frame: runs.append(frame)))
    page.goto(app.address)
    other = app.tab("/export")
    click(page, "Run")
    expect(page.get_by_role("progressbar")).to_be_visible()
    before = len(runs)
    go(other, "Explore")
    for tab in (page, other):
        expect(figure(tab, "noisy")).to_be_visible()
    settle(page)
    page.wait_for_timeout(2000)  # the UMAP map is being waited for
    assert len(runs) == before + 1
    assert "/explore" in page.url
    expect(page.locator(".map .legend")).to_contain_text("noisy")
    go(page, "Data")
    expect(page.get_by_text("See the last scan")).to_be_visible()
