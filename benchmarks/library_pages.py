"""How quickly do the pages of a 5,000-clip collection answer?

The clips are rows with random embeddings and descriptions. Each page is fetched through Django's test
client, once and then nine times more, and the first time and the median are shown. The search's phrase is
embedded beforehand, and the worker's share is timed apart. Usage: python -m benchmarks.library_pages
"""

import random
import statistics
import time
from collections.abc import Callable
from functools import partial

from benchmarks.scratch_home import start_django

CLIPS = 5000
REPEATS = 10


def report(label: str, work: Callable[[], object]) -> None:
    times = []
    for _ in range(REPEATS):
        started = time.perf_counter()
        work()
        times.append(1000 * (time.perf_counter() - started))
    print(f"{label:<28}first {times[0]:7.0f} ms, then {statistics.median(times[1:]):5.0f} ms", flush=True)


def main() -> None:
    start_django()
    from django.contrib.auth.models import User
    from django.test import Client

    from compute.progress import silent
    from storyapp.models import Clip, Collection
    from storyapp.services.search import embed_query
    from tests.library.rows import add_many_clips

    collection = Collection.objects.create(name="Large")
    clips = add_many_clips(collection, CLIPS)
    chance = random.Random(0)
    for clip in clips:
        clip.description = " ".join(f"word{chance.randrange(800)}" for _ in range(15))
    Clip.objects.bulk_update(clips, ["description"], batch_size=500)
    client = Client(SERVER_NAME="localhost")
    client.force_login(User.objects.create(username="owner"))

    def fetch(url: str) -> None:
        assert client.get(url).status_code == 200

    phrases = (f"boat {number}" for number in range(REPEATS))
    report("worker embeds a new phrase", lambda: embed_query(silent, next(phrases)))
    library = collection.get_absolute_url()
    pages = {
        "grid, last page": f"{library}?page=84",
        "grid, filtered": f"{library}?flag=usable&folder=/footage/day 3",
        "search": f"{library}?search=boat 0",
        "clip, with similar clips": clips[0].get_absolute_url(),
        "topics": f"{library}topics/",
    }
    for label, url in pages.items():
        report(label, partial(fetch, url))


if __name__ == "__main__":
    main()
