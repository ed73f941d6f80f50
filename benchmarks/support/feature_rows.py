"""Albums, talks, stories and studies of any size, stored as if analysed. Their files are tiny."""

import random
from collections.abc import Sequence
from datetime import UTC, datetime
from pathlib import Path

import numpy as np
from django.conf import settings
from PIL import Image

from compute.arc.storylines import shot_phrases
from compute.arc.trims import default_trim
from compute.capture.record import DAY, HOUR, Capture
from compute.edit import Edit, Finish, Part, evenly_spaced
from compute.render.framing.subject import Sighting
from compute.signals.capture import CAPTURE
from compute.signals.quality import QUALITY, Quality
from compute.signals.subject import SIGHTINGS_A_SECOND, SUBJECT
from compute.signals.transcript import TRANSCRIPT
from compute.signals.voice import VOICE, voices_in
from compute.speech.transcript import Speech
from compute.testing.albums import shot
from compute.testing.media import SAMPLE_RATE
from compute.testing.speech import spoken, write_talk
from storyapp.models import Clip, Collection, Source, Story
from storyapp.services.editing.styles import in_style
from storyapp.services.editing.versions import create_story
from storyapp.services.library.timeline import CollectionTimeline
from storyapp.services.media.originals import file_location
from storyapp.services.signals.duplicates import flag_duplicates
from storyapp.services.signals.store import forget_values
from storyapp.services.signals.times_and_places import update_times_and_places
from storyapp.testing.rows import store_pictures, store_values
from studies.models import Stimulus, Study
from studies.services.design.drafts import create_study
from studies.services.material.items import set_prompts

NEW_YEAR = datetime(2024, 1, 1, tzinfo=UTC).timestamp()
PHOTOS_A_DAY = 40
HOME, AWAY = (52.37, 4.9), [(41.9, 12.5), (64.15, -21.94), (37.39, -5.99)]
TAKE_SECONDS, CLIP_SECONDS = 120, 20
STRIPS = 24
METHODS = 5


def photo_album(count: int) -> Collection:
    """Days out near home across a year. A fifth of the days are spent on three trips."""
    collection, chance = Collection.objects.create(name=f"{count} photos"), random.Random(count)
    day_count = -(-count // PHOTOS_A_DAY)
    places = dict.fromkeys(chance.sample(range(365), day_count - day_count // 5), HOME)
    places |= {100 * (1 + at % 3) + at // 3: AWAY[at % 3] for at in range(day_count // 5)}
    captures = [
        Capture(
            NEW_YEAR + day * DAY + chance.uniform(9, 20) * HOUR,
            position=(places[day][0] + chance.gauss(0, 0.02), places[day][1] + chance.gauss(0, 0.02)),
            camera="Phone",
        )
        for day in chance.choices(list(places), k=count)
    ]
    paths = _originals(collection, "jpg", count)
    for path in paths:
        Image.frombytes("RGB", (32, 24), chance.randbytes(3 * 32 * 24)).save(path)
    sources = _sources(collection, paths, is_photo=True, width=4032, height=3024)
    _analysed(collection, dict(zip(sources, sorted(captures), strict=True)), [(0, 4)])
    flag_duplicates(collection)
    return collection


def talks(seconds: int) -> Collection:
    """One day's takes of someone who talks throughout, with their transcripts."""
    collection, chance = Collection.objects.create(name=f"{seconds} s of talk"), random.Random(seconds)
    first, *others = paths = _originals(collection, "mp4", seconds // TAKE_SECONDS)
    write_talk(first, np.zeros(TAKE_SECONDS * SAMPLE_RATE, np.float32), fps=1, options={"g": "2"})
    for path in others:
        path.hardlink_to(first)
    sources = _sources(collection, paths, width=1920, height=1080)
    captures = {
        source: Capture(NEW_YEAR + 9 * HOUR + 1.5 * TAKE_SECONDS * at, camera="Phone", seconds=TAKE_SECONDS)
        for at, source in enumerate(sources)
    }
    ranges = [(start, start + CLIP_SECONDS) for start in range(0, TAKE_SECONDS, CLIP_SECONDS)]
    clips = _analysed(collection, captures, ranges)
    takes = [_speech(chance) for _ in sources]
    voices = [voice for take in takes for voice in voices_in(take, ranges)]
    words = [{"words": take.words_in(*each), "language": "en"} for take in takes for each in ranges]
    forget_values(VOICE, clips)
    for signal, values in ((VOICE, voices), (TRANSCRIPT, words)):
        store_values(signal, dict(zip(clips, values, strict=True)))
    return collection


def event_story(collection: Collection, count: int) -> Story:
    """Of the largest event: upright and finished, with captions, and with its subjects found."""
    event = max(CollectionTimeline(collection).events, key=lambda event: len(event.clip_ids))
    by_id = collection.clips.select_related("source").in_bulk(event.clip_ids)
    chapters = {pk: chapter.name for chapter in event.chapters for pk in chapter.clip_ids}
    clips = [by_id[pk] for pk in evenly_spaced(event.clip_ids, count)]
    store_values(SUBJECT, {clip: _subject(clip) for clip in clips})
    parts = [Part(clip.pk, *default_trim(clip), chapter=chapters[clip.pk]) for clip in clips]
    edit = in_style(Edit(event.title, parts, Finish("9:16", captions=True)), "calm", collection)
    return create_story(collection.runs.create(method="arc", options={"event": event.id}), 0, edit)


def output_paths(count: int) -> list[str]:
    return [f"outputs/model{at % METHODS}/item{at // METHODS}.mp4" for at in range(count)]


def outputs_study(count: int) -> Study:
    """A draft that compares every method's video for each prompt, ready to launch."""
    study = create_study(preset="generated", name=f"{count} videos")
    facts = {"width": 512, "height": 512, "frame_rate": 24, "seconds": 4, "has_own_file": True}
    stimuli = Stimulus.objects.bulk_create(
        Stimulus(study=study, method=path.parent.name, item=path.stem, **facts)
        for path in map(Path, output_paths(count))
    )
    study.folder.mkdir(parents=True, exist_ok=True)
    for each in stimuli:
        each.own_path.write_text(str(each))
    set_prompts(study, {each.item: f"A slow pan over {each.item} at dusk" for each in stimuli})
    return study


def _originals(collection: Collection, suffix: str, count: int) -> list[Path]:
    (folder := Path(settings.DATA_ROOT, "DCIM", str(collection.pk))).mkdir(parents=True)
    return [folder / f"IMG_{at:04}.{suffix}" for at in range(count)]


def _sources(collection: Collection, paths: Sequence[Path], **fields: object) -> list[Source]:
    return Source.objects.bulk_create(
        Source(collection=collection, digest=str(path), **file_location(path), **fields) for path in paths
    )


def _analysed(
    collection: Collection, captures: dict[Source, Capture], ranges: Sequence[tuple[float, float]]
) -> list[Clip]:
    clips = Clip.objects.bulk_create(
        Clip(collection=collection, source=source, start=start, end=end, best_start=start, best_end=end)
        for source in captures
        for start, end in ranges
    )
    chance, phrases = random.Random(0), shot_phrases()
    store_pictures({clip: shot(clip.pk, chance.choice(phrases)).embedding for clip in clips})
    qualities = {clip: Quality(flags=[], best_start=clip.start, best_end=clip.start + 4) for clip in clips}
    store_values(QUALITY, qualities)
    store_values(CAPTURE, {clip: captures[clip.source] for clip in clips})
    update_times_and_places(collection)
    return clips


def _speech(chance: random.Random) -> Speech:
    """Sentences of two phrases, in the words of the imagined shots."""
    script: list[str | float] = []
    for _ in range(TAKE_SECONDS // 3):
        first, second = chance.sample(shot_phrases(), 2)
        script += [0.7, f"{first.capitalize()},", 0.25, f"and {second}."]
    speech = spoken(*script)
    voiced = [each for each in speech.voiced if each[1] < TAKE_SECONDS]
    return Speech(voiced, speech.words_in(0, voiced[-1][1]))


def _subject(clip: Clip) -> list[Sighting]:
    """It sways from side to side."""
    times = [0] if clip.is_photo else np.arange(clip.start, clip.end, 1 / SIGHTINGS_A_SECOND).tolist()

    def strips(middle: float) -> list[float]:
        weights = np.exp(-(((np.linspace(0, 1, STRIPS) - middle) / 0.1) ** 2))
        return (weights / weights.sum()).round(3).tolist()

    return [Sighting(time, strips(0.5 + 0.25 * np.sin(time / 2 + clip.pk)), strips(0.5)) for time in times]
