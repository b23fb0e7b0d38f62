"""Background jobs: processes of their own, which outlive a tab, a reload and the server."""

import subprocess
import sys
import threading
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import psutil

from ncrt_core.identifiers import new_id, to_json
from ncrt_core.workspace.store import Workspace

RUNNING, DONE, FAILED, CANCELLED = "running", "done", "failed", "cancelled"
DIED = "It stopped without a word. The usual cause is that the system ran out of memory."


@dataclass(frozen=True)
class Job:
    id: str
    kind: str
    subject: str
    settings: str
    pid: int
    born: float
    state: str
    stage: str
    share: float
    error: str | None


def _born(process: psutil.Process) -> float:
    """Counted from boot, since setting the clock shifts both times."""
    return process.create_time() - psutil.boot_time()


def _process(job: Job) -> psutil.Process | None:
    with suppress(psutil.Error):
        process = psutil.Process(job.pid)
        if abs(_born(process) - job.born) < 2 and process.status() != psutil.STATUS_ZOMBIE:
            return process
    return None


def start_job(workspace: Workspace, kind: str, subject: str, settings: object = None) -> None:
    """Start one, unless one of that kind is at work on that subject already."""
    latest_job(workspace, kind, subject)  # clears away one that died
    with workspace.writing() as database:
        sql = "SELECT 1 FROM jobs WHERE kind = ? AND subject = ? AND state = ?"
        if database.execute(sql, (kind, subject, RUNNING)).fetchone():
            return
        job_id = new_id()
        process = psutil.Popen(
            [sys.executable, "-m", "ncrt_core.worker", str(workspace.folder), job_id],
            # Not the user's folder, whose files could shadow modules.
            cwd=Path(__file__).parents[2],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            start_new_session=True,
        )
        threading.Thread(target=process.wait, daemon=True).start()
        database.execute(
            "INSERT INTO jobs (id, kind, subject, settings, pid, born) VALUES (?, ?, ?, ?, ?, ?)",
            (job_id, kind, subject, to_json(settings), process.pid, _born(process)),
        )


def latest_job(workspace: Workspace, kind: str, subject: str) -> Job | None:
    rows = workspace.query(
        "SELECT * FROM jobs WHERE kind = ? AND subject = ? ORDER BY rowid DESC LIMIT 1",
        kind,
        subject,
    )
    job = Job(**rows[0]) if rows else None
    if job and job.state == RUNNING and not _process(job):
        end_job(workspace, job.id, FAILED, DIED)
        return latest_job(workspace, kind, subject)
    return job


def end_job(workspace: Workspace, job_id: str, state: str, error: str | None = None) -> None:
    workspace.execute(
        "UPDATE jobs SET state = ?, error = ? WHERE id = ? AND state = ?",
        *(state, error, job_id, RUNNING),
    )


def cancel_job(workspace: Workspace, job: Job) -> None:
    end_job(workspace, job.id, CANCELLED)
    if process := _process(job):
        with suppress(psutil.NoSuchProcess):
            process.kill()
