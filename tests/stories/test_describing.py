"""Descriptions are written only when asked for, and a model's size is said before it is downloaded."""

import json
from importlib import import_module

import pytest
from django.apps import apps
from django.core.management import call_command
from django.urls import reverse

from compute.errors import UserError
from compute.language.local.backend import CAPTION_MODEL, WRITER_MODEL
from compute.models.pins import PINS
from compute.progress import silent
from storyapp.jobs.running import run_job
from storyapp.models import Collection, Job
from storyapp.services.stories.ideation_jobs import footage_to_stories


@pytest.fixture
def default_models(settings, offline_hub):
    settings.CAPTION_MODEL = settings.LLM_MODEL = None
    return offline_hub


@pytest.fixture
def undescribed(collection):
    """All but the first clip."""
    collection.clips.exclude(pk=collection.clips.earliest("pk").pk).update(description="")
    return collection


def post(client, name, pk, **body):
    return client.post(reverse(name, args=[pk]), body, content_type="application/json")


@pytest.mark.model
def test_footage_becomes_a_film_without_the_caption_or_language_model(db, footage, settings):
    settings.CAPTION_MODEL = settings.LLM_MODEL = "no/such/model"
    collection = Collection.objects.create(name="Trip")

    footage_to_stories(silent, collection.pk, [str(footage)])
    result = json.loads(call_command("ideate", "--collection=Trip", "--json"))

    assert result["stories"][0]["clips"]
    assert set(collection.clips.values_list("description", flat=True)) == {""}
    assert not any("no/such/model" in run.model_names.values() for run in collection.runs.all())
    assert not Job.objects.exclude(state="done").exists()


@pytest.mark.model
def test_a_clip_and_then_the_library_are_described_and_no_words_are_replaced(undescribed, admin_client):
    undescribed.clips.filter(
        pk__in=list(undescribed.clips.order_by("pk")[3:].values_list("pk", flat=True))
    ).delete()
    kept, one, other = undescribed.clips.order_by("pk")

    def words():
        return list(undescribed.clips.order_by("pk").values_list("description", flat=True))

    run_job(post(admin_client, "api-clip-describe", one.pk, tags=True).json()["id"])
    assert list(map(bool, words())) == [True, True, False]
    assert list(undescribed.clips.exclude(understanding={})) == [one]

    listed = json.loads(call_command("clips", "--collection=Trip", "--describe", "--json"))["clips"]
    assert all(clip["description"] for clip in listed)
    assert words()[0] == kept.description
    assert not undescribed.clips.get(pk=other.pk).tags


def test_pages_give_the_size_until_the_models_are_here(undescribed, admin_client, default_models):
    clip, empty = undescribed.clips.latest("pk"), Collection.objects.create(name="Empty")
    sizes = {
        reverse("library", args=[empty.pk]): "1.2 GB of models",
        reverse("library", args=[undescribed.pk]): "(2.0 GB)",
        reverse("topics", args=[undescribed.pk]): "(2.0 GB)",
        reverse("clip", args=[clip.pk]): "(3.4 GB)",
        reverse("stories", args=[undescribed.pk]): "5.5 GB of models",
        reverse("stories", args=[undescribed.pk]) + "?method=text": "This method downloads 6.4 GB",
        reverse("compare", args=[undescribed.pk]): "Judging alone downloads 904 MB",
        reverse("compose", args=[undescribed.pk]): "dinov2-small (88 MB)",
        reverse("training", args=[undescribed.pk]): "dinov2-small (88 MB)",
        reverse("demo"): "904 MB",
    }
    for address, size in sizes.items():
        assert size in admin_client.get(address).text, address

    for name in PINS:
        default_models.add(name)

    assert not [address for address in sizes if " downloads " in admin_client.get(address).text]


def test_the_api_gives_the_size_before_and_as_the_work_starts(undescribed, admin_client, default_models):
    address = reverse("api-describe", args=[undescribed.pk])
    captions, writer = ({"model": name, "bytes": PINS[name].size} for name in (CAPTION_MODEL, WRITER_MODEL))

    assert admin_client.get(address).json() == {"clips": 7, "downloads": [captions]}
    assert admin_client.get(address, {"tags": "true"}).json() == {"clips": 8, "downloads": [captions, writer]}
    methods = {
        each["key"]: each["downloads"] for each in admin_client.get(reverse("api-ideation-methods")).json()
    }
    assert (writer in methods["visual"], writer in methods["arc"]) == (True, False)
    assert not Job.objects.exists()

    default_models.add(CAPTION_MODEL)
    assert post(admin_client, "api-describe", undescribed.pk).json()["downloads"] == []
    started = post(admin_client, "api-collection-stories", undescribed.pk, options={"narrate": True}).json()
    assert writer in started["downloads"]


def test_a_command_gives_the_whole_size_first(undescribed, default_models, capsys):
    with pytest.raises(UserError, match="could not be downloaded"):
        call_command("clips", "--collection=Trip", "--tag")

    assert capsys.readouterr().err.startswith("This downloads 5.5 GB of models")


def test_an_upgrade_keeps_short_descriptions_and_resumes_no_describing(collection):
    migration = import_module("storyapp.migrations.0023_descriptions_on_demand")
    both, short = collection.clips.all()[:2]
    for clip, name in [(both, "description"), (both, "short-description"), (short, "short-description")]:
        clip.signal_values.create(name=name, recipe="same", value=b'"A boat."')
    job = Job.objects.create(task="describe-library", collection=collection)
    job.subtasks.create(task="compute-signal")

    migration.merge_short_descriptions(apps, None)
    migration.stop_describing_unasked(apps, None)

    for clip in (both, short):
        assert [each.name for each in clip.signal_values.filter(recipe="same")] == ["description"]
    assert [each.task for each in Job.objects.all()] == ["transcribe-library"]
