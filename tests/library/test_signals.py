"""A signal is declared once. When it is computed, how it is stored and when it is redone follow from that."""

from dataclasses import replace

import numpy as np
import pytest
from PIL import Image

from compute.composition import methods as composition
from compute.edit import Part
from compute.ideation import methods as ideation
from compute.progress import silent
from compute.signals import all_signals
from compute.signals.quality import QUALITY
from compute.signals.signal import Signal, When
from compute.testing.media import write_video
from storyapp.models import Clip, Collection, SignalValue
from storyapp.services.library.clips import correct_clip
from storyapp.services.library.ingest import add_files
from storyapp.services.media.frames import part_excerpt
from storyapp.services.signals import schedule
from storyapp.services.signals.assets import as_assets, ensure_signals, part_reader
from storyapp.services.signals.context import signal_context
from storyapp.services.signals.store import stored_values


@pytest.fixture
def clips(collection, folder):
    write_video(folder / "bright.mp4", colour=(230, 230, 200))
    write_video(folder / "dim.mp4", colour=(40, 50, 60), seed=1)
    return add_files(collection, [folder], silent).clips


@pytest.fixture
def measured():
    return []


@pytest.fixture
def brightness(measured):
    def compute(assets, context):
        for asset in assets:
            measured.append(asset.excerpt)
            yield [float(np.mean(Image.open(asset.middle_frame)))]

    return Signal("brightness", version=1, when=When.INGEST, stage="Measuring brightness", compute=compute)


def values(signal, clips):
    return [signal.of(asset) for asset in as_assets(clips, [signal], signal_context())]


def test_a_signal_is_computed_once_for_each_version_and_model(clips, brightness, measured):
    bright, dim = values(brightness, clips)

    assert bright > dim
    assert (values(brightness, clips[::-1]), len(measured)) == ([dim, bright], 2)
    for change in ({"version": 2}, {"models": lambda _: {"meter": "other"}}, {"parameters": lambda _: 5}):
        measured.clear()
        values(replace(brightness, **change), clips)
        assert len(measured) == 2


def test_a_signal_is_redone_when_one_that_it_needs_changes(clips, brightness):
    def halved(need):
        def compute(assets, context):
            yield [need.of(asset) / 2 for asset in assets]

        return replace(brightness, name="half", compute=compute, needs=[need])

    constant = replace(brightness, version=2, compute=lambda assets, _: [[10] * len(assets)])

    assert values(halved(brightness), clips) == [each / 2 for each in values(brightness, clips)]
    assert values(halved(constant), clips) == [5, 5]


def test_stopped_work_keeps_its_finished_batches(clips, brightness, measured):
    def stopping(assets, context):
        yield from brightness.compute(assets[:1], context)
        raise InterruptedError

    with pytest.raises(InterruptedError):
        values(replace(brightness, compute=stopping), clips)
    values(brightness, clips)

    assert measured == [clip.excerpt for clip in clips]


def test_a_declared_signal_runs_at_its_time_and_sets_its_flags(collection, clips, brightness, monkeypatch):
    flagging = replace(
        brightness, flags=lambda level: ["black"] if level < max(values(brightness, clips)) else []
    )
    brightness = replace(brightness, name="level", when=When.ON_DEMAND)
    later = replace(brightness, name="later", when=When.ON_DEMAND)
    monkeypatch.setattr(schedule, "all_signals", lambda: {each.name: each for each in (flagging, later)})

    schedule.screen_clips(collection, silent)

    assert [clip.flags for clip in collection.clips.order_by("source__path")] == [[], ["black"]]
    assert not stored_values(later, clips, signal_context())


def test_an_excerpt_has_values_of_its_own(clips, brightness, measured):
    clip = clips[0]
    parts = [Part(clip.pk, clip.start, clip.end), Part(clip.pk, 0.1, 0.3)]
    values(brightness, [clip])
    read = part_reader(parts, {clip.pk: clip}, signal_context())

    for _ in range(2):
        read(brightness, [part_excerpt(clip, part) for part in parts])

    assert [(each.start, each.end) for each in measured] == [(part.start, part.end) for part in parts]
    assert len(stored_values(brightness, clips, signal_context())) == 1


@pytest.mark.parametrize(("uses_assistant", "times"), [(False, 2), (True, 4)])
def test_another_collection_borrows_all_but_a_language_models_words(
    clips, folder, brightness, measured, uses_assistant, times
):
    signal = replace(brightness, uses_assistant=uses_assistant)
    twins = add_files(Collection.objects.create(name="Other"), [folder], silent).clips

    assert values(signal, clips) == values(signal, twins)
    assert len(measured) == times


def test_quality_is_measured_again_as_cutting_measured_it_and_corrections_stay(collection, folder):
    write_video(folder / "long.mp4", seconds=8)
    Image.new("RGB", (160, 90)).save(folder / "night.png")
    video, night = clips = add_files(collection, [folder], silent).clips
    at_cutting = stored_values(QUALITY, clips, signal_context())
    correct_clip(night, flags=[])
    collection.clips.filter(pk=video.pk).update(flags=["shaky"], best_start=0, best_end=1)
    SignalValue.objects.update(recipe="of an earlier version")

    ensure_signals(clips, [QUALITY], signal_context())

    assert stored_values(QUALITY, clips, signal_context()) == at_cutting
    assert at_cutting[night.pk]["flags"] == ["black"]
    assert [clip.flags for clip in collection.clips.all()] == [[], []]
    assert video.best_end - video.best_start == pytest.approx(4)


def test_every_method_declares_known_signals():
    methods = [*ideation.all_methods().values(), *composition.all_methods().values()]

    assert {signal for method in methods for signal in method.signals} <= set(all_signals().values())


def test_a_clip_that_is_removed_meanwhile_does_not_lose_the_others_their_values(clips, brightness):
    def compute(assets, context):
        Clip.objects.filter(pk=clips[0].pk).delete()
        yield [1] * len(assets)

    ensure_signals(clips, [replace(brightness, compute=compute)], signal_context())

    assert list(SignalValue.objects.filter(name="brightness").values_list("clip", flat=True)) == [clips[1].pk]
