"""The two towers of any checkpoint of the CLIP family, through transformers."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from PIL import Image
from torch import Tensor
from transformers import AutoImageProcessor, AutoModel, PreTrainedTokenizerFast

from compute.errors import UserError
from compute.models.device import load_model
from compute.models.hub import fetch_model
from compute.progress import silent


class PictureTower:
    def __init__(self, name: str) -> None:
        self.model = load_model(_Without("text_model"), name, silent, allow_int8=True)
        self.processor = AutoImageProcessor.from_pretrained(fetch_model(name))

    def __call__(self, pictures: Sequence[Image.Image], side: int | None) -> Tensor:
        size = {"size": {"height": side, "width": side}} if side else {}
        pixels = self.processor(images=list(pictures), return_tensors="pt", **size)["pixel_values"]
        pixels = pixels.to(self.model.device, self.model.dtype)
        return self.model.get_image_features(pixels, interpolate_pos_encoding=bool(side)).pooler_output


class TextTower:
    def __init__(self, name: str) -> None:
        self.model = load_model(_Without("vision_model"), name, silent)
        # AutoTokenizer would ask for SentencePiece, to read the vocabulary that tokenizer.json holds too.
        self.tokenizer = PreTrainedTokenizerFast.from_pretrained(fetch_model(name))

    def __call__(self, phrases: Sequence[str]) -> Tensor:
        # SigLIP reads its answer at the last position, so it needs the full padding it was trained with.
        tokens = self.tokenizer(
            list(phrases),
            padding="max_length",
            max_length=self.model.config.text_config.max_position_embeddings,
            truncation=True,
            return_tensors="pt",
        )
        return self.model.get_text_features(tokens["input_ids"].to(self.model.device)).pooler_output


@dataclass
class _Without:
    """A model class that lacks one tower. Weights are mapped from disk, so that tower's are never read."""

    tower: str

    def from_pretrained(self, folder: Path, **options: Any) -> Any:
        model = AutoModel.from_pretrained(folder, **options)
        if not (hasattr(model, "get_text_features") and hasattr(model, self.tower)):
            raise UserError("STORYREEL_VISUAL_MODEL must name a model of the CLIP or SigLIP family.")
        delattr(model, self.tower)
        return model
