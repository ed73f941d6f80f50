"""The options with which commands describe the clips that they list."""

from argparse import ArgumentParser
from collections.abc import Mapping, Sequence
from typing import Any

from compute.language.remote.limits import Budget
from compute.progress import Progress
from storyapp.management.approval import approve_in_terminal
from storyapp.management.terminal import announce_downloads
from storyapp.models import Collection
from storyapp.services.llm.approval import approved_budget
from storyapp.services.signals.describing import DescribeRequest, describe


def add_describing_options(parser: ArgumentParser) -> None:
    parser.add_argument("--describe", action="store_true", help="describe the usable clips in the result")
    parser.add_argument("--tag", action="store_true", help="describe them, and tag them with a second model")


def describe_if_asked(
    collection: Collection,
    clip_ids: Sequence[int] | None,
    options: Mapping[str, Any],
    progress: Progress,
    spent: int = 0,
) -> int:
    """Returns the tokens that the command has spent by now. Those `spent` before count towards its cap."""
    if not (options["describe"] or options["tag"]):
        return spent
    request = DescribeRequest(collection, clip_ids, options["tag"])
    announce_downloads(request.models())
    estimate = request.estimate()
    budget = Budget(approved_budget(estimate, approve_in_terminal(estimate, options)).cap, spent)
    describe(request, progress, budget)
    return budget.spent
