"""What do events, speech, finishing, studies of outputs and analysis cost, by page, API and command?

Each is used on small and on large stored rows, so no model runs and no video is read. A figure is CPU time
with that of child processes. A request goes through Django's test client twice, and the quicker counts.
A command is a new process, run once. Usage: python -m benchmarks.features
"""

import resource
import subprocess
import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import numpy as np
import pandas as pd
from django.conf import settings
from django.db import connection, transaction
from django.test import Client
from django.urls import reverse

from benchmarks.support.reporting import figure
from benchmarks.support.scratch_home import start_django
from compute.progress import silent
from compute.testing.simulated_answers import RatingDesign, VoteDesign

SMALL = {"photos": 50, "seconds": 120, "parts": 8, "videos": 10, "answers": 500}
LARGE = {"photos": 5000, "seconds": 4 * 3600, "parts": 150, "videos": 2000, "answers": 100_000}
# Its vector ships with the product.
PHRASE = "a mountain landscape"
REPEATS = 2


@dataclass(frozen=True)
class Use:
    feature: str
    name: str
    call: Callable[[], object]
    is_command: bool = False


def build(photos: int, seconds: int, parts: int, videos: int, answers: int) -> SimpleNamespace:
    from benchmarks.support import feature_rows as rows
    from storyapp.testing.rows import add_story

    world = SimpleNamespace(album=rows.photo_album(photos), talks=rows.talks(seconds))
    world.film, world.talk = (rows.event_story(each, parts) for each in (world.album, world.talks))
    world.storyline = add_story(world.album.runs.create(method="visual"), world.film.edit.clips[:8])
    world.study, world.paths = rows.outputs_study(videos), rows.output_paths(videos)
    world.out = Path(settings.DATA_ROOT, f"out-{answers}")
    world.ratings, world.votes = (world.out.with_suffix(f".{name}.csv") for name in ("ratings", "votes"))
    rng, shape = np.random.default_rng(0), {"methods": 5, "raters": answers // 50, "step": 0.1}
    ratings = RatingDesign(stories=answers // 50, raters_per_video=10, shared_items=True, **shape).draw(rng)
    ratings.assign(score=ratings["score"].round().clip(1, 5)).to_csv(world.ratings, index=False)
    votes = VoteDesign(items=answers // 50, raters_per_pair=5, **shape).draw(rng)
    as_mturk_batch(votes).to_csv(world.votes, index=False)
    return world


def as_mturk_batch(votes: pd.DataFrame) -> pd.DataFrame:
    columns = {"rater": "WorkerId", "item": "Input.prompt", "a": "Input.system1", "b": "Input.system2"}
    own = {"HITId": votes["item"] + votes["a"] + votes["b"], "AssignmentStatus": "Approved"}
    answer = {"Answer.best": np.where(votes["winner"] == votes["a"], "A", "B")}
    return votes[list(columns)].rename(columns=columns).assign(**own, **answer)


def uses(client: Client, world: SimpleNamespace) -> Iterator[Use]:
    from studies.services.material.preparing import prepare_material

    def get(route: str, row: Any, *more: object, **query: object) -> tuple[str, Callable]:
        name = " ".join([route, *map(str, more), *query.keys() & {"search"}])
        return name, partial(_fetch, client.get, reverse(route, args=[row.pk, *more]), query)

    def post(route: str, row: Any, **body: object) -> tuple[str, Callable]:
        send = partial(client.post, content_type="application/json")
        return f"POST {route}", partial(_fetch, send, reverse(route, args=[row.pk]), body)

    def upload(route: str, path: Path, *rows: Any, **fields: object) -> tuple[str, Callable]:
        def send() -> None:
            as_the_page = partial(client.post, headers={"Prefer": "return=minimal"})
            with path.open("rb") as file:
                _fetch(as_the_page, reverse(route, args=[row.pk for row in rows]), {"file": file, **fields})

        return f"POST {route}", send

    album, talks, film, talk, study = world.album, world.talks, world.film, world.talk, world.study
    photo = album.clips.get(pk=film.edit.clip_ids[3])
    part = talk.edit.clips[position := len(talk.edit.clips) // 2]
    speaker, said = talks.clips.get(pk=part.id), {"start": part.start, "end": part.start + 1}
    requests = {
        "events": [
            *(get(route, album) for route in ("timeline", "api-collection-events", "cameras")),
            *(get(route, photo) for route in ("event", "api-event-detail")),
            post("api-event-rename", photo, name="Our trip"),
            post("api-event-split", photo),
            post("api-camera-cameras", album, name="Phone", shift=3600),
            get("api-story-alternatives", film, position=3),
            post("api-story-refill", film, base=1),
        ],
        "storyline": [get("api-story-alternatives", world.storyline, position=3)],
        "speech": [
            *(get(route, talks, search=PHRASE) for route in ("library", "api-collection-clips")),
            *(get(route, speaker) for route in ("clip", "api-clip-transcript")),
            post("api-clip-transcript", speaker, text="Corrected", **said),
            get("api-story-words", talk, position=position),
            post("api-story-words", talk, base=1, position=position, action="strike", ranges=[said]),
            post("api-story-swap", talk, base=1, position=position, clip=talk.edit.clip_ids[0]),
            get("api-story-srt", talk),
            get("timeline", talks),
        ],
    }
    for feature, story in (("finish, photos", film), ("finish, talk", talk)):
        routes = ("story", "story-editor", "api-story-preview", "api-story-styles", "api-story-otio")
        requests[feature] = [
            *(get(route, story) for route in routes),
            get("api-story-card", story, 0),
            post("api-story-edit", story, base=1, finish={"style": "lively"}),
        ]
    routes = ("study", "study-videos", "study-preregistration")
    requests["study"] = [
        *(get(route, study) for route in (*routes, "api-study-items", "api-study-plan", "api-study-videos")),
        get("study-preview", study, 1),
        post("api-study-folder-layout", study, paths=world.paths),
        upload("api-study-videos", study.stimuli.first().own_path, study, method="new", item="item0"),
        ("the job after an upload", partial(prepare_material, silent, study.pk)),
        post("api-study-launch", study),
    ]
    requests["analysis"] = [
        upload("api-analyze-columns", world.votes),
        upload("analyze", world.ratings, results=""),
    ]
    commands = {
        "events": [["events", "--collection", album.name], ["cameras", "--collection", album.name]],
        "speech": [["clips", "--collection", talks.name, "--search", PHRASE]],
        "finish, talk": [["export", talk.pk, "--out", world.out, "--only", "srt", "otio", "xml", "edl"]],
        "study": [["study", "launch", study.pk]],
        "analysis": [["analyze", world.votes, "--out", world.out]],
    }
    yield from (Use(feature, *each) for feature, group in requests.items() for each in group)
    for feature, group in commands.items():
        yield from (Use(feature, f"storyreel {each[0]}", partial(_run, each), True) for each in group)


def _fetch(send: Callable, address: str, data: dict) -> None:
    """Its changes are undone, so that it can be repeated."""
    with transaction.atomic():
        response = send(address, data)
        transaction.set_rollback(True)
    assert response.status_code in (200, 204), (address, response.status_code, response.content[:300])


def _run(arguments: list[object]) -> None:
    command = [sys.executable, "-m", "storyapp.project.command", *map(str, arguments)]
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)


def cost(call: Callable[[], object]) -> tuple[float, int]:
    """CPU seconds, and this process's queries."""
    queries = []

    def count(execute: Callable, *arguments: object) -> object:
        queries.append(None)
        return execute(*arguments)

    started = _cpu_seconds()
    with connection.execute_wrapper(count):
        call()
    return _cpu_seconds() - started, len(queries)


def _cpu_seconds() -> float:
    usages = map(resource.getrusage, (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))
    return sum(each.ru_utime + each.ru_stime for each in usages)


def measured(use: Use) -> tuple[float, int]:
    return min(cost(use.call) for _ in range(1 if use.is_command else REPEATS))


def main() -> None:
    start_django()
    from django.contrib.auth.models import User

    from storyapp.project.server import warm_up

    client = Client(headers={"host": "localhost"})
    client.force_login(User.objects.create_superuser("reader"))
    worlds, rows = [build(**SMALL), build(**LARGE)], []
    warm_up()
    for small, large in zip(*(uses(client, world) for world in worlds), strict=True):
        (least, few), (most, many) = measured(small), measured(large)
        rows.append((small.feature, small.name, small.is_command, least, most, many, many - few))
    columns = ["feature", "use", "is_command", "small", "large", "queries", "more_queries"]
    table = pd.DataFrame(rows, columns=columns)
    print(table.drop(columns="is_command").to_markdown(floatfmt=".3f", index=False))
    for (feature, is_command), group in table.groupby(["feature", "is_command"], sort=False):
        worst = group.loc[group["large"].idxmax()]
        work = f"{feature.capitalize()}, large: the slowest {'command' if is_command else 'request'}"
        target = 10 if is_command or feature == "analysis" else 2
        figure(f"{work} ({worst['use']})", worst["large"], "CPU s", at_most=target)


if __name__ == "__main__":
    main()
