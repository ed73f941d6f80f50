"""Whole sessions, and every way of coming back to one, in a real browser."""

import re
from urllib.parse import urlsplit

import pytest
from django.urls import reverse
from playwright.sync_api import expect

from compute.testing.media import write_video
from studies.models import Participant, Rating, Stimulus, Study, Trial
from studies.services.participation.recruitment import study_link
from tests import participant_steps as steps
from tests.accessibility import assert_accessible
from tests.answers import answer_rows
from tests.portal.conftest import CLIP_SECONDS

PHONE = {"width": 360, "height": 740}


@pytest.fixture
def link(live_server, make_study):
    """A rating study of three videos, with nothing around the trials."""
    return study_link(make_study(methods=["ours"], items="abc", seconds=CLIP_SECONDS), live_server.url)


@pytest.fixture
def on_second_video(page, link):
    page.goto(link)
    steps.go_until(page, "Video 2 of 3")
    return page


def assert_shows(page, heading, step):
    expect(page.get_by_role("heading", level=1)).to_have_text(heading)
    assert steps.step(page) == step
    assert Participant.objects.count() == 1


def test_a_rating_study_from_stories_to_answers_on_a_phone(
    admin_page, browser, live_server, album, make_story, films
):
    for method, clips in (("visual", [0, 1]), ("ideation-graph", [2, 3])):
        make_story(method, clips).video_path.write_bytes(films["loud"].read_bytes())
    admin_page.goto(f"{live_server.url}{reverse('study-new')}?collection={album.pk}")
    link = steps.create_and_launch(admin_page, "rating")

    with browser.new_context(viewport=PHONE, has_touch=True, is_mobile=True) as phone:
        hosts, seen = set(), {}
        phone.on("request", lambda request: hosts.add(urlsplit(request.url.removeprefix("blob:")).netloc))
        page = phone.new_page()
        page.goto(link)
        while "ending" not in seen:
            if (screen := steps.screen(page)) not in seen:
                assert_accessible(page)
            seen[screen] = page.evaluate("document.documentElement.scrollWidth")
            if screen != "ending":
                steps.complete_screen(page, choice=3)
        study = Study.objects.get()
        expect(page.locator(".completion-code")).to_have_text(study.completion_code)

    assert list(seen) == [
        "consent",
        "instructions",
        "sound",
        "trial",
        "feedback",
        "comprehension",
        "background",
        "ending",
    ]
    assert set(seen.values()) == {PHONE["width"]}
    assert hosts == {urlsplit(live_server.url).netloc}
    rows = answer_rows(study, include_excluded=False)
    assert sorted((row["method"], row["criterion"], row["score"]) for row in rows) == [
        (method, criterion, 4)
        for method in ("ideation-graph", "visual")
        for criterion in ("coherence", "development", "expressiveness")
    ]
    expect(admin_page.get_by_role("heading", name="2 of 30 answers")).to_be_visible(timeout=15_000)


def test_a_pairwise_study_of_uploads(admin_page, browser, live_server, tmp_path):
    admin_page.goto(live_server.url + reverse("study-new"))
    admin_page.get_by_role("radio", name="Pairwise:").check()
    admin_page.get_by_role("button", name="Create study").click()
    admin_page.get_by_role("link", name="Design").click()
    admin_page.get_by_label("Videos play").select_option("in_turn")
    admin_page.get_by_role("button", name="Save").click()
    admin_page.get_by_role("link", name="Videos", exact=True).click()
    for method, name, codec in (("ours", "beach.mkv", "mpeg4"), ("baseline", "beach.mov", "libx264")):
        admin_page.get_by_label("Videos", exact=True).set_input_files(
            write_video(tmp_path / name, seconds=CLIP_SECONDS, codec=codec)
        )
        admin_page.get_by_label("Method", exact=True).fill(method)
        admin_page.get_by_role("button", name="Upload").click()
        expect(admin_page.get_by_role("rowheader", name=method, exact=True)).to_be_visible()
    admin_page.get_by_role("link", name="Overview").click()
    link = steps.launch(admin_page)

    with browser.new_context() as context:
        page = context.new_page()
        page.goto(link)
        steps.go_until(page, "Pair 1 of 1")
        assert_accessible(page)
        second, vote = (
            page.get_by_role("button", name="Play video 2"),
            page.get_by_role("radio", name="Video 2"),
        )
        expect(second).to_be_disabled()
        page.get_by_role("button", name="Play video 1").click()
        expect(second).to_be_enabled()
        expect(vote).to_be_disabled()
        assert page.locator("video").nth(1).evaluate("video => video.paused && video.currentTime === 0")
        second.click()
        steps.choose(page, 1)
        steps.press(page, "Continue")
        steps.go_until(page, "Thank you")

    (row,) = answer_rows(Study.objects.get(), include_excluded=False)
    assert (row["item"], {row["a"], row["b"]}, row["winner"]) == ("beach", {"ours", "baseline"}, row["b"])


def test_the_prolific_round_trip(page, live_server, make_study):
    study = make_study(methods=["ours"], items=["beach"], recruitment="prolific", completion_code="C0DE")
    link = study_link(study, live_server.url)
    for name, value in (("PROLIFIC_PID", "5f3c"), ("STUDY_ID", "60aa"), ("SESSION_ID", "71bb")):
        link = link.replace("{{%" + name + "%}}", value)

    assert steps.take_part(page, link) == "C0DE"

    way_back = page.get_by_role("link", name="Return to Prolific").get_attribute("href")
    response = page.request.get(live_server.url + way_back, max_redirects=0)
    assert (response.status, response.headers["location"]) == (
        302,
        "https://app.prolific.com/submissions/complete?cc=C0DE",
    )
    page.goto(link)
    expect(page.locator(".completion-code")).to_have_text("C0DE")
    person = Participant.objects.get()
    assert (person.panel_id, person.panel_details) == ("5f3c", {"STUDY_ID": "60aa", "SESSION_ID": "71bb"})


def test_reload_back_and_tomorrow_resume_at_the_same_trial(on_second_video, link, a_day_passes):
    page, step = on_second_video, steps.step(on_second_video)
    page.reload()
    assert_shows(page, "Video 2 of 3", step)
    page.go_back()
    page.go_forward()
    assert_shows(page, "Video 2 of 3", step)
    a_day_passes()
    tomorrow = page.context.new_page()
    page.close()
    tomorrow.goto(link)
    assert_shows(tomorrow, "Video 2 of 3", step)
    steps.go_until(tomorrow, "Thank you")
    assert Rating.objects.count() == 9


def test_a_second_tab_shows_the_same_trial_and_the_first_answer_stands(on_second_video, link):
    first, second = on_second_video, on_second_video.context.new_page()
    second.goto(link)
    assert_shows(second, "Video 2 of 3", steps.step(first))
    steps.complete_screen(second, choice=4)
    steps.complete_screen(first, choice=1)
    assert_shows(first, "Video 3 of 3", steps.step(second))
    assert list(Rating.objects.filter(trial__position=1).values_list("score", flat=True)) == [5, 5, 5]


def test_a_lost_connection_loses_no_answer(on_second_video):
    page = on_second_video
    steps.watch(page)
    steps.choose(page, 2)
    page.context.set_offline(True)
    page.get_by_role("button", name="Continue").click()
    expect(page.get_by_text("We cannot reach the server")).to_be_visible()
    page.context.set_offline(False)
    expect(page.get_by_role("heading", level=1)).to_have_text("Video 3 of 3", timeout=15_000)
    assert list(Rating.objects.filter(trial__position=1).values_list("score", flat=True)) == [3, 3, 3]


def test_an_answer_whose_reply_was_lost_is_stored_once(on_second_video):
    def lose_the_reply(route):
        route.fetch(max_redirects=0)
        route.abort()

    page = on_second_video
    page.route(page.url, lose_the_reply, times=1)
    steps.complete_screen(page)
    expect(page.get_by_role("heading", level=1)).to_have_text("Video 3 of 3")
    assert Rating.objects.count() == 6


def test_blocked_cookies_and_storage_change_nothing(browser, chromium, link, tmp_path):
    profile = tmp_path / "Default"
    profile.mkdir()
    (profile / "Preferences").write_text('{"profile": {"default_content_setting_values": {"cookies": 2}}}')
    with browser.browser_type.launch_persistent_context(tmp_path, executable_path=chromium) as context:
        page = context.new_page()
        page.goto(link)
        steps.go_until(page, "Video 2 of 3")
        step = steps.step(page)
        page.go_back()
        page.go_forward()
        page.reload()
        assert_shows(page, "Video 2 of 3", step)
        steps.go_until(page, "Thank you")
        assert context.cookies() == []
    assert Rating.objects.count() == 9


def test_the_player_waits_for_a_tap_preloads_and_keeps_evidence(page, link):
    def hide(hidden):
        page.evaluate(
            """hidden => {
                Object.defineProperty(document, "hidden", { value: hidden, configurable: true });
                document.dispatchEvent(new Event("visibilitychange"));
            }""",
            hidden,
        )

    page.goto(link)
    steps.go_until(page, "Video 1 of 3")
    video = page.locator("video")
    expect(page.get_by_role("button", name="Continue")).to_be_disabled()
    hide(True)
    page.wait_for_timeout(300)
    hide(False)
    assert video.evaluate("video => video.paused && !video.controls && video.currentTime === 0")
    page.get_by_role("button", name="Play the video").click()
    video.evaluate("video => new Promise(done => video.addEventListener('timeupdate', done))")
    video.dispatch_event("waiting")
    expect(page.get_by_role("button", name="Replay")).to_be_visible()
    steps.complete_screen(page)

    assert video.get_attribute("src").startswith("blob:")
    trial = Trial.objects.get(position=0)
    assert (trial.replays, trial.stalls) == (1, 1)
    assert trial.watch_seconds == pytest.approx(2 * CLIP_SECONDS, abs=0.1)
    assert trial.hidden_seconds >= 0.3


def test_jumping_to_the_end_does_not_open_the_questions(page, link):
    for stimulus in Stimulus.objects.all():
        write_video(stimulus.own_path, seconds=4)
    page.goto(link)
    steps.go_until(page, "Video 1 of 3")
    page.locator("video").evaluate(
        """async video => {
            const event = name => new Promise(done => video.addEventListener(name, done));
            video.muted = true;
            if (!video.readyState) await event("loadedmetadata");
            video.currentTime = 3;
            await event("seeked");
            await video.play();
            if (!video.ended) await event("ended");
        }"""
    )
    expect(page.get_by_role("button", name="Continue")).to_be_disabled()


def test_a_video_that_will_not_play_is_reported_and_skipped(page, link):
    page.route(
        re.compile(r"\.mp4$"), lambda route: route.fulfill(body=b"not a video", content_type="video/mp4")
    )
    page.goto(link)
    steps.go_until(page, "Video 1 of 3")
    expect(page.get_by_role("status")).to_contain_text("would not play")
    page.get_by_label("What went wrong?").fill("Only black")
    steps.press(page, "Report and skip")
    expect(page.get_by_role("heading", level=1)).to_have_text("Video 2 of 3")
    assert list(Trial.objects.filter(state="skipped").values_list("problem", flat=True)) == ["Only black"]
    assert not Rating.objects.exists()


def test_the_keyboard_is_enough(page, live_server, make_study):
    def keys(*names):
        for name in names:
            page.keyboard.press(name)

    page.goto(study_link(make_study(methods=["ours"], items=["beach"]), live_server.url))
    for heading in ("What you will do", "Video 1 of 1"):
        keys("Tab", "Enter")
        expect(page.get_by_role("heading", level=1)).to_have_text(heading)
    keys("Tab", "Space")
    expect(page.get_by_role("button", name="Continue")).to_be_enabled()
    keys("Tab", "Space", "Tab", "ArrowRight", "Tab", "ArrowRight", "ArrowRight", "Enter")
    expect(page.get_by_role("heading", level=1)).to_have_text("Thank you")
    assert list(Rating.objects.values_list("score", flat=True)) == [1, 2, 3]


def test_a_preview_stores_nothing(admin_page, live_server, make_study):
    study = make_study(methods=["ours"], items=["beach"], bare=False, draft=True)
    admin_page.goto(live_server.url + study.get_absolute_url())
    admin_page.get_by_role("link", name="Preview").click()
    steps.go_until(admin_page, "Thank you")
    assert not Participant.objects.exists()


def test_researchers_pages_are_accessible_and_fit_a_phone(
    admin_page, live_server, make_study, make_story, arrive
):
    make_story("visual", [0, 1])
    draft, live = (
        make_study(draft=True, bare=False),
        make_study("pairwise", bare=False, recruitment="prolific"),
    )
    arrive(live, "?PROLIFIC_PID=5f3c").reach_trials().proceed(attention=0).finish()
    paths = [
        *(reverse(name) for name in ("studies", "study-new")),
        *(reverse(name, args=[draft.pk]) for name in ("study", "study-videos", "study-design")),
        reverse("study-language", args=[draft.pk]),
        *(reverse(name, args=[live.pk]) for name in ("study", "study-recruitment", "study-participants")),
        reverse("study-video", args=[draft.pk, draft.stimuli.first().pk]),
        live.participants.get().get_absolute_url(),
    ]
    admin_page.set_viewport_size(PHONE)
    for path in paths:
        assert admin_page.goto(live_server.url + path).ok
        assert admin_page.evaluate("document.documentElement.scrollWidth") == PHONE["width"], path
        assert_accessible(admin_page)
