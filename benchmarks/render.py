"""Is a first render at least twice as fast as MoviePy's, and a render after reordering twenty times?

The story is four seconds from each of the album's first six clips that last five seconds or more, cropped to
720p. It is rendered plain, with cuts, and finished, with a title card, dissolves, captions and music. Both
programs get the same size, rate, x264 settings and sound rate. MoviePy is spared the even loudness, the
ducking and the card's blur. Each render runs in a new process, imports excluded. Our first starts from an
empty cache. The new order is the reverse, so that every dissolve and the card are new. MoviePy keeps nothing
between renders, so its one run stands for both. Times are medians of five rounds, in which the programs
take turns.
Usage: python -m benchmarks.render
"""

import json
import resource
import subprocess
import tempfile
import time
import wave
from dataclasses import replace
from itertools import islice
from pathlib import Path
from statistics import median

import numpy as np

from benchmarks.peers.environments import PEERS, peer_python
from benchmarks.support.apart import apart
from benchmarks.support.commands import BYTES
from benchmarks.support.reporting import versus
from benchmarks.support.scratch_home import footage_folder
from compute.render.canvas import covering_size
from compute.render.encode import render
from compute.render.timeline import DISSOLVE_SECONDS, TITLE_SECONDS, Music, Segment, Timeline
from compute.render.writer import KEY_FRAME_SECONDS, X264_OPTIONS
from compute.video.probe import probe

PEER = "moviepy==2.2.1"
CLIPS = 6
ROUNDS = 5
NARRATION = "One line of narration, about as long as most are."


def story() -> Timeline:
    paths = (path for path in sorted(footage_folder("album").iterdir()) if probe(path).duration >= 5)
    return Timeline([Segment(path, 1, 5, narration=NARRATION) for path in islice(paths, CLIPS)], fit="crop")


def write_music(path: Path) -> Music:
    """A minute of noise, which is as hard to encode as any tune."""
    with wave.open(str(path), "wb") as file:
        file.setparams((2, 2, 44_100, 0, "NONE", ""))
        file.writeframes(np.random.default_rng(0).integers(-3000, 3000, 2 * 60 * 44_100, "<i2").tobytes())
    return Music(path)


def timed_render(timeline: Timeline, folder: Path) -> dict:
    wall, cpu = time.perf_counter(), time.process_time()
    render(timeline, folder / "ours.mp4", folder / "cache")
    megabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * BYTES / 2**20
    return {"wall": time.perf_counter() - wall, "cpu": time.process_time() - cpu, "megabytes": megabytes}


def x264_arguments(timeline: Timeline) -> list[str]:
    """Our encoder's settings, for an ffmpeg command."""
    options = X264_OPTIONS | {"g": str(KEY_FRAME_SECONDS * timeline.fps)}
    return [word for name, value in options.items() for word in (f"-{name}:v", value)]


def check_same_film(peer: str, out: Path, timeline: Timeline) -> None:
    media = probe(out)
    if (media.width, media.height) != timeline.size or abs(media.duration - timeline.seconds) > 0.1:
        raise RuntimeError(f"{peer} made another film than ours: {media}")


def run_peer(timeline: Timeline, out: Path) -> dict:
    described = {
        "clips": [peer_clip(segment, timeline) for segment in timeline.segments],
        "size": timeline.size,
        "fps": timeline.fps,
        "preset": X264_OPTIONS["preset"],
        "ffmpeg_params": x264_arguments(timeline),
        "is_finished": timeline.dissolve,
        "title": timeline.title,
        "title_seconds": TITLE_SECONDS,
        "dissolve": DISSOLVE_SECONDS,
        "music": timeline.music and str(timeline.music.path),
        "out": str(out),
    }
    python, script = peer_python("moviepy", [PEER]), PEERS / "peer_moviepy.py"
    run = json.loads(subprocess.check_output([python, script, json.dumps(described)]).splitlines()[-1])
    check_same_film("MoviePy", out, timeline)
    return run


def peer_clip(segment: Segment, timeline: Timeline) -> dict:
    media = probe(segment.path)
    scaled_to = covering_size((media.width, media.height), timeline.size)
    fields = {name: getattr(segment, name) for name in ("start", "end", "narration")}
    return fields | {"path": str(segment.path), "scaled_to": scaled_to}


def run_each(timeline: Timeline, folder: Path) -> tuple[dict, dict, dict]:
    first = apart(timed_render, timeline, folder)
    reordered = apart(timed_render, replace(timeline, segments=timeline.segments[::-1]), folder)
    return first, reordered, run_peer(timeline, folder / "peer.mp4")


def compare(label: str, timeline: Timeline, folder: Path) -> None:
    rounds = [run_each(timeline, folder / str(number)) for number in range(ROUNDS)]
    first, reordered, peer = (
        {key: median(run[key] for run in runs) for key in ("wall", "cpu")}
        for runs in zip(*rounds, strict=True)
    )
    for work, ours, target in (("First render", first, 2), ("Render after reordering", reordered, 20)):
        versus(f"{work}, {label}", ours["wall"], "MoviePy", peer["wall"], "s", at_least=target)
        print(f"  CPU: {ours['cpu']:.2f} s against {peer['cpu']:.1f} s")
    print("  First render's ratios:", *(f"{theirs['wall'] / own['wall']:.2f}" for own, _, theirs in rounds))


def main() -> None:
    with tempfile.TemporaryDirectory(prefix="storyreel-benchmark-") as name:
        plain, music = story(), write_music(Path(name, "music.wav"))
        finished = replace(plain, dissolve=True, title="A day out", captions=True, music=music)
        compare("cuts only", plain, Path(name, "plain"))
        compare("with title, dissolves, captions and music", finished, Path(name, "finished"))


if __name__ == "__main__":
    main()
