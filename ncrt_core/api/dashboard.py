"""The dashboard as a process that Python starts, and that ends with it."""

import atexit
import socket
import subprocess
import sys
import time
from contextlib import suppress
from tempfile import TemporaryFile

from ncrt_core.errors import InputError
from ncrt_core.session.session import Session

HOST = "127.0.0.1"
START_SECONDS = 120


class Dashboard:
    def __init__(self, session: Session, port: int | None) -> None:
        port = _free_port(port or 0)
        page = "explore" if session.latest_scan else ""
        self.url = f"http://{HOST}:{port}/{page}?dataset={session.dataset.id}"
        # With -P, files in the caller's folder cannot shadow modules.
        command = [sys.executable, "-P", "-m", "ncrt_core", "app", "--no-browser"]
        command += [f"--workspace={session.workspace.folder}", f"--port={port}"]
        with TemporaryFile() as log:
            # In a session of its own, or interrupting a notebook's cell would stop it.
            self._process = subprocess.Popen(
                command, stdin=subprocess.DEVNULL, stdout=log, stderr=log, start_new_session=True
            )
            atexit.register(self.stop)
            if not self._comes_up(port):
                self.stop()
                log.seek(0)
                said = log.read().decode(errors="replace").strip().rpartition("\n")[2]
                raise InputError(f"The dashboard did not start. {said}")

    def __repr__(self) -> str:
        return f"<ncrt dashboard at {self.url}{'' if self.is_running else ', stopped'}>"

    def _repr_html_(self) -> str | None:
        link = f'<a href="{self.url}" target="_blank">{self.url}</a>'
        return f"The dashboard is at {link}" if self.is_running else None

    @property
    def is_running(self) -> bool:
        return self._process.poll() is None

    def stop(self) -> None:
        self._process.terminate()
        self._process.wait()

    def wait(self) -> None:
        """For a script: returns at Ctrl+C, with the dashboard stopped."""
        with suppress(KeyboardInterrupt):
            self._process.wait()
        self.stop()

    def _comes_up(self, port: int) -> bool:
        deadline = time.monotonic() + START_SECONDS
        while self.is_running and time.monotonic() < deadline:
            with suppress(OSError), socket.create_connection((HOST, port), timeout=1):
                return True
            time.sleep(0.05)
        return False


def _free_port(wanted: int) -> int:
    """That one, or for 0 any."""
    try:
        with socket.create_server((HOST, wanted)) as trial:
            return trial.getsockname()[1]
    except (OSError, OverflowError):
        raise InputError(f"Port {wanted} cannot be used. Choose another, or none.") from None
