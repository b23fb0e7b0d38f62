"""The names that analysts give themselves."""

from ncrt_core.review.history import Analyst
from ncrt_core.workspace.store import Workspace


def at_browser(workspace: Workspace, browser: str) -> Analyst:
    """With no sign-in, a browser stands for a person: several may share one system account."""
    rows = workspace.query("SELECT name FROM names WHERE analyst = ?", browser)
    return Analyst(browser, rows[0]["name"]) if rows else Analyst(browser)


def set_name(workspace: Workspace, analyst: Analyst, name: str) -> None:
    name = name.strip() or Analyst().name
    workspace.execute("INSERT OR REPLACE INTO names VALUES (?, ?)", analyst.id, name)
