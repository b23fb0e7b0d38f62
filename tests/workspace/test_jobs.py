import psutil

from ncrt_core.pipeline.config import Recipe
from ncrt_core.schema.options import Choices
from ncrt_core.workspace.jobs import RUNNING, cancel_job, latest_job, start_job
from ncrt_core.workspace.scans import ScanSettings, list_scans
from tests.helpers import again, wait_for


def start(desk, choices=None):
    settings = ScanSettings(Recipe(), choices or desk.choices)
    start_job(desk.workspace, "scan", desk.dataset.id, settings)
    return latest_job(desk.workspace, "scan", desk.dataset.id)


def ending(desk):
    def ended():
        job = latest_job(desk.workspace, "scan", desk.dataset.id)
        return job.state != RUNNING and job

    return wait_for(ended)


def test_a_background_scan_finds_what_a_direct_one_does_and_runs_once(desk):
    assert start(desk).id == start(desk).id
    assert ending(desk).state == "done"
    later = again(desk)
    assert later.scan.id != desk.scan.id
    assert (later.findings.evidence.suspicion == desk.findings.evidence.suspicion).all()


def test_cancelling_ends_the_process_and_stores_nothing(desk):
    job = start(desk)
    cancel_job(desk.workspace, job)
    wait_for(lambda: not psutil.pid_exists(job.pid))
    assert ending(desk).state == "cancelled"
    assert len(list_scans(desk.workspace, desk.dataset)) == 1


def test_a_killed_job_is_reported_and_can_be_started_again(desk):
    first = start(desk)
    psutil.Process(first.pid).kill()
    assert "memory" in ending(desk).error
    second = start(desk)
    cancel_job(desk.workspace, second)
    assert second.id != first.id


def test_a_jobs_error_reaches_the_page_in_words(desk):
    start(desk, Choices("lable"))
    assert 'Did you mean "label"?' in ending(desk).error
