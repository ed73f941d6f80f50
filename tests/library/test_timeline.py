"""The timeline's corrections, through the API, the pages and the command."""

import json
from io import StringIO

import pytest
from django.core.management import call_command
from django.urls import reverse

from compute.edit import Part
from compute.signals.picture import PICTURE
from storyapp.models import Clip, Source, SourceState
from storyapp.services.editing.lost_clips import forget_lost_sources
from storyapp.services.library.event_marks import hand_over_marks
from storyapp.services.library.timeline import CollectionTimeline
from storyapp.services.signals.context import signal_context
from storyapp.services.signals.store import stored_values
from storyapp.testing.rows import add_clip, add_story, store_pictures
from storyapp.views.library.timeline import ROWS_PER_PAGE
from tests.event_rows import add_day


@pytest.fixture
def days(collection):
    return [add_day(collection, day, 6) for day in (0, 30, 60)]


@pytest.fixture
def change(admin_client):
    def post(action, clip, status=200, **body):
        answer = admin_client.post(reverse(f"api-event-{action}", args=[clip]), body, "application/json")
        assert answer.status_code == status, answer.text
        return answer.json()

    return post


def groups(collection):
    return [event.clip_ids for event in CollectionTimeline(collection).events]


def names(collection):
    return [event.name for event in CollectionTimeline(collection).events]


def test_the_api_lists_events_with_their_chapters_and_films(admin_client, collection, days):
    second_day = add_day(collection, 1, 6)
    add_clip(collection, "/undated.mp4")
    run = collection.runs.create(method="arc")
    film = add_story(run, [Part(pk, 0, 3) for pk in days[0][:3]])
    add_story(run, [Part(day[0], 0, 3) for day in days], rank=1)

    first, *others = admin_client.get(reverse("api-collection-events", args=[collection.pk])).json()[
        "results"
    ]

    assert (first["id"], first["dates"], first["stories"]) == (days[0][0], "3 to 4 June 2024", [film.pk])
    assert [(each["name"], each["clips"]) for each in first["chapters"]] == [
        ("Day 1", days[0]),
        ("Day 2", second_day),
    ]
    assert [(each["clips"], each["stories"]) for each in others] == [(days[1], []), (days[2], [])]


def test_a_name_is_the_title_until_it_is_cleared(change, days):
    automatic = change("rename", days[0][0], name="")["title"]
    assert change("rename", days[0][3], name=" Our\nhills ")["title"] == "Our hills"
    assert "at most 200" in change("rename", days[0][0], 400, name="x" * 201)["detail"]
    assert change("rename", days[0][0], name="")["title"] == automatic


def test_undoing_a_split_or_a_merge_leaves_no_mark(change, collection, days):
    one, two, three = days
    assert change("split", one[2])["is_split_off"]
    assert change("merge", three[0])["is_merged"]
    assert groups(collection) == [one[:2], one[2:], two + three]

    change("merge", one[2])
    change("unmerge", two[0])
    assert groups(collection) == days
    change("merge", two[0])
    change("split", two[0])
    assert groups(collection) == days
    assert not Clip.objects.exclude(starts_event=None).exists()


def test_names_survive_merging_and_splitting(change, collection, days):
    one, two, three = days
    change("rename", one[0], name="Hills")
    change("rename", two[0], name="Dales")
    change("merge", two[0])
    assert names(collection) == ["Hills", ""]

    change("split", two[3])
    assert groups(collection) == [one + two[:3], two[3:], three]
    assert names(collection) == ["Hills", "", ""]
    change("unmerge", one[0])
    assert names(collection) == ["Hills", "Dales", "", ""]

    change("merge", two[0])
    change("rename", one[0], name="")
    assert names(collection) == ["", "", ""]


@pytest.mark.parametrize(("action", "at"), [("merge", 0), ("split", 2), ("rename", 0)])
def test_a_double_click_does_it_once(admin_client, change, days, action, at):
    version = admin_client.get(reverse("api-event-detail", args=[days[2][0]])).json()["version"]
    first = change(action, days[2][at], version=version, name="Hills")
    assert first["version"] != version
    assert change(action, days[2][at], version=version, name="Hills") == first


def test_a_stale_tab_is_refused_and_keeps_what_was_typed(admin_client, change, collection, days):
    seen = CollectionTimeline(collection).events[2].version
    change("merge", days[1][0])

    change("merge", days[2][0], 409, version=seen)
    page = admin_client.post(
        reverse("event", args=[days[2][0]]), {"change": "rename", "name": "Typed", "version": seen}
    )

    assert "changed elsewhere" in page.text
    assert 'value="Typed"' in page.text
    assert (groups(collection), names(collection)) == ([days[0] + days[1], days[2]], ["", ""])


def test_what_cannot_be_done_says_why(change, collection, days):
    assert "first event" in change("merge", days[0][0], 400)["detail"]
    assert "in no event" in change("split", add_clip(collection).pk, 400)["detail"]


def test_marks_outlast_their_clips(change, collection, days):
    one, two, three = days
    change("split", one[2])
    change("rename", one[2], name="Afternoon")
    change("merge", three[0])
    Source.objects.filter(clips__in=[one[2], three[0]]).update(state=SourceState.REPLACED)
    assert groups(collection) == [one[:2], one[2:], two + three]

    hand_over_marks(collection, leaving := {one[2], one[3], three[0]})
    Clip.objects.filter(pk__in=leaving).delete()

    assert groups(collection) == [one[:2], one[4:], two + three[1:]]
    assert names(collection) == ["", "Afternoon", ""]


def test_removing_lost_clips_keeps_the_name(change, collection, days, tmp_path):
    change("rename", days[0][0], name="Hills")
    for source in collection.sources.filter(clips__in=days[0][1:]):
        (path := tmp_path / source.name).touch()
        Source.objects.filter(pk=source.pk).update(path=path, modified_ns=path.stat().st_mtime_ns)

    forget_lost_sources(collection)

    assert (groups(collection), names(collection)) == ([days[0][1:]], ["Hills"])


def test_a_merge_holds_when_footage_is_added(change, collection):
    before, one, two = (add_day(collection, day, 6) for day in (0, 30, 33))
    change("merge", two[0])
    earlier = add_day(collection, 33, 2, hour=-1)
    assert groups(collection) == [before, one + earlier + two]

    between = add_day(collection, 31, 6) + add_day(collection, 32, 6)
    assert groups(collection) == [before, one + between + earlier + two]


def test_the_page_folds_small_events_and_opens_at_a_clip(admin_client, collection):
    days = [add_day(collection, 10 * number, 8) for number in range(ROWS_PER_PAGE + 1)]
    for day in (300, 305, 310):
        add_day(collection, day, 1)
    address = reverse("timeline", args=[collection.pk])

    first, last = admin_client.get(address).text, admin_client.get(address, {"at": days[-1][2]}).text

    assert first.count("<article") == ROWS_PER_PAGE
    assert f'id="current" aria-labelledby="event-{days[-1][0]}"' in last
    assert "2 small events" in last


def test_a_hidden_clip_has_no_thumbnail(admin_client, collection, days):
    Clip.objects.filter(pk__in=[days[0][0], *days[1]]).update(is_hidden=True)
    text = admin_client.get(reverse("timeline", args=[collection.pk])).text
    shown = [pk for day in days for pk in day if reverse("clip-thumbnail", args=[pk]) in text]
    assert shown == days[0][1:] + days[2]


def test_pages_load_no_model_for_phrases_that_are_not_embedded(admin_client, collection, days, settings):
    clips = collection.clips.in_bulk()
    pictures = stored_values(PICTURE, collection.clips.all(), signal_context())
    settings.VISUAL_MODEL = "another/model"
    store_pictures({clips[pk]: vector for pk, vector in pictures.items()})

    for name, pk in [("timeline", collection.pk), ("event", days[0][0]), ("api-event-detail", days[0][0])]:
        assert (
            "another/model has not been run" in admin_client.get(reverse(name, args=[pk]), follow=True).text
        )


def test_the_command_lists_them(change, days):
    change("rename", days[1][0], name="Dales")
    call_command("events", "--collection", "Trip", stdout=(text := StringIO()))
    call_command("events", "--collection", "Trip", "--json", stdout=(data := StringIO()))

    assert text.getvalue().splitlines()[1].split() == f"{days[1][0]} Dales (3 July 2024; 6 clips)".split()
    assert [event["clips"] for event in json.loads(data.getvalue())["events"]] == days
