"""Runs a method from start to finish."""

from collections.abc import Sequence
from dataclasses import replace

from compute.asset import Asset
from compute.errors import UserError
from compute.features.subject import clips_about
from compute.ideation.method import Commission, Method, Proposal, StoryOptions
from compute.story import MIN_CLIPS, plan_fault


def ideate(method: Method, commission: Commission, options: StoryOptions) -> Proposal:
    check_enough_clips(len(commission.assets))
    if commission.brief.about:
        commission = replace(commission, assets=on_subject(commission.assets, commission.brief.about))
    proposal = method.propose(commission, options)
    if not proposal.stories:
        raise UserError(
            f"{method.key} found no {MIN_CLIPS} clips here that belong together. "
            "Add more footage of one subject, or try another method."
        )
    known_ids = {asset.id for asset in commission.assets}
    for story in proposal.stories:
        if fault := plan_fault(story, known_ids, commission.brief):
            raise UserError(f"{method.key} proposed a story that cannot be used: {fault}.")
    return proposal


def check_enough_clips(count: int) -> None:
    if count < MIN_CLIPS:
        raise UserError(f"A story needs at least {MIN_CLIPS} usable clips, and this collection has {count}.")


def on_subject(assets: Sequence[Asset], subject: str) -> list[Asset]:
    [matching] = clips_about(assets, [subject])
    if len(matching) < MIN_CLIPS:
        raise UserError(
            f'A story needs {MIN_CLIPS} clips about "{subject}", and this footage has {len(matching)}.'
        )
    return [asset for asset in assets if asset in matching]
