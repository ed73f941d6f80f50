import pytest
from django.core.management import call_command
from django.urls import reverse

from compute.edit import Part
from compute.progress import silent
from compute.signals.transcript import TRANSCRIPT
from compute.speech.transcript import text_of
from storyapp.models import Clip, Collection, Job, Story
from storyapp.services.editing.render import render_story
from storyapp.services.editing.words import corrections
from storyapp.services.library.ingest import add_files
from storyapp.services.signals.store import forget_values
from storyapp.testing.rows import add_story
from studies.services.design.drafts import create_study
from studies.services.design.lifecycle import launch
from tests.studio.talk import SENTENCES, VOICED, give_speech, spoken_words


@pytest.fixture
def red(clips):
    return give_speech(clips["red"])


@pytest.fixture
def correct(admin_client, red, django_capture_on_commit_callbacks):
    def post(start, end, text):
        body = {"start": start, "end": end, "text": text}
        with django_capture_on_commit_callbacks(execute=True):
            return admin_client.post(reverse("api-clip-transcript", args=[red.pk]), body, "application/json")

    return post


@pytest.fixture
def untranscribed(red):
    forget_values(TRANSCRIPT, [red])
    Clip.objects.filter(pk=red.pk).update(transcript=None)
    return red


def test_a_correction_is_searched_and_survives_a_model_that_times_words_differently(correct, red):
    reply = correct(1.35, 1.55, "never\n<b>once</b>").json()

    assert [each["text"] for each in reply["sentences"]] == [
        "We set off.",
        "It never <b>once</b> rained.",
        SENTENCES[2],
    ]
    assert " it never " in Clip.objects.get(pk=red.pk).spoken
    words = spoken_words()
    words[3:6] = [
        words[3]._replace(end=1.15),
        words[4]._replace(start=1.15, end=1.3),
        words[5]._replace(start=1.3),
    ]
    words[0] = words[0]._replace(text=" They")
    give_speech(red, words)
    assert (
        text_of(Clip.objects.get(pk=red.pk).speech.words)
        == "They set off. It never <b>once</b> rained. We came home."
    )


def test_corrections_are_bounded_and_can_be_undone(correct, red, admin_client, monkeypatch):
    monkeypatch.setattr(corrections, "MOST_CORRECTIONS", 2)
    for text in ("One.", "Two.", ""):
        correct(*VOICED[0], text)
    correct(*VOICED[1], "Three.")

    assert "as many corrections" in correct(*VOICED[2], "Four.").json()["detail"]
    assert "must cover" in correct(5, 6, "Late.").json()["detail"]
    assert correct(*VOICED[1], "x" * 1001).status_code == 400
    assert text_of(Clip.objects.get(pk=red.pk).speech.words) == "Three. We came home."
    reply = admin_client.delete(reverse("api-clip-transcript", args=[red.pk])).json()
    assert [each["text"] for each in reply["sentences"]] == SENTENCES


@pytest.mark.slow
def test_only_a_film_that_shows_the_old_words_is_dropped(correct, ask, story, red, admin_client):
    ask("edit", base=1, clips=[{"id": red.pk}])
    render_story(silent, story.pk)
    ask("edit", base=2, finish={"captions": True})
    render_story(silent, story.pk)
    plain, captioned = (story.versions.get(number=number).video_path for number in (2, 3))

    correct(*VOICED[2], "Not in the film.")
    assert Story.objects.get().video_path == captioned
    correct(*VOICED[0], "We sat down.")

    assert admin_client.get(reverse("api-story-video", args=[story.pk])).status_code == 404
    assert not captioned.exists()
    assert story.versions.get(number=2).video_path == plain
    assert ask("edit", base=3, title="Another").json()["video"] is None


def test_a_new_models_other_words_drop_only_the_captioned_film(
    ask, story, red, django_capture_on_commit_callbacks
):
    ask("edit", base=1, finish={"captions": True})
    films = [story.run.collection.films_folder / name for name in ("plain.mp4", "captioned.mp4")]
    for number, path in enumerate(films, 1):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.touch()
        story.versions.filter(number=number).update(video_name=path.name)
    first, *others = spoken_words()

    with django_capture_on_commit_callbacks(execute=True):
        give_speech(red, [first._replace(start=0.12), *others])
    assert Story.objects.get().video_path == films[1]
    with django_capture_on_commit_callbacks(execute=True):
        give_speech(red, [first._replace(text=" They"), *others])

    assert [version.video_name for version in story.versions.all()] == ["", "plain.mp4"]
    assert [path.exists() for path in films] == [True, False]


@pytest.mark.slow
def test_a_launched_study_keeps_its_film(correct, ask, story, red):
    ask("edit", base=1, finish={"captions": True})
    render_story(silent, story.pk)
    film = Story.objects.get().video_path.read_bytes()
    study = create_study("rating", name="Trial", stories=list(Story.objects.all()), style="saved")
    launch(study)

    correct(*VOICED[0], "We sat down.")

    assert Story.objects.get().video_path is None
    assert study.stimuli.get().path.read_bytes() == film


def test_opening_or_adding_a_clip_queues_its_transcript_once(untranscribed, make_story, admin_client):
    story = make_story("green", "blue", "yellow")
    body = {"base": 1, "clips": [{"id": untranscribed.pk}]}

    admin_client.post(reverse("api-story-edit", args=[story.pk]), body, "application/json")

    job = Job.objects.get()
    assert "no transcript yet" in admin_client.get(untranscribed.get_absolute_url()).text
    reply = admin_client.get(reverse("api-clip-transcript", args=[untranscribed.pk])).json()
    assert (reply["state"], reply["job"]["id"]) == ("pending", job.pk)
    Job.objects.update(state="failed", error="No model.")
    assert "No model." in admin_client.get(untranscribed.get_absolute_url()).text
    assert Job.objects.count() == 1


def test_captions_are_refused_sooner_than_lack_a_clips_words(untranscribed, story, admin_client, monkeypatch):
    monkeypatch.setattr("storyapp.views.stories.studio.TRANSCRIPT_WAIT_SECONDS", 0)
    address = reverse("api-story-vtt", args=[story.pk])

    waiting = admin_client.get(address)

    assert (waiting.status_code, waiting["Retry-After"]) == (503, "5")
    assert Job.objects.get().arguments == {"clip_id": untranscribed.pk}
    story.run.collection.sources.update(state="missing")
    assert "Find its original" in admin_client.get(address).json()["detail"]


@pytest.mark.model
def test_the_export_command_transcribes_what_is_missing(db, test_data, tmp_path):
    collection = Collection.objects.create(name="Talks")
    clips = add_files(collection, [test_data / "speech" / "book-pitch.mp4"], silent).clips
    first = min(clips, key=lambda clip: clip.start)
    story = add_story(collection.runs.create(method="visual"), [Part(first.pk, first.start, first.end)])
    assert first.transcript is None

    call_command("export", story.pk, "--out", tmp_path / "out", "--only", "srt")

    assert "book" in next((tmp_path / "out").iterdir()).read_text().lower()
