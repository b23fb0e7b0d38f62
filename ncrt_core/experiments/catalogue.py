"""What an experiment can compare, by name. Each is imported only when it runs."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import partial
from importlib.util import find_spec
from pkgutil import resolve_name
from typing import TYPE_CHECKING

from ncrt_core.methods.catalogue import METHODS

if TYPE_CHECKING:
    from ncrt_core.experiments.task import Cleaner


@dataclass(frozen=True)
class ComparedMethod:
    title: str
    implementation: str  # within this package
    options: Mapping[str, object] = field(default_factory=dict)
    needs: str | None = None  # a package that ncrt does not install by itself

    @property
    def installed(self) -> bool:
        return not self.needs or find_spec(self.needs) is not None

    def load(self) -> "Cleaner":
        return partial(resolve_name(f"{__package__}.{self.implementation}"), **self.options)


def _published(title: str, **options: object) -> ComparedMethod:
    return ComparedMethod(title, "cleaners:sentinel", {"paper_anchors": True, **options})


PRODUCT = {name: ComparedMethod(entry.title, f"cleaners:{name}") for name, entry in METHODS.items()}
BASELINES = {
    "mlp": ComparedMethod("Plain MLP", "baselines.plain:plain_mlp"),
    "cl": ComparedMethod(
        "Confident Learning", "baselines.confident:confident_learning", needs="cleanlab"
    ),
    "co-teaching": ComparedMethod("Co-teaching", "baselines.co_teaching:co_teaching"),
    "co-teaching+": ComparedMethod(
        "Co-teaching+", "baselines.co_teaching:co_teaching", {"plus": True}
    ),
    "incv": ComparedMethod("INCV", "baselines.incv:incv"),
    "fine": ComparedMethod("FINE", "baselines.fine:fine"),
    "mcre": ComparedMethod("MCRe", "baselines.mcre:mcre"),
    "uldc": ComparedMethod("ULDC-style", "baselines.uldc:uldc"),
}
# The variants all start from SilentSentinel as published: anchors 20% of a class, d = 80%.
PUBLISHED = {"sentinel-paper": _published("SilentSentinel as published")}
ABLATIONS = {
    "no-selection": _published("Without anchor selection", without="selection"),
    "no-propagation": _published("Without propagation", without="propagation"),
    "no-mss": _published("Without MSS", without="screening"),
}
ANCHOR_SWEEP = {
    f"anchors-{percent}": _published(f"Anchors {percent}%", anchor_share=percent / 100)
    for percent in (10, 15, 20, 25, 30)
}
CONFIDENCE_SWEEP = {
    f"d-{percent}": _published(f"d = {percent}%", min_confidence=percent / 100)
    for percent in (70, 75, 80, 85, 90)
}
COMPARED_METHODS = PRODUCT | BASELINES | PUBLISHED | ABLATIONS | ANCHOR_SWEEP | CONFIDENCE_SWEEP

# In every experiment, beside the methods.
NOISY, TRUTH, ALL_BENIGN = "noisy-labels", "true-labels", "all-benign"
REFERENCES = {NOISY: "Noisy labels", TRUTH: "True labels", ALL_BENIGN: "Call everything benign"}


def title_of(method: str) -> str:
    """A researcher's own method goes by the name that they gave it."""
    return (
        COMPARED_METHODS[method].title
        if method in COMPARED_METHODS
        else REFERENCES.get(method, method)
    )
