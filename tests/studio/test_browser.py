import pytest
from django.urls import reverse
from playwright.sync_api import expect

from compute.progress import silent
from compute.render.text.titles import PORTRAIT_CAPTION_MARGIN
from compute.story import StoryPlan
from storyapp.models import Clip, Job, Story
from storyapp.services.library.ingest import ingest
from storyapp.services.stories.runs import save_stories
from tests.accessibility import assert_accessible
from tests.forms import submit
from tests.mishaps import TIMEOUT_MS
from tests.studio.footage import FPS, frames_seen, pitches_heard
from tests.studio.steps import button, cards, enter, expect_state

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture
def open_editor(live_server, story):
    def open_in(page):
        page.goto(live_server.url + reverse("story-editor", args=[story.pk]))
        expect(cards(page)).to_have_count(3)
        return page

    return open_in


def saved_colours(page):
    expect_state(page, "Saved")
    return [Clip.objects.get(pk=pk).source.name[:-4] for pk in Story.objects.get().edit.clip_ids]


def drag(page, one, other):
    one.hover()
    page.mouse.down()
    box = other.bounding_box()
    page.mouse.move(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2, steps=8)
    page.mouse.up()


def ingest_into_one_story(collection, paths, **_):
    """Stands in for the language models, whose choice a test could not foresee."""
    clips = {clip.source.name: clip for clip in ingest(collection, paths, silent).clips}
    order = [clips[f"{colour}.mp4"].pk for colour in ("red", "green", "blue", "purple")]
    save_stories(collection.runs.create(method="visual"), [StoryPlan("Colours", order)], clips.values())
    return Job.objects.create(label="Adding footage", collection=collection, state="done")


def test_an_upload_is_edited_into_a_film_that_matches_the_edit(
    admin_page, live_server, footage, music, monkeypatch
):
    monkeypatch.setattr("storyapp.api.library.footage.start_ingest", ingest_into_one_story)
    page = admin_page
    page.goto(live_server.url)
    page.get_by_label("Name of a new collection").fill("Paints")
    submit(page, "Create collection")
    page.get_by_label("Choose files").set_input_files(sorted(footage.iterdir()))
    expect(page.locator(".tile")).to_have_count(5, timeout=3 * TIMEOUT_MS)
    page.get_by_role("link", name="Stories", exact=True).click()
    page.get_by_role("link", name="Edit Colours").click()

    drag(page, cards(page).nth(2), cards(page).nth(0))
    enter(page, "Start", "1")
    enter(page, "End", "2")
    cards(page).nth(3).click()
    button(page, "Remove").click()
    cards(page).nth(1).click()
    page.keyboard.press("Shift+ArrowRight")
    page.keyboard.press("m")
    enter(page, "End", "1.5")
    page.get_by_role("button", name="Add clips").click()
    page.get_by_label("Search the clips").fill("yellow")
    expect(page.get_by_text("Best match first")).to_be_visible(timeout=TIMEOUT_MS)
    page.locator("#picker .tile").first.click()
    button(page, "Add 1 clip").click()
    expect(page.get_by_role("heading", name="Clip 4 of 4")).to_be_visible()
    enter(page, "Start", "2.2")
    enter(page, "Narration", "At last, yellow")
    enter(page, "Title", "Four colours")
    assert saved_colours(page) == ["blue", "green", "red", "yellow"]
    page.get_by_role("radio", name="Finish").check()
    page.get_by_label("Add a file").set_input_files(music)
    expect(page.get_by_label("Music", exact=True)).not_to_have_value("", timeout=TIMEOUT_MS)
    button(page, "Render film").click()
    with page.expect_download(timeout=TIMEOUT_MS) as film:
        page.get_by_role("link", name="Download film").click(timeout=2 * TIMEOUT_MS)
    page.get_by_text("Export").click()
    with page.expect_download() as captions:
        page.get_by_role("link", name="WebVTT").click()

    wanted = [("blue", 1, 2), ("green", 0, 3), ("red", 0, 1.5), ("yellow", 2.2, 3)]
    assert film.value.suggested_filename.startswith("four-colours")
    assert frames_seen(film.value.path()) == [
        (colour, number)
        for colour, start, end in wanted
        for number in range(round(start * FPS), round(end * FPS))
    ]
    heard = [pitches_heard(film.value.path(), *span) for span in ((0, 1), (1, 4), (4, 5.5), (5.5, 6.3))]
    assert heard[:3] == [{"blue", "music"}, {"green", "music"}, {"music"}]
    # The music is fading out by then.
    assert heard[3] - {"music"} == {"yellow"}
    assert "00:00:05.500 --> 00:00:06.300\nAt last, yellow" in captions.value.path().read_text()


def test_the_gallery_plays_a_story_that_is_not_rendered(admin_page, live_server, story):
    page = admin_page
    page.goto(live_server.url + reverse("stories", args=[story.run.collection_id]))

    button(page, "Play Tide").click()

    expect(page.get_by_text("0:03 / 0:03")).to_be_visible(timeout=TIMEOUT_MS)
    page.wait_for_function(
        "() => [...document.querySelectorAll('.layers video')].at(-1).currentTime > 0.9", timeout=TIMEOUT_MS
    )
    assert not Story.objects.get().video_path
    assert_accessible(page)
    page.get_by_role("link", name="Open").click()
    expect(page.locator(".shots li").nth(1)).to_contain_text("peak It is green.")
    assert_accessible(page)


def test_the_preview_shows_the_finish_and_every_step_can_be_undone(admin_page, open_editor, story):
    page, proposed = open_editor(admin_page), story.edit
    enter(page, "Narration", "<i>Red</i>")
    page.get_by_label("Trim the ending").press("End")
    assert_accessible(page)
    page.get_by_role("radio", name="Finish").check()
    page.get_by_label("9:16").check()
    page.get_by_label("as captions").check()
    expect(page.locator(".subtitle")).to_have_text("<i>Red</i>", timeout=TIMEOUT_MS)
    page.get_by_label("title card").check()
    expect(page.locator(".title-card")).to_have_text("Tide", timeout=TIMEOUT_MS)
    frame = page.locator(".frame").bounding_box()
    assert frame["width"] / frame["height"] == pytest.approx(9 / 16, abs=0.01)
    caption = page.locator(".subtitle").bounding_box()
    margin = 1 - (caption["y"] + caption["height"] - frame["y"]) / frame["height"]
    assert margin == pytest.approx(PORTRAIT_CAPTION_MARGIN, abs=0.01)
    assert Story.objects.get().seconds == 2.5 + 3 + 1 + 1
    assert_accessible(page)

    for _ in range(5):
        page.keyboard.press("Control+z")

    expect_state(page, "Saved")
    assert Story.objects.get().edit == proposed
    button(page, "Redo").click()
    expect_state(page, "Saved")
    assert Story.objects.get().edit.clips[0].narration == "<i>Red</i>"


def test_on_a_phone_the_preview_shows_while_trimming_and_can_be_muted(admin_page, open_editor):
    admin_page.set_viewport_size({"width": 360, "height": 640})
    page = open_editor(admin_page)

    button(page, "Mute").click()
    page.get_by_label("Trim the ending").press("ArrowLeft")

    expect(page.get_by_label("Trim the ending")).to_be_in_viewport()
    expect(page.locator(".frame")).to_be_in_viewport(ratio=0.99)
    expect_state(page, "Saved")
    assert Story.objects.get().edit.clips[0].is_muted


def test_a_clip_is_swapped_and_the_rest_asked_for_again(admin_page, open_editor):
    page = open_editor(admin_page)
    button(page, "Swap…").click()
    expect(page.get_by_text("These fit the story best")).to_be_visible(timeout=TIMEOUT_MS)
    assert_accessible(page)
    page.locator("#picker .tile").first.click()
    expect(page.get_by_text("You swapped it in.")).to_be_visible(timeout=TIMEOUT_MS)
    button(page, "Pin").click()
    assert saved_colours(page) == ["yellow", "green", "blue"]

    page.get_by_role("button", name="Ask again").click()

    expect(page.get_by_text("New clips were chosen.")).to_be_attached(timeout=TIMEOUT_MS)
    colours = saved_colours(page)
    assert colours[0] == "yellow"
    assert colours[1] in ("red", "purple")


def test_the_second_tab_is_told_and_either_edit_can_be_had(admin_page, open_editor):
    first, second = open_editor(admin_page), open_editor(admin_page.context.new_page())
    button(first, "Remove").click()
    assert saved_colours(first) == ["green", "blue"]

    button(second, "Later").click()

    expect(second.get_by_text("changed in another tab")).to_be_visible(timeout=TIMEOUT_MS)
    assert len(Story.objects.get().edit.clips) == 2
    button(second, "Use my edit").click()
    assert saved_colours(second) == ["green", "red", "blue"]
    second.get_by_role("radio", name="History").check()
    expect(second.locator(".versions li")).to_have_count(4)
    assert_accessible(second)
    button(second, "Restore version 2").click()
    expect(cards(second)).to_have_count(2, timeout=TIMEOUT_MS)


def test_stories_are_steered_by_picture_and_by_example(admin_page, live_server, story, clips, monkeypatch):
    asked = []
    monkeypatch.setattr(
        "storyapp.views.stories.stories.start_ideation", lambda _, request, __: asked.append(request)
    )
    page = admin_page
    page.goto(live_server.url + reverse("stories", args=[story.run.collection_id]))
    page.get_by_text("Length, clips and method").click()
    for group, colour in [("to leave out", "red"), ("to leave out", "blue"), ("must appear", "red")]:
        page.get_by_role("group", name=group).get_by_text("Choose clips").click()
        page.locator("#picker").get_by_text(clips[colour].description).click()
        button(page, "Choose 1 clip").click()
    expect(page.get_by_role("group", name="must appear").locator("img")).to_have_count(1)
    page.get_by_label("Length").fill("-5")
    submit(page, "Propose stories")
    expect(page.locator(".errorlist")).to_be_visible()
    assert_accessible(page)

    page.get_by_label("Length").fill("20")
    submit(page, "Propose stories")
    expect(page.locator(".errorlist")).to_have_count(0)
    page.get_by_role("link", name="Tide", exact=True).click()
    submit(page, "More like this")
    page.wait_for_url("**/collections/*/stories/")

    assert [(each.seconds, list(each.include), list(each.exclude), each.like) for each in asked] == [
        (20, [clips["red"].pk], [clips["blue"].pk], None),
        (None, [], [], story.pk),
    ]
