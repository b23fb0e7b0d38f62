"""`ncrt scan`: judge every label, and store the result for the dashboard and for export."""

from argparse import Namespace
from dataclasses import replace
from functools import cache
from importlib.util import find_spec

import numpy as np

from ncrt_core.cli.reading import choices_from, noise_from
from ncrt_core.cli.terminal import say, say_table, tell
from ncrt_core.errors import InputError
from ncrt_core.methods.triage import Thresholds
from ncrt_core.pipeline.metrics import measure_recovery
from ncrt_core.pipeline.recipe import Recipe
from ncrt_core.pipeline.report import STATUS_WORDS, ScanResult, adjust_thresholds, check_thresholds
from ncrt_core.review.cells import counted
from ncrt_core.tables import Choices, Source, find_sources, write_sheet
from ncrt_core.workspace.choices import recall_choices
from ncrt_core.workspace.datasets import Dataset
from ncrt_core.workspace.desk import Desk, open_desk
from ncrt_core.workspace.exporting import refuse_overwriting, stranded_files
from ncrt_core.workspace.opening import current_choices, open_dataset
from ncrt_core.workspace.scanner import scan_dataset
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
        refuse_overwriting(workspace, [options.out], [s.path for s in (*sources, *old_sources)])
        if not REPORT_SUFFIXES & {suffix.lower() for suffix in options.out.suffixes}:
            raise InputError(f"{options.out}: name the report .csv or .parquet.")
    choices = choices_from(options, workspace, sources)
    like = _open_example(workspace, old_sources, options.label) if old_sources else None
    choices = replace(choices, like_label=like.label) if like else choices
    dataset = open_dataset(workspace, sources, choices, noise)
    choices = current_choices(workspace, dataset)
    settings = ScanSettings(recipe, choices, options.with_decisions, like.id if like else None)
    tell_once = cache(tell)
    scan = scan_dataset(workspace, dataset, settings, lambda stage, _: tell_once(stage))
    set_thresholds(workspace, scan.id, adjust_thresholds(scan.thresholds, *overrides))
    desk = open_desk(workspace, dataset)
    if options.out:
        result = ScanResult(desk.data, desk.findings, desk.scan.thresholds)
        write_sheet(result.to_frame(), options.out)
    _summarise(desk)


def _open_example(workspace: Workspace, sources: tuple[Source, ...], label: str | None) -> Dataset:
    choices = recall_choices(workspace, sources)
    old = open_desk(
        workspace, open_dataset(workspace, sources, replace(choices, label=choices.label or label))
    )
    decided = counted(int((~old.decided.undecided).sum()), "decided row")
    tell(f"Learning from {old.dataset.title}, with {decided}")
    for name in stranded_files(old):
        tell(f"{name} has changed since it was reviewed, so those decisions are not used.")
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
        options.scheduler, options.paths, options.out, choices, recipe, overrides, tell
    )
    _say_counts(str(options.paths[0]), recipe, summary.thresholds, summary.counts)


def _say_counts(title: str, recipe: Recipe, limits: Thresholds, counts: list[int]) -> None:
    say(
        f"{title}: {sum(counts):,} rows, method {recipe.method}, "
        f"theta-h {limits.max_entropy:g}, theta-p {limits.min_support:g}, "
        f"confidence {100 * limits.min_confidence:g}%"
    )
    say_table(
        (word, count, f"{count / sum(counts):6.1%}")
        for word, count in zip(STATUS_WORDS, counts, strict=True)
        if count or word != "unlabelled"
    )


def _summarise(desk: Desk) -> None:
    status, unlike = desk.status, desk.findings.unlike
    counts = np.bincount(status, minlength=len(STATUS_WORDS)).tolist()
    _say_counts(desk.dataset.title, desk.scan.settings.recipe, desk.scan.thresholds, counts)
    if unlike is not None:
        say(f"Unlike anything in the reviewed table: {counted(int(unlike.sum()), 'row')}.")
    if desk.errors:
        found = measure_recovery(desk.errors, status)
        precision, recall = (
            "none" if share is None else f"{share:.1%}" for share in (found.precision, found.recall)
        )
        say(
            f"Injected noise ({desk.dataset.noise}): precision {precision}, recall {recall}; "
            f"wrong labels {found.wrong_before:,} before, {found.wrong_left:,} after accepting all."
        )
