import numpy as np
import pytest

from compute.testing.media import scene, write_frames
from compute.video.decode import pictures_at, read_pictures


def shown(path, times, **options):
    pictures = pictures_at(read_pictures(path, times[0], **options), times)
    return [(each.start, each.frame.to_ndarray().tobytes()) for each in pictures]


@pytest.fixture(
    params=[
        ("a.mp4", "libx264", {"x264-params": "b-adapt=0"}),
        ("a.mkv", "libx265", {"preset": "ultrafast", "x265-params": "log-level=none"}),
        ("a.ts", "libx264", {"x264-params": "b-adapt=0:tff=1"}),
    ],
    ids=["h264", "hevc", "interlaced"],
)
def uneven(request, tmp_path):
    """About 60 frames a second, at uneven times."""
    name, codec, options = request.param
    pictures = [np.roll(scene((96, 64)), index, axis=1) for index in range(90)]
    times = np.cumsum([0, *np.random.default_rng(0).choice([0.008, 0.016, 0.04], 89)]).tolist()
    options = {"g": "40", "bf": "3", "preset": "veryfast"} | options
    return write_frames(tmp_path / name, pictures, fps=60, times=times, codec=codec, options=options)


def test_skipping_never_changes_what_shows(uneven):
    random = np.random.default_rng(1)
    for count in (1, 2, 5, 20, 60, 200):
        times = np.sort(random.uniform(0, 2.2, count)).tolist()
        assert shown(uneven, times, only_at=times) == shown(uneven, times)


def test_frames_that_a_lower_rate_drops_are_not_decoded(tmp_path):
    pictures = [np.roll(scene(), index, axis=1) for index in range(60)]
    options = {"preset": "veryfast", "x264-params": "b-adapt=0:bframes=1:scenecut=0"}
    path = write_frames(tmp_path / "a.mp4", pictures, fps=60, options=options)
    assert len(list(read_pictures(path, only_at=[index / 30 for index in range(30)]))) <= 31
