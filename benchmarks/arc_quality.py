"""arc's strays and near-repeats beside `ideation-graph`'s, and what each of its ingredients does.

It uses the album's even-numbered files, which took no part in tuning. Stories have five clips. A stray is a
clip whose model-labelled theme in the manifest is not its story's commonest. A near-repeat has a DINOv2
cosine above 0.75 with an earlier clip of its story. arc uses neither signal. `--sheets` also draws blind
pairs for a judge: the best four stories of arc against those of each baseline, the five-clip stories against
each other, and each story against its counterpart without an ingredient.
Usage: python -m benchmarks.arc_quality [--home KEPT_DATA_FOLDER] [--sheets NEW_FOLDER]
"""

import argparse
import csv
from collections import Counter
from collections.abc import Sequence
from itertools import product
from pathlib import Path
from typing import Any
from unittest.mock import patch

import numpy as np

from benchmarks.support.blind_pairs import BlindStory, write_sheets
from benchmarks.support.reporting import figure, versus
from benchmarks.support.scratch_home import footage_folder, start_django
from compute.ideation.ideate import ideate
from compute.ideation.methods import method_named
from compute.progress import silent

LENGTH = 5
BEST = 4
NEAR_REPEAT = 0.75
BASELINES = ("direct", "visual", "ideation-graph")
ABLATIONS: dict[str, tuple[str, Any]] = {
    "storylines": ("compute.arc.themes.storylines", list),
    "ties by subject": ("compute.arc.selection.SAME_SUBJECT", 0),
    "the check for repeated views": ("compute.arc.selection.Selector._repeats", ([1, 2], [0, 1])),
    "variety of shots": ("compute.arc.selection.SAME_SHOT", 0),
    "the search for an order": (
        "compute.arc.structure.Structure.order",
        lambda shape: [*range(len(shape.scores))],
    ),
    "the smaller picture that speeds up embedding": (
        "compute.signals.picture.PICTURE_SIDES",
        {},
    ),
}


class Album:
    def __init__(self) -> None:
        from storyapp.services.library.collections import collection_named
        from storyapp.services.library.ingest import ingest
        from storyapp.services.llm.assistants import assistant_for
        from storyapp.services.media.frames import clip_frame
        from storyapp.services.stories.requests import story_clips

        folder = footage_folder("album")
        self.collection = collection_named("held", create=True)
        if not self.collection.clips.exists():
            ingest(self.collection, sorted(folder.glob("*[02468].*")), silent)
        self.clips = {clip.pk: clip for clip in story_clips(self.collection)}
        self.frames = {pk: clip_frame(clip) for pk, clip in self.clips.items()}
        self.assistant = assistant_for(self.collection, silent)
        with (folder.parent / "manifest.csv").open(encoding="utf-8") as file:
            self.themes = {
                Path(row["file"]).name: row["theme_model_labelled"] for row in csv.DictReader(file)
            }

    def stories(self, method: str, **options: Any) -> list[tuple[str, Sequence[int]]]:
        from storyapp.services.stories.ideation import ideation_input, propose_stories
        from storyapp.services.stories.requests import IdeationRequest

        request = IdeationRequest(method, options=options)
        if method == "arc":
            # Not stored, or an ablation would get the stored run back.
            commission = ideation_input(
                self.collection, request, [*self.clips.values()], self.assistant, silent
            )
            plans = ideate(method_named(method), commission, request.checked_options()).stories
            return [(plan.title, plan.clip_ids) for plan in plans]
        run = propose_stories(self.collection, request, self.assistant, silent)
        return [(story.title, story.edit.clip_ids) for story in run.stories.all()]

    def faults(self, method: str) -> tuple[int, float, float]:
        """How many full stories it makes, and their mean strays and near-repeats."""
        from compute.judging.local import APPEARANCE_MODEL
        from compute.judging.local.encoder import FrameEncoder

        stories = [ids for _, ids in self.stories(method, max_clips=LENGTH) if len(ids) == LENGTH]
        strays, repeats = [], []
        for ids in stories:
            themes = Counter(self.themes[self.clips[pk].source.name] for pk in ids)
            strays.append(LENGTH - max(themes.values()))
            frames = [self.frames[pk] for pk in ids]
            looks = np.array(
                [*FrameEncoder(APPEARANCE_MODEL, self.assistant.replies).appearance_vectors(frames).values()]
            )
            repeats.append((np.tril(looks @ looks.T, -1).max(axis=1) > NEAR_REPEAT).sum())
        return len(stories), *(float(np.mean(counts or [np.nan])) for counts in (strays, repeats))

    def blind_stories(self, method: str, maker: str = "", **options: Any) -> list[BlindStory]:
        return [
            BlindStory(maker or method, title, [self.frames[pk] for pk in ids])
            for title, ids in self.stories(method, **options)
        ]


def blind_pairs(album: Album) -> list[tuple[BlindStory, BlindStory]]:
    ours = album.blind_stories("arc")
    pairs = [
        pair for method in BASELINES for pair in product(ours[:BEST], album.blind_stories(method)[:BEST])
    ]
    short = (
        album.blind_stories(key, f"{key}, {LENGTH} clips", max_clips=LENGTH)
        for key in ("arc", "ideation-graph")
    )
    pairs += product(
        *([each for each in blind_stories if len(each.frames) == LENGTH] for blind_stories in short)
    )
    for name, (target, value) in ABLATIONS.items():
        with patch(target, value):
            others = album.blind_stories("arc", f"without {name}")
        for story in ours:
            twin = max(others, key=lambda other: len({*other.frames} & {*story.frames}))
            pairs += [(story, twin)] * (twin[1:] != story[1:])
    return pairs


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--home")
    parser.add_argument("--sheets", type=Path)
    options = parser.parse_args()
    start_django(options.home)
    album = Album()
    (count, strays, repeats), theirs = album.faults("arc"), album.faults("ideation-graph")
    figure(f"Five-clip stories from {len(album.clips)} clips (ideation-graph: {theirs[0]})", count)
    versus("Strays a story", strays, "ideation-graph", theirs[1], "", at_least=2)
    versus("Near-repeats a story", repeats, "ideation-graph", theirs[2], "", at_least=1)
    for name, (target, value) in ABLATIONS.items():
        with patch(target, value):
            print(
                "Without {}: {} stories, {:.2f} strays, {:.2f} near-repeats".format(
                    name, *album.faults("arc")
                )
            )
    if options.sheets:
        write_sheets(blind_pairs(album), options.sheets)


if __name__ == "__main__":
    main()
