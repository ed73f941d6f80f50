"""Every page that keeps itself up to date, and what the one polling mechanism does when things go wrong."""

import re
import shutil

import pytest
from django.conf import settings
from django.db.models.functions import Now
from django.urls import reverse
from playwright.sync_api import expect

from compute.composition.weights import SHIPPED_WEIGHTS
from compute.edit import Part
from compute.testing.media import write_video
from storyapp.models import Collection, Job, SignalValue, StoryVersion
from storyapp.services.stories.flow import start_measuring
from storyapp.testing.rows import add_clip, add_story, mark_screened
from studies.models import JudgeRun
from studies.testing.world import build_world
from tests.mishaps import TIMEOUT_MS, end_sign_in, expect_notice, sign_in_again

pytestmark = pytest.mark.django_db(transaction=True)
NEW = "Just arrived"


@pytest.fixture
def world(tmp_path, monkeypatch):
    # With no worker, the tests decide when a job ends.
    monkeypatch.setattr("storyapp.jobs.queue.async_task", lambda *_, **__: None)
    world = build_world([write_video(tmp_path / f"{seed}.mp4", seconds=1, seed=seed) for seed in range(2)])
    Job.objects.all().delete()
    world.job = Job.objects.create(label="Working", state="running", collection=world.collection)
    return world


def new_story(world, origin=None):
    story = add_story(world.collection.runs.create(method="visual"), [Part(world.clip.pk, 0, 1)], NEW)
    story.origin = origin
    story.save()


def judged(run):
    JudgeRun.objects.filter(pk=run.pk).update(judge=NEW)


# Each prepares a page, yields its route, its row and what will appear, and then makes that happen.


def library(world):
    yield "library", world.collection, NEW
    add_clip(world.collection, description=NEW)


def gallery(world):
    yield "stories", world.collection, NEW
    new_story(world)


def film(world):
    StoryVersion.objects.update(video_name="")
    yield "story", world.story, "Download film"
    StoryVersion.objects.update(video_name="film.mp4")


def flow(world):
    Job.objects.all().delete()
    start_measuring(world.story)
    yield "story", world.story, NEW
    Job.objects.update(state="failed", error=NEW)


def other_orders(world):
    yield "story", world.story, world.run.label
    new_story(world, origin=world.story)


def training(world):
    yield "training", world.collection, "Weights trained on"
    shutil.copyfile(SHIPPED_WEIGHTS, world.collection.weights_path)


def job_list(world):
    yield "jobs", None, NEW
    Job.objects.create(label=NEW, collection=world.collection, state="done")


def comparison(world):
    yield "compare", world.collection, f"Judged by {NEW}"
    judged(world.judge_run)


def order_study(world):
    yield "compare-orders", world.collection, "is ready to launch"
    Job.objects.update(task="compare-orders", result={"study": world.draft.pk})


def demo(world):
    Collection.objects.update(owner=None, is_demo=True)
    yield "demo", None, NEW
    new_story(world)


def model_judge(world):
    Job.objects.update(task="judge-study", arguments={"study_id": world.study.pk})
    yield "study-model-judge", world.study, f"Judged by {NEW}"
    judged(world.study_judge_run)


def study_videos(world):
    Job.objects.update(task="prepare-material", collection=None)
    world.draft.jobs.add(Job.objects.get())
    world.draft.stimuli.update(job=world.job, story=None)
    yield "study-videos", world.draft, NEW
    Job.objects.update(error=NEW)


def study_screening(world):
    SignalValue.objects.all().delete()
    Job.objects.update(task="screen-study", arguments={"study_id": world.draft.pk})
    yield "study", world.draft, "flagged for possible nudity"
    mark_screened(world.collection.clips.all())
    world.collection.clips.update(flags=["sensitive"])


def transcript(world):
    Job.objects.update(task="transcribe-clip", arguments={"clip_id": world.clip.pk})
    world.collection.clips.update(voiced=[(0.1, 0.9)], transcript=None)
    yield "clip", world.clip, NEW
    world.collection.clips.update(transcript=[(0.1, 0.9, f" {NEW}", True, True)])


def description(world):
    world.collection.clips.update(description="", tags=[])
    yield "clip", world.clip, NEW
    world.collection.clips.update(description=NEW)


def topics(world):
    world.collection.clips.update(description="", tags=[])
    yield "topics", world.collection, "waterfall"
    world.collection.clips.update(description="A waterfall in a forest")


def study_progress(world):
    yield "study", world.study, NEW
    world.study.stimuli.update(item=NEW)


PAGES = {
    "storyapp/library.html": [library],
    "storyapp/_add_footage.html": [library],
    "storyapp/_jobs.html": [library],
    "storyapp/stories.html": [gallery],
    "storyapp/story.html": [film, other_orders],
    "storyapp/_flow.html": [flow],
    "storyapp/_transcript.html": [transcript],
    "storyapp/clip.html": [description],
    "storyapp/topics.html": [topics],
    "storyapp/training.html": [training],
    "storyapp/jobs.html": [job_list],
    "studies/compare.html": [comparison],
    "studies/orders.html": [order_study],
    "studies/demo.html": [demo],
    "studies/model_judge.html": [model_judge],
    "studies/draft.html": [study_screening],
    "studies/videos.html": [study_videos],
    "studies/material/_dropzone.html": [study_videos],
    "studies/_progress.html": [study_progress],
}
CASES = list(dict.fromkeys(case for cases in PAGES.values() for case in cases))


def test_every_live_region_has_a_case_and_nothing_else_polls():
    [folder] = settings.TEMPLATES[0]["DIRS"]
    templates = {str(path.relative_to(folder)): path.read_text() for path in folder.rglob("*.html")}
    assert {name for name, text in templates.items() if "data-live" in text} == set(PAGES)
    assert [
        name for name, text in templates.items() if re.search('hx-trigger="[^"]*(every|delay)', text)
    ] == []


@pytest.mark.parametrize("case", CASES, ids=lambda case: case.__name__)
def test_a_page_shows_what_arrives_and_is_whole_after_back(case, world, admin_page, live_server):
    page = admin_page
    route, row, text = next(steps := case(world))
    page.goto(live_server.url + reverse(route, args=[row.pk] if row else []))
    page.wait_for_event("response", lambda reply: "x-refresh" in reply.request.headers, timeout=TIMEOUT_MS)

    next(steps, None)
    Job.objects.filter(pk=world.job.pk, state="running").update(state="done")

    shown = page.locator("[data-live]").get_by_text(text).first
    expect(shown).to_be_visible(timeout=TIMEOUT_MS)
    expect(page.locator(".job .running")).to_have_count(0, timeout=TIMEOUT_MS)
    page.get_by_role("link", name="Studies", exact=True).click()
    page.wait_for_url("**/studies/")
    page.go_back()
    expect(shown).to_be_visible(timeout=TIMEOUT_MS)
    expect(page.locator(".masthead")).to_have_count(1)


@pytest.fixture
def watching(world, admin_page, live_server):
    admin_page.goto(live_server.url + reverse("stories", args=[world.collection.pk]))
    return admin_page


def test_the_model_judge_shows_progress_and_then_its_error(world, admin_page, live_server):
    next(model_judge(world))
    admin_page.goto(live_server.url + reverse("study-model-judge", args=[world.study.pk]))
    for changes, text in [({"label": "Judging"}, "Judging"), ({"state": "failed", "error": NEW}, NEW)]:
        Job.objects.update(**changes)
        expect(admin_page.locator(".job")).to_contain_text(text, timeout=TIMEOUT_MS)
    expect(admin_page.get_by_role("heading", name="Judged by")).to_be_visible()


def test_cancel_takes_a_click_during_which_the_card_changes(watching):
    watching.get_by_role("button", name="Cancel").first.hover()
    watching.mouse.down()
    Job.objects.update(stages=[{"name": "Describing", "done": 25, "total": 100, "seconds": 60}])
    expect(watching.locator(".job")).to_contain_text("25 of 100", timeout=TIMEOUT_MS)

    watching.mouse.up()

    expect(watching.locator(".job")).to_contain_text("Stopping", timeout=TIMEOUT_MS)


def test_polling_outlasts_a_cut_connection_and_an_ended_sign_in(watching, world):
    watching.context.set_offline(True)
    expect_notice(watching, "cannot be reached")
    end_sign_in()
    watching.context.set_offline(False)
    expect_notice(watching, "Your sign-in has ended")
    watching.get_by_text("Length, clips and method").click()
    with watching.expect_response(lambda reply: reply.ok and "method" in reply.url):
        watching.get_by_label("Method").select_option("visual")
    sign_in_again(watching)

    new_story(world)

    expect(watching.get_by_role("heading", name=NEW)).to_be_visible(timeout=TIMEOUT_MS)
    expect(watching.locator("#connection")).to_have_text("", use_inner_text=True)
    expect(watching.locator("#options")).to_have_count(1)
    expect(watching.get_by_label("Password")).to_have_count(0)


def test_a_deleted_job_or_collection_does_not_go_on_running(watching, world):
    Job.objects.create(label="Waiting", collection=world.collection)
    world.job.delete()
    expect(watching.locator(".job strong")).to_have_text(["Waiting"], timeout=TIMEOUT_MS)

    world.collection.delete()

    expect_notice(watching, "has been deleted")
    expect(watching.locator(".job")).to_be_hidden()


def test_a_failure_is_dismissed_until_it_happens_again(watching, world):
    Job.objects.update(state="failed", error=NEW, heartbeat_at=Now())

    watching.get_by_role("button", name="Dismiss").click(timeout=TIMEOUT_MS)

    expect(watching.locator(".job")).to_have_count(0, timeout=TIMEOUT_MS)
    Job.objects.update(heartbeat_at=Now())
    assert world.collection.jobs.to_show() == [world.job]
