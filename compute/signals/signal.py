"""A signal is one fact about a clip. It is computed when first needed, stored once, and versioned."""

import io
import json
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from typing import Any, Generic, NamedTuple, TypeVar

import numpy as np

from compute.asset import Asset
from compute.files import content_key
from compute.language.assistant import Assistant
from compute.models.phrases import DEFAULT_VISUAL_MODEL, PhraseEmbedder, phrase_vectors
from compute.progress import Progress, silent

Value = TypeVar("Value")

DEFAULT_SPEECH_MODEL = "openai/whisper-base"


class When(Enum):
    """When a signal is computed unasked. Any is also computed when a method or page needs it."""

    INGEST = auto()  # For every new clip, before the first stories.
    ON_DEMAND = auto()


class Codec(NamedTuple):
    encode: Callable[[Any], bytes]
    decode: Callable[[bytes], Any]


def _npz(arrays: Mapping[str, Any]) -> bytes:
    np.savez(file := io.BytesIO(), allow_pickle=False, **arrays)
    return file.getvalue()


JSON = Codec(lambda value: json.dumps(value).encode(), json.loads)
VECTOR = Codec(lambda row: row.astype(np.float32).tobytes(), lambda data: np.frombuffer(data, np.float32))
ARRAYS = Codec(_npz, lambda data: dict(np.load(io.BytesIO(data))))


@dataclass(frozen=True)
class SignalContext:
    """The models that the settings chose."""

    semantic_model: str
    progress: Progress = silent
    visual_model: str = DEFAULT_VISUAL_MODEL
    embed_phrases: PhraseEmbedder = phrase_vectors
    language_backend: Assistant | None = None
    speech_model: str = DEFAULT_SPEECH_MODEL

    @property
    def assistant(self) -> Assistant:
        assert self.language_backend, "This signal needs a context that has an assistant."
        return self.language_backend


@dataclass(frozen=True, eq=False)
class Signal(Generic[Value]):
    name: str
    version: int  # Raise it whenever the same clip would get another value.
    when: When
    stage: str  # What the progress bar says.
    # Yields the assets' values in order, in batches. Each batch is stored, so stopped work resumes.
    compute: Callable[[Sequence[Asset], SignalContext], Iterable[Sequence[Value]]]
    codec: Codec = JSON
    needs: Sequence["Signal"] = ()  # `compute` reads these with `of`.
    models: Callable[[SignalContext], dict[str, str]] = lambda context: {}  # By role, for a run's record.
    parameters: Callable[[SignalContext], object] = lambda context: None  # Any other JSON that shapes it.
    flags: Callable[[Value], Iterable[str]] = lambda value: ()  # Those that a value puts on its clip.
    uses_assistant: bool = False  # Which may be remote, and then runs only with an approval.

    def recipe(self, context: SignalContext) -> str:
        """A stored value is used only if it was made by this recipe."""
        needed = [signal.recipe(context) for signal in self.needs]
        return content_key(self.version, self.models(context), self.parameters(context), needed)

    def of(self, asset: Asset) -> Value:
        return asset.signals[self.name]


def model_names(signals: Iterable[Signal], context: SignalContext) -> dict[str, str]:
    return {role: name for signal in signals for role, name in signal.models(context).items()}
