"""The command line's grammar. Nothing here imports a heavy library."""

import os
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from importlib.metadata import version
from pathlib import Path
from typing import NoReturn

from ncrt_core.experiments.catalogue import COMPARED_METHODS
from ncrt_core.experiments.presets import DEFAULT_PRESET, PRESETS
from ncrt_core.methods.catalogue import DEFAULT_METHOD, METHODS, REFERENCE_ROWS


class _Parser(ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{self.prog}: {message}. See {self.prog} --help.\n")


def _file(text: str) -> Path:
    if text.endswith((os.sep, "/")):
        raise ArgumentTypeError(f"{text} names a folder, and a file is needed")
    return Path(text)


def _field(text: str) -> tuple[str, str]:
    meaning, equals, column = text.partition("=")
    if not equals:
        raise ArgumentTypeError(f'write it MEANING=COLUMN, as in payload_out=sent, not "{text}"')
    return meaning, column.strip()


def _reading(
    command: ArgumentParser,
    *,
    paths: str = "+",
    path_type: type = Path,
    title: str = "reading the files (remembered for next time)",
    workspace: str = "default: your own data folder",
) -> None:
    add = command.add_argument_group(title).add_argument
    command.add_argument(
        "paths", nargs=paths, type=path_type, metavar="PATH", help="file or folder"
    )
    command.add_argument("--workspace", type=Path, metavar="DIR", help=workspace)
    add("--label", metavar="COL", help="the label column")
    add("--ignore", action="append", default=[], metavar="COL", help="make it context; repeatable")
    add("--use", action="append", default=[], metavar="COL", help="make it a feature; repeatable")
    add(
        "--holdout",
        action="append",
        metavar="FILE|COL=VALUE",
        help="a test split: scored, but never learned from or changed in bulk; repeatable; "
        "default: what names call test",
    )
    add(
        "--no-holdout",
        dest="holdout",
        action="store_const",
        const=[],
        help="hold nothing out, even where names say train and test",
    )
    add(
        "--grouping",
        choices=("detailed", "family", "binary"),
        help="judge labels as they are, by attack family, or as attack against benign",
    )
    add(
        "--benign",
        action="append",
        metavar="CLASS",
        help="a class of harmless traffic; repeatable; default: guessed from the classes' names",
    )
    add(
        "--field",
        action="append",
        default=[],
        type=_field,
        metavar="MEANING=COL",
        help="say which column is a flow field, as in payload_out=sent or duration=dur:ms; "
        "with no column, that none is; repeatable. `ncrt inspect` lists the meanings",
    )
    add(
        "--opinion",
        action="append",
        metavar="COL",
        help="someone else's verdicts or scores, such as a model's or an IDS's, and never a "
        'feature; repeat it for a probability of each class; "" for none',
    )


def _injecting(command: ArgumentParser) -> None:
    command.add_argument(
        "--noise",
        metavar="KIND-PERCENT",
        help="inject noise first, as in uniform-20 or missed+block-30",
    )
    command.add_argument("--seed", type=int, default=0, metavar="N", help="default: 0")


def _app(command: ArgumentParser) -> None:
    _reading(command, paths="*")
    _injecting(command)
    command.add_argument("--port", type=int, metavar="N", help="default: 8501, or the next free")
    command.add_argument(
        "--host",
        default="127.0.0.1",
        metavar="ADDRESS",
        help="listen here; anywhere but this machine needs sign-in (docs/team.md)",
    )
    command.add_argument("--no-browser", action="store_true", help="do not open a browser")


def _inspect(command: ArgumentParser) -> None:
    _reading(command)
    command.add_argument("--json", action="store_true", help="for programs")


def _scan(command: ArgumentParser) -> None:
    _reading(command)
    _injecting(command)
    add = command.add_argument
    add("--method", choices=METHODS, default=DEFAULT_METHOD, help="default: %(default)s")
    add("--theta-h", type=float, metavar="X", help="most neighbour disagreement in a noisy row")
    add("--theta-p", type=float, metavar="X", help="least support for a clean row's label")
    add("--confidence", type=float, metavar="PERCENT", help="least confidence in a correction")
    add("--with-decisions", action="store_true", help="treat decided rows as certain")
    add(
        "--like",
        action="append",
        type=Path,
        metavar="OLD",
        help="judge by this reviewed file or folder and its decisions; repeatable",
    )
    add(
        "--reference-rows",
        type=int,
        default=REFERENCE_ROWS,
        metavar="N",
        help="of a larger table, fit on a sample of this size; default: %(default)s",
    )
    add("--scheduler", metavar="ADDRESS", help="scan Parquet files on this Dask cluster")
    add(
        "--out",
        type=Path,
        metavar="REPORT",
        help="write the report, as .csv or .parquet; with --scheduler, a new folder",
    )


def _check(command: ArgumentParser) -> None:
    _reading(
        command, title="reading the files", workspace="not used: a check depends on no workspace"
    )
    command.epilog = "It exits with 1 if it fails, with 0 if not, and with 2 for bad input."
    add = command.add_argument
    add("--json", action="store_true", help="for programs")
    add("--baseline", type=_file, metavar="FILE", help="findings that do not make it fail")
    add("--update-baseline", action="store_true", help="write the present findings to that file")
    add("--method", choices=METHODS, default=DEFAULT_METHOD, help="default: %(default)s")
    add("--seed", type=int, default=0, metavar="N", help="default: 0")


def _export(command: ArgumentParser) -> None:
    _reading(command)
    _injecting(command)
    add = command.add_argument
    # As text, since a Path forgets the slash that makes it a folder.
    add("--out", metavar="DEST", help="a file for one source; a folder for several, or as DEST/")
    add(
        "--accept-all",
        action="store_true",
        help="first accept the undecided noisy rows, in place of an earlier --accept-all",
    )
    add(
        "--accept-unlabelled",
        action="store_true",
        help="first give unlabelled rows their proposals, where confident",
    )
    add(
        "--rules",
        type=Path,
        metavar="FILE",
        help="first apply these rules, in place of their earlier runs",
    )
    add("--dry-run", action="store_true", help="say what would change; record and write nothing")
    add("--log", type=_file, metavar="FILE", help="also write the change log")
    add("--report", type=_file, metavar="FILE", help="also write the HTML report")
    add("--format", choices=("csv", "parquet", "xlsx"), help="default: each source's own")
    add("--merge", action="store_true", help="write one file for all the sources")
    add("--distinct", action="store_true", help="keep one of each set of identical rows")
    add("--drop-twins", action="store_true", help="leave out training rows with a held-out twin")
    add("--annotate", action="store_true", help="add original label, status, confidence, decision")
    add(
        "--leave-out",
        action="append",
        choices=("unsure", "suspect", "none"),
        help="also leave out these rows; repeatable; none keeps even dropped ones",
    )
    add(
        "--second-label",
        action="append",
        default=[],
        metavar="COLUMN:CLASS=VALUE",
        help="what a second label column holds in rows that change to CLASS; repeatable",
    )


def _history(command: ArgumentParser) -> None:
    _reading(command, title="reading the files")
    _injecting(command)


def _undo(command: ArgumentParser) -> None:
    # As text, so that the number 3 can be told from the folder ./3.
    _reading(command, path_type=str, title="reading the files")
    _injecting(command)
    command.usage = "%(prog)s [options] PATH [PATH ...] [NUMBER]"
    command.epilog = "NUMBER is one that `ncrt history` shows; by default the last action's."


def _experiment(command: ArgumentParser) -> None:
    _reading(command, paths="*", title="reading the files")
    add = command.add_argument
    add("--demo", action="store_true", help="use the demo table")
    start = command.add_mutually_exclusive_group().add_argument
    start("--preset", choices=PRESETS, help=f"the grid to start from; default: {DEFAULT_PRESET}")
    start("--settings", type=Path, metavar="FILE", help="rerun an experiment's settings.toml")
    end = command.add_mutually_exclusive_group().add_argument
    end("--out", type=Path, metavar="DIR", help="write the tables, curves and settings here")
    end("--background", action="store_true", help="return at once; the Experiments page shows it")
    add("--fresh", action="store_true", help="run stored cells again, instead of resuming")
    add = command.add_argument_group("changing the grid").add_argument
    kinds = "uniform, missed, swap, boundary, ramp, block, or a mixture such as uniform+block"
    add("--noises", nargs="+", metavar="KIND", help=kinds)
    add("--rates", nargs="+", type=float, metavar="PERCENT", help="from 0 to 90")
    add("--methods", nargs="+", metavar="M", help=", ".join(COMPARED_METHODS))
    add("--seeds", type=int, metavar="N", help="how many runs of each cell")
    add("--train-rows", type=int, metavar="N", help="default: 10,000, or half of a smaller table")


def build_parser() -> ArgumentParser:
    parser = _Parser(prog="ncrt", description="Find and correct wrong labels in traffic tables.")
    parser.add_argument("--version", action="version", version=f"ncrt {version('ncrt')}")
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")
    for name, summary, add_options in (
        ("app", "open the dashboard (also plain `ncrt`)", _app),
        ("inspect", "show how the files will be read", _inspect),
        ("scan", "judge every label", _scan),
        ("check", "fail if there is a strong finding that a baseline does not list", _check),
        ("export", "write the table with your decisions applied", _export),
        ("history", "list the actions so far, numbered", _history),
        ("undo", "take one action back", _undo),
        ("experiment", "inject label noise, and compare methods", _experiment),
    ):
        add_options(commands.add_parser(name, help=summary, description=summary))
    return parser


def parse(parser: ArgumentParser, words: list[str]) -> Namespace:
    args, rest = parser.parse_known_args(words)
    if args.command == "undo":  # argparse cannot take a word after a list of any length
        paths, numbered = args.paths, rest or args.paths
        has_number = len(paths + rest) > 1 and numbered[-1].isdecimal()
        args.number = int(numbered.pop()) if has_number else None
        args.paths = [Path(path) for path in paths]
    if rest:
        parser.error(f"unrecognized arguments: {' '.join(rest)}")
    return args
