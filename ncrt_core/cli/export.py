"""`ncrt export`: the table with the decisions applied."""

import os
import re
from argparse import Namespace

from ncrt_core.arrays import BoolVector
from ncrt_core.cli.reading import choices_from, noise_from
from ncrt_core.cli.terminal import say, say_table, tell
from ncrt_core.errors import InputError
from ncrt_core.methods.triage import Status
from ncrt_core.review.bulk import Plan, count_changes
from ncrt_core.review.cells import counted, listed
from ncrt_core.review.rules import Rule, matches_by_class, parse_rules
from ncrt_core.tables import (
    ExportOptions,
    atomic_write,
    export_names,
    find_sources,
    suggests_merge,
    write_sheet,
)
from ncrt_core.workspace.change_log import change_log
from ncrt_core.workspace.conflicts import disputed_rows
from ncrt_core.workspace.desk import Desk, open_desk
from ncrt_core.workspace.exporting import (
    Extras,
    edits_of,
    export,
    refuse_overwriting,
    stranded_files,
)
from ncrt_core.workspace.history import Act
from ncrt_core.workspace.html_report import html_report
from ncrt_core.workspace.opening import open_dataset
from ncrt_core.workspace.rulebook import plan_rule, rule_about
from ncrt_core.workspace.store import open_workspace


def run(options: Namespace) -> None:
    if not options.out and not options.dry_run:
        raise InputError("Say where to write the table with --out, or ask for a --dry-run.")
    rules = parse_rules(options.rules.read_bytes(), options.rules.name) if options.rules else ()
    layout, noise = _layout(options), noise_from(options)
    named = tuple(options.leave_out or ())
    extras = Extras(named if "none" in named else named + Extras.leave_out, options.annotate)
    sources = find_sources(options.paths)
    workspace = open_workspace(options.workspace)
    outputs = list(filter(None, [options.out, options.log, options.report]))
    inputs = [source.path for source in sources] + [options.rules] * bool(options.rules)
    refuse_overwriting(workspace, outputs, inputs)
    dataset = open_dataset(workspace, sources, choices_from(options, workspace, sources), noise)
    desk = open_desk(workspace, dataset)
    _check_records(desk, options, layout)
    _check_unchanged(desk, starting_afresh=bool(rules or desk.latest_scan))

    # Nothing is recorded until the export is known to work.
    planned, steps = _plan(desk, rules, _accepted(desk, options))
    decided = planned.decided
    changes = count_changes(decided.names, decided.original, decided.label)
    if options.dry_run:
        say(f"Dry run: {counted(changes['rows'].sum(), 'label')} would change.")
    else:
        written = export(planned, options.out, layout, extras)
        for act, plan in steps:
            desk.record(act, plan.decisions)
        _write_records(desk.refreshed(), options)
        changed = counted(changes["rows"].sum(), "label")
        say(f"Wrote {counted(written.rows, 'row')} to {options.out}; decisions changed {changed}.")
    say_table((old, "->", new, rows) for old, new, rows in changes.to_numpy().tolist())
    if disputed := disputed_rows(desk):
        tell(f"{counted(disputed, 'row')} in conflict took the later decision. See Review.")
    if not layout.merge and suggests_merge(planned.unspoiled, edits_of(planned, extras)):
        tell("A file that held one class now holds several. --merge writes them all as one file.")


def _layout(options: Namespace) -> ExportOptions:
    answers = {}
    for text in options.second_label:
        if not (parts := re.fullmatch(r"(.+?):(.+)=(.*)", text)):
            raise InputError(f'--second-label is written COLUMN:CLASS=VALUE, not "{text}".')
        answers[parts[1], parts[2]] = parts[3]
    return ExportOptions(
        options.format, options.merge, options.distinct, options.drop_twins, answers
    )


def _check_records(desk: Desk, options: Namespace, layout: ExportOptions) -> None:
    """They are written last, when it is too late to fail."""
    tables = [options.out / name for name in export_names(desk.unspoiled, layout) if options.out]
    for path in filter(None, [options.log, options.report]):
        refuse_overwriting(desk.workspace, [*tables, path], [])
        folder = next(parent for parent in path.resolve().parents if parent.exists())
        if path.is_dir() or not folder.is_dir() or not os.access(folder, os.W_OK):
            raise InputError(f"{path} cannot be written. Name a file in a folder of yours.")


def _check_unchanged(desk: Desk, *, starting_afresh: bool) -> None:
    if stranded := stranded_files(desk):
        cause = f"{listed(stranded)} has changed since it was reviewed, so those decisions"
        if not starting_afresh:
            raise InputError(
                f"{cause} cannot be applied. Export the reviewed version from the dashboard "
                '("Opened before"), or scan this one.'
            )
        tell(f"{cause} are not applied.")


def _accepted(desk: Desk, options: Namespace) -> BoolVector | None:
    if not (options.accept_all or options.accept_unlabelled):
        return None
    findings, status = desk.findings, desk.status
    sure = findings.evidence.confidence >= desk.scan.thresholds.min_confidence
    fillable = (status == Status.UNLABELLED) & sure
    fillable &= True if findings.unlike is None else ~findings.unlike
    if not options.accept_unlabelled and (left := int((fillable & desk.decided.undecided).sum())):
        tell(f"{counted(left, 'unlabelled row')} could take a label with --accept-unlabelled.")
    return ((status == Status.NOISY) & options.accept_all) | (fillable & options.accept_unlabelled)


def _plan(
    desk: Desk, rules: tuple[Rule, ...], accepted: BoolVector | None
) -> tuple[Desk, list[tuple[Act, Plan]]]:
    steps: list[tuple[Act, Plan]] = []
    reports = []
    for rule in rules:
        plan = plan_rule(desk, rule)
        reports.append((rule, plan, matches_by_class(desk.data, desk.decided, rule)))
        steps.append((desk.act("rule", rule_about(rule)), plan))
        desk = desk.supposing(steps[-1:])
    if accepted is not None:
        plan = desk.plan(desk.proposals(accepted))
        steps.append((desk.act("accept all"), plan))
        desk = desk.supposing(steps[-1:])
    for rule, plan, matches in reports:
        say(f'Rule "{rule.name}" relabels {counted(plan.rows, "row")}. Its filter matches:')
        say_table((name, count, "of", size) for name, count, size, _ in matches.to_numpy().tolist())
        if not matches["replaced"].any():
            tell(f'{rule.name}: no matching row is labelled "{rule.old}".')
    for act, plan in steps:
        for caution in plan.cautions:
            tell(f"{act.about.partition(':')[0] or '--accept-all'}: {caution}")
    return desk, [(act, plan) for act, plan in steps if plan.rows]


def _write_records(desk: Desk, options: Namespace) -> None:
    if options.log:
        write_sheet(change_log(desk), options.log)
    if options.report:
        with atomic_write(options.report) as draft:
            draft.write_text(html_report(desk), encoding="utf-8")
