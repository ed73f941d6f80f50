"""A made-up transcript for the studio's footage, whose clips last 3 s."""

from compute.signals.transcript import TRANSCRIPT
from compute.signals.voice import VOICE
from compute.speech.transcript import Word
from storyapp.services.signals.store import forget_values
from storyapp.testing.rows import store_values

VOICED = [(0.1, 0.8), (1.1, 1.8), (2.2, 2.9)]
SENTENCES = ["We set off.", "It then rained.", "We came home."]


def spoken_words():
    return [
        Word(
            round(start + at * (end - start) / 3, 3),
            round(start + (at + 1) * (end - start) / 3, 3),
            f" {text}",
            at == 0,
            at == 2,
        )
        for (start, end), sentence in zip(VOICED, SENTENCES, strict=True)
        for at, text in enumerate(sentence.split())
    ]


def give_speech(clip, words=None):
    transcript = {"words": words or spoken_words(), "language": "en"}
    forget_values(TRANSCRIPT, [clip])
    store_values(VOICE, {clip: {"passages": [VOICED], "track": None}})
    store_values(TRANSCRIPT, {clip: transcript})
    return clip
