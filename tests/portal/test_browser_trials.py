"""Playing together, sizes, stills and the ways of answering, in a real browser."""

import re

import pytest
from playwright.sync_api import expect

from compute.testing.media import write_video
from studies.models import Comparison, Participant, Rating, Trial
from studies.services.design.lifecycle import launch
from studies.services.design.stimuli import take_copy
from studies.services.participation.recruitment import study_link
from tests import participant_steps as steps
from tests.accessibility import assert_accessible

PHONE = {"viewport": {"width": 360, "height": 740}, "is_mobile": True, "has_touch": True}
TIMES = "[...document.querySelectorAll('video')].map(video => video.currentTime)"
BOXES = "all => all.map(each => each.getBoundingClientRect().toJSON())"


@pytest.fixture
def pair_of(make_study, tmp_path):
    """A launched pair, with each video written from its options."""

    def make(*videos, **settings):
        study = make_study("pairwise", items=["beach"], draft=True, **settings)
        for stimulus, options in zip(study.stimuli.all(), videos, strict=True):
            file = write_video(tmp_path / f"{stimulus.pk}.mp4", sound=False, **options)
            take_copy(stimulus, file, options["seconds"])
        launch(study)
        return study

    return make


@pytest.fixture
def show(live_server):
    def show(page, study):
        page.goto(study_link(study, live_server.url))
        while steps.screen(page) != "trial":
            steps.complete_screen(page)
        return page

    return show


def test_short_clips_start_from_one_press_stay_in_step_and_loop(page, pair_of, show):
    show(page, pair_of({"seconds": 3, "fps": 8}, {"seconds": 2, "fps": 30}))
    assert page.evaluate(TIMES) == [0, 0]
    # One of them starts a second late, as on a slow connection.
    page.evaluate(
        """() => {
            const [late, other] = document.querySelectorAll("video");
            const allowed = new Promise(done => other.addEventListener("play", () => setTimeout(done, 1000)));
            late.play = () => allowed.then(() => HTMLMediaElement.prototype.play.call(late));
            window.gaps = [];
            setInterval(() => {
                if (!late.ended && !other.ended && late.currentTime > 0.2 && other.currentTime > 0.2)
                    gaps.push(Math.abs(late.currentTime - other.currentTime));
            }, 20);
        }"""
    )
    page.get_by_role("button", name="Play the videos").click()
    expect(page.get_by_role("radio").first).to_be_disabled()
    expect(page.get_by_role("radio").first).to_be_enabled(timeout=60_000)
    gaps = sorted(page.evaluate("gaps"))
    # Left alone, they would be a second apart throughout.
    assert gaps[len(gaps) // 2] < 0.2
    page.wait_for_function(f"() => {TIMES}.every(time => time > 0.2 && time < 1.9)")
    page.get_by_role("button", name="Pause the videos").click()
    assert page.evaluate(
        "[...document.querySelectorAll('video')].every(video => video.paused && video.muted)"
    )
    steps.choose(page)
    steps.press(page, "Continue")
    trial = Trial.objects.get()
    assert (trial.seconds, trial.watch_seconds > 3) == (3, True)


@pytest.mark.parametrize("playback", ["together", "in_turn"])
def test_clips_that_stop_just_short_of_their_end_count_as_watched(page, pair_of, show, playback):
    # WebKit does this to some silent videos, so here it is made to happen to all.
    page.add_init_script(
        """const { get } = Object.getOwnPropertyDescriptor(HTMLMediaElement.prototype, "duration");
        Object.defineProperties(HTMLVideoElement.prototype, {
            duration: { get() { return get.call(this) + 0.0009; } },
            ended: { value: false },
        });
        addEventListener("ended", event => event.stopPropagation(), true);"""
    )
    show(page, pair_of({"seconds": 0.6}, {"seconds": 1}, playback=playback))

    steps.watch(page)

    expect(page.get_by_role("status")).to_have_text("Now give your answer.")


def test_no_answer_opens_while_one_of_the_clips_fails(page, pair_of, show):
    second = re.compile(r"/1\.mp4$")
    page.route(second, lambda route: route.abort())
    show(page, pair_of({"seconds": 0.6}, {"seconds": 0.8}))
    expect(page.get_by_role("status")).to_contain_text("would not play")
    expect(page.get_by_role("radio").first).to_be_disabled()
    page.unroute(second)
    page.get_by_role("button", name="Retry the videos").click()
    expect(page.get_by_role("status")).to_have_text("Now give your answer.", timeout=60_000)


def test_sizes_on_a_desktop_and_a_phone(browser, page, pair_of, show):
    videos = {"seconds": 0.2, "size": (256, 256)}, {"seconds": 0.2, "size": (560, 320)}
    own, common = pair_of(*videos, display_size="own"), pair_of(*videos)

    def sizes(page, study):
        boxes = show(page, study).eval_on_selector_all("video", BOXES)
        assert page.evaluate("document.documentElement.scrollWidth") == page.viewport_size["width"]
        assert max(box["bottom"] for box in boxes) - boxes[0]["top"] < page.viewport_size["height"]
        return sorted((box["width"], box["height"]) for box in boxes)

    assert sizes(page, own) == [(256, 256), (560, 320)]
    with browser.new_context(**PHONE) as phone:
        (small, _), (large, _) = sizes(phone.new_page(), own)
        assert small / 256 == pytest.approx(large / 560, abs=0.01)
        for each in (page, phone.new_page()):
            (width, height), (wide, same) = sizes(each, common)
            assert (width, same, wide) == (height, height, pytest.approx(1.75 * height, abs=1))


def test_stills_are_ranked_on_a_phone_beside_their_prompt_and_reference(browser, make_study, show):
    material = {"stills": True, "with_prompts": True, "with_references": True}
    study = make_study("ranking", methods="abc", items=["beach"], allow_comments=True, **material)
    with browser.new_context(**PHONE) as phone:
        page = show(phone.new_page(), study)
        expect(page.get_by_role("group", name="Prompt")).to_contain_text("Make the beach")
        steps.watch(page)
        assert page.eval_on_selector_all("img", "all => all.map(each => each.naturalWidth)") == [160] * 3
        assert_accessible(page)
        rows = [page.get_by_role("radiogroup", name=f"Image {number}") for number in (1, 2, 3)]
        for row, rank in zip(rows, "113", strict=True):
            row.get_by_role("radio", name=rank).tap()
        page.get_by_role("button", name="Continue").tap()
        assert "different place" in page.locator(":checked").first.evaluate("each => each.validationMessage")
        rows[0].get_by_role("radio", name="2").tap()
        page.get_by_label("any comment").fill("Close call")
        steps.press(page, "Continue")
    trial = Trial.objects.get()
    first, second, _ = trial.stimuli
    assert [vote.winner for vote in Comparison.objects.all()] == [second, first, second]
    assert (trial.comment, trial.display["screen_width"]) == ("Close call", 360)


def test_a_slider_has_no_value_until_it_is_set_and_keeps_it_offline(page, make_study, show):
    criteria = [{"name": name, "question": f"{name}?", "answer_type": "slider"} for name in ("One", "Two")]
    show(page, make_study(methods=["ours"], items="ab", criteria=criteria, stills=True))
    one, two = (page.get_by_role("slider", name=name) for name in ("One?", "Two?"))
    expect(one).to_have_attribute("aria-valuetext", re.compile("^Not set"))
    steps.watch(page)
    assert_accessible(page)
    # A press on the very middle changes nothing in the browser's own slider.
    one.click()
    page.get_by_role("button", name="Continue").click()
    expect(page.get_by_role("spinbutton").last).to_be_focused()
    two.press("End")
    two.press("ArrowLeft")
    page.route(page.url, lambda route: route.abort() if route.request.method == "POST" else route.continue_())
    page.get_by_role("button", name="Continue").click()
    page.reload()
    expect(two).to_have_attribute("aria-valuetext", "99")
    page.unroute(page.url)
    expect(page.get_by_role("heading", level=1)).to_have_text("Image 2 of 2", timeout=15_000)
    assert list(Rating.objects.values_list("score", flat=True)) == [50, 99]
    expect(page.get_by_role("spinbutton").first).to_have_value("")
    steps.watch(page)


def test_a_phone_is_told_at_once_that_a_larger_screen_is_needed(browser, page, live_server, make_study, show):
    study = make_study(preset="acr")
    with browser.new_context(**PHONE) as phone:
        small = phone.new_page()
        small.goto(study_link(study, live_server.url))
        expect(small.get_by_role("alert")).to_contain_text("at least 1280 by 720")
        expect(small.get_by_role("button")).to_have_text("I do not agree")
        small.goto(show(page, study).url)
        expect(small.get_by_role("alert")).to_contain_text("too small")
        expect(small.locator("video")).to_be_hidden()
    assert Participant.objects.get().screen == {"screen_width": 1280, "screen_height": 720, "pixel_ratio": 1}
