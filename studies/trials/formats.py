"""The two long formats of answers. Each has its own analysis."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from compute.stats.answers import RATING_COLUMNS, TIE, VOTE_COLUMNS
from studies.models import Task

# A row without its rater and its answer: (item, method, criterion), (item, a, b) or, where votes
# are on several criteria, (item, a, b, criterion).
RowKey = tuple[str, ...]


@dataclass(frozen=True)
class AnswerFormat:
    columns: tuple[str, ...]
    # The column that holds the answer.
    answer: str
    # Stands in for the answer where only a table's keys matter.
    placeholder: object
    # The keys of a task's rows, given the names of the criteria.
    keys: Callable[[Task, Sequence[str]], list[RowKey]]
    # Every way to write a key.
    equivalent_keys: Callable[[RowKey], list[RowKey]]


RATINGS = AnswerFormat(
    RATING_COLUMNS,
    "score",
    placeholder=0,
    keys=lambda task, criteria: [(task.one.item, task.one.method, criterion) for criterion in criteria],
    equivalent_keys=lambda key: [key],
)
VOTES = AnswerFormat(
    tuple(name for name in VOTE_COLUMNS if name != "criterion"),
    "winner",
    placeholder=TIE,
    keys=lambda task, criteria: [
        (task.item, *map(task.contender, pair.stimuli), *([criterion] if len(criteria) > 1 else []))
        for pair in task.pairs
        for criterion in criteria
    ],
    equivalent_keys=lambda key: [key, (key[0], key[2], key[1], *key[3:])],
)
