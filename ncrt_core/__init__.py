"""Find and correct wrong labels in network-traffic datasets."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from ncrt_core.errors import InputError

if TYPE_CHECKING:
    from ncrt_core.api.cleaner import LabelCleaner
    from ncrt_core.api.inputs import public_sample
    from ncrt_core.api.opening import open
    from ncrt_core.api.scanning import scan

__all__ = ["InputError", "LabelCleaner", "open", "public_sample", "scan"]
_MODULES = {
    "LabelCleaner": "cleaner",
    "open": "opening",
    "public_sample": "inputs",
    "scan": "scanning",
}


def __getattr__(name: str) -> Any:
    # Imported on first use, so that `ncrt --help` does not wait for pandas.
    if name in _MODULES:
        return getattr(import_module(f"ncrt_core.api.{_MODULES[name]}"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
