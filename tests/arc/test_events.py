"""Events and their films, on clips whose pictures are made to be near known phrases."""

from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from compute.arc.events.detection import find_events
from compute.arc.events.event import Event, EventMark
from compute.arc.events.folders import given_name
from compute.arc.planner import Planner
from compute.asset import Place
from compute.capture.record import DAY, HOUR
from compute.errors import UserError
from compute.excerpt import Excerpt
from compute.models.phrases import phrase_vectors
from compute.story import MAX_TITLE_LENGTH, Brief, Steering, plan_fault
from compute.testing.albums import shot

JUNE = datetime(2024, 6, 3, 9, tzinfo=UTC).timestamp()
HILLS = ["a mountain landscape", "hikers on a mountain trail", "a view from a summit"]
WORKSHOP = ["tools and parts", "woodworking in a workshop", "unfinished wooden furniture"]
TOWN = ["a historic building", "a street in an old town", "a church"]
HOME, ROME = Place(52.4, 4.9, ("Amsterdam", "Netherlands")), Place(41.9, 12.5, ("Rome", "Italy"))
BRIEF = Brief(max_clips=200)


def day(number, count, phrases=HILLS, *, folder="DCIM", place=None, hour=0):
    """Photos taken ten minutes apart. Their ids are 1000 times the day's number, and up."""
    clips = []
    for at in range(count):
        pk = 1000 * number + 50 * hour + at + 1
        time = JUNE + number * DAY + hour * HOUR + 600 * at
        clips.append(photo(pk, phrases[at % len(phrases)], folder, filmed_at=time, place=place))
    return clips


def photo(pk, phrase, folder="DCIM", look=None, **facts):
    excerpt = Excerpt(Path("/pictures", folder, f"IMG_{pk}.jpg"), str(pk), 0, 4)
    return replace(shot(pk, phrase, look=look), excerpt=excerpt, is_photo=True, **facts)


def alike(clips):
    """Of one subject, as a project's pictures are: nearer to each other than chance, yet no repeats."""
    shared = shot(0, WORKSHOP[0]).embedding
    mixed = [clip.embedding + 0.55 * shared for clip in clips]
    return [
        replace(clip, signals={"picture": vector / (vector @ vector) ** 0.5})
        for clip, vector in zip(clips, mixed, strict=True)
    ]


def days_of(events):
    return [sorted({clip.id // 1000 for clip in event.clips}) for event in events]


def films(clips, brief=BRIEF, seed=0, count=20, **steering):
    planner = Planner(clips[::-1], brief, count, seed, Steering(**steering))
    return [planner.finished(cut.plan, cut) for cut in planner.first_cuts()]


def seconds(plan):
    return [end - start for start, end in plan.trims]


def test_a_trip_is_one_film_in_order_with_a_chapter_for_each_day():
    clips = [*day(0, 30), *day(1, 2), *day(2, 25), *day(5, 8)]

    film = films(clips)[0]

    assert film.clip_ids == sorted(film.clip_ids)
    assert list(dict.fromkeys(film.chapters)) == ["Day 1", "Day 2", "Day 3", "Day 6"]
    assert 14 < len(film.clip_ids) < len(clips) / 2
    assert (film.title, film.roles[0], film.roles[-1]) == ("Mountains, June 2024", "opening", "close")


def test_separate_outings_each_get_a_film_before_any_that_spans_them():
    sizes = {0: 8, 30: 12, 70: 6, 75: 9, 200: 7}

    found = films([clip for number, count in sizes.items() for clip in day(number, count)])

    told = [{pk // 1000 for pk in film.clip_ids} for film in found]
    assert told[:6] == [{30}, {75}, {0}, {200}, {70}, set(sizes)]
    assert len({film.title for film in found}) == len(found)


def test_a_project_spans_months_but_not_a_year_nor_the_outings_between():
    build = alike([clip for number in (0, 6, 20, 48, 85, 500) for clip in day(number, 4, WORKSHOP)])

    events = find_events([*build, *day(30, 8)], phrase_vectors)

    assert days_of(events) == [[0, 6, 20, 48, 85], [30], [500]]


def test_in_everyday_footage_days_at_home_stay_apart_and_days_away_join():
    at_home = [
        clip for number in range(0, 60) if not 20 <= number < 24 for clip in day(number, 2, place=HOME)
    ]
    away = [clip for number in range(20, 24) for clip in day(number, 3, TOWN, place=ROME)]

    assert [each for each in days_of(find_events([*at_home, *away], phrase_vectors)) if len(each) > 1] == [
        [20, 21, 22, 23]
    ]
    assert films([*at_home, *away])[0].title == "Four Days in Rome, June 2024"


def test_numbered_photos_without_dates_are_an_event_and_numbered_stock_clips_are_not():
    party = alike([photo(pk, WORKSHOP[pk % 3], "Robot club") for pk in range(1, 25)])
    stock = [replace(clip, is_photo=False) for clip in day(0, 24, [*HILLS, *TOWN, *WORKSHOP])]

    film = films(party)[0]

    assert (film.title, film.clip_ids) == ("Robot Club", sorted(film.clip_ids))
    assert not find_events([replace(clip, filmed_at=None) for clip in stock], phrase_vectors)
    # Converted in one batch, a second apart.
    assert not find_events([replace(clip, filmed_at=JUNE + clip.id) for clip in stock], phrase_vectors)


def test_a_person_can_split_join_and_name_events():
    clips = [*day(0, 8), *day(30, 4), *day(60, 4)]
    marks = {
        5: EventMark(starts_event=True),
        60_001: EventMark(starts_event=False),
        30_002: EventMark(name="Our hills"),
    }

    events = find_events(clips, phrase_vectors, marks)

    assert [len(event.clips) for event in events] == [4, 4, 8]
    assert Planner(clips, BRIEF, 1, 0, events=events).first_cuts()[0].title == "Our hills"


@pytest.mark.parametrize(
    ("folders", "place", "title"),
    [
        (["2024-06 lake_walk photos"] * 2, ROME, "Lake Walk, Rome, June 2024"),
        (["Outings"] * 2, None, "Outings, 3 June 2024"),
        (["Outings"] * 2, ROME, "Sightseeing in Rome, 3 June 2024"),
        (["First walk in Rome", "Second walk"], ROME, "First Walk in Rome, 3 June 2024"),
        (
            ["100APPLE"] * 2,
            replace(HOME, names=("Netherlands",)),
            "Sightseeing in the Netherlands, 3 June 2024",
        ),
    ],
)
def test_a_title_comes_from_the_facts(folders, place, title):
    later = 1 if "lake" in folders[0] else 90
    clips = [
        *day(0, 9, TOWN, folder=folders[0], place=place),
        *day(later, 6, TOWN, folder=folders[1], place=place),
    ]

    assert films(clips)[0].title == title


def test_a_place_stands_for_clips_without_a_position_only_if_they_were_shot_about_then():
    phone = day(0, 6, TOWN, place=ROME)

    assert Event([*phone, *day(1, 20, TOWN)]).place == "Rome"
    assert Event([*phone, *day(1, 20, TOWN), *day(90, 10)]).place == ""


def test_an_evening_that_passes_midnight_is_not_two_days():
    assert films(day(0, 20, TOWN, place=ROME, hour=13))[0].title == "Sightseeing in Rome, June 2024"


def test_one_position_on_the_day_of_leaving_does_not_name_a_trip():
    clips = [*day(0, 1, place=HOME), *day(0, 8, hour=4), *day(1, 8), *day(2, 8)]

    assert films(clips)[0].title == "Mountains, June 2024"


def test_the_longest_name_on_two_events_gives_two_valid_titles():
    clips = [*day(0, 6), *day(30, 6)]
    marks = dict.fromkeys((clips[0].id, clips[-1].id), EventMark(name="x" * MAX_TITLE_LENGTH))
    planner = Planner(clips, BRIEF, 2, 0, events=find_events(clips, phrase_vectors, marks))

    titles = {cut.title for cut in planner.first_cuts()}

    assert [len(title) <= MAX_TITLE_LENGTH for title in titles] == [True, True]


def test_videos_with_only_a_date_are_an_event_and_no_time_of_day_is_claimed():
    clips = [replace(shot(pk, HILLS[pk % 3], filmed_at=JUNE), has_time_of_day=False) for pk in range(1, 12)]

    [cut] = Planner(clips, BRIEF, 1, 0).first_cuts()

    assert set(cut.facts.clips.values()) == {"2024-06-03"}


def test_a_title_has_the_local_date_and_no_doubtful_kind():
    late = [replace(clip, utc_offset=-11 * HOUR) for clip in day(0, 6, ["a cake", "a church", "a dog"])]

    assert films(late)[0].title == "2 June 2024"


@pytest.mark.parametrize(
    ("folder", "name"),
    [
        *(
            (each, "")
            for each in ("DCIM", "100CANON", "Sam's iPhone", "tmp8x2k", "2019-07-04", "Photos from 2019", "a")
        ),
        ("van-conversion", "Van Conversion"),
        ("2021_05 Mum's 60th", "Mum's 60th"),
        ("Saint-Malo weekend", "Saint-Malo Weekend"),
        ("京都", "京都"),
        *(
            (each, "")
            for each in ("New folder (2)", "Neuer Ordner", "Ima\u0301genes", "新建文件夹", "My photos")
        ),
        *((each, each) for each in ("Route 66", "Cup Final", "Best of 2023", "4 Days in Nova Scotia")),
        ("New York 2023", "New York"),
        ("Photos of Rome - Copy", "Rome"),
        ("rome-2024-11-12", "Rome"),
    ],
)
def test_only_a_name_that_a_person_chose_is_used(folder, name):
    assert given_name(folder) == name


def test_documents_and_all_but_the_sharpest_of_a_burst_are_left_out():
    clips = day(0, 7)
    burst = [photo(pk, TOWN[0], look=1234, filmed_at=JUNE + 1500 + pk) for pk in range(20, 25)]
    burst = [
        replace(each, signals={**each.signals, "sharpness": 1 if each.id == 22 else 0.6}) for each in burst
    ]
    papers = [
        photo(pk, phrase, filmed_at=JUNE + 100 * pk)
        for pk, phrase in ((30, "a receipt"), (99, "a spreadsheet"))
    ]

    film = films([*clips, *burst, *papers], seconds=28)[0]

    assert [pk for pk in film.clip_ids if pk >= 20] == [22]


def test_the_few_pictures_of_people_are_kept():
    clips = day(0, 60, ["a waterfall", "a lake", "a desert"])
    for at in (17, 42):
        clips[at] = photo(clips[at].id, "a photo of a group of people", filmed_at=clips[at].filmed_at)

    assert {18, 43} <= set(films(clips)[0].clip_ids)


@pytest.mark.parametrize(("count", "asked", "length"), [(6, None, 20), (200, 150, 150), (10, 150, 60)])
def test_a_longer_film_adds_shots_and_holds_no_photo_over_six_seconds(count, asked, length):
    clips = [clip for number in range(0, count, 25) for clip in day(number // 25, min(25, count))]

    film = films(clips, seconds=asked)[0]

    assert sum(seconds(film)) == pytest.approx(length, abs=2)
    assert max(seconds(film)) <= 6


def test_another_seed_gives_another_cut():
    clips = day(0, 48)

    first, second, third = (set(films(clips, seed=seed)[0].clip_ids) for seed in range(3))

    assert max(len(first & second), len(first & third)) <= len(first) / 2
    assert len(second & third) < 0.8 * len(second)


def test_steering_picks_among_events():
    clips = [*day(0, 30, TOWN, place=ROME), *day(40, 20), *day(90, 10, TOWN)]

    def told(brief=BRIEF, **steering):
        return [{pk // 1000 for pk in film.clip_ids} for film in films(clips, brief, **steering)]

    assert told(include=[40_007]) == told(event=40_001) == [{40}]
    assert 40_007 in films(clips, include=[40_007])[0].clip_ids
    assert told(replace(BRIEF, about="italy")) == [{0}]
    assert told(like=[1, 2, 3]) == [{90}, {40}]
    with pytest.raises(UserError, match="not of that event"):
        told(event=1, include=[40_007])


@pytest.mark.slow
@given(
    st.dictionaries(st.integers(0, 120), st.integers(1, 14), min_size=3, max_size=8),
    st.integers(3, 12),
    st.integers(0, 3),
)
def test_films_are_valid_and_in_order_and_events_share_no_clip(sizes, most, seed):
    clips, brief = (
        [clip for number, count in sizes.items() for clip in day(number, count)],
        Brief(max_clips=most),
    )

    events, found = find_events(clips, phrase_vectors), films(clips, brief, seed)

    assert sorted(clip.id for event in events for clip in event.clips) == sorted(clip.id for clip in clips)
    assert found
    assert not any(plan_fault(film, [clip.id for clip in clips], brief) for film in found)
    assert all(film.clip_ids == sorted(film.clip_ids) for film in found if film.chapters)
    for event in (event for event in events if len(event.clips) >= 6):
        assert any(set(film.clip_ids) <= {clip.id for clip in event.clips} for film in found)
