"""What arc sends to a remote model beside `ideation-graph`, and how much of the model's delay it hides.

A scripted server on loopback answers after a fixed delay, with replies of a usual length. It counts a token
for four bytes of text and 256 for a picture. The clips are made up, and none is described beforehand.
Usage: python -m benchmarks.remote_cost
"""

import json
import os
import random
import time
from collections.abc import Iterator
from itertools import count
from typing import Any

from benchmarks.support.made_up_album import KINDS_OF_SHOT, made_up_album
from benchmarks.support.reporting import figure, versus
from benchmarks.support.scratch_home import start_django
from compute.arc.storylines import shot_phrases
from compute.language.remote.call import PICTURE_TOKENS, count_tokens
from compute.language.remote.limits import Budget
from compute.progress import silent
from compute.testing.scripted_server import KEY, Request, Response, ScriptedServer, says, serving

DELAY_SECONDS = 1.0


def sentences() -> Iterator[str]:
    rng = random.Random(0)
    return (
        f"The camera shows {rng.choice(shot_phrases()[:KINDS_OF_SHOT])}, take {take}." for take in count()
    )


def answer(request: Request, lines: Iterator[str], delay: float) -> Response:
    words = {name: ["calm", "bright"] for name in ("story_types", "emotions", "characters")}
    replies: dict[str, Any] = {
        "Understanding": {"description": next(lines), **words, "actions": []},
        "Imagined": {side: [next(lines) for _ in range(5)] for side in ("before", "after")},
        "Film": {"title": "A Day Outside", "clips": list(range(1, min(len(request.pictures), 7) + 1))},
    }
    reply = replies[request.schema["title"]]
    asked = count_tokens(request.text) + PICTURE_TOKENS * len(request.pictures)
    return says(reply, tokens=(asked, count_tokens(json.dumps(reply))), delay=delay)


def run(server: ScriptedServer, method: str, size: int, delay: float = 0) -> tuple[int, int, float]:
    """Tokens, calls and seconds."""
    from storyapp.services.llm.assistants import assistant_for
    from storyapp.services.stories.ideation import propose_stories
    from storyapp.services.stories.requests import IdeationRequest

    collection, budget, lines = made_up_album(f"{method} {size} {delay}", size), Budget(10**9), sentences()
    server.answer = lambda request: answer(request, lines, delay)
    earlier, started = len(server.requests), time.perf_counter()
    propose_stories(collection, IdeationRequest(method), assistant_for(collection, silent, budget), silent)
    return budget.spent, len(server.requests) - earlier, time.perf_counter() - started


def main() -> None:
    with serving() as server:
        os.environ.update(STORYREEL_LLM="openai", OPENAI_BASE_URL=server.url, OPENAI_API_KEY=KEY)
        start_django()
        ours = {size: run(server, "arc", size)[0] for size in (20, 100, 1000)}
        for size in (20, 100):
            theirs = run(server, "ideation-graph", size)[0]
            versus(f"Tokens for {size} clips", ours[size], "ideation-graph", theirs, "", at_least=2)
        figure("Tokens for 1,000 clips over those for 100", ours[1000] / ours[100], "x", at_most=10)
        _, calls, seconds = run(server, "arc", 100, DELAY_SECONDS)
    versus(f"{calls} calls that each take a second", seconds, "one at a time", calls * DELAY_SECONDS, "s")


if __name__ == "__main__":
    main()
