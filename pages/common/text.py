"""Showing text that may come from a file. Most of Streamlit's elements would render Markdown."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from html import escape
from typing import Literal

import streamlit as st

from ncrt_core.errors import EXPECTED_ERRORS, explain

Tone = Literal["headline", "plain", "quiet", "info", "good", "warning", "error"]


def show_text(text: str, tone: Tone = "plain") -> None:
    role = {"error": "alert", "good": "status"}.get(tone, "paragraph")
    st.html(f'<p class="ncrt-text {tone}" role="{role}">{escape(text)}</p>')


def show_title(title: str, facts: list[str], badges: list[str]) -> None:
    parts = [f"<h2>{escape(title)}</h2>", f"<span>{escape(' · '.join(facts))}</span>"]
    parts += [f'<span class="badge">{escape(badge)}</span>' for badge in badges]
    st.html(f'<div class="ncrt-title">{"".join(parts)}</div>')


def flash(text: str, tone: Tone = "good") -> None:
    """Say it once, at the top of the page's next run."""
    st.session_state.setdefault("flashes", []).append((text, tone))


def show_flashes() -> None:
    for text, tone in st.session_state.pop("flashes", []):
        show_text(text, tone)


@contextmanager
def errors_shown(say: Callable[[str, Tone], None] = show_text) -> Iterator[None]:
    """An expected error ends the block, and is explained there. A callback says it by `flash`."""
    try:
        yield
    except EXPECTED_ERRORS as error:
        say(explain(error), "error")
