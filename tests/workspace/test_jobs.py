import psutil

from ncrt_core.pipeline.config import ScanConfig
from ncrt_core.schema.options import TableOptions
from ncrt_core.workspace.jobs import RUNNING, cancel_job, latest_job, start_job
from ncrt_core.workspace.scans import ScanSettings
from tests.helpers import wait_for


def start(session, options=None):
    settings = ScanSettings(ScanConfig(), options or session.options)
    start_job(session.workspace, "scan", session.dataset.id, settings)
    return latest_job(session.workspace, "scan", session.dataset.id)


def ending(session):
    def ended():
        job = latest_job(session.workspace, "scan", session.dataset.id)
        return job.state != RUNNING and job

    return wait_for(ended)


def test_a_background_scan_finds_what_a_direct_one_does_and_runs_once(session):
    assert start(session).id == start(session).id
    assert ending(session).state == "done"
    later = session.refreshed()
    assert later.scan.id != session.scan.id
    assert (later.result.suspicion == session.result.suspicion).all()


def test_cancelling_ends_the_process_and_stores_nothing(session):
    job = start(session)
    cancel_job(session.workspace, job)
    wait_for(lambda: not psutil.pid_exists(job.pid))
    assert ending(session).state == "cancelled"
    assert len(session.scans) == 1


def test_a_killed_job_is_reported_and_can_be_started_again(session):
    first = start(session)
    psutil.Process(first.pid).kill()
    assert "memory" in ending(session).error
    second = start(session)
    cancel_job(session.workspace, second)
    assert second.id != first.id


def test_a_jobs_error_reaches_the_page_in_words(session):
    start(session, TableOptions("lable"))
    assert 'Did you mean "label"?' in ending(session).error
