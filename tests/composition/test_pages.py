import shutil
import subprocess
import sys
from dataclasses import replace
from itertools import combinations
from pathlib import Path

import pytest
from django.urls import reverse
from playwright.sync_api import expect

from compute.progress import silent
from compute.story import StoryPlan
from compute.testing.media import write_video
from storyapp.models import Clip, Job, Story
from storyapp.services.editing.lost_clips import forget_lost_sources
from storyapp.services.editing.versions import save_edit
from storyapp.services.library.collections import collection_named
from storyapp.services.library.ingest import add_files
from storyapp.services.stories.runs import save_stories
from storyapp.services.stories.training import own_card
from studies.models import Study
from studies.services.design.plan import Plan
from tests.accessibility import assert_accessible
from tests.forms import submit

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture
def collection(tmp_path):
    """With two ideated stories, of three very short clips each."""
    collection = collection_named("Walk", create=True)
    for seed in range(4):
        write_video(tmp_path / f"{seed}.mp4", seconds=2, fps=8, seed=seed)
    add_files(collection, [tmp_path], silent)
    collection.clips.update(best_start=0.5, best_end=0.75, flags=[])
    ids = [clip.pk for clip in collection.clips.order_by("source__path")]
    plans = [StoryPlan("Out", [ids[2], ids[0], ids[1]]), StoryPlan("Back", ids[1:])]
    save_stories(collection.runs.create(method="visual"), plans, collection.clips.all())
    return collection


def post(client, name, pk, **body):
    return client.post(reverse(name, args=[pk]), body, content_type="application/json")


def finished(response):
    job = Job.objects.get(pk=response.json()["id"])
    assert (response.status_code, job.state, job.error) == (202, "done", "")
    return job.result


def shown(story):
    return [(Clip.objects.get(pk=part.id).source.name, part.start, part.end) for part in story.edit.clips]


@pytest.mark.slow
def test_reordering_makes_a_new_story_once_and_leaves_the_original(admin_client, collection):
    original = Story.objects.get(versions__edit_json__title="Out")
    before = shown(original)
    made = [
        finished(post(admin_client, "api-reorder", original.pk, method="chronological")) for _ in range(2)
    ]
    story = Story.objects.get(pk=made[0]["story"])
    assert made[0] == made[1]
    assert (story.title, story.run.method, story.origin) == ("Out", "chronological", original)
    assert shown(story) == sorted(before) != before == shown(original)
    assert story.video_path
    assert admin_client.get(story.run.get_absolute_url()).status_code == 200


def test_reordering_keeps_a_persons_work_and_does_not_credit_it_to_the_method(admin_client, collection):
    original = Story.objects.get(versions__edit_json__title="Out")
    last, first, middle = ({"id": pk} for pk in original.edit.clip_ids)
    parts = [last | {"is_muted": True}, first | {"narration": "Dawn", "is_pinned": True}, middle | {"end": 1}]
    edit = save_edit(original, 1, {"clips": parts, "finish": {"shape": "1:1", "captions": True}}).edit

    made = finished(post(admin_client, "api-reorder", original.pk, method="chronological"))

    story = Story.objects.get(pk=made["story"])
    assert story.edit == replace(edit, clips=[*edit.clips[1:], edit.clips[0]])
    assert story.current.is_edited
    assert save_edit(story, 1, {"finish": {"shape": "16:9"}}).current.is_edited


@pytest.mark.model
def test_the_api_composes_chosen_clips_and_records_how(admin_client, collection):
    ids = [clip.pk for clip in collection.clips.all()]
    made = finished(
        post(admin_client, "api-compose", collection.pk, clips=ids, method="submodular", options={"gamma": 1})
    )
    story = Story.objects.get(pk=made["story"])
    assert sorted(story.edit.clip_ids) == ids
    assert story.run.options == {"semantic_share": 0.5, "gamma": 1}
    assert set(story.run.model_names) == {"semantics", "coherence"}


def test_the_api_refuses_mistakes_before_any_work(admin_client, collection):
    story = Story.objects.all()[0]
    for name, pk, body, said in [
        ("api-reorder", story.pk, {"method": "best"}, "no method"),
        ("api-reorder", story.pk, {"options": {"gamma": 1}}, "Name a method that does"),
        ("api-reorder", story.pk, {"use_own_weights": True}, "No weights have been trained"),
        ("api-compose", collection.pk, {"clips": []}, "1 to 1000 clips"),
        ("api-compose", collection.pk, {"clips": [9999]}, "no clip 9999"),
        ("api-train", collection.pk, {"options": {"epochs": 0}}, "epochs cannot be 0"),
        ("api-compare-orders", collection.pk, {"stories": [story.pk], "methods": ["nearest"]}, "two methods"),
    ]:
        response = post(admin_client, name, pk, **body)
        assert (response.status_code, said in response.text) == (400, True), response.text
    assert not Job.objects.exists()


@pytest.mark.model
def test_methods_that_agree_on_every_set_make_no_study_and_no_film(admin_client, collection):
    story = Story.objects.get(versions__edit_json__title="Out")
    save_edit(story, 1, {"clips": [{"id": pk} for pk in story.edit.clip_ids[:2]]})
    methods = ["submodular", "two-stream"]
    reply = post(admin_client, "api-compare-orders", collection.pk, stories=[story.pk], methods=methods)
    assert "in the same order" in Job.objects.get(pk=reply.json()["id"]).error
    assert (Study.objects.exists(), any(each.video_path for each in Story.objects.all())) == (False, False)


def test_the_default_ticks_leave_out_stories_that_cannot_be_reordered(admin_client, collection):
    short, whole = Story.objects.all()
    save_edit(short, 1, {"clips": [{"id": short.edit.clip_ids[0]}]})
    page = admin_client.get(reverse("compare-orders", args=[collection.pk]))
    assert page.context["ticked"] == [str(whole.pk)]


@pytest.mark.model
def test_flow_is_measured_again_after_a_clip_is_lost(admin_client, collection):
    story = Story.objects.get(versions__edit_json__title="Out")
    url = reverse("api-flow", args=[story.pk])
    for clips in (3, 2, 1):
        assert admin_client.get(url).json() == {"flow": None}
        finished(admin_client.post(url))
        flow = admin_client.get(url).json()["flow"]
        assert (len(flow["dynamics"]), len(flow["cuts"])) == (clips, clips - 1)
        assert "Dynamics of each clip" in admin_client.get(story.get_absolute_url()).text
        Path(Clip.objects.get(pk=Story.objects.get(pk=story.pk).edit.clip_ids[0]).source.path).unlink()
        forget_lost_sources(collection)


@pytest.mark.slow
def test_the_pages_need_no_torch():
    code = (
        "import sys, django; django.setup(); import storyapp.project.urls;"
        "from storyapp.services.stories.composition import OrderRequest; OrderRequest();"
        "assert not {'torch', 'cv2'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code], check=True)


def test_a_storys_page_says_what_measuring_downloads(admin_client, collection, offline_hub):
    page = admin_client.get(Story.objects.get(versions__edit_json__title="Out").get_absolute_url()).text

    assert "This downloads the model dinov2-small (88 MB)" in page


def test_a_storys_page_shows_its_flow_and_reorders_it(admin_page, live_server, collection):
    admin_page.goto(live_server.url + Story.objects.get(versions__edit_json__title="Out").get_absolute_url())
    admin_page.get_by_role("button", name="Measure the clips and cuts").click()
    cuts = admin_page.get_by_role("list", name="Coherence of each cut").get_by_role("listitem")
    expect(cuts).to_have_count(2, timeout=60_000)
    expect(admin_page.locator("#flow circle")).to_have_count(3)
    admin_page.get_by_label("Method").select_option("plot-analysis")
    expect(admin_page.get_by_label("Plot share")).to_be_attached()
    assert_accessible(admin_page)
    admin_page.get_by_role("button", name="Reorder").click()
    admin_page.get_by_role("link", name="Plot analysis").click()
    expect(admin_page.get_by_role("link", name="(the original)")).to_be_visible()
    admin_page.get_by_role("button", name="Measure the clips and cuts").click()
    expect(cuts).to_have_count(2, timeout=60_000)


def test_training_in_the_browser_gives_weights_to_compose_with(admin_page, live_server, collection):
    admin_page.goto(live_server.url + reverse("training", args=[collection.pk]))
    admin_page.get_by_text("Options", exact=True).click()
    admin_page.get_by_label("Epochs").fill("1")
    submit(admin_page, "Start training")
    expect(admin_page.get_by_role("heading", name="Weights trained on 4 videos")).to_be_visible()
    assert_accessible(admin_page)

    admin_page.get_by_role("link", name="Compose").click()
    admin_page.wait_for_load_state()
    admin_page.get_by_label("Method").select_option("submodular")
    expect(admin_page.get_by_label("Gamma")).to_be_attached()
    admin_page.get_by_text("Options", exact=True).click()
    admin_page.get_by_label("Use the weights trained").check()
    for tile in admin_page.locator(".picks input").all()[:2]:
        tile.check()
    assert_accessible(admin_page)
    submit(admin_page, "Compose")
    story = Story.objects.get(versions__edit_json__title="2 clips from Walk")
    assert story.run.model_names["coherence"].startswith(f"collection-{collection.pk}")
    shutil.rmtree(collection.cache_folder)
    assert own_card(collection)


def test_compare_orders_gives_a_study_that_pairs_orders_of_the_same_clips(
    admin_page, live_server, collection
):
    admin_page.goto(live_server.url + reverse("compare-orders", args=[collection.pk]))
    assert_accessible(admin_page)
    admin_page.locator("[name=methods][value=shuffled]").check()
    admin_page.get_by_role("button", name="Compare orders").click(timeout=60_000)
    admin_page.get_by_role("link", name="Open the study").click()
    plan = Plan(Study.objects.get())
    assert plan.study.name.startswith("Comparison 1 of orders: ")
    assert plan.problems == []
    orders = [(each.item, shown(each.story)) for each in plan.stimuli]
    assert len(plan.real_tasks) == sum(a[0] == b[0] and a != b for a, b in combinations(orders, 2))
    for task in plan.real_tasks:
        assert task.one.item == task.other.item
        assert task.one.method != task.other.method
        assert sorted(shown(task.one.story)) == sorted(shown(task.other.story))
