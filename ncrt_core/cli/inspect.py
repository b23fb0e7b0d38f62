"""`ncrt inspect`: how the files will be read."""

import json
from argparse import Namespace
from dataclasses import asdict, replace

from ncrt_core.cli.reading import holdout_notes, table_flags
from ncrt_core.cli.terminal import say, say_table, tell
from ncrt_core.io.sources import find_sources
from ncrt_core.known_columns import KNOWN
from ncrt_core.schema.duplicates import held_out_duplicates
from ncrt_core.schema.labelled_table import LabelledTable
from ncrt_core.schema.overview import class_counts, fields_summary, reading_notes, size_words
from ncrt_core.session.default_options import default_options, options_for
from ncrt_core.session.export.provenance import skipped_note
from ncrt_core.session.opening import read_sources
from ncrt_core.session.session import open_files
from ncrt_core.workspace.options import remember_options
from ncrt_core.workspace.store import open_workspace


def run(args: Namespace) -> None:
    sources = find_sources(args.paths)
    workspace = open_workspace(args.workspace)
    options = options_for(workspace, sources, **table_flags(args))
    data = read_sources(workspace, sources, options)
    skipped = (
        skipped_note(open_files(args.workspace, args.paths, **table_flags(args)))
        if options.holdout
        else None
    )
    if options != default_options(workspace, sources):
        remember_options(workspace, sources, replace(options, label=data.label))
    if args.json:
        print(json.dumps(_facts(data), indent=2))
    else:
        _describe(data, [*reading_notes(data), *holdout_notes(args, options)])
    if skipped:
        tell(skipped)


def _facts(data: LabelledTable) -> dict[str, object]:
    table, classes = data.table, class_counts(data)
    return {
        "rows": len(table.frame),
        "label": data.label,
        "classes": classes,
        "unlabelled": len(table.frame) - sum(classes.values()),
        "benign": data.benign,
        "benign_classes": data.benign_classes,
        "fields": data.fields.columns,
        "duration_unit": data.fields.duration_unit,
        "reverse_columns": data.fields.reverses,
        "features": data.feature_names,
        "columns": [asdict(column) for column in data.columns],
        "files": [
            {"name": source.name, "checksum": source.checksum, "rows": rows}
            for source, rows in zip(table.sources, table.source_rows, strict=True)
        ],
        "held_out": int(data.held_out.sum()),
        "held_out_classes": class_counts(data, data.held_out),
        "held_out_twins": int(held_out_duplicates(data).sum()),
        "suggested_holdout": data.suggested_holdout,
        "notes": reading_notes(data),
    }


def _describe(data: LabelledTable, notes: list[str]) -> None:
    say(f"{data.table.name}: {size_words(data.held_out)}, {len(data.feature_names)} features")
    say()
    say(f'Classes in "{data.label}"' + ": none" * (not data.labels.names))
    counts = class_counts(data, ~data.held_out)
    say_table((name, n, "benign" * (name in data.benign_classes)) for name, n in counts.items())
    if data.held_out.any():
        say()
        say("Held out")
        say_table(class_counts(data, data.held_out).items())
    say()
    say("Columns")
    say_table((column.name, column.role, column.reason) for column in data.columns)
    _describe_fields(data)
    if notes:
        say()
    for note in notes:
        say(note)


def _describe_fields(data: LabelledTable) -> None:
    fields = data.fields
    say()
    say(f"{fields_summary(data)} Correct or set one with --field MEANING=COLUMN.")
    say_table(
        (meaning, name, fields.title(meaning), fields.reasons[meaning])
        for meaning, name in fields.columns.items()
    )
    if missing := [meaning for meaning in KNOWN.fields if meaning not in fields.columns]:
        say(f"  No column for: {', '.join(missing)}")
    if fields.reverses:
        say()
        say("Columns that are each other's reverse")
        say_table(fields.reverses)
