"""Finished films: their pace, cards, ending and sound."""

from dataclasses import replace
from pathlib import Path

import av
import numpy as np
import opentimelineio as otio
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from compute.audio.arrangement import Passage, played_at
from compute.audio.decode import read_audio
from compute.audio.library import bundled_tracks
from compute.edit import Edit, Finish, Part
from compute.render.cache import open_cache
from compute.render.encode import render
from compute.render.exports import export
from compute.render.finishing.film import finished
from compute.render.finishing.headings import chapter_headings, title_headings
from compute.render.finishing.pace import Shot
from compute.render.finishing.styles import STYLES
from compute.render.sound.loudness import measure_loudness
from compute.render.sound.soundtrack import soundtrack
from compute.render.text.cards import card_picture
from compute.render.timeline import Card, Music, Segment, Timeline, frame_size
from compute.speech.transcript import Speech
from compute.testing.media import SAMPLE_RATE, decibels, flat, read_samples, tone, write_frames, write_sound

TRACKS = bundled_tracks()
PHOTO = Shot(30, 6)
styles, tracks = st.sampled_from(["calm", "lively"]), st.sampled_from(sorted(TRACKS))


def styled(segments, shots, style="calm", music="happy-acoustic-1", chapters=(), size=(160, 90), **settings):
    finish = replace(Finish(style=style, music=music, **STYLES[style].settings), **settings)
    parts = [
        Part(at, each.start, each.end, chapter=chapters[at] if chapters else "")
        for at, each in enumerate(segments)
    ]
    track = TRACKS.get(music)
    timeline = Timeline(
        segments,
        *size,
        dissolve=finish.dissolves,
        captions=finish.captions,
        music=track and Music(track.path),
    )
    return finished(timeline, Edit("Rome, June 2024", parts, finish), shots, track and track.structure)


def photos(*lengths, path=Path("a.png")):
    return [Segment(path, 0, seconds) for seconds in lengths]


@pytest.mark.parametrize(
    ("title", "subtitle", "heading", "subheading"),
    [
        ("Sightseeing in Rome, June 2024", "Rome, 3 June 2024", "Sightseeing in Rome", "June 2024"),
        ("Bivouac, Spain, October 2016", "Spain, October 2016", "Bivouac", "Spain · October 2016"),
        ("Rome, 3 to 5 June 2024", "Rome, June 2024", "Rome", "3 to 5 June 2024"),
        ("Our Day Out", "Málaga, May to June 2016", "Our Day Out", "Málaga · May to June 2016"),
        ("MALAGA 2016", "Málaga, May 2016", "MALAGA 2016", ""),
        ("Trek, July 2016 to May 2017", "Iceland", "Trek", "Iceland · July 2016 to May 2017"),
        ("July 2016 to May 2017", "July 2016 to May 2017", "July 2016 to May 2017", ""),
        ("Eat, Pray, Love", "", "Eat, Pray, Love", ""),
        ("", "Rome", "", ""),
    ],
)
def test_a_title_gives_its_place_and_date_once(title, subtitle, heading, subheading):
    assert title_headings(title, subtitle) == (heading, subheading)


def test_a_chapter_names_its_place_unless_the_title_has():
    assert chapter_headings("Day 2: Vik", "Iceland") == ("Day 2", "Vik")
    assert chapter_headings("Day 2: Vik", "A Week in Vik") == ("Day 2", "")


@given(st.lists(st.tuples(st.floats(2.5, 5), st.floats(0.7, 1.4)), min_size=4, max_size=30), styles, tracks)
def test_photos_are_cut_on_the_beat_and_keep_an_asked_length(rows, style, key):
    lengths = [seconds for seconds, _ in rows]
    shots = [replace(PHOTO, emphasis=emphasis) for _, emphasis in rows]
    film = styled(photos(*lengths), shots, style, key, keeps_length=True)
    beats = np.array(played_at(TRACKS[key].structure.beats, film.music.passages))
    assert all(np.abs(beats - cut / film.fps).min() <= 0.5 / film.fps + 1e-6 for cut in film.cuts[:-1])
    assert film.seconds == pytest.approx(sum(lengths), rel=0.06)
    assert film.music.passages[-1].until == pytest.approx(film.seconds)
    assert max(span.end - span.start for span in film.spans) <= 6 + 1e-6


def test_pace_follows_the_style_and_the_shots():
    shots = [replace(PHOTO, emphasis=each) for each in (1, 0.7, 1.4, 0.7, 1.4, 1)]
    calm, lively = (styled(photos(*[3.5] * 6), shots, style) for style in ("calm", "lively"))
    assert calm.seconds == pytest.approx(21, rel=0.04)
    assert lively.seconds < 0.75 * calm.seconds
    for film in (calm, lively):
        _, brief, long, *_ = np.diff([0, *film.cuts])
        assert long > 1.4 * brief


def test_a_photo_that_a_person_holds_for_long_stays_so():
    film = styled(photos(3, 12, 3), [PHOTO] * 3, "lively")
    assert film.segments[1].end == pytest.approx(12, abs=0.6)


@given(
    st.lists(st.tuples(st.floats(0, 1), st.floats(1, 5), st.floats(0.1, 2)), min_size=1, max_size=6), styles
)
def test_no_word_is_cut_added_or_faded(rows, style):
    """Each speaker says one sentence, and begins another a second after the trim."""
    ends = [lead + words + pause for lead, words, pause in rows]
    segments = [
        Segment(Path(f"{at}.mp4"), 0, end, speech=Speech([(lead, lead + words), (end + 1, end + 3)]))
        for at, ((lead, words, _), end) in enumerate(zip(rows, ends, strict=True))
    ]
    film = styled(segments, [Shot(end + 3) for end in ends], style)
    assert [each.voiced for each in film.segments] == [each.voiced for each in segments]
    alone = zip(
        [0, *(span.end for span in film.spans)],
        [*(span.start for span in film.spans[1:]), film.seconds - film.fade_frames / 30],
        strict=False,
    )
    for words, (start, end) in zip(film.voiced, alone, strict=True):
        assert start - 1 / 30 <= words.start < words.end <= end + 1 / 30


def test_cards_show_the_title_and_then_each_chapter():
    chapters = ["Day 1", "Day 1", "Day 2: Ostia", "Day 3"]
    film = styled(photos(4, 3, 3, 4), [PHOTO] * 4, chapters=chapters)
    texts = [(card.heading, card.subheading) for card in film.cards]
    assert texts == [("Rome", "June 2024"), ("Day 1", ""), ("Day 2", "Ostia"), ("Day 3", "")]
    assert [card.frames.start for card in film.cards] == [0, *map(round, film.cuts[:3])]
    assert len(styled(photos(4, 3), [PHOTO] * 2, chapters=["Day 1"] * 2).cards) == 1
    parts = styled(photos(4, 3, 3), [PHOTO] * 3, chapters=["Part 1", "Part 1", "Part 2"])
    assert [card.heading for card in parts.cards] == ["Rome", "Part 2"]
    assert not styled(
        photos(4, 3), [PHOTO] * 2, chapters=chapters[1:3], title_card=False, chapter_cards=False
    ).cards


@pytest.mark.parametrize("shape", ["16:9", "9:16"])
@pytest.mark.parametrize(
    ("lettering", "text"), [("serif", "A very long title " * 11), ("bold", "رحلة إلى روما")]
)
@pytest.mark.parametrize(("is_raised", "top", "bottom"), [(False, 0.3, 0.9), (True, 0.05, 0.3)])
def test_lettering_stays_inside_the_frame_and_with_captions_above_a_speakers_eyes(
    shape, lettering, text, is_raised, top, bottom
):
    width, height = size = frame_size(shape, 360)
    card = Card(text, "Rome · June 2024", range(9), lettering, is_title=True, is_raised=is_raised)
    grey, alpha = np.asarray(card_picture(card, size)).transpose(2, 0, 1)
    rows, columns = np.nonzero((grey > 200) & (alpha > 200))
    assert 0.05 * width < columns.min() < columns.max() < 0.95 * width
    assert top * height < rows.min() < rows.max() < bottom * height


def rendered(film, folder):
    render(film, folder / "film.mp4", folder / "cache")
    return folder / "film.mp4"


@pytest.fixture
def grey(tmp_path):
    Image.new("RGB", (64, 36), (120, 120, 120)).save(tmp_path / "grey.png")
    return tmp_path / "grey.png"


def test_the_film_opens_on_its_title_and_closes_in_black_and_silence(tmp_path, grey):
    film = styled(photos(4, 4, path=grey), [PHOTO] * 2, size=(320, 180))
    with av.open(rendered(film, tmp_path)) as file:
        frames = [frame.to_ndarray(format="gray") for frame in file.decode(video=0)]
    assert len(frames) == round(film.seconds * 30)
    assert frames[0].max() > 220
    assert np.ptp(frames[film.cards[0].frames.stop + 1]) < 8
    assert frames[-1].max() < 4 < 100 < frames[-film.fade_frames - 1].min()
    samples = np.abs(read_samples(tmp_path / "film.mp4"))[: round(film.seconds * SAMPLE_RATE)]
    assert samples[-SAMPLE_RATE // 50 :].max() < 0.01 < samples[-SAMPLE_RATE : -SAMPLE_RATE // 2].max()


def sound_of(film, folder):
    with open_cache(folder) as cache:
        path = soundtrack(film, cache)
    return np.concatenate(list(read_audio(path, 0, round(film.seconds * SAMPLE_RATE))), axis=1)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("style", "music", "speaks"),
    [("calm", "calm-acoustic-2", False), ("calm", "energetic-electronic-1", True), ("plain", None, True)],
)
def test_a_film_is_as_loud_as_video_sites_expect_and_never_clips(tmp_path, grey, style, music, speaks):
    talk = write_frames(tmp_path / "talk.mp4", [flat(0)] * 5, fps=1, samples=tone(5, 0.02))
    segments = [*photos(4, 4, path=grey), *[Segment(talk, 0, 5, speech=Speech([(0.2, 4.6)]))] * speaks]
    samples = sound_of(styled(segments, [PHOTO, PHOTO, Shot(5)][: len(segments)], style, music), tmp_path)
    assert measure_loudness([samples])[0] == pytest.approx(-17, abs=1)
    assert np.abs(samples).max() < 0.95


def test_a_join_in_the_music_has_no_click_and_no_gap(tmp_path, grey):
    """The tone is a quarter of a cycle out of step across the join."""
    path = write_sound(tmp_path / "tone.wav", tone(4, 0.3, 100))
    music = Music(path, passages=[Passage(0, 0, 2), Passage(2, 0.5025, 3.9)])
    samples = sound_of(Timeline(photos(5.39, path=grey), music=music), tmp_path)[0]
    steps = np.abs(np.diff(samples))
    assert steps[90_000:100_000].max() < 1.2 * steps[40_000:80_000].max()
    assert np.ptp([decibels(samples, at, at + 0.02) for at in np.arange(1.7, 2.3, 0.02)]) < 1


@pytest.mark.parametrize(("kind", "adapter"), [("otio", "otio_json"), ("xml", "fcp_xml")])
def test_other_editors_get_the_cards_and_the_musics_passages(grey, kind, adapter):
    film = styled(photos(*[4] * 11, path=grey), [PHOTO] * 11, "lively", keeps_length=True)
    read = otio.adapters.read_from_string(export(film, "Rome", kind), adapter)
    assert read.duration().to_seconds() == pytest.approx(film.seconds, abs=1 / 30)
    assert [marker.name for marker in read.tracks.markers] == ["Rome, June 2024"]
    played = [clip.source_range.start_time.to_seconds() for clip in read.audio_tracks()[-1].find_clips()]
    assert len(played) > 1
    assert played == pytest.approx([passage.start for passage in film.music.passages], abs=1 / 30)
