"""First cuts of a collection's events, and of what spans them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from compute.arc.content import Content
from compute.arc.events.chapters import chapters_of
from compute.arc.events.event import Event, local_time, shooting_order
from compute.arc.events.shots import ShotChooser
from compute.arc.events.titles import date_range, event_title
from compute.arc.trims import LONGEST_HOLD, PACE, SECONDS_A_SHOT, SHORTEST_FILM, longest_trim, trim_story
from compute.asset import Asset
from compute.language.assistant import MOST_SPARES, EventFacts, FirstCut
from compute.models.phrases import PhraseEmbedder
from compute.signals.sharpness import SHARPNESS
from compute.story import MIN_CLIPS, Brief, Steering, StoryPlan

# With another seed, each clip's weight is scaled at random within this range, and the first cut's again.
SEED_RANGE = (0.15, 1.0)
SEEN_BEFORE = 0.2
# Fewer than a speaking clip holds, so that there are lines to choose from.
SECONDS_A_SPEAKING_SHOT = 5.5
# A clip this short is a flash. One of twice the length is as good as any.
FLASH_SECONDS = 0.7
SHOWS_PEOPLE = 0.6


@dataclass(eq=False)
class EventPlanner:
    brief: Brief
    seed: int
    steering: Steering
    embed_phrases: PhraseEmbedder
    titles: set[str] = field(default_factory=set)  # Those given so far.

    def first_cut(self, event: Event, chapters: Sequence[Event] = ()) -> FirstCut | None:
        """None if too few of its clips are worth showing. Its chapters are found unless given."""
        if len(event.clips) < MIN_CLIPS:
            return None
        chapters, content = chapters or chapters_of(event), Content.of(event.vectors, self.embed_phrases)
        chooser = ShotChooser(
            event,
            content,
            np.array([clip.signals.get(SHARPNESS.name, 1) for clip in event.clips], float),
            np.interp(
                [longest_trim(clip) for clip in event.clips], [FLASH_SECONDS, 2 * FLASH_SECONDS], [0.01, 1]
            ),
            [len(chapter.clips) for chapter in chapters],
        )
        chooser = self._varied(chooser)
        if len(rows := self._rows(chooser)) < MIN_CLIPS:
            return None
        spares = [row for row in chooser.choose(len(rows) + MOST_SPARES, rows) if row not in rows]
        return self._cut(event, content.kind, chapters, rows, spares)

    def uncut(self, event: Event) -> FirstCut:
        """With all its clips, for one that has too few to choose from."""
        return self._cut(event, "", [Event(event.clips)], range(len(event.clips)), [])

    def _cut(
        self, event: Event, kind: str, chapters: Sequence[Event], rows: Sequence[int], spares: Sequence[int]
    ) -> FirstCut:
        self.titles.add(title := event_title(event, kind, self.titles))
        names = {clip.id: chapter.name for chapter in chapters for clip in chapter.clips}
        offered = [event.clips[row] for row in (*rows, *spares)]
        return FirstCut(
            title,
            offered[: len(rows)],
            offered[len(rows) :],
            self.steering.include,
            EventFacts(
                "; ".join(
                    filter(None, (event.name or event.group_name, event.place, date_range(event, exact=True)))
                ),
                {clip.id: _clip_facts(clip, names[clip.id]) for clip in offered},
                {clip.id: names[clip.id] for clip in offered},
                keeps_title=bool(event.name),
            ),
        )

    def finished(self, plan: StoryPlan, cut: FirstCut) -> StoryPlan:
        """With chapters, roles, reasons and trims. Whatever a model did, the order is that of shooting."""
        assert cut.facts
        by_id = {clip.id: clip for clip in cut.offered}
        order = sorted(range(len(plan.clip_ids)), key=lambda at: shooting_order(by_id[plan.clip_ids[at]]))
        clips = [by_id[plan.clip_ids[at]] for at in order]
        content = Content.of(Event(clips).vectors, self.embed_phrases)
        chapters, roles = [cut.facts.chapters[clip.id] for clip in clips], _roles(content)
        plan = StoryPlan(
            cut.title if cut.facts.keeps_title else plan.title,
            [clip.id for clip in clips],
            [plan.narration[at] for at in order] if plan.narration else (),
            roles,
            list(_reasons(roles, chapters, content)),
            chapters=chapters,
        )
        is_brief = sum(PACE[role] for role in roles) < SHORTEST_FILM
        reachable = sum(min(longest_trim(clip), LONGEST_HOLD) for clip in clips)
        return trim_story(
            plan, clips, self.steering.seconds or (min(SHORTEST_FILM, reachable) if is_brief else None)
        )

    def _varied(self, chooser: ShotChooser) -> ShotChooser:
        """Another seed, or a request for more like a story, gives other shots wherever there is a choice."""
        clips, preference = chooser.event.clips, chooser.preference.copy()
        preference[[clip.id in self.steering.like for clip in clips]] *= SEEN_BEFORE
        if self.seed:
            preference[self._rows(chooser)] *= SEEN_BEFORE
            preference *= np.random.default_rng(self.seed).uniform(*SEED_RANGE, len(clips))
        return replace(chooser, preference=preference)

    def _rows(self, chooser: ShotChooser) -> list[int]:
        seconds, clips = self.steering.seconds, chooser.event.clips
        required = [row for row, clip in enumerate(clips) if clip.id in self.steering.include]

        def chosen(wanted: int) -> list[int]:
            count = max(min(max(MIN_CLIPS, wanted), self.brief.max_clips), len(required))
            return chooser.choose(count, required, fill=bool(seconds))

        if not seconds:
            return chosen(chooser.natural_count)
        silent = SECONDS_A_SHOT * self.steering.pace
        rows = chosen(round(seconds / silent))
        if not (is_talking := chooser.is_talking[rows]).any():
            return rows
        return chosen(round(seconds / np.where(is_talking, SECONDS_A_SPEAKING_SHOT, silent).mean()))


def _clip_facts(clip: Asset, chapter: str) -> str:
    time, place = local_time(clip), ", ".join(clip.place.names) if clip.place else ""
    when = time.strftime("%Y-%m-%d %H:%M" if clip.has_time_of_day else "%Y-%m-%d") if time else ""
    return "; ".join(filter(None, (chapter, when, place)))


def _roles(content: Content) -> list[str]:
    """The peak is the strongest picture of the second half, short of the close."""
    roles = ["opening", *["rise"] * (len(content.appeal) - 2), "close"]
    if second_half := range(len(roles) // 2, len(roles) - 1):
        roles[max(second_half, key=lambda at: content.appeal[at])] = "peak"
    return roles[: len(content.appeal)]


def _reasons(roles: Sequence[str], chapters: Sequence[str], content: Content) -> Iterator[str]:
    """A reason names only what was measured."""
    for at, role in enumerate(roles):
        reasons = [
            (role == "opening", "It is a strong picture from the beginning."),
            (role == "close", "It is a strong picture from the end."),
            (role == "peak", "It is the strongest picture of the second half."),
            (chapters[at] != chapters[at - 1], f"It opens {chapters[at]}."),
            (content.people[at] > SHOWS_PEOPLE, "It shows people who were there."),
            (True, "It is what happened next."),
        ]
        yield next(text for holds, text in reasons if holds)
