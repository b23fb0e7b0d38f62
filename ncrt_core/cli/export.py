"""`ncrt export`: the table with the decisions applied."""

import os
import re
from argparse import Namespace
from dataclasses import replace
from pathlib import Path

from ncrt_core.cli.bulk_steps import Steps, plan_steps
from ncrt_core.cli.reading import desk_from, holdout_notes, noise_from
from ncrt_core.cli.terminal import say, say_table, tell
from ncrt_core.errors import InputError
from ncrt_core.io.atomic import atomic_write
from ncrt_core.io.export.options import ExportOptions
from ncrt_core.io.export.outputs import check_name, export_paths
from ncrt_core.io.sheets import write_sheet
from ncrt_core.io.signatures import BINARY_FORMATS, table_suffix
from ncrt_core.io.sources import find_sources
from ncrt_core.review.rules import parse_rules
from ncrt_core.schema.edits.relabelling import suggests_merge
from ncrt_core.schema.edits.second_labels import open_questions
from ncrt_core.session.export.change_log import change_log
from ncrt_core.session.export.html_report import html_report
from ncrt_core.session.export.plan import ExportPlan, Extras, plan_export
from ncrt_core.session.export.provenance import origins, remarks
from ncrt_core.session.export.writing import (
    drafted,
    protected_files,
    refuse_overwriting,
    write_planned,
)
from ncrt_core.session.opening import store_dataset
from ncrt_core.session.session import Desk, Overtaken
from ncrt_core.session.unapplied import require_clear_label, stranded_files, stranded_notes
from ncrt_core.wording import counted, listed
from ncrt_core.workspace.scans import list_scans
from ncrt_core.workspace.store import open_workspace


def run(options: Namespace) -> None:
    if not options.out and not options.dry_run:
        raise InputError("Say where to write the table with --out, or ask for a --dry-run.")
    rules = parse_rules(options.rules.read_bytes(), options.rules.name) if options.rules else ()
    layout, noise = _layout(options), noise_from(options)
    sources, workspace = find_sources(options.paths), open_workspace(options.workspace)
    named = tuple(options.leave_out or ())
    leave_out = named if "none" in named else named + Extras.leave_out
    extras = Extras(leave_out, options.annotate, sources if layout.merge or layout.distinct else ())
    desk = desk_from(options, workspace, sources, noise)
    if options.label is None:
        require_clear_label(workspace, desk.dataset)
    _check_outputs(desk, options, layout, [source.path for source in sources])
    if not rules and not list_scans(workspace, desk.dataset):
        _check_unchanged(desk)
    steps = plan_steps(desk, rules, noisy=options.accept_all, unlabelled=options.accept_unlabelled)
    plan = plan_export(steps.supposed, layout, extras)
    if not options.dry_run:
        steps, plan = _carry_out(steps, plan, options)
    for note in (*stranded_notes(workspace, desk.dataset), *holdout_notes(options, desk.choices)):
        tell(note)
    steps.describe()
    _summarise(plan, options)


def _layout(options: Namespace) -> ExportOptions:
    answers = {}
    for text in options.second_label:
        if not (parts := re.fullmatch(r"(.+?):(.+)=(.*)", text)):
            raise InputError(f'--second-label is written COLUMN:CLASS=VALUE, not "{text}".')
        answers[parts[1], parts[2]] = parts[3]
    return ExportOptions(
        options.format, options.merge, options.distinct, options.drop_twins, answers
    )


def _check_outputs(
    desk: Desk, options: Namespace, layout: ExportOptions, sources: list[Path]
) -> None:
    """The log and the report are written last, when it is too late to fail."""
    tables = export_paths(desk.unspoiled, layout, options.out) if options.out else []
    records = list(filter(None, [options.log, options.report]))
    protected = protected_files(desk.workspace, desk.dataset)
    inputs = [*options.paths, *sources, *protected, *filter(None, [options.rules])]
    refuse_overwriting(desk.workspace, [*tables, *records], inputs)
    for path in records:
        folder = next(parent for parent in path.resolve().parents if parent.exists())
        is_folder = path.is_dir() or any(
            path.resolve() in other.resolve().parents for other in (*tables, *records)
        )
        if is_folder or not folder.is_dir() or not os.access(folder, os.W_OK):
            raise InputError(f"{path} cannot be written. Name a file in a folder of yours.")
    if options.log:
        kind = BINARY_FORMATS.get(table_suffix(options.log.name), "csv")
        check_name(options.log, kind, "Name the change log .csv, .parquet or .xlsx.")
    if options.report:
        check_name(options.report, "html", "Name the report .html.")


def _check_unchanged(desk: Desk) -> None:
    if stranded := stranded_files(desk.workspace, desk.dataset):
        raise InputError(
            f"{listed(stranded)} has changed since it was reviewed, so those decisions cannot be "
            'applied. Export the reviewed version from the dashboard ("Opened before"), or scan '
            "this one."
        )


def _carry_out(steps: Steps, plan: ExportPlan, options: Namespace) -> tuple[Steps, ExportPlan]:
    """Nothing is recorded until the export is known to work, nor put in place until recorded."""
    try:
        with drafted(plan, options.out):
            store_dataset(steps.desk.workspace, steps.desk.dataset, steps.desk.choices)
            steps = steps.record()
            desk = steps.desk.caught_up()
            if not desk.decided.same_as(plan.desk.decided):
                raise Overtaken("Rows were decided meanwhile.")
        plan = replace(plan, desk=desk)
    except Overtaken as news:
        tell(f"{news} Those decisions stand, and the export is written again with them.")
        plan = plan_export(desk, plan.options, plan.extras)
        write_planned(plan, options.out)
    if options.log:
        write_sheet(change_log(plan.desk), options.log)
    if options.report:
        with atomic_write(options.report) as draft:
            draft.write_text(html_report(plan.desk, plan), encoding="utf-8")
    return steps, plan


def _summarise(plan: ExportPlan, options: Namespace) -> None:
    source = plan.desk.unspoiled
    questions = open_questions(source, plan.relabelled, plan.layout) if options.dry_run else []
    rows, labels = counted(plan.rows, "row"), counted(int(plan.changed.sum()), "label")
    if options.dry_run:
        say(f"Dry run: {labels} would change, in an export of {rows}.")
    else:
        say(f"Wrote {rows} to {options.out}; decisions changed {labels}.")
    say_table((old, "->", new, count) for old, new, count in plan.changes.to_numpy().tolist())
    if lines := origins(plan).to_numpy().tolist():
        say("The changes come from these actions (see `ncrt history` and `ncrt undo`):")
        say_table(
            (action, who, changed, "changed" + f", {gone:,} left out" * bool(gone), what)
            for action, who, what, changed, gone in lines
        )
    for remark in remarks(plan):
        say(remark.text)
    for question in questions:
        tell(f'The export will need --second-label "{question.column}:{question.label}=VALUE".')
    if not plan.options.merge and suggests_merge(source, plan.relabelled):
        tell("A file that held one class now holds several. --merge writes them all as one file.")
