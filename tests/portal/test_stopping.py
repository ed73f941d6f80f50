"""The stopping rule in a running study, with simulated participants who go through the services."""

from io import StringIO

import pytest
from django.core.management import call_command
from django.db import transaction
from django.urls import reverse

from compute.errors import UserError
from storyapp.jobs.running import run_job
from storyapp.models import Job, JobState
from studies.models import Stage, Study
from studies.models.tokens import new_token
from studies.services.design.drafts import update_study
from studies.services.participation.assignment import tasks_below_target
from studies.services.participation.marking import Answer
from studies.services.participation.sessions import enrol, finish, move_to
from studies.services.participation.trials import present_trials, record_answer
from studies.services.results.analysis import study_analysis
from studies.services.results.monitoring import progress_of
from studies.services.results.review import decide
from tests.results.analysed import assert_exports_give_the_results

ITEMS, TARGET = 10, 16
CRITERIA = [{"name": name, "question": f"Which has better {name}?"} for name in ("motion", "picture")]
# Ours loses one vote in so many, for each baseline and criterion.
LOSES = {"weak": {"motion": 10, "picture": 10}, "close": {"motion": 10, "picture": 2}}


@pytest.fixture
def ruled(make_study):
    def make(stopping, methods=("ours", "weak", "close"), **settings):
        design = {
            "pairs": "baselines",
            "target_answers": TARGET,
            "trials_per_person": 8,
            "criteria": CRITERIA,
        }
        return make_study(
            "pairwise",
            methods=methods,
            items=list(map(str, range(ITEMS))),
            stopping=stopping,
            simulated=True,
            **design | settings,
        )

    return make


def work():
    for job in Job.objects.filter(state=JobState.QUEUED):
        run_job(job.pk)
    assert not Job.objects.exclude(state=JobState.DONE).exists()


def vote(trial):
    methods = [video.method for video in trial.stimuli]
    ours, (baseline,) = methods.index("ours"), set(methods) - {"ours"}
    turn = int(trial.task.item) + trial.task.trials.filter(state="answered").count()
    sides = {
        criterion: str(1 + (ours if turn % LOSES[baseline][criterion.name] else 1 - ours))
        for criterion in trial.participant.study.criteria.all()
    }
    record_answer(trial, Answer(sides, None, {"watch_seconds": 1}))


@transaction.atomic
def take_part(study):
    participant = enrol(study, new_token(), {})
    move_to(participant, Stage.TRIALS)
    while left := present_trials(participant)[1]:
        vote(left[0])
    finish(participant)


def run(study, has_worker=True):
    while tasks_below_target(study).exists():
        take_part(study)
        if has_worker:
            work()
        study.refresh_from_db()
    return study


def answers(study, baseline):
    return list(study.tasks.filter(other__method=baseline).values_list("answers", flat=True))


@pytest.mark.slow
@pytest.mark.parametrize("stopping", ["save", "reallocate"])
def test_a_comparison_ends_once_it_is_decided_on_every_criterion(ruled, stopping, admin_client, tmp_path):
    study = run(ruled(stopping))
    assert study.looks.last().ended == [["ours", "weak"]]
    assert max(answers(study, "weak")) < TARGET
    if stopping == "save":
        assert answers(study, "close") == [TARGET] * ITEMS
    else:
        assert 0 <= 2 * ITEMS * TARGET - sum(answers(study, "weak") + answers(study, "close")) < ITEMS
    progress = progress_of(study)
    assert progress.collected == progress.wanted
    assert "Decided: ours against weak." in admin_client.get(study.get_absolute_url()).text
    looks = admin_client.get(reverse("api-study-progress", args=[study.pk])).json()["looks"]
    assert looks[-1]["ended"] == [["ours", "weak"]]
    shares = study_analysis(study)["shares"]
    assert shares["ended_early"].tolist() == (shares["b"] == "weak").tolist()
    page = admin_client.get(reverse("study-results", args=[study.pk])).text
    assert "repeated confidence intervals" in page
    assert "ours against weak" in page
    if stopping == "save":
        assert_exports_give_the_results(study, tmp_path)
        call_command("study", "report", study.pk, "--out", tmp_path / "report", stdout=StringIO())
        assert "ended these comparisons: ours against weak" in (tmp_path / "report/methods.txt").read_text()


@pytest.mark.slow
def test_exclusions_that_undo_a_decision_reopen_the_study(ruled, admin_user, arrive):
    study = run(ruled("save", methods=("ours", "weak")))
    assert arrive(study).screen != "consent"
    decide(study.participants.all()[1:], "use_data", False, admin_user)
    work()
    assert study.looks.last().ended == []
    assert arrive(study).screen == "consent"


@pytest.mark.slow
def test_a_look_is_queued_once_and_without_a_worker_the_target_is_met(ruled):
    study = run(ruled("save", methods=("ours", "weak"), target_answers=4), has_worker=False)
    assert (Job.objects.count(), answers(study, "weak")) == (1, [4] * ITEMS)
    work()
    assert not study.looks.exists()


@pytest.mark.slow
def test_a_look_waits_for_enough_raters(ruled):
    study = run(ruled("save", methods=("ours", "weak"), target_answers=8, trials_per_person=ITEMS))
    assert Job.objects.exists()
    assert (study.looks.count(), answers(study, "weak")) == (0, [8] * ITEMS)


def test_a_study_without_the_rule_queues_nothing(ruled):
    run(ruled("never", methods=("ours", "weak"), target_answers=2), has_worker=False)
    assert not Job.objects.exists()


def test_the_rule_fixes_the_target_but_not_the_rest_of_recruitment(ruled):
    study = ruled("save", methods=("ours", "weak"))
    update_study(study, hourly_rate=15, target_answers=TARGET)
    with pytest.raises(UserError, match="planned for the target at the launch"):
        update_study(study, target_answers=TARGET + 1)
    assert Study.objects.values_list("hourly_rate", "target_answers").get() == (15, TARGET)
