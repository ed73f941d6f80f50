import os
import shutil

import pytest
from django.urls import reverse
from playwright.sync_api import expect

from compute.progress import silent
from compute.testing.media import write_video
from storyapp.models import Clip, Collection, Job
from storyapp.services.library.ingest import add_files, ingest
from storyapp.services.library.uploads import waiting_uploads
from storyapp.testing.rows import add_clip
from tests.accessibility import assert_accessible
from tests.forms import submit
from tests.mishaps import TIMEOUT_MS, end_sign_in, expect_notice, lose_reply, no_reply, sign_in_again

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture
def _cut_only(monkeypatch):
    """An upload would go on to models and stories, which the end-to-end test covers."""

    def start_ingest(collection, paths, **_):
        add_files(collection, paths, silent)
        return Job.objects.create(label="Adding footage", collection=collection, state="done")

    monkeypatch.setattr("storyapp.api.library.footage.start_ingest", start_ingest)


@pytest.fixture
def library(admin_page, live_server, collection):
    admin_page.goto(live_server.url + collection.get_absolute_url())
    return admin_page


def drop(page, *paths):
    """A real drop, as from a file manager."""
    session = page.context.new_cdp_session(page)
    data = {"items": [], "files": [str(path) for path in paths], "dragOperationsMask": 1}
    for kind in ("dragEnter", "dragOver", "drop"):
        session.send("Input.dispatchDragEvent", {"type": kind, "x": 400, "y": 300, "data": data})


@pytest.mark.usefixtures("_cut_only")
def test_a_first_visit_leads_to_a_dropped_folder_and_its_clips(admin_page, live_server, folder):
    page = admin_page
    write_video(folder / "day 1" / "it's 海.mp4")
    # Padding takes the file past one chunk.
    with (large := write_video(folder / "large.mp4", seed=1)).open("ab") as file:
        file.write((17 << 20).to_bytes(4) + b"free" + os.urandom((17 << 20) - 8))
    (folder / "empty.mov").touch()
    (folder / "large.xmp").write_text("sidecar")
    page.goto(live_server.url)
    assert_accessible(page)
    page.get_by_label("Name of a new collection").fill("Iceland")
    submit(page, "Create collection")
    page.wait_for_url("**/collections/*/")
    assert_accessible(page)

    drop(page, folder)

    expect(page.locator(".tile")).to_have_count(2, timeout=TIMEOUT_MS)
    expect(page.get_by_label("Skipped files").get_by_role("listitem")).to_have_text(
        ["empty.mov The file is empty."]
    )
    expect(page.get_by_role("button", name="Dismiss and delete the copies")).to_be_visible()
    uploaded = Clip.objects.first().collection.upload_folder / "footage" / "large.mp4"
    assert uploaded.read_bytes() == large.read_bytes()
    assert_accessible(page)
    page.get_by_label("Folder", exact=True).select_option(label="Uploads/footage/day 1")
    expect(page.locator(".caption")).to_have_text(["it's 海.mp4"])
    page.locator(".tile").hover()
    page.wait_for_function("() => document.querySelector('.tile video')?.currentTime > 0", timeout=TIMEOUT_MS)


@pytest.mark.usefixtures("_cut_only")
def test_a_drop_on_the_first_page_starts_a_collection(admin_page, live_server, folder):
    Collection.objects.create(name="footage")
    write_video(folder / "a.mp4")
    admin_page.goto(live_server.url)
    lose_reply(admin_page, "**/api/collections/")

    drop(admin_page, folder)

    expect(admin_page.get_by_role("heading", level=1)).to_have_text("footage (2)", timeout=TIMEOUT_MS)
    expect(admin_page.locator(".tile")).to_have_count(1)
    assert Collection.objects.count() == 2


@pytest.mark.usefixtures("_cut_only")
def test_an_upload_outlasts_a_cut_connection_an_ended_sign_in_and_a_lost_reply(library, folder):
    library.context.set_offline(True)
    library.get_by_label("Choose files").set_input_files(write_video(folder / "a.mp4"))
    expect_notice(library, "cannot be reached")
    end_sign_in()
    library.context.set_offline(False)
    sign_in_again(library)
    expect(library.locator(".tile")).to_have_count(1, timeout=TIMEOUT_MS)

    lose_reply(library, "**/ingest/")
    library.get_by_label("Choose files").set_input_files(write_video(folder / "b.mp4", seed=1))

    expect(library.locator(".tile")).to_have_count(2, timeout=TIMEOUT_MS)


@pytest.mark.usefixtures("_cut_only")
@pytest.mark.parametrize(("choice", "kept"), [("Add them", ["a.mp4"]), ("Delete the uploaded copies", [])])
def test_a_cancelled_upload_is_added_or_deleted(library, collection, folder, choice, kept):
    files = [write_video(folder / f"{name}.mp4", seed=seed) for seed, name in enumerate("ab")]
    offer = library.get_by_text("1 file arrived without being added")
    with no_reply(library, second := "**/upload/?path=b.mp4*"):
        with library.expect_request(second, timeout=TIMEOUT_MS):
            library.get_by_label("Choose files").set_input_files(files)
        library.get_by_role("button", name="Cancel the upload").click()
        expect(offer).to_be_visible(timeout=TIMEOUT_MS)
    library.reload()
    expect(offer).to_be_visible(timeout=TIMEOUT_MS)
    assert_accessible(library)

    with library.expect_response(lambda reply: reply.request.method != "GET", timeout=TIMEOUT_MS):
        library.get_by_role("button", name=choice).click()

    expect(library.locator(".caption")).to_have_text(kept, timeout=TIMEOUT_MS)
    assert [path.name for path in collection.upload_folder.glob("*.mp4")] == kept
    assert waiting_uploads(collection) == []


@pytest.mark.usefixtures("_cut_only")
def test_files_that_are_not_kept_are_named(library, folder):
    shutil.copy(write_video(folder / "a.mp4"), folder / "copy.mp4")
    (folder / "notes.txt").write_text("Day one")

    library.get_by_label("Choose files").set_input_files(sorted(folder.iterdir()))

    expect(library.get_by_text("not videos or photos: notes.txt")).to_be_visible(timeout=TIMEOUT_MS)
    expect(library.get_by_text("Already in the collection: copy.mp4")).to_be_visible()
    expect(library.locator(".tile")).to_have_count(1, timeout=TIMEOUT_MS)


def test_a_clip_is_corrected_found_by_its_tag_and_hidden(admin_page, live_server, collection, folder):
    page = admin_page
    write_video(folder / "a.mp4")
    write_video(folder / "b.mp4", colour=(200, 60, 40))
    clip = ingest(collection, [folder], silent).clips[1]
    Clip.objects.filter(pk=clip.pk).update(flags=["shaky"])
    library = live_server.url + collection.get_absolute_url()
    page.goto(library)
    page.get_by_role("link", name="b.mp4").click()
    assert_accessible(page)
    page.get_by_label("Description").fill("The red rug")
    page.get_by_label("Tags").fill("Grandma, home")
    page.get_by_label("Shaky").uncheck()
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_text("Your changes were saved.")).to_be_visible(timeout=TIMEOUT_MS)

    page.get_by_role("link", name="Clips", exact=True).click()
    page.get_by_role("searchbox").fill("grandma")
    page.keyboard.press("Enter")
    expect(page.locator(".caption")).to_have_text(["The red rug", "a.mp4"], timeout=TIMEOUT_MS)
    expect(page.locator(".tile .badge")).to_have_count(0)

    page.get_by_role("link", name="The red rug").click()
    page.get_by_label("Hide this clip").check()
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_text("Your changes were saved.")).to_be_visible(timeout=TIMEOUT_MS)
    page.get_by_role("link", name="Clips", exact=True).click()
    expect(page.locator(".caption")).to_have_text(["a.mp4"])


def test_topics_missing_originals_and_settings(admin_page, live_server, collection):
    page = admin_page
    for number, words in enumerate(["Snow on a mountain"] * 3 + ["A surfer on a wave"] * 2):
        add_clip(collection, f"/gone/{number}.mp4", description=words)
    page.goto(live_server.url + reverse("topics", args=[collection.pk]))
    expect(page.get_by_role("row", name="mountain, snow")).to_contain_text("60.0%")
    assert_accessible(page)

    page.get_by_role("link", name="Clips", exact=True).click()
    page.get_by_text("5 originals are missing").click()
    assert_accessible(page)

    page.get_by_role("link", name="Settings").click()
    assert_accessible(page)
    page.get_by_label("Name").fill("Alps")
    submit(page, "Rename")
    expect(page.get_by_role("heading", level=1)).to_have_text("Alps")
    page.get_by_label("cannot be undone").check()
    submit(page, "Delete collection")
    expect(page.get_by_role("heading", name="Start with your footage")).to_be_visible()
