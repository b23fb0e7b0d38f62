"""Who is deciding."""

import getpass
import os
from dataclasses import dataclass, field

from ncrt_core.os_names import readable
from ncrt_core.workspace.store import Workspace


def _account_name() -> str:
    try:
        return readable(getpass.getuser())
    except (KeyError, OSError):  # no passwd entry, as is usual in a container
        return f"user {os.getuid()}"


@dataclass(frozen=True)
class Analyst:
    id: str = ""  # a signed-in user's address, or else a browser's; empty on the command line
    name: str = field(default_factory=_account_name)


def at_browser(workspace: Workspace, browser: str) -> Analyst:
    """With no sign-in, a browser stands for a person: several may share one system account."""
    rows = workspace.query("SELECT name FROM names WHERE analyst = ?", browser)
    return Analyst(browser, rows[0]["name"]) if rows else Analyst(browser)


def set_name(workspace: Workspace, analyst: Analyst, name: str) -> None:
    name = name.strip() or Analyst().name
    workspace.execute("INSERT OR REPLACE INTO names VALUES (?, ?)", analyst.id, name)
