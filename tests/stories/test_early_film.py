"""The first event's film, which is made before the rest of the footage is read."""

import random
import zlib
from contextlib import suppress
from datetime import datetime, timedelta
from pathlib import Path

import numpy as np
import pytest
from django.urls import reverse

from compute.arc.events.first import MOST_WORK, UnreadFile, first_event
from compute.progress import silent
from compute.testing.albums import shot
from compute.testing.photos import write_photo
from storyapp.models import Collection, Job, Story
from storyapp.services.editing.versions import save_edit
from storyapp.services.library.cutting import STAGE as CUTTING
from storyapp.services.stories.ideation_jobs import footage_to_stories
from tests.event_rows import HILLS

DAY = 24 * 3600


def unread(*days):
    """Each is a day's number, or None for no date, and how many photos it has."""
    return [
        UnreadFile(Path(f"/{day}/IMG_{at}.jpg"), 0, None if day is None else day * DAY + 60 * at)
        for day, count in days
        for at in range(count)
    ]


@pytest.mark.parametrize(
    ("days", "chosen"),
    [
        ([(0, 2), (10, 20), (11, 20), (14, 20), (30, 500)], [(10, 20), (11, 20), (14, 20)]),
        ([(0, 20), (1, 20), (4, 500)], [(0, 20), (1, 20)]),
        ([(0, 3), (1, 90), (2, 500)], [(1, 90)]),
        ([(0, 900)], [(0, MOST_WORK)]),
        ([(None, 500)], [(None, MOST_WORK)]),
        ([(None, 500), (5, 10)], [(5, 10)]),
        ([(0, 50), (30, 50)], []),
        ([(10 * day, 1) for day in range(300)], []),
    ],
)
def test_the_first_event_is_whole_unless_it_is_long(days, chosen):
    files = unread(*days)
    random.Random(0).shuffle(files)
    assert first_event(files) == unread(*chosen)


@pytest.fixture
def collection(db, monkeypatch):
    """Its pictures' vectors are made up, and its films are not rendered."""

    def embed(frames, context):
        seeds = [zlib.crc32(frame.tobytes()) for frame in frames]
        return np.array([shot(seed, HILLS[seed % len(HILLS)]).embedding for seed in seeds])

    monkeypatch.setattr("compute.signals.picture.embed_frames", embed)
    monkeypatch.setattr("compute.signals.picture.fetch_model", lambda *_: None)
    monkeypatch.setattr("storyapp.services.stories.ideation_jobs.render_run", lambda *_, **__: None)
    monkeypatch.setattr("compute.arc.events.first.LEAST_REMAINING_WORK", 8)
    return Collection.objects.create(name="Photos")


def write_days(folder, *days):
    """The files' names do not follow their times."""
    for day, count in days:
        for at in range(count):
            time = datetime(2024, 6, 1, 9) + timedelta(days=day, minutes=10 * at)
            write_photo(folder / f"{99 - day}-{at}.jpg", f"{time:%Y:%m:%d %H:%M:%S}", seed=100 * day + at)
    return [str(folder)]


def read_the_first_event(collection, paths):
    def stop_at_the_rest(stage, done, total):
        if stage == CUTTING:
            raise KeyboardInterrupt

    with suppress(KeyboardInterrupt):
        footage_to_stories(stop_at_the_rest, collection.pk, paths)
    return Story.objects.get()


def days_told(story):
    clips = story.run.collection.clips.filter(pk__in=story.edit.clip_ids)
    return {clip.source.captured_at.day - 1 for clip in clips}


def test_the_early_film_joins_the_later_stories_with_its_edits(collection, tmp_path, admin_client):
    paths = write_days(tmp_path / "DCIM", (0, 8), (10, 12), (20, 7))
    (tmp_path / "DCIM" / "broken.jpg").write_bytes(b"\xff\xd8\xff")
    early = read_the_first_event(collection, paths)
    assert (collection.clips.count(), days_told(early)) == (8, {0})
    assert Job.objects.get().arguments["story_id"] == early.pk
    page = reverse("collection-jobs", args=[collection.pk])
    assert early.get_absolute_url() in admin_client.get(page).text
    edit = save_edit(early, 1, {"title": "Ours"}).edit

    for _ in range(2):
        footage_to_stories(silent, collection.pk, paths)
        run = collection.runs.get()
        stories = list(run.stories.all())
        assert [days_told(story) for story in stories[:3]] == [{10}, {0}, {20}]
        assert [(story.pk, story.edit) for story in stories if days_told(story) == {0}] == [(early.pk, edit)]
        assert run.notes == ['"Ours" was made before all the footage had been read.']
    shown = {pk for story in stories for pk in story.edit.clip_ids}
    assert set(run.unused_clips.all()) == set(collection.clips.exclude(pk__in=shown))
    assert collection.skipped_files.count() == 1
    assert early.get_absolute_url() not in admin_client.get(page).text


def test_the_film_of_a_trips_first_day_does_not_stand_for_the_trip(collection, tmp_path, monkeypatch):
    monkeypatch.setattr("compute.arc.events.first.MOST_WORK", 15)
    paths = write_days(tmp_path / "DCIM", (0, 12), (1, 12))
    early = read_the_first_event(collection, paths)
    footage_to_stories(silent, collection.pk, paths)
    stories = list(collection.runs.get().stories.all())
    assert [days_told(story) for story in stories] == [{0, 1}, {0}, {1}]
    assert stories[1] == early


def test_it_does_not_move_among_drafts_which_are_deleted_later(collection, tmp_path, settings):
    settings.LLM_BACKEND = "openai"
    paths = write_days(tmp_path / "DCIM", (0, 8), (10, 12))
    early = read_the_first_event(collection, paths)
    for _ in range(2):
        footage_to_stories(silent, collection.pk, paths)
        stories = Story.objects.all()
        assert [(each, each.run.is_draft) for each in stories if days_told(each) == {0}] == [(early, False)]
        assert [each.run.is_draft for each in stories if days_told(each) == {10}] == [True]
