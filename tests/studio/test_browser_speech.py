"""Real talking clips become a film, with the real speech model and method."""

import re
from difflib import SequenceMatcher
from itertools import pairwise

import pytest
from playwright.sync_api import expect

from compute.audio.voice import file_speech
from compute.models.speech.transcriber import transcribe
from compute.progress import silent
from compute.signals.signal import DEFAULT_SPEECH_MODEL
from compute.speech.matching import terms
from compute.speech.passages import passages
from compute.speech.transcript import Recording, text_of
from storyapp.models import Job, Story
from storyapp.services.editing.edits import shown_clips
from storyapp.services.editing.segments import segments_of
from storyapp.services.library.ingest import ingest
from storyapp.services.llm.assistants import assistant_for
from storyapp.services.stories.ideation import propose_stories
from storyapp.services.stories.requests import IdeationRequest
from tests.forms import submit
from tests.mishaps import TIMEOUT_MS
from tests.studio.steps import button, cards, expect_state

pytestmark = [pytest.mark.django_db(transaction=True), pytest.mark.model]

LONG_TIMEOUT_MS = 10 * TIMEOUT_MS
CUE = re.compile(r"00:(\d\d):(\d\d),(\d+) --> 00:(\d\d):(\d\d),(\d+)\n(.+?)\n\n", re.DOTALL)


def test_talking_clips_become_a_film_of_whole_sentences_with_their_captions(
    admin_page, live_server, test_data, monkeypatch
):
    # Only the upload is taken from the page: jobs run inside its request here, and would time it out.
    uploaded = []

    def note_upload(collection, paths, **_):
        uploaded.extend([collection, paths])
        return Job.objects.create(label="Adding footage", collection=collection, state="done")

    monkeypatch.setattr("storyapp.api.library.footage.start_ingest", note_upload)
    page = admin_page
    page.set_default_timeout(LONG_TIMEOUT_MS)
    page.goto(live_server.url)
    page.get_by_label("Name of a new collection").fill("Talks")
    submit(page, "Create collection")
    with page.expect_response("**/ingest/"):
        names = ("book-pitch", "monologue", "pauses")
        page.get_by_label("Choose files").set_input_files([test_data / "speech" / f"{n}.mp4" for n in names])
    collection, paths = uploaded
    ingest(collection, paths, silent)
    request = IdeationRequest(count=1, seconds=25, style="plain")
    propose_stories(collection, request, assistant_for(collection, silent), silent)
    page.get_by_role("link", name="Stories", exact=True).click()
    page.get_by_role("link", name="Edit").first.click()

    story = Story.objects.get(pk=page.url.split("/")[-3])
    lengths = [part.seconds for part in story.edit.clips]
    cards(page).nth(lengths.index(max(lengths))).click()
    words = page.locator("#words:not(.is-outdated)")
    sentence = words.get_by_role("option").filter(has=page.locator("span")).nth(1)
    struck = sentence.inner_text(timeout=TIMEOUT_MS)
    sentence.click()
    button(page, "Strike out").click()
    expect(words.get_by_role("option", name=f"{struck} (left out)")).to_be_visible(timeout=TIMEOUT_MS)
    expect_state(page, "Saved")
    button(page, "Render film").click()
    with page.expect_download() as film:
        page.get_by_role("link", name="Download film").click()
    page.get_by_text("Export").click()
    with page.expect_download() as captions:
        page.get_by_role("link", name="SubRip").click()

    story.refresh_from_db()
    segments = list(segments_of(story.edit.clips, shown_clips([story])))
    said = [word for each in segments for word in each.speech.words_in(each.sound.start, each.sound.end)]
    assert len(said) > 30
    assert said[0].opens
    assert said[-1].closes
    for before, after in pairwise(segments):
        if not after.continues(before):
            assert not before.speech.is_inside(before.sound.end)
            assert not after.speech.is_inside(after.sound.start)
    assert all(before.closes == after.opens for before, after in pairwise(said))
    cues = read_cues(captions.value.path())
    captioned = " ".join(text for *_, text in cues)
    assert terms(captioned) == terms(text_of(said))
    assert struck not in captioned
    # The downloaded film is transcribed afresh, so this does not rest on the clips' transcripts.
    words = words_heard(film.value.path())
    assert SequenceMatcher(None, terms(text_of(words)), terms(captioned), autojunk=False).ratio() > 0.85
    timely = [
        word
        for word in words
        if any(
            start <= word.middle <= end and set(terms(word.text)) <= set(terms(text))
            for start, end, text in cues
        )
    ]
    assert len(timely) > 0.85 * len(words)


def read_cues(path):
    return [
        (60 * int(m) + float(f"{s}.{ms}"), 60 * int(m2) + float(f"{s2}.{ms2}"), " ".join(text.split()))
        for m, s, ms, m2, s2, ms2, text in CUE.findall(path.read_text())
    ]


def words_heard(film):
    recordings = [Recording(film, None, tuple(each)) for each in passages(file_speech(film).voiced)]
    return [word for words, _ in transcribe(recordings, DEFAULT_SPEECH_MODEL) for word in words]
