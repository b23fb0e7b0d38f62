"""Labels by host, host pair, hour or any other context: where is one label nearly the rule?"""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from ncrt_core.arrays import UNLABELLED, IntVector
from ncrt_core.review.decisions import Decided
from ncrt_core.schema.filters import Filter, start_times
from ncrt_core.schema.labelled_table import LabelledTable
from ncrt_core.schema.shown_columns import context_columns
from ncrt_core.wording import cell_text

NEARLY_ALL = 0.85
HOST_PAIR, HOUR = "host pair", "hour"


@dataclass(frozen=True)
class Lead:
    by: str
    value: str
    filters: tuple[Filter, ...]  # they select this value's rows
    rows: int
    label: str  # the commonest among them
    exceptions: dict[str, int]
    strength: float  # 0 unless nearly all, but not all, of the rows have that label


def lead_angles(data: LabelledTable) -> list[str]:
    """What labels can be counted by."""
    times = start_times(data)
    made = [HOST_PAIR] * (len(_hosts(data)) == 2) + [HOUR] * bool(times)
    columns = [n for n in context_columns(data) if not (times and n == data.fields.get("start"))]
    return list(dict.fromkeys([*columns, *made]))


def _hosts(data: LabelledTable) -> list[str]:
    return list(filter(None, map(data.fields.get, ("source", "destination"))))


@lru_cache(maxsize=32)
def _values(data: LabelledTable, by: str) -> IntVector:
    """The same number for rows that share the value."""
    if by in data.table.frame:
        return pd.factorize(data.table.frame[by], use_na_sentinel=False)[0]
    if by == HOST_PAIR:
        source, destination = (_values(data, name) for name in _hosts(data))
        return pd.factorize(source * (destination.max() + 1) + destination)[0]
    times = start_times(data)
    assert times is not None
    return pd.factorize(times.values.dt.floor("h") if times.dated else times.values.dt.hour)[0]


def _filters(data: LabelledTable, by: str, row: int) -> tuple[str, tuple[Filter, ...]]:
    frame = data.table.frame
    if by in frame or by == HOST_PAIR:
        columns = [by] if by in frame else _hosts(data)
        cells = {name: cell_text(frame[name].iloc[row], digits=None) for name in columns}
        filters = tuple(Filter(name, (cell,)) for name, cell in cells.items())
        return " → ".join(cell or "empty" for cell in cells.values()), filters
    times, start = start_times(data), data.fields.columns["start"]
    assert times is not None
    hour = times.values.iloc[row].strftime("%Y-%m-%d %H" if times.dated else "%H")
    return f"{hour}:00", (Filter(start, start=f"{hour}:00", end=f"{hour}:59"),)


def find_leads(
    data: LabelledTable, decided: Decided, angles: list[str], most: int = 100
) -> list[Lead]:
    """Among training rows. Values that are nearly all one label come first, then the largest."""
    leads = [lead for by in angles for lead in _leads_by(data, decided, by, most)]
    return sorted(leads, key=lambda lead: (-lead.strength, -lead.rows))[:most]


def _leads_by(data: LabelledTable, decided: Decided, by: str, most: int) -> list[Lead]:
    values = _values(data, by)
    known = np.flatnonzero((decided.label != UNLABELLED) & (values >= 0) & ~data.held_out)
    if not len(known):
        return []
    counts = csr_array((np.ones(len(known), dtype=int), (values[known], decided.label[known])))
    sizes = counts.sum(axis=1)
    crowded = np.flatnonzero(sizes > 1)
    if not len(crowded):
        return []
    counts, sizes = counts[crowded], sizes[crowded]
    top, usual = counts.max(axis=1).toarray().ravel(), counts.argmax(axis=1)
    overall = np.bincount(decided.label[known]) / len(known)
    # A host that is 97% benign says nothing in a table that is 97% benign.
    strength = top * np.log(top / sizes / overall[usual]).clip(0)
    strength *= (top < sizes) & (top >= NEARLY_ALL * sizes)
    leads = []
    for place in np.lexsort((-sizes, -strength))[:most]:
        others = counts[[place]].toarray()[0]
        others[usual[place]] = 0
        value, filters = _filters(data, by, int(np.argmax(values == crowded[place])))
        exceptions = {decided.names[c]: int(others[c]) for c in np.argsort(-others) if others[c]}
        label = decided.names[usual[place]]
        size = int(sizes[place])
        leads.append(Lead(by, value, filters, size, label, exceptions, float(strength[place])))
    return leads
