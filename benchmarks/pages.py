"""How quickly does every page and API list answer, and how does that grow with the data?

Every route in the access tests' table is fetched by its owner through Django's test client, with a search and
the last page of the long lists added. Those that answer a GET with HTML or JSON count. The data grows from
450 clips and 10,000 answers to 4,500 and 100,000, and then to 5,000 clips. Each size is measured in a new
process, after one fetch that fills the caches. Results are left to `results_page`, and
events to `features`.
Usage: python -m benchmarks.pages
"""

import logging
import pickle
import resource
import time
from collections.abc import Iterator
from pathlib import Path
from types import SimpleNamespace

import django
import numpy as np
import pandas as pd
from django.conf import settings
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from benchmarks.support.apart import apart
from benchmarks.support.reporting import figure
from benchmarks.support.scratch_home import start_django

# Clips, answers, and the fetches of each page.
SIZES = {"small": (450, 10_000, 5), "large": (4500, 100_000, 5), "largest": (5000, 0, 20)}
PHRASE = "word7 on a boat"
ANALYSES = ("results", "report")
# These find the whole collection's events, and this world's clips have no dates.
EVENTS = ["timeline", "api-collection-events", "event", "api-event-detail"]
FILES = ("video", "preview", "thumbnail", "excerpt", "export", "storyboard", "schema")


def grown(stored: bytes, clips: int, answers: int) -> bytes:
    """The world travels pickled, since its models can be read only once Django is set up."""
    django.setup()
    from benchmarks.support.crowded_world import grow_library, replace_studies

    world = pickle.loads(stored) if stored else new_world()
    grow_library(world, clips)
    if answers:
        replace_studies(world, answers)
    return pickle.dumps(world)


def new_world() -> SimpleNamespace:
    from compute.progress import silent
    from compute.testing.media import write_video
    from storyapp.services.library.search import embed_query
    from studies.testing.world import build_world

    settings.ALLOWED_HOSTS = ["testserver"]
    world = build_world(
        [write_video(Path(settings.DATA_ROOT, f"{n}.mp4"), seconds=1, seed=n) for n in (0, 1)]
    )
    del world.visitor
    embed_query(silent, PHRASE)
    return world


def pages(world: SimpleNamespace) -> Iterator[tuple[str, str]]:
    from studies.testing.routes import PARTICIPANTS, ROWS, addresses, served_routes

    for name, parts in dict(served_routes()).items():
        # The large studies have no references, whose routes only remove them.
        is_page = "reference_pk" not in parts and not name.endswith((*ANALYSES, *FILES))
        if is_page and name in ROWS and name not in PARTICIPANTS:
            for row, address in zip(ROWS[name], addresses(world, name, parts), strict=True):
                yield f"{name}, {row}" if len(ROWS[name]) > 1 else name, address
    for name in ("library", "api-collection-clips"):
        address = reverse(name, args=[world.collection.pk])
        yield f"{name}, search", f"{address}?search={PHRASE}"
        yield f"{name}, similar", f"{address}?like={world.clip.pk}"
        yield f"{name}, filtered", f"{address}?flag=usable&folder=/footage/day 3"
    for name in ("study", "study-participants", "api-study-progress", "api-study-answers"):
        yield f"{name}, votes", reverse(name, args=[world.votes.pk])
    yield "alternatives", f"{reverse('api-story-alternatives', args=[world.story.pk])}?position=1"
    yield "library, last page", f"{world.collection.get_absolute_url()}?page=999"


def measured(stored: bytes, fetches: int) -> tuple[pd.DataFrame, float]:
    """Each page's figures, and the process's peak memory."""
    django.setup()
    from storyapp.project.server import warm_up

    logging.disable(logging.WARNING)
    world, client, rows = pickle.loads(stored), Client(headers={"host": "localhost"}), {}
    client.force_login(world.owner)
    listed = list(pages(world))
    warm_up()
    for label, address in listed:
        first, response = timed(client, address)
        if response.status_code == 200 and response.get("Content-Type", "").startswith(
            ("text/html", "application/json")
        ):
            with CaptureQueriesContext(connection) as queries:
                client.get(address)
            count = len(queries)
            median, p95 = np.percentile([timed(client, address)[0] for _ in range(fetches)], [50, 95])
            rows[label] = {"first": first, "median": median, "p95": p95, "queries": count}
    return pd.DataFrame(rows).T, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss


def timed(client: Client, address: str) -> tuple[float, object]:
    started = time.perf_counter()
    response = client.get(address)
    return 1000 * (time.perf_counter() - started), response


def main() -> None:
    start_django()
    world, runs, memory = b"", {}, {}
    for size, (clips, answers, fetches) in SIZES.items():
        world = apart(grown, world, clips, answers)
        runs[size], memory[size] = apart(measured, world, fetches)
    small, large, largest = runs.values()
    growth, more_queries = large["median"] / small["median"], largest["queries"] - small["queries"]
    table = largest.assign(growth=growth, more_queries=more_queries).sort_values("p95", ascending=False)
    print(table.to_markdown(floatfmt=".1f"))
    table = table.drop(EVENTS, errors="ignore")
    slowest = f"The slowest of {len(table)} pages and lists, p95 ({table.index[0]})"
    figure(f"{slowest}, at 5,000 clips and 100,000 answers", table["p95"].max(), "ms", at_most=200)
    figure("A warm search, p95", table["p95"].filter(like="search").max(), "ms", at_most=200)
    figure("Pages whose queries grow with the data", (more_queries > 0).sum(), at_most=0)
    figure(f"Time at ten times the data, worst page ({growth.idxmax()})", growth.max(), "x", at_most=11)
    figure("Peak memory at ten times the data", memory["large"] / memory["small"], "x", at_most=2)


if __name__ == "__main__":
    main()
