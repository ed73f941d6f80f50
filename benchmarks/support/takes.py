"""Makes 4K takes as phones save them: 10-bit HLG HEVC at 40 Mbit/s, with sound and a key frame a second.

Each shows two seconds of a held-out album clip, forwards and back, with grain and a hand's sway. Encoding 4K
takes minutes, so those four seconds are encoded once and repeated, which makes no cut. Two takes in three
have B-frames, as an iPhone's do, and the others none, as an Android phone's.
"""

import random
import tempfile
from collections.abc import Iterator
from pathlib import Path

import av
import cv2
import numpy as np

from benchmarks.support.edits import FPS, album_clips
from benchmarks.support.scratch_home import footage_folder
from compute.files import written_by_rename
from compute.render.frames import segment_frames
from compute.render.timeline import Segment
from compute.testing.media import SAMPLE_RATE, write_frames
from compute.video.picture import plane_sizes, planes_of
from compute.video.probe import probe

FOLDER = Path(tempfile.gettempdir(), "storyreel-benchmark-takes")
COUNT, SECONDS, LOOP_SECONDS = 12, 32, 4
# The first clips drawn were used to develop the reading of key frames, and are left out.
DEVELOPMENT_COUNT = 15
SIZE, SOURCE_SIZE = (3840, 2160), (1280, 720)
SWAY = 0.015
GRAIN_LEVELS = 6
X265 = (
    f"keyint={FPS}:scenecut=0:open-gop=0:ipratio=1.5:vbv-maxrate=40000:vbv-bufsize=12000:bitrate=40000:"
    "colorprim=bt2020:transfer=arib-std-b67:colormatrix=bt2020nc:log-level=error"
)


def takes(count: int = COUNT) -> list[Path]:
    """They are kept in the system's temporary folder, so only the first run makes them."""
    clips = [clip for clip in album_clips(footage_folder("."), held_out=True) if _is_wide(clip)]
    paths = [FOLDER / f"IMG_{6001 + number}.MOV" for number in range(count)]
    chosen = random.Random(0).sample(clips, DEVELOPMENT_COUNT + COUNT)[DEVELOPMENT_COUNT:]
    for number, (clip, path) in enumerate(zip(chosen, paths, strict=False)):
        if not path.exists():
            with tempfile.TemporaryDirectory() as folder, written_by_rename(path) as scratch:
                options = {"preset": "ultrafast", "x265-params": f"{X265}:bframes={3 * (number % 3 < 2)}"}
                loop = write_frames(Path(folder, "loop.mov"), _frames(clip), codec="libx265", options=options)
                _repeat(loop, scratch, f"2026-07-04T10:{4 * number:02}:00+0200")
    return paths


def _is_wide(clip: Path) -> bool:
    media = probe(clip)
    return media.width > 1.7 * media.height and media.duration >= LOOP_SECONDS / 2


def _frames(clip: Path) -> Iterator[av.VideoFrame]:
    forwards = list(segment_frames(Segment(clip, 0, LOOP_SECONDS / 2), SOURCE_SIZE, FPS))
    chance, (width, height) = np.random.default_rng(0), SIZE
    grain = cv2.GaussianBlur(chance.standard_normal((height + 256, width + 256), np.float32), (0, 0), 0.7)
    grain *= GRAIN_LEVELS / grain.std()
    for index, source in enumerate(forwards + forwards[::-1]):
        phase = np.pi * index / len(forwards)
        sway = SWAY * np.array([np.sin(phase) + np.sin(3 * phase) / 2, np.cos(2 * phase)])
        y, u, v = (
            cv2.resize(_swayed(plane, sway).astype(np.float32), size, interpolation=cv2.INTER_CUBIC)
            for plane, size in zip(planes_of(source), plane_sizes(SIZE), strict=True)
        )
        top, left = chance.integers(256, size=2)
        # HLG puts white at three quarters of its range, and BT.2020 needs less chroma for the same colour.
        luma = 64 + 3 * (y - 16) + grain[top : top + height, left : left + width]
        planes = [luma, 512 + 2.4 * (u - 128), 512 + 2.4 * (v - 128)]
        frame = av.VideoFrame(width, height, "yuv420p10le")
        for target, plane in zip(frame.planes, planes, strict=True):
            target.update(plane.clip(4, 1019).astype("<u2"))
        yield frame


def _swayed(plane: np.ndarray, sway: np.ndarray) -> np.ndarray:
    size = np.array(plane.shape[::-1])
    matrix = np.column_stack([(1 + 4 * SWAY) * np.eye(2), (sway - 2 * SWAY) * size])
    return cv2.warpAffine(plane, matrix, size.tolist(), borderMode=cv2.BORDER_REFLECT)


def _repeat(loop: Path, out: Path, created: str) -> None:
    with av.open(loop) as source, av.open(out, "w", "mov", {"movflags": "use_metadata_tags"}) as target:
        target.metadata["com.apple.quicktime.creationdate"] = created
        picture = source.streams.video[0]
        video = target.add_stream_from_template(picture)
        audio = target.add_stream("aac", SAMPLE_RATE, layout="stereo")
        noise = np.random.default_rng(0).normal(0, 0.01, (2, SECONDS * SAMPLE_RATE)).astype(np.float32)
        sound = av.AudioFrame.from_ndarray(noise, "fltp", "stereo")
        sound.sample_rate, sound.pts = SAMPLE_RATE, 0
        target.mux(audio.encode(sound) + audio.encode())
        for start in range(0, SECONDS, LOOP_SECONDS):
            source.seek(0)
            offset = round(start / picture.time_base)
            for packet in source.demux(picture):
                if packet.size:
                    packet.pts, packet.dts, packet.stream = packet.pts + offset, packet.dts + offset, video
                    target.mux(packet)
