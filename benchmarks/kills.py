"""Kills the web server and all its workers 20 times during a study, and then counts the answers.

Eight scripted people answer without a pause. Each kill is a SIGKILL to every process, at a random moment.
As the participants' page does, they send a form again until it is acknowledged. Meanwhile the workers
convert uploads, so the kills also meet running jobs and half-written files.
"""

import os
import random
import signal
import subprocess
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from http.client import HTTPException
from pathlib import Path

from benchmarks.support.live_study import SERVE, Browser, free_port, open_study, start_server
from benchmarks.support.reporting import figure
from benchmarks.support.scratch_home import start_django
from compute.files import SCRATCH_PREFIX
from compute.testing.media import write_video
from studies.testing.participant import ScriptedParticipant

KILLS, PEOPLE = 20, 8
SECONDS_ALIVE = (0.3, 3.0)
SECONDS_TO_RECOVER = 90


def take_part(port: int, link: str, is_over: threading.Event) -> Counter:
    """The acknowledged scores, by trial."""
    browser, acknowledged, chance = Browser(port), Counter(), random.Random()

    def insist(address: str, form: dict | None = None) -> tuple[int, str, bytes]:
        for _ in range(600):
            with suppress(ConnectionError, HTTPException):
                return browser(address, form)
            time.sleep(0.2)
        raise TimeoutError(address)

    while not is_over.is_set():
        browser.cookie = ""
        visitor = ScriptedParticipant(insist, link).reach_trials()
        while visitor.is_on_trial and not is_over.is_set():
            form = visitor.form(chance.randrange(5))
            visitor.send(form)
            scores = [int(score) for name, score in form.items() if name.startswith("criterion")]
            acknowledged.update((form["step"], score) for score in scores)
    return acknowledged


def kill_all(server: subprocess.Popen) -> None:
    table = subprocess.check_output(["ps", "-A", "-o", "pid=,ppid="], text=True)
    pairs = [tuple(map(int, line.split())) for line in table.splitlines()]
    family = [server.pid]
    for parent in family:
        family += [pid for pid, its_parent in pairs if its_parent == parent]
    for pid in family:
        with suppress(ProcessLookupError):
            os.kill(pid, signal.SIGKILL)
    server.wait()


def main() -> None:
    start_django()
    from django.conf import settings
    from django.core.files import File

    from storyapp.models import Job
    from studies.models import Rating
    from studies.services.design.drafts import create_study
    from studies.services.material.uploads import add_uploads
    from studies.services.participation.recruitment import study_link

    home, port, is_over, chance = settings.DATA_ROOT, free_port(), threading.Event(), random.Random(0)
    link, draft = study_link(open_study(0, 0.01), ""), create_study("rating", name="Uploads")
    upload = write_video(home / "upload.mp4", seconds=6, size=(640, 360))
    with ThreadPoolExecutor(PEOPLE) as pool:
        people = [pool.submit(take_part, port, link, is_over) for _ in range(PEOPLE)]
        try:
            for number in range(KILLS):
                with upload.open("rb") as file:
                    add_uploads(draft, [File(file)], method="upload", item=str(number))
                server = start_server(SERVE, port)
                time.sleep(chance.uniform(*SECONDS_ALIVE))
                kill_all(server)
        finally:
            is_over.set()
        with start_server(SERVE, port) as server:
            try:
                acknowledged = sum((person.result() for person in people), Counter())
                deadline = time.monotonic() + SECONDS_TO_RECOVER
                while Job.objects.filter(state__in=Job.UNFINISHED).exists() and time.monotonic() < deadline:
                    time.sleep(0.5)
            finally:
                server.terminate()

    stored = Counter(Rating.objects.values_list("trial__token", "score"))
    print(f"{acknowledged.total()} scores were acknowledged.")
    print(f"Jobs were cut off {sum(Job.objects.values_list('interruptions', flat=True))} times.")
    print(Counter(Job.objects.values_list("state", "error")))
    figure(f"{KILLS} kills: scores lost", (acknowledged - stored).total(), at_most=0)
    figure(f"{KILLS} kills: scores stored twice or never sent", (stored - acknowledged).total(), at_most=0)
    left = Job.objects.filter(state__in=Job.UNFINISHED).count() + len(
        list(Path(home).rglob(f"{SCRATCH_PREFIX}*"))
    )
    figure(f"{KILLS} kills: jobs left hanging and half-written files", left, at_most=0)


if __name__ == "__main__":
    main()
