"""`ncrt app`: the dashboard."""

import os
import runpy
import sys
from argparse import Namespace
from dataclasses import replace
from pathlib import Path

import ncrt_core
from ncrt_core.cli.reading import noise_from, table_flags
from ncrt_core.cli.terminal import tell
from ncrt_core.errors import InputError
from ncrt_core.io.sources import find_files
from ncrt_core.os_names import path_as_text
from ncrt_core.schema.label_choice import UnclearLabel
from ncrt_core.session.launch import Launch, is_loopback
from ncrt_core.session.session import open_files
from ncrt_core.workspace.store import Workspace, open_workspace

MAX_PORT = 65535


def _script() -> Path:
    """Inside the package in a wheel, and beside it in a checkout."""
    package = Path(ncrt_core.__file__).parent
    installed = package / "_app" / "app.py"
    return installed if installed.exists() else package.parent / "app.py"


def _launch(args: Namespace, workspace: Workspace) -> Launch:
    named = tuple(path_as_text(path.resolve()) for path in args.paths)
    launch, noise = Launch(path_as_text(workspace.folder), named), noise_from(args)
    if not args.paths:
        return launch
    find_files(args.paths)  # a path that leads to no table is a mistake, in a folder or not
    try:
        session = open_files(args.workspace, args.paths, noise, **table_flags(args))
        return replace(launch, dataset=session.stored().dataset.id)
    except UnclearLabel:
        return launch  # the Data page asks
    except InputError as error:
        if not any(path.is_dir() for path in args.paths):
            raise
        tell(f"These files do not open as one table, so pick among them on the Data page. {error}")
        return replace(launch, not_one_table=True)


def run(args: Namespace) -> None:
    if args.port is not None and not 0 < args.port <= MAX_PORT:
        raise InputError(f"A port runs from 1 to {MAX_PORT}, not {args.port}.")
    workspace = open_workspace(args.workspace)
    os.environ.update(_launch(args, workspace).as_environment())
    try:
        Path.home()
    except RuntimeError:  # an account with no passwd entry; Streamlit needs a home
        os.environ["HOME"] = str(workspace.folder)
    headless = args.no_browser or not is_loopback(args.host)
    sys.argv = ["streamlit", "run", str(_script()), f"--server.address={args.host}"]
    sys.argv += ["--browser.gatherUsageStats=false", f"--server.headless={headless}"]
    sys.argv += [f"--server.port={args.port}"] * (args.port is not None)
    runpy.run_module("streamlit", run_name="__main__")
