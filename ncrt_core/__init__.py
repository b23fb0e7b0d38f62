"""Find and correct wrong labels in network-traffic datasets."""

from typing import TYPE_CHECKING, Any

from ncrt_core.errors import InputError

if TYPE_CHECKING:
    from ncrt_core.session.api import open, scan

__all__ = ["InputError", "open", "scan"]


def __getattr__(name: str) -> Any:
    # Imported on first use, so that `ncrt --help` does not wait for pandas.
    if name in __all__:
        from ncrt_core.session import api

        return getattr(api, name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
