"""Which files are one moment, and which of them stays. The pictures are real and the embeddings made up."""

from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np
import pytest
from PIL import Image

from compute.excerpt import Excerpt
from compute.features.duplicates import Candidate, find_duplicates
from compute.testing.media import scene
from compute.video.frames import CachedFrames

NOON, YEAR = 1_700_000_000, 365 * 24 * 3600
WIDE = cv2.GaussianBlur(scene((560, 340), (130, 130, 130)), (0, 0), 0.7)
VIEW, OTHER_VIEW = WIDE[:, :512], scene((512, 340), seed=1)
MEANINGS = np.eye(2, dtype=np.float32)


def with_part(picture, left=200):
    changed = picture.copy()
    cv2.circle(changed, (left, 170), 18, (240, 40, 40), -1)
    return changed


@pytest.fixture
def clip(tmp_path):
    def make(name, picture=VIEW, meanings=(0,), seconds=None, **facts):
        frame = tmp_path / f"{len(list(tmp_path.iterdir()))}.jpg"
        Image.fromarray(picture).save(frame, quality=88)
        facts = {"pixels": picture.size, "seconds": seconds or 4, "file_seconds": seconds} | facts
        return Candidate(frame.stem, Path(name), [frame], MEANINGS[list(meanings)], **facts)

    return make


def repeats(*clips):
    found, backwards = (find_duplicates(order, {})[0] for order in (clips, clips[::-1]))
    assert found == backwards
    return {str(repeat.path): str(kept.path) for repeat, kept in found.items()}


@pytest.mark.parametrize(
    ("still", "other", "seconds"),
    [
        ("IMG_1.HEIC", "IMG_1.MOV", 3),
        ("PXL_1.MP.jpg", "PXL_1.mp4", 2),
        ("DSC_1.jpg", "DSC_1.ARW", None),
        ("PXL_1.RAW-01.COVER.jpg", "PXL_1.RAW-02.ORIGINAL.dng", None),
    ],
)
@pytest.mark.parametrize("times", [(None, None), (NOON, NOON + 1), (NOON, NOON + 9 * 3600)])
def test_of_a_cameras_pair_the_finished_still_stays(clip, still, other, seconds, times):
    partner = clip(other, OTHER_VIEW, seconds=seconds, file_time=times[1], pixels=10**8)

    assert repeats(clip(still, file_time=times[0]), partner) == {other: still}


@pytest.mark.parametrize(
    ("name", "facts"),
    [
        ("b/IMG_1.MOV", {}),
        ("a/IMG_1.MOV", {"file_time": NOON + YEAR}),
        ("a/IMG_1.MOV", {"meanings": [1]}),
        ("a/IMG_1.MOV", {"seconds": 12}),
    ],
)
def test_a_reused_name_is_no_pair(clip, name, facts):
    assert not repeats(clip("a/IMG_1.JPG", file_time=NOON), clip(name, OTHER_VIEW, **{"seconds": 3} | facts))


def test_a_live_photos_video_stands_in_for_a_faulty_still(clip):
    assert repeats(clip("1.jpg", is_faulty=True), clip("1.mov", seconds=3)) == {"1.jpg": "1.mov"}


def test_a_renamed_live_photo_is_paired_by_its_time(clip):
    video = clip("b.mov", with_part(WIDE[:, 20:532]), seconds=3, file_time=NOON - 1)

    assert repeats(clip("a.jpg", file_time=NOON), video) == {"b.mov": "a.jpg"}


def test_of_a_burst_of_live_photos_only_the_sharpest_still_stays(clip):
    burst = []
    for at, sharpness in enumerate([0.8, 0.99, 0.9]):
        picture = with_part(WIDE[:, 15 * at : 15 * at + 512], 150 + 60 * at)
        burst.append(clip(f"{at}.jpg", picture, file_time=NOON + at, sharpness=sharpness))
        burst.append(clip(f"{at}.mov", picture, file_time=NOON + at, seconds=3))

    assert repeats(*burst) == dict.fromkeys(["0.jpg", "0.mov", "1.mov", "2.jpg", "2.mov"], "1.jpg")


@pytest.mark.parametrize("times", [(None, None), (NOON, None), (NOON, NOON)])
@pytest.mark.parametrize("pixels", [1000, VIEW.size * 3 // 2])
def test_a_crop_gives_way_to_the_whole_picture(clip, times, pixels):
    crop = clip("a.jpg", cv2.resize(VIEW[40:320, 180:460], (400, 400)), file_time=times[1], pixels=pixels)

    assert repeats(crop, clip("b.jpg", file_time=times[0])) == {"a.jpg": "b.jpg"}


@pytest.mark.parametrize("time", [None, NOON, NOON + YEAR])
@pytest.mark.parametrize("picture", [VIEW, cv2.GaussianBlur(VIEW, (0, 0), 12)], ids=["detailed", "smooth"])
def test_a_smaller_edited_copy_is_found_whatever_its_date(clip, time, picture):
    edited = (255 * (cv2.resize(picture, None, fx=0.75, fy=0.75) / 255) ** 0.7).astype(np.uint8)

    assert repeats(clip("a.jpg", edited, file_time=time), clip("b.jpg", picture, file_time=NOON)) == {
        "a.jpg": "b.jpg"
    }


@pytest.mark.parametrize(
    ("times", "seconds"), [((None, None), None), ((NOON, NOON + 20), None), ((NOON, NOON + 60), 9)]
)
def test_two_steps_shot_from_one_spot_both_stay(clip, times, seconds):
    before = clip("a", file_time=times[0], seconds=seconds)

    assert not repeats(before, clip("b", with_part(VIEW), file_time=times[1], seconds=seconds))


def test_a_later_close_up_of_the_same_view_stays(clip):
    close_up = cv2.resize(VIEW[60:286, 100:440], (512, 340))

    assert not repeats(clip("a.jpg", file_time=NOON), clip("b.jpg", close_up, file_time=NOON + 30))


def test_a_video_repeats_another_file_only_if_it_shows_nothing_more(clip):
    take = [clip("take.mp4", seconds=20, start=start) for start in (0, 10)]
    copy = clip("copy.mp4", seconds=8)

    assert repeats(*take, copy, clip("goes on.mp4", seconds=8, meanings=[0, 1])) == {"copy.mp4": "take.mp4"}


def test_known_pairs_are_not_opened_again(clip):
    clips = [clip("a.jpg"), clip("b.jpg"), clip("c.jpg", OTHER_VIEW)]
    found, verdicts = find_duplicates(clips, {})
    for each in clips:
        each.frames[0].unlink()

    assert len(found) == 1
    assert find_duplicates(clips, verdicts) == (found, verdicts)
    assert find_duplicates([], verdicts) == ({}, {})


def test_a_short_dated_video_stays_in_place_of_its_smaller_copy(clip):
    copy = clip("a.mp4", seconds=3, pixels=1000)

    assert repeats(copy, clip("b.mp4", seconds=3, file_time=NOON)) == {"a.mp4": "b.mp4"}


@pytest.mark.parametrize("content", [None, b"", b"\xff\xd8\xff not a picture"])
def test_an_unreadable_original_is_compared_once_it_is_back(clip, tmp_path, content):
    original = tmp_path / "c.jpg"
    if content is not None:
        original.write_bytes(content)
    frames = CachedFrames(Excerpt(original, "digest", 0, 4), tmp_path, 1)
    kept, copy, unreadable = clip("a.jpg"), clip("b.jpg"), replace(clip("c.jpg"), frames=frames)

    found, verdicts = find_duplicates([kept, copy, unreadable], {})
    assert found == {copy: kept}

    Image.fromarray(VIEW).save(original)
    assert find_duplicates([kept, copy, unreadable], verdicts)[0] == {copy: kept, unreadable: kept}
