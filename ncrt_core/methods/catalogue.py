"""The methods by name. Each is imported only when it runs, since torch is slow to load."""

from dataclasses import dataclass
from pkgutil import resolve_name
from typing import TYPE_CHECKING

from ncrt_core.errors import InputError

if TYPE_CHECKING:
    from ncrt_core.methods.base import Method, MethodConfig


@dataclass(frozen=True)
class MethodEntry:
    title: str
    summary: str
    implementation: str
    uses_thresholds: bool  # whether a rerun with other thresholds can change its scores


OVERRULES = "Where classes overlap, it can overrule right labels."
METHODS = {
    "combined": MethodEntry(
        "Combined",
        "Estimates how labels go wrong in this table, then weighs each against similar rows.",
        "ncrt_core.methods.combined.method:Combined",
        uses_thresholds=False,
    ),
    "ncrt": MethodEntry(
        "NCRT",
        "Learns features, compares each label with its neighbours', and propagates corrections. "
        + OVERRULES,
        "ncrt_core.methods.papers.ncrt:Ncrt",
        uses_thresholds=True,
    ),
    "sentinel": MethodEntry(
        "SilentSentinel",
        "Spreads the labels of trusted rows over a graph; two networks settle the rest. "
        + OVERRULES,
        "ncrt_core.methods.papers.sentinel:Sentinel",
        uses_thresholds=True,
    ),
}
DEFAULT_METHOD = "combined"
REFERENCE_ROWS = 200_000


def build_method(name: str, config: "MethodConfig", **options: object) -> "Method":
    if name not in METHODS:
        raise InputError(f'There is no method "{name}". Choose from {", ".join(METHODS)}.')
    return resolve_name(METHODS[name].implementation)(config, **options)
