"""The editor keeps every edit, whatever happens to the connection and whatever is pressed meanwhile."""

from pathlib import Path

import av
import pytest
from django.urls import reverse
from playwright.sync_api import expect

from tests.mishaps import TIMEOUT_MS, lose_reply, no_reply
from tests.studio.footage import frames_seen
from tests.studio.steps import button, cards, enter, expect_state

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture
def editor(admin_page, live_server, story):
    admin_page.goto(live_server.url + reverse("story-editor", args=[story.pk]))
    expect(cards(admin_page)).to_have_count(3)
    return admin_page


@pytest.fixture
def read(admin_client, story):
    return lambda route="detail": admin_client.get(reverse(f"api-story-{route}", args=[story.pk])).json()


def colours(story):
    return [Path(clip["source"]).stem for clip in story["clips"]]


def first_trim(story):
    return story["clips"][0]["start"], story["clips"][0]["end"]


def ask_again(page):
    page.get_by_role("button", name="Ask again").click()


def expect_new_clips(page):
    expect(page.get_by_text("New clips were chosen.")).to_be_attached(timeout=TIMEOUT_MS)
    expect_state(page, "Saved")


def edit_offline(page):
    page.context.set_offline(True)
    button(page, "Pin").click()
    enter(page, "Title", "Made offline")
    expect_state(page, "Not saved yet")


def test_asking_again_saves_offline_edits_first(editor, read):
    edit_offline(editor)
    editor.context.set_offline(False)

    ask_again(editor)

    expect_new_clips(editor)
    assert (read()["title"], colours(read())[0]) == ("Made offline", "red")
    assert colours(read())[1] != "green"


def test_restoring_saves_offline_edits_first(editor, read):
    button(editor, "Later").click()
    expect_state(editor, "Saved")
    editor.get_by_role("radio", name="History").check()
    expect(editor.locator(".versions li")).to_have_count(2)
    editor.context.set_offline(True)
    enter(editor, "Title", "Made offline")
    expect_state(editor, "Not saved yet")
    editor.context.set_offline(False)

    button(editor, "Restore version 1").click()

    expect(editor.locator(".versions li")).to_have_count(4, timeout=TIMEOUT_MS)
    assert read()["title"] == "Tide"
    button(editor, "Restore version 3").click()
    expect(editor.get_by_label("Title", exact=True)).to_have_value("Made offline", timeout=TIMEOUT_MS)


def test_a_save_that_hangs_is_sent_again(editor, read):
    editor.clock.install()
    with no_reply(editor, "**/edit/"):
        with editor.expect_request("**/edit/"):
            button(editor, "Later").click()

        editor.clock.fast_forward("01:00")

        expect_state(editor, "Saved")
    assert colours(read()) == ["green", "red", "blue"]


def test_an_edit_after_a_lost_reply_is_no_conflict(editor, read):
    lose_reply(editor, "**/edit/")
    button(editor, "Later").click()
    expect_state(editor, "Not saved yet")

    button(editor, "Later").click()

    expect_state(editor, "Saved")
    assert colours(read()) == ["green", "blue", "red"]


def test_asking_again_happens_once_if_its_reply_is_lost(editor, read):
    lose_reply(editor, "**/refill/")

    ask_again(editor)

    expect_new_clips(editor)
    assert read("versions")["count"] == 2


def test_an_edit_while_asking_again_keeps_both(editor, read):
    held = []
    editor.route("**/refill/", lambda route: held.append(route))
    with editor.expect_request("**/refill/"):
        ask_again(editor)
    enter(editor, "Title", "Meanwhile")
    expect(editor.locator("#editor-clips")).to_have_attribute("inert", "")

    held[0].continue_()

    expect_new_clips(editor)
    assert read()["title"] == "Meanwhile"
    assert colours(read())[0] != "red"


@pytest.mark.parametrize(
    ("typed", "trim"),
    [
        ([("Start", "1.5"), ("End", "2.8")], (1.5, 2.8)),
        ([("End", "3"), ("Start", "2"), ("End", "1.5"), ("Start", "0.2")], (0.2, 1.5)),
        ([("Start", "99")], (2.8, 3)),
    ],
)
def test_a_typed_trim_may_pass_its_other_end(editor, read, typed, trim):
    for label, text in typed:
        enter(editor, label, text)

    expect_state(editor, "Saved")
    assert first_trim(read()) == pytest.approx(trim)


def test_a_trim_is_saved_without_leaving_its_field(editor, read):
    editor.get_by_label("End", exact=True).fill("2.5")

    expect_state(editor, "Saved")
    assert first_trim(read()) == (0, 2.5)


def test_a_swapped_clip_stays_muted(editor, read):
    button(editor, "Mute").click()
    button(editor, "Swap…").click()
    editor.locator("#picker .tile").first.click(timeout=TIMEOUT_MS)

    expect(editor.get_by_text("You swapped it in.")).to_be_visible(timeout=TIMEOUT_MS)
    expect_state(editor, "Saved")
    assert read()["clips"][0]["is_muted"]


def test_a_double_click_removes_one_clip(editor, read):
    button(editor, "Remove").dblclick()

    expect_state(editor, "Saved")
    assert colours(read()) == ["green", "blue"]


def test_the_film_and_the_exports_are_of_the_version_on_screen(editor, ask, story):
    enter(editor, "Narration", "Mine")
    expect_state(editor, "Saved")
    ask("edit", base=2, clips=[{"id": story.edit.clip_ids[2], "narration": "Theirs"}])
    ask("render")

    button(editor, "Render film").click()
    with editor.expect_download(timeout=TIMEOUT_MS) as film:
        editor.get_by_role("link", name="Download film").click(timeout=TIMEOUT_MS)
    editor.get_by_text("Export").click()
    with editor.expect_download(timeout=TIMEOUT_MS) as captions:
        editor.get_by_role("link", name="WebVTT").click()

    assert {colour for colour, _ in frames_seen(film.value.path())} == {"red", "green", "blue"}
    assert "Mine" in captions.value.path().read_text()


def test_an_edit_that_is_not_saved_is_not_exported_as_another(editor):
    edit_offline(editor)
    editor.get_by_text("Export").click()

    editor.get_by_role("link", name="WebVTT").click()

    expect(editor.get_by_text("exported once your changes are saved")).to_be_visible()


@pytest.mark.parametrize(
    ("name", "codec"),
    [("a.aiff", "pcm_s16be"), ("a.wma", "wmav2"), ("a.caf", "pcm_s16be"), ("a.m4a", "alac")],
)
def test_the_editor_plays_music_that_browsers_cannot(editor, music, tmp_path, name, codec):
    with av.open(music) as source, av.open(tmp_path / name, "w") as copy:
        stream = copy.add_stream(codec, 48_000, layout="mono", bit_rate=128_000)
        for frame in (*source.decode(audio=0), None):
            copy.mux(stream.encode(frame))
    editor.get_by_role("radio", name="Finish").check()

    editor.get_by_label("Add a file").set_input_files(tmp_path / name)

    button(editor, "Listen").click(timeout=TIMEOUT_MS)
    editor.wait_for_function("() => document.querySelector('audio').played.length", timeout=TIMEOUT_MS)
    assert editor.evaluate("document.querySelector('audio').duration") > 11
