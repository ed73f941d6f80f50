import io

import numpy as np
import pytest
from django.urls import reverse
from PIL import Image

from compute.errors import UserError
from compute.progress import silent
from compute.testing.media import read_pictures, scene
from storyapp.models import Job, JobState, SignalValue, Story
from storyapp.services.editing.render import start_render
from storyapp.services.editing.subjects import await_subjects
from storyapp.services.editing.timelines import timeline_of
from storyapp.services.library.ingest import add_files


@pytest.fixture
def preview(admin_client, story, django_capture_on_commit_callbacks):
    def get():
        with django_capture_on_commit_callbacks(execute=True):
            return admin_client.get(reverse("api-story-preview", args=[story.pk])).json()

    return get


def test_a_persons_framing_is_kept_previewed_and_undone(ask, clips, preview):
    red, blue = ({"id": clips[colour].pk} for colour in ("red", "blue"))
    ask("edit", base=1, clips=[red | {"framing": {"x": 0, "zoom": 2}}, blue], finish={"shape": "1:1"})

    saved = ask("edit", base=2, clips=[red | {"end": 2}, blue]).json()

    assert [clip["framing"] for clip in saved["clips"]] == [
        {"x": 0, "y": 0.5, "zoom": 2, "is_whole": False},
        None,
    ]
    window = {"left": 0, "top": 0.25, "width": 9 / 32, "height": 0.5}
    assert [shot["keyframes"] for shot in preview()["shots"]] == [[{"time": 0, "window": window}], []]
    assert ask("edit", base=3, clips=[red | {"framing": None}]).json()["clips"][0]["framing"] is None
    assert ask("restore", base=4, number=3).json()["clips"][0]["framing"]["zoom"] == 2


@pytest.mark.slow
@pytest.mark.parametrize("framing", [{"x": 1.1}, {"y": "nan"}, {"zoom": 0.5}, {"zoom": 5}, "left", [0.5]])
def test_a_framing_outside_the_picture_is_refused(ask, clips, framing):
    assert ask("edit", base=1, clips=[{"id": clips["red"].pk, "framing": framing}]).status_code == 400


def test_the_film_follows_a_persons_framing(ask, story, clips):
    """The mark starts 20 pixels from the left of 320."""
    part = {"id": clips["red"].pk, "end": 0.2, "framing": {"x": 0}}
    ask("edit", base=1, clips=[part], finish={"shape": "1:1"})
    ask("render")

    first = read_pictures(Story.objects.with_current().get(pk=story.pk).video_path)[0]

    assert np.flatnonzero(first[20].mean(axis=1) > 128).mean() == pytest.approx(23 * 4, abs=2)


@pytest.mark.model
def test_the_preview_asks_for_the_subjects_that_a_new_shape_needs(ask, preview, story):
    ask("edit", base=1, finish={"fit": "crop"})
    assert not preview()["is_framing_pending"]
    assert not SignalValue.objects.filter(name="subject").exists()

    ask("edit", base=2, finish={"shape": "9:16"})

    assert [preview()["is_framing_pending"] for _ in range(2)] == [True, False]
    found = SignalValue.objects.filter(name="subject").values_list("clip", flat=True)
    assert sorted(found) == sorted(story.edit.clip_ids)


@pytest.mark.model
def test_only_the_seconds_that_show_are_searched_for_a_subject(ask, preview, story, clips):
    def searched_after(base, start, end):
        part = {"id": clips["red"].pk, "start": start, "end": end}
        ask("edit", base=base, clips=[part], finish={"fit": "crop", "shape": "9:16"})
        preview()
        assert not preview()["is_framing_pending"]
        [segment] = timeline_of(Story.objects.with_current().get().edit, story.run.collection).segments
        return segment.subject[0].time, segment.subject[-1].time

    first = searched_after(1, 0.2, 1)
    assert first == pytest.approx((0.2, 1), abs=0.1)
    assert searched_after(2, 0, 1.2) == first
    assert searched_after(3, 0, clips["red"].end) == pytest.approx((0, clips["red"].end), abs=0.1)
    assert searched_after(4, 0.2, 1) == first
    assert SignalValue.objects.filter(name="subject").count() == 2


def test_a_job_that_failed_is_not_repeated_and_no_misframed_file_is_given(ask, story, admin_client):
    ask("edit", base=1, finish={"fit": "crop", "shape": "9:16"})
    address = reverse("api-story-preview", args=[story.pk])
    assert admin_client.get(address).json()["is_framing_pending"]
    Job.objects.update(state=JobState.FAILED, error="The model could not be downloaded.")

    assert not admin_client.get(address).json()["is_framing_pending"]
    assert Job.objects.count() == 1
    with pytest.raises(UserError, match="could not be downloaded"):
        await_subjects(Story.objects.with_current().get())


@pytest.mark.parametrize(("rendered", "lane"), [(None, "render"), (2, "render"), (1, "quick")])
def test_subjects_are_found_in_the_render_lane_unless_another_film_would_delay_them(
    ask, story, admin_client, rendered, lane
):
    if rendered == 1:
        start_render(story)
    ask("edit", base=1, finish={"fit": "crop", "shape": "9:16"})
    if rendered == 2:
        start_render(story)

    admin_client.get(reverse("api-story-preview", args=[story.pk]))

    assert Job.objects.get(task="find-subjects").lane == lane


@pytest.mark.slow
def test_a_photo_is_previewed_from_a_still(ask, story, preview, admin_client, tmp_path):
    Image.fromarray(scene((2000, 1000))).save(tmp_path / "view.jpg")
    [photo] = add_files(story.run.collection, [tmp_path / "view.jpg"], silent).clips
    ask("edit", base=1, clips=[{"id": photo.pk}])

    [shot] = preview()["shots"]

    assert len(shot["keyframes"]) == 2
    assert Image.open(io.BytesIO(admin_client.get(shot["still"]).getvalue())).size == (1280, 640)
