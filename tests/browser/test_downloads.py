import shutil
from urllib.error import HTTPError
from urllib.request import Request, urlopen

import pytest
from playwright.sync_api import expect

from ncrt_core.review.decisions import Kind
from tests.browser.driving import choose, click, download, go, settle
from tests.helpers import decide

TABLE = "Download the corrected table"


def test_a_download_arrives_as_chosen_or_says_why_not(serve, session, tmp_path):
    scratch, out = tmp_path / "scratch", tmp_path / "out"
    scratch.mkdir()
    out.mkdir()
    app = serve("flows.csv", round_trip=0.3, env={"TMPDIR": str(scratch)})
    other, page = app.tab("/review?view=Rows"), app.tab("/export")
    expect(page.get_by_text("What will change")).to_be_visible()
    settle(page)
    decide(session, [0], Kind.RELABEL, "Worm")  # after the page was drawn
    for name in (TABLE, "Change log", "Report"):
        assert "Worm" in download(page, name, out).read_text()

    # The click follows the choice before the server has answered it, and the tab then moves on.
    with page.expect_download() as started:
        page.get_by_role("combobox", name="Format").click()
        page.get_by_role("option", name="Parquet").click()
        with page.expect_request("**/downloads/*/state"):
            page.get_by_role("button", name=TABLE).click()
        go(page, "Data")
    for view in ("Rules", "History", "Findings"):  # runs of another tab take no file away
        click(other, view, "radio")
    with urlopen(Request(started.value.url, headers={"Accept-Encoding": "gzip"})) as answer:
        assert answer.read() == started.value.path().read_bytes()
        assert answer.headers["Cache-Control"] == "no-store"
    assert started.value.path().read_bytes().startswith(b"PAR1")
    with pytest.raises(HTTPError, match="404"):
        urlopen(started.value.url[:-1])

    go(page, "Export")
    choose(page, "Format", "As it came")
    shutil.rmtree(scratch)
    click(page, TABLE)
    expect(page.get_by_role("alert")).to_contain_text(
        "flows-corrected.csv was not downloaded. " + str(scratch)
    )
