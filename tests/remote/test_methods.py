"""The methods, from the command line, on a scripted server."""

import io
import json
import re
from collections import Counter
from datetime import UTC, datetime

import pytest
from django.core.management import call_command

from compute.errors import UserError
from compute.ideation.methods import all_methods
from compute.ideation.methods.arc import planner_for
from compute.language.remote.backend import POLISHING
from compute.progress import silent
from compute.testing.albums import DESCRIPTIONS, SUBJECTS, subject_of
from compute.testing.scripted_server import fails, says
from storyapp.models import Run
from storyapp.services.library.clips import correct_clip
from storyapp.services.llm.assistants import local_assistant
from storyapp.services.stories.estimates import ideation_estimate, ideation_steps
from storyapp.services.stories.ideation import ideation_input
from storyapp.services.stories.requests import IdeationRequest
from tests.remote import model

pytestmark = pytest.mark.model

K_MEANS = {"cluster_size": 4}
OPTIONS = {"visual": K_MEANS, "text": K_MEANS}


def ideate(method="direct", *arguments):
    options = [f"--option={name}={value}" for name, value in OPTIONS.get(method, {}).items()]
    command = ["ideate", "--collection=Trip", f"--method={method}", "--json", *options, *arguments]
    return json.loads(call_command(*command))


def tasks(server):
    return Counter(map(model.task_of, server.requests))


def answering(server, task, reply):
    """Every call of one task gets `reply(request)`."""
    server.answer = lambda request: (reply if model.task_of(request) == task else model.answer)(request)


@pytest.mark.parametrize("method", [key for key in all_methods() if key != "arc"])
def test_each_method_gives_the_models_stories_within_its_estimate_and_repeats_for_free(
    server, collection, method
):
    request = IdeationRequest(method, options=OPTIONS.get(method, {}))
    estimate = ideation_estimate(collection, request)
    assert not server.requests

    result = ideate(method)

    told = {story["title"]: [clip["description"] for clip in story["clips"]] for story in result["stories"]}
    assert told == {subject: descriptions[::-1] for subject, descriptions in SUBJECTS.items()}
    assert {story["method"] for story in result["stories"]} == {method}
    sent = len(server.requests)
    assert sent <= sum(step.calls for step in estimate.steps) <= sent + 1
    assert sum(len(request.pictures) for request in server.requests) == estimate.pictures == 12 * 6
    assert not any("private" in request.text for request in server.requests)
    assert result["tokens"] == 120 * sent

    assert not ideation_estimate(collection, request).steps
    assert ideate(method) == {**result, "tokens": 0}
    Run.objects.all().delete()
    assert len(ideate(method)["stories"]) == 3
    assert len(server.requests) == sent


def test_a_stored_proposal_is_not_in_the_estimate(server, collection):
    ideate()
    assert not ideation_estimate(collection, IdeationRequest("direct", seed=1)).steps


def test_five_frames_give_all_five_fields_in_one_call(server, collection):
    ideate()
    ideate("tag-graph")

    asked = [request for request in server.requests if model.task_of(request) == "Understanding"]
    assert [len(request.pictures) for request in asked] == [5] * 12
    assert collection.clips.get(description=DESCRIPTIONS[0]).understanding == {
        "story_types": ["sea"],
        "emotions": ["calm"],
        "characters": ["sea folk"],
        "actions": [["sea", "moves", ""]],
    }


@pytest.mark.parametrize("method", ["direct", "visual"])
def test_narration_stays_with_its_clip(server, collection, method):
    clips = [clip for story in ideate(method, "--option=narrate=true")["stories"] for clip in story["clips"]]
    assert sorted(clip["narration"] for clip in clips) == sorted(f"See: {text}" for text in DESCRIPTIONS)
    assert all(clip["narration"].endswith(clip["description"]) for clip in clips)


def test_connecting_shares_one_catalogue_and_its_orders_reach_the_arranging(server, collection):
    ideate("connection-graph")

    asked = [request for request in server.requests if model.task_of(request) == "Links"]
    assert len(asked) == 12
    assert len({json.dumps([request.schema, request.parts[0]]) for request in asked}) == 1
    assert list(model.offered(asked[0]).values()) == DESCRIPTIONS

    clips, text = model.offered(server.requests[-1]), server.requests[-1].text
    hints = [
        [DESCRIPTIONS.index(clips[int(n)]) for n in pair] for pair in re.findall(r"(\d) before (\d)", text)
    ]
    assert [first < second for first, second in hints] == [True] * 4


def test_descriptions_beyond_the_context_are_shortlisted(server, collection, monkeypatch):
    monkeypatch.setenv("STORYREEL_LLM_CONTEXT", "2000")
    monkeypatch.setattr("compute.language.remote.backend.CLIPS_SHARE", 0.05)
    result = ideate("connection-graph")

    asked = [request for request in server.requests if model.task_of(request) == "Links"]
    assert [len(model.offered(request)) for request in asked] == [4] * 12
    assert result["stories"]
    for story in result["stories"]:
        assert {subject_of(clip["description"]) for clip in story["clips"]} == {story["title"]}


def test_a_small_context_splits_the_direct_prompt_and_says_so(server, collection, monkeypatch):
    monkeypatch.setenv("STORYREEL_LLM_CONTEXT", "4096")
    result = ideate()
    assert tasks(server)["Films"] == 2
    assert result["notes"] == ["The 12 clips did not fit one prompt, so they were split into 2 parts."]


@pytest.mark.parametrize(
    ("clips", "fault"),
    [([1, 2, 99], "clip 99, which was not offered"), ([1, 2, 0], "clip 0"), ([1, 2, 2], "uses a clip twice")],
)
def test_invented_or_repeated_clips_are_retried_then_an_error(server, collection, clips, fault):
    answering(server, "Film", lambda request: {"title": "A film", "clips": clips})
    with pytest.raises(UserError, match=f"Arranging stories.*{fault}"):
        ideate("visual", "--count=1")
    assert tasks(server) == {"Understanding": 12, "Film": 3}
    assert fault in server.requests[-1].text
    assert not Run.objects.exists()

    server.answer, server.script = model.answer, [says({"title": "A film", "clips": clips})]
    result = ideate("visual", "--count=1")
    assert (len(result["stories"][0]["clips"]), result["notes"]) == (4, [])
    assert tasks(server) == {"Understanding": 12, "Film": 5}


def test_what_is_sound_in_a_lastingly_faulty_reply_is_kept_with_a_note(server, collection):
    films = [{"title": "Mended", "clips": [3, 99, 1, 3, 2]}, {"title": "Hopeless", "clips": [7, 7, 7]}]
    answering(server, "Films", lambda request: {"films": [*films, films[0]]})
    result = ideate()

    [story] = result["stories"]
    assert [clip["description"] for clip in story["clips"]] == [DESCRIPTIONS[n] for n in (2, 0, 1)]
    assert tasks(server)["Films"] == 3
    assert "left out of 1 of its replies" in result["notes"][0]


def test_invented_links_make_no_edge(server, collection):
    def with_strays(request):
        links = model.answer(request)
        return {"before": [99, -1, *links["before"]], "after": links["after"] * 2}

    answering(server, "Links", with_strays)
    result = ideate("connection-graph")

    assert [link["weight"] for link in Run.objects.get().trace.links] == [2] * 18
    assert "left out of 12 of its replies" in result["notes"][0]


def test_a_refused_clip_is_named_and_hiding_it_lets_the_run_go_on(server, collection):
    def refusing(request):
        reply = model.answer(request)
        return says(None, refusal="No.") if reply["description"] == DESCRIPTIONS[3] else reply

    answering(server, "Understanding", refusing)
    with pytest.raises(UserError, match=r"private-03\.mp4.*refused.*hide a clip"):
        ideate()
    correct_clip(collection.clips.get(source__path__endswith="03.mp4"), is_hidden=True)

    assert len(ideate()["stories"]) == 3
    assert tasks(server) == {"Understanding": 11 + 3, "Films": 1}


def test_a_failed_method_is_not_replaced_by_another(server, collection):
    answering(server, "Imagined", lambda request: fails(429, "Gone.", "insufficient_quota"))
    with pytest.raises(UserError, match="quota"):
        ideate("ideation-graph")
    assert not Run.objects.exists()
    assert not collection.clips.filter(description="").exists()


def test_the_cap_stops_a_run_and_the_next_is_estimated_for_what_is_left(server, collection, capsys):
    with pytest.raises(UserError, match="cap of 3,600 tokens"):
        ideate("direct", "--token-cap=3600")
    done = len(server.requests)
    assert 0 < done < 12
    assert "may stop early" in capsys.readouterr().err

    ideate()
    assert f"(calls: {12 - done}, pictures: {5 * (12 - done)}," in capsys.readouterr().err
    assert tasks(server) == {"Understanding": 12, "Films": 1}


class Terminal(io.StringIO):
    def isatty(self):
        return True


@pytest.mark.parametrize(
    ("typed", "arguments", "is_sent"), [("\n", [], False), ("y\n", [], True), ("", ["--yes"], True)]
)
def test_a_person_at_a_terminal_is_asked(server, collection, monkeypatch, typed, arguments, is_sent):
    monkeypatch.setattr("sys.stdin", Terminal(typed))
    monkeypatch.setattr("sys.stderr", shown := Terminal())
    if is_sent:
        ideate("direct", *arguments)
    else:
        with pytest.raises(UserError, match="Nothing was sent"):
            ideate("direct", *arguments)
    assert shown.getvalue().startswith(f"To be sent to scripted at {server.url}")
    assert bool(server.requests) == is_sent


def test_another_models_descriptions_are_replaced_and_corrections_kept(server, collection):
    collection.clips.update(description="By the local model.", described_by="local", tags=["old"])
    corrected = correct_clip(collection.clips.order_by("source__path")[0], description=DESCRIPTIONS[1])

    result = ideate()

    assert tasks(server)["Understanding"] == 11
    others = collection.clips.exclude(pk=corrected.pk)
    assert {clip.described_by for clip in others} == {Run.objects.get().model_names["captions"]}
    assert all(clip.description in DESCRIPTIONS and "old" not in clip.tags for clip in others)
    assert collection.clips.get(pk=corrected.pk).description == DESCRIPTIONS[1]
    assert result["notes"] == [
        "Clips that local described and a person corrected were not described again: 1."
    ]


def test_arc_sends_one_frame_a_clip_and_takes_the_models_cut(server, collection):
    estimate = ideation_estimate(collection, IdeationRequest("arc"))

    result = ideate("arc")

    shown = dict(
        zip(collection.clips.order_by("source__path").values_list("pk", flat=True), DESCRIPTIONS, strict=True)
    )
    told = {story["title"]: [shown[clip["id"]] for clip in story["clips"]] for story in result["stories"]}
    assert told == {subject: descriptions[::-1] for subject, descriptions in SUBJECTS.items()}
    assert all(story["clips"][0]["role"] == "opening" for story in result["stories"])
    assert tasks(server) == {"Film": 3}
    assert sum(len(request.pictures) for request in server.requests) == estimate.pictures == 12
    assert not ideation_estimate(collection, IdeationRequest("arc")).steps
    assert ideate("arc") == {**result, "tokens": 0}

    ideate("direct")
    assert tasks(server)["Understanding"] == 12


def test_the_model_is_asked_again_if_it_drops_a_clip_that_must_appear(server, collection):
    wanted = collection.clips.order_by("source__path").first().pk

    def forgetful(request):
        film = model.answer(request)
        return film if "leaves out a clip" in request.text else {**film, "clips": film["clips"][:3]}

    answering(server, "Film", forgetful)
    [story] = ideate("arc", f"--include={wanted}")["stories"]

    assert wanted in [clip["id"] for clip in story["clips"]]
    assert tasks(server)["Film"] == 2


def test_the_estimate_covers_narrating_films_that_share_clips(server, collection):
    for number, source in enumerate(collection.sources.order_by("path")):
        source.captured_at = datetime(2024, 1 + 3 * (number // 4), 3, 9, 10 * (number % 4), tzinfo=UTC)
        source.is_photo = True
        source.save()
    request = IdeationRequest(options={"narrate": True})
    [estimated] = [step for step in ideation_steps(collection, [request]) if step.name == POLISHING]
    given = ideation_input(
        collection, request, request.clips(collection), local_assistant(collection, silent), silent
    )

    offered = sum(len(cut.offered) for cut in planner_for(given).first_cuts())

    assert collection.clips.count() < offered <= estimated.pictures
