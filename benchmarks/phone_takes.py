"""How long do twelve 32 s takes of 4K 10-bit HEVC take to reach their stories, beside ffmpeg's decode?

`ideate` starts from an empty data folder, with its models downloaded. ffmpeg decodes each take on every core
and does nothing with it. No threshold was set on these takes (see support/takes.py).

Large videos are read by their key frames, so the held-out edit of shots.py is also encoded at 1080p with a
key frame every second, wherever its cuts are, and its changes are counted as there.
Usage: python -m benchmarks.phone_takes
"""

import json
import tempfile

from benchmarks import shots
from benchmarks.peers.environments import peer_ffmpeg
from benchmarks.support.apart import apart
from benchmarks.support.commands import IDEATE, measured
from benchmarks.support.edits import FPS
from benchmarks.support.reporting import figure
from benchmarks.support.takes import takes
from compute.files import written_by_rename
from compute.video.key_frames import suspected_cuts


def large_edit_f1() -> float:
    edit, changes = shots.held_out_edit()
    large = edit.with_name("edit-1080p.mp4")
    if not large.exists():
        encoding = f"-s 1920x1080 -preset veryfast -x264-params keyint={FPS}:scenecut=0".split()
        with written_by_rename(large) as scratch:
            measured(peer_ffmpeg(), "-v", "error", "-i", edit, *encoding, scratch)
    if suspected_cuts(large) is None:
        raise RuntimeError("The edit is not read by its key frames.")
    return shots.report("By key frames", shots.run_ours(large), changes)


def main() -> None:
    paths = apart(takes)
    with tempfile.TemporaryDirectory() as home:
        wall, cpu, gigabytes, output = measured(*IDEATE, *paths, STORYREEL_HOME=home)
    figure(f"{len(paths)} takes to {len(json.loads(output)['stories'])} stories, cold", wall, "s")
    figure("Its CPU time", cpu, "s")
    figure("Its peak memory", gigabytes, "GB", at_most=3)
    decoding = sum(
        measured(peer_ffmpeg(), "-i", path, "-v", "error", "-f", "null", "-").wall for path in paths
    )
    figure(f"That time over ffmpeg's decode ({decoding:.0f} s)", wall / decoding, "x", at_most=0.2)
    figure("F1 of the changes in a 1080p edit", large_edit_f1(), at_least=0.95)


if __name__ == "__main__":
    main()
