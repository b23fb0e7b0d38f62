"""A server behind sign-in, and the provider that it trusts."""

import shutil
import socket
import subprocess
from contextlib import contextmanager
from pathlib import Path

from tests.browser.driving import click, free_port
from tests.helpers import ROOT, missing, wait_for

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


@contextmanager
def running_provider(app_port):
    """Yields its own port."""
    if not (shutil.which("node") and PROVIDER.exists()):
        missing("no OpenID provider: install Node.js, then run make test")
    port, script = free_port(), Path(__file__).with_name("provider.cjs")
    back = f"http://127.0.0.1:{app_port}/oauth2callback"
    with subprocess.Popen(["node", script, PROVIDER.as_uri(), str(port), back]) as process:

        def listens():
            with socket.socket() as probe:
                return probe.connect_ex(("127.0.0.1", port)) == 0

        try:
            wait_for(listens, seconds=30)
            yield port
        finally:
            process.kill()


def sign_in(app, page, name, *, first_time=True):
    """From a page that shows the door."""
    click(page, "Sign in")
    page.get_by_placeholder("Enter any login").fill(name)
    page.get_by_placeholder("and password").fill("any")
    page.get_by_role("button", name="Sign-in").click()
    if first_time:
        page.get_by_role("button", name="Continue").click()
    page.wait_for_url(f"{app.address}/**")
    return page
