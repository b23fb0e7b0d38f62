import shutil
import socket
import subprocess
from pathlib import Path

import pytest
from playwright.sync_api import expect

from ncrt_core.workspace.launch import Launch
from tests.browser.driving import click, free_port, on_screen, saved
from tests.conftest import ROOT
from tests.helpers import again, missing, wait_for

PAGES = ["/", "/explore", "/review", "/export", "/experiments"]
PROVIDER = ROOT / ".venv/oidc/node_modules/oidc-provider/lib/index.js"
AUTH = """
[auth]
redirect_uri = "http://127.0.0.1:{port}/oauth2callback"
cookie_secret = "a secret for this test alone, long enough to sign with"
client_id = "ncrt"
client_secret = "test"
client_kwargs = {{ prompt = "login" }}
server_metadata_url = "http://127.0.0.1:{provider}/.well-known/openid-configuration"
"""
ALLOWED = '[ncrt]\nallowed_users = ["Ann@example.org"]\n'


def write_secrets(folder, text):
    (folder / ".streamlit").mkdir()
    (folder / ".streamlit/secrets.toml").write_text(text)


def assert_every_page_is_shut(app, words, context=None):
    for path in PAGES:
        page, received = (context or app.context).new_page(), []
        page.on(
            "websocket", lambda ws, seen=received: ws.on("framereceived", lambda f: seen.append(f))
        )
        page.goto(app.address + path)
        expect(page.get_by_role("heading", name=words)).to_be_visible()
        sent = b"".join(received)
        assert words.encode() in sent and b"flows.csv" not in sent and b"Benign" not in sent
        page.close()


@pytest.fixture
def provider():
    """Its port, and the one on which it expects the app."""
    if not (shutil.which("node") and PROVIDER.exists()):
        missing("no OpenID provider: install Node.js, then run make test")
    own, port = free_port(), free_port()
    script, back = (
        Path(__file__).with_name("provider.cjs"),
        f"http://127.0.0.1:{port}/oauth2callback",
    )
    with subprocess.Popen(["node", script, PROVIDER.as_uri(), str(own), back]) as process:

        def listens():
            with socket.socket() as probe:
                return probe.connect_ex(("127.0.0.1", own)) == 0

        try:
            wait_for(listens, seconds=30)
            yield own, port
        finally:
            process.kill()


def sign_in(app, name):
    page = app.tab("/review", app.another_browser())
    click(page, "Sign in")
    page.get_by_placeholder("Enter any login").fill(name)
    page.get_by_placeholder("and password").fill("any")
    page.get_by_role("button", name="Sign-in").click()
    page.get_by_role("button", name="Continue").click()
    page.wait_for_url(f"{app.address}/**")
    return page


def test_only_listed_users_get_in_and_the_history_names_them(serve, desk, provider, tmp_path):
    own, port = provider
    write_secrets(tmp_path, AUTH.format(port=port, provider=own) + ALLOWED)
    app = serve("flows.csv", "--host", "0.0.0.0", port=port)
    app.reachable += (f"http://127.0.0.1:{own}",)
    assert_every_page_is_shut(app, "Sign in to ncrt")
    assert_every_page_is_shut(app, "You are not on the list", sign_in(app, "bob").context)
    expect(sign_in(app, "unverified-ann").get_by_text("no verified email")).to_be_visible()

    page = sign_in(app, "ann")
    page.goto(f"{app.address}/review")
    on_screen(page)
    page.keyboard.press("k")
    saved(page)
    assert [action.act.who for action in again(desk).history.actions] == ["ann@example.org"]
    click(page, "History", "radio")
    expect(page.locator(".history")).to_contain_text("ann@example.org")


@pytest.mark.parametrize("through_streamlit", [False, True])
def test_half_a_set_up_serves_nothing(serve, desk, tmp_path, through_streamlit):
    if through_streamlit:
        write_secrets(tmp_path, AUTH.format(port=1, provider=1))
        flags = ["--server.address=0.0.0.0", "--server.headless=true", "--server.port"]
        environment = Launch(str(desk.workspace.folder)).as_environment()
        app = serve(command=["streamlit", "run", ROOT / "app.py", *flags], env=environment)
    else:
        write_secrets(tmp_path, ALLOWED)
        app = serve("flows.csv", "--host", "0.0.0.0")
    assert_every_page_is_shut(app, "Sign-in is not set up")
