"""Sentence-BERT vectors. Pages import this, so the model's code is imported late."""

from collections.abc import Sequence

import numpy as np

SENTENCE_MODEL = "sentence-transformers/all-MiniLM-L6-v2"


def embed_sentences(sentences: Sequence[str]) -> np.ndarray:
    """Unit-length rows, one a sentence."""
    from compute.models.sentence_encoder import encode

    return encode(SENTENCE_MODEL, list(sentences))
