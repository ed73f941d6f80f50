"""Sentence-BERT vectors."""

from collections.abc import Sequence
from functools import cache
from typing import Any

import numpy as np

from compute.models.hub import fetch_model

SENTENCE_MODEL = "sentence-transformers/all-MiniLM-L6-v2"


def embed_sentences(sentences: Sequence[str]) -> np.ndarray:
    """Unit-length rows, one a sentence."""
    return _encoder().encode(list(sentences), normalize_embeddings=True, show_progress_bar=False)


@cache
def _encoder() -> Any:
    from sentence_transformers import SentenceTransformer

    from compute.models.device import best_device, silence_transformers

    silence_transformers()
    return SentenceTransformer(str(fetch_model(SENTENCE_MODEL)), device=best_device().type)
