import json
import shutil
from datetime import UTC, date, datetime
from io import StringIO

import pytest
from django.core.management import call_command
from django.urls import reverse
from playwright.sync_api import expect

from compute.errors import UserError
from compute.progress import silent
from compute.signals.capture import CAPTURE
from compute.testing.media import write_video
from compute.testing.photos import write_photo, write_sidecar
from storyapp.models import SignalValue
from storyapp.services.library.browsing import ClipFilter, select_clips
from storyapp.services.library.cameras import list_cameras, parse_shift, shift_clock
from storyapp.services.library.ingest import add_files
from storyapp.services.signals.assets import as_asset
from storyapp.services.signals.times_and_places import update_times_and_places
from tests.accessibility import assert_accessible

START = datetime(2024, 6, 12, 4, tzinfo=UTC).timestamp()
IN_ORDER = [f"n{number}" for number in range(1, 9)]


def run(*arguments):
    call_command(*map(str, arguments), "--json", stdout=(out := StringIO()), stderr=StringIO())
    return json.loads(out.getvalue())


def write_afternoon(folder):
    """At UTC+9: photos in local time with no zone, and videos in UTC."""
    for hour in range(4):
        time = f"2024:06:12 {13 + hour}:00:00"
        write_photo(folder / f"n{2 * hour + 1}.jpg", time, camera=("Canon", "Canon R6"), seed=hour)
        tags = {"creation_time": f"2024-06-12T0{4 + hour}:30:00Z"}
        write_video(folder / f"n{2 * hour + 2}.mp4", seconds=0.4, seed=4 + hour, metadata=tags)


@pytest.fixture
def afternoon(collection, folder):
    write_afternoon(folder)
    add_files(collection, [folder], silent)
    return collection


def order(collection):
    assets = sorted(map(as_asset, collection.clips.all()), key=lambda asset: asset.filmed_at)
    return [asset.excerpt.path.stem for asset in assets]


def test_assets_have_the_instant_and_the_offset(afternoon, django_assert_num_queries):
    clip = afternoon.clips.select_related("source").get(source__path__endswith="n1.jpg")
    with django_assert_num_queries(0):
        asset = as_asset(clip)
    assert (asset.filmed_at, asset.utc_offset, asset.place) == (START, 9 * 3600, None)
    assert order(afternoon) == IN_ORDER


@pytest.mark.parametrize("case", ["no-zone", "names", "takeout"])
def test_real_cases_play_in_order(collection, test_data, case):
    folder = test_data / "cases" / "times" / case
    files = (path.stem for path in folder.iterdir() if path.suffix != ".json")
    expected = sorted(files, key=lambda stem: stem[4:12] if case == "names" else stem[-1])
    add_files(collection, [folder], silent)
    assert order(collection) == expected
    story = run("compose", folder, "--method", "chronological")
    assert [clip["source"].rpartition("/")[2][:-4] for clip in story["clips"]] == expected


def test_an_unset_clock_plays_by_file_number(db, folder):
    for number, minute in ((9, 30), (10, 5), (11, 20)):
        write_photo(folder / f"DSC{number}.jpg", f"2000:01:01 00:{minute:02}:00", seed=number)
    story = run("compose", folder, "--method", "chronological")
    assert [clip["source"] for clip in story["clips"]] == [str(folder / f"DSC{n}.jpg") for n in (9, 10, 11)]


def test_earlier_files_are_resolved_again_when_others_arrive(collection, folder):
    write_afternoon(folder)
    add_files(collection, list(folder.glob("*.jpg")), silent)
    assert collection.sources.earliest("captured_at").local_time.isoformat() == "2024-06-12T13:00:00+00:00"
    add_files(collection, [folder], silent)
    assert collection.sources.earliest("captured_at").local_time.isoformat() == "2024-06-12T13:00:00+09:00"


def test_a_moved_file_takes_the_date_of_its_new_name_and_keeps_its_sidecars(collection, folder):
    named, listed = (write_photo(folder / f"{seed}.jpg", seed=seed) for seed in range(2))
    write_sidecar(folder / "1.jpg.json", START)
    add_files(collection, [folder], silent)
    named.rename(folder / "IMG_20230501_101500.jpg")
    shutil.move(listed, folder / "moved.jpg")
    add_files(collection, [folder], silent)
    assert {source.name: source.captured_at for source in collection.sources.all()} == {
        "IMG_20230501_101500.jpg": datetime(2023, 5, 1, 10, 15, tzinfo=UTC),
        "moved.jpg": datetime.fromtimestamp(START, UTC),
    }


def test_an_unchanged_collection_is_neither_read_nor_written(
    afternoon, monkeypatch, django_assert_max_num_queries
):
    monkeypatch.delattr("compute.video.probe.probe")
    with django_assert_max_num_queries(5):
        update_times_and_places(afternoon)


def test_rows_of_an_earlier_release_get_the_facts_and_keep_a_time_set_by_hand(afternoon):
    by_hand = datetime(2020, 2, 2, 2, tzinfo=UTC)
    for source in afternoon.sources.all():
        stated = CAPTURE.codec.decode(bytes(source.clips.get().signal_values.get(name="capture").value))
        source.captured_at = by_hand if source.name == "n5.jpg" else stated.stated_time
        source.derived_at, source.utc_offset, source.camera = None, 0, ""
        source.save()
    SignalValue.objects.filter(name="capture").delete()

    update_times_and_places(afternoon)
    shift_clock(afternoon, "Canon R6", 60)

    assert order(afternoon) == ["n5", "n1", "n2", "n3", "n4", "n6", "n7", "n8"]
    assert afternoon.sources.earliest("captured_at").captured_at == by_hand


def test_an_admins_time_stays_until_it_is_cleared(afternoon, admin_client):
    address = reverse("admin:storyapp_source_change", args=[afternoon.sources.earliest("captured_at").pk])
    for day, time, expected in (("2024-06-12", "13:00", [*IN_ORDER[1:], "n1"]), ("", "", IN_ORDER)):
        assert admin_client.post(address, {"captured_at_0": day, "captured_at_1": time}).status_code == 302
        update_times_and_places(afternoon)
        assert order(afternoon) == expected


@pytest.mark.slow
def test_pages_filters_and_the_api_show_local_time_and_names(collection, folder, admin_client):
    write_photo(folder / "a.jpg", "2024:06:12 00:30:00", position=(41.8902, 12.4922))
    (clip,) = add_files(collection, [folder], silent).clips
    assert as_asset(clip).place.names == ("Rome", "Italy")
    page = admin_client.get(clip.get_absolute_url()).text
    assert "12 June 2024, 00:30 UTC+02:00" in page
    assert "Rome, Italy" in page
    answer = admin_client.get(reverse("api-clip-detail", args=[clip.pk]))
    assert answer.json()["captured_at"] == "2024-06-12T00:30:00+02:00"
    assert answer.json()["place"] == ["Rome", "Italy"]
    assert "41.89" not in page + answer.text
    for day, expected in ((11, []), (12, [clip.pk])):
        dates = ClipFilter(since=date(2024, 6, day), until=date(2024, 6, day))
        assert select_clips(collection, dates) == expected


@pytest.mark.slow
@pytest.mark.parametrize("names", [("a.jpg", "a.jpg.suppl.json"), ("a.jpg.suppl.json", "a.jpg")])
def test_sidecars_are_uploaded_in_either_order(collection, folder, admin_client, monkeypatch, names):
    def start_ingest(collection, paths, **_):
        add_files(collection, paths, silent)
        return collection.jobs.create(label="Adding footage", state="done")

    monkeypatch.setattr("storyapp.api.library.footage.start_ingest", start_ingest)
    write_photo(folder / "a.jpg")
    write_sidecar(folder / "a.jpg.suppl.json", START)
    for name in names:
        body, address = (folder / name).read_bytes(), reverse("api-collection-upload", args=[collection.pk])
        query = f"?path=Takeout/{name}&size={len(body)}&modified_ms=0&offset=0"
        assert admin_client.put(address + query, body, "application/octet-stream").json()["is_wanted"]
        answer = admin_client.post(reverse("api-collection-ingest", args=[collection.pk]))
        assert answer.status_code == 202 or "No videos or photos have been uploaded" in answer.text
    assert collection.sources.get().captured_at.timestamp() == START
    assert not collection.skipped_files.exists()
    assert admin_client.get(address).json() == {"waiting": 0, "incomplete": 0}


@pytest.mark.parametrize(("text", "seconds"), [("-1h 30m", -5400), ("+2D", 172_800), ("45s", 45), (" ", 0)])
def test_a_shift_is_read_as_it_is_written(afternoon, text, seconds):
    shift_clock(afternoon, "Canon R6", parse_shift(text))
    camera = list_cameras(afternoon)[0]
    assert (camera.shift, parse_shift(camera.shift_text)) == (seconds, seconds)


def test_the_command_shifts_a_clock_and_names_mistakes(afternoon):
    command = ("cameras", "--collection", "Trip")
    assert run(*command, "--camera", "Canon R6", "--shift=-1h")["cameras"] == [
        {"name": "Canon R6", "files": 4, "first_time": "2024-06-12T12:00:00+09:00", "shift": -3600},
        {"name": "Other videos", "files": 4, "first_time": "2024-06-12T13:30:00+09:00", "shift": 0},
    ]
    assert order(afternoon) == ["n1", "n3", "n2", "n5", "n4", "n7", "n6", "n8"]
    for arguments, said in [
        (("--shift=1h",), "together"),
        (("--camera=Nikon", "--shift=1h"), 'It has "Canon R6", "Other videos"'),
        (("--camera=Canon R6", "--shift=5"), "not a shift"),
        (("--camera=Canon R6", "--shift=999999d"), "at most 100 years"),
    ]:
        with pytest.raises(UserError, match=said):
            run(*command, *arguments)


def test_the_api_shifts_a_clock_and_undoes_it(afternoon, admin_client):
    address = reverse("api-camera-cameras", args=[afternoon.pk])
    for shift, first in ((7200, "n2"), (0, "n1")):
        answer = admin_client.post(address, {"name": "Canon R6", "shift": shift}, "application/json")
        assert answer.json() == admin_client.get(address).json()["results"][0]
        assert (answer.json()["shift"], order(afternoon)[0]) == (shift, first)
    assert admin_client.post(address, {"name": "Nikon", "shift": 1}, "application/json").status_code == 400


@pytest.mark.django_db(transaction=True)
def test_the_page_shifts_a_clock_and_keeps_a_mistyped_shift(afternoon, admin_page, live_server):
    page = admin_page
    page.goto(live_server.url + reverse("collection-settings", args=[afternoon.pk]))
    page.get_by_role("link", name="shift its clock").click()
    field = page.get_by_label("Shift of Canon R6")
    field.fill("an hour")
    field.press("Enter")
    expect(page.get_by_text("is not a shift")).to_be_visible()
    expect(field).to_have_value("an hour")
    field.fill("90m")
    field.press("Enter")
    expect(page.get_by_role("row", name="Canon R6")).to_contain_text("12 June 2024, 14:30:00")
    expect(field).to_have_value("+1h 30m")
    assert_accessible(page)
