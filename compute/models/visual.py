"""Pictures and phrases as unit vectors in one space, from a checkpoint of the CLIP family.

Each tower is loaded alone and stays loaded, so that a worker's next search is quick.
"""

from collections.abc import Callable, Sequence

import numpy as np
import torch
from PIL import Image

from compute.models import siglip
from compute.models.device import best_device, best_dtype, falls_back_to_cpu, has_int8, kept_loaded
from compute.models.hub import fetch_model
from compute.models.pins import DEFAULT_VISUAL_MODEL


@falls_back_to_cpu
@torch.inference_mode()
def embed_pictures(name: str, pictures: Sequence[Image.Image], side: int | None) -> np.ndarray:
    """`side` is the pixels across that the model is shown; None is the size that it was trained on."""
    return _unit_rows(_picture_tower(name)(pictures, side))


@falls_back_to_cpu
@torch.inference_mode()
def embed_phrases(name: str, phrases: Sequence[str]) -> np.ndarray:
    return _unit_rows(_text_tower(name)([phrase.lower() for phrase in phrases]))


@kept_loaded
def _picture_tower(name: str) -> Callable[[Sequence[Image.Image], int | None], torch.Tensor]:
    if name == DEFAULT_VISUAL_MODEL:
        device = best_device(name)
        return siglip.PictureTower(fetch_model(name), device, best_dtype(device), is_int8=has_int8(device))
    from compute.models.clip_family import PictureTower

    return PictureTower(name)


@kept_loaded
def _text_tower(name: str) -> Callable[[Sequence[str]], torch.Tensor]:
    if name == DEFAULT_VISUAL_MODEL:
        device = best_device(name)
        return siglip.TextTower(fetch_model(name), device, best_dtype(device))
    from compute.models.clip_family import TextTower

    return TextTower(name)


def _unit_rows(rows: torch.Tensor) -> np.ndarray:
    return torch.nn.functional.normalize(rows.float()).cpu().numpy()
