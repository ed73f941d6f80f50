"""Word errors and time beside the stock transformers pipeline, with the same model, and memory on long talk.

Both sides give word times and find the language, on each recording clean and in pink noise at 10 dB. Ours
includes decoding the file and voice detection; loading the model is left out of both. The pipeline runs
as its documentation shows it, and again with our number type and greedy search.
Usage: python -m benchmarks.transcription
"""

import tempfile
import time
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

import av
import numpy as np

from benchmarks.long_video import LARGEST_GROWTH, peak_megabytes
from benchmarks.support.apart import apart
from benchmarks.support.reporting import figure, versus
from benchmarks.support.talks import NOISE_DECIBELS, held_out_talks
from compute.audio.decode import audio_frames, read_audio
from compute.audio.silero import RATE
from compute.audio.voice import find_speech, read_mono
from compute.models.hub import fetch_model
from compute.render.writer import encoded, interleave, open_output
from compute.signals.signal import DEFAULT_SPEECH_MODEL
from compute.speech.passages import passages
from compute.speech.transcript import Recording, text_of
from compute.testing.media import SAMPLE_RATE, write_sound
from compute.testing.speech import with_noise

Transcriber = Callable[[Sequence[Path]], list[str]]


def duration(path: Path) -> float:
    with av.open(path) as file:
        return file.duration / av.time_base


def ours(paths: Sequence[Path]) -> list[str]:
    from compute.models.speech.transcriber import transcribe

    found = [passages(find_speech(path, 0, duration(path)).voiced) for path in paths]
    recordings = [
        Recording(path, None, tuple(each)) for path, own in zip(paths, found, strict=True) for each in own
    ]
    texts = dict.fromkeys(paths, "")
    for each, (words, _) in zip(recordings, transcribe(recordings, DEFAULT_SPEECH_MODEL), strict=True):
        texts[each.path] += f" {text_of(words)}"
    return list(texts.values())


def stock(is_tuned: bool) -> Transcriber:
    from transformers import pipeline

    from compute.models.device import best_dtype

    options = {"dtype": best_dtype()} if is_tuned else {}
    model = pipeline("automatic-speech-recognition", str(fetch_model(DEFAULT_SPEECH_MODEL)), **options)
    hear = partial(model, return_timestamps="word", generate_kwargs={"num_beams": 1} if is_tuned else {})

    def samples(path: Path) -> np.ndarray:
        return np.concatenate(list(read_mono(path, 0, duration(path), None)))

    return lambda paths: [hear({"raw": samples(path), "sampling_rate": RATE})["text"] for path in paths]


def word_errors(truth: Sequence[str], heard: Sequence[str]) -> int:
    row = list(range(len(heard) + 1))
    for count, word in enumerate(truth, 1):
        before, row = row, [count]
        for at, other in enumerate(heard):
            row.append(min(before[at] + (word != other), before[at + 1] + 1, row[at] + 1))
    return row[-1]


def measured(transcriber: Transcriber, truths: dict[Path, str]) -> tuple[float, float]:
    """Seconds after a first call, and errors in 100 words."""
    from transformers import WhisperTokenizer

    normalize = WhisperTokenizer.from_pretrained(fetch_model(DEFAULT_SPEECH_MODEL)).normalize
    transcriber([min(truths, key=duration)])
    started = time.perf_counter()
    texts = transcriber(list(truths))
    seconds = time.perf_counter() - started
    pairs = [
        (normalize(a).split(), normalize(b).split()) for a, b in zip(truths.values(), texts, strict=True)
    ]
    print([f"{word_errors(*pair)}/{len(pair[0])}" for pair in pairs])
    return seconds, 100 * sum(word_errors(*pair) for pair in pairs) / sum(len(truth) for truth, _ in pairs)


def write_minutes(source: Path, minutes: int) -> Path:
    out, seconds = source.with_name(f"{minutes}.mov"), int(duration(source))
    turns = range(round(minutes * 60 / seconds))
    blocks = (block for _ in turns for block in read_audio(source, 0, seconds * SAMPLE_RATE))
    with open_output(out, "mov") as file:
        interleave(
            file, encoded(file.add_stream("pcm_s16le", SAMPLE_RATE, layout="stereo"), audio_frames(blocks))
        )
    return out


def compare(folder: Path) -> Path:
    """Returns one of the recordings."""
    truths = {
        write_sound(folder / f"{talk.name}-{kind}.wav", samples / max(1, np.abs(samples).max())): talk.text
        for talk in held_out_talks()
        for kind, samples in (("clean", talk.samples), ("noisy", with_noise(talk.samples, NOISE_DECIBELS)))
        if talk.text
    }
    work = f"{sum(map(duration, truths)):.0f} s of talk"
    seconds, errors = measured(ours, truths)
    for peer, is_tuned in (("pipeline", False), ("greedy pipeline", True)):
        their_seconds, their_errors = measured(stock(is_tuned), truths)
        versus(f"Transcribing {work}", seconds, peer, their_seconds, "s", at_least=None if is_tuned else 2)
        rates = f"Word errors, {errors:.1f}% less the {peer}'s {their_errors:.1f}%"
        figure(rates, errors - their_errors, "points", at_most=1)
    return next(iter(truths))


def main() -> None:
    with tempfile.TemporaryDirectory(prefix="storyreel-benchmark-") as name:
        source = apart(compare, Path(name))
        small, large = (apart(peak_megabytes, ours, [write_minutes(source, each)]) for each in (6, 60))
    label = f"Memory to transcribe 60 minutes over 6 ({large:.0f} MB over {small:.0f} MB)"
    figure(label, large / small, "x", at_most=LARGEST_GROWTH)


if __name__ == "__main__":
    main()
