"""A clip's story types, emotions, characters and actions: the fields of `Tags`."""

from dataclasses import asdict

from compute.signals.description import DESCRIPTION
from compute.signals.signal import Signal, When

SIGNAL = TAGS = Signal[dict](
    "tags",
    version=1,
    when=When.ON_DEMAND,
    stage="Tagging clips",
    compute=lambda assets, context: [list(map(asdict, context.assistant.tag(assets)))],
    needs=[DESCRIPTION],
    models=lambda context: {"language": context.assistant.model_names["language"]},
    uses_assistant=True,
)
