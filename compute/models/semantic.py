"""What a window of footage shows, as one unit vector from an image model."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from PIL import Image
from transformers import AutoImageProcessor, AutoModel

from compute.errors import UserError
from compute.models.device import falls_back_to_cpu, kept_loaded, load_model
from compute.models.hub import fetch_model
from compute.progress import silent

# A quarter of the work of the usual 224 pixels, and a whole number of patches of 14 or 16.
SIDE = 112


@falls_back_to_cpu
@torch.inference_mode()
def embed_windows(name: str, windows: Sequence[Sequence[np.ndarray]]) -> np.ndarray:
    """One row a window: the mean of its RGB pictures' embeddings. All windows have as many pictures."""
    model, processor = _extractor(name)
    squares = [Image.fromarray(picture).resize((SIDE, SIDE)) for window in windows for picture in window]
    pixels = processor(images=squares, do_resize=False, do_center_crop=False, return_tensors="pt")
    output = model(pixels["pixel_values"].to(model.device, model.dtype), interpolate_pos_encoding=True)
    rows = torch.nn.functional.normalize(output.pooler_output.float())
    return torch.nn.functional.normalize(rows.unflatten(0, (len(windows), -1)).mean(dim=1)).cpu().numpy()


@kept_loaded
def _extractor(name: str) -> tuple[Any, Any]:
    model = load_model(AutoModel, name, silent)
    model = getattr(model, "vision_model", model)
    if not hasattr(model.config, "patch_size"):
        raise UserError(f"{name} is not a vision transformer, such as DINOv2, CLIP or SigLIP.")
    return model, AutoImageProcessor.from_pretrained(fetch_model(name))
