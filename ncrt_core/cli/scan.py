"""`ncrt scan`: judge every label, and store the result for the dashboard and for export."""

from argparse import Namespace
from collections.abc import Sequence
from functools import cache
from importlib.util import find_spec

import numpy as np

from ncrt_core.api.result import Result
from ncrt_core.cli.reading import session_from, session_notes, table_flags
from ncrt_core.cli.terminal import say, say_table, tell
from ncrt_core.errors import InputError
from ncrt_core.findings.finding import Finding
from ncrt_core.findings.headline import headline
from ncrt_core.io.cells import fold
from ncrt_core.io.sheets import write_sheet
from ncrt_core.io.sources import find_sources
from ncrt_core.methods.triage import STATUS_WORDS, Thresholds
from ncrt_core.pipeline.config import ScanConfig, ThresholdOverrides
from ncrt_core.pipeline.injection.recovery import measure_recovery
from ncrt_core.pipeline.overlap import how_to_settle
from ncrt_core.review.agreement import agreement
from ncrt_core.schema.labelling import require_labels
from ncrt_core.schema.options import TableOptions
from ncrt_core.schema.overview import size_words
from ncrt_core.session.export.provenance import skipped_note
from ncrt_core.session.export.writing import inputs_of, refuse_overwriting
from ncrt_core.session.overlap_answers import can_settle
from ncrt_core.session.session import Session, open_files
from ncrt_core.session.unapplied import other_decided_labels, require_clear_label, unapplied_notes
from ncrt_core.wording import counted, listed
from ncrt_core.workspace.options import recall_options
from ncrt_core.workspace.store import open_workspace

REPORT_SUFFIXES = {".csv", ".parquet", ".pq", ".xlsx"}
LEAST_SHOWN, FINDINGS_SHOWN = 3, 10  # weak ones fill the list up to the first


def run(args: Namespace) -> None:
    config = ScanConfig(args.method, args.seed, reference_rows=args.reference_rows)
    overrides = ThresholdOverrides(args.theta_h, args.theta_p, args.confidence)
    if args.scheduler:
        _run_on_cluster(args, config, overrides)
        return
    if args.out and not REPORT_SUFFIXES & {suffix.lower() for suffix in args.out.suffixes}:
        raise InputError(f"{args.out}: name the report .csv or .parquet.")
    example = _open_example(args) if args.like else None
    session = session_from(args, like_label=example and example.data.label)
    if not example and not session.has_labels_to_learn(with_decisions=args.with_decisions):
        require_labels(session.data)
    if args.out:
        inputs = inputs_of(session) + (inputs_of(example) if example else [])
        refuse_overwriting(session.workspace, [args.out], inputs)
    like = example.stored().dataset.id if example else None  # first: it is not the one used last
    tell_once = cache(tell)
    session = session.stored().run_scan(
        **vars(config),
        with_decisions=args.with_decisions,
        like=like,
        overrides=overrides,
        progress=lambda stage, _: tell_once(stage),
    )
    if args.out:
        write_sheet(Result.of(session).to_frame(), args.out)
    _summarise(session)
    for note in filter(None, (*session_notes(args, session), skipped_note(session))):
        tell(note)


def _open_example(args: Namespace) -> Session:
    """--label is the new table's. The old one takes it if it has none, or was reviewed by it."""
    workspace, label = open_workspace(args.workspace), args.label
    own = label and recall_options(workspace, find_sources(args.like)).label
    old = open_files(args.workspace, args.like, label=own or label)
    require_clear_label(old)
    if label and fold(label) in map(fold, other_decided_labels(workspace, old.dataset)):
        old = open_files(args.workspace, args.like, label=label)
    decided = counted(int((~old.decided.undecided).sum()), "decided row")
    held = f", holding out {listed(old.options.holdout)}" * bool(old.options.holdout)
    tell(f"Learning from {old.dataset.title}, with {decided}{held}")
    for note in unapplied_notes(workspace, old.dataset):
        tell(note)
    return old


def _run_on_cluster(args: Namespace, config: ScanConfig, overrides: ThresholdOverrides) -> None:
    for name in ("noise", "holdout", "like", "with_decisions"):
        if getattr(args, name):
            raise InputError(f"--{name.replace('_', '-')} cannot be used with --scheduler.")
    if not args.out:
        raise InputError("With --scheduler, name a folder for the report with --out.")
    if not find_spec("distributed"):
        raise InputError('--scheduler needs Dask. In the checkout, run: pip install ".[dask]"')
    from ncrt_core.pipeline.cluster import scan_on_cluster

    options = TableOptions().updated(**table_flags(args))
    summary = scan_on_cluster(
        *(args.scheduler, args.paths, args.out, options, config, overrides, tell),
        with_test_rows=args.holdout is not None,
    )
    size = counted(sum(summary.counts), "row")
    _say_settings(f"{args.paths[0]}: {size}", config, summary.thresholds)
    _say_counts(summary.counts)
    _say_findings(headline(summary.findings, summary.counts), summary.findings)
    if summary.overlap:
        say(summary.overlap)


def _say_settings(title: str, config: ScanConfig, limits: Thresholds) -> None:
    say(
        f"{title}, method {config.method}, "
        f"theta-h {limits.max_entropy:g}, theta-p {limits.min_support:g}, "
        f"confidence {100 * limits.min_confidence:g}%"
    )


def _say_counts(counts: list[int]) -> None:
    say_table(
        (word, count, f"{count / sum(counts):6.1%}")
        for word, count in zip(STATUS_WORDS, counts, strict=True)
        if count or word != "unlabelled"
    )


def _say_findings(in_short: str, findings: Sequence[Finding]) -> None:
    say(in_short)
    found = [(group, finding) for group, finding in enumerate(findings) if finding.rows]
    strong = sum(finding.is_strong for _, finding in found)
    shown = found[: min(max(strong, LEAST_SHOWN), FINDINGS_SHOWN)]
    for group, finding in shown:
        say(f"Group {group}, {finding.in_a_line}")
    if more := len(found) - len(shown):
        say(f"The dashboard and `ncrt check` list {more} more.")


def _summarise(session: Session) -> None:
    status, unlike, held_out = session.status, session.result.unlike, session.data.held_out
    title = f"{session.dataset.title}: {size_words(held_out)}"
    _say_settings(title, session.scan.settings.config, session.scan.thresholds)
    _say_counts(session.result.status_counts(status))
    if held_out.any():
        say("Held out, and never changed in bulk:")
        _say_counts(np.bincount(status[held_out], minlength=len(STATUS_WORDS)).tolist())
    if session.result.has_verdicts:
        _say_findings(session.headline, session.result.ranked_findings or ())
    if sides := agreement(session.result, session.scan.thresholds):
        say(sides.words)
        say_table((side, int(rows)) for side, rows in sides.counts.items() if rows)
    if overlap := session.result.overlap:
        say(overlap)
        if can_settle(session):
            say(how_to_settle("scan again with --with-decisions"))
    if unlike is not None:
        say(f"Unlike anything in the reviewed table: {counted(int(unlike.sum()), 'row')}.")
    if session.truth is not None:
        found = measure_recovery(session.result, session.truth, status)
        precision, recall = (
            "none" if np.isnan(share) else f"{share:.1%}"
            for share in (found.precision, found.recall)
        )
        say(
            f"Injected noise ({session.dataset.noise}): precision {precision}, recall {recall}; "
            f"wrong labels {found.wrong_before:,} before, {found.wrong_left:,} after accepting all."
        )
