"""Two videos in turn, of which the participant chooses one, as in the composition paper's study."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain, combinations

from django import forms

from compute import rubric
from studies.models import TIE, Comparison, Criterion, Role, Stimulus, Task, Trial
from studies.models.stimulus import grouped
from studies.trials.identical import described, identical_groups
from studies.trials.kind import Methods, Responses
from studies.trials.votes import VoteKind, unconnected
from studies.trials.widgets import TileSelect

# The value of each option, with the place of the video that it prefers and how strongly.
CHOICES = {"1": (0, 1), TIE: (None, 0), "2": (1, 1)}
GRADES = {"1+": (0, 2), **CHOICES, "2+": (1, 2)}
# With one method, each video is paired with this many on either side of it in a ring.
RING_NEIGHBOURS = 2

# Two videos, and whether they are neighbours in the study's order.
Pair = tuple[Stimulus, Stimulus, bool]


class GradeSelect(TileSelect):
    """On a phone its options stand in a column, since wrapping would favour one side."""

    layout = "tiles graded"


class PairwiseKind(VoteKind):
    key = "pairwise"
    label = "Pairwise"
    description = "of two videos, the viewer picks the one that tells the better story"
    noun = "pair"
    videos_per_trial = 2
    phrases = {
        "pair_heading": "Pair {number} of {count}",
        "tie": "No preference",
        "slightly": "{name}, slightly",
        "clearly": "{name}, clearly",
        "chose": "You chose: {option}",
    }

    instructions = "You will see short videos in pairs. Watch both to the end, then compare them."
    criteria = (rubric.PREFERENCE,)
    trials_per_person = 10

    own_settings = ("allow_ties",)
    criterion_fields = ("name", "question", "answer_type", "lower_is_better")
    answer_types = (Criterion.AnswerType.CHOICE, Criterion.AnswerType.GRADED)
    videos_help = (
        "Videos that share an item are compared with each other; the rest are paired across methods."
    )

    def tasks(self, stimuli: Sequence[Stimulus]) -> list[Task]:
        identical_to = _identical_to(identical_groups(stimuli))
        return [
            task
            for role, group in grouped(stimuli, "role").items()
            for pairs in (_real_pairs(group) if role == Role.REAL else _within_items(group))
            for task in _linked_tasks(role, [pair for pair in pairs if pair[1] not in identical_to[pair[0]]])
        ]

    def problems(self, stimuli: Sequence[Stimulus], real_tasks: Sequence[Task]) -> Iterator[str]:
        real = [each for each in stimuli if each.role == Role.REAL]
        if not real_tasks and (identical := identical_groups(real)):
            yield f"There is nothing to compare, since these made the same video: {described(identical)}."
            return
        if not real_tasks:
            yield "Add at least two videos to evaluate."
        yield from unconnected(real, real_tasks)
        for role in (Role.GOLD, Role.PRACTICE):
            for item, group in grouped((each for each in stimuli if each.role == role), "item").items():
                is_pair = len(group) == 2 and not identical_groups(group)
                if not is_pair or (group[0].expected and group[0].expected == group[1].expected):
                    yield f"The {role} item “{item}” needs exactly two videos, one better than the other."

    def warnings(self, methods: Methods, real_tasks: Sequence[Task], trials_each: int) -> Iterator[str]:
        if len(methods) == 1:
            yield "One method made every video, so the results will rank the videos, not methods."
        real = list(chain.from_iterable(methods.values()))
        explained = set(chain(*(task.stimuli for task in real_tasks), *identical_groups(real)))
        if unused := [str(each) for each in real if each not in explained]:
            yield f"These have no partner and will not be shown: {'; '.join(unused)}."

    def caveats(self, methods: Methods, real_tasks: Sequence[Task]) -> Iterator[str]:
        real = list(chain.from_iterable(methods.values()))
        identical_to = _identical_to(identical := identical_groups(real))
        if count := sum(task.other in identical_to[task.one] for task in real_tasks):
            effect = f"Pairs that show one video twice, and whose votes say nothing about methods: {count}."
        else:
            effect = "Identical videos are not paired, so the results cover only where the methods differ."
        if identical:
            yield f"These made the same video: {described(identical)}. {effect}"

    def heading(self, trial: Trial) -> str:
        return "pair_heading"

    def answer_field(self, trial: Trial, criterion: Criterion) -> forms.Field:
        is_graded = criterion.answer_type == Criterion.AnswerType.GRADED
        options, widget = (GRADES, GradeSelect) if is_graded else (CHOICES, TileSelect)
        offered = [value for value in options if trial.participant.study.allow_ties or value != TIE]
        choices = [(value, self._label(trial, criterion, value)) for value in offered]
        return forms.ChoiceField(label=criterion.question, choices=choices, widget=widget)

    def _label(self, trial: Trial, criterion: Criterion, value: str) -> str:
        study, (place, strength) = trial.participant.study, GRADES[value]
        if place is None:
            return self.say(study, "tie")
        if criterion.answer_type != Criterion.AnswerType.GRADED:
            return self.name_at(trial, place)
        return self.say(study, "clearly" if strength > 1 else "slightly", name=self.name_at(trial, place))

    def store(self, trial: Trial, responses: Responses) -> None:
        Comparison.objects.bulk_create(_vote(trial, *each) for each in responses.items())

    def favour(self, trial: Trial, criterion: Criterion, response: str, stimulus: Stimulus) -> float:
        winner = _vote(trial, criterion, response).winner
        return 0 if winner is None else 1 if winner == stimulus else -1

    def meaning(self, trial: Trial, criterion: Criterion, response: str) -> str:
        return self.say(trial.participant.study, "chose", option=self._label(trial, criterion, response))

    def answer_text(self, trial: Trial) -> str:
        votes = trial.comparisons.all()
        return "; ".join((f"{vote.criterion}: " if len(votes) > 1 else "") + _text(vote) for vote in votes)


def _text(vote: Comparison) -> str:
    if vote.winner and vote.criterion.answer_type == Criterion.AnswerType.GRADED:
        return f"{vote} ({'clearly' if vote.strength > 1 else 'slightly'})"
    return str(vote)


def _vote(trial: Trial, criterion: Criterion, value: str) -> Comparison:
    (a, b), (place, strength) = trial.stimuli, GRADES[value]
    winner = None if place is None else (a, b)[place]
    return Comparison(trial=trial, criterion=criterion, a=a, b=b, winner=winner, strength=strength)


def _identical_to(groups: Sequence[list[Stimulus]]) -> dict[Stimulus, list[Stimulus]]:
    """For each video, those that are identical to it."""
    return defaultdict(list, {each: group for group in groups for each in group})


def _linked_tasks(role: str, pairs: Sequence[Pair]) -> list[Task]:
    """Marks a spanning tree of the comparison graph, made of neighbours where it can be."""
    from networkx.utils import UnionFind

    tasks = [(Task(role=role, one=one, other=other), are_neighbours) for one, other, are_neighbours in pairs]
    joined = UnionFind()
    for task, _ in sorted(tasks, key=lambda each: not each[1]):
        a, b = map(task.contender, task.stimuli)
        task.is_link = joined[a] != joined[b]
        joined.union(a, b)
    return [task for task, _ in tasks]


def _real_pairs(stimuli: list[Stimulus]) -> list[Iterator[Pair]]:
    """Sets of pairs, each of which is connected on its own."""
    if len(grouped(stimuli, "method")) == 1:
        return [_ring(stimuli)]
    alone = [group[0] for group in grouped(stimuli, "item").values() if len(group) == 1]
    return [*_within_items(stimuli), _across_methods(alone)]


def _within_items(stimuli: list[Stimulus]) -> list[Iterator[Pair]]:
    return [_all_pairs(group) for group in grouped(stimuli, "item").values()]


def _all_pairs(stimuli: list[Stimulus]) -> Iterator[Pair]:
    for (i, one), (j, other) in combinations(enumerate(stimuli), 2):
        yield one, other, j == i + 1


def _across_methods(stimuli: list[Stimulus]) -> Iterator[Pair]:
    """Pairs each video with one of every other method, cycling through the shorter list."""
    for (i, ones), (j, others) in combinations(enumerate(grouped(stimuli, "method").values()), 2):
        for turn in range(max(len(ones), len(others))):
            yield ones[turn % len(ones)], others[turn % len(others)], j == i + 1 and turn == 0


def _ring(stimuli: list[Stimulus]) -> Iterator[Pair]:
    count = len(stimuli)
    neighbours = {
        tuple(sorted((i, (i + step) % count))) for i in range(count) for step in range(1, RING_NEIGHBOURS + 1)
    }
    for i, j in sorted(neighbours):
        if i != j:
            yield stimuli[i], stimuli[j], j == i + 1


KIND = PairwiseKind()
