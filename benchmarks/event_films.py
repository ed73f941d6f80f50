"""Whether arc finds the events of real albums, each flattened into one folder with a name that says nothing.

A true event is a subfolder, or else the whole album; the meals of home-cooking are not marked, so it is left
out of that count. `--sheets` also draws blind, untitled pairs for a judge: each album's first film against as
many of the album's files picked at even intervals, and where an album has several large events, each one's
film against even picks from that event alone.
Usage: python -m benchmarks.event_films [--home KEPT_DATA_FOLDER] [--sheets NEW_FOLDER] [ALBUM...]
"""

import argparse
import shutil
import zlib
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from django.conf import settings

from benchmarks.support.blind_pairs import BlindStory, write_sheets
from benchmarks.support.reporting import figure
from benchmarks.support.scratch_home import footage_folder, start_django
from compute.progress import silent

if TYPE_CHECKING:
    from storyapp.models import Clip

UNMARKED = "home-cooking"
FEWEST_FILES = 6
PURE_SHARE = 0.9


class EventAlbum:
    def __init__(self, folder: Path) -> None:
        from storyapp.services.library.collections import collection_named
        from storyapp.services.library.ingest import ingest
        from storyapp.services.llm.assistants import assistant_for
        from storyapp.services.stories.files import shot_at
        from storyapp.services.stories.ideation import propose_stories
        from storyapp.services.stories.requests import IdeationRequest

        self.name, files = folder.name, [path for path in folder.rglob("*") if path.is_file()]
        flat = Path(settings.MEDIA_ROOT, self.name, "photos")
        flat.mkdir(parents=True, exist_ok=True)
        for path in files:
            shutil.copy2(path, flat)
        collection = collection_named(f"album{zlib.crc32(self.name.encode())}", create=True)
        self.clips = sorted(
            ingest(collection, [flat], silent).clips, key=lambda clip: shot_at(clip.source, clip.start)
        )
        folders = {path.name: path.parent.name for path in files}
        self.event_of = {clip: folders[clip.source.name] for clip in self.clips}
        run = propose_stories(collection, IdeationRequest(), assistant_for(collection, silent), silent)
        self.stories, by_id = list(run.stories.with_current()), {clip.pk: clip for clip in self.clips}
        self.films = [[by_id[pk] for pk in story.edit.clip_ids] for story in self.stories]

    @property
    def true_events(self) -> list[str]:
        sizes = Counter(self.event_of.values())
        return [event for event, size in sizes.items() if size >= FEWEST_FILES and self.name != UNMARKED]

    def film_of(self, event: str) -> list["Clip"] | None:
        for film in self.films:
            is_pure = np.mean([self.event_of[clip] == event for clip in film]) >= PURE_SHARE
            if is_pure and film == sorted(film, key=self.clips.index):
                return film
        return None

    def blind_pairs(self) -> Iterator[tuple[BlindStory, BlindStory]]:
        yield _against_even_picks(self.name, self.films[0], self.clips)
        for event in self.true_events if len(set(self.event_of.values())) > 1 else ():
            if film := self.film_of(event):
                yield _against_even_picks(
                    event, film, [clip for clip in self.clips if self.event_of[clip] == event]
                )


def _against_even_picks(
    name: str, film: Sequence["Clip"], clips: Sequence["Clip"]
) -> tuple[BlindStory, BlindStory]:
    from storyapp.services.media.frames import clip_frame

    even = [clips[round(at)] for at in np.linspace(0, len(clips) - 1, len(film))]
    return (
        BlindStory(f"arc, {name}", "", list(map(clip_frame, film))),
        BlindStory(f"even, {name}", "", list(map(clip_frame, even))),
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("albums", nargs="*")
    parser.add_argument("--home")
    parser.add_argument("--sheets", type=Path)
    options = parser.parse_args()
    start_django(options.home)
    folders = sorted(footage_folder("../events").glob("*/"))
    albums = [EventAlbum(each) for each in folders if each.name in (options.albums or [each.name])]
    for album in albums:
        for story in album.stories:
            print(f"{album.name}: {story.title} ({len(story.edit.clips)} shots, {story.seconds:.0f} s)")
    told = [bool(album.film_of(event)) for album in albums for event in album.true_events]
    figure(f"True events, of {len(told)}, with a film of their own in order", sum(told), at_least=len(told))
    if options.sheets:
        write_sheets([pair for album in albums for pair in album.blind_pairs()], options.sheets)


if __name__ == "__main__":
    main()
