"""What the way from a folder to stories and a film costs: the download, the memory and the time.

The download and the memory are those of photos, silent video and speech together, from an empty data folder
and an empty Hugging Face cache, so it fetches the models twice. Memory is that of all processes at once.
The times are on the album, with the models downloaded but not loaded.

arc describes no clips, so beside the paper's recipe it is another method, not the same work done faster.
The same work, describing and imagining, is compared separately. The paper's recipe (five frames, 120 tokens
from each model, one clip at a time) is timed on one clip, and plain batching (one frame, 36 and 64 tokens) on
eight.
Usage: python -m benchmarks.first_stories
"""

import tempfile
from pathlib import Path

from benchmarks.support.apart import apart
from benchmarks.support.commands import IDEATE, measured
from benchmarks.support.footprint import report_footprint
from benchmarks.support.reporting import figure, versus
from benchmarks.support.scratch_home import footage_folder


def ideate(home: str, *arguments: object) -> float:
    return measured(*IDEATE, *arguments, STORYREEL_HOME=home).wall


def report_times(files: list[Path]) -> float:
    """Returns the seconds that a file takes, cold."""
    with tempfile.TemporaryDirectory() as home:
        seconds = ideate(home, *files)
        figure(f"{len(files)} files to stories, cold", seconds, "s", at_most=150)
        more = ideate(home, *sorted(footage_folder("formats").iterdir())[:10])
        figure(
            "Adding 10 files and asking again, over the cold cost of 10",
            more / (10 * seconds / len(files)),
            "x",
        )
        figure(
            "New stories from the analysed album", ideate(home, "--seed=1", "--seconds=20"), "s", at_most=10
        )
        figure("The same, on a new subject", ideate(home, "--about=a day by the water"), "s", at_most=10)
    return seconds / len(files)


def recipe(name: str, *arguments: object) -> float:
    """Imported in the process that runs it, since it loads torch."""
    from benchmarks.support import stock_recipe

    return getattr(stock_recipe, name)(*arguments)


def main() -> None:
    report_footprint()
    files = sorted(footage_folder("album").iterdir())
    by_arc = report_times(files)
    papers = apart(recipe, "stock_seconds", files[:1], 5, (120, 120))
    versus(
        "A file to stories by arc, which describes none",
        by_arc,
        "the paper's recipe",
        papers,
        "s",
        at_least=50,
    )
    ours, batched = (
        apart(recipe, "own_seconds", files[:8]),
        apart(recipe, "stock_seconds", files[:8], 1, (36, 64)),
    )
    versus(
        "Describing a clip from one frame and imagining shots",
        ours,
        "batched float32",
        batched,
        "s",
        at_least=1,
    )


if __name__ == "__main__":
    main()
