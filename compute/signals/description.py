"""VISIAR's first stage: what a clip shows, in words."""

from compute.signals.signal import Signal, When

SIGNAL = DESCRIPTION = Signal[str](
    "description",
    version=1,
    when=When.ON_DEMAND,
    stage="Describing clips",
    compute=lambda assets, context: [context.assistant.describe(assets)],
    models=lambda context: {"captions": context.assistant.model_names["captions"]},
    uses_assistant=True,
)
