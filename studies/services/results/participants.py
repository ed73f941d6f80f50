"""Who took part in a study and whose answers were left out, in sentences for its report."""

from collections import Counter
from collections.abc import Iterator, Sequence, Set
from statistics import median

from compute.report.formatting import pluralize
from compute.stats.procedure import Sentence, sentence
from compute.stats.results import join_names
from studies.models import Ending, Participant, Stage, Study
from studies.services.design.plan import Plan

RECRUITMENT: dict[str, str] = {
    Study.Recruitment.OPEN: "through an open link",
    Study.Recruitment.INVITATION: "by personal invitation",
    Study.Recruitment.PROLIFIC: "on Prolific",
    Study.Recruitment.PANEL: "through an online panel",
}
SCREENED_OUT: dict[str, str] = {
    Ending.FAILED_SOUND: "who failed the sound check",
    Ending.FAILED_COMPREHENSION: "who failed the comprehension check",
    Ending.UNPLAYABLE: "who could not play the videos",
}


def recruitment(plan: Plan, people: Sequence[Participant]) -> Iterator[Sentence]:
    study = plan.study
    if study.simulated:
        yield sentence(
            f"The {pluralize(len(people), 'participant')} were simulated by scripts, and were not people"
        )
        return
    days = sorted({person.consented_at.date() for person in people})
    first, last = (f"{day.day} {day:%B %Y}" for day in (days[0], days[-1]))
    when = f"on {first}" if first == last else f"between {first} and {last}"
    count = pluralize(len(people), "participant")
    yield sentence(
        f"We recruited {count} {RECRUITMENT[study.recruitment]} {when}; all gave consent before starting"
    )
    rate, payment = (f"{amount:.2f} {study.currency}".strip() for amount in (study.hourly_rate, plan.payment))
    pay = (
        f"Pay was set at {rate} per hour, or {payment} for a session estimated at "
        f"{pluralize(plan.minutes, 'minute')}"
    )
    yield sentence(pay if study.hourly_rate else "Participation was unpaid")
    if minutes := [person.minutes or 0 for person in people if person.stage == Stage.FINISHED]:
        yield sentence(f"The median completed session took {median(minutes):.1f} minutes")


def exclusions(
    study: Study, people: Sequence[Participant], excluded: Set[str], answered: Set[str]
) -> Iterator[Sentence]:
    """Accounts for everyone who consented. `excluded` and `answered` hold pseudonyms."""
    reasons = Counter(_reason(study, person, excluded, answered) for person in people)
    kept = [person for person in people if person.pseudonym in answered and person.pseudonym not in excluded]
    counted = {reason: count for reason, count in sorted(reasons.items(), reverse=True) if reason}
    if counted:
        listed = join_names([f"{count:,} {reason}" for reason, count in counted.items()], 12)
        why = f"({listed})" if len(counted) > 1 else next(iter(counted))
        yield sentence(
            f"We excluded {pluralize(len(people) - len(kept), 'participant')} {why}, leaving {len(kept):,}"
        )
    else:
        yield sentence("No participant was excluded")
    if count := sum(bool(person.use_data and _broken_rule(study, person)) for person in kept):
        yield sentence(
            f"After review we retained {pluralize(count, 'participant')} whom the exclusion rules would "
            f"have removed"
        )
    if count := sum(person.stage != Stage.FINISHED for person in kept):
        yield sentence(
            f"The answers of {pluralize(count, 'participant')} who had not finished the session were retained"
        )


def _reason(study: Study, person: Participant, excluded: Set[str], answered: Set[str]) -> str:
    if person.stage == Stage.WITHDRAWN:
        return "who withdrew"
    if person.pseudonym in excluded:
        return _broken_rule(study, person) or "after review by the researchers"
    return "" if person.pseudonym in answered else "who answered no trial"


def _broken_rule(study: Study, person: Participant) -> str:
    limit = study.failed_checks_allowed
    if person.ended_as in SCREENED_OUT:
        return SCREENED_OUT[person.ended_as]
    if person.failed_attention > limit:
        return "who failed the attention checks"
    if person.failed_gold > limit:
        return "who failed the gold-standard trials"
    is_over = study.sums_failures and person.failed_checks > limit
    return "who failed the checks" if is_over or person.stage == Stage.SCREENED_OUT else ""
