"""`ncrt inspect`: how the files will be read."""

import json
from argparse import Namespace
from dataclasses import asdict, replace

from ncrt_core.cli.reading import choices_from
from ncrt_core.cli.terminal import say, say_table
from ncrt_core.review.overview import class_counts, reading_notes
from ncrt_core.tables import LabelledTable, find_sources, held_out_twins
from ncrt_core.workspace.choices import recall_choices, remember_choices
from ncrt_core.workspace.opening import read_sources
from ncrt_core.workspace.store import open_workspace


def run(options: Namespace) -> None:
    sources = find_sources(options.paths)
    workspace = open_workspace(options.workspace)
    choices = choices_from(options, workspace, sources)
    data = read_sources(workspace, sources, choices)
    if choices != recall_choices(workspace, sources):
        remember_choices(workspace, sources, replace(choices, label=data.label))
    if options.json:
        print(json.dumps(_facts(data), indent=2))
    else:
        _describe(data)


def _facts(data: LabelledTable) -> dict[str, object]:
    table, classes = data.table, class_counts(data)
    return {
        "rows": len(table.frame),
        "label": data.label,
        "classes": classes,
        "unlabelled": len(table.frame) - sum(classes.values()),
        "benign": data.benign,
        "features": data.feature_names,
        "columns": [asdict(column) for column in data.columns],
        "files": [
            {"name": source.name, "checksum": source.checksum, "rows": rows}
            for source, rows in zip(table.sources, table.source_rows, strict=True)
        ],
        "held_out": int(data.held_out.sum()),
        "held_out_twins": int(held_out_twins(data).sum()),
        "suggested_holdout": data.suggested_holdout,
        "notes": reading_notes(data),
    }


def _describe(data: LabelledTable) -> None:
    say(f"{data.table.name}: {len(data.table.frame):,} rows, {len(data.feature_names)} features")
    say()
    say(f'Classes in "{data.label}"')
    say_table(class_counts(data).items())
    say()
    say("Columns")
    say_table((column.name, column.role, column.reason) for column in data.columns)
    if notes := reading_notes(data):
        say()
    for note in notes:
        say(note)
