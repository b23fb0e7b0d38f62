from http.client import HTTPConnection

import psutil
import pytest
from playwright.sync_api import expect

from ncrt_core.review.decisions import Kind
from ncrt_core.review.history import Analyst
from ncrt_core.review.rules import Rule
from ncrt_core.samples.demo import demo_flows
from ncrt_core.schema.filters import Filter
from ncrt_core.session.launch import Launch
from ncrt_core.session.rulebook import change_rules
from ncrt_core.session.session import open_session
from tests.browser.driving import click, download, figure, go, on_screen, saved, settle
from tests.helpers import ROOT, decide, scan_file

UPGRADE = {
    "Connection": "Upgrade",
    "Upgrade": "websocket",
    "Sec-WebSocket-Version": "13",
    "Sec-WebSocket-Key": "AAAAAAAAAAAAAAAAAAAAAA==",
}


def status(app, path, **headers):
    connection = HTTPConnection(app.address.removeprefix("http://"))
    connection.request("GET", path, headers=headers)
    return connection.getresponse().status


@pytest.mark.parametrize("through_streamlit", [False, True])
def test_a_fresh_server_takes_a_deep_link_and_serves_this_machine_alone(
    serve, tmp_path, through_streamlit
):
    command = ["streamlit", "run", ROOT / "app.py", "--server.headless=true", "--server.port"]
    environment = Launch(str(tmp_path / "workspace")).as_environment()
    app = serve(command=command, env=environment) if through_streamlit else serve()
    page = app.tab("/review")
    expect(page.get_by_text("No table is open")).to_be_visible()
    expect(page.locator("header").get_by_text("Explore")).to_be_visible()
    expect(page.get_by_test_id("stSidebar")).to_have_count(0)
    listening = [
        c.laddr.ip for c in app.process.net_connections() if c.status == psutil.CONN_LISTEN
    ]
    assert listening == ["127.0.0.1"]
    assert (status(app, "/"), status(app, "/", Host="other.example")) == (200, 400)
    assert status(app, "/_stcore/stream", **UPGRADE, Origin=app.address) == 101
    assert status(app, "/_stcore/stream", **UPGRADE, Origin="http://localhost:1") == 403
    assert status(app, "/_stcore/stream", **UPGRADE, Host="other.example") in (400, 403)


def test_text_from_a_file_stays_text_on_every_page(serve, workspace, tmp_path):
    # Port 1 of this machine is not the app, so any request there is recorded as a fault.
    bait = "![x](http://127.0.0.1:1/a) <img src=http://127.0.0.1:1/b> <a href=x>**b**</a>"
    sql = "'); DROP TABLE actions; --"
    flows = demo_flows()[0].head(2500)
    flows = flows.assign(label=bait + flows["label"], src_ip=bait + flows["src_ip"])
    path = tmp_path / "<img src=x> **b**.csv"
    flows.rename(columns=lambda name: name if name in ("label", "src_ip") else bait + name).to_csv(
        path, index=False
    )
    session = scan_file(workspace, path)
    for name in ("a", "b"):
        theirs = open_session(workspace, session.dataset, Analyst(name, bait + name))
        decide(theirs, [0], Kind.RELABEL, bait + name + sql, note=bait + sql)
    where = (Filter("src_ip", (bait,)),)
    rule = Rule(name=bait, labels=(bait + "Benign",), new=sql, where=where, reason=bait)
    change_rules(session, [rule])
    app = serve(path)
    page = app.tab()

    def check():
        settle(page)
        main = page.get_by_test_id("stMain")
        expect(page.locator(".ncrt-title h2")).to_have_text(path.name)
        assert main.locator("img, a[*|href=x], a[href*=':1/']").count() == 0
        assert main.get_by_text("b", exact=True).count() == 0
        assert page.get_by_test_id("stException").count() == 0

    expect(page.get_by_text("First rows")).to_be_visible()
    check()
    click(page, "Delete this dataset")
    expect(page.get_by_role("dialog")).to_contain_text(path.name)
    click(page, "Keep it")
    go(page, "Explore")
    expect(figure(page, "noisy")).to_be_visible()
    expect(page.locator(".ytick", has_text=bait).first).to_be_visible()
    page.locator(".matrix button").first.click()
    expect(page.locator(".st-key-selection_bar")).to_be_visible()
    check()
    go(page, "Review")
    on_screen(page)
    page.keyboard.type(f"c{bait}\na")
    saved(page)
    expect(page.locator(".digits")).to_contain_text(bait)
    for view in (
        "Rows",
        "Findings",
        "Selection",
        "Rules",
        "Spot check",
        "History",
    ):
        click(page, view, "radio")
        check()
    go(page, "Export")
    expect(page.get_by_text("What will change")).to_be_visible()
    check()
    report = app.context.new_page()
    report.set_content(download(page, "Report", tmp_path).read_text(encoding="utf-8"))
    expect(report.locator("body")).to_contain_text(bait + "b" + sql)
    assert report.locator("img, a:not([href^='#'])").count() == 0
    go(page, "Experiments")
    expect(page.get_by_role("combobox").first).to_be_visible()
    check()
