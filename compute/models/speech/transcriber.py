"""Turns passages of speech into timed words, a few passages at a time."""

from collections.abc import Iterator, Sequence
from itertools import accumulate
from typing import Any

import numpy as np

from compute.audio.silero import RATE
from compute.audio.voice import read_mono
from compute.models.hub import fetch_model
from compute.models.speech.whisper import Hypothesis, hear, whisper
from compute.progress import Progress, batches, silent
from compute.speech.passages import kept_ranges
from compute.speech.sentences import fitted
from compute.speech.transcript import Recording, TimeRange, Word

BATCH_SIZE = 8
# Seeking past a shorter pause takes longer than decoding it.
MAX_DECODED_PAUSE = 5.0
# Written without spaces, so any whole character may begin a word.
UNSPACED_LANGUAGES = {"zh", "ja", "th", "lo", "my", "yue"}
# The model's text is dropped if it doubts that anyone spoke and is unsure of the words, or very unsure.
NO_SPEECH, UNSURE, VERY_UNSURE = 0.5, -0.8, -1.3
# What it writes on silence or noise can be sure, but has few different tokens: "Thank you.", or a loop.
SURELY_NO_SPEECH, MOST_INVENTED_TOKENS = 0.7, 20


def transcribe(
    recordings: Sequence[Recording], model_name: str, progress: Progress = silent
) -> Iterator[tuple[list[Word], str]]:
    """The words and the language code of each."""
    fetch_model(model_name, progress)
    tokenizer = whisper(model_name).processor.tokenizer
    for batch in batches(recordings, BATCH_SIZE, "", silent):
        kept = [kept_ranges(recording.voiced) for recording in batch]
        guesses = hear(model_name, list(map(_sound, batch, kept)))
        for recording, ranges, guess in zip(batch, kept, guesses, strict=True):
            words = [] if _is_invented(guess) else _words(guess, ranges, tokenizer)
            yield fitted(words, recording.voiced), guess.language


def _sound(recording: Recording, kept: Sequence[TimeRange]) -> np.ndarray:
    """The kept ranges, end to end. Those that lie close together are decoded in one pass."""
    pieces, groups = [], [[kept[0]]]
    for each in kept[1:]:
        if each[0] - groups[-1][-1][1] > MAX_DECODED_PAUSE:
            groups.append([])
        groups[-1].append(each)
    for group in groups:
        origin = group[0][0]
        samples = np.concatenate(list(read_mono(recording.path, origin, group[-1][1], recording.track)))
        pieces += [samples[round((a - origin) * RATE) : round((b - origin) * RATE)] for a, b in group]
    return np.concatenate(pieces)


def _is_invented(guess: Hypothesis) -> bool:
    if guess.no_speech > SURELY_NO_SPEECH and len(set(guess.tokens)) <= MOST_INVENTED_TOKENS:
        return True
    return guess.log_probability < (UNSURE if guess.no_speech > NO_SPEECH else VERY_UNSURE)


def _words(guess: Hypothesis, kept: Sequence[TimeRange], tokenizer: Any) -> list[Word]:
    ends = list(accumulate((end - start for start, end in kept), initial=0.0))
    times = np.interp(guess.times, np.repeat(ends, 2)[1:-1], np.ravel(kept)).tolist()
    words: list[Word] = []
    first = 0
    for stop in range(1, len(guess.tokens) + 1):
        text = tokenizer.decode(guess.tokens[first:stop], clean_up_tokenization_spaces=False)
        # One character may take several tokens.
        if text.endswith("\ufffd") and stop < len(guess.tokens):
            continue
        has_letters = any(map(str.isalnum, text))
        begins = text.startswith(" ") or (has_letters and guess.language in UNSPACED_LANGUAGES)
        if words and not (begins and any(map(str.isalnum, words[-1].text))):
            end = times[stop] if has_letters else words[-1].end
            words[-1] = Word(words[-1].start, end, words[-1].text + text)
        else:
            words.append(Word(times[first], times[stop], text))
        first = stop
    return [
        word._replace(text=word.text.replace("\ufffd", ""))
        for word in words
        if any(map(str.isalnum, word.text))
    ]
