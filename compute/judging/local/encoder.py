"""The local judge's models. Each frame and phrase passes through them once, and its vector is stored."""

from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch
from PIL import Image
from transformers import AutoConfig, AutoImageProcessor, AutoModel

from compute.errors import UserError
from compute.judging.local import CONTENT_MODEL
from compute.language.replies import ReplyStore
from compute.models.device import falls_back_to_cpu, kept_loaded, load_model
from compute.models.hub import fetch_model
from compute.models.visual import embed_phrases, embed_pictures
from compute.progress import silent

CONTENT_SIDE = 160
# The whole frame, not its middle, in patches of 14 pixels.
APPEARANCE_SIZE = {"height": 168, "width": 224}
BATCH_SIZE = 8


class FrameEncoder:
    def __init__(self, appearance_model: str, replies: ReplyStore) -> None:
        self.appearance_model = appearance_model
        self.replies = replies

    def appearance_vectors(self, frames: Iterable[Path]) -> dict[Path, np.ndarray]:
        """Unit vectors whose cosine says how alike two frames are."""
        return self._of_frames(
            "Looking at frames", [self.appearance_model, APPEARANCE_SIZE], frames, self._embed_appearance
        )

    def content_vectors(self, frames: Iterable[Path]) -> dict[Path, np.ndarray]:
        """Unit vectors in the space of `text_vectors`."""

        def embed(pictures: list[Image.Image]) -> np.ndarray:
            fetch_model(CONTENT_MODEL, self.replies.progress)
            return embed_pictures(CONTENT_MODEL, pictures, CONTENT_SIDE)

        return self._of_frames("Matching frames with words", [CONTENT_MODEL, CONTENT_SIDE], frames, embed)

    def text_vectors(self, phrases: Iterable[str]) -> dict[str, np.ndarray]:
        def embed(batch: Sequence[str]) -> np.ndarray:
            return embed_phrases(CONTENT_MODEL, batch)

        return self._cached("Reading titles", CONTENT_MODEL, sorted(set(phrases)), embed)

    def _of_frames(
        self, stage: str, setup: object, frames: Iterable[Path], embed: Callable[[list], np.ndarray]
    ) -> dict[Path, np.ndarray]:
        frames = dict.fromkeys(frames)
        paths = {frame.name: frame for frame in frames}
        vectors = self._cached(
            stage, setup, list(paths), lambda names: embed([Image.open(paths[name]) for name in names])
        )
        return {frame: vectors[frame.name] for frame in frames}

    def _cached(
        self, stage: str, setup: object, names: list[str], embed: Callable[[Sequence[str]], np.ndarray]
    ) -> dict[str, np.ndarray]:
        def ask(batch: Sequence[str]) -> list:
            return embed(batch).astype(float).round(5).tolist()

        rows = self.replies.answers(stage, [stage, setup], names, ask, BATCH_SIZE)
        return dict(zip(names, np.array(rows), strict=True))

    @falls_back_to_cpu
    @torch.inference_mode()
    def _embed_appearance(self, pictures: list[Image.Image]) -> np.ndarray:
        fetch_model(self.appearance_model, self.replies.progress)
        model, processor = _encoder(self.appearance_model)
        pixels = processor(images=pictures, size=APPEARANCE_SIZE, do_center_crop=False, return_tensors="pt")
        summary = model(pixels["pixel_values"].to(model.device, model.dtype)).pooler_output
        return torch.nn.functional.normalize(summary.float()).cpu().numpy()


@kept_loaded
def _encoder(name: str) -> tuple[Any, Any]:
    folder = fetch_model(name)
    if not (folder / "config.json").exists() or "dino" not in AutoConfig.from_pretrained(folder).model_type:
        raise UserError(
            f"The local judge needs a model of the DINOv2 family, and {name} is not "
            "one. Check STORYREEL_JUDGE_MODEL."
        )
    model = load_model(AutoModel, name, silent, allow_int8=True)
    return model, AutoImageProcessor.from_pretrained(folder)
