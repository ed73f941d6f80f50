"""Runs a method from start to finish."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from compute.arc.talk.detection import is_talk
from compute.arc.talk.order import in_talk_order
from compute.arc.trims import Trimmable, speaks, trim_story
from compute.asset import Asset
from compute.errors import UserError
from compute.features.subject import check_enough_about, clips_about
from compute.ideation.method import IdeationInput, IdeationMethod, Proposal, StoryOptions
from compute.story import MIN_CLIPS, Brief, Steering, plan_fault

SHORTEST_FILM_SECONDS = 5
LONGEST_FILM_SECONDS = 600


def ideate(method: IdeationMethod, given: IdeationInput, options: StoryOptions) -> Proposal:
    check_enough_clips(given.assets, allows_short_talk(method, given.steering, given.brief))
    check_steering(method, given.steering, given.brief)
    if given.brief.about and not method.is_steerable:
        given = replace(given, assets=on_subject(given.assets, given.brief.about))
    proposal = method.propose(given, options)
    if not proposal.stories:
        raise UserError(
            f"{method.key} found no {MIN_CLIPS} clips here that belong together. "
            "Add more footage of one subject, or try another method."
        )
    known_ids = {asset.id for asset in given.assets}
    for story in proposal.stories:
        if fault := plan_fault(story, known_ids, given.brief):
            raise UserError(f"{method.key} proposed a story that cannot be used: {fault}.")
    assets = {asset.id: asset for asset in given.assets}
    untrimmed = {pk for story in proposal.stories if not story.trims for pk in story.clip_ids}
    assets |= {
        each.id: each
        for each in given.transcribed([assets[pk] for pk in sorted(untrimmed) if speaks(assets[pk])])
    }
    stories = [story if story.trims else in_talk_order(story, assets) for story in proposal.stories]
    proposal, seconds = replace(proposal, stories=stories), given.steering.seconds
    return _at_length(proposal, assets, seconds) if seconds else proposal


def check_steering(method: IdeationMethod, steering: Steering, brief: Brief) -> None:
    if steering.seconds is not None and not SHORTEST_FILM_SECONDS <= steering.seconds <= LONGEST_FILM_SECONDS:
        raise UserError(
            f"The length must be from {SHORTEST_FILM_SECONDS} to {LONGEST_FILM_SECONDS} seconds, "
            f"not {steering.seconds:g}."
        )
    if (steering.include or steering.like or steering.event) and not method.is_steerable:
        raise UserError(
            f"{method.key} cannot be given clips that must appear, an event or an example. Use arc."
        )
    if len(steering.include) > brief.max_clips:
        raise UserError(f"{len(steering.include)} clips must appear, but a story can have {brief.max_clips}.")


def allows_short_talk(method: IdeationMethod, steering: Steering, brief: Brief) -> bool:
    """Whether one or two clips of talk will do. They leave no choice of subject, and no room to narrate."""
    return method.is_steerable and not (steering.like or brief.about or brief.narrate)


def has_enough_clips(clips: Sequence[Trimmable], allows_talk: bool = True) -> bool:
    return len(clips) >= MIN_CLIPS or (allows_talk and is_talk(clips))


def check_enough_clips(clips: Sequence[Trimmable], allows_talk: bool = True) -> None:
    if not has_enough_clips(clips, allows_talk):
        raise UserError(
            f"A story needs at least {MIN_CLIPS} usable clips, and this collection has {len(clips)}."
        )


def on_subject(assets: Sequence[Asset], subject: str) -> list[Asset]:
    [matching] = clips_about(assets, [subject])
    check_enough_about(subject, len(matching))
    return [asset for asset in assets if asset in matching]


def _at_length(proposal: Proposal, by_id: Mapping[int, Asset], seconds: float) -> Proposal:
    stories = [
        story if story.trims else trim_story(story, [by_id[clip_id] for clip_id in story.clip_ids], seconds)
        for story in proposal.stories
    ]
    notes = [
        f'"{story.title}" has only {length:.0f} s of footage, not the {seconds:g} s that you asked for.'
        for story in stories
        if story.trims and (length := sum(end - start for start, end in story.trims)) < seconds - 1
    ]
    return replace(proposal, stories=stories, notes=[*proposal.notes, *notes])
