"""One small table, and the forms in which it can be saved."""

import io
import json
import zipfile

import numpy as np
import pandas as pd

from ncrt_core.io.export.outputs import ExportOptions
from ncrt_core.io.export.writing import drafted_export
from ncrt_core.schema.edits.patches import table_patch
from ncrt_core.schema.edits.relabelling import Edits

FLOWS = pd.DataFrame(
    {
        "port": [80, 443, 53, 80, 22, 8080],
        "proto": ["tcp", "tcp", "udp", "tcp", "tcp", "udp"],
        "rate": [1.5, 2500.25, 0.125, 40.0, 7.75, 0.30000000000000004],
        "bytes": [10, 1200, -1, 40, 1234567, 60],
        "Label": ["BENIGN", "Web – XSS", "BENIGN", "DoS", "DoS", "BENIGN"],
    }
)
CSV = FLOWS.to_csv(index=False, lineterminator="\n")
NO_EDITS = Edits(np.array([], dtype=int), [])


def zeek(frame):
    types = ["string" if kind == "str" else "double" for kind in frame.dtypes]
    head = ["#separator \\x09", "#unset_field\t-", "\t".join(["#fields", *frame.columns])]
    rows = frame.to_csv(sep="\t", index=False, header=False, na_rep="-", lineterminator="\n")
    return "\n".join([*head, "\t".join(["#types", *types]), rows + "#close\t2019-03-15\n"]).encode()


def arff(frame):
    lines = ["% flows", "@RELATION flows"]
    for name, column in frame.items():
        values = ", ".join(f"'{value}'" for value in column.dropna().unique())
        lines.append(
            f"@attribute '{name}' {'{' + values + '}' if column.dtype == 'str' else 'real'}"
        )
    rows = [
        ",".join("?" if pd.isna(c) else f"'{c}'" if isinstance(c, str) else str(c) for c in row)
        for row in frame.itertuples(index=False)
    ]
    return "\n".join([*lines, "", "@data", *rows, ""]).encode()


def jsonl(frame):
    return "".join(json.dumps(row) + "\n" for row in frame.to_dict("records")).encode()


def xlsx(frame, **options):
    out = io.BytesIO()
    frame.to_excel(out, index=False, **options)
    return out.getvalue()


def sheets(frames, **states):
    """A workbook with a sheet for each frame; a state such as "hidden" goes by its title."""
    out = io.BytesIO()
    with pd.ExcelWriter(out, engine="openpyxl") as book:
        for title, frame in frames.items():
            frame.to_excel(book, sheet_name=title, index=False)
            book.sheets[title].sheet_state = states.get(title, "visible")
    return out.getvalue()


def zipped(members):
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return out.getvalue()


def save(folder, name, content):
    path = folder / name
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


def edits(changes, **more):
    return Edits(np.array(list(changes), dtype=int), list(changes.values()), **more)


def labels_of(data):
    return [data.labels.names[code] if code >= 0 else None for code in data.labels.codes]


def context_of(data):
    return {column.name for column in data.columns if column.role == "context"}


def write_export(data, changes, dest, options=None, protected=()):
    options = options or ExportOptions()
    patch = table_patch(data, changes, options)
    with drafted_export(data.table, patch, dest, options, protected) as paths:
        return paths
