"""Is shot detection at least twice as fast as PySceneDetect's AdaptiveDetector, with no lower F1?

The 71 album clips that no threshold was tuned on are joined, up to three seconds of each, into a 720p H.264
edit. Half the changes are cuts, a quarter fades through black and a quarter dissolves. A detection counts
if it lies within 0.1 s of a change, once a change. A few album clips hold cuts of their own, which count as
false for both detectors. Each runs with its defaults, imports excluded, and the best of two runs is timed.
Our time includes the flags and five frames of each clip.

The edit and the peer's environment are kept in the system's temporary folder, so only the first run builds
them.
Usage: python -m benchmarks.shots
"""

import json
import subprocess
import tempfile
import time
from dataclasses import asdict
from itertools import pairwise
from pathlib import Path

from benchmarks.peers.environments import PEERS, peer_python
from benchmarks.support.edits import FPS, KINDS, Change, album_clips, write_edit
from benchmarks.support.reporting import figure, versus
from benchmarks.support.scratch_home import footage_folder
from compute.video.scan import scan

FOLDER = Path(tempfile.gettempdir(), "storyreel-benchmark-shots")
PEER = "scenedetect==0.7.3"
# It asks for the OpenCV build that needs a display's libraries; the headless one decodes the same.
PEER_NEEDS = ["opencv-python-headless", "click", "platformdirs", "tqdm"]
TOLERANCE_SECONDS = 0.1


def held_out_edit() -> tuple[Path, list[Change]]:
    edit, truth = FOLDER / "edit.mp4", FOLDER / "changes.json"
    if not truth.exists():
        changes = write_edit(album_clips(footage_folder("."), held_out=True), edit, (1280, 720), seed=0)
        truth.write_text(json.dumps([asdict(change) for change in changes]))
    return edit, [Change(**fields) for fields in json.loads(truth.read_text())]


def run_peer(edit: Path) -> dict:
    python = peer_python("scenedetect", PEER_NEEDS, ["--no-deps", PEER])
    script = PEERS / "peer_scenedetect.py"
    return json.loads(subprocess.check_output([python, script, edit]))


def run_ours(edit: Path) -> dict:
    wall, cpu = time.perf_counter(), time.process_time()
    shots = [(shot.start, shot.end) for shot in scan(edit)]
    wall, cpu = time.perf_counter() - wall, time.process_time() - cpu
    return {"gaps": [(one[1], other[0]) for one, other in pairwise(shots)], "wall": wall, "cpu": cpu}


def matches(changes: list[Change], gaps: list) -> dict[Change, tuple[float, float]]:
    found, unused = {}, list(gaps)
    for change in changes:
        earliest, latest = change.start - TOLERANCE_SECONDS, change.end + TOLERANCE_SECONDS
        if gap := next((gap for gap in unused if gap[0] <= latest and gap[1] >= earliest), None):
            found[change] = gap
            unused.remove(gap)
    return found


def report(name: str, run: dict, changes: list[Change]) -> float:
    found = matches(changes, run["gaps"])
    f1 = 2 * len(found) / (len(changes) + len(run["gaps"]))
    print(f"{name}: {run['wall']:.1f} s wall, {run['cpu']:.1f} s CPU, F1 {f1:.3f}")
    for kind in dict.fromkeys(KINDS):
        hits = {change: gap for change, gap in found.items() if change.kind == kind}
        clean = sum(
            max(gap[0] - change.start, change.end - gap[1]) < 0.5 / FPS for change, gap in hits.items()
        )
        total = sum(change.kind == kind for change in changes)
        print(f"  {kind:<9} found {len(hits)} of {total}; {clean} leave no frame of it in either shot")
    print(f"  other detections: {len(run['gaps']) - len(found)}")
    return f1


def main() -> None:
    edit, changes = held_out_edit()
    rounds = [(run_ours(edit), run_peer(edit)) for _ in range(2)]
    ours, peer = (min(runs, key=lambda run: run["wall"]) for runs in zip(*rounds, strict=True))
    our_f1, their_f1 = report("Storyreel", ours, changes), report(PEER, peer, changes)
    work = f"Shot detection on {len(changes)} known changes"
    versus(work, ours["wall"], "PySceneDetect", peer["wall"], "s", at_least=2)
    versus("The same in CPU time", ours["cpu"], "PySceneDetect", peer["cpu"], "s")
    figure("Its F1, with PySceneDetect's as the target", our_f1, at_least=their_f1)


if __name__ == "__main__":
    main()
