"""How well do the paper's methods order footage that its weights have never seen?

Every design choice was made on the album's clips with a stated licence, two long videos and the two
from packages (see compute/composition/shipped/README.md). The figures are of the rest:
1. The other album clips, with the shipped weights.
2. The other long videos, each with weights trained on all the manifest's training footage but itself.
3. As 1, with the network as the paper has it, trained on that same footage.
Usage: python -m benchmarks.composition paper
"""

import csv
from pathlib import Path

from django.conf import settings
from django.core.management import call_command

from benchmarks.support.scratch_home import footage_folder

REPORTED_LONG_VIDEOS = ["car-detection.mp4", "one-by-one-person-detection.mp4", "vtest.avi"]


def main() -> None:
    footage = footage_folder("")
    with (footage / "manifest.csv").open() as file:
        album = [row for row in csv.DictReader(file) if row["file"].startswith("album/")]
    unseen = [footage / row["file"] for row in album if row["licence_tier"] != "stated"]
    training = [
        footage / "long",
        *(footage / row["file"] for row in album if row["licence_tier"] == "stated"),
    ]
    long_videos = [footage / "long" / name for name in REPORTED_LONG_VIDEOS]
    papers_weights = Path(settings.CACHE_ROOT, "paper.safetensors")
    for title, *arguments in [
        ("Shipped weights", "evaluate", *unseen),
        ("Leaving one out", "evaluate", *long_videos, "--piece=2", "--gap=3", "--leave-one-out", *training),
        ("Training the paper's network", "train", *training, "--option=shortcut=no", "--out", papers_weights),
        ("The paper's network", "evaluate", *unseen, "--weights", papers_weights),
    ]:
        print(f"\n## {title}\n")
        call_command(*map(str, arguments))
