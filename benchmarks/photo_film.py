"""Does a finished 1080p film of 40 photos render at least twice as fast as with ffmpeg's zoompan and xfade?

The photos are the first 4:3 ones of two albums, three seconds each, in the calm style: a move on each,
dissolves, a title, music and a closing fade. Both programs get the same size, rate, shot lengths and x264
settings. ffmpeg is spared the title and the loudness, and zooms on the middle. Our render starts from an
empty cache in a new process, imports excluded. Finding the subjects, which happens once for a photo, is
timed beside it with the loading of the model.
Usage: python -m benchmarks.photo_film [PHOTOS]
"""

import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from benchmarks.peers.environments import FFMPEG, PEERS, peer_python
from benchmarks.render import check_same_film, timed_render, x264_arguments
from benchmarks.support.apart import apart
from benchmarks.support.reporting import figure, versus
from benchmarks.support.scratch_home import footage_folder
from compute.arc.trims import LONGEST_HOLD, LONGEST_PHOTO_SECONDS
from compute.audio.library import bundled_track
from compute.edit import Edit, Finish, Part
from compute.render.finishing.film import finished
from compute.render.finishing.pace import Shot
from compute.render.finishing.styles import STYLES
from compute.render.framing.subject import Subject
from compute.render.timeline import Music, Segment, Timeline, frame_size
from compute.video.frames import FRAME_SIDE
from compute.video.photo import read_photo
from compute.video.probe import probe

ALBUMS = ("iceland-trek", "badge-assembly-party")
PHOTOS = 40
SECONDS = 3
# zoompan moves by whole pixels, so scripts enlarge a photo first. The larger it is, the less it judders.
ENLARGEMENTS = (2, 4)
MUSIC = "calm-acoustic-1"


def photos(count: int) -> list[Path]:
    events = footage_folder("").parent / "events"
    sizes = {path: probe(path) for album in ALBUMS for path in sorted((events / album).glob("*.jpg"))}
    return [path for path, media in sizes.items() if 3 * media.width == 4 * media.height][:count]


def timed_subjects(paths: list[Path]) -> tuple[list[Subject], float]:
    from compute.features.saliency.sightings import sightings, view_of

    started = time.perf_counter()
    subjects: list[Subject] = [sightings([0], [view_of(read_photo(path, FRAME_SIDE))]) for path in paths]
    return subjects, time.perf_counter() - started


def calm_film(paths: list[Path], subjects: list[Subject]) -> Timeline:
    track, finish = bundled_track(MUSIC), Finish(style="calm", music=MUSIC, **STYLES["calm"].settings)
    segments = [Segment(path, 0, SECONDS, subject=each) for path, each in zip(paths, subjects, strict=True)]
    size, music = frame_size(finish.shape, finish.resolution), Music(track.path, track.digest)
    timeline = Timeline(segments, *size, fit=finish.fit, dissolve=finish.dissolves, music=music)
    edit = Edit("A week away", [Part(number, 0, SECONDS) for number in range(len(paths))], finish)
    return finished(timeline, edit, [Shot(LONGEST_PHOTO_SECONDS, LONGEST_HOLD)] * len(paths), track.structure)


def run_peer(timeline: Timeline, enlargement: int, out: Path) -> dict:
    described = {
        "shots": [
            {"path": str(segment.path), "start": shown.start, "stop": shown.stop}
            for segment, shown in zip(timeline.segments, timeline.frames, strict=True)
        ],
        "enlargement": enlargement,
        "size": timeline.size,
        "fps": timeline.fps,
        "fade": timeline.fade_frames / timeline.fps,
        "x264": x264_arguments(timeline),
        "music": str(bundled_track(MUSIC).path),
        "out": str(out),
    }
    python, script = peer_python("ffmpeg", [FFMPEG]), PEERS / "peer_zoompan.py"
    run = json.loads(subprocess.check_output([python, script, json.dumps(described)]))
    check_same_film("ffmpeg", out, timeline)
    return run


def main(count: int = PHOTOS) -> None:
    paths = photos(count)
    subjects, seconds = apart(timed_subjects, paths)
    timeline = calm_film(paths, subjects)
    with tempfile.TemporaryDirectory(prefix="storyreel-benchmark-") as name:
        ours = apart(timed_render, timeline, Path(name))
        for enlargement in ENLARGEMENTS:
            peer = run_peer(timeline, enlargement, Path(name, f"peer-{enlargement}.mp4"))
            work = f"{len(paths)} photos, {timeline.seconds:.0f} s at 1080p"
            versus(
                work, ours["wall"], f"ffmpeg, enlarging {enlargement} times", peer["wall"], "s", at_least=2
            )
            print(f"  CPU: {ours['cpu']:.1f} s against {peer['cpu']:.1f} s")
        megabytes = [
            Path(name, file).stat().st_size / 1e6 for file in ("ours.mp4", f"peer-{enlargement}.mp4")
        ]
    versus("The file", megabytes[0], "ffmpeg", megabytes[1], "MB")
    figure("Finding their subjects", seconds, "s")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
