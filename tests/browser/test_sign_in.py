import signal
import time

import pytest
from playwright.sync_api import expect

from ncrt_core.session.launch import Launch
from tests.browser.driving import click, on_screen, saved
from tests.browser.signing_in import ALLOWED, AUTH, sign_in, write_secrets
from tests.helpers import ROOT, wait_for

PAGES = ["/", "/explore", "/review", "/export", "/experiments"]


def assert_every_page_is_shut(app, words, context=None):
    page, received = (context or app.context).new_page(), []  # one, which compiles Streamlit once
    page.on("websocket", lambda ws: ws.on("framereceived", lambda frame: received.append(frame)))
    for path in PAGES:
        received.clear()
        page.goto(app.address + path)
        expect(page.get_by_role("heading", name=words)).to_be_visible()
        sent = b"".join(received)
        assert words.encode() in sent and b"flows.csv" not in sent and b"Benign" not in sent
    page.close()


def visit(app, name):
    return sign_in(app, app.tab("/review?view=Rows", app.another_browser()), name)


def test_only_listed_users_get_in_for_12_hours_and_the_history_names_them(serve, session, tmp_path):
    words = ["app", "--no-browser", "--workspace", tmp_path / "workspace", "--port"]
    app = serve("flows.csv", signed_in=True, command=["tests.browser.late_server", *words])
    assert_every_page_is_shut(app, "Sign in to ncrt")
    bob = visit(app, "bob").context
    assert_every_page_is_shut(app, "You are not on the list", bob)
    expect(visit(app, "unverified-ann").get_by_text("no verified email")).to_be_visible()

    page = visit(app, "ann")
    ann = page.context
    ends = [c["expires"] for c in ann.cookies() if c["name"].startswith("_streamlit_user")]
    assert ends and all(abs(end - time.time() - 12 * 3600) < 300 for end in ends)
    other = app.tab("/export", ann)
    with other.expect_download() as started:
        click(other, "Download the corrected table")

    def status(context):
        return context.request.get(started.value.url).status

    assert [status(ann), status(bob), status(app.context)] == [200, 403, 403]

    page.route("**/watch/**", lambda route: route.abort())  # so this tab is caught unawares
    page.goto(f"{app.address}/review?view=Rows")
    on_screen(page)
    app.process.send_signal(signal.SIGUSR1)
    wait_for(lambda: status(ann) == 403)
    expect(other.get_by_role("heading", name="Sign in to ncrt")).to_be_visible()
    other.close()
    page.keyboard.press("k")
    expect(page.get_by_role("heading", name="Sign in to ncrt")).to_be_visible()
    assert not session.refreshed().history.actions

    app.process.send_signal(signal.SIGUSR1)
    sign_in(app, page, "ann", first_time=False)
    saved(page)
    assert [action.act.who for action in session.refreshed().history.actions] == ["ann@example.org"]
    page.goto(f"{app.address}/review?view=History")
    expect(page.locator(".history")).to_contain_text("ann@example.org")


@pytest.mark.parametrize("through_streamlit", [False, True])
def test_half_a_set_up_serves_nothing(serve, session, tmp_path, through_streamlit):
    if through_streamlit:
        write_secrets(tmp_path, AUTH.format(port=1, provider=1))
        flags = ["--server.address=0.0.0.0", "--server.headless=true", "--server.port"]
        environment = Launch(str(session.workspace.folder)).as_environment()
        app = serve(command=["streamlit", "run", ROOT / "app.py", *flags], env=environment)
    else:
        write_secrets(tmp_path, ALLOWED)
        app = serve("flows.csv", "--host", "0.0.0.0")
    assert_every_page_is_shut(app, "Sign-in is not set up")
