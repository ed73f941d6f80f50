"""A draft's videos: who may see them, what they outlive, and which of them are paired."""

import errno
import shutil
from io import BytesIO
from zipfile import ZipFile

import networkx as nx
import pytest
from django.core.files.storage import FileSystemStorage
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from compute.errors import UserError
from compute.progress import silent
from storyapp.jobs import disk
from storyapp.jobs.running import run_job
from storyapp.models import Job, Story
from storyapp.services.library.collections import delete_collection
from storyapp.services.stories.runs import delete_run
from studies.models import Stimulus, Study, Task
from studies.services.design.drafts import create_study, duplicate_study
from studies.services.design.lifecycle import launch
from studies.services.design.plan import Plan
from studies.services.material.uploads import add_files, add_uploads


@pytest.fixture
def member(album, client, django_user_model):
    """Signed in as `client`."""
    client.force_login(member := django_user_model.objects.create_user("member"))
    album.shared_with.add(member)
    return member


@pytest.fixture
def members_draft(member, client, make_story):
    client.post(
        reverse("study-new"), {"name": "Mine", "kind": "rating", "stories": make_story("arc", [0]).pk}
    )
    return Study.objects.get()


def can_watch(client, study):
    video = [study.pk, study.stimuli.get().pk]
    routes = ("study-video-file", "api-study-video-file")
    (status,) = {client.get(reverse(route, args=video)).status_code for route in routes}
    return status == 200


def no_space(*_):
    raise OSError(errno.ENOSPC, "No space left on device")


def make_identical(study, *labels):
    first, *others = (study.stimuli.get(method=method, item=item).path for method, item in labels)
    for path in others:
        shutil.copyfile(first, path)


def test_a_draft_loses_a_collections_films_with_the_access_to_it(members_draft, album, member, client):
    earlier_copy = duplicate_study(members_draft, member)
    assert can_watch(client, members_draft)
    album.shared_with.remove(member)
    drafts = (members_draft, earlier_copy, duplicate_study(members_draft, member))
    for draft in drafts:
        assert not can_watch(client, draft)
        with pytest.raises(UserError, match="no longer has access"):
            launch(draft)
    album.shared_with.add(member)
    assert all(can_watch(client, draft) for draft in drafts)
    album.shared_with.remove(member)
    delete_collection(album)
    assert not any(can_watch(client, draft) for draft in drafts)


def test_a_launched_study_keeps_its_films_without_that_access(members_draft, album, member, client):
    launch(members_draft)
    album.shared_with.remove(member)
    assert can_watch(client, members_draft)


@pytest.mark.parametrize("route", ["study-add-stories", "api-study-add-stories"])
def test_it_is_the_access_of_whoever_added_a_story_that_counts(
    album, member, client, make_story, django_user_model, route
):
    owner = django_user_model.objects.create_user("owner")
    study = create_study("rating", name="Theirs", owner=owner)
    study.shared_with.add(member)
    client.post(reverse(route, args=[study.pk]), {"stories": [make_story("arc", [0]).pk]})
    client.force_login(owner)
    assert can_watch(client, study)
    assert can_watch(client, duplicate_study(study, owner))
    album.shared_with.remove(member)
    assert not can_watch(client, study)


def test_an_admin_can_add_a_story_to_a_researchers_draft(admin_client, make_story, django_user_model):
    study = create_study("rating", name="Theirs", owner=django_user_model.objects.create_user("owner"))
    admin_client.post(reverse("study-add-stories", args=[study.pk]), {"stories": make_story("arc", [0]).pk})
    launch(study)
    assert can_watch(admin_client, study)


@pytest.mark.parametrize("deleted", ["collection", "run"])
def test_a_draft_keeps_its_videos_when_their_stories_are_deleted(album, make_story, deleted):
    story = make_story("arc", [0])
    film, study = story.video_path.read_bytes(), create_study("rating", name="Kept", stories=[story])
    album.clips.update(flags=["sensitive"])
    delete_collection(album) if deleted == "collection" else delete_run(story.run)
    with pytest.raises(UserError, match="possible nudity"):
        launch(study)
    launch(study, allow_sensitive=True)
    assert study.stimuli.get().path.read_bytes() == film


def test_a_duplicate_waits_for_conversions_and_drops_no_video(make_study, films):
    study = make_study(methods=[], draft=True)
    files = {"good.mp4": films["silent"].read_bytes(), "bad.mp4": b"words"}
    add_uploads(study, [SimpleUploadedFile(*file) for file in files.items()], method="ours")
    with pytest.raises(UserError, match="still being converted"):
        duplicate_study(study)
    assert Study.objects.count() == 1
    for job in Job.objects.all():
        run_job(job.pk)
    copies = duplicate_study(study).stimuli.all()
    assert {video.item: bool(video.trouble) for video in copies} == {"good": False, "bad": True}


@pytest.mark.parametrize("space", ["none", "only the reserve"])
def test_an_upload_to_a_full_disk_is_refused_and_leaves_nothing(make_study, admin_client, monkeypatch, space):
    study, save = make_study(methods=[], draft=True), FileSystemStorage._save

    def save_only_small(storage, name, content):
        return save(storage, name, content) if content.size < 5 else no_space()

    if space == "none":
        monkeypatch.setattr(FileSystemStorage, "_save", save_only_small)
    else:
        monkeypatch.setattr(disk, "RESERVED_BYTES", 10**18)
    uploads = [SimpleUploadedFile("small.mp4", b"a"), SimpleUploadedFile("large.mp4", b"a" * 9)]
    page = admin_client.post(reverse("study-videos", args=[study.pk]), {"method": "ours", "uploads": uploads})
    sent = {"method": "ours", "file": SimpleUploadedFile("large.mp4", b"a" * 9)}
    reply = admin_client.post(reverse("api-study-videos", args=[study.pk]), sent)
    assert (page.status_code, reply.status_code) == (200, 400)
    assert all("The disk is full" in response.text for response in (page, reply))
    assert (Stimulus.objects.count(), Job.objects.count(), list(study.folder.glob("*"))) == (0, 0, [])


@pytest.mark.parametrize("route", ["api-study-videos", "api-study-references"])
def test_an_upload_is_answered_with_the_list_unless_the_sender_declines(admin_client, monkeypatch, route):
    monkeypatch.setattr("storyapp.jobs.queue.async_task", lambda *args, **options: None)
    address = reverse(route, args=[create_study("rating", name="A").pk])
    labels = {"method": "ours"} if route == "api-study-videos" else {}

    def upload(item, **headers):
        sent = {"item": item, "file": SimpleUploadedFile("a.mp4", b"a"), **labels}
        return admin_client.post(address, sent, headers=headers)

    assert upload("one", Prefer="return=minimal").status_code == 204
    assert [each["item"] for each in upload("two").json()] == ["one", "two"]


def test_a_full_disk_stops_a_launch_or_a_duplicate_with_a_message(make_study, make_story, monkeypatch):
    of_uploads, of_stories = make_study(), create_study("rating", name="A", stories=[make_story("arc", [0])])
    monkeypatch.setattr(shutil, "copyfile", no_space)
    for action in (lambda: duplicate_study(of_uploads), lambda: launch(of_stories)):
        with pytest.raises(UserError, match="The disk is full"):
            action()
    assert Study.objects.count() == 2


@pytest.mark.slow
@pytest.mark.django_db(transaction=True)
def test_a_deletion_that_leaves_no_room_for_a_drafts_copy_says_so(
    album, make_story, admin_client, monkeypatch
):
    story = make_story("arc", [0])
    create_study("rating", name="Kept", stories=[story])
    monkeypatch.setattr(shutil, "copyfile", no_space)
    sure, run = {"is_sure": "on", "post": "yes"}, story.run_id
    selected = {"action": "delete_selected", "_selected_action": album.pk}
    replies = [
        admin_client.post(reverse("collection-delete", args=[album.pk]), sure, follow=True),
        admin_client.post(reverse("ideation-delete", args=[run]), sure, follow=True),
        admin_client.post(f"/admin/storyapp/collection/{album.pk}/delete/", sure, follow=True),
        admin_client.post("/admin/storyapp/collection/", sure | selected, follow=True),
        admin_client.post(f"/admin/storyapp/run/{run}/delete/", sure, follow=True),
        admin_client.post(f"/admin/storyapp/story/{story.pk}/delete/", sure, follow=True),
        admin_client.delete(f"/api/collections/{album.pk}/"),
        admin_client.delete(f"/api/ideations/{run}/"),
    ]
    assert [reply.status_code for reply in replies] == [200] * 6 + [400] * 2
    assert all(
        "“Kept” needs its own copy" in reply.text and "disk is full" in reply.text for reply in replies
    )
    assert Story.objects.get().video_path


@pytest.mark.slow
def test_the_results_and_the_report_say_where_methods_agreed(make_study, arrive, admin_client):
    study = make_study("pairwise", draft=True)
    make_identical(study, ("ours", "beach"), ("baseline", "beach"))
    launch(study)
    arrive(study).finish()
    page, report = (
        admin_client.get(reverse(route, args=[study.pk])) for route in ("study-results", "study-report")
    )
    assert "ours and baseline on “beach”" in page.text
    assert b"These made the same video" in ZipFile(BytesIO(report.content)).read("report.tex")


def test_identical_videos_are_not_paired_and_the_overview_says_where(make_study, admin_client):
    study = make_study("pairwise", methods="abc", draft=True)
    make_identical(study, ("a", "beach"), ("b", "beach"))
    launch(study)
    beach = [task for task in study.tasks.all() if task.item == "beach"]
    assert {(task.one.method, task.other.method) for task in beach} == {("a", "c"), ("b", "c")}
    assert set(nx.Graph([(task.one.method, task.other.method) for task in beach if task.is_link])) == set(
        "abc"
    )
    assert study.tasks.count() == 5
    (agreement,) = Plan(study).warnings
    assert "a and b on “beach”" in agreement
    assert agreement in admin_client.get(study.get_absolute_url()).text


def test_a_study_whose_methods_always_agree_does_not_launch(make_study):
    study = make_study("pairwise", methods="abc", draft=True)
    for item in ("beach", "park"):
        make_identical(study, *((method, item) for method in "abc"))
    (problem,) = Plan(study).problems
    assert "nothing to compare" in problem
    assert "a, b and c on “beach”; a, b and c on “park”" in problem


@pytest.mark.parametrize("methods", ["ab", "aa"])
def test_one_file_uploaded_under_two_items_is_not_paired(make_study, films, methods):
    study = make_study("pairwise", methods=[], draft=True)
    entries = [{"file": films["loud"], "method": method, "item": f"{n}"} for n, method in enumerate(methods)]
    add_files(study, entries, silent)
    assert Plan(study).tasks == []


def test_a_gold_pair_of_one_video_does_not_launch(make_study):
    gold = [{"method": each, "item": "check", "role": "gold", "expected": each} for each in ("good", "bad")]
    study = make_study("pairwise", videos=gold, draft=True)
    make_identical(study, ("good", "check"), ("bad", "check"))
    with pytest.raises(UserError, match="one better than the other"):
        launch(study)


def test_a_study_that_was_launched_with_identical_pairs_says_so(make_study):
    study = make_study("pairwise")
    make_identical(study, ("ours", "beach"), ("baseline", "beach"))
    plan = Plan(study)
    assert plan.tasks == list(Task.objects.all())
    assert "one video twice" in " ".join(plan.warnings)
