"""What the kinds that compare videos share: every answer is stored as votes between two of them."""

from collections.abc import Iterator, Sequence
from itertools import combinations
from typing import Any

from django.db.models import Case, F, QuerySet, When

from compute.stats.answers import STRENGTH
from studies.models import TIE, Comparison, Criterion, Stimulus, Study, Task
from studies.models.stimulus import grouped
from studies.trials.formats import VOTES
from studies.trials.kind import TrialKind


class VoteKind(TrialKind):
    answer_model = Comparison
    answer_lookups: tuple[str, ...] = ("comparisons__criterion", "comparisons__winner")
    # The side that was chosen, or 0 for a tie.
    chosen_option = Case(When(winner=None, then=0), When(winner=F("a"), then=1), default=2)
    answer_format = VOTES

    def columns(self, study: Study) -> tuple[str, ...]:
        """A column is added only where it says something, so one plain choice exports five."""
        types = list(study.criteria.values_list("answer_type", flat=True))
        added = {"criterion": len(types) > 1, STRENGTH: Criterion.AnswerType.GRADED in types}
        return (*VOTES.columns, *(name for name, is_needed in added.items() if is_needed))

    def rows(self, study: Study, answers: QuerySet[Any]) -> list[tuple]:
        """`a` was shown before `b`."""
        stimuli: dict[int, Stimulus] = study.stimuli.in_bulk()
        lookups = {"criterion": "criterion__name", STRENGTH: "strength"}
        added = [lookups[name] for name in self.columns(study) if name in lookups]
        labels: dict[tuple[int, int, int], tuple[str, dict[int, str]]] = {}
        fields = ("trial__participant__pseudonym", "trial__task__one", "a", "b", "winner")
        rows = []
        for rater, one, a, b, winner, *rest in answers.values_list(*fields, *added):
            if (one, a, b) not in labels:
                # The item of a pair reads the same in either order of showing.
                first, second = (b, a) if b == one else (a, b)
                pair = Task(one=stimuli[first], other=stimuli[second])
                labels[one, a, b] = pair.item, {each.pk: pair.contender(each) for each in pair.stimuli}
            item, names = labels[one, a, b]
            rows.append((rater, item, names[a], names[b], names.get(winner, TIE), *rest))
        return rows


def unconnected(real: Sequence[Stimulus], real_tasks: Sequence[Task]) -> Iterator[str]:
    """A problem, if the tasks do not join all methods."""
    import networkx as nx

    contenders = (map(task.contender, task.stimuli) for task in real_tasks)
    graph = nx.Graph([pair for names in contenders for pair in combinations(names, 2)])
    if len(methods := grouped(real, "method")) > 1:
        graph.add_nodes_from(list(methods))
    if len(groups := list(nx.connected_components(graph))) > 1:
        names = "; ".join(", ".join(sorted(group)) for group in groups)
        yield f"These groups of methods never meet, so no ranking could join them: {names}."
