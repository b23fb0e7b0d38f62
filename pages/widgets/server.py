"""What the web server adds to Streamlit's own: our files, and a door that admits only us."""

import mimetypes
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib.resources import files
from pathlib import Path

import streamlit as st
from starlette.datastructures import URL, Headers, MutableHeaders
from starlette.middleware import Middleware
from starlette.middleware.trustedhost import TrustedHostMiddleware
from starlette.responses import FileResponse
from starlette.routing import BaseRoute, Mount, Route
from starlette.staticfiles import StaticFiles
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from starlette.websockets import WebSocketClose

ASSETS_URL = "/ncrt"
LOOPBACK = ["localhost", "127.0.0.1"]
# Whatever gets into a page, the browser fetches nothing from elsewhere, and no site frames us.
POLICY = "default-src 'self' 'unsafe-inline' 'unsafe-eval' blob: data:; frame-ancestors 'self'"


def routes(assets: Path) -> list[BaseRoute]:
    mimetypes.add_type("text/javascript", ".js")  # Windows may say text/plain
    plotly = str(files("plotly") / "package_data" / "plotly.min.js")
    return [
        Route(f"{ASSETS_URL}/plotly.min.js", lambda _: FileResponse(plotly)),
        Mount(ASSETS_URL, StaticFiles(directory=assets)),
    ]


@asynccontextmanager
async def announce(app: st.App) -> AsyncIterator[None]:
    address = f"http://127.0.0.1:{st.get_option('server.port')}"
    print(f"ncrt is at {address} (Ctrl+C stops it)", flush=True)
    yield


def guards() -> list[Middleware]:
    # Streamlit checks the Host of WebSockets only, and downloads are plain requests.
    return [Middleware(TrustedHostMiddleware, allowed_hosts=LOOPBACK), Middleware(OwnOriginOnly)]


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
                answer = MutableHeaders(scope=message)
                answer["Content-Security-Policy"] = POLICY
                if scope["path"].startswith(ASSETS_URL):
                    answer["Cache-Control"] = "no-cache"  # an upgrade must not meet old modules
            await send(message)

        return await self.app(scope, receive, send_with_policy)
