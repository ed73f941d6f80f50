"""One lane's worker, in its own process group so that it can be killed with all that it started."""

import os
import secrets
import signal
import socket
import subprocess
import sys
from contextlib import suppress
from datetime import timedelta

from django.utils.text import slugify


class LaneProcess:
    # A new interpreter, since a fork is unsafe on macOS.
    command = [sys.executable, "-P", "-m", "storyapp.jobs.worker"]

    def __init__(self, lane: str, lease: timedelta) -> None:
        self.lane = lane
        self.name = f"{slugify(socket.gethostname())[:60]}-{lane}-{secrets.token_hex(4)}"
        read_end, self._pipe = os.pipe()
        os.set_blocking(self._pipe, False)
        self.process = subprocess.Popen(
            [*self.command, lane, self.name, str(read_end), str(lease.total_seconds())],
            stdin=subprocess.DEVNULL,
            pass_fds=[read_end],
            process_group=0,
        )
        os.close(read_end)

    def renew_lease(self) -> None:
        """Without this the worker ends itself, since its job may by then be running elsewhere."""
        with suppress(BrokenPipeError, BlockingIOError):
            os.write(self._pipe, b".")

    def kill(self) -> None:
        """A graceful shutdown would wait for the running job."""
        # macOS refuses to signal a group whose processes have all ended.
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(self.process.pid, signal.SIGKILL)
        self.process.wait()
        os.close(self._pipe)
