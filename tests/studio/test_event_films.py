"""Editing the film of one event, and asking for another cut of it."""

from itertools import groupby

import pytest
from django.urls import reverse

from compute.arc.trims import LONGEST_HOLD
from compute.progress import silent
from storyapp.models import Clip, Collection, Story
from storyapp.services.editing.render import render_stories
from storyapp.services.editing.swaps import alternatives_to, refill_story
from storyapp.services.editing.versions import add_version, save_edit
from storyapp.services.library.event_marks import split_event
from storyapp.services.library.timeline import CollectionTimeline
from storyapp.services.llm.assistants import assistant_for
from storyapp.services.stories.another_cut import another_cut_request
from storyapp.services.stories.ideation import propose_stories
from storyapp.services.stories.requests import IdeationRequest
from tests.event_rows import add_day


@pytest.fixture
def collection(db, monkeypatch):
    """Its clips have no files."""
    monkeypatch.setattr("storyapp.services.stories.ideation.verify_originals", lambda *_: None)
    monkeypatch.setattr("storyapp.services.stories.ideation.update_times_and_places", lambda *_: None)
    monkeypatch.setattr("storyapp.services.stories.requests.check_originals", lambda *_: None)
    return Collection.objects.create(name="Photos")


@pytest.fixture
def trip(collection):
    """Its three days, with another event before and after."""
    _, *days, _ = (add_day(collection, day, 20) for day in (0, 30, 31, 32, 60))
    return days


@pytest.fixture
def film(collection, trip):
    return stories(collection, IdeationRequest())[0]


def stories(collection, request):
    return list(propose_stories(collection, request, assistant_for(collection, silent), silent).stories.all())


def is_true_to(trip, parts):
    ids = [part.id for part in parts]
    return ids == sorted(set(ids)) and all(part.id in trip[int(part.chapter[-1]) - 1] for part in parts)


def edited(story, clip_ids):
    return save_edit(story, story.current.number, {"clips": [{"id": pk} for pk in clip_ids]})


def test_the_timeline_shows_the_films_title_and_chapters(collection, trip):
    Clip.objects.filter(pk__in=trip[0]).update(is_hidden=True)
    [film] = stories(collection, IdeationRequest(event=trip[0][0], count=1))
    event = CollectionTimeline(collection).event_of(trip[0][0])

    assert (event.title, event.stories) == (film.title, [film])
    assert [each.name for each in event.chapters] == [
        *dict.fromkeys(part.chapter for part in film.edit.clips)
    ]


@pytest.mark.slow
def test_every_alternative_keeps_the_order_and_the_chapter(film, trip):
    ids, offered = film.edit.clip_ids, 0
    for at in range(len(ids)):
        for clip in alternatives_to(film, at)[:2]:
            offered += 1
            film = edited(film, [*ids[:at], clip.pk, *ids[at + 1 :]])
            assert is_true_to(trip, film.edit.clips)
            film = edited(film, ids)
    assert offered >= len(ids)


@pytest.mark.slow
def test_asking_again_keeps_the_order_and_holds_no_photo_long(film, trip):
    parts = [
        {"id": pk, "start": 0, "end": 20, "is_pinned": at == 4} for at, pk in enumerate(film.edit.clip_ids)
    ]
    film = save_edit(film, 1, {"clips": parts})
    for _ in range(3):
        before, film = film.edit, refill_story(film, film.current.number)
        fresh = [part for part in film.edit.clips if part.id not in before.clip_ids]
        assert fresh
        assert max(part.seconds for part in fresh) <= LONGEST_HOLD
        assert is_true_to(trip, film.edit.clips)
        assert film.edit.clips[4] == before.clips[4]


@pytest.mark.slow
def test_an_added_or_moved_clip_takes_a_neighbours_chapter(collection, film):
    ids, stray = film.edit.clip_ids, collection.clips.first().pk
    chapters = [part.chapter for part in film.edit.clips]
    second = chapters.index("Day 2")
    exchanged = [*ids[:second], ids[second + 1], ids[second], *ids[second + 2 :]]
    film = edited(film, exchanged)
    assert [part.chapter for part in film.edit.clips] == chapters

    for order in ([stray, *ids], [*ids[1:], ids[0]], [ids[-1], *ids[:-1], stray]):
        film = edited(edited(film, ids), order)
        assert [name for name, _ in groupby(part.chapter for part in film.edit.clips)] == [
            "Day 1",
            "Day 2",
            "Day 3",
        ]


def test_a_film_whose_event_was_split_still_swaps_within_it(film, trip):
    split_event(Clip.objects.get(pk=trip[1][0]))
    assert is_true_to(trip, refill_story(film, 1).edit.clips)


@pytest.mark.slow
def test_another_cut_is_of_the_same_event_with_a_new_seed(collection, film, trip):
    [second] = stories(collection, another_cut_request(film))
    [third] = stories(collection, another_cut_request(film))

    assert (second.run.seed, third.run.seed) == (1, 2)
    assert len({tuple(each.edit.clip_ids) for each in (film, second, third)}) == 3
    assert is_true_to(trip, third.edit.clips)


def test_another_cut_of_an_overview_repeats_the_request(collection, trip):
    found = stories(collection, IdeationRequest(seed=1, seconds=30, options={"max_clips": 9}))
    overview = next(story for story in found if story.edit.clip_ids[-1] - story.edit.clip_ids[0] > 60)

    request = another_cut_request(overview)

    assert (request.event, request.seed, request.seconds, request.brief.max_clips) == (None, 2, 30, 9)


def test_the_page_and_the_api_queue_the_same_job(admin_client, collection, film, trip):
    page = admin_client.post(reverse("story-another-cut", args=[film.pk]))
    answer = admin_client.post(reverse("api-story-another-cut", args=[film.pk]))

    job = collection.jobs.get()
    assert (page.url, answer.json()["id"]) == (reverse("stories", args=[collection.pk]), job.pk)
    assert (job.arguments["event"], job.arguments["seed"]) == (trip[0][0], 1)


def test_the_gallery_leaves_the_number_of_clips_to_arc(admin_client, collection, trip):
    address = reverse("stories", args=[collection.pk])
    assert admin_client.get(address).context["form"]["max_clips"].value() is None

    admin_client.post(address, {"method": "arc", "count": 3, "seed": 0, "max_clips": ""})

    assert "max_clips" not in collection.jobs.get().arguments["options"]


def test_a_short_event_without_chapters_borrows_from_no_other(collection, trip):
    outing = add_day(collection, 90, 18)
    film = next(story for story in stories(collection, IdeationRequest()) if story.edit.clip_ids[0] in outing)
    assert not any(part.chapter for part in film.edit.clips)

    offered = {clip.pk for at in range(len(film.edit.clips)) for clip in alternatives_to(film, at)}
    refilled = refill_story(film, 1).edit.clip_ids

    assert set() < offered <= set(outing)
    assert refilled == [pk for pk in outing if pk in refilled]


def test_a_name_given_while_stories_are_proposed_is_in_the_next_ones(collection, trip, monkeypatch):
    assistant = assistant_for(collection, silent)

    def polish(cuts, brief):
        Clip.objects.filter(pk=trip[0][0]).update(event_name="Our hills")
        return [cut.plan for cut in cuts]

    monkeypatch.setattr(assistant, "polish", polish)
    propose_stories(collection, IdeationRequest(), assistant, silent)

    assert stories(collection, IdeationRequest())[0].title == "Our hills"


def test_another_cut_does_without_a_required_clip_that_was_removed(collection, trip):
    gone = trip[1][3]
    [film] = stories(collection, IdeationRequest(include=[gone]))
    add_version(film, film.edit.without({gone}), "Removed")
    Clip.objects.filter(pk=gone).delete()

    [second] = stories(collection, another_cut_request(Story.objects.get(pk=film.pk)))

    assert is_true_to(trip, second.edit.clips)


def test_a_story_that_has_lost_every_clip_does_not_stop_the_rendering_of_its_run(film):
    add_version(film, film.edit.without(film.edit.clip_ids), "Removed")

    render_stories(Story.objects.filter(pk=film.pk), silent)

    assert Story.objects.get(pk=film.pk).video_path is None


def test_a_film_is_finished_and_has_the_length_that_was_asked_for(collection, trip, film):
    assert (film.edit.finish.style, film.edit.finish.resolution) == ("calm", 1080)
    calm, lively = (
        stories(collection, IdeationRequest(event=trip[0][0], count=1, seconds=30, style=style))[0]
        for style in ("calm", "lively")
    )
    assert (calm.seconds, lively.seconds) == pytest.approx((30, 30), abs=1.5)
    assert len(lively.edit.clips) > 1.3 * len(calm.edit.clips)
    assert another_cut_request(lively).style == "lively"
