"""A real `storyreel serve` on loopback, with a rating study for scripted participants."""

import os
import socket
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from http.client import HTTPConnection
from itertools import product
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import urlencode

if TYPE_CHECKING:
    from studies.models import Study

HOST = "127.0.0.1"
METHODS, ITEMS, TRIALS = 3, 20, 20
TIMEOUT_SECONDS = 30
SERVE = [sys.executable, "-m", "storyapp.project.command", "serve"]


def open_study(seconds: float, megabytes: float) -> "Study":
    """Sixty videos, three five-point criteria and twenty trials a person. Nothing decodes the videos."""
    from django.conf import settings

    from studies.models import Stimulus
    from studies.services.design.drafts import create_study
    from studies.services.design.lifecycle import launch

    design = {"practice_trials": 0, "attention_checks": 0, "questions": [], "trials_per_person": TRIALS}
    study = create_study("rating", name="Load", simulated=True, target_answers=10_000, **design)
    film = Path(settings.DATA_ROOT, f"{study.token}.mp4")
    film.write_bytes(os.urandom(int(megabytes * 1e6)))
    study.folder.mkdir(parents=True)
    for method, item in product(range(METHODS), range(ITEMS)):
        labels = {"method": f"method {method}", "item": f"item {item}"}
        stimulus = Stimulus.objects.create(study=study, has_own_file=True, seconds=seconds, **labels)
        stimulus.own_path.hardlink_to(film)
    launch(study)
    return study


def free_port() -> int:
    with socket.create_server((HOST, 0)) as probe:
        return probe.getsockname()[1]


def start_server(command: list, port: int, **options: object) -> subprocess.Popen:
    server = subprocess.Popen([*command, "--port", str(port)], stdout=subprocess.DEVNULL, **options)
    deadline = time.monotonic() + 120
    while server.poll() is None and time.monotonic() < deadline:
        with suppress(OSError):
            Browser(port)("/")
            return server
        time.sleep(0.05)
    server.kill()
    sys.exit(f"{command} did not start.")


@contextmanager
def serving(command: list = SERVE, **options: object) -> Iterator[int]:
    port = free_port()
    with start_server(command, port, **options) as server:
        try:
            yield port
        finally:
            server.terminate()


class Browser:
    """One person's connection. It follows redirects and keeps cookies, and is a `fetch` for a Visitor."""

    def __init__(self, port: int) -> None:
        self.connection = HTTPConnection(HOST, port, timeout=TIMEOUT_SECONDS)
        self.cookie = ""

    def __call__(self, address: str, form: dict | None = None) -> tuple[int, str, bytes]:
        return self.send(address, form and urlencode(form), "application/x-www-form-urlencoded")

    def send(self, address: str, body: str | None = None, kind: str = "") -> tuple[int, str, bytes]:
        headers = {"Cookie": self.cookie} | ({"Content-Type": kind} if body else {})
        try:
            self.connection.request("POST" if body else "GET", address, body and body.encode(), headers)
            response = self.connection.getresponse()
            content = response.read()
        except Exception:
            self.connection.close()
            raise
        self.cookie = response.getheader("Set-Cookie", self.cookie).partition(";")[0]
        if response.status in (302, 303):
            return self.send(response.getheader("Location"))
        if response.status != 200:
            raise OSError(f"{address} answered {response.status}")
        return response.status, address, content
