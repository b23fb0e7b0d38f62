"""The options that every script here takes, and the scoreboard that they name."""

import argparse
import sys
from importlib import import_module
from pathlib import Path
from types import ModuleType

ROOT = Path(__file__).resolve().parents[2]
DATASETS = ["nsl", "cic", "cic-corrected", "doh", "unsw"]


def options(description: str | None, noises: str) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--scoreboard", type=Path, default=ROOT.parent / "shared" / "scoreboard")
    parser.add_argument("--noises", nargs="+", default=noises.split())
    parser.add_argument("--seeds", nargs="+", type=int, default=[0])
    return parser


def scoreboard(folder: Path) -> ModuleType:
    sys.path.insert(0, str(folder))
    return import_module("score")
