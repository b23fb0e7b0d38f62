"""The lines of a change log, checked against a dataset. A spreadsheet may have saved them again."""

import json
from collections.abc import Sequence

import msgspec
import numpy as np
import pandas as pd

from ncrt_core.arrays import spell
from ncrt_core.errors import InputError
from ncrt_core.io.cells import fold
from ncrt_core.io.names import in_quotes
from ncrt_core.io.places import HIDDEN
from ncrt_core.io.respelling import TRUTHS, may_be
from ncrt_core.io.sheets import read_sheet
from ncrt_core.review.decisions import SETS_LABEL, Kind
from ncrt_core.schema.edits.relabelling import check_label
from ncrt_core.session.session import Session

_NEEDED = [
    *("row", "old_label", "new_label", "decision", "note", "in_force"),
    *("who", "column", "noise", "checksum"),
]
_VERBATIM = ["new_label", "note", "who"]
_IN_FORCE = {**TRUTHS, "1": True, "0": False}


def with_verbatim(log: pd.DataFrame) -> pd.DataFrame:
    """Adds a copy of people's words that no spreadsheet alters: ASCII, and like no number."""
    copies = np.empty(len(log), dtype=object)
    for words, lines in log.groupby(_VERBATIM).indices.items():
        copies[lines] = json.dumps(words)
    return log.assign(verbatim=copies)


def noise_of(session: Session) -> str:
    return f"{session.dataset.noise} ({session.dataset.id})" if session.dataset.noise else ""


def read_lines_in_force(session: Session, content: bytes, name: str) -> tuple[pd.DataFrame, int]:
    """Those about this table, each with its row's `position`, and how many others there are."""
    log = _parse(content, name)
    in_force = log["in_force"].map(fold).map(_IN_FORCE)
    _require(name, log, in_force.notna(), 'in_force is "{in_force}". Write True or False.')
    log = log[in_force.astype(bool)]
    ours = log[log["checksum"].isin([file.checksum for file in session.dataset.files])]
    if ours.empty:
        raise InputError(f"{name} has no decision about the files of this dataset.")
    for column, noise in ours.groupby(["column", "noise"]).groups:
        if not may_be(column, session.dataset.label) or not may_be(noise, noise_of(session)):
            raise InputError(f"{name} is about another label column, or other injected noise.")
    ours = _placed(session, ours, name)
    ours = ours[ours["position"] != HIDDEN]
    others = len(log) - len(ours)
    ours = _with_labels(session, _restored(_with_own_labels(session, ours, name)), name)
    ours = ours.drop_duplicates(["position", "decision", "new_label", "note"])
    verdicts = ours[ours["decision"] != Kind.NOTE.word]
    once = ~verdicts.duplicated("position")
    _require(name, verdicts, once, "row {row} has two decisions in force. Remove one of them.")
    return ours, others


def _parse(content: bytes, name: str) -> pd.DataFrame:
    try:
        log = read_sheet(name, content).rename(columns=fold)
    except InputError as error:
        raise InputError(f"{name} is not a change log: {error}") from None
    if missing := [column for column in _NEEDED if column not in log]:
        raise InputError(f'{name} is not a change log: it has no column "{missing[0]}".')
    log = log.loc[:, ~log.columns.duplicated()]
    log = log.reindex(columns=[*_NEEDED, "how", "verbatim"], fill_value="")
    words = ("row", "decision", "checksum", "how")
    return log.assign(**{column: log[column].str.strip().str.lower() for column in words})


def _require(name: str, log: pd.DataFrame, valid: pd.Series, cause: str) -> None:
    """`cause` may name the line's cells."""
    if not valid.all():
        line = valid.idxmin()
        raise InputError(f"{name}, line {line}: {cause.format(**log.loc[line])}")


def _placed(session: Session, log: pd.DataFrame, name: str) -> pd.DataFrame:
    places = session.data.table.places
    files = log["checksum"].map({f.checksum: n for n, f in enumerate(session.dataset.files)})
    # 1.000 is a thousand, since no row has decimals; 1.0 is how some programs write 1.
    digits = log["row"].str.replace(r"[.,'\s\xa0](?=\d{3}\b)|[.,]00?$", "", regex=True)
    place = pd.to_numeric(digits.where(digits.str.fullmatch("[0-9]{1,15}")))
    exists = place < files.map({file: places.count(file) for file in files.unique()})
    _require(name, log, exists, 'the file has no row "{row}".')
    known = log["decision"].isin([kind.word for kind in Kind if kind != Kind.UNDECIDED])
    _require(name, log, known, 'there is no decision "{decision}".')
    rows = (
        place.astype(int).groupby(files).transform(lambda p: places.rows_at(p.name, p.to_numpy()))
    )
    return log.assign(position=rows)


def _with_own_labels(session: Session, log: pd.DataFrame, name: str) -> pd.DataFrame:
    """The old label is what shows that a line is still about the row that it was written for."""
    log = log.assign(own=spell(session.decided.names, session.decided.original[log["position"]]))
    fits = pd.Series(True, log.index)
    for (cell, own), lines in log.groupby(["old_label", "own"]).indices.items():
        fits.iloc[lines] = may_be(cell, own)
    cause = 'old_label is "{old_label}", but row {row} is labelled "{own}". Export the log again.'
    _require(name, log, fits, cause)
    return log


def _restored(log: pd.DataFrame) -> pd.DataFrame:
    """A cell that a spreadsheet has respelled is put back; one that a person edited stays."""
    cells = log[_VERBATIM].to_numpy(dtype=object, copy=True)
    is_exact = np.zeros(len(log), dtype=bool)
    for (copy, *shown), lines in log.groupby(["verbatim", *_VERBATIM]).indices.items():
        try:
            written = msgspec.json.decode(copy, type=tuple[str, str, str])
        except msgspec.DecodeError:
            continue
        cells[lines] = [t if may_be(c, t) else c for c, t in zip(shown, written, strict=True)]
        is_exact[lines] = may_be(shown[0], written[0])
    return log.assign(**dict(zip(_VERBATIM, cells.T, strict=True)), is_exact=is_exact)


def _with_labels(session: Session, log: pd.DataFrame, name: str) -> pd.DataFrame:
    """Each new label as the name of a class."""
    sets_label = log["decision"].isin([kind.word for kind in SETS_LABEL])
    stays = ~sets_label & ~log["is_exact"] & (log["new_label"] == log["old_label"])
    labels = log["new_label"].where(~stays, log["own"]).to_numpy(dtype=object, copy=True)
    log = log.assign(new_label=labels, is_exact=log["is_exact"] | stays)
    _require(name, log, ~sets_label | (labels != ""), '"{decision}" needs a new_label.')
    is_resaved = not (log["old_label"].eq(log["own"]) & log["in_force"].eq("True")).all()
    for (cell, is_exact), lines in log.groupby(["new_label", "is_exact"]).indices.items():
        try:
            text = cell if is_exact else _class_meant(cell, session.decided.names, is_resaved)
            labels[lines] = cell and check_label(session.data, text)
        except InputError as error:
            raise InputError(f"{name}, line {log.index[lines[0]]}: {error}") from None
    return log.assign(new_label=labels)


def _class_meant(cell: str, classes: Sequence[str], is_resaved: bool) -> str:
    meant = [name for name in classes if cell and may_be(cell, name)]
    if not meant or (cell in meant and not is_resaved):
        return cell
    if len(meant) > 1:
        raise InputError(
            f'a spreadsheet writes "{cell}" for each of {in_quotes(meant)}. '
            "Export the log again, and import it as it is."
        )
    return meant[0]
