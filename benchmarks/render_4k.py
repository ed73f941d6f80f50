"""Is a first render from 4K takes no slower than one ffmpeg transcode of the same seconds?

The film is three seconds from each of four takes, at 1080p with cuts. Each starts half way between two key
frames. The takes are used as they are (HLG), tagged as SDR, tagged as upright, and encoded as 8-bit H.264.
ffmpeg makes the film in one command with the same x264 settings, and is spared the even loudness. For HDR it
runs twice: tone-mapping after it has scaled, and not at all, which washes the colours out. Our render starts
from an empty cache in a new process, imports excluded.
Usage: python -m benchmarks.render_4k [KIND...]
"""

import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

from benchmarks.peers.environments import peer_ffmpeg
from benchmarks.render import check_same_film, timed_render, x264_arguments
from benchmarks.support.apart import apart
from benchmarks.support.commands import measured
from benchmarks.support.reporting import figure, versus
from benchmarks.support.takes import takes
from compute.files import written_by_rename
from compute.render.timeline import Segment, Timeline, frame_size

TAKES = 4
START, END = 1.5, 4.5
SCALE = "scale={}:{},format=yuv420p"
TONE_MAP = (
    "zscale={}:{}:filter=bicubic:transfer=linear:npl=203,format=gbrpf32le,zscale=primaries=bt709,"
    "tonemap=reinhard:desat=0,zscale=transfer=bt709:matrix=bt709:range=tv,format=yuv420p"
)
SDR_TAGS = "-color_primaries bt709 -color_trc bt709 -colorspace bt709"
SDR_STREAM = "hevc_metadata=colour_primaries=1:transfer_characteristics=1:matrix_coefficients=1"


class Kind(NamedTuple):
    label: str
    conversion: str  # ffmpeg's arguments, which make it of a take.
    is_hdr: bool = False
    shape: str = "16:9"


KINDS = {
    "hlg": Kind("10-bit HEVC, HLG", "-i TAKE -c copy", True),
    "upright": Kind("upright 10-bit HEVC, HLG", "-display_rotation:v 90 -i TAKE -c copy", True, "9:16"),
    "sdr": Kind("10-bit HEVC, SDR", f"-i TAKE -c copy -bsf:v {SDR_STREAM} {SDR_TAGS}"),
    "h264": Kind("H.264", f"-i TAKE -pix_fmt yuv420p -preset superfast -b:v 45M -g 30 -c:a copy {SDR_TAGS}"),
}


def ffmpeg() -> list:
    return [peer_ffmpeg(), "-v", "error", "-nostdin", "-y"]


def converted(take: Path, key: str) -> Path:
    """The take's first seconds, which are kept for the next run."""
    path = Path(tempfile.gettempdir(), "storyreel-benchmark-4k", f"{take.stem}-{key}.mov")
    if not path.exists():
        arguments = [take if word == "TAKE" else word for word in KINDS[key].conversion.split()]
        with written_by_rename(path) as scratch:
            subprocess.run([*ffmpeg(), *arguments, "-t", str(END + 0.5), scratch], check=True)
    return path


def run_peer(timeline: Timeline, filters: str, out: Path) -> dict:
    command, count = ffmpeg(), len(timeline.segments)
    for segment in timeline.segments:
        command += ["-ss", str(segment.start), "-t", str(segment.end - segment.start), "-i", segment.path]
    joined = "".join(f"[{number}:v][{number}:a]" for number in range(count))
    graph = f"{joined}concat={count}:1:1[large][sound];[large]{filters.format(*timeline.size)}[picture]"
    command += ["-filter_complex", graph, "-map", "[picture]", "-map", "[sound]", "-r", str(timeline.fps)]
    command += ["-c:v", "libx264", *x264_arguments(timeline), "-c:a", "aac", "-aac_coder", "fast"]
    run = measured(*command, "-b:a", "160k", "-movflags", "faststart", out)._asdict()
    check_same_film("ffmpeg", out, timeline)
    return run


def compare(key: str, sources: list[Path], folder: Path) -> None:
    kind, segments = KINDS[key], [Segment(converted(take, key), START, END) for take in sources]
    timeline = Timeline(segments, *frame_size(kind.shape, 1080))
    ours, work = (
        apart(timed_render, timeline, folder),
        f"{timeline.seconds:.0f} s at 1080p from 4K {kind.label}",
    )
    hdr_peers = [("ffmpeg, tone-mapping", TONE_MAP, 1), ("ffmpeg, without tone-mapping", SCALE, None)]
    for name, filters, target in hdr_peers if kind.is_hdr else [("ffmpeg", SCALE, 1)]:
        peer = run_peer(timeline, filters, folder / "peer.mp4")
        versus(work, ours["wall"], name, peer["wall"], "s", at_least=target)
        megabytes = [(folder / file).stat().st_size / 1e6 for file in ("ours.mp4", "peer.mp4")]
        print(f"  CPU: {ours['cpu']:.1f} s against {peer['cpu']:.1f} s")
        print(f"  File: {megabytes[0]:.1f} MB against {megabytes[1]:.1f} MB")
    figure("Our render's peak memory", ours["megabytes"], "MB")


def main(keys: list[str]) -> None:
    sources = apart(takes, TAKES)
    for key in keys or KINDS:
        with tempfile.TemporaryDirectory(prefix="storyreel-benchmark-") as name:
            compare(key, sources, Path(name))


if __name__ == "__main__":
    main(sys.argv[1:])
