"""Does `arc` put the pieces of unseen videos back in order, with at most half the errors of `submodular`?

`pieces` says how the videos are split and cut. Methods get each set in the order of its random names.
An error is two true neighbours that the order parts, or, with direction, also plays backwards. Shares are
averaged within a video, then over videos. Mixes join the sets with short gaps of three videos.
The ablation takes one ingredient at a time out of the features. Pieces are kept in the system's temporary
folder, so only the first run cuts them.
Usage: python -m benchmarks.composition [paper]; `paper` runs the slower evaluation of the paper's methods.
"""

import sys
import tempfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.support import paper_composition
from benchmarks.support.pieces import held_out_sets
from benchmarks.support.reporting import figure, versus
from benchmarks.support.scratch_home import footage_folder, start_django
from compute.composition.method import Commission
from compute.composition.methods import method_named
from compute.composition.weights import SHIPPED_WEIGHTS
from compute.features.clip_features import ClipFeatures
from compute.progress import silent
from compute.signals.store import SignalReader

FOLDER = Path(tempfile.gettempdir(), "storyreel-benchmark-pieces")
VIDEOS_A_MIX = 3
ERRORS, WITH_DIRECTION = "errors", "with direction"

FeatureChange = Callable[[ClipFeatures], ClipFeatures]
CONTENDERS: dict[str, tuple[str, FeatureChange]] = {
    **{key: (key, replace) for key in ("arc", "submodular", "nearest", "plot-analysis", "shuffled")},
    "arc, not carried on": ("arc", lambda clip: replace(clip, carried_on=clip.carried_on[:, :1])),
    "arc, no detail": ("arc", lambda clip: replace(clip, detail_range=clip.detail_range * 0)),
    "arc, no thumbnails": ("arc", lambda clip: replace(clip, carried_on=STRIPES)),
}
# The same for every clip, and not blank.
STRIPES = np.resize(np.float32([0, 255]), (2, 1, 9, 16, 3))


@dataclass(frozen=True)
class Puzzle:
    video: str
    kind: str
    takes: list[list[ClipFeatures]]  # Each in its true order.


def puzzles(measure: Callable[[list[Path]], list[ClipFeatures]]) -> Iterator[Puzzle]:
    to_mix = {}
    for each in held_out_sets(footage_folder(""), FOLDER):
        clips = measure(each.files)
        yield Puzzle(each.video, f"{Path(each.video).parent}, {each.cut}", [clips])
        if each.cut == "short gaps":
            to_mix[each.video] = clips
    takes = list(to_mix.values())
    for first in range(0, len(takes) - VIDEOS_A_MIX + 1, VIDEOS_A_MIX):
        yield Puzzle(f"mix {first}", "mixes", takes[first : first + VIDEOS_A_MIX])


def errors(puzzle: Puzzle, key: str, change: FeatureChange, read: SignalReader) -> dict[str, float]:
    """Of the true neighbours, the share that the order parts."""
    # Places of different takes are never consecutive.
    places = {
        clip: 100 * number + place
        for number, take in enumerate(puzzle.takes)
        for place, clip in enumerate(take)
    }
    given, method = sorted(places, key=lambda clip: clip.excerpt.path), method_named(key)
    commission = Commission(range(len(given)), list(map(change, given)), SHIPPED_WEIGHTS, 0, read)
    steps = np.diff([places[given[index]] for index in method.compose(commission, method.options()).indices])
    true_cuts = len(given) - len(puzzle.takes)
    return {ERRORS: 1 - sum(abs(steps) == 1) / true_cuts, WITH_DIRECTION: 1 - sum(steps == 1) / true_cuts}


def scores() -> pd.DataFrame:
    from storyapp.services.stories.files import extractor_for, whole_file

    extractor = extractor_for(None, silent)
    return pd.DataFrame(
        {
            "video": puzzle.video,
            "kind": puzzle.kind,
            "method": name,
            **errors(puzzle, *contender, extractor.read),
        }
        for puzzle in puzzles(lambda files: extractor.clips([whole_file(path)[1] for path in files]))
        for name, contender in CONTENDERS.items()
    )


def report(rows: pd.DataFrame) -> None:
    rows = pd.concat([rows, rows[rows["kind"] != "mixes"].assign(kind="all single videos")])
    by_video = rows.groupby(["kind", "method", "video"]).mean().groupby(["kind", "method"])
    means = by_video.mean()
    print(rows.groupby("kind")["video"].nunique().to_string())
    for score in (ERRORS, WITH_DIRECTION):
        print(f"\n{score}\n{means[score].unstack('kind').to_markdown(floatfmt='.2f')}\n")
    percent = 100 * means.loc["all single videos"]
    for peer, least in (("submodular", 2), ("nearest", 1)):
        ours, theirs = percent.loc[["arc", peer], ERRORS]
        versus("Adjacency errors on pieces of unseen videos", ours, peer, theirs, "%", at_least=least)
    figure("The same, counting direction", percent.loc["arc", WITH_DIRECTION], "%")


if __name__ == "__main__":
    start_django()
    if sys.argv[1:] == ["paper"]:
        paper_composition.main()
    else:
        report(scores())
