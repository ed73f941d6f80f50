"""What launching a study would mean: its length, the people it needs, its cost and its problems."""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property

from compute.edit import Edit
from compute.stats.design.analysis_plan import AnalysisPlan
from storyapp.models import Clip
from storyapp.services.stories.conditions import Condition
from studies.models import Criterion, Role, Stimulus, Study, Task
from studies.models.stimulus import grouped
from studies.services.design.answerable import criteria_problems, criteria_warnings
from studies.services.design.cost.checks import comparison_problems, session_warnings, stopping_warnings
from studies.services.design.cost.detection import Detectable, detectable
from studies.services.design.cost.session_length import SessionLength, trials_each
from studies.services.design.finishes import finish_problems, shown_edits
from studies.services.design.layout import lay_out, our_method
from studies.services.design.places import place_warnings
from studies.services.design.screening import awaits_screening, unscreened_clips
from studies.services.design.stimuli import stimuli_with_stories
from studies.services.design.translations import translation_warnings
from studies.services.material.differences import material_problems, material_warnings
from studies.trials import kind_of


@dataclass
class Plan:
    study: Study

    @cached_property
    def stimuli(self) -> list[Stimulus]:
        return stimuli_with_stories(self.study)

    @cached_property
    def criteria(self) -> list[Criterion]:
        return list(self.study.criteria.all())

    @cached_property
    def tasks(self) -> list[Task]:
        if self.study.is_draft:
            return lay_out(self.study, self.stimuli)
        stimuli = {each.pk: each for each in self.stimuli}
        return [task.use(stimuli) for task in self.study.tasks.all()]

    @cached_property
    def real_tasks(self) -> list[Task]:
        return [task for task in self.tasks if task.role == Role.REAL]

    @cached_property
    def by_method(self) -> dict[str, list[Stimulus]]:
        return grouped((stimulus for stimulus in self.stimuli if stimulus.role == Role.REAL), "method")

    @cached_property
    def our_method(self) -> str:
        return our_method(self.study, self.stimuli)

    @cached_property
    def trials_each(self) -> int:
        return trials_each(self.study, self.tasks)

    @cached_property
    def minutes(self) -> int:
        return math.ceil(SessionLength.of(self.study, self.tasks).seconds(self.trials_each) / 60)

    @cached_property
    def analysis_plan(self) -> AnalysisPlan:
        study = self.study
        look = study.looks.last() if study.stops_early else None
        only_against = self.our_method if study.pairs == Study.Pairs.BASELINES else ""
        return AnalysisPlan(only_against, study.stops_early, look.ended_pairs if look else frozenset())

    @cached_property
    def detectable(self) -> Detectable | None:
        if not (self.real_tasks and self.criteria):
            return None
        return detectable(
            self.real_tasks, self.analysis_plan, self.criteria[0], self.study.target_answers, self.trials_each
        )

    @property
    def participants(self) -> int:
        """How many must finish with usable answers."""
        return math.ceil(len(self.real_tasks) * self.study.target_answers / max(self.trials_each, 1))

    @property
    def payment(self) -> Decimal:
        return round(Decimal(self.study.hourly_rate) * self.minutes / 60, 2)

    @property
    def cost(self) -> Decimal:
        return self.payment * self.participants

    @cached_property
    def edits(self) -> dict[Stimulus, Edit]:
        return shown_edits(self.stimuli)

    @cached_property
    def _shown_clips(self) -> dict[int, Clip]:
        return Clip.objects.in_bulk({pk for each in self.stimuli for pk in each.clip_ids})

    @cached_property
    def sensitive(self) -> list[Stimulus]:
        flagged = {pk for pk, clip in self._shown_clips.items() if clip.is_sensitive}
        return [each for each in self.stimuli if each.is_sensitive or flagged.intersection(each.clip_ids)]

    @cached_property
    def unscreened(self) -> list[Stimulus]:
        """Stories with a clip that was never screened. Uploads have no clips."""
        screened = self._shown_clips.keys() - {clip.pk for clip in unscreened_clips(self._shown_clips)}
        return [each for each in self.stimuli if not (each.is_screened or screened.issuperset(each.clip_ids))]

    @cached_property
    def needing_consent(self) -> dict[str, list[Stimulus]]:
        """Videos that the researcher must allow at the launch, under the reason."""
        reasons = {
            "These videos have a clip flagged for possible nudity or violence": self.sensitive,
            "These videos have a clip that has not been screened for nudity or violence": self.unscreened,
        }
        return {reason: stimuli for reason, stimuli in reasons.items() if stimuli}

    @cached_property
    def awaits_screening(self) -> bool:
        return self.study.is_draft and awaits_screening(self.study)

    def video_problem(self, stimulus: Stimulus) -> str:
        """Why it cannot be launched, if it cannot."""
        is_uncopied = stimulus in self.edits and not stimulus.has_own_file
        if is_uncopied and not self._shown_clips.keys() >= set(stimulus.clip_ids):
            return "It shows a clip that has been removed since. Remove it, and add the story again."
        return stimulus.trouble

    @cached_property
    def problems(self) -> list[str]:
        """Each of these stops the launch."""
        waiting = ["Its clips are still being screened for nudity and violence."]
        return self.design_problems + (waiting if self.awaits_screening else [])

    @cached_property
    def design_problems(self) -> list[str]:
        settled = [each for each in self.stimuli if not each.is_converting]
        problems = [f"“{each}”: {problem}" for each in settled if (problem := self.video_problem(each))]
        problems += material_problems(self.study, self.stimuli)
        problems += finish_problems(self.by_method, self.edits)
        problems += comparison_problems(self.study, self.by_method, self.our_method)
        problems += criteria_problems(self.study, self.stimuli)
        return [*problems, *kind_of(self.study).problems(self.stimuli, self.real_tasks)]

    @cached_property
    def warnings(self) -> list[str]:
        if not self.real_tasks:
            return []
        return [
            *self.caveats,
            *self._analysis_warnings(),
            *session_warnings(
                self.study, self.minutes, has_every_task=self.trials_each == len(self.real_tasks)
            ),
            *stopping_warnings(self.study, self.real_tasks, self.trials_each),
            *self._blindness_warnings(),
            *criteria_warnings(self.study, self.stimuli),
            *translation_warnings(self.study),
        ]

    @cached_property
    def caveats(self) -> list[str]:
        return list(kind_of(self.study).caveats(self.by_method, self.real_tasks))

    def _analysis_warnings(self) -> Iterator[str]:
        study, methods = self.study, self.by_method
        yield from kind_of(study).warnings(methods, self.real_tasks, self.trials_each)
        if len(methods) > 1 and (lone := [method for method, group in methods.items() if len(group) == 1]):
            yield f"A result on a single video says little about its method. Add more by: {', '.join(lone)}."
        if mixed := [method for method, group in methods.items() if _mixes_conditions(group)]:
            yield f"These labels join stories that were made in different ways: {', '.join(mixed)}."
        if study.target_answers < 2:
            yield "With one answer each, agreement between raters cannot be measured."

    def _blindness_warnings(self) -> Iterator[str]:
        groups = self.by_method.values()
        untitled = sum(not stimulus.shown_title for group in groups for stimulus in group)
        if len({any(stimulus.shown_title for stimulus in group) for group in groups}) > 1:
            yield "Only some methods' videos have titles, which sets them apart. Title all or none."
        elif untitled and self.study.criteria.filter(question__icontains="title").exists():
            yield f"A criterion refers to the title, but {untitled} of the videos have none."
        if self.study.sound_matters and len({any(each.is_audible for each in group) for group in groups}) > 1:
            yield "Only some methods' videos have sound, which sets them apart. Turn sound off to mute all."
        if named := [method for method, group in self.by_method.items() if _titles_name(method, group)]:
            yield f"A title names its method: {', '.join(named)}."
        yield from material_warnings(self.study, self.stimuli)
        if self.study.hide_places:
            yield from place_warnings(self.stimuli, self.edits)


def _mixes_conditions(stimuli: list[Stimulus]) -> bool:
    return len({Condition.of(each.version) for each in stimuli if each.version}) > 1


def _titles_name(method: str, stimuli: list[Stimulus]) -> bool:
    return any(re.search(rf"\b{re.escape(method)}\b", each.title, re.IGNORECASE) for each in stimuli)
