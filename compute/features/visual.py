"""Pictures and phrases as unit vectors in one space, from a checkpoint of the CLIP family."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any

import numpy as np
import torch
from PIL import Image
from transformers import AutoImageProcessor, AutoModel, PreTrainedTokenizerFast

from compute.device import load_model
from compute.errors import UserError
from compute.hub import fetch_model
from compute.progress import silent


class VisualModel:
    def __init__(self, name: str) -> None:
        # Weights are mapped from disk, so the tower that a process never calls costs it nothing.
        self.model = load_model(AutoModel, name, silent)
        if not hasattr(self.model, "get_text_features"):
            raise UserError(f"The model {name} does not match pictures with text, as CLIP and SigLIP do.")
        folder = fetch_model(name)
        self.processor = AutoImageProcessor.from_pretrained(folder)
        # AutoTokenizer would ask for SentencePiece, to read the vocabulary that tokenizer.json holds too.
        self.tokenizer = PreTrainedTokenizerFast.from_pretrained(folder)

    @torch.inference_mode()
    def embed_pictures(self, pictures: Sequence[Image.Image]) -> np.ndarray:
        pixels = self.processor(images=list(pictures), return_tensors="pt")["pixel_values"]
        return _unit_rows(self.model.get_image_features(pixels.to(self.model.device, self.model.dtype)))

    @torch.inference_mode()
    def embed_phrases(self, phrases: Sequence[str]) -> np.ndarray:
        # SigLIP reads its answer at the last position, so it needs the full padding it was trained with.
        tokens = self.tokenizer(
            [phrase.lower() for phrase in phrases],
            padding="max_length",
            max_length=self.model.config.text_config.max_position_embeddings,
            truncation=True,
            return_tensors="pt",
        )
        return _unit_rows(self.model.get_text_features(tokens["input_ids"].to(self.model.device)))


@lru_cache(maxsize=1)
def visual_model(name: str) -> VisualModel:
    """The model stays loaded, so that a worker's next search is quick."""
    return VisualModel(name)


def _unit_rows(output: Any) -> np.ndarray:
    return torch.nn.functional.normalize(output.pooler_output.float()).cpu().numpy()
