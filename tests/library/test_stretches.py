"""A clip is searched and shown by all that it holds, not by its middle frame."""

from dataclasses import replace

import cv2
import numpy as np
import pytest
from PIL import Image

from compute.arc.focus import focused
from compute.arc.trims import default_trim, trim_to
from compute.features.novelty import novelty, patches
from compute.features.stretches import Stretch
from compute.progress import silent
from compute.signals.stretches import MIN_NOVELTY, STRETCHES
from compute.testing.albums import shot
from compute.testing.media import read_pictures, scene, visit, write_frames, write_video
from storyapp.services.library.ingest import ingest
from storyapp.services.library.search import ranked_by_likeness, ranked_by_query
from storyapp.services.signals.context import signal_context
from storyapp.services.signals.store import stored_values
from storyapp.services.stories.drafts import draft_stories

VIEW, DOG, BOAT, CAT = np.eye(4, dtype=np.float32)
WORDS = {"a dog": DOG, "a boat": BOAT, "a cat": CAT}
STORY = [Stretch(10, 14, 0.0, BOAT), Stretch(16, 20, -0.04, VIEW), Stretch(22, 28, 0.06, DOG)]


def focus(stretches, subject=""):
    asset = replace(shot(1, "a floor", seconds=18), frames=list("abcde"), best_seconds=(16, 20))
    asset.signals[STRETCHES.name] = STRETCHES.codec.decode(STRETCHES.codec.encode(stretches))
    return asset, focused([asset], subject, lambda phrases: np.array([WORDS[each] for each in phrases]))[0]


@pytest.mark.parametrize(
    ("subject", "stretch", "frames"),
    [("", STORY[2], "de"), ("A boat", STORY[0], "a"), ("a cat", STORY[2], "de")],
)
def test_no_trim_leaves_the_stretch_of_the_subject_or_else_of_most_interest(subject, stretch, frames):
    _, shown = focus(STORY, subject)

    assert np.array_equal(shown.embedding, stretch.picture)
    assert (trim_to(shown, 30), shown.frames) == (stretch[:2], list(frames))
    assert stretch.start <= shown.best_seconds[0] < shown.best_seconds[1] <= stretch.end


@pytest.mark.parametrize("stretches", [[], [Stretch(10, 18, 0.05, DOG), Stretch(20, 28, 0.06, DOG)]])
def test_a_clip_that_shows_as_much_throughout_is_unchanged(stretches):
    asset, shown = focus(stretches, "a dog")

    assert shown is asset


def test_a_glimpse_is_widened_and_a_neighbour_as_good_is_kept():
    glimpse = [Stretch(10, 24, 0, VIEW), Stretch(27, 28, 0.1, DOG)]
    two = [Stretch(10, 14, 0, VIEW), Stretch(16, 20, 0.09, CAT), Stretch(22, 28, 0.1, DOG)]

    assert [trim_to(focus(each)[1], 30) for each in (glimpse, two)] == [(25, 28), (16, 28)]


def test_a_small_newcomer_is_novel_and_a_pan_is_not():
    wide = scene((600, 288))
    view, panned, entered = wide[:, :512], wide[:, 88:], wide[:, :512].copy()
    cv2.circle(entered, (300, 150), 35, (150, 90, 40), -1)
    before, *after = (patches(Image.fromarray(each)) for each in (view, panned, entered))

    assert novelty(before, after[0]) < MIN_NOVELTY < novelty(before, after[1])


@pytest.mark.model
def test_a_steady_clip_costs_no_further_embedding(collection, folder, monkeypatch):
    monkeypatch.setattr("compute.signals.stretches.embed_frames", lambda *_, **__: pytest.fail("embedded"))
    clips = ingest(collection, [write_video(folder / "pan.mp4", seconds=14)], silent).clips

    assert list(stored_values(STRETCHES, clips, signal_context()).values()) == [[]]


@pytest.mark.model
def test_a_late_subject_is_found_and_shown(collection, folder, test_data):
    view, dog, *others = (
        [cv2.resize(each, (480, 270)) for each in read_pictures(test_data / f"{name}.mp4")[:60:2]]
        for name in ("footage/album/clip_001", "reframe/dog", "reframe/cows", "reframe/blackswan")
    )
    write_frames(folder / "1.mp4", visit(view, dog, 17, 12, 17), fps=12)
    for number, pictures in enumerate([view, dog, *others], 2):
        write_frames(folder / f"{number}.mp4", pictures, fps=12)
    late, _, only_dog, *_ = ingest(collection, [folder], silent).clips

    assert late.seconds == pytest.approx(17)
    assert set(ranked_by_query(collection.clips.all(), "a dog", silent)[:2]) == {late.pk, only_dog.pk}
    assert ranked_by_likeness(collection.clips.all(), only_dog)[0] == late.pk
    assert default_trim(late)[0] >= 11.5
    parts = [part for story in draft_stories(collection, silent).stories.all() for part in story.edit.clips]
    assert [part.start >= 11.5 for part in parts if part.id == late.pk] == [True]


@pytest.mark.model
def test_a_large_video_is_looked_through_by_its_key_frames(collection, folder, monkeypatch):
    monkeypatch.setattr("compute.video.key_frames.MIN_PIXELS", 0)
    view = scene((320, 180))
    # The stored frames are at 4.8 s and 8 s. The disc grows and shrinks, so that it makes no cut.
    radii = np.interp(np.arange(16 * 30) / 30, [4.9, 5.9, 6.9, 7.9], [0, 60, 60, 0]).astype(int).tolist()
    pictures = [cv2.circle(view.copy(), (160, 90), radius, (250, 140, 20), -1) for radius in radii]
    path = write_frames(folder / "a.mp4", pictures, options={"x264-params": "keyint=30:scenecut=0"})
    clips = ingest(collection, [path], silent).clips

    [[before, visited, after]] = stored_values(STRETCHES, clips, signal_context()).values()
    assert (before.start, visited.start, visited.end, after.end) == (0, 6, 6, 16)
