"""Files that are written in the background, and then sent from disk to the tab that asked."""

import secrets
import threading
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import FileResponse, Response
from starlette.routing import Route

from ncrt_core.errors import EXPECTED_ERRORS, explain
from pages.server.sign_in import Permit

DOWNLOADS_URL = "/downloads"
KEPT_SECONDS = 300  # to begin the transfer, which may then take any time
HEADERS = {"Cache-Control": "no-store", "Content-Encoding": "identity"}  # gzip would hide the size

Write = Callable[[Path], object]


@dataclass(frozen=True)
class Download:
    written: Future[Path]
    permit: Permit


_downloads: dict[str, Download] = {}
_writers = ThreadPoolExecutor(thread_name_prefix="download")


def start_download(name: str, write: Write, permit: Permit) -> str:
    """The address at which the file will be."""
    ticket, cleanup = secrets.token_urlsafe(), ExitStack()

    def prepare() -> Path:
        folder = cleanup.enter_context(TemporaryDirectory(prefix="ncrt-"))
        write(path := Path(folder, name))
        return path

    def discard() -> None:
        del _downloads[ticket]
        cleanup.close()

    timer = threading.Timer(KEPT_SECONDS, discard)
    timer.daemon = True
    _downloads[ticket] = Download(_writers.submit(prepare), permit)
    _downloads[ticket].written.add_done_callback(lambda _: timer.start())
    return f"{DOWNLOADS_URL}/{ticket}"


def _file(request: Request) -> Path:
    download = _downloads.get(request.path_params["ticket"])
    if download is None:
        raise HTTPException(404, "The server no longer has it. Ask for it again.")
    if not download.permit.admits(request):
        raise HTTPException(403, "This tab's sign-in has ended. Reload the page.")
    if not download.written.done():
        raise HTTPException(202, "It is being written.")
    try:
        return download.written.result()
    except EXPECTED_ERRORS as error:
        raise HTTPException(422, explain(error)) from error


def _state(request: Request) -> Response:
    """Asked first, because a browser that follows a link to an error tells the page nothing."""
    _file(request)
    return Response()


def _send(request: Request) -> Response:
    path = _file(request)
    return FileResponse(path, 200, HEADERS, "application/octet-stream", filename=path.name)


DOWNLOAD_ROUTES = [
    Route(f"{DOWNLOADS_URL}/{{ticket}}/state", _state),
    Route(f"{DOWNLOADS_URL}/{{ticket}}", _send),
]
