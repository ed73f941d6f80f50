import json
import shutil
import sys
from io import StringIO

import pytest
from django.core.management import call_command

from compute.progress import silent
from compute.testing.media import write_video
from compute.testing.speech import joined, recording, write_talk
from storyapp.models import Clip, Collection, Flag, Job, SignalValue
from storyapp.services.library.ingest import add_files, ingest
from storyapp.services.library.spoken import transcribe_library
from storyapp.services.signals.phrases import phrase_embeddings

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
