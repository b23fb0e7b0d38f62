"""Mounting the JavaScript modules in assets/ as Streamlit components."""

from collections.abc import Callable
from typing import Any

import streamlit as st

from ncrt_core.identifiers import to_json
from pages.common.text import errors_shown, flash
from pages.server.routes import ASSETS_URL
from pages.server.sign_in import is_admitted


def _renderer(module: str) -> Callable[..., Any]:
    # Streamlit runs this text from a blob, where a relative import would not resolve.
    address = f"location.origin + '{ASSETS_URL}/{module}.js'"
    script = f"const module = await import({address});\nexport default module.default;"
    return st.components.v2.component(f"ncrt_{module}", js=script, isolate_styles=False)


def mount(
    module: str, data: object, key: str = "", **listeners: Callable[[Any], None] | None
) -> Any:
    """A listener is called, before the page runs, with what the module sent under its name."""
    key = key or module

    def on_change(name: str) -> Callable[[], None]:
        def tell() -> None:
            listener, message = listeners[name], st.session_state[key].get(name)
            if listener and message and is_admitted():
                with errors_shown(flash):  # which would otherwise blank the page
                    listener(message["value"])

        return tell

    callbacks: dict[str, Any] = {f"on_{name}_change": on_change(name) for name in listeners}
    text = data if isinstance(data, bytes) else to_json(data).encode()
    return _renderer(module)(key=key, data=text, **callbacks)


def last_sent(key: str, name: str) -> Any:
    """What a module last sent under that name, for use before it is mounted again."""
    message = st.session_state.get(key, {}).get(name)
    return message and message["value"]
