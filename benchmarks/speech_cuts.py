"""How often an automatic cut falls inside speech, on recordings that no setting was chosen on.

The words' times come from wav2vec 2.0 on the clean sound, a model that the product does not use. Speech is
its words and the gaps under 0.15 s between them. The cuts are those that divide long takes, each clip's trims
to 2, 4 and 8 s, and `arc`'s stories at four lengths, with and without the beat. A cut in the picture that the
sound plays through is no cut. Everything runs again in pink noise at 10 dB.
Usage: python -m benchmarks.speech_cuts
"""

import tempfile
from collections.abc import Iterator, Sequence
from itertools import pairwise
from pathlib import Path
from unittest.mock import patch

import av
import numpy as np

from benchmarks.support.reporting import figure
from benchmarks.support.scratch_home import start_django
from benchmarks.support.talks import NOISE_DECIBELS, Talk, held_out_talks
from compute.arc.trims import trim_to
from compute.audio.silero import RATE
from compute.audio.voice import read_mono
from compute.models.hub import fetch_model
from compute.progress import silent
from compute.render.sound.beat_sync import on_the_beat
from compute.render.timeline import Segment, Timeline
from compute.speech.transcript import Speech, TimeRange
from compute.testing.media import SAMPLE_RATE, write_frames
from compute.testing.speech import with_noise, write_talk
from compute.video.scan import scan

ALIGNER = "facebook/wav2vec2-base-960h"
STEP_SECONDS = 0.02
# The model marks a letter at about its start, so a word sounds a little longer than its letters.
BEFORE_WORD, AFTER_WORD = 0.02, 0.06
MIN_PAUSE, PAUSE_REACH = 0.15, 2.0
Cut = tuple[Path, float]


def word_times(path: Path, seconds: float) -> list[TimeRange]:
    import torch
    from transformers import Wav2Vec2ForCTC, Wav2Vec2Processor

    folder = fetch_model(ALIGNER)
    processor, model = Wav2Vec2Processor.from_pretrained(folder), Wav2Vec2ForCTC.from_pretrained(folder)
    inputs = processor(np.concatenate(list(read_mono(path, 0, seconds, None))), sampling_rate=RATE)
    with torch.inference_mode():
        letters = model(torch.tensor(np.array(inputs.input_values))).logits[0].argmax(1)
    return [
        (word["start_offset"] * STEP_SECONDS - BEFORE_WORD, word["end_offset"] * STEP_SECONDS + AFTER_WORD)
        for word in processor.tokenizer.decode(letters, output_word_offsets=True).word_offsets
    ]


def as_speech(words: Sequence[TimeRange]) -> Speech:
    voiced: list[TimeRange] = []
    for start, end in words:
        voiced.append((voiced.pop()[0] if voiced and start - voiced[-1][1] < MIN_PAUSE else start, end))
    return Speech(voiced)


def write(talk: Talk, samples: np.ndarray, folder: Path) -> Path:
    path = folder / f"{talk.name}.mp4"
    if not talk.video:
        return write_talk(path, samples, seed=len(samples))
    with av.open(talk.video) as file:
        pictures = (frame.to_ndarray(format="rgb24") for frame in file.decode(video=0))
        return write_frames(path, pictures, fps=file.streams.video[0].average_rate, samples=samples)


def sound_cuts(segments: Sequence[Segment]) -> Iterator[Cut]:
    """Where the sound starts and stops."""
    for before, after in pairwise([None, *segments, None]):
        if not (before and after and after.continues(before)):
            yield from [(before.sound.path, before.sound.end)] if before and not before.muted else ()
            yield from [(after.sound.path, after.sound.start)] if after and not after.muted else ()


def cuts_by_kind(folder: Path) -> dict[str, list[Cut]]:
    from storyapp.services.editing.segments import segments_of
    from storyapp.services.library.collections import collection_named
    from storyapp.services.library.ingest import ingest
    from storyapp.services.library.spoken import transcribe_library
    from storyapp.services.llm.assistants import assistant_for
    from storyapp.services.stories.ideation import propose_stories
    from storyapp.services.stories.requests import IdeationRequest

    collection = collection_named(folder.name, create=True)
    ingest(collection, [folder], silent)
    transcribe_library(silent, collection.pk)
    clips = collection.clips.select_related("source").in_bulk()
    in_picture = {(path, time) for path in folder.iterdir() for time in _picture_cuts(path)}
    starts = [(clip.excerpt.path, clip.start) for clip in clips.values() if clip.start]
    cuts = {
        "long takes": [
            (path, time)
            for path, time in starts
            if not any(path == p and abs(time - t) < 0.6 for p, t in in_picture)
        ],
        "trims": [
            (clip.excerpt.path, time)
            for clip in clips.values()
            for each in (2, 4, 8)
            for time in trim_to(clip, each)
        ],
        "stories": [],
        "stories on the beat": [],
    }
    for seconds in (None, 20, 40, 60):
        request = IdeationRequest(seconds=seconds)
        for story in propose_stories(
            collection, request, assistant_for(collection, silent), silent
        ).stories.all():
            timeline = Timeline(list(segments_of(story.edit.clips, clips)))
            ends = [clips[pk].end for pk in story.edit.clip_ids]
            cuts["stories"] += sound_cuts(timeline.segments)
            cuts["stories on the beat"] += sound_cuts(
                on_the_beat(timeline, ends, 60, np.arange(0, 60, 0.6).tolist()).segments
            )
    return cuts


def _picture_cuts(path: Path) -> Iterator[float]:
    """All that a scan finds when it may not divide a take."""
    with patch("compute.video.shots.boundaries.MAX_SHOT_SECONDS", np.inf):
        yield from (time for shot in scan(path) for time in (shot.start, shot.end))


def report(label: str, cuts: dict[str, list[Cut]], words: dict[str, list[TimeRange]]) -> None:
    inside = split = total = 0
    for kind, found in cuts.items():
        faults = [(path, time) for path, time in found if as_speech(words[path.stem]).is_inside(time)]
        print(
            f"{label}, {kind}: {len(faults)} of {len(found)}",
            sorted({(p.stem, round(t, 2)) for p, t in faults}),
        )
        for path, time in faults:
            edges = np.ravel(as_speech(words[path.stem]).voiced)
            split += Speech(words[path.stem]).is_inside(time) and np.abs(edges - time).min() <= PAUSE_REACH
        inside, total = inside + len(faults), total + len(found)
    figure(f"Cuts inside speech, of {total}, {label}", 100 * inside / total, "%", at_most=5)
    figure(f"Cuts that split a word within 2 s of a pause, {label}", split, at_most=0)


def main() -> None:
    start_django()
    talks = [talk for talk in held_out_talks() if talk.name != "13697_11991_000000"]
    with tempfile.TemporaryDirectory(prefix="storyreel-benchmark-") as name:
        clean, noisy = Path(name, "clean"), Path(name, "noisy")
        words = {
            talk.name: word_times(write(talk, talk.samples, clean), len(talk.samples) / SAMPLE_RATE)
            for talk in talks
        }
        for talk in talks:
            write(talk, with_noise(talk.samples, NOISE_DECIBELS), noisy)
        report("clean", cuts_by_kind(clean), words)
        report("in noise", cuts_by_kind(noisy), words)


if __name__ == "__main__":
    main()
