"""Identical rows with different labels. No model can get them all right."""

import numpy as np
import pandas as pd

from ncrt_core.review.table_facts.fact import CheckedTable, SeeRows, TableFact
from ncrt_core.wording import counted, listed

FEWEST = 5  # rows that their set's commonest label outvotes
MOST_LINES = 50


def find_contradictions(table: CheckedTable) -> TableFact | None:
    names, rows = table.data.labels.names, np.flatnonzero(table.training)
    sets, labels = table.unique_row[rows], table.data.labels.codes[rows]
    some_label = np.zeros(len(table.unique_row), dtype=labels.dtype)
    some_label[sets] = labels
    is_mixed = np.zeros(len(some_label), dtype=bool)
    is_mixed[sets[some_label[sets] != labels]] = True
    mixed = is_mixed[sets]
    if not mixed.any():
        return None
    rows, labels, own_set = rows[mixed], labels[mixed], pd.factorize(sets[mixed])[0]
    votes = np.zeros((own_set.max() + 1, len(names)), dtype=np.int32)
    np.add.at(votes, (own_set, labels), 1)
    outvoted = votes.sum(axis=1) - votes.max(axis=1)
    if outvoted.sum() < FEWEST:
        return None
    packed, mix_of_set = np.unique(np.packbits(votes > 0, axis=1), axis=0, return_inverse=True)
    lost = np.bincount(mix_of_set, outvoted).astype(int)
    mix_of_row, lines, line_rows = mix_of_set[own_set], [], []
    for mix in np.argsort(-lost, kind="stable")[:MOST_LINES]:
        carried = listed([names[code] for code in np.flatnonzero(np.unpackbits(packed[mix]))], 6)
        members = rows[mix_of_row == mix]
        lines.append((carried, int((mix_of_set == mix).sum()), len(members), lost[mix]))
        line_rows.append(SeeRows(f"identical, and labelled {carried}", members))
    above_all = ", above all" if len(lines) > 1 else ":"
    return TableFact(
        "contradictions",
        f"{len(rows):,} rows, in {counted(len(votes), 'set')}, are identical but labelled "
        f"differently{above_all} {lines[0][0]}.",
        f"Any model gets at least {outvoted.sum():,} of them wrong: those that their set outvotes. "
        "Either those labels are wrong, or what tells the classes apart is not in these columns. "
        "Look at their hosts and times, then relabel or drop them.",
        pd.DataFrame(lines, columns=["labels", "sets", "rows", "outvoted"]),
        (SeeRows("identical, and labelled differently", rows),),
        tuple(line_rows),
    )
