"""What can be judged: a collection's stories, or a launched study's videos on that study's own rubric."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from compute import rubric
from compute.edit import Edit
from compute.errors import UserError
from compute.judging.film import JudgedFilm
from compute.judging.plan import JudgingPlan
from compute.progress import Progress
from storyapp.models import Clip, Collection, Run, SourceState, Story
from storyapp.services.editing.edits import shown_clips
from storyapp.services.llm.remote import is_remote
from storyapp.services.stories.conditions import Condition, condition_labels
from studies.models import TIE, Criterion, Stimulus, Study, Task
from studies.services.design.plan import Plan
from studies.services.judging.films import (
    conditioning_of,
    continuous_film,
    cut_videos,
    edit_film,
    take_even_frames,
    take_story_frames,
    video_film,
)
from studies.trials import kind_of
from studies.trials.formats import VOTES

MAX_CONTINUOUS_SECONDS = 30


class FilmSet(ABC):
    owner: dict[str, Collection | Study]
    notes: Sequence[str] = ()

    @property
    @abstractmethod
    def replies_folder(self) -> Path: ...

    @abstractmethod
    def take_frames(self, progress: Progress) -> None: ...

    @abstractmethod
    def plan(self, repeats: int) -> JudgingPlan: ...

    @abstractmethod
    def answer_fields(self, plan: JudgingPlan, answers: np.ndarray) -> dict[str, list[dict[str, Any]]]:
        """A run's `ratings` or `votes`. Methods are named only here, so the judge never sees them."""


class CollectionStories(FilmSet):
    """Those of the given runs, or else all. A story that one condition gave twice counts once."""

    def __init__(self, collection: Collection, runs: Sequence[Run] = ()) -> None:
        self.collection, self.owner = collection, {"collection": collection}
        rows = Story.objects.filter(run__in=runs or collection.runs.all())
        stories = [story for story in rows.with_current() if story.edit.clips]
        finished = [story for story in stories if not story.run.is_draft] or stories
        self.clips = shown_clips(finished)
        self.labels = condition_labels(Condition.of(story.current) for story in finished)
        distinct = {(self._label(story), self._film(story)): story for story in finished}
        self.stories = list(distinct.values())
        if not self.stories:
            raise UserError(f"“{collection}” has no stories to judge. Propose some first.")
        if is_remote():
            self._leave_out_hidden()

    @property
    def replies_folder(self) -> Path:
        return self.collection.replies_folder

    def take_frames(self, progress: Progress) -> None:
        take_story_frames([story.edit for story in self.stories], self.clips, progress)

    def plan(self, repeats: int) -> JudgingPlan:
        tasks = [(self._film(story),) for story in self.stories]
        return JudgingPlan(tasks, rubric.STORY_CRITERIA, repeats)

    def answer_fields(self, plan: JudgingPlan, answers: np.ndarray) -> dict[str, list[dict[str, Any]]]:
        labels = [
            {
                "id": story.pk,
                "title": story.title,
                "method": self._label(story),
                "item": f"{story} #{story.pk}",
            }
            for story in self.stories
        ]
        return {"ratings": _ratings(labels, plan, answers)}

    def _leave_out_hidden(self) -> None:
        hidden = {pk for pk, clip in self.clips.items() if clip.is_hidden}
        kept = [story for story in self.stories if hidden.isdisjoint(story.edit.clip_ids)]
        if not kept:
            raise UserError(f"Every story of “{self.collection}” shows a hidden clip, so none can be sent.")
        if left_out := len(self.stories) - len(kept):
            self.notes = [f"Stories that show a hidden clip were left out: {left_out}."]
        self.stories = kept

    def _label(self, story: Story) -> str:
        return self.labels[Condition.of(story.current)]

    def _film(self, story: Story) -> JudgedFilm:
        return edit_film(story.edit, self.clips, story.title)


class StudyVideos(FilmSet):
    def __init__(self, study: Study) -> None:
        self.study, self.owner = study, {"study": study}
        launched = [] if study.is_draft else Plan(study).real_tasks
        # A ranking is stored as its pairs, and is judged so.
        self.tasks = [pair for task in launched for pair in task.pairs or [task]]
        if not self.tasks:
            raise UserError("Launch the study first: until then, its videos may change.")
        self.stimuli = list(dict.fromkeys(stimulus for task in self.tasks for stimulus in task.stimuli))

    @cached_property
    def _edits(self) -> dict[Stimulus, Edit]:
        return {each: each.version.edit for each in self.stimuli if each.version}

    @cached_property
    def _continuous(self) -> set[Stimulus]:
        """Stills, and all the videos of a study of short uploads that has prompts or references."""
        is_conditioned = any(each.prompt or each.shown_reference for each in self.stimuli)
        are_short = all(not each.clip_ids and each.seconds <= MAX_CONTINUOUS_SECONDS for each in self.stimuli)
        return {each for each in self.stimuli if each.is_still or (is_conditioned and are_short)}

    @cached_property
    def _clips(self) -> dict[int, Clip]:
        """Empty unless every video is a story with its originals: all methods are shown in one form."""
        clip_ids = {pk for edit in self._edits.values() for pk in edit.clip_ids}
        present = Clip.objects.filter(source__state=SourceState.PRESENT)
        clips = present.select_related("source", "collection").in_bulk(clip_ids)
        return clips if len(self._edits) == len(self.stimuli) and clips.keys() == clip_ids else {}

    @property
    def replies_folder(self) -> Path:
        """The collection's, if there is just one, so that stories judged there are not paid for again."""
        collections = {clip.collection for clip in self._clips.values()}
        return collections.pop().replies_folder if len(collections) == 1 else self.study.folder / "replies"

    def take_frames(self, progress: Progress) -> None:
        if self._clips:
            take_story_frames(self._edits.values(), self._clips, progress)
        else:
            cut_videos([each for each in self.stimuli if each not in self._continuous], progress)
        references = filter(None, (each.shown_reference for each in self.stimuli))
        take_even_frames([*self._continuous, *references], progress)

    def plan(self, repeats: int) -> JudgingPlan:
        films = {each: replace(self._film(each), conditioning=conditioning_of(each)) for each in self.stimuli}
        tasks = [tuple(films[stimulus] for stimulus in task.stimuli) for task in self.tasks]
        return JudgingPlan(tasks, [_as_rubric(criterion) for criterion in self.study.criteria.all()], repeats)

    def answer_fields(self, plan: JudgingPlan, answers: np.ndarray) -> dict[str, list[dict[str, Any]]]:
        if kind_of(self.study).answer_format is VOTES:
            votes = [
                vote | {"criterion": criterion.name}
                for task, wins in zip(self.tasks, answers, strict=True)
                for criterion, own in zip(plan.criteria, wins.T, strict=True)
                for vote in _votes(task, own)
            ]
            return {"votes": votes}
        labels = [{"title": each.title, "method": each.method, "item": each.item} for each in self.stimuli]
        return {"ratings": _ratings(labels, plan, answers)}

    def _film(self, stimulus: Stimulus) -> JudgedFilm:
        if self._clips:
            return edit_film(self._edits[stimulus], self._clips, stimulus.shown_title)
        return continuous_film(stimulus) if stimulus in self._continuous else video_film(stimulus)


def film_set(target: Collection | Study) -> FilmSet:
    return StudyVideos(target) if isinstance(target, Study) else CollectionStories(target)


def _as_rubric(criterion: Criterion) -> rubric.RubricCriterion:
    anchors = dict(criterion.anchored)
    return rubric.RubricCriterion(criterion.name, criterion.question, anchors, criterion.low, criterion.high)


def _ratings(
    labels: Sequence[dict[str, Any]], plan: JudgingPlan, answers: np.ndarray
) -> list[dict[str, Any]]:
    def by_name(rows: np.ndarray) -> list[dict[str, float]]:
        names = [criterion.name for criterion in plan.criteria]
        return [dict(zip(names, row, strict=True)) for row in rows.round(4).tolist()]

    means, spreads = by_name(answers.mean(axis=1)), by_name(answers.std(axis=1))
    return [
        {**label, "scores": scores, "spread": spread}
        for label, scores, spread in zip(labels, means, spreads, strict=True)
    ]


def _votes(task: Task, wins: np.ndarray) -> list[dict[str, str]]:
    """One vote for each side order, by the majority of its repeats, which are not independent."""
    one, other = map(task.contender, task.stimuli)
    shares = wins.reshape(-1, 2).mean(axis=0)
    winners = [TIE if share == 0.5 else one if share > 0.5 else other for share in shares]
    return [
        {"item": task.item, "a": a, "b": b, "winner": winner}
        for (a, b), winner in zip([(one, other), (other, one)], winners, strict=True)
    ]
