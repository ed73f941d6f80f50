"""Bradley-Terry scores with intervals on 100,000 votes, against 1,000 resamples through evalica.

Ours is timed from a table of names to scores with two-way clustered intervals, as the median of five runs.
The peer is given its quickest form, a ready index and integer codes. Every resample of the votes costs it the
same, so 100 are timed and the time is multiplied by ten. Both sets of scores must agree.
Usage: python -m benchmarks.bradley_terry
"""

import json
import statistics
import subprocess
import tempfile
import timeit

import numpy as np

from benchmarks.peers.environments import PEERS, peer_python
from benchmarks.support.reporting import versus
from compute.stats.votes.bradley_terry import rank
from compute.stats.votes.table import Votes
from compute.testing.simulated_answers import VoteDesign

VOTES = 100_000
RESAMPLES, TIMED_RESAMPLES = 1000, 100


def run_peer(votes: Votes) -> dict:
    command = [peer_python("evalica", ["evalica"]), PEERS / "peer_evalica.py"]
    with tempfile.NamedTemporaryFile(suffix=".npz") as file:
        np.savez(file.name, a=votes.a, b=votes.b, won=votes.won)
        return json.loads(subprocess.check_output([*command, file.name, str(TIMED_RESAMPLES)]))


def main() -> None:
    design = VoteDesign(methods=10, items=50, raters=2000, raters_per_pair=45, step=0.2, ties=0.1)
    rows = design.draw(np.random.default_rng(0)).sample(VOTES, random_state=0)
    ours = statistics.median(timeit.repeat(lambda: rank(Votes.from_rows(rows)).scores(), number=1, repeat=5))
    votes = Votes.from_rows(rows)
    peer = run_peer(votes)
    np.testing.assert_allclose(peer["scores"], rank(votes).score, atol=1e-4)
    theirs = peer["seconds"] * RESAMPLES / TIMED_RESAMPLES
    versus(
        "Scores and intervals on 100,000 votes", ours, "1,000 resamples in evalica", theirs, "s", at_least=20
    )


if __name__ == "__main__":
    main()
