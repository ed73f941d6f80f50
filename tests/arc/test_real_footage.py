"""The command on real clips and the real picture model."""

import json
from pathlib import Path

import pytest
from django.core.management import call_command

from compute.errors import UserError
from storyapp.models import Collection
from storyapp.services.editing.suggestions import alternatives, refill
from storyapp.services.library.clips import correct_clip

WATER = {"045", "069", "085", "087", "095"}
ANIMALS = {"009", "017", "019", "051", "081", "089"}
OTHERS = {"005", "013", "059"}


def ideate(*arguments):
    return json.loads(call_command("ideate", "--collection=Mixed", "--json", *map(str, arguments)))


def files(story):
    return {Path(clip["source"]).stem[-3:] for clip in story["clips"]}


def ids(story):
    return [clip["id"] for clip in story["clips"]]


@pytest.mark.model
def test_stories_and_steering(db, test_data):
    paths = [test_data / "footage" / "album" / f"clip_{name}.mp4" for name in WATER | ANIMALS | OTHERS]

    stories = ideate(*paths)["stories"]

    water = next(story for story in stories if files(story) <= WATER)
    animals = next(story for story in stories if files(story) <= ANIMALS)
    assert all(files(story) <= WATER or files(story) <= ANIMALS for story in stories)
    assert min(len(water["clips"]), len(animals["clips"])) >= 5
    assert water["title"] == "Downstream"
    roles = [clip["role"] for clip in water["clips"]]
    assert (roles[0], roles.count("peak"), roles[-1]) == ("opening", 1, "close")
    assert all(clip["reason"] and not clip["description"] for story in stories for clip in story["clips"])
    assert ideate()["stories"] == stories

    [short] = ideate("--about=animals", "--seconds=10", "--count=1")["stories"]
    assert files(short) <= ANIMALS
    assert short["seconds"] == pytest.approx(10, abs=0.05)
    assert "s of footage, not the 300 s" in ideate("--seconds=300")["notes"][0]
    with pytest.raises(UserError, match='about "a wedding", and this footage has 0'):
        ideate("--about=a wedding")

    collection = Collection.objects.get()
    first, second, *_ = ids(animals)
    correct_clip(collection.clips.get(pk=first), is_hidden=True)
    steered = ideate("--include", first, "--exclude", second)["stories"]
    assert all(first in ids(story) and second not in ids(story) for story in steered)
    [more, *_] = ideate("--like", water["id"])["stories"]
    assert files(more) <= WATER
    assert len(set(ids(more)) - set(ids(water))) >= 2
    with pytest.raises(UserError, match="no other clips like those"):
        ideate("--like", animals["id"], "--exclude", *ids(animals))

    suggested = [
        *alternatives(collection, ids(water), 3, 2),
        *refill(collection, ids(water)[:2], ids(water)[2:], 5),
    ]
    assert len(suggested) == 7
    assert {Path(clip.source.path).stem[-3:] for clip in suggested} <= WATER
    assert not set(ids(water)[2:]) & {clip.pk for clip in suggested}
