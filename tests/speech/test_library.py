import itertools
import json
import shutil
import sys
from io import StringIO

import numpy as np
import pytest
from django.core.management import call_command

from compute.errors import UserError
from compute.progress import silent
from compute.signals.transcript import TRANSCRIPT
from compute.speech.transcript import Word
from compute.testing.media import write_video
from compute.testing.speech import joined, recording, write_talk
from storyapp.models import Clip, Collection, Flag, Job, SignalValue, Story
from storyapp.services.editing.transcripts import start_missing_transcripts
from storyapp.services.library.ingest import add_files, ingest
from storyapp.services.library.search import ranked_by_query
from storyapp.services.library.spoken import transcribe_library, untranscribed_clips, with_spoken_matches
from storyapp.services.signals.clip_fields import is_due
from storyapp.services.signals.phrases import phrase_embeddings
from storyapp.services.stories.ideation_jobs import footage_to_stories
from storyapp.services.stories.requests import IdeationRequest
from storyapp.testing.rows import SIGLIP_WIDTH, add_clip, add_many_clips
from tests.studio.talk import give_speech

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture
def collection():
    return Collection.objects.create(name="Talks")


def test_footage_without_speech_loads_no_speech_model(collection, tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "compute.models.speech.transcriber", None)
    paths = [write_video(tmp_path / f"{n}.mp4", seed=n, sound=bool(n)) for n in range(2)]

    clips = add_files(collection, paths, silent).clips
    transcribe_library(silent, collection.pk)

    assert [clip.voiced for clip in clips] == [[], []]


def test_search_the_editor_and_the_signals_agree_on_which_clips_lack_a_transcript(collection, monkeypatch):
    monkeypatch.setattr("storyapp.jobs.queue.async_task", lambda *args, **options: None)
    for case in itertools.product(("a.mp4", "a.jpg"), (None, [], [[0, 1]]), (None, [])):
        add_clip(collection, f"/{case[1:]}{case[0]}", voiced=case[1], transcript=case[2])
    collection.sources.filter(path__endswith=".jpg").update(is_photo=True)
    clips = list(collection.clips.all())

    lacking = [clip for clip in clips if clip.lacks_transcript]

    assert [(clip.is_photo, clip.voiced) for clip in lacking] == [(False, None), (False, [[0, 1]])]
    assert list(untranscribed_clips(collection)) == lacking
    assert [clip for clip in clips if is_due(clip, TRANSCRIPT, clip.transcript is not None)] == lacking
    jobs = start_missing_transcripts([clip.pk for clip in clips])
    assert [job.arguments["clip_id"] for job in jobs] == [clip.pk for clip in lacking]


@pytest.mark.parametrize(
    ("query", "is_found"),
    [("say banana", True), ("ripe bananas", True), ("my mountain cabin", False), ("my dog", False)],
)
def test_a_clip_is_quoted_only_where_its_words_raise_its_rank(collection, monkeypatch, query, is_found):
    add_many_clips(collection, 15)
    target = np.ones((1, SIGLIP_WIDTH))
    monkeypatch.setattr("storyapp.services.library.search.phrase_embeddings", lambda *_: target)
    by_picture = ranked_by_query(collection.clips.all(), query, silent)
    speaker = give_speech(
        Clip.objects.get(pk=by_picture[7]), [Word(0.1, 0.4, " My"), Word(0.4, 0.8, " banana.")]
    )

    ranked = ranked_by_query(collection.clips.all(), query, silent)

    assert ranked.index(speaker.pk) == (0 if is_found else 7)
    [said] = [clip.said for clip in with_spoken_matches([speaker], query)]
    assert (said and said.second) == (0.4 if is_found else None)


@pytest.mark.model
def test_one_short_talking_video_gets_a_story_with_all_its_words(
    collection, tmp_path, test_data, monkeypatch
):
    monkeypatch.setattr("storyapp.services.stories.ideation_jobs.render_run", lambda *args, **options: None)
    sound = joined([recording(test_data / f"speech/audio/LJ001-000{n}.flac") for n in (2, 8)])

    footage_to_stories(silent, collection.pk, [str(write_talk(tmp_path / "Printing.mp4", sound))])

    clip, story = Clip.objects.get(), Story.objects.get()
    heard = [word for part in story.edit.clips for word in clip.speech.words_in(part.start, part.end)]
    assert (story.title, heard) == ("Printing", clip.speech.words)
    assert "modern" in clip.spoken
    with pytest.raises(UserError, match="at least 3 usable clips, and this collection has 1"):
        IdeationRequest("visual").clips(collection)


@pytest.mark.model
def test_takes_of_one_speaker_are_no_duplicates_but_a_copy_is(collection, tmp_path, test_data):
    first, second = (joined([recording(test_data / f"speech/audio/LJ001-000{n}.flac")]) for n in (4, 6))
    write_talk(tmp_path / "a.mp4", first), write_talk(tmp_path / "b.mp4", second)
    write_talk(tmp_path / "c.mp4", first * 0.7, options={"crf": "30"})

    clips = ingest(collection, [tmp_path], silent).clips

    assert [Flag.DUPLICATE in clip.flags for clip in clips] == [False, False, True]


@pytest.mark.model
def test_search_finds_spoken_words_and_their_second(collection, tmp_path, test_data, admin_client):
    shutil.copy(test_data / "speech/pauses.mp4", tmp_path)
    write_video(tmp_path / "other.mp4")
    ingest(collection, [tmp_path], silent)
    phrase_embeddings(["commercial uses"], silent)
    # As an earlier release left them.
    SignalValue.objects.filter(name="voice").delete()
    Clip.objects.update(voiced=None)

    call_command(
        "clips", "--collection=Talks", "--search=Commercial uses", "--json", stdout=(out := StringIO())
    )

    found, *others = json.loads(out.getvalue())["clips"]
    assert 8.5 < found["said"]["second"] < 10
    assert "commercial uses" in found["said"]["text"]
    assert {clip["said"] for clip in others} == {None}
    page = admin_client.get(collection.get_absolute_url(), {"search": "commercial uses"}).text
    assert f'/{found["id"]}/#t={found["said"]["second"]:.2f}"' in page


@pytest.mark.model
def test_a_search_queues_the_missing_transcripts_once(
    collection, tmp_path, test_data, admin_client, monkeypatch
):
    add_files(
        collection,
        [write_talk(tmp_path / "a.mp4", recording(test_data / "speech/audio/LJ001-0002.flac"))],
        silent,
    )
    phrase_embeddings(["modern"], silent)
    monkeypatch.setattr("storyapp.jobs.queue.async_task", lambda *args, **options: None)

    pages = [admin_client.get(collection.get_absolute_url(), {"search": "modern"}).text for _ in range(2)]

    assert all("has not been transcribed yet" in page for page in pages)
    assert [job.label for job in Job.objects.all()] == ["Transcribing speech"]
