"""The Host and Origin checks, the content security policy, and our cookies."""

import re

from starlette.datastructures import URL, Headers, MutableHeaders
from starlette.middleware import Middleware
from starlette.middleware.trustedhost import TrustedHostMiddleware
from starlette.requests import HTTPConnection
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from starlette.websockets import WebSocketClose

from ncrt_core.identifiers import new_id
from ncrt_core.session.launch import LOOPBACK
from pages.server.routes import ASSETS_URL
from pages.server.sign_in import SIGN_IN_COOKIE, SIGN_IN_HOURS, sign_in_settings

BROWSER_COOKIE = "ncrt_browser"  # tells analysts apart where nobody signs in; it grants nothing
COOKIE_TERMS = "Max-Age=34560000; Path=/; HttpOnly; SameSite=Lax"
# Whatever gets into a page, the browser fetches nothing from elsewhere, and no site frames us.
POLICY = "default-src 'self' 'unsafe-inline' 'unsafe-eval' blob: data:; frame-ancestors 'self'"


def guards() -> list[Middleware]:
    return [Middleware(known_hosts_only), Middleware(OwnOriginOnly)]


def known_hosts_only(app: ASGIApp) -> ASGIApp:
    """Streamlit checks the Host of WebSockets only, and downloads are plain requests."""
    settings = sign_in_settings()
    public = [str(URL(settings.address).hostname)] if settings else []
    return TrustedHostMiddleware(app, [*LOOPBACK, *public], www_redirect=False)


def _shorten_sign_in(name: bytes, value: bytes) -> tuple[bytes, bytes]:
    """Streamlit would leave the ID token in the browser for 30 days, and has no setting for it."""
    if name == b"set-cookie" and value.startswith(SIGN_IN_COOKIE.encode()):
        value = re.sub(rb"Max-Age=[1-9]\d*", b"Max-Age=%d" % (SIGN_IN_HOURS * 3600), value)
    return name, value


class OwnOriginOnly:
    """Streamlit would admit a page from any local port, and ask the internet about any other."""

    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "websocket":
            headers = Headers(scope=scope)
            if "origin" in headers and URL(headers["origin"]).netloc != headers["host"]:
                return await WebSocketClose()(scope, receive, send)

        async def send_with_policy(message: Message) -> None:
            if message["type"] == "http.response.start":
                message["headers"] = [_shorten_sign_in(*pair) for pair in message["headers"]]
                answer = MutableHeaders(scope=message)
                answer["Content-Security-Policy"] = POLICY
                if scope["path"].startswith(ASSETS_URL):
                    answer["Cache-Control"] = "no-cache"  # an upgrade must not meet old modules
                if answer.get("content-type", "").startswith("text/html"):
                    browser = HTTPConnection(scope).cookies.get(BROWSER_COOKIE, "")
                    browser = browser if browser.isascii() and browser.isalnum() else new_id()
                    answer.append("Set-Cookie", f"{BROWSER_COOKIE}={browser}; {COOKIE_TERMS}")
            await send(message)

        return await self.app(scope, receive, send_with_policy)
