"""Answers a second, beside Potato on the same rating task.

Sixty videos, three five-point criteria and twenty videos a person. Eight people answer at once, as fast as
they can. An answer is all that it takes to store one video's scores and get the next video's page. Each
server runs by its own command with its defaults, one after the other. Signing up and videos are left out.

Potato gets the fewest requests that do this: one save and one move on. Its own page also saves at each
click and loads the next page a second time. It does not wait for the disk before it answers; we do.
"""

import json
import re
import subprocess
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.peers.environments import peer_python
from benchmarks.support.live_study import HOST, ITEMS, METHODS, TRIALS, Browser, open_study, serving
from benchmarks.support.reporting import figure, versus
from benchmarks.support.scratch_home import start_django
from studies.testing.participant import ScriptedParticipant

POTATO = "potato-annotation==2.12.1"
PEOPLE, AT_ONCE, WARM_UP = 40, 8, 8
CRITERIA = ("development", "expressiveness", "coherence")
ANSWERS = (PEOPLE + WARM_UP) * TRIALS


def answers_a_second(people: list[Callable[[], None]]) -> float:
    def take_part(answer: Callable[[], None]) -> None:
        for _ in range(TRIALS):
            answer()

    with ThreadPoolExecutor(AT_ONCE) as pool:
        list(pool.map(take_part, people[:WARM_UP]))
        start = time.perf_counter()
        list(pool.map(take_part, people[WARM_UP:]))
    return PEOPLE * TRIALS / (time.perf_counter() - start)


def ours() -> float:
    from studies.models import Rating
    from studies.services.participation.recruitment import study_link

    link = study_link(open_study(seconds=0, megabytes=0.01), "")
    with serving() as port:
        visitors = [ScriptedParticipant(Browser(port), link).reach_trials() for _ in range(PEOPLE + WARM_UP)]
        rate = answers_a_second([visitor.proceed for visitor in visitors])
    assert Rating.objects.count() == ANSWERS * len(CRITERIA)
    return rate


class Annotator:
    def __init__(self, port: int, number: int) -> None:
        self.browser = Browser(port)
        self.page = self.browser("/register", {"email": f"simulated-{number}", "pass": "simulated"})[2]

    def answer(self) -> None:
        item = re.search(rb'id="instance_id"[^>]* value="([^"]+)"', self.page)[1].decode()
        post = partial(self.browser.send, kind="application/json")
        scores = {f"{name}:3": "3" for name in CRITERIA}
        post("/updateinstance", json.dumps({"instance_id": item, "annotations": scores}))
        self.page = post("/annotate", json.dumps({"action": "next_instance", "instance_id": item}))[2]


def write_task(folder: Path) -> None:
    items = [
        {"id": f"v{n}", "text": f"Video {n}", "video": f"/media/{n}.mp4"} for n in range(METHODS * ITEMS)
    ]
    (folder / "items.json").write_text("\n".join(map(json.dumps, items)))
    scale = {"annotation_type": "likert", "min_label": "Poor", "max_label": "Good", "size": 5}
    task = {
        "annotation_task_name": "Load",
        "task_dir": ".",
        "output_annotation_dir": "answers",
        "data_files": ["items.json"],
        "item_properties": {"id_key": "id", "text_key": "text"},
        "user_config": {"allow_all_users": True},
        "require_password": False,
        "max_annotations_per_user": TRIALS,
        "instance_display": {"fields": [{"key": "video", "type": "video"}]},
        "annotation_schemes": [scale | {"name": name, "description": name} for name in CRITERIA],
    }
    (folder / "task.yaml").write_text(json.dumps(task))


def potato() -> float:
    command = [peer_python("potato", [POTATO]).with_name("potato"), "start", "task.yaml", "--host", HOST]
    with TemporaryDirectory() as folder:
        write_task(Path(folder))
        with serving(command, cwd=folder, stderr=subprocess.DEVNULL) as port:
            rate = answers_a_second([Annotator(port, n).answer for n in range(PEOPLE + WARM_UP)])
        states = [json.loads(path.read_text()) for path in Path(folder).glob("answers/*/user_state.json")]
    assert sum(len(state["instance_id_to_label_to_value"]) for state in states) == ANSWERS
    return rate


def main() -> None:
    start_django()
    theirs, rate = potato(), ours()
    figure("Answers stored, 8 people at once", rate, "a second")
    versus("Time for each answer", 1000 / rate, "Potato", 1000 / theirs, "ms", at_least=2)


if __name__ == "__main__":
    main()
