"""What a tab watches between runs of its page. It asks by plain requests, which run no script."""

import secrets
from collections.abc import Callable
from dataclasses import asdict, dataclass, field
from weakref import WeakValueDictionary

from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from ncrt_core.errors import EXPECTED_ERRORS
from pages.server.sign_in import Permit

WATCH_URL = "/watch"


@dataclass(frozen=True)
class Line:
    words: str = ""
    tone: str = "plain"
    share: float | None = None  # of a progress bar
    outdated: bool = False  # the page must run again


@dataclass
class Watcher:
    permit: Permit
    lines: dict[str, Callable[[], Line]] = field(default_factory=dict)
    changes: list[Callable[[], bool]] = field(default_factory=list)
    ticket: str = field(default_factory=secrets.token_urlsafe)


_watchers: WeakValueDictionary[str, Watcher] = WeakValueDictionary()  # each ends with its tab


def new_watcher(permit: Permit) -> Watcher:
    watcher = Watcher(permit)
    _watchers[watcher.ticket] = watcher
    return watcher


def _look(request: Request) -> Response:
    watcher = _watchers.get(request.path_params["ticket"])
    if watcher is None:
        return JSONResponse(asdict(Line(outdated=True)))  # the server was restarted
    if not watcher.permit.admits(request):
        return Response(status_code=403)
    look = watcher.lines.get(request.path_params["key"])
    if look is None:
        return Response(status_code=204)  # the page is running, or another has taken its place
    try:
        return JSONResponse(asdict(look()))
    except EXPECTED_ERRORS:
        return JSONResponse(asdict(Line(outdated=True)))  # so that the page explains it


WATCH_ROUTES = [Route(f"{WATCH_URL}/{{ticket}}/{{key}}", _look)]
