from playwright.sync_api import expect

import ncrt_core
from ncrt_core.samples.demo import demo_flows
from tests.browser.conftest import IDLE_UMAP
from tests.browser.driving import go, on_screen
from tests.helpers import wait_for


def test_python_and_its_dashboard_see_each_others_decisions(browser, tmp_path, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(IDLE_UMAP))
    session = ncrt_core.open(demo_flows()[0], workspace=tmp_path)
    dashboard = session.dashboard(open_browser=False)
    try:
        with browser.new_context() as context:
            (page := context.new_page()).goto(dashboard.url)
            go(page, "Review")
            expect(page.get_by_text("has not been scanned yet")).to_be_visible()
            first, second = session.scan().ranked_findings[:2]
            on_screen(page)
            session.accept(first.id)
            page.reload()
            on_screen(page)
            expect(page.get_by_text(f"now {first.suggested}")).to_be_visible()
            page.keyboard.press("d")
            wait_for(lambda: len(session.corrected()) == 6469 - second.rows)
    finally:
        dashboard.stop()
    assert not dashboard.is_running
