"""An embedded collection of any size. Each clip has its own frame, and is near a random imagined shot."""

import random
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from PIL import Image

from compute.arc.storylines import shot_phrases
from compute.signals.quality import QUALITY, Quality
from compute.testing.albums import shot
from compute.testing.media import write_video

if TYPE_CHECKING:
    from storyapp.models import Collection

# As in a real collection, the same kinds of shot come again and again.
KINDS_OF_SHOT = 200


def made_up_album(name: str, count: int) -> "Collection":
    from storyapp.models import Clip, Collection, Source
    from storyapp.services.media.frames import clip_frames
    from storyapp.services.media.originals import file_location
    from storyapp.testing.rows import store_pictures, store_values

    collection, rng = Collection.objects.create(name=name), random.Random(0)
    (collection.cache_folder / "frames").mkdir(parents=True)
    place = file_location(write_video(Path(collection.cache_folder, "original.mp4"), seconds=5))
    sources = Source.objects.bulk_create(
        Source(collection=collection, digest=str(number), width=160, height=90, **place)
        for number in range(count)
    )
    clips = Clip.objects.bulk_create(
        Clip(collection=collection, source=source, start=0, end=5, best_start=0, best_end=4)
        for source in sources
    )
    vectors = [shot(clip.pk, rng.choice(shot_phrases()[:KINDS_OF_SHOT])).embedding for clip in clips]
    store_pictures(dict(zip(clips, vectors, strict=True)))
    quality = Quality(flags=[], best_start=0, best_end=4)
    store_values(QUALITY, dict.fromkeys(clips, quality))
    for clip in clips:
        first, *others = clip_frames(clip).paths
        Image.fromarray(np.random.default_rng(clip.pk).integers(0, 255, (9, 16, 3), np.uint8)).save(first)
        for path in others:
            path.hardlink_to(first)
    return collection
