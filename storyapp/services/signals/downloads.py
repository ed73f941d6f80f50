"""The local models that work needs, so that pages, the API and commands can say what it would download."""

from collections.abc import Sequence

from compute.signals.description import DESCRIPTION
from compute.signals.picture import PICTURE
from compute.signals.signal import Signal, model_names
from compute.signals.subject import SUBJECT
from compute.signals.tags import TAGS
from compute.signals.transcript import TRANSCRIPT
from storyapp.services.llm.assistants import assistant_models
from storyapp.services.signals.context import signal_context


def signal_models(signals: Sequence[Signal]) -> list[str]:
    return [
        *model_names([each for each in signals if not each.uses_assistant], signal_context()).values(),
        *assistant_models(describes=DESCRIPTION in signals, writes=TAGS in signals),
    ]


def first_film_models() -> list[str]:
    """At most these, since the last two are only for speech and for photos or crops."""
    return signal_models([PICTURE, TRANSCRIPT, SUBJECT])
