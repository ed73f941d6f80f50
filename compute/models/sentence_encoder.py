import numpy as np
from sentence_transformers import SentenceTransformer

from compute.models.device import best_device, falls_back_to_cpu, kept_loaded, silence_transformers
from compute.models.hub import fetch_model


@falls_back_to_cpu
def encode(name: str, sentences: list[str]) -> np.ndarray:
    return _encoder(name).encode(sentences, normalize_embeddings=True, show_progress_bar=False)


@kept_loaded
def _encoder(name: str) -> SentenceTransformer:
    silence_transformers()
    return SentenceTransformer(str(fetch_model(name)), device=best_device(name).type)
