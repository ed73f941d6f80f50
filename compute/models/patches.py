"""What a vision transformer sees in each patch of a picture, and which patches it attends to."""

from typing import Any, NamedTuple

import numpy as np
import torch
from PIL import Image
from transformers import AutoModel

from compute.models.device import falls_back_to_cpu, kept_loaded, load_model
from compute.progress import silent

MEAN, DEVIATION = (0.485, 0.456, 0.406), (0.229, 0.224, 0.225)
# More unequal sides than this would leave too few patches across the shorter.
MAX_ASPECT = 6


class Patches(NamedTuple):
    """Arrays of rows by columns."""

    features: np.ndarray  # A vector a patch.
    attention: np.ndarray  # Of the class token in the last layer. Its mean is 1.


@falls_back_to_cpu
@torch.inference_mode()
def read_patches(name: str, picture: Image.Image, count: int) -> Patches:
    """The whole picture, in about `count` patches."""
    model = _model(name)
    aspect = float(np.clip(picture.width / picture.height, 1 / MAX_ASPECT, MAX_ASPECT))
    columns, rows, side = (
        round((count * aspect) ** 0.5),
        round((count / aspect) ** 0.5),
        model.config.patch_size,
    )
    scaled = np.asarray(picture.resize((columns * side, rows * side), Image.Resampling.BICUBIC))
    pixels = torch.from_numpy((scaled / 255 - MEAN) / DEVIATION).permute(2, 0, 1)[None]
    output = model(pixels.to(model.device, model.dtype), output_attentions=True)
    # The class token and the registers come first.
    features = output.last_hidden_state[0, -rows * columns :].float()
    heads = output.attentions[-1][0, :, 0, -rows * columns :].float()
    attention = (heads / heads.mean(dim=1, keepdim=True)).mean(dim=0)
    return Patches(
        features.reshape(rows, columns, -1).cpu().numpy(), attention.reshape(rows, -1).cpu().numpy()
    )


@kept_loaded
def _model(name: str) -> Any:
    model = load_model(AutoModel, name, silent)
    model.set_attn_implementation("eager")
    return model
