"""How quickly do results come: `analyze` on a small file, and the whole page on 100,000 answers?

The command is timed as a new process. The pages are fetched through Django's test client from stored,
simulated answers, some of them excluded: once, and then three times more for a median. The very first
page also loads the statistics libraries. Usage: python -m benchmarks.results_page
"""

import statistics
import subprocess
import sys
import tempfile
import timeit
from collections.abc import Callable
from functools import partial

import numpy as np

from benchmarks.scratch_home import start_django
from benchmarks.simulated_answers import RatingDesign, VoteDesign


def report(label: str, work: Callable[[], object]) -> None:
    first, *later = timeit.repeat(work, number=1, repeat=4)
    print(f"{label:<46}first {first:5.2f} s, then {statistics.median(later):5.2f} s", flush=True)


def main() -> None:
    start_django()
    from django.contrib.auth.models import User
    from django.test import Client
    from django.urls import reverse

    from tests.results.stored import on_three_criteria, pairwise_study, rating_study

    rng = np.random.default_rng(0)
    with tempfile.NamedTemporaryFile(suffix=".csv") as file:
        on_three_criteria(RatingDesign(step=0.3), rng).to_csv(file.name, index=False)
        command = [sys.executable, "-m", "storyapp.project.command", "analyze", file.name, "--json"]
        report("analyze, 900 ratings", partial(subprocess.run, command, check=True, capture_output=True))

    client = Client(headers={"host": "localhost"})
    client.force_login(User.objects.create_user("reader"))

    def fetch(url: str) -> None:
        assert client.get(url).status_code == 200

    few = RatingDesign(methods=6, stories=20, raters=1700, raters_a_video=278, step=0.1)
    many = RatingDesign(methods=6, stories=1112, raters=1700, raters_a_video=5, step=0.1)
    votes = VoteDesign(methods=6, items=50, raters=2000, raters_a_pair=134, step=0.1)
    studies = {
        "100,080 ratings of 120 videos": rating_study(on_three_criteria(few, rng)),
        "100,080 ratings of 6,672 videos": rating_study(on_three_criteria(many, rng)),
        "100,500 votes": pairwise_study(votes.draw(rng)),
    }
    for label, study in studies.items():
        study.participants.filter(pseudonym__endswith="00").update(use_data=False)
        report(f"page, {label}", partial(fetch, reverse("study-results", args=[study.pk])))


if __name__ == "__main__":
    main()
