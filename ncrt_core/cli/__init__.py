"""The `ncrt` command. Results go to standard output, and progress to standard error."""

import sys
from collections.abc import Sequence
from pkgutil import resolve_name

from ncrt_core.cli.parser import build_parser, parse
from ncrt_core.errors import EXPECTED_ERRORS, explain


def main(argv: Sequence[str] | None = None) -> int:
    words = list(sys.argv[1:] if argv is None else argv)
    if not words or (words[0].startswith("-") and words[0] not in ("-h", "--help", "--version")):
        words.insert(0, "app")
    args = parse(build_parser(), words)
    try:
        # By name, so that a command loads only the libraries that it needs.
        return resolve_name(f"ncrt_core.cli.{args.command}:run")(args) or 0
    except BrokenPipeError:
        sys.stdout = None  # whoever was reading has had enough
    except EXPECTED_ERRORS as error:
        from ncrt_core.cli.terminal import tell

        tell(f"ncrt: {explain(error, command_line=True)}")
        return 2
    except KeyboardInterrupt:
        return 130
    return 0
