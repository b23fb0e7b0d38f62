"""Time each feature through each way in, beside what a user would run instead.

python -m benchmarks.speed [--rows 10000 100000] [--parts python cli map browser]
"""

import argparse
import sys
import tempfile
from pathlib import Path

from benchmarks.speed import browser, cli, core
from benchmarks.speed.workload import SHARED, jittered_flows, make_workload, real_flows

PARTS = {
    "python": core.time_python,
    "files": core.time_files,
    "cli": cli.time_cli,
    "like": cli.time_like,
    "cluster": cli.time_cluster,
    "map": core.time_map,
    "browser": browser.time_browser,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", nargs="+", type=int, default=[10_000, 100_000])
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=list(PARTS))
    parser.add_argument("--netflow", action="store_true", help="real rows, not jittered ones")
    parser.add_argument("--no-peers", action="store_true", help="they are slow on large tables")
    parser.add_argument("--shared", type=Path, default=SHARED, help="holds data/ and scoreboard/")
    options = parser.parse_args()
    sys.path.append(str(options.shared / "scoreboard"))
    print("| Rows | What | ncrt (s) | Peer | Peer (s) | Times faster | Note |\n" + "|---" * 7 + "|")
    for rows in options.rows:
        with tempfile.TemporaryDirectory() as folder:
            draw = real_flows if options.netflow else jittered_flows
            flows = draw(options.shared, rows)
            workload = make_workload(flows, options.shared, Path(folder), not options.no_peers)
            del flows
            for part in options.parts:
                for timing in PARTS[part](workload):
                    print(f"| {len(workload.frame):,} | {timing.line()}", flush=True)


if __name__ == "__main__":
    main()
