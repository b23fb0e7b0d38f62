"""`ncrt export`: the table with the decisions applied."""

import re
from argparse import Namespace
from collections.abc import Sequence

from ncrt_core.cli.reading import session_from, session_notes
from ncrt_core.cli.terminal import say, say_table, tell
from ncrt_core.errors import InputError
from ncrt_core.io.atomic import write_whole
from ncrt_core.io.export.outputs import ExportOptions
from ncrt_core.io.names import in_quotes
from ncrt_core.io.sheets import write_sheet
from ncrt_core.review.rule_files import parse_rules
from ncrt_core.review.rules import OWN_LABEL, Rule, matches_by_class
from ncrt_core.schema.edits.relabelling import suggests_merge
from ncrt_core.schema.edits.second_labels import open_questions
from ncrt_core.session.bulk_actions import Batch, accept_noisy, accept_unlabelled, fillable
from ncrt_core.session.export.change_log import change_log
from ncrt_core.session.export.checksums import checksums
from ncrt_core.session.export.plan import ExportPlan, Extras, plan_export
from ncrt_core.session.export.provenance import origins, remarks
from ncrt_core.session.export.writing import check_export, check_records, record_and_export
from ncrt_core.session.rulebook import rule_action
from ncrt_core.wording import counted


def run(args: Namespace) -> None:
    if not args.out and not args.dry_run:
        raise InputError("Say where to write the table with --out, or ask for a --dry-run.")
    rules = parse_rules(args.rules.read_bytes(), args.rules.name) if args.rules else ()
    layout, session = _layout(args), session_from(args)
    extras = Extras.also_leaving(tuple(args.leave_out or ()), args.annotate)
    tables = check_export(session, args.out, layout, args.rules)
    check_records(session, tables, log=args.log, report=args.report, rules=args.rules)

    actions = [(rule.name, rule_action(rule)) for rule in rules]
    actions += [("--accept-all", accept_noisy())] * args.accept_all
    actions += [("--accept-unlabelled", accept_unlabelled())] * args.accept_unlabelled
    batch = session.plan(*(action for _, action in actions))
    plan = plan_export(batch.supposed, layout, extras)
    if not args.dry_run:
        expected = plan.session.decided
        batch, plan, tables = record_and_export(batch, plan, args.out)
        if not plan.session.decided.same_as(expected):
            tell("Rows were decided meanwhile. Those decisions stand, and the export has them.")
        if args.log:
            write_sheet(change_log(plan.session), args.log)
        if args.report:
            from ncrt_core.session.report.html_report import html_report  # slow to load

            write_whole(args.report, html_report(plan, checksums(tables, args.out)).encode())
    for note in session_notes(args, session):
        tell(note)
    _describe(batch, rules, [name for name, _ in actions])
    if args.accept_all and not args.accept_unlabelled:
        left = fillable(session) & plan.session.decided.undecided & ~session.data.held_out
        if left.any():
            rows = counted(int(left.sum()), "unlabelled row")
            tell(f"{rows} could take a label with --accept-unlabelled.")
    _summarise(plan, args)


def _describe(batch: Batch, rules: Sequence[Rule], names: list[str]) -> None:
    for rule, step in zip(rules, batch.steps, strict=False):
        does = f"{'drops' if rule.drop else 'relabels'} {counted(step.plan.rows, 'row')}"
        say(f'Rule "{rule.name}" {does}. Its filter matches:')
        matches = matches_by_class(batch.session.data, step.before, rule)
        say_table((name, count, "of", size) for name, count, size, _ in matches.to_numpy().tolist())
        if not matches["replaced"].any():
            labels = "as an attack" if rule.any_attack else in_quotes(rule.labels)
            marked = ", or it is marked already" * (OWN_LABEL in (rule.new or ""))
            tell(f"{rule.name}: no matching row is labelled {labels}{marked}.")
    for name, step in zip(names, batch.steps, strict=True):
        for caution in step.plan.cautions:
            tell(f"{name}: {caution}")


def _layout(args: Namespace) -> ExportOptions:
    answers = {}
    for text in args.second_label:
        if not (parts := re.fullmatch(r"(.+?):(.+)=(.*)", text)):
            raise InputError(f'--second-label is written COLUMN:CLASS=VALUE, not "{text}".')
        answers[parts[1], parts[2]] = parts[3]
    return ExportOptions(args.format, args.merge, args.distinct, args.drop_twins, answers)


def _summarise(plan: ExportPlan, args: Namespace) -> None:
    source = plan.session.without_noise
    questions = open_questions(source, plan.relabelled, plan.layout) if args.dry_run else []
    rows, labels = counted(plan.rows, "row"), counted(int(plan.changed.sum()), "label")
    if args.dry_run:
        say(f"Dry run: {labels} would change, in an export of {rows}.")
    else:
        say(f"Wrote {rows} to {args.out}; decisions changed {labels}.")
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
