"""`ncrt check`: fail a build on a strong finding that a baseline does not list."""

import json
from argparse import Namespace
from contextlib import suppress

from ncrt_core.api.inputs import load_table
from ncrt_core.api.result import Result
from ncrt_core.cli.reading import holdout_notes, table_flags
from ncrt_core.cli.terminal import say, tell
from ncrt_core.errors import InputError
from ncrt_core.findings.baseline import Listed, baseline_text, read_baseline
from ncrt_core.findings.catalogue import checks_not_run
from ncrt_core.io.atomic import write_whole
from ncrt_core.methods.triage import STATUS_WORDS, Status
from ncrt_core.pipeline.config import ScanConfig
from ncrt_core.pipeline.fitted_scan import FittedScan
from ncrt_core.schema.holdout import with_holdout
from ncrt_core.schema.labelling import label_table, require_labels
from ncrt_core.schema.options import TableOptions
from ncrt_core.schema.overview import size_words
from ncrt_core.session.export.writing import refuse_among_inputs
from ncrt_core.wording import counted

FAILED = 1
GROWN = 1.5  # times its rows in the baseline


def run(args: Namespace) -> int:
    listed = _listed(args)
    config, table = ScanConfig(args.method, args.seed), load_table(args.paths)
    options = with_holdout(table, TableOptions().updated(**table_flags(args)), args.holdout)
    for note in holdout_notes(args, options):
        tell(note)
    require_labels(data := label_table(table, options))
    result = Result.unstored(FittedScan(data, config).result, table.frame.index)
    findings = result.ranked_findings or ()
    if args.update_baseline:
        write_whole(args.baseline, baseline_text(findings))
        listed = read_baseline(args.baseline)
        tell(f"{args.baseline} now lists {counted(len(listed), 'finding')}.")
    new = [finding.id for finding in findings if finding.is_strong and finding.id not in listed]
    with suppress(BrokenPipeError):  # a reader that has had enough must not make it pass
        (_say_json if args.json else _say_lines)(result, listed, new)
    return FAILED if new else 0


def _listed(args: Namespace) -> dict[str, Listed]:
    """Read even when it is to be replaced, so that no other kind of file is."""
    if not args.baseline:
        if args.update_baseline:
            raise InputError("Name the file to update with --baseline.")
        return {}
    refuse_among_inputs([args.baseline], args.paths)
    if args.baseline.exists():
        return read_baseline(args.baseline)
    if not args.update_baseline:
        raise InputError(f"There is no baseline {args.baseline}. Make it with --update-baseline.")
    return {}


def _say_json(result: Result, listed: dict[str, Listed], new: list[str]) -> None:
    findings = result.findings.reset_index()
    findings = findings.assign(
        in_baseline=findings["id"].isin(listed), fails=findings["id"].isin(new)
    )
    report = {
        "passed": not new,
        "rows": len(result.given),
        "held_out": int(result.data.held_out.sum()),
        "label": result.data.label,
        "statuses": dict(zip(STATUS_WORDS, result.status_counts(result.status()), strict=True)),
        "headline": result.headline,
        "checks_not_run": checks_not_run(result.data),
        "findings": findings.to_dict("records"),
    }
    print(json.dumps(report, indent=2))


def _say_lines(result: Result, listed: dict[str, Listed], new: list[str]) -> None:
    findings = result.ranked_findings or ()
    data = result.data
    say(f'{data.table.name}: {size_words(data.held_out)}, labelled by "{data.label}".')
    say(result.headline)
    for finding in findings:
        mark = "FAIL" if finding.id in new else "known" if finding.id in listed else "weak"
        say(f"{mark:5} {finding.id}, {finding.in_a_line}")
        if (was := listed.get(finding.id)) and finding.rows > GROWN * was.rows:
            say(f"      It had {counted(was.rows, 'row')} when it was accepted.")
    if gone := len(listed.keys() - {finding.id for finding in findings}):
        say(f"No longer found: {counted(gone, 'finding')} of the baseline.")
    if not_run := checks_not_run(result.data):
        say(not_run)
    which = " that the baseline does not list" * bool(listed)
    if new:
        say(f"Failed: {counted(len(new), 'strong finding')}{which}.")
        say("Review them with `ncrt app`, or accept them with --baseline FILE --update-baseline.")
    else:
        say(f"Passed: no strong finding{which}.")
        counts = result.status_counts(result.status())
        if not any(f.is_strong for f in findings) and 2 * counts[Status.HARD] > sum(counts):
            say(
                "That says little: the columns do not bear out most labels. Check that the labels "
                "are on the right rows."
            )
