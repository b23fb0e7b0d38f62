import numpy as np
from playwright.sync_api import expect

from ncrt_core.review.decisions import Kind
from tests.browser.driving import click, on_screen, saved
from tests.helpers import labels_now, scan_file
from tests.session.test_known_answers import table


def test_thirty_keys_and_a_rescan_turn_hard_rows_into_proposals(serve, workspace, tmp_path):
    path, stray = table(tmp_path, "dos", "scan")
    session = scan_file(workspace, path)
    page = serve("flows.csv").tab("/explore")
    expect(page.locator(".st-key-overlap")).to_contain_text("cannot tell dos from scan")
    expect(page.get_by_text("Do not rely on this estimate")).to_contain_text("takes as right")
    click(page, "Decide some of them")
    on_screen(page)
    expect(page.get_by_text("0 of about 30 decided")).to_be_visible()
    expect(page.get_by_role("button", name="Change to dos")).to_be_enabled()
    page.keyboard.type("a" + "l" * 30)
    expect(page.get_by_text("30 decided: that is enough")).to_be_visible()
    saved(page)
    relabelled = np.flatnonzero(session.refreshed().decided.kind == Kind.RELABEL)
    assert labels_now(session.refreshed())[relabelled].tolist() == ["dos"] * 30
    assert stray[relabelled].all()
    click(page, "Rescan with my decisions")
    expect(page.get_by_role("button", name="Accept dos")).to_be_enabled()
