"""How much of a moving subject does a 9:16 crop keep, and how often does it lose it?

The clips are the test data's `reframe` folder. Kept is the width of the subject that shows, over the width
that would fit. It is lost in a frame that shows less than half of that. The peer is a crop of the middle.
Usage: python -m benchmarks.reframe
"""

import time
from dataclasses import replace

from benchmarks.support.reporting import figure
from benchmarks.support.scratch_home import footage_folder
from compute.testing.reframing import TUNING, kept_and_lost, score, whole_clip


def main() -> None:
    paths = sorted((footage_folder("").parent / "reframe").glob("*.mp4"))
    # Loads the model.
    whole_clip(paths[0])
    started = time.process_time()
    clips = list(map(whole_clip, paths))
    seconds = time.process_time() - started
    for clip in clips:
        print("{}: kept {:.1f}%, lost {:.1f}%".format(clip.path.name, *kept_and_lost([score(clip)])))
    for label, chosen in (
        ("Held-out", [clip for clip in clips if clip.path.name not in TUNING]),
        ("All", clips),
    ):
        kept, lost = kept_and_lost(list(map(score, chosen)))
        figure(f"{label} clips, subject kept", kept, "%", at_least=95)
        figure(f"{label} clips, frames that lose it", lost, "%", at_most=2)
        kept, lost = kept_and_lost([score(replace(clip, subject=None)) for clip in chosen])
        figure(f"{label} clips, subject kept by the middle", kept, "%")
        figure(f"{label} clips, frames in which the middle loses it", lost, "%")
    figure("CPU time for a second of video", seconds / sum(clip.end for clip in clips), "s")


if __name__ == "__main__":
    main()
