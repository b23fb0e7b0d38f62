"""What a card opens with: the flow in words, and what else its hosts did."""

from dataclasses import dataclass
from functools import lru_cache

from ncrt_core.arrays import IntVector
from ncrt_core.review.decisions import Decided
from ncrt_core.review.explanations.flow_words import flows_in_words, start_words
from ncrt_core.review.explanations.host_activity import Activity, host_activity
from ncrt_core.review.explanations.profiles import Profiles
from ncrt_core.review.explanations.units import NUMBER, column_units
from ncrt_core.schema.labelled_table import LabelledTable
from ncrt_core.wording import cell_text

FEWEST_DETAILS = 2
TELLING = 4


@dataclass(frozen=True)
class FlowLead:
    ends: str  # "10.0.0.5 → 10.0.0.9:80", or empty
    details: str  # "TCP, 3 packets out, no payload, 5.3 s"
    start: str
    activity: Activity | None


def flow_leads(
    data: LabelledTable, decided: Decided, rows: IntVector, *, each_side: int = 2
) -> list[FlowLead]:
    """They owe nothing to a scan, so a spot check may show them."""
    flows = flows_in_words(data, rows)
    details = [flow.details for flow in flows]
    if any(len(said) < FEWEST_DETAILS for said in details):
        details = [
            said if len(said) >= FEWEST_DETAILS else [*said, *values]
            for said, values in zip(details, _telling_values(data, rows), strict=True)
        ]
    activities = host_activity(data, decided, rows, each_side=each_side)
    parts = zip(flows, details, start_words(data, rows), activities, strict=True)
    return [FlowLead(flow.ends, ", ".join(said), at, around) for flow, said, at, around in parts]


@lru_cache(maxsize=2)
def _telling_features(data: LabelledTable) -> list[str]:
    if not data.feature_names or data.held_out.all():
        return []
    names = Profiles(data, data.labels.codes, ~data.held_out).telling_features(2 * TELLING)
    units = column_units(data)
    in_words = [n for n in data.fields.columns.values() if n not in units or units[n] != NUMBER]
    return [name for name in names if name not in in_words][:TELLING]


def _telling_values(data: LabelledTable, rows: IntVector) -> list[list[str]]:
    values: list[list[str]] = [[] for _ in rows]
    for name in _telling_features(data):
        unit = column_units(data).get(name)
        for said, cell in zip(values, data.table.frame[name].iloc[rows].tolist(), strict=True):
            text = cell_text(cell)
            said.append(f"{name} {unit.text(cell) if unit and text else text or 'empty'}")
    return values
