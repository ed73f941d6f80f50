from itertools import pairwise

import av
import cv2
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from compute.errors import UserError
from compute.excerpt import Excerpt
from compute.speech.transcript import Speech
from compute.testing.media import distance, flat, scene, write_frames, write_video
from compute.video import key_frames
from compute.video.decode import read_key_pictures, read_pictures
from compute.video.scan import rescan, scan
from compute.video.shots.skim import read_samples

FPS = 30
REGULAR = {"options": {"x264-params": "keyint=30:scenecut=0"}}
OPEN_HEVC = {"preset": "ultrafast", "x265-params": "keyint=30:scenecut=0:open-gop=1:log-level=none"}
ENCODERS = {
    "regular key frames": REGULAR,
    "no B-frames": {"options": {"x264-params": "keyint=30:scenecut=0:bframes=0"}},
    "key frames at cuts": {"options": {"x264-params": "keyint=60:open-gop=1"}},
    "open HEVC": {"codec": "libx265", "options": OPEN_HEVC},
}


@pytest.fixture(scope="class")
def any_size():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(key_frames, "MIN_PIXELS", 0)
        yield


def pan(seed, count, colour=(120, 120, 120)):
    wide = scene((160 + count // 10 + 1, 96), colour, seed)
    return [wide[:, index // 10 :][:, :160] for index in range(count)]


def frame_ranges(path):
    return [(round(shot.start * FPS), round(shot.end * FPS)) for shot in scan(path)]


def decoded_seconds(path):
    return {int(sample.start) for sample, picture in read_samples(path) if picture and sample.start % 1}


def test_only_a_large_video_with_frequent_key_frames_is_skimmed(tmp_path):
    def is_skimmed(size, keyint):
        options = {"preset": "ultrafast", "x264-params": f"keyint={keyint}:scenecut=0"}
        path = write_frames(tmp_path / "a.mp4", [flat((90, 90, 90), size)] * 13, fps=1, options=options)
        return key_frames.suspected_cuts(path) is not None

    assert is_skimmed((1080, 1920), 2)
    assert not is_skimmed((1080, 1920), 3)
    assert not is_skimmed((1280, 720), 2)


@pytest.mark.usefixtures("any_size")
class TestSkimming:
    @pytest.mark.parametrize("encoder", ENCODERS)
    def test_key_pictures_have_their_true_times(self, tmp_path, encoder):
        path = write_frames(tmp_path / "a.mp4", pan(1, 400), **ENCODERS[encoder])
        wanted = [picture for picture in read_pictures(path) if picture.frame.key_frame][2:]
        found = list(read_key_pictures(path, wanted[0].start - 0.1))
        assert [picture.start for picture in found] == [picture.start for picture in wanted]
        assert distance(np.asarray(found[-1].image(160)), np.asarray(wanted[-1].image(160))) < 3

    def test_a_take_is_decoded_only_after_its_last_key_frame(self, tmp_path):
        path = write_frames(tmp_path / "a.mp4", pan(1, 300), **REGULAR)
        assert decoded_seconds(path) == {9}
        [shot] = scan(path)
        assert (shot.start, shot.end, shot.flags) == (0, 10, [])
        assert 2 <= shot.best_start <= 4
        assert rescan(Excerpt(path, "", 0.5, 9.5)).best_start == pytest.approx(shot.best_start, abs=1)

    @pytest.mark.parametrize("flash", [range(0), range(26, 30)])
    def test_fast_motion_is_decoded_until_it_is_known_as_motion_and_hides_no_later_cut(self, tmp_path, flash):
        hues = [(200, 80, 60), (60, 170, 90), (70, 90, 200)] * 5
        wide = np.hstack([scene((160, 96), hue, seed) for seed, hue in enumerate(hues)])
        whip = [wide[:, 5 * index :][:, :160] for index in range(420)]
        for index in flash:
            whip[index] = scene((160, 96), (200, 200, 200), 99)
        path = write_frames(tmp_path / "a.mp4", whip + [whip[-1]] * 210 + pan(1, 90), **REGULAR)
        assert len(decoded_seconds(path) & set(range(3, 14))) <= 3
        assert frame_ranges(path)[-1] == (630, 720)

    @settings(max_examples=12)
    @given(st.lists(st.integers(15, 110), min_size=1, max_size=3), st.sampled_from(list(ENCODERS)))
    def test_cuts_within_one_place_are_found_to_the_frame(self, tmp_path_factory, lengths, encoder):
        lengths = [150, *lengths, 100]
        pictures = [picture for seed, length in enumerate(lengths) for picture in pan(seed, length)]
        path = write_frames(tmp_path_factory.mktemp("edit") / "a.mp4", pictures, **ENCODERS[encoder])
        assert frame_ranges(path) == list(pairwise(np.cumsum([0, *lengths])))

    @pytest.mark.parametrize("encoder", ENCODERS)
    def test_a_shot_that_lies_between_two_key_frames_is_found(self, tmp_path, encoder):
        pictures = pan(1, 300)
        pictures[125:143] = pan(2, 18)
        path = write_frames(tmp_path / "a.mp4", pictures, **ENCODERS[encoder])
        assert frame_ranges(path) == [(0, 125), (125, 143), (143, 300)]

    def test_a_dissolve_belongs_to_neither_shot(self, tmp_path):
        old, new = pan(1, 165, (170, 110, 70)), pan(2, 165, (70, 130, 180))
        shares = np.linspace(0, 1, 32)[1:-1]
        between = [cv2.addWeighted(old[135 + at], 1 - s, new[at], s, 0) for at, s in enumerate(shares)]
        path = write_frames(tmp_path / "a.mp4", old[:135] + between + new[30:], **REGULAR)
        (_, end), (start, _) = frame_ranges(path)
        assert 125 <= end <= 135
        assert 165 <= start <= 175

    @pytest.mark.parametrize(("reach", "flags"), [(0.5, []), (6, ["shaky"])])
    def test_shake_is_measured_between_key_frames(self, tmp_path, reach, flags):
        view, jitter = scene((320, 180)), np.random.default_rng(0).uniform(-reach, reach, (600, 2))
        pictures = [cv2.getRectSubPix(view, (160, 96), (160 + x, 90 + y)) for x, y in jitter]
        path = write_frames(tmp_path / "a.mp4", pictures, **REGULAR)
        assert [shot.flags for shot in scan(path)] == [flags] * 2

    def test_a_long_take_is_divided_on_a_key_frame_or_in_a_pause_between_two(self, tmp_path):
        path = write_video(tmp_path / "a.mp4", seconds=24, fps=FPS, **REGULAR)
        assert next(scan(path)).end % 1 == 0
        assert 10.3 < next(scan(path, Speech([(0, 10.3), (10.7, 24)]))).end < 10.7

    def test_damage_that_takes_a_key_frame_is_refused(self, tmp_path):
        path = write_frames(tmp_path / "a.mp4", pan(1, 300), **REGULAR)
        with av.open(path) as file:
            first, last = (file.streams.video[0].index_entries[at].pos for at in (140, 170))
        data = path.read_bytes()
        path.write_bytes(data[:first] + b"\xff" * (last - first) + data[last:])
        with pytest.raises(UserError, match="damaged"):
            list(scan(path))

    def test_a_trimmed_video_that_starts_after_a_key_frame_is_read_from_its_start(self, tmp_path):
        whole = write_frames(tmp_path / "a.mp4", pan(1, 25) + pan(2, 200), **REGULAR)
        with av.open(whole) as source, av.open(tmp_path / "b.mp4", "w") as trimmed:
            stream = trimmed.add_stream_from_template(source.streams.video[0])
            for packet in filter(lambda packet: packet.size, source.demux()):
                offset = round(10 / FPS / packet.time_base)
                packet.pts, packet.dts, packet.stream = packet.pts - offset, packet.dts - offset, stream
                trimmed.mux(packet)
        assert frame_ranges(tmp_path / "b.mp4") == [(0, 15), (15, 215)]
