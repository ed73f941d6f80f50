"""How a study was run, in sentences for its report. Each states only what holds for this study."""

from collections import Counter
from collections.abc import Iterator, Sequence, Set
from itertools import groupby

from compute import rubric
from compute.report.formatting import pluralize
from compute.stats.procedure import Procedure, Sentence, sentence
from compute.stats.results import join_names
from studies.models import Criterion, Role, Stage, Study
from studies.services.design.plan import Plan
from studies.services.material.statement import material_statement
from studies.services.participation.checks import COMPREHENSION_TRIES
from studies.services.participation.sessions import has_stage
from studies.services.participation.trials import WATCHED_SHARE
from studies.services.results.participants import exclusions, recruitment

P910_METHODS = {"absolute category rating (ACR)": rubric.ACR, "degradation category rating (DCR)": rubric.DCR}


def procedure(plan: Plan, excluded: Set[str], answered: Set[str]) -> Procedure:
    if not answered:
        return Procedure()
    study = plan.study
    people = list(study.participants.defer("background", "panel_details", "screen", "expected_by"))
    noun, stimuli = _nouns(plan)
    sentences = (
        *recruitment(plan, people),
        *_material(plan, noun, stimuli),
        *_trial(plan, noun, stimuli),
        *_questions(study, plan.criteria),
        *_assignment(plan),
        *_checks(plan),
        *exclusions(study, people, excluded, answered),
    )
    return Procedure(sentences, stimuli)


def _nouns(plan: Plan) -> tuple[str, str]:
    real = [each for group in plan.by_method.values() for each in group]
    if all(each.story_id or each.clip_ids for each in real):
        return "story", "stories"
    return ("image", "images") if all(each.is_still for each in real) else ("video", "videos")


def _material(plan: Plan, noun: str, stimuli: str) -> Iterator[Sentence]:
    real = [each for group in plan.by_method.values() for each in group]
    methods = f"{pluralize(len(plan.by_method), 'method')} ({join_names(list(plan.by_method), 12)})"
    items = pluralize(
        len({each.item for each in real}), "prompt" if all(each.prompt for each in real) else "item"
    )
    yield sentence(
        f"The stimuli were {len(real):,} {stimuli if len(real) > 1 else noun} from {methods} on {items}"
    )
    if any(each.preparation for each in real):
        yield from (sentence(text.removesuffix(".")) for text in material_statement(plan.study))


def _trial(plan: Plan, noun: str, stimuli: str) -> Iterator[Sentence]:
    study, tasks = plan.study, plan.real_tasks
    sizes = sorted({len(task.stimuli) for task in tasks})
    count = " to ".join(map(str, dict.fromkeys([sizes[0], sizes[-1]])))
    shown = {"1": f"one {noun}", "2": f"two {stimuli}"}.get(count, f"{count} {stimuli}")
    real = [each for task in tasks for each in task.stimuli]
    extras = {
        "prompt": any(each.prompt for each in real),
        "reference": any(each.shown_reference for each in real),
        "title": any(each.title for each in real),
    }
    beside = join_names([f"the {name}" for name, is_shown in extras.items() if is_shown])
    yield sentence(f"Each trial showed {shown}{f' with {beside}' * bool(beside)}; the methods were not named")
    if noun != "image":
        together = {task.plays_together for task in tasks if len(task.media) > 1}
        ways = {True: "simultaneously, synchronised and looping", False: "one after the other"}
        order = " or, depending on their length and sound, ".join(
            ways[each] for each in sorted(together, reverse=True)
        )
        sound = "with sound" if has_stage(study, Stage.SOUND) else "without sound"
        yield sentence(
            f"Videos played {f'{order}, ' * bool(order)}{sound}, and answers were accepted only after "
            f"{WATCHED_SHARE:.0%} had been watched"
        )
    if study.requires_screen:
        least = {"wide": study.min_screen_width, "high": study.min_screen_height}
        yield sentence(
            f"Screens had to be at least "
            f"{join_names([f'{size} CSS pixels {way}' for way, size in least.items() if size])}"
        )


def _questions(study: Study, criteria: Sequence[Criterion]) -> Iterator[Sentence]:
    """Neighbouring criteria that are answered in the same way share a sentence."""
    for answer, group in groupby(criteria, lambda criterion: _answer(study, criterion)):
        asked = [f"“{each.question}” ({each.name})" for each in group]
        each = "For each question, they" if len(asked) > 1 else "They"
        yield sentence(f"Participants were asked {join_names(asked, len(asked))}")
        yield sentence(f"{each} {answer.text}", *answer.cites)


def _answer(study: Study, criterion: Criterion) -> Sentence:
    types = Criterion.AnswerType
    if not criterion.has_scores:
        ties = " or stated no preference" if study.allow_ties else ", with no option of a tie"
        answers: dict[str, str] = {
            types.CHOICE: f"chose one of the two{ties}",
            types.GRADED: f"chose one of the two as slightly or clearly preferred{ties}",
            types.RANKING: "ranked all of those shown",
        }
        return sentence(answers[criterion.answer_type])
    ends = (
        f"{score}{f' (“{criterion.anchor(score)}”)' * bool(criterion.anchor(score))}"
        for score in (criterion.low, criterion.high)
    )
    scale = f"{'slider' if criterion.answer_type == types.SLIDER else 'scale'} from {' to '.join(ends)}"
    for name, standard in P910_METHODS.items():
        if dict(criterion.anchored) == standard.anchors and criterion.answer_type == types.SCALE:
            return sentence(f"answered on the {name} {scale}", "itu_p910")
    return sentence(f"answered on a {scale}")


def _assignment(plan: Plan) -> Iterator[Sentence]:
    study, sizes = plan.study, {len(task.stimuli) for task in plan.real_tasks}
    unit = {1: "stimuli", 2: "pairs"}.get(max(sizes), "sets")
    if unit == "pairs" and study.pairs == Study.Pairs.BASELINES:
        yield sentence(f"Only pairs that included {study.our_method} were shown")
    yield sentence(
        f"Each participant judged up to {plan.trials_each:,} of the {len(plan.real_tasks):,} {unit}, none "
        f"of them twice, drawn at random from those with the fewest answers so far while balancing methods "
        "and items within the session"
    )
    if 2 in sizes:
        yield sentence("The order within a pair was counterbalanced across participants")
    if max(sizes) > 2:
        yield sentence("The order within a set was randomised on each trial")
    yield sentence(f"The target was {pluralize(study.target_answers, 'answer')} for each of the {unit}")
    if not study.is_closed:
        yield sentence("The study had not been closed when this report was made")


def _checks(plan: Plan) -> Iterator[Sentence]:
    study, roles = plan.study, Counter(task.role for task in plan.tasks)
    practice = roles[Role.PRACTICE] or min(study.practice_trials, len(plan.real_tasks))
    before = {
        "a sound check": has_stage(study, Stage.SOUND),
        pluralize(practice, "practice trial"): practice,
        f"a comprehension check with {COMPREHENSION_TRIES} attempts": has_stage(study, Stage.COMPREHENSION),
    }
    if steps := [name for name, is_there in before.items() if is_there]:
        yield sentence(f"The trials were preceded by {join_names(steps)}")
    counts = {
        "attention check": min(study.attention_checks, plan.trials_each),
        "gold-standard trial": roles[Role.GOLD],
    }
    if checks := [pluralize(count, name) for name, count in counts.items() if count]:
        limit, which = study.failed_checks_allowed, "in all" if study.sums_failures else "of either kind"
        rule = f"more than {limit}" if limit else "any"
        can_exclude = (sum if study.sums_failures else max)(counts.values()) > limit
        yield sentence(
            f"Each session included {join_names(checks)} at random positions"
            + f"; failing {rule}{f' {which}' * (len(checks) > 1)} led to exclusion" * can_exclude
        )
