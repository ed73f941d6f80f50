"""How quickly does the whole results page come, on 100,000 answers?

The pages are fetched through Django's test client from stored, simulated answers, some of them excluded, as
the median of three. A small study's page comes first, and loads the statistics libraries.
Usage: python -m benchmarks.results_page
"""

import statistics
import timeit
from functools import partial

import numpy as np

from benchmarks.support.reporting import figure
from benchmarks.support.scratch_home import start_django
from compute.testing.simulated_answers import RatingDesign, VoteDesign


def main() -> None:
    start_django()
    from django.contrib.auth.models import User
    from django.test import Client
    from django.urls import reverse

    from studies.testing.stored import on_three_criteria, pairwise_study, rating_study

    rng = np.random.default_rng(0)
    client = Client(headers={"host": "localhost"})
    client.force_login(User.objects.create_superuser("reader"))

    def fetch(url: str) -> None:
        assert client.get(url).status_code == 200

    few = RatingDesign(methods=6, stories=20, raters=1700, raters_per_video=278, step=0.1)
    many = RatingDesign(methods=6, stories=1112, raters=1700, raters_per_video=5, step=0.1)
    votes = VoteDesign(methods=6, items=50, raters=2000, raters_per_pair=134, step=0.1)
    studies = {
        "100,080 ratings of 120 videos": rating_study(on_three_criteria(few, rng)),
        "100,080 ratings of 6,672 videos": rating_study(on_three_criteria(many, rng)),
        "100,500 votes": pairwise_study(votes.draw(rng)),
    }
    small = reverse("study-results", args=[rating_study(on_three_criteria(RatingDesign(), rng)).pk])
    figure(
        "A process's first results page, 900 ratings",
        timeit.timeit(partial(fetch, small), number=1),
        "s",
        at_most=3,
    )
    for label, study in studies.items():
        study.participants.filter(pseudonym__endswith="00").update(use_data=False)
        times = timeit.repeat(partial(fetch, reverse("study-results", args=[study.pk])), number=1, repeat=3)
        figure(f"The results page, {label}", statistics.median(times), "s", at_most=3)


if __name__ == "__main__":
    main()
