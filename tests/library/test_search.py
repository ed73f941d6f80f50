"""With the real image model on real footage."""

import json
import shutil
from dataclasses import asdict

import numpy as np
import pytest
from django.core.management import call_command
from PIL import Image

from compute.errors import UserError
from compute.language.assistant import Tags
from compute.models.hub import fetch_model
from compute.models.phrases import DEFAULT_VISUAL_MODEL
from compute.progress import silent
from compute.signals import sensitive
from compute.signals.description import DESCRIPTION
from compute.signals.picture import PICTURE
from compute.signals.tags import TAGS
from compute.testing.media import read_pictures, write_frames, write_video
from storyapp.models import Collection, SignalValue
from storyapp.services.library.clips import correct_clip, usable_clips
from storyapp.services.library.ingest import add_files, ingest
from storyapp.services.library.search import ranked_by_query
from storyapp.services.signals.assets import as_assets
from storyapp.services.signals.context import signal_context
from storyapp.services.signals.phrases import phrase_embeddings
from storyapp.testing.rows import store_values

pytestmark = pytest.mark.model

SUBJECTS = {"swans": 2, "ice hockey": 14, "waterfall from above": 62, "roses": 70, "black swan": 98}


def pictures(clips):
    return np.stack([asset.embedding for asset in as_assets(clips, [PICTURE], signal_context())])


def run(capsys, *arguments):
    call_command(*arguments, "--json")
    return json.loads(capsys.readouterr().out)


@pytest.fixture
def album(test_data):
    return {
        subject: test_data / f"footage/album/clip_{number:03}.mp4" for subject, number in SUBJECTS.items()
    }


@pytest.mark.django_db(transaction=True)
def test_commands_and_api_search_by_meaning_and_by_corrections(album, capsys, admin_client):
    added = run(capsys, "ingest", *album.values(), "--collection", "Trip")
    assert (added["skipped"], [clip["flags"] for clip in added["clips"] if clip["flags"]]) == ([], [])
    for subject, path in album.items():
        assert run(capsys, "clips", "--collection", "Trip", "--search", subject)["clips"][0]["source"] == str(
            path
        )

    def best(**query):
        url = f"/api/collections/{Collection.objects.get().pk}/clips/"
        return admin_client.get(url, query).json()["results"][0]

    swans, roses = best(search="Swans"), best(search="red flowers")
    assert roses["source"] == str(album["roses"])
    assert best(like=swans["id"])["source"] == str(album["black swan"])
    admin_client.patch(f"/api/clips/{swans['id']}/", {"tags": ["red flowers"]}, "application/json")
    assert best(search="red flowers")["id"] == swans["id"]


@pytest.mark.parametrize("correction", [{"description": "Our walk"}, {"tags": ["ours"]}])
def test_a_correction_does_not_make_the_models_other_words_count_as_a_persons(
    collection, album, local_assistant, correction
):
    swans, roses = ingest(collection, [album["swans"], album["roses"]], silent).clips
    context = signal_context(assistant=local_assistant)
    store_values(DESCRIPTION, {swans: "Roses on a lake."}, context)
    store_values(TAGS, {swans: asdict(Tags(["roses"], [], [], []))}, context)

    correct_clip(swans, **correction)

    assert ranked_by_query(collection.clips.all(), "roses", silent)[0] == roses.pk
    correct_clip(swans, description="Roses, my swan's name")
    assert ranked_by_query(collection.clips.all(), "roses", silent)[0] == swans.pk


def test_lesser_copies_are_flagged_until_overruled_or_the_best_is_gone(collection, album, folder):
    original = shutil.copy(album["swans"], folder / "z.mp4")
    frames = read_pictures(original)
    write_frames(folder / "small and trimmed.mp4", [picture[::2, ::2] for picture in frames[10:]])
    Image.fromarray(frames[20]).save(folder / "still.jpg")

    small, still, best = ingest(collection, [folder], silent).clips
    assert [(clip.flags, clip.duplicate_of) for clip in (small, still)] == [(["duplicate"], best)] * 2

    correct_clip(still, flags=[])
    ingest(collection, [folder], silent)
    assert list(usable_clips(collection)) == [still, best]

    original.unlink()
    ingest(collection, [folder], silent)
    assert list(usable_clips(collection)) == [small, still]


def test_the_sensitive_flag_follows_its_phrases_and_leaves_clips_usable(collection, album, monkeypatch):
    monkeypatch.setattr(sensitive, "SENSITIVE_PHRASES", ["a photo of a waterfall"])
    ingest(collection, [album["roses"], album["waterfall from above"]], silent)
    flagged = {clip.source.path for clip in usable_clips(collection) if clip.is_sensitive}
    assert flagged == {str(album["waterfall from above"])}


def test_embeddings_are_kept_by_content_and_model(collection, folder, monkeypatch, settings, tmp_path):
    write_video(folder / "a.mp4")
    write_video(folder / "b.mp4", colour=(200, 60, 40))
    clips = add_files(collection, [folder], silent).clips
    vectors = pictures(clips)
    assert np.linalg.norm(vectors, axis=1) == pytest.approx(1)

    monkeypatch.setattr("compute.models.visual.embed_pictures", lambda *_: pytest.fail("embedded again"))
    twins = add_files(Collection.objects.create(name="Other"), [folder], silent).clips
    assert np.array_equal(pictures(twins[::-1]), vectors[::-1])

    settings.VISUAL_MODEL = str(tmp_path)
    monkeypatch.setattr("compute.models.visual.embed_pictures", lambda *_: np.eye(2, dtype=np.float32))
    assert pictures(clips).shape == (2, 2)
    assert SignalValue.objects.filter(name="picture").count() == 6


def test_a_checkpoint_of_clips_own_design_works_too(collection, folder, settings, tmp_path):
    from transformers import CLIPConfig, CLIPImageProcessorPil, CLIPModel

    tower = {"hidden_size": 32, "intermediate_size": 32, "num_hidden_layers": 1, "num_attention_heads": 2}
    CLIPModel(CLIPConfig(text_config=tower, vision_config=tower, projection_dim=16)).save_pretrained(tmp_path)
    CLIPImageProcessorPil().save_pretrained(tmp_path)
    for path in fetch_model(DEFAULT_VISUAL_MODEL).glob("tokenizer*.json"):
        shutil.copy(path, tmp_path)
    settings.VISUAL_MODEL = str(tmp_path)
    clips = ingest(collection, [write_video(folder / "a.mp4")], silent).clips
    assert pictures(clips).shape == phrase_embeddings(["boats"], silent).shape == (1, 16)


def test_a_mistyped_name_or_path_is_explained_and_leaves_nothing(collection, folder):
    with pytest.raises(UserError, match=r'no collection named "Tirp"\. The collections are "Trip"'):
        call_command("clips", "--collection", "Tirp")
    with pytest.raises(UserError, match="no videos or photos"):
        call_command("ingest", folder, "--collection", "New")
    assert Collection.objects.count() == 1
