"""Who may see the data. On loopback, anyone there; anywhere else, listed users who sign in."""

import time
from collections.abc import Mapping
from dataclasses import dataclass
from hashlib import sha256
from urllib.parse import urlsplit

import streamlit as st
from starlette.requests import Request

from ncrt_core.session.launch import is_loopback

NOT_SET_UP = (
    "ncrt is listening beyond this machine, so it shows nothing until sign-in is set up: an "
    "[auth] section, and allowed_users under [ncrt], in .streamlit/secrets.toml. An SSH tunnel "
    "needs neither. See docs/team.md."
)
AUTH_KEYS = {"redirect_uri", "cookie_secret", "client_id", "client_secret", "server_metadata_url"}
SIGN_IN_COOKIE = "_streamlit_user"  # the start of the name of each cookie that st.login sets
SIGN_IN_HOURS = 12


@dataclass(frozen=True)
class SignIn:
    address: str  # the one under which users reach the app
    allowed: frozenset[str]


def sign_in_settings() -> SignIn | None:
    """None unless both halves are there."""
    try:
        auth, ours = st.secrets.get("auth"), st.secrets.get("ncrt")
    except FileNotFoundError:  # there is no secrets file
        return None
    if not (isinstance(auth, Mapping) and isinstance(ours, Mapping) and auth.keys() >= AUTH_KEYS):
        return None
    users, url = ours.get("allowed_users"), urlsplit(auth["redirect_uri"])
    if not (url.hostname and users and isinstance(users, list)):
        return None
    address = f"{url.scheme}://{url.netloc}".replace("{port}", str(st.get_option("server.port")))
    return SignIn(address, frozenset(str(user).strip().lower() for user in users))


def _is_local(caller: str | None, host: str) -> bool:
    """Whether the listener, the caller and the name asked for are all this machine's own.

    A proxy shows in the name, and a server other than Streamlit's in the caller.
    """
    asked_for = urlsplit(f"//{host}").hostname
    caller = "localhost" if caller == "::1" else caller
    return all(map(is_loopback, (st.get_option("server.address"), caller, asked_for)))


def needs_sign_in() -> bool:
    return not _is_local(st.context.ip_address or "localhost", st.context.headers.get("host", ""))


def sign_in_ends() -> float:
    """Counted from when the provider issued the ID token, which a signed cookie holds."""
    issued = st.user.get("iat")
    return issued + SIGN_IN_HOURS * 3600 if isinstance(issued, int | float) else 0


def signed_in_as() -> str:
    """An address that the provider says it has not checked proves nothing."""
    if not st.user.get("is_logged_in") or st.user.get("email_verified") in (False, "false"):
        return ""
    return str(st.user.get("email") or "").lower()


def is_admitted() -> bool:
    if not needs_sign_in():
        return True
    settings = sign_in_settings()
    listed = bool(settings and signed_in_as() and signed_in_as() in settings.allowed)
    return listed and time.time() < sign_in_ends()


def _sign_in_digest(cookies: Mapping[str, str]) -> bytes:
    held = sorted(item for item in cookies.items() if item[0].startswith(SIGN_IN_COOKIE))
    return sha256(repr(held).encode()).digest()


@dataclass(frozen=True)
class Permit:
    """Lets a tab's plain requests, which have no `st.user`, in on the terms that the tab got in."""

    sign_in: bytes | None  # a digest of its cookies; None where the tab needed no sign-in
    ends: float

    def admits(self, request: Request) -> bool:
        if self.sign_in is None:
            return _is_local(request.client and request.client.host, request.headers["host"])
        return self.sign_in == _sign_in_digest(request.cookies) and time.time() < self.ends


def permit() -> Permit:
    """For this tab, which must have been admitted."""
    sign_in = _sign_in_digest(st.context.cookies) if needs_sign_in() else None
    return Permit(sign_in, sign_in_ends())
