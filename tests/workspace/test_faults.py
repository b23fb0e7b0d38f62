"""A workspace that cannot be written to says so, and loses nothing."""

import shutil
import subprocess
import sys

import pytest

from ncrt_core.review.decisions import Kind
from tests.helpers import decide, labels_now

NCRT = f'"{sys.executable}" -m ncrt_core'


@pytest.fixture
def with_mounts(tmp_path):
    """Runs a script with mounts of its own, which bind the superuser too, and end with it."""
    alone = ["unshare", "--map-root-user", "--mount", "sh", "-ec"]
    trial = [*alone, "mount -t tmpfs tmpfs ."]
    if not shutil.which("unshare") or subprocess.run(trial, cwd=tmp_path).returncode:
        pytest.skip("this system gives a process no mounts of its own")
    return lambda script: subprocess.run(
        [*alone, script], cwd=tmp_path, capture_output=True, text=True
    )


def assert_refused(done, words):
    assert done.returncode == 2, done.stderr
    assert words in done.stderr.splitlines()[-1]
    assert "Traceback" not in done.stderr


@pytest.mark.parametrize(
    ("command", "spare", "words"),
    [
        ("scan flows.csv", "100k", "No space left on device. Free some space."),
        ("export flows.csv --accept-all --out out.csv", "0", "disk is full"),
    ],
)
def test_a_full_disk(session, tmp_path, with_mounts, command, spare, words):
    decide(session, [5], Kind.RELABEL, "Worm")
    done = with_mounts(
        f"""mkdir small; mount -t tmpfs -o size=8m tmpfs small; cp -r workspace small/
        head -c {spare} /dev/zero > small/spare; cat /dev/zero > small/filler || rm small/spare
        trap 'rm -r workspace; cp -r small/workspace .' EXIT
        {NCRT} {command} --workspace small/workspace"""
    )
    assert_refused(done, words)
    assert labels_now(session.refreshed())[5] == "Worm"
    assert len(session.refreshed().history.actions) == len(session.scans) == 1
    assert [path.name for path in (tmp_path / "workspace/scans").iterdir()] == [session.scan.id]


def test_a_read_only_workspace(session, with_mounts):
    done = with_mounts(
        f"mount -o bind,ro workspace workspace; {NCRT} scan flows.csv --workspace workspace"
    )
    assert_refused(done, "The workspace is read-only")
