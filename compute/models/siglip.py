"""The default picture model's two towers, straight from its weights.

Importing transformers and loading through it takes longer than embedding a hundred pictures.
"""

from collections.abc import Callable, Sequence
from functools import cache, partial
from pathlib import Path

import numpy as np
import torch
from PIL import Image
from safetensors import safe_open
from tokenizers import Tokenizer
from torch import Tensor
from torch.nn import functional

from compute.models.siglip_layers import (
    HEADS,
    LAYERS,
    WIDTH,
    Affine,
    Int8Layer,
    Layer,
    normalized,
    rotated,
    with_mlp,
)

PATCH, TRAINED_SIDE = 16, 224
PADDING = "</s>"


class _Checkpoint:
    """One tower's weights. The other's are never read."""

    def __init__(self, folder: Path, tower: str, device: torch.device, dtype: torch.dtype) -> None:
        self.path, self.tower, self.device, self.dtype = folder / "model.safetensors", tower, device, dtype

    def tensor(self, name: str) -> Tensor:
        # Opened for each, so that the file's pages do not stay in this process's memory.
        with safe_open(self.path, "pt") as file:
            return file.get_tensor(f"{self.tower}.{name}").to(self.device, self.dtype, copy=True)

    def affine(self, name: str) -> Affine:
        return self.tensor(f"{name}.weight"), self.tensor(f"{name}.bias")

    def layer(self, number: int) -> Layer:
        return Layer(lambda name: self.affine(f"encoder.layers.{number}.{name}"))


class PictureTower:
    def __init__(self, folder: Path, device: torch.device, dtype: torch.dtype, *, is_int8: bool) -> None:
        weights = _Checkpoint(folder, "vision_model", device, torch.float32 if is_int8 else dtype)
        layers = map(weights.layer, range(LAYERS))
        self.layers: list[Callable[[Tensor], Tensor]] = (
            [rotated, *(Int8Layer(layer, dtype) for layer in layers), rotated] if is_int8 else list(layers)
        )
        self.patches = [each.to(dtype) for each in weights.affine("embeddings.patch_embedding")]
        self.positions = cache(partial(_resized, weights.tensor("embeddings.position_embedding.weight")))
        self.norm, self.pooling = weights.affine("post_layernorm"), _Pooling(weights)

    def __call__(self, pictures: Sequence[Image.Image], side: int | None) -> Tensor:
        side = side or TRAINED_SIDE
        squares = [each.convert("RGB").resize((side, side), Image.Resampling.BICUBIC) for each in pictures]
        weight, bias = self.patches
        count = side // PATCH
        cells = torch.from_numpy(np.array(squares)).view(-1, count, PATCH, count, PATCH, 3)
        pixels = cells.permute(0, 1, 3, 5, 2, 4).reshape(len(squares), count**2, -1) / 127.5 - 1
        tokens = functional.linear(pixels.to(weight), weight.flatten(1), bias) + self.positions(count)
        for layer in self.layers:
            tokens = layer(tokens)
        return self.pooling(normalized(tokens, self.norm))


def _resized(positions: Tensor, count: int) -> Tensor:
    grid = positions.T.unflatten(1, (TRAINED_SIDE // PATCH, -1))[None].float()
    return functional.interpolate(grid, (count, count), mode="bicubic")[0].flatten(1).T.to(positions)


class _Pooling:
    """Attention with one learned query. As that is fixed, no token needs a key or a value of its own."""

    def __init__(self, weights: _Checkpoint) -> None:
        queries, keys, self.values = weights.tensor("head.attention.in_proj_weight").view(3, HEADS, -1, WIDTH)
        query_bias, _, self.value_bias = weights.tensor("head.attention.in_proj_bias").view(3, HEADS, -1)
        query = queries @ weights.tensor("head.probe").flatten() + query_bias
        self.probes = torch.einsum("hd,hdw->wh", query, keys) * (WIDTH // HEADS) ** -0.5
        self.output = weights.affine("head.attention.out_proj")
        self.mlp = [weights.affine(f"head.{name}") for name in ("layernorm", "mlp.fc1", "mlp.fc2")]

    def __call__(self, tokens: Tensor) -> Tensor:
        means = (tokens @ self.probes).softmax(dim=1).mT @ tokens
        attended = torch.einsum("bhw,hdw->bhd", means, self.values) + self.value_bias
        return with_mlp(functional.linear(attended.flatten(1), *self.output), *self.mlp)


class TextTower:
    def __init__(self, folder: Path, device: torch.device, dtype: torch.dtype) -> None:
        weights = _Checkpoint(folder, "text_model", device, dtype)
        self.layers = list(map(weights.layer, range(LAYERS)))
        self.words = weights.tensor("embeddings.token_embedding.weight")
        self.positions = weights.tensor("embeddings.position_embedding.weight")
        self.norm, self.head = weights.affine("final_layer_norm"), weights.affine("head")
        self.tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self.tokenizer.enable_truncation(len(self.positions))
        # The answer is read at the last position, so it needs the full padding it was trained with.
        self.tokenizer.enable_padding(pad_id=self.tokenizer.token_to_id(PADDING), length=len(self.positions))

    def __call__(self, phrases: Sequence[str]) -> Tensor:
        ids = torch.tensor([self.tokenizer.encode(each).ids for each in phrases], device=self.words.device)
        tokens = self.words[ids] + self.positions
        for layer in self.layers:
            tokens = layer(tokens)
        return functional.linear(normalized(tokens[:, -1], self.norm), *self.head)
