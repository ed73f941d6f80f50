"""All the videos of one item, which the participant puts in order. A ranking is stored as its pairs."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain, combinations
from typing import Any

from django import forms

from compute import rubric
from compute.stats.answers import quoted
from studies.models import Comparison, Criterion, Role, Stimulus, Task, Trial
from studies.models.stimulus import grouped
from studies.trials.identical import described, identical_groups
from studies.trials.kind import SECONDS_PER_ANSWER, Methods, Responses
from studies.trials.votes import VoteKind, unconnected

# More cannot be seen at once, or kept in mind.
MAX_VIDEOS = 8


class RanksInput(forms.Widget):
    part = "studies/participant/_ranks.html"

    def __init__(self, names: Sequence[str]) -> None:
        super().__init__()
        self.names, self.ranks = names, range(1, len(names) + 1)

    def value_from_datadict(self, data: Any, files: Any, name: str) -> list[str]:
        return [data.get(f"{name}-{place}", "") for place in range(len(self.names))]


class RanksField(forms.Field):
    """The rank of the video at each place."""

    def clean(self, value: list[str]) -> list[int]:
        if sorted(value) != [str(rank) for rank in range(1, len(value) + 1)]:
            raise forms.ValidationError("Each rank is given once.")
        return list(map(int, value))


class RankingKind(VoteKind):
    key = "ranking"
    label = "Ranking"
    description = "all the videos of an item are shown, and the viewer puts them in order"
    noun = "set"
    videos_per_trial = 2
    phrases = {
        "set_heading": "Set {number} of {count}",
        "rank_help": "Give each a different place, with 1 for the first.",
        "ranked": "Your order, from first to last: {names}",
    }

    instructions = "You will see sets of short videos. Watch all of a set to the end, then put them in order."
    criteria = (rubric.OVERALL,)
    trials_per_person = 10

    criterion_fields = ("name", "question", "lower_is_better")
    answer_types = (Criterion.AnswerType.RANKING,)
    videos_help = f"Videos that share an item are ranked together, up to {MAX_VIDEOS} of them."

    answer_lookups = ("comparisons__criterion",)

    def tasks(self, stimuli: Sequence[Stimulus]) -> list[Task]:
        return [Task.of(group, role) for role, group in _sets(stimuli) if 2 <= len(group) <= MAX_VIDEOS]

    def problems(self, stimuli: Sequence[Stimulus], real_tasks: Sequence[Task]) -> Iterator[str]:
        if large := [group[0].item for _, group in _sets(stimuli) if len(group) > MAX_VIDEOS]:
            yield f"At most {MAX_VIDEOS} videos can be ranked, and these items have more: {quoted(large)}."
        elif not real_tasks:
            yield "Add at least two videos that share an item."
        else:
            yield from unconnected([each for each in stimuli if each.role == Role.REAL], real_tasks)
        for role, group in _sets(stimuli):
            most_alike = max(Counter(each.expected for each in group if each.expected).values(), default=0)
            if role != Role.REAL and (len(group) < 2 or most_alike > len(group) // 2):
                yield (
                    f"The {role} item “{group[0].item}” needs two videos or more, "
                    "at most half of them good and at most half bad."
                )

    def warnings(self, methods: Methods, real_tasks: Sequence[Task], trials_each: int) -> Iterator[str]:
        shown = {each for task in real_tasks for each in task.stimuli}
        if unused := [str(each) for each in chain(*methods.values()) if each not in shown]:
            yield f"These are in no set and will not be shown: {'; '.join(unused)}."

    def caveats(self, methods: Methods, real_tasks: Sequence[Task]) -> Iterator[str]:
        if identical := [group for task in real_tasks for group in identical_groups(task.stimuli)]:
            yield f"These made the same video: {described(identical)}. Their order means nothing."

    def trial_seconds(self, task: Task, criteria: Sequence[Criterion]) -> float:
        """The last place follows from the others."""
        answers = len(criteria) * (len(task.stimuli) - 1)
        return task.seconds + answers * SECONDS_PER_ANSWER

    def heading(self, trial: Trial) -> str:
        return "set_heading"

    def answer_field(self, trial: Trial, criterion: Criterion) -> forms.Field:
        names = [self.name_at(trial, place) for place in range(len(trial.stimuli))]
        return RanksField(label=criterion.question, widget=RanksInput(names))

    def store(self, trial: Trial, responses: Responses) -> None:
        Comparison.objects.bulk_create(
            Comparison(trial=trial, criterion=criterion, a=a, b=b, winner=a if a_rank < b_rank else b)
            for criterion, ranks in responses.items()
            for (a, a_rank), (b, b_rank) in combinations(zip(trial.stimuli, ranks, strict=True), 2)
        )

    def favour(self, trial: Trial, criterion: Criterion, response: list[int], stimulus: Stimulus) -> float:
        return 1 - 2 * (response[trial.stimuli.index(stimulus)] - 1) / (len(response) - 1)

    def meaning(self, trial: Trial, criterion: Criterion, response: list[int]) -> str:
        places = sorted(range(len(response)), key=response.__getitem__)
        names = ", ".join(self.name_at(trial, place) for place in places)
        return self.say(trial.participant.study, "ranked", names=names)

    def answer_text(self, trial: Trial) -> str:
        wins: dict[Criterion, Counter[int | None]] = defaultdict(Counter)
        for vote in trial.comparisons.all():
            wins[vote.criterion][vote.winner_id] += 1
        return "; ".join(f"{criterion}: {_order(trial, counts)}" for criterion, counts in wins.items())


def _order(trial: Trial, wins: Counter[int | None]) -> str:
    return ", then ".join(each.method for each in sorted(trial.stimuli, key=lambda each: -wins[each.pk]))


def _sets(stimuli: Sequence[Stimulus]) -> Iterator[tuple[str, list[Stimulus]]]:
    for role, of_role in grouped(stimuli, "role").items():
        for group in grouped(of_role, "item").values():
            yield role, group


KIND = RankingKind()
