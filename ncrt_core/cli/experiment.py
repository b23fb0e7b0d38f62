"""`ncrt experiment`: inject label noise, and compare methods at correcting it."""

from argparse import Namespace
from dataclasses import fields, replace
from pathlib import Path

from ncrt_core.cli.reading import table_flags
from ncrt_core.cli.terminal import say, say_table, tell
from ncrt_core.errors import InputError
from ncrt_core.experiments import store
from ncrt_core.experiments.grid import Grid
from ncrt_core.experiments.naming import heading
from ncrt_core.experiments.outputs import outputs_of
from ncrt_core.experiments.presets import DEFAULT_PRESET, PRESETS
from ncrt_core.experiments.results import Results
from ncrt_core.experiments.settings_file import Settings, find_named, read_settings
from ncrt_core.experiments.tables import TESTED, all_sheets
from ncrt_core.io.sources import find_sources
from ncrt_core.session.default_options import default_options, options_for
from ncrt_core.session.export.writing import refuse_overwriting
from ncrt_core.session.opening import identify_dataset, open_demo
from ncrt_core.workspace.datasets import keep_bytes, save_dataset
from ncrt_core.workspace.options import recall_files, remember_options
from ncrt_core.workspace.store import Workspace, open_workspace


def run(args: Namespace) -> None:
    if args.settings:
        settings = read_settings(args.settings)
    else:
        preset = PRESETS[args.preset or DEFAULT_PRESET]
        settings = Settings(preset.runnable)
        for sentence in [] if args.methods else preset.left_out:
            tell(sentence)
    given = {f.name: value for f in fields(Grid) if (value := getattr(args, f.name)) is not None}
    settings = replace(settings, grid=replace(settings.grid, **given).checked())
    workspace = open_workspace(args.workspace)
    experiment = _plan(args, workspace, settings)
    if args.background:
        store.start_experiment(workspace, experiment, fresh=args.fresh)
        say("Started. To watch it, open this table in `ncrt app` and go to Experiments.")
        return
    if args.out:
        _check_folder(args.out, workspace, experiment, args.paths)
    store.save_experiment(workspace, experiment, fresh=args.fresh)

    from ncrt_core.experiments.runner import run_stored  # torch loads once the input is known good

    run_stored(workspace, experiment.id, lambda words, _: tell(words))
    _report(experiment, store.load_results(workspace, experiment), args.out)


def _plan(args: Namespace, workspace: Workspace, settings: Settings) -> store.Experiment:
    if args.paths and args.demo:
        raise InputError("Name a table or give --demo, but not both.")
    demo = args.demo or (settings.demo and not args.paths)
    if demo:
        sources = open_demo(workspace).sources(workspace)
    elif args.paths or not settings.files:
        sources = find_sources(args.paths)
    else:
        sources = find_named(workspace, settings, args.settings)
    if args.settings:  # the file, not what this workspace remembers, lies under the flags
        options = settings.reading.updated(**table_flags(args))
    else:
        options = options_for(workspace, sources, **table_flags(args))
    dataset = identify_dataset(workspace, sources, options)
    for source in sources:
        keep_bytes(workspace, source)
    # An experiment's options are its own, but new files need theirs, such as a test split.
    if len(recall_files(workspace, sources)) < len(sources):
        remember_options(workspace, sources, default_options(workspace, sources, dataset.label))
    dataset = save_dataset(workspace, dataset)
    return store.plan_experiment(workspace, dataset, options, settings.grid)


def _check_folder(
    folder: Path, workspace: Workspace, experiment: store.Experiment, named: list[Path]
) -> None:
    names = [output.name for output in outputs_of(experiment, Results(experiment.grid, {}))]
    inputs = [*experiment.dataset.origins, *named]
    refuse_overwriting(workspace, [folder / name for name in names], inputs)
    folder.mkdir(parents=True, exist_ok=True)


def _report(experiment: store.Experiment, results: Results, folder: Path | None) -> None:
    say(heading(experiment, results))
    for sheet in all_sheets(results, TESTED):
        say()
        say(sheet.title)
        say_table(sheet.lines)
    if folder:
        for output in outputs_of(experiment, results):
            output.write(folder / output.name)
        tell(f"Wrote the tables, curves and settings to {folder}.")
    for cell, error in results.failures.items():
        tell(f"Failed: {cell}. {error}")
    if results.failures:
        raise SystemExit(1)
