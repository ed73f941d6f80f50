import io

import av
import numpy as np
import pytest
from django.urls import reverse
from PIL import Image
from playwright.sync_api import expect

from compute.progress import silent
from storyapp.models import Story
from storyapp.services.editing.preview_sound import PIECE_SECONDS
from storyapp.services.editing.render import render_story
from storyapp.services.editing.versions import save_edit
from tests.accessibility import assert_accessible
from tests.mishaps import TIMEOUT_MS
from tests.studio.footage import FPS
from tests.studio.steps import button, cards, expect_state, seek
from tests.studio.talk import SENTENCES, give_speech

pytestmark = pytest.mark.django_db(transaction=True)

RECORD_SOUND = """
    window.scheduled = [];
    const start = AudioBufferSourceNode.prototype.start;
    AudioBufferSourceNode.prototype.start = function (when, offset) {
        scheduled.push({ start: when - offset, end: when - offset + this.buffer.duration });
        start.call(this, when, offset);
    };
"""
IS_LOADED = """() => [...document.querySelectorAll('.frame :is(.layer video, img:not([hidden]))')]
    .every((each) => each.complete ?? (each.readyState > 1 && !each.seeking))"""


@pytest.fixture
def visit(admin_page, live_server, story):
    admin_page.set_default_timeout(TIMEOUT_MS)

    def go_to(route, **changes):
        save_edit(story, Story.objects.get().current.number, changes)
        admin_page.goto(live_server.url + reverse(route, args=[story.pk]))
        return admin_page

    return go_to


def saved(page):
    expect_state(page, "Saved")
    return Story.objects.get().edit


def preview_at(page, seconds):
    seek(page, seconds)
    page.wait_for_function(IS_LOADED)
    return Image.open(io.BytesIO(page.locator(".frame").screenshot()))


def difference(one, other):
    """In levels of 255, between small copies."""
    one, other = (np.asarray(each.convert("RGB").resize((48, 48), Image.BOX), float) for each in (one, other))
    return np.abs(one - other).mean()


def test_the_preview_looks_like_the_film(visit, story, clips):
    parts = [
        {"id": clips["red"].pk, "end": 3, "framing": {"x": 0.2, "y": 0.3, "zoom": 1.5}},
        {"id": clips["green"].pk, "end": 3, "framing": {"is_whole": True}},
    ]
    finish = {"style": "calm", "shape": "1:1", "resolution": 720, "music": None}
    page = visit("story-editor", clips=parts, finish=finish)
    expect(page.locator(".cards img")).to_have_attribute("alt", "Tide", timeout=TIMEOUT_MS)
    render_story(silent, story.pk)
    with av.open(str(Story.objects.get().video_path)) as film:
        frames = [frame.to_image() for frame in film.decode(video=0)]
    second = page.request.get(page.url.replace("/stories", "/api/stories").replace("edit", "preview")).json()[
        "shots"
    ][1]

    # Under the title, in the dissolve, on the fill, and in the closing fade.
    numbers = [
        FPS,
        round((second["start"] + 0.25) * FPS),
        round((second["start"] + 0.7) * FPS),
        len(frames) - 15,
    ]
    for number in numbers:
        shown = preview_at(page, number / FPS)
        assert difference(shown, frames[number]) < 6, number
        assert all(difference(shown, frames[other]) > 12 for other in numbers if other != number)


def test_a_storys_page_plays_unbroken_sound_and_offers_captions(visit, story, clips, admin_page):
    admin_page.add_init_script(RECORD_SOUND)
    parts = [{"id": give_speech(clips[colour]).pk, "end": 3} for colour in ("red", "green", "blue")]
    page = visit("story", clips=parts)
    button(page, "CC captions").click()
    preview_at(page, 0.5)
    expect(page.locator(".subtitle")).to_contain_text(SENTENCES[0])

    button(page, "Play").click()

    expect(page.get_by_text("0:09 / 0:09")).to_be_visible(timeout=TIMEOUT_MS)
    pieces = page.evaluate("scheduled")
    first = [
        piece["end"] for piece in pieces if piece["end"] - piece["start"] == pytest.approx(PIECE_SECONDS)
    ]
    assert any(abs(piece["start"] - end) < 1e-6 for piece in pieces for end in first)
    render_story(silent, story.pk)
    page.reload()
    page.evaluate("document.querySelector('#film video').textTracks[0].mode = 'showing'")
    cue = page.wait_for_function("() => document.querySelector('#film video').textTracks[0].cues?.[0]?.text")
    assert cue.json_value().startswith(SENTENCES[0])


def test_a_shot_is_framed_by_pointer_and_keyboard_and_reset(visit):
    page = visit("story-editor", finish={"shape": "9:16"})
    page.get_by_role("radio", name="Frame").check()
    cards(page).nth(1).click()
    stage = page.locator(".framing")
    stage.hover()
    box = stage.bounding_box()

    page.mouse.down()
    page.mouse.move(box["x"] + 0.75 * box["width"], box["y"], steps=4)
    page.mouse.up()

    assert saved(page).clips[1].framing.x == pytest.approx(0.75, abs=0.01)
    page.get_by_role("application", name="Framing").focus()
    for key in ("+", "Shift+ArrowLeft", "ArrowUp"):
        page.keyboard.press(key)
    framing = saved(page).clips[1].framing
    assert (framing.x, framing.y, framing.zoom) == pytest.approx((0.65, 0.48, 1.1), abs=0.01)
    assert_accessible(page)
    page.locator(".frame").hover()
    page.mouse.down()
    page.mouse.move(0, 0, steps=4)
    page.mouse.up()
    assert saved(page).clips[1].framing.x > 0.8
    expect(button(page, "Play")).to_be_visible()
    button(page, "Reset").click()
    assert [part.framing for part in saved(page).clips] == [None] * 3


def test_a_style_brings_music_that_can_be_heard_changed_and_undone(visit, story):
    page, proposed = visit("story-editor"), story.edit
    page.get_by_role("radio", name="Finish").check()
    music = page.get_by_label("Music", exact=True)

    page.get_by_label("Lively").check()

    expect(music).not_to_have_value("", timeout=TIMEOUT_MS)
    finish = saved(page).finish
    assert (finish.style, finish.music, finish.title_card) == ("lively", music.input_value(), True)
    button(page, "Listen").click()
    page.wait_for_function("() => document.querySelector('#finish-panel audio').currentTime > 0")
    music.select_option("calm-acoustic-1")
    assert saved(page).finish.music == "calm-acoustic-1"
    assert_accessible(page)
    music.select_option("")
    assert saved(page).finish.music is None
    expect(button(page, "Listen")).to_be_disabled()
    for _ in range(3):
        button(page, "Undo").click()
    assert saved(page) == proposed
