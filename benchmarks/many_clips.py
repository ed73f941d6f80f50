"""How arc's time and memory grow from 450 clips to 4,500, once they have been cut and embedded.

Each size runs in a process of its own, from the stored vectors to 20 stored stories, with imports already
done.
Usage: python -m benchmarks.many_clips
"""

import resource
import tempfile
import time

from benchmarks.support.apart import apart
from benchmarks.support.reporting import figure
from benchmarks.support.scratch_home import start_django
from compute.progress import silent

SIZES = (450, 4500)


def build(home: str) -> None:
    from benchmarks.support.made_up_album import made_up_album

    start_django(home)
    for size in (20, *SIZES):
        made_up_album(str(size), size)


def ideate(home: str, size: int) -> tuple[float, int]:
    start_django(home)
    from storyapp.models import Collection
    from storyapp.services.llm.assistants import assistant_for
    from storyapp.services.stories.ideation import propose_stories
    from storyapp.services.stories.requests import IdeationRequest

    for collection in (Collection.objects.get(name=str(each)) for each in (20, size)):
        started = time.perf_counter()
        propose_stories(collection, IdeationRequest(), assistant_for(collection, silent), silent)
    return time.perf_counter() - started, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss


def main() -> None:
    with tempfile.TemporaryDirectory() as home:
        apart(build, home)
        (few_seconds, few_memory), (seconds, memory) = (apart(ideate, home, size) for size in SIZES)
    figure("Stories from 4,500 embedded clips", seconds, "s", at_most=10)
    figure("That over 450 clips: time", seconds / few_seconds, "x", at_most=11)
    figure("That over 450 clips: memory", memory / few_memory, "x", at_most=2)


if __name__ == "__main__":
    main()
