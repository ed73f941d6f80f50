"""The judge on a study's own videos and rubric, and its way to the results page."""

import json
from itertools import chain

import pytest
from django.core.management import call_command
from django.test import Client
from django.urls import reverse

from compute.errors import UserError
from compute.judging.tables import ranking_tables
from compute.progress import silent
from compute.testing.media import scene, write_frames
from studies.models import JudgeRun
from studies.services.design.drafts import create_study
from studies.services.design.lifecycle import launch
from studies.services.judging.report import run_tables
from studies.services.material.uploads import add_files
from studies.services.participation.recruitment import study_link
from studies.services.results.analysis import remove_judge
from studies.testing.participant import ScriptedParticipant, client_fetch

COLOURS = [(200, 60, 40), (40, 160, 70), (50, 70, 200)]


def judge(study):
    return json.loads(call_command("judge", study=study.pk, repeats=2, json=True))


@pytest.mark.slow
def test_scores_on_the_studys_rubric_reach_its_results_with_their_marks(make_study, server, admin_client):
    criterion = {
        "name": "model-fit",
        "question": "Is it tidy?",
        "low": 0,
        "high": 7,
        "anchors": {"7": "Very"},
    }
    study = make_study("rating", criteria=[criterion])
    with pytest.raises(UserError, match="Launch the study first"):
        judge(study)
    launch(study)
    judge(study), judge(study)
    assert "model-fit (a whole number from 0 to 7): Is it tidy?\n7: Very" in server.requests[0].text
    rater = "scripted (model; too few stories to test: model-fit)"
    assert sorted(study.judge_scores.values_list("rater", "method", "score")) == [
        (rater, "ours", 3),
        (rater, "theirs", 1),
    ]

    results = reverse("study-results", args=[study.pk])
    assert "Mean scores by method" in admin_client.get(results).text
    study.stimuli.update(seconds=0)
    ScriptedParticipant(client_fetch(Client()), study_link(study, "")).finish()
    page = admin_client.get(results).text
    assert page.index("The judge beside people") < page.index("Can this judge be trusted?")
    assert f"<td>{rater}</td>" in page.replace("<br>", " ")
    remove_judge(study, rater)
    assert "Can this judge be trusted?" not in admin_client.get(results).text


@pytest.mark.slow
def test_pairs_are_judged_in_both_side_orders(make_study, server, admin_client):
    launch(study := make_study("pairwise"))
    votes = judge(study)["votes"]
    assert {(vote["a"], vote["winner"]) for vote in votes} == {("ours", "ours"), ("theirs", "ours")}
    assert "Bradley-Terry" in admin_client.get(reverse("study-model-judge", args=[study.pk])).text


@pytest.mark.slow
def test_a_judge_that_favours_one_side_splits_its_votes(make_study, server):
    server.answer = lambda request: {"winner": "second"}
    launch(study := make_study("pairwise"))
    judge(study)
    assert [vote.winner == vote.b for vote in study.judge_votes.all()] == [True, True]


@pytest.mark.slow
def test_an_upload_is_cut_into_shots_and_stories_beside_it_are_too(make_study, server, tmp_path):
    pictures = chain(*([scene((160, 90), colour, seed)] * 15 for seed, colour in enumerate(COLOURS)))
    upload = write_frames(tmp_path / "cut.mp4", pictures, fps=15)
    study = make_study("rating")
    add_files(study, [{"file": upload, "method": "editor", "title": "By hand"}], silent)
    launch(study)
    assert {story["method"] for story in judge(study)["stories"]} == {"ours", "theirs", "editor"}
    shown = next(request for request in server.requests if "By hand" in request.text).pictures
    mean_colours = [picture.resize((1, 1)).getpixel((0, 0)) for picture in shown]
    assert [colour.index(max(colour)) for colour in mean_colours] == [0, 1, 2]
    assert not any("surfer" in request.text for request in server.requests)


@pytest.mark.slow
def test_a_story_that_lost_a_clip_is_judged_as_people_saw_it(make_study, server, collection):
    launch(study := make_study("rating"))
    collection.clips.order_by("source__path")[2].delete()
    judge(study)
    assert not any("surfer" in request.text for request in server.requests)


def test_a_judge_that_finds_every_pair_tied_still_gets_a_table():
    votes = [{"item": "day", "a": a, "b": b, "winner": "tie"} for a, b in ("xy", "yx")]
    assert [row[1][:4] for row in ranking_tables(votes, {})[0].rows] == ["0.00", "0.00"]


@pytest.mark.django_db
@pytest.mark.parametrize("kind", ["rating", "pairwise"])
def test_on_a_question_about_a_fault_the_method_with_less_of_it_leads(kind):
    criterion = {"name": "blur", "low": 1, "high": 5}
    study = create_study(
        kind, name="Blur", criteria=[criterion | {"question": "Blurred?", "lower_is_better": True}]
    )
    answers = {
        "votes": [{"item": "x", "a": "hazy", "b": "sharp", "winner": "hazy", "criterion": "blur"}],
        "ratings": [
            {"item": "x", "method": method, "scores": {"blur": score}}
            for method, score in (("hazy", 5), ("sharp", 1))
        ],
    }
    field = "ratings" if kind == "rating" else "votes"
    run = JudgeRun(
        study=study, criteria=[criterion | {"basis": "", "is_guess": False}], **{field: answers[field]}
    )
    assert [row[0] for row in run_tables(run)[0].rows] == ["sharp", "hazy"]
