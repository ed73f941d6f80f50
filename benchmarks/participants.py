"""500 participants at once, on SQLite and loopback: how long does an answer take?

They arrive over 40 seconds. Each then fetches a 15-second video of 4 MB, watches it, thinks for 3 to 7
seconds and answers, which comes to 25 answers and 100 MB a second. An answer's time runs until the next
page has arrived. Three spells follow each other: nothing else; 100 more people taking 100 kB a second of
a 40 MB video, by Range as browsers do; and the album being turned into stories. The participants are
threads of this process, on the same cores.
"""

import random
import socket
import threading
import time
from collections import defaultdict
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager

import numpy as np

from benchmarks.support.live_study import HOST, Browser, open_study, serving
from benchmarks.support.reporting import figure
from benchmarks.support.scratch_home import footage_folder, start_django
from studies.testing.participant import ScriptedParticipant

PEOPLE, SLOW_PEOPLE = 500, 100
VIDEO_SECONDS, THINKING_SECONDS = 15, (3, 7)
ARRIVAL_SECONDS, SPELL_SECONDS = 40, 20
SLOW_BYTES_A_SECOND = 100_000
ARRIVING, QUIET, SLOW, ANALYSING = "arriving", "alone", "beside slow downloads", "beside an analysis"


class Crowd:
    def __init__(self, port: int, link: str) -> None:
        self.port, self.link = port, link
        self.spell = ARRIVING
        self.milliseconds: dict[str, list[float]] = defaultdict(list)
        self.errors: list[Exception] = []
        self.is_over = threading.Event()
        self.people = [threading.Thread(target=self._take_part, args=[n]) for n in range(PEOPLE)]

    def _take_part(self, number: int) -> None:
        chance = random.Random(number)
        time.sleep(ARRIVAL_SECONDS * number / PEOPLE)
        try:
            visitor = ScriptedParticipant(Browser(self.port), self.link).reach_trials()
            while True:
                visitor.fetch(visitor.videos[0])
                if self.is_over.wait(VIDEO_SECONDS + chance.uniform(*THINKING_SECONDS)):
                    return
                spell, step, start = self.spell, visitor.step, time.perf_counter()
                visitor.proceed(chance.randrange(5))
                self.milliseconds[spell].append(1000 * (time.perf_counter() - start))
                assert visitor.step != step
        except Exception as error:
            self.errors.append(error)

    def measure(self, spell: str) -> None:
        self.spell = spell
        time.sleep(SPELL_SECONDS)


@contextmanager
def slow_downloads(port: int, video: str) -> Iterator[None]:
    def trickle() -> None:
        while not is_over.wait(0.5):
            for line in lines:
                assert line.recv(SLOW_BYTES_A_SECOND // 2)

    is_over = threading.Event()
    with ExitStack() as stack, ThreadPoolExecutor(1) as pool:
        lines = [stack.enter_context(socket.create_connection((HOST, port), 30)) for _ in range(SLOW_PEOPLE)]
        for line in lines:
            line.sendall(f"GET {video} HTTP/1.1\r\nHost: {HOST}\r\nRange: bytes=0-\r\n\r\n".encode())
            time.sleep(0.02)
        reading = pool.submit(trickle)
        try:
            yield
        finally:
            is_over.set()
        reading.result()


def main() -> None:
    album = footage_folder("album")
    start_django()
    from storyapp.models import Collection, Job
    from storyapp.services.stories.ideation_jobs import start_ingest
    from studies.models import Trial
    from studies.services.participation.recruitment import study_link

    study, large = open_study(VIDEO_SECONDS, megabytes=4), open_study(0, megabytes=40)
    with serving() as port:
        large_video = ScriptedParticipant(Browser(port), study_link(large, "")).reach_trials().videos[0]
        crowd = Crowd(port, study_link(study, ""))
        for person in crowd.people:
            person.start()
        try:
            time.sleep(ARRIVAL_SECONDS)
            crowd.measure(QUIET)
            with slow_downloads(port, large_video):
                crowd.measure(SLOW)
            start_ingest(Collection.objects.create(name="Album"), [album, album.parents[1] / "events"])
            crowd.measure(ANALYSING)
            assert Job.objects.filter(state="running").exists(), "The analysis was not running."
        finally:
            crowd.is_over.set()
        for person in crowd.people:
            person.join()
    for spell in (QUIET, SLOW, ANALYSING):
        times = crowd.milliseconds[spell]
        print(f"{spell}: {len(times)} answers, median {np.median(times):.0f} ms, slowest {max(times):.0f} ms")
        figure(
            f"{PEOPLE} participants, p95 of an answer, {spell}", np.percentile(times, 95), "ms", at_most=100
        )
    stored = Trial.objects.filter(state="answered").count()
    faults = len(crowd.errors) + abs(stored - sum(map(len, crowd.milliseconds.values())))
    print(*set(map(repr, crowd.errors)), sep="\n", end="")
    figure(f"{PEOPLE} participants, errors", faults, at_most=0)


if __name__ == "__main__":
    main()
