"""The files and endpoints that the server adds to Streamlit's, and its start-up line."""

import mimetypes
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib.resources import files
from pathlib import Path

import streamlit as st
from starlette.responses import FileResponse
from starlette.routing import BaseRoute, Mount, Route
from starlette.staticfiles import StaticFiles

from ncrt_core.session.launch import is_loopback
from pages.server.downloads import DOWNLOAD_ROUTES
from pages.server.sign_in import NOT_SET_UP, sign_in_settings
from pages.server.watching import WATCH_ROUTES

ASSETS_URL = "/ncrt"


def routes(assets: Path) -> list[BaseRoute]:
    mimetypes.add_type("text/javascript", ".js")  # Windows may say text/plain
    plotly = str(files("plotly") / "package_data" / "plotly.min.js")
    return [
        *DOWNLOAD_ROUTES,
        *WATCH_ROUTES,
        Route(f"{ASSETS_URL}/plotly.min.js", lambda _: FileResponse(plotly)),
        Mount(ASSETS_URL, StaticFiles(directory=assets)),
    ]


@asynccontextmanager
async def announce(app: st.App) -> AsyncIterator[None]:
    address = f"http://127.0.0.1:{st.get_option('server.port')}"
    if not is_loopback(st.get_option("server.address")):
        settings = sign_in_settings()
        address = settings.address if settings else ""
    print(f"ncrt is at {address} (Ctrl+C stops it)" if address else NOT_SET_UP, flush=True)
    yield
