"""`ncrt scan`: judge every label, and store the result for the dashboard and for export."""

from argparse import Namespace
from dataclasses import replace
from functools import cache
from importlib.util import find_spec
from pathlib import Path

import numpy as np

from ncrt_core.cli.reading import choices_from, holdout_notes, noise_from
from ncrt_core.cli.terminal import say, say_table, tell
from ncrt_core.errors import InputError
from ncrt_core.io.cells import fold
from ncrt_core.io.sheets import write_sheet
from ncrt_core.io.sources import find_sources
from ncrt_core.io.table import Source
from ncrt_core.methods.triage import Thresholds
from ncrt_core.pipeline.config import Recipe
from ncrt_core.pipeline.injection.recovery import Errors, measure_recovery
from ncrt_core.pipeline.overlap import how_to_settle
from ncrt_core.pipeline.report import STATUS_WORDS, ScanResult, adjust_thresholds, check_thresholds
from ncrt_core.schema.options import Choices
from ncrt_core.schema.overview import size_words
from ncrt_core.session.default_options import usual_choices
from ncrt_core.session.export.provenance import spared_note
from ncrt_core.session.export.writing import protected_files, refuse_overwriting
from ncrt_core.session.opening import identify_dataset, open_dataset
from ncrt_core.session.overlap_answers import can_settle
from ncrt_core.session.scanner import scan_dataset
from ncrt_core.session.session import Desk, open_desk
from ncrt_core.session.unapplied import require_clear_label, stranded_labels, stranded_notes
from ncrt_core.wording import counted, listed
from ncrt_core.workspace.datasets import Dataset
from ncrt_core.workspace.options import recall_choices
from ncrt_core.workspace.scans import ScanSettings, set_thresholds
from ncrt_core.workspace.store import Workspace, open_workspace

REPORT_SUFFIXES = {".csv", ".parquet", ".pq", ".xlsx"}


def run(options: Namespace) -> None:
    recipe = Recipe(options.method, options.seed, reference_rows=options.reference_rows)
    overrides = options.theta_h, options.theta_p, options.confidence
    check_thresholds(*overrides)
    if options.scheduler:
        _run_on_cluster(options, recipe)
        return
    noise, sources = noise_from(options), find_sources(options.paths)
    old_sources = find_sources(options.like) if options.like else ()
    workspace = open_workspace(options.workspace)
    if options.out:
        inputs = [*options.paths, *(options.like or ()), *(s.path for s in sources + old_sources)]
        refuse_overwriting(workspace, [options.out], inputs)
        if not REPORT_SUFFIXES & {suffix.lower() for suffix in options.out.suffixes}:
            raise InputError(f"{options.out}: name the report .csv or .parquet.")
    choices = choices_from(options, workspace, sources)
    like = _open_example(workspace, old_sources, options.label) if old_sources else None
    choices = replace(choices, like_label=like.label) if like else choices
    if options.out:  # what its earlier scans learnt from is known only once the table is read
        known = identify_dataset(workspace, sources, choices, noise)
        refuse_overwriting(workspace, [options.out], protected_files(workspace, known))
    dataset = open_dataset(workspace, sources, choices, noise)
    # From here on nothing is recalled, since a scan beside this one may store other options.
    choices = replace(choices, label=dataset.label)
    settings = ScanSettings(recipe, choices, options.with_decisions, like.id if like else None)
    tell_once = cache(tell)
    scan = scan_dataset(workspace, dataset, settings, lambda stage, _: tell_once(stage))
    scan = replace(scan, thresholds=adjust_thresholds(scan.thresholds, *overrides))
    set_thresholds(workspace, scan.id, scan.thresholds)
    desk = replace(open_desk(workspace, dataset, choices=choices), latest_scan=scan)
    if options.out:
        _write_report(desk, sources, options.out)
    _summarise(desk)
    notes = *holdout_notes(options, choices), spared_note(desk), *stranded_notes(workspace, dataset)
    for note in filter(None, notes):
        tell(note)


def _write_report(desk: Desk, sources: tuple[Source, ...], path: Path) -> None:
    """In the order in which the files were named, which need not be the dataset's."""
    report = ScanResult(desk.data, desk.findings, desk.scan.thresholds).to_frame()
    in_order = report.take(desk.data.table.rows_in_order(sources)).reset_index(drop=True)
    write_sheet(in_order.assign(row=np.arange(len(report))), path)


def _open_example(workspace: Workspace, sources: tuple[Source, ...], label: str | None) -> Dataset:
    """`label` is the new table's. The old one takes it if it has none, or was reviewed by it."""
    choices = usual_choices(workspace, sources, recall_choices(workspace, sources).label or label)
    last = identify_dataset(workspace, sources, choices)
    if label is None:
        require_clear_label(workspace, last)
    elif fold(label) in map(fold, stranded_labels(workspace, last)):
        choices = usual_choices(workspace, sources, label)
    old = open_desk(workspace, open_dataset(workspace, sources, choices))
    decided = counted(int((~old.decided.undecided).sum()), "decided row")
    held = f", holding out {listed(choices.holdout)}" * bool(choices.holdout)
    tell(f"Learning from {old.dataset.title}, with {decided}{held}")
    for note in stranded_notes(workspace, old.dataset):
        tell(note)
    return old.dataset


def _run_on_cluster(options: Namespace, recipe: Recipe) -> None:
    for name in ("noise", "holdout", "like", "with_decisions"):
        if getattr(options, name):
            raise InputError(f"--{name.replace('_', '-')} cannot be used with --scheduler.")
    if not options.out:
        raise InputError("With --scheduler, name a folder for the report with --out.")
    if not find_spec("distributed"):
        raise InputError('--scheduler needs Dask. In the checkout, run: pip install ".[dask]"')
    from ncrt_core.pipeline.cluster import scan_on_cluster

    roles = tuple(options.ignore), tuple(options.use)
    choices = Choices(options.label, *roles, (), options.grouping or "detailed", options.benign)
    overrides = options.theta_h, options.theta_p, options.confidence
    summary = scan_on_cluster(
        *(options.scheduler, options.paths, options.out, choices, recipe, overrides, tell),
        with_test_rows=options.holdout is not None,
    )
    size = counted(sum(summary.counts), "row")
    _say_settings(f"{options.paths[0]}: {size}", recipe, summary.thresholds)
    _say_counts(summary.counts)
    if summary.overlap:
        say(summary.overlap)


def _say_settings(title: str, recipe: Recipe, limits: Thresholds) -> None:
    say(
        f"{title}, method {recipe.method}, "
        f"theta-h {limits.max_entropy:g}, theta-p {limits.min_support:g}, "
        f"confidence {100 * limits.min_confidence:g}%"
    )


def _say_counts(counts: list[int]) -> None:
    say_table(
        (word, count, f"{count / sum(counts):6.1%}")
        for word, count in zip(STATUS_WORDS, counts, strict=True)
        if count or word != "unlabelled"
    )


def _summarise(desk: Desk) -> None:
    status, unlike, held_out = desk.status, desk.findings.unlike, desk.data.held_out
    title = f"{desk.dataset.title}: {size_words(held_out)}"
    _say_settings(title, desk.scan.settings.recipe, desk.scan.thresholds)
    _say_counts(np.bincount(status[~held_out], minlength=len(STATUS_WORDS)).tolist())
    if held_out.any():
        say("Held out, and never changed in bulk:")
        _say_counts(np.bincount(status[held_out], minlength=len(STATUS_WORDS)).tolist())
    if overlap := ScanResult(desk.data, desk.findings, desk.scan.thresholds).overlap:
        say(overlap)
        if can_settle(desk):
            say(how_to_settle("scan again with --with-decisions"))
    if unlike is not None:
        say(f"Unlike anything in the reviewed table: {counted(int(unlike.sum()), 'row')}.")
    if desk.errors:
        training = Errors(desk.errors.wrong[~held_out], desk.errors.proposal_wrong[~held_out])
        found = measure_recovery(training, status[~held_out])
        precision, recall = (
            "none" if share is None else f"{share:.1%}" for share in (found.precision, found.recall)
        )
        say(
            f"Injected noise ({desk.dataset.noise}): precision {precision}, recall {recall}; "
            f"wrong labels {found.wrong_before:,} before, {found.wrong_left:,} after accepting all."
        )
