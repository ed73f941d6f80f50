"""Clips and stories as rows alone, for tests and benchmarks that need many and never open their files."""

from pathlib import PurePath

import numpy as np

from compute.edit import Edit
from compute.signals.picture import PICTURE
from compute.signals.sensitive import SENSITIVE
from compute.signals.sharpness import SHARPNESS
from compute.signals.stretches import STRETCHES
from compute.signals.voice import VOICE
from storyapp.models import Clip, Source
from storyapp.services.editing.versions import create_story
from storyapp.services.signals.assets import as_asset
from storyapp.services.signals.context import signal_context
from storyapp.services.signals.store import DatabaseStore

SIGLIP_WIDTH = 768


def add_clip(collection, path="/footage/a.mp4", *, captured_at=None, state="present", **fields):
    source = _source(collection, path, captured_at=captured_at, state=state)
    source.save()
    clip = _clip(source, **fields)
    clip.save()
    return clip


def add_many_clips(collection, count):
    """Each has a random embedding."""
    first = collection.clips.count()
    paths = (f"/footage/day {number % 20}/{number}.mp4" for number in range(first, first + count))
    sources = Source.objects.bulk_create(_source(collection, path) for path in paths)
    clips = Clip.objects.bulk_create(_clip(source) for source in sources)
    vectors = np.random.default_rng(first).standard_normal((count, SIGLIP_WIDTH), np.float32)
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    store_pictures(dict(zip(clips, vectors, strict=True)))
    return clips


def store_values(signal, values, context=None):
    """By clip."""
    context = context or signal_context()
    encoded = {as_asset(clip): signal.codec.encode(value) for clip, value in values.items()}
    DatabaseStore(values, context).save(signal, signal.recipe(context), encoded)


def store_pictures(vectors):
    """By clip. They count as screened, silent and the same throughout, since the vectors are made up."""
    store_values(PICTURE, vectors)
    mark_screened(vectors)
    store_values(SHARPNESS, dict.fromkeys(vectors, 1.0))
    store_values(STRETCHES, {clip: [] for clip in vectors})
    store_values(VOICE, {clip: {"passages": [], "track": None} for clip in vectors})


def mark_screened(clips):
    store_values(SENSITIVE, dict.fromkeys(clips, False))


def add_story(run, parts, title="A day out", rank=0, video_name="", **version):
    story = create_story(run, rank, Edit(title, parts))
    story.versions.update(video_name=video_name, **version)
    story.refresh_from_db()
    return story


def _source(collection, path, **fields):
    folder = str(PurePath(path).parent)
    return Source(
        collection=collection, path=path, folder=folder, digest=path, width=160, height=90, **fields
    )


def _clip(source, **fields):
    defaults = {"start": 0, "end": 4, "best_start": 0, "best_end": 3, "voiced": []}
    return Clip(collection=source.collection, source=source, **defaults | fields)
