"""The words that are said in a clip, with their times and their language. No model runs without speech."""

from collections.abc import Iterator, Sequence
from typing import TypedDict

from compute.asset import Asset
from compute.progress import batches
from compute.signals.signal import Signal, SignalContext, When
from compute.signals.voice import VOICE
from compute.speech.transcript import Recording, Word

STAGE = "Transcribing speech (clips)"
# Neighbouring clips share their passages, so these hold about as many as the model takes at once.
BATCH_SIZE = 16


class Transcript(TypedDict):
    words: list[Word]
    language: str


def compute(assets: Sequence[Asset], context: SignalContext) -> Iterator[list[Transcript]]:
    if not any(map(_recordings, assets)):
        yield [{"words": [], "language": ""} for _ in assets]
        return
    from compute.models.speech.transcriber import transcribe

    heard: dict[Recording, tuple[list[Word], str]] = {}
    for batch in batches(assets, BATCH_SIZE, STAGE, context.progress):
        needed = list(dict.fromkeys(each for asset in batch for each in _recordings(asset)))
        heard = {each: heard[each] for each in needed if each in heard}
        new = [each for each in needed if each not in heard]
        heard |= zip(new, transcribe(new, context.speech_model, context.progress), strict=True)
        yield [_own(asset, [heard[each] for each in _recordings(asset)]) for asset in batch]


def _recordings(asset: Asset) -> list[Recording]:
    voice = VOICE.of(asset)
    return [
        Recording(asset.excerpt.path, voice["track"], tuple((start, end) for start, end in passage))
        for passage in voice["passages"]
    ]


def _own(asset: Asset, heard: Sequence[tuple[list[Word], str]]) -> Transcript:
    start, end = asset.excerpt.start, asset.excerpt.end
    own = [([word for word in words if start <= word.middle < end], language) for words, language in heard]
    most, language = max(own, key=lambda each: len(each[0]), default=([], ""))
    return {"words": [word for words, _ in own for word in words], "language": language if most else ""}


SIGNAL = TRANSCRIPT = Signal(
    "transcript",
    version=1,
    when=When.ON_DEMAND,
    stage=STAGE,
    compute=compute,
    needs=[VOICE],
    models=lambda context: {"speech": context.speech_model},
)
