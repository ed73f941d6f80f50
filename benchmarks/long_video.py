"""Does memory stay level as videos and films grow?

A 36-second 360p album edit is looped, without encoding it again, into videos of six minutes and of one hour.
Each is scanned in a process of its own, and the hour's peak must be within 20% of the six minutes'.
Films of 7 and of 70 one-second clips are then compared in the same way.
Usage: python -m benchmarks.long_video
"""

import resource
import tempfile
from collections.abc import Callable
from pathlib import Path

import av

from benchmarks.support.apart import apart
from benchmarks.support.commands import BYTES
from benchmarks.support.reporting import figure
from benchmarks.support.scratch_home import footage_folder
from compute.render.encode import render
from compute.render.timeline import Segment, Timeline
from compute.video.scan import scan

LARGEST_GROWTH = 1.2
LOOP_SECONDS = 36
LOOP_CLIPS = ("clip_001.mp4", "clip_005.mp4", "clip_007.mp4", "clip_013.mp4")


def write_loop(folder: Path) -> None:
    album, seconds = footage_folder("album"), LOOP_SECONDS / len(LOOP_CLIPS)
    segments = [Segment(album / name, 0, seconds) for name in LOOP_CLIPS]
    render(Timeline(segments, 640, 360), folder / "loop.mp4", folder / "cache")


def scan_minutes(folder: Path, minutes: int) -> None:
    for _ in scan(folder / f"{minutes}.mp4"):
        pass


def write_minutes(folder: Path, minutes: int) -> None:
    with av.open(folder / "loop.mp4") as loop, av.open(folder / f"{minutes}.mp4", "w") as out:
        source = loop.streams.video[0]
        stream = out.add_stream_from_template(source, opaque=True)
        for turn in range(minutes * 60 // LOOP_SECONDS):
            loop.seek(0)
            for packet in loop.demux(source):
                if packet.size:
                    packet.pts += turn * source.duration
                    packet.dts += turn * source.duration
                    packet.stream = stream
                    out.mux(packet)


def render_clips(folder: Path, count: int) -> None:
    clips = sorted(footage_folder("album").iterdir())[:7]
    segments = [Segment(clips[index % 7], index / 100, index / 100 + 1) for index in range(count)]
    render(Timeline(segments), folder / "film.mp4", folder / f"cache-{count}")


def peak_megabytes(work: Callable, *arguments: object) -> float:
    work(*arguments)
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * BYTES / 2**20


def report_growth(label: str, work: Callable, folder: Path, sizes: tuple[int, int]) -> None:
    small, large = (apart(peak_megabytes, work, folder, size) for size in sizes)
    figure(f"{label} ({large:.0f} MB over {small:.0f} MB)", large / small, "x", at_most=LARGEST_GROWTH)


def main() -> None:
    with tempfile.TemporaryDirectory(prefix="storyreel-benchmark-") as name:
        folder = Path(name)
        apart(write_loop, folder)
        for minutes in (6, 60):
            apart(write_minutes, folder, minutes)
        report_growth("Memory to cut 60 minutes over 6", scan_minutes, folder, (6, 60))
        report_growth("Memory to render 70 clips over 7", render_clips, folder, (7, 70))


if __name__ == "__main__":
    main()
