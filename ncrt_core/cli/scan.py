"""`ncrt scan`: judge every label, and store the result for the dashboard and for export."""

from argparse import Namespace
from functools import cache

import numpy as np

from ncrt_core.cli.reading import choices_from, noise_from
from ncrt_core.cli.terminal import say, say_table, tell
from ncrt_core.errors import InputError
from ncrt_core.pipeline.metrics import measure_recovery
from ncrt_core.pipeline.report import STATUS_WORDS, ScanResult, adjust_thresholds, check_thresholds
from ncrt_core.pipeline.scanning import Recipe
from ncrt_core.tables import find_sources, write_sheet
from ncrt_core.workspace.desk import Desk, open_desk
from ncrt_core.workspace.exporting import refuse_overwriting
from ncrt_core.workspace.opening import current_choices, open_dataset
from ncrt_core.workspace.scans import ScanSettings, scan_dataset, set_thresholds
from ncrt_core.workspace.store import open_workspace

REPORT_SUFFIXES = {".csv", ".parquet", ".pq", ".xlsx"}


def run(options: Namespace) -> None:
    recipe, noise = Recipe(options.method, options.seed), noise_from(options)
    overrides = options.theta_h, options.theta_p, options.confidence
    check_thresholds(*overrides)
    sources = find_sources(options.paths)
    workspace = open_workspace(options.workspace)
    if options.out:
        refuse_overwriting(workspace, [options.out], [source.path for source in sources])
        if not REPORT_SUFFIXES & {suffix.lower() for suffix in options.out.suffixes}:
            raise InputError(f"{options.out}: name the report .csv or .parquet.")
    dataset = open_dataset(workspace, sources, choices_from(options, workspace, sources), noise)
    settings = ScanSettings(recipe, current_choices(workspace, dataset), options.with_decisions)
    tell_once = cache(tell)
    scan = scan_dataset(workspace, dataset, settings, lambda stage, _: tell_once(stage))
    set_thresholds(workspace, scan.id, adjust_thresholds(scan.thresholds, *overrides))
    desk = open_desk(workspace, dataset)
    if options.out:
        result = ScanResult(desk.data, desk.findings, desk.scan.thresholds)
        write_sheet(result.to_frame(), options.out)
    _summarise(desk)


def _summarise(desk: Desk) -> None:
    status, limits = desk.status, desk.scan.thresholds
    say(
        f"{desk.dataset.title}: {len(status):,} rows, method {desk.scan.settings.recipe.method}, "
        f"theta-h {limits.max_entropy:g}, theta-p {limits.min_support:g}, "
        f"confidence {100 * limits.min_confidence:g}%"
    )
    counts = np.bincount(status, minlength=len(STATUS_WORDS)).tolist()
    say_table(
        (word, count, f"{count / len(status):6.1%}")
        for word, count in zip(STATUS_WORDS, counts, strict=True)
        if count or word != "unlabelled"
    )
    if desk.errors:
        found = measure_recovery(desk.errors, status)
        precision, recall = (
            "none" if share is None else f"{share:.1%}" for share in (found.precision, found.recall)
        )
        say(
            f"Injected noise ({desk.dataset.noise}): precision {precision}, recall {recall}; "
            f"wrong labels {found.wrong_before:,} before, {found.wrong_left:,} after accepting all."
        )
