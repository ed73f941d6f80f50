import os
import shutil
import wave
from datetime import UTC, datetime
from threading import Event

import pytest
from PIL import Image

from compute.errors import UserError
from compute.progress import silent
from compute.testing.media import scene, write_video
from storyapp.services.library import cutting
from storyapp.services.library.ingest import add_files
from storyapp.services.media.frames import clip_frame, clip_frames
from storyapp.services.stories.ideation_jobs import footage_to_stories


def add(collection, *paths):
    return add_files(collection, paths, silent)


def names(files):
    return sorted(file.name for file in files)


def test_videos_and_photos_become_clips_and_originals_stay_as_they_were(collection, folder):
    video = write_video(folder / "a.mp4", metadata={"creation_time": "2024-05-06T07:08:09Z"})
    Image.fromarray(scene((90, 160))).save(folder / "b.png")
    before = (video.read_bytes(), video.stat().st_mtime_ns)

    first, second = add(collection, folder).clips

    assert (first.source.path, first.start, first.end) == (str(video), 0, pytest.approx(2, abs=0.1))
    assert first.source.captured_at == datetime(2024, 5, 6, 7, 8, 9, tzinfo=UTC)
    assert (second.source.is_photo, second.source.width, second.source.height) == (True, 90, 160)
    assert all(path.exists() for path in clip_frames(first).paths + clip_frames(second).paths)
    assert (video.read_bytes(), video.stat().st_mtime_ns) == before
    assert sorted(path.name for path in folder.iterdir()) == ["a.mp4", "b.png"]


@pytest.mark.parametrize("name", ['it\'s "fine".mp4', "12:30 %d [1].mp4", "海の 动画 видео.mp4", "-i.mp4"])
def test_any_name_works(collection, folder, name):
    write_video(folder / "plain.mp4").rename(folder / name)
    assert names(clip.source for clip in add(collection, folder).clips) == [name]


def test_relative_paths_are_stored_whole(collection, folder, monkeypatch):
    video = write_video(folder / "a.mp4")
    monkeypatch.chdir(folder)
    assert [clip.source.path for clip in add(collection, "../footage/a.mp4", ".").clips] == [str(video)]


def test_sidecars_and_hidden_files_are_passed_over_quietly(collection, folder):
    write_video(folder / "a.mp4")
    write_video(folder / ".trash" / "b.mp4", seed=1)
    write_video(folder / "@eaDir" / "c.mp4", seed=2)
    for name in ("._a.mp4", ".DS_Store", "a.XMP", "a.AAE", "a.THM", "a.mp4.json", "Thumbs.db"):
        (folder / name).write_text("clutter")
    (folder / "loop").symlink_to(folder)

    report = add(collection, folder)

    assert (len(report.clips), report.skipped) == (1, [])


def test_the_data_folder_is_not_taken_for_footage(collection, folder, settings):
    settings.DATA_ROOT = folder / "data"
    write_video(folder / "a.mp4")
    write_video(folder / "data" / "story.mp4", seed=1)
    assert len(add(collection, folder).clips) == 1


def test_bad_files_are_skipped_with_reasons_and_the_rest_go_on(collection, folder):
    whole = write_video(folder / "whole.mp4", seconds=4).read_bytes()
    (folder / "cut.mp4").write_bytes(whole[: len(whole) // 2])
    (folder / "empty.mov").touch()
    (folder / "link.mp4").symlink_to(folder / "nowhere")
    (folder / os.fsdecode(b"caf\xe9.mp4")).write_bytes(whole)
    os.mkfifo(folder / "pipe.mp4")
    with wave.open(str(folder / "voice.wav"), "wb") as sound:
        sound.setparams((1, 2, 8000, 0, "NONE", ""))
        sound.writeframes(bytes(16000))

    report = add(collection, folder)

    reasons = {file.name: file.reason for file in report.skipped}
    assert set(reasons) == {"cut.mp4", "empty.mov", "link.mp4", "caf\ufffd.mp4", "pipe.mp4", "voice.wav"}
    assert len(set(reasons.values())) == len(reasons)
    assert "empty" in reasons["empty.mov"]
    assert names(clip.source for clip in report.clips) == ["whole.mp4"]


def test_a_mended_file_leaves_the_skipped_list(collection, folder):
    (folder / "a.mp4").touch()
    add(collection, folder)
    assert collection.skipped_files.count() == 1
    write_video(folder / "a.mp4")
    assert (add(collection, folder).added, collection.skipped_files.count()) == (1, 0)


def test_a_missing_path_or_a_folder_without_footage_is_refused(collection, folder):
    (folder / "notes.txt").write_text("no footage")
    with pytest.raises(UserError, match="no videos or photos in"):
        add(collection, folder)
    with pytest.raises(UserError, match=r"no file or folder at .*typo"):
        add(collection, folder / "typo")


def test_ingesting_again_reads_nothing(collection, folder, monkeypatch):
    write_video(folder / "a.mp4")
    first = add(collection, folder)
    monkeypatch.setattr("hashlib.file_digest", None)
    monkeypatch.setattr(cutting, "probe", None)
    again = add(collection, folder)
    assert (first.added, again.added, again.clips) == (1, 0, first.clips)


def test_copies_add_nothing(collection, folder, monkeypatch):
    video = write_video(folder / "a.mp4")
    shutil.copy(video, folder / "b.mp4")
    first = add(collection, folder)
    monkeypatch.setattr(cutting, "scan", None)
    later = add(collection, shutil.copy(video, folder / "c.mp4"))
    assert (first.added, later.added, later.clips) == (1, 0, first.clips)


def test_a_stopped_ingest_goes_on_where_it_was(collection, folder, monkeypatch):
    for seed in range(3):
        write_video(folder / f"{seed}.mp4", seed=seed)

    monkeypatch.setattr(cutting, "BATCH_FILES", 1)

    def stop_after_two(stage, done, total):
        if collection.clips.count() == 2:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        add_files(collection, [folder], stop_after_two)
    scanned, scan = [], cutting.scan
    monkeypatch.setattr(cutting, "scan", lambda path, speech: scanned.append(path.name) or scan(path))

    assert len(add(collection, folder).clips) == 3
    assert scanned == ["2.mp4"]


def test_a_slow_file_does_not_hold_back_the_clips_of_the_next(collection, folder, monkeypatch):
    write_video(folder / "a slow one.mp4")
    write_video(folder / "b.mp4", seed=1)
    is_saved, scan = Event(), cutting.scan

    def scan_once_b_is_saved(path, speech):
        assert path.name == "b.mp4" or is_saved.wait(20)
        return scan(path)

    monkeypatch.setattr(cutting, "FILES_AT_ONCE", 2)
    monkeypatch.setattr(cutting, "scan", scan_once_b_is_saved)
    report = add_files(collection, [folder], lambda *_: collection.clips.exists() and is_saved.set())
    assert [clip.source.name for clip in report.clips] == ["a slow one.mp4", "b.mp4"]


def test_frames_are_made_again_after_the_cache_is_cleared(collection, folder):
    write_video(folder / "a.mp4")
    (clip,) = add(collection, folder).clips
    shutil.rmtree(collection.cache_folder)
    assert Image.open(clip_frame(clip)).size == (160, 90)


@pytest.mark.model
def test_too_few_clips_for_a_story_is_no_failure_but_none_is(collection, folder):
    (folder / "empty.mov").touch()
    with pytest.raises(UserError, match="None of the files gave a clip"):
        footage_to_stories(silent, collection.pk, [str(folder)])

    write_video(folder / "a.mp4")
    footage_to_stories(silent, collection.pk, [str(folder)])

    assert (collection.clips.count(), collection.runs.count()) == (1, 0)
