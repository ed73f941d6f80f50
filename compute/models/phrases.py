"""Vectors of phrases in the pictures' space. Those that every collection needs ship with the product."""

import json
from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path

import numpy as np
from safetensors import safe_open
from safetensors.numpy import save_file

from compute.models.pins import DEFAULT_VISUAL_MODEL

# They would take the default model a minute to compute.
SHIPPED = Path(__file__).with_suffix(".safetensors")
BATCH_SIZE = 16

PhraseEmbedder = Callable[[Sequence[str]], np.ndarray]


def phrase_vectors(phrases: Sequence[str], model: str = DEFAULT_VISUAL_MODEL) -> np.ndarray:
    """One unit-length row a phrase. Only a phrase that does not ship loads the model."""
    known = dict(shipped_vectors(model))
    missing = [phrase for phrase in phrases if phrase not in known]
    for first in range(0, len(missing), BATCH_SIZE):
        from compute.models.visual import embed_phrases

        batch = missing[first : first + BATCH_SIZE]
        known |= zip(batch, embed_phrases(model, batch), strict=True)
    return np.stack([known[phrase] for phrase in phrases])


@cache
def shipped_vectors(model: str) -> dict[str, np.ndarray]:
    with safe_open(SHIPPED, "numpy") as file:
        if file.metadata()["model"] != model:
            return {}
        rows = file.get_tensor("vectors").astype(np.float32)
        return dict(zip(json.loads(file.metadata()["phrases"]), rows, strict=True))


def ship(phrases: Sequence[str]) -> None:
    metadata = {"model": DEFAULT_VISUAL_MODEL, "phrases": json.dumps(list(phrases))}
    save_file({"vectors": phrase_vectors(phrases).astype(np.float16)}, SHIPPED, metadata)
