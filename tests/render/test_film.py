import base64
import resource
import threading

import av
import numpy as np
import pytest
from PIL import Image

from compute.errors import UserError
from compute.render.copies import preview
from compute.render.encode import render
from compute.render.timeline import Segment, Timeline
from compute.testing.media import (
    distance,
    flat,
    read_pictures,
    read_samples,
    scene,
    write_frames,
    write_video,
)
from compute.video.probe import probe
from compute.video.scan import scan


def test_the_stream_suits_browsers_and_says_nothing_of_its_source(tmp_path):
    private = {
        "title": "Our street",
        "location": "+48.8577+002.2950/",
        "creation_time": "2020-01-02T03:04:05Z",
    }
    source, out = write_video(tmp_path / "a.mov", seconds=0.2, metadata=private), tmp_path / "out" / "b.mp4"
    assert render(Timeline([Segment(source, 0, 0.2)]), out, tmp_path / "cache") == pytest.approx(0.2)
    with av.open(out) as file:
        video, audio = (stream.codec_context for stream in file.streams)
        assert (video.name, video.pix_fmt, video.width, video.height) == ("h264", "yuv420p", 1280, 720)
        assert (video.colorspace, video.color_primaries, video.color_trc, video.color_range) == (1, 1, 1, 1)
        assert (audio.name, audio.channels) == ("aac", 2)
        assert set(file.metadata) == {"major_brand", "minor_version", "compatible_brands", "encoder"}
    assert out.read_bytes().index(b"moov") < out.read_bytes().index(b"mdat")
    assert not read_samples(out).any()
    assert list(out.parent.iterdir()) == [out]


@pytest.mark.parametrize("fps", [10, 24, 30, 60])
def test_a_clip_shows_no_frame_of_its_neighbours(tmp_path, film, fps):
    scenes = [scene(seed=seed) for seed in range(3)]
    source = write_frames(tmp_path / "a.mkv", [each for each in scenes for _ in range(fps + 1)], fps=fps)
    _, shot, _ = scan(source)
    assert (
        max(distance(each, scenes[1]) for each in read_pictures(film(Segment(source, shot.start, shot.end))))
        < 4
    )


def test_every_frame_is_shown_once_when_the_rates_agree(tmp_path, film):
    source = write_frames(tmp_path / "a.mkv", [flat((8 * index,) * 3) for index in range(30)])
    pictures = read_pictures(
        film(Segment(source, 0.5, 1), Segment(source, 0, 0.01), Segment(source, 0.1, 0.2))
    )
    assert [round(picture.mean() / 8) for picture in pictures] == [*range(15, 30), 0, 3, 4, 5]


def test_another_shape_sits_on_a_blurred_fill(tmp_path, film):
    upright = scene((50, 90))
    picture = read_pictures(film(Segment(write_frames(tmp_path / "a.mp4", [upright] * 3), 0, 0.1)))[0]
    fill = picture[:, :48].astype(int)
    assert distance(picture[:, 55:105], upright) < 5
    assert 0.4 < fill.mean() / upright.mean() < 0.8
    assert np.abs(np.diff(fill, axis=1)).max() < 10


def test_a_photo_pans_slowly(tmp_path, film):
    Image.fromarray(scene((640, 360))).save(tmp_path / "a.png")
    pictures = read_pictures(film(Segment(tmp_path / "a.png", 0, 2)))
    assert len(pictures) == 60
    assert distance(pictures[0][:, 12:], pictures[-1][:, :-12]) < 4 < distance(pictures[0], pictures[-1])
    assert max(map(distance, pictures, pictures[1:])) < 3


def test_a_file_that_ends_within_a_clip_is_refused(tmp_path, film):
    source = write_video(tmp_path / "a.mkv", seconds=8)
    source.write_bytes(source.read_bytes()[: source.stat().st_size * 2 // 3])
    with pytest.raises(UserError, match=r"a\.mkv: The file is truncated"):
        film(Segment(source, 0, 8))


def test_a_failed_render_names_the_file_and_keeps_the_last_film(tmp_path, film):
    source = write_video(tmp_path / "a.mp4")
    out = film(Segment(source, 0, 1))
    with pytest.raises(UserError, match=r"gone\.mp4: The file is missing"):
        film(Segment(source, 0, 2), Segment(tmp_path / "gone.mp4", 0, 1))
    with pytest.raises(UserError, match="starts after the video's end"):
        film(Segment(source, 5, 6))
    with pytest.raises(UserError, match="end after it starts"):
        Segment(source, 1, 1)
    with pytest.raises(UserError, match="at least one clip"):
        film()
    assert probe(out).duration == 1


def test_a_full_disk_is_not_blamed_on_a_file(tmp_path, film):
    segment = Segment(write_video(tmp_path / "a.mp4"), 0, 2)
    room = film(segment).stat().st_size // 2
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (room, limits[1]))
    try:
        with pytest.raises(OSError, match="too large"):
            film(segment)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)


@pytest.mark.slow
def test_progress_can_cancel_from_the_callers_own_thread(tmp_path):
    source, threads = write_video(tmp_path / "a.mp4", fps=1), set()

    def cancel(_, done, total):
        threads.add(threading.current_thread())
        if done:
            raise KeyboardInterrupt

    timeline = Timeline([Segment(source, 0, 100 + more, muted=True) for more in range(3)], 320, 180)
    with pytest.raises(KeyboardInterrupt):
        render(timeline, tmp_path / "film.mp4", tmp_path / "cache", cancel)
    assert threads == {threading.current_thread()}
    assert not [*tmp_path.glob("cache/*.mov"), *tmp_path.glob("film.mp4")]


def test_progress_rises_to_its_total(tmp_path):
    source, reports = write_video(tmp_path / "a.mp4", seconds=3), []
    timeline = Timeline([Segment(source, 0, 2.5), Segment(source, 0, 3)], 160, 90, dissolve=True, title="A")
    render(timeline, tmp_path / "film.mp4", tmp_path / "cache", lambda _, *report: reports.append(report))
    assert reports == sorted(reports)
    assert set(reports) == {(done, 8) for done in range(9)}


def test_a_preview_is_small_and_silent(tmp_path):
    preview(write_video(tmp_path / "a.mp4", size=(360, 640), sound=True), 0.5, 1.5, tmp_path / "b.mp4")
    media = probe(tmp_path / "b.mp4")
    assert (media.width, media.height, media.duration, media.has_audio) == (270, 480, 1, False)


PLAY_AND_SEEK = """async (times) => {
  const video = document.querySelector("video"), canvas = new OffscreenCanvas(1, 1).getContext("2d");
  const seen = [];
  const event = (name) => new Promise((resolve) => video.addEventListener(name, resolve, { once: true }));
  video.muted = true;
  await video.play();
  await event("ended");
  for (const time of times) {
    const shown = new Promise((resolve) => video.requestVideoFrameCallback(resolve));
    video.currentTime = time;
    await Promise.all([event("seeked"), shown]);
    canvas.drawImage(video, 0, 0, 1, 1);
    seen.push([...canvas.getImageData(0, 0, 1, 1).data].slice(0, 3));
  }
  return [video.duration, seen];
}"""


def test_it_plays_and_seeks_in_chromium(tmp_path, film, page):
    colours = [(200, 30, 30), (30, 200, 30), (30, 30, 200)]
    sources = [write_frames(tmp_path / f"{n}.mp4", [flat(colour)] * 15) for n, colour in enumerate(colours)]
    encoded = base64.b64encode(film(*[Segment(source, 0, 0.5) for source in sources]).read_bytes()).decode()
    page.set_content(f'<video src="data:video/mp4;base64,{encoded}"></video>')
    duration, seen = page.evaluate(PLAY_AND_SEEK, [0.52, 1.2, 0.48])
    assert duration == pytest.approx(1.5, abs=0.03)
    assert distance(seen, [colours[1], colours[2], colours[0]]) < 6
