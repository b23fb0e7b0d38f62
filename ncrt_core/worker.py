"""The process that does one job: `python -m ncrt_core.worker WORKSPACE JOB`."""

import sys
import time
from pathlib import Path

import msgspec

from ncrt_core.errors import EXPECTED_ERRORS, InputError, explain
from ncrt_core.methods.base import Progress
from ncrt_core.session.session import open_session
from ncrt_core.workspace.datasets import find_dataset
from ncrt_core.workspace.jobs import DONE, FAILED, Job, end_job
from ncrt_core.workspace.maps import draw_umap
from ncrt_core.workspace.scans import ScanSettings
from ncrt_core.workspace.store import Workspace, open_workspace

REPORT_EVERY = 0.3  # seconds


def _scan(workspace: Workspace, job: Job, progress: Progress) -> None:
    dataset = find_dataset(workspace, job.subject)
    if dataset is None:
        raise InputError("The dataset has been deleted.")
    settings = msgspec.json.decode(job.settings, type=ScanSettings)
    progress("Reading the table", 0.0)
    open_session(workspace, dataset, options=settings.options).run_scan(
        **vars(settings.config),
        with_decisions=settings.with_decisions,
        like=settings.like,
        progress=progress,
    )


def _map(workspace: Workspace, job: Job, progress: Progress) -> None:
    draw_umap(workspace, job.subject)


def _experiment(workspace: Workspace, job: Job, progress: Progress) -> None:
    from ncrt_core.experiments.runner import run_stored  # loads torch, which a scan may not need

    run_stored(workspace, job.subject, progress)


def run_job(workspace: Workspace, job_id: str) -> None:
    # The write lock is held by whoever started this process until the job's row is in.
    with workspace.writing() as database:
        job = Job(**database.execute("SELECT * FROM jobs WHERE id = ?", (job_id,)).fetchone())
    reported, reported_at = "", 0.0

    def progress(stage: str, share: float) -> None:
        nonlocal reported, reported_at
        if stage != reported or time.monotonic() > reported_at + REPORT_EVERY:
            reported, reported_at = stage, time.monotonic()
            sql = "UPDATE jobs SET stage = ?, share = ? WHERE id = ?"
            workspace.execute(sql, stage, float(share), job_id)

    try:
        {"scan": _scan, "map": _map, "experiment": _experiment}[job.kind](workspace, job, progress)
    except EXPECTED_ERRORS as error:
        end_job(workspace, job_id, FAILED, explain(error))
    except Exception as error:
        end_job(workspace, job_id, FAILED, f"A fault in ncrt: {error!r}")
        raise
    else:
        end_job(workspace, job_id, DONE)


if __name__ == "__main__":
    run_job(open_workspace(Path(sys.argv[1])), sys.argv[2])
