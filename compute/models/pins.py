"""The commit of each default model. Shipped vectors, classifiers and weights were made with these.

Stored signals are keyed by a model's name. Before moving a pin to other weights, raise the versions of the
signals that use the model, and make again what ships.
"""

from typing import NamedTuple

DEFAULT_VISUAL_MODEL = "google/siglip-base-patch16-224"


class Pin(NamedTuple):
    revision: str
    size: int  # In bytes, of the files that are downloaded.


PINS = {
    DEFAULT_VISUAL_MODEL: Pin("7fd15f0689c79d79e38b1c2e2e2370a7bf2761ed", 815_871_927),
    "openai/whisper-base": Pin("e37978b90ca9030d5170a5c07aadb050351a65bb", 294_776_748),
    "facebook/dinov2-small": Pin("ed25f3a31f01632728cabb09d1542f84ab7b0056", 88_250_943),
    "facebook/dinov2-with-registers-small": Pin("0d9846e56b43a21fa46d7f3f5070f0506a5795a9", 88_257_637),
    "sentence-transformers/all-MiniLM-L6-v2": Pin("1110a243fdf4706b3f48f1d95db1a4f5529b4d41", 91_567_913),
    "HuggingFaceTB/SmolVLM2-500M-Video-Instruct": Pin(
        "4cde9d208e19519c36917aa170fffc7e381aa0ad", 2_034_845_339
    ),
    "HuggingFaceTB/SmolLM2-1.7B-Instruct": Pin("31b70e2e869a7173562077fd711b654946d38674", 3_426_155_020),
}
