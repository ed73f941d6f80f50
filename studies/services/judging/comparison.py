"""Compare methods: run them on a collection, judge their stories, and offer to ask people the same."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from compute.errors import UserError
from compute.ideation.methods import method_named
from compute.judging.film import JudgedFilm, JudgedShot
from compute.judging.plan import JudgingPlan, check_repeats
from compute.progress import Progress
from compute.rubric import STORY_CRITERIA
from compute.story import Brief
from storyapp.jobs.queue import enqueue
from storyapp.models import Collection, Job, Story
from storyapp.services.llm.approval import Approval, Estimate, approve, approved_budget
from storyapp.services.llm.assistants import assistant_for
from storyapp.services.llm.remote import is_remote, remote_server
from storyapp.services.stories.estimates import ideation_models, ideation_steps
from storyapp.services.stories.ideation import propose_stories
from storyapp.services.stories.requests import IdeationRequest, story_clips
from studies.models import JudgeRun
from studies.services.design.drafts import create_study_of
from studies.services.judging.film_sets import CollectionStories
from studies.services.judging.runs import judge_models, plan_estimate, run_judge

TYPICAL_DESCRIPTION = "word " * 30


def start_comparison(
    collection: Collection, methods: Sequence[str], repeats: int, given: Approval | None
) -> Job:
    estimate = comparison_estimate(collection, methods, repeats)
    return enqueue(
        compare_methods,
        "Comparing methods",
        scope=collection,
        collection_id=collection.pk,
        methods=list(methods),
        repeats=repeats,
        approval=approve(estimate, given),
    )


def comparison_estimate(collection: Collection, methods: Sequence[str], repeats: int) -> Estimate | None:
    """Refuses what cannot be compared. None where the models are local."""
    check_repeats(repeats)
    requests, clips = _requests(methods), story_clips(collection)
    if not is_remote():
        return None
    steps = ideation_steps(collection, requests)
    stories = len(requests) * min(IdeationRequest.count, 1 + len(clips) // Brief.max_clips)
    plan = JudgingPlan([(_placeholder_film(number),) for number in range(stories)], STORY_CRITERIA, repeats)
    judging = plan_estimate(plan, collection.replies_folder)
    return Estimate.of([*steps, *judging.steps], remote_server().model, *judging.models)


def comparison_models(methods: Iterable[str]) -> list[str]:
    return [*(name for method in methods for name in ideation_models(method)), *judge_models()]


def compare_methods(
    progress: Progress, collection_id: int, methods: list[str], repeats: int, approval: Approval | None
) -> dict[str, int]:
    """A method that fails is left out, and the run says why."""
    collection = Collection.objects.get(pk=collection_id)
    budget = approved_budget(comparison_estimate(collection, methods, repeats), approval)
    assistant = assistant_for(collection, progress, budget)
    runs, notes = [], []
    for request in _requests(methods):
        try:
            runs.append(propose_stories(collection, request, assistant, progress))
        except UserError as error:
            notes.append(f"{request.method} was left out. {error}")
    if len(runs) < 2:
        raise UserError(f"Fewer than two methods proposed stories. {' '.join(notes)}")
    # Last, so that a job which resumes stores no second run.
    run = run_judge(CollectionStories(collection, runs), repeats, progress, budget, notes)
    return {"judge_run": run.pk, "tokens": budget.spent}


def start_rating_study(run: JudgeRun) -> Job:
    if not run.collection:
        raise UserError("This run is of a study already.")
    return enqueue(make_rating_study, "Making a rating study", scope=run.collection, run_id=run.pk)


def make_rating_study(progress: Progress, run_id: int) -> dict[str, int]:
    """A draft with the judged stories and the judge's rubric."""
    run = JudgeRun.objects.get(pk=run_id)
    assert run.collection
    if not run.follow_up:
        stories = Story.objects.filter(pk__in=[rating["id"] for rating in run.ratings])
        if not stories:
            raise UserError("The stories of this comparison have been deleted.")
        name = f"Methods compared on {run.collection}"
        run.follow_up = create_study_of(run.collection, "rating", name, list(stories.all()), progress)
        run.save(update_fields=["follow_up"])
    return {"study": run.follow_up.pk}


def _requests(methods: Sequence[str]) -> list[IdeationRequest]:
    keys = dict.fromkeys(method_named(method).key for method in methods)
    if len(keys) < 2:
        raise UserError("Choose two methods or more to compare.")
    return [IdeationRequest(key, options={"max_clips": Brief.max_clips}) for key in keys]


def _placeholder_film(number: int) -> JudgedFilm:
    """A placeholder for a story that has yet to be proposed."""
    keys = [f"{number}-{position}" for position in range(Brief.max_clips)]
    return JudgedFilm(
        "A title of usual length", tuple(JudgedShot(key, (Path(key),), TYPICAL_DESCRIPTION) for key in keys)
    )
