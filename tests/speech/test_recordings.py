"""Real speech, through the detector, the renderer and the speech model."""

import json
from importlib.metadata import distribution
from xml.etree import ElementTree

import av
import numpy as np
import pytest

from compute.audio.silero import rate_frames
from compute.audio.voice import file_speech, read_mono
from compute.excerpt import Excerpt
from compute.render.encode import render
from compute.render.exports import export
from compute.render.timeline import Music, Segment, Timeline
from compute.signals.signal import DEFAULT_SPEECH_MODEL
from compute.speech.cuts import whole_sentences
from compute.speech.passages import passages
from compute.speech.transcript import Recording, text_of
from compute.testing.media import (
    SAMPLE_RATE,
    decibels,
    flat,
    read_samples,
    scene,
    tone,
    write_frames,
    write_sound,
)
from compute.testing.speech import joined, pink_noise, recording, with_noise, write_talk
from compute.video.scan import scan


@pytest.fixture(scope="module")
def sentences(test_data):
    return [recording(test_data / f"speech/audio/LJ001-000{number}.flac") for number in (2, 4, 6, 8)]


def heard(tmp_path, *segments, **finish):
    render(Timeline(segments, 160, 90, **finish), tmp_path / "film.mp4", tmp_path / "cache")
    return read_samples(tmp_path / "film.mp4")


def test_the_detector_agrees_with_its_makers_code(test_data):
    import torch

    samples = np.concatenate(list(read_mono(test_data / "speech/pauses.mp4", 0, 6, None)))
    model = torch.jit.load(distribution("silero-vad").locate_file("silero_vad/data/silero_vad.jit"))

    ours = rate_frames(np.array_split(samples, 7))[0]

    assert ours == pytest.approx(
        model.audio_forward(torch.tensor(samples)[None], 16_000)[0, : len(ours)], abs=1e-3
    )


@pytest.mark.parametrize("name", ["snr60", "snr10"])
def test_no_trim_splits_a_word(test_data, name):
    folder = test_data / "cases/speech-in-noise"
    words, speech = (
        json.loads((folder / "truth.json").read_text())["words"],
        file_speech(folder / f"{name}.mp4"),
    )

    cuts = [cut for at in np.linspace(0, 10, 40) for cut in whole_sentences(speech, (at, at + 3), (0, 13.7))]

    assert not [cut for cut in cuts for start, end in words if start < cut < end]


@pytest.mark.slow
def test_a_long_take_is_divided_between_its_recordings(tmp_path, sentences):
    path = write_talk(tmp_path / "talk.mp4", with_noise(joined(sentences * 2, pause=1), 10))
    middles = np.cumsum([1 + len(each) / SAMPLE_RATE for each in sentences * 2]) + 0.5

    starts = [shot.start for shot in scan(path, file_speech(path))][1:]

    assert starts
    assert all(np.abs(middles - start).min() < 0.5 for start in starts)


def test_a_fade_that_someone_speaks_through_stays_in_the_clips(tmp_path, sentences):
    levels = np.interp(np.arange(150) / 30, [2, 2.5, 3], [1, 0, 1])
    pictures = [(scene(seed=at // 75) * level).astype(np.uint8) for at, level in enumerate(levels)]
    path = write_frames(tmp_path / "a.mp4", pictures, samples=sentences[1][: 5 * SAMPLE_RATE])

    (before, after), (first, second) = scan(path), scan(path, file_speech(path))

    assert before.end < after.start
    assert first.end == second.start


@pytest.mark.slow
def test_wind_is_not_raised_and_does_not_duck_the_music(tmp_path):
    wind = 0.02 * pink_noise(5 * SAMPLE_RATE) * (1.2 + np.sin(np.arange(5 * SAMPLE_RATE) / 9000))
    path, music = (
        write_talk(tmp_path / "wind.mp4", wind),
        Music(write_sound(tmp_path / "m.wav", tone(9, 0.3))),
    )

    alone = heard(tmp_path, Segment(path, 0, 5))
    mixed, tune = (heard(tmp_path, Segment(path, 0, 5, muted=muted), music=music) for muted in (False, True))

    assert decibels(alone, 0.5, 4.5) <= decibels(wind, 0.5, 4.5)
    assert decibels(mixed, 1, 2.5) >= decibels(tune, 1, 2.5) > decibels(mixed - tune, 1, 2.5) + 3


def test_the_track_with_the_speech_is_heard(tmp_path, sentences):
    voice = sentences[1][: 4 * SAMPLE_RATE]
    parts = [
        write_talk(tmp_path / "a.mov", 0.05 * pink_noise(len(voice))),
        write_talk(tmp_path / "b.mov", voice),
    ]
    with av.open(parts[0]) as one, av.open(parts[1]) as two, av.open(tmp_path / "both.mov", "w") as out:
        sources = [*one.streams, two.streams.audio[0]]
        copies = {each: out.add_stream_from_template(each) for each in sources}
        for packet in [each for each in (*one.demux(), *two.demux(audio=0)) if each.size]:
            packet.stream = copies[packet.stream]
            out.mux(packet)

    samples = heard(tmp_path, Segment(both := tmp_path / "both.mov", 0, 4))

    assert np.corrcoef(samples[: len(voice)], voice)[0, 1] > 0.9
    exported = export(Timeline([Segment(both, 0, 4, speech=file_speech(both))]), "Film", "xml")
    assert ElementTree.fromstring(exported).findtext(".//sourcetrack/trackindex") == "2"


@pytest.mark.slow
def test_a_voice_runs_unbroken_through_a_cut_and_under_a_cutaway(tmp_path, sentences):
    path = write_talk(tmp_path / "a.mp4", sentences[1])
    other, speech = write_frames(tmp_path / "b.mp4", [flat(0)] * 60, samples=tone(2)), file_speech(path)
    pieces = [Segment(path, 0, 1.01, speech=speech), Segment(path, 1.01, 2.5, speech=speech)]
    cutaway = Segment(other, 0, 1.5, speech=speech, voice_over=Excerpt(path, "", 2.5, 4))

    whole = heard(tmp_path, Segment(path, 0, 4, speech=speech))

    assert heard(tmp_path, *pieces, cutaway, dissolve=True) == pytest.approx(whole, abs=1e-3)


def transcript(path):
    from compute.models.speech.transcriber import transcribe

    speech = file_speech(path)
    return list(
        transcribe(
            [Recording(path, None, tuple(each)) for each in passages(speech.voiced)], DEFAULT_SPEECH_MODEL
        )
    )


@pytest.mark.model
def test_words_have_their_times_in_the_file_despite_a_long_pause(test_data):
    [(words, language)] = transcript(test_data / "speech/pauses.mp4")

    assert language == "en"
    assert "example video for your convenience" in text_of(words)
    assert words[-1].text.startswith(" Banana")
    assert words[-1].start == pytest.approx(40, abs=0.2)


@pytest.mark.model
@pytest.mark.parametrize(
    ("name", "language", "said"),
    [("13697_11991_000000.opus", "es", "sorpresa"), ("common_voice_ja_24511055.mp3", "ja", "キャンプ")],
)
def test_the_language_is_found(tmp_path, test_data, name, language, said):
    [(words, found)] = transcript(
        write_talk(tmp_path / "a.mp4", recording(test_data / "speech/audio" / name))
    )

    assert (found, said in text_of(words), len(words) > 8) == (language, True, True)


@pytest.mark.model
def test_the_decoder_agrees_with_the_stock_one_while_its_beams_change():
    import torch
    from transformers import WhisperConfig, WhisperModel

    from compute.models.speech.whisper_decoder import Decoder

    torch.manual_seed(0)
    sizes = {
        "d_model": 24,
        "decoder_ffn_dim": 32,
        "encoder_ffn_dim": 32,
        "encoder_layers": 1,
        "init_std": 0.3,
    }
    stock, states = WhisperModel(WhisperConfig(**sizes)).decoder.eval(), torch.randn(2, 9, 24)
    decoder = Decoder(stock, states)

    decoder(torch.tensor([[[1, 2], [3, 4]], [[5, 6], [7, 8]]]))
    decoder.keep([1], [3, 2])
    ours = decoder(torch.tensor([[[9], [10]]]))[0]

    theirs = stock(torch.tensor([[7, 8, 9], [5, 6, 10]]), encoder_hidden_states=states[[1, 1]])[0][:, -1]
    assert torch.allclose(ours, theirs, atol=1e-4)


@pytest.mark.model
def test_noise_that_the_detector_let_through_gives_no_text(tmp_path):
    from compute.models.speech.transcriber import transcribe

    sounds = [0.1 * pink_noise(4 * SAMPLE_RATE), tone(4), np.zeros(4 * SAMPLE_RATE)]
    recordings = [
        Recording(write_sound(tmp_path / f"{n}.wav", each), None, ((0.5, 3.5),))
        for n, each in enumerate(sounds)
    ]

    assert [words for words, _ in transcribe(recordings, DEFAULT_SPEECH_MODEL)] == [[], [], []]
