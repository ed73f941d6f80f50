"""Eight-bit linear layers for x86 processors: a quarter of the memory, and several times the speed.

Transformers keep a few activations far larger than the rest, and rounding to their scale ruins the
others. So inputs and weights are first rotated by the same Hadamard matrix, which leaves their product
as it was and spreads the outliers (the idea of QuaRot), and each token gets a scale of its own.
"""

import math
from functools import cache, reduce

import torch
from torch import Tensor, nn

MAX_BLOCK = 128
# Inputs get seven bits: without VNNI, the processor adds pairs of products in sixteen.
INPUT_LEVELS = 63
WEIGHT_LEVELS = 127


class Int8Linear(nn.Module):
    def __init__(self, layer: nn.Linear) -> None:
        super().__init__()
        levels, scales = _round_rows(_rotate(layer.weight.detach().float()), WEIGHT_LEVELS)
        self.packed = torch.ops.onednn.qlinear_prepack(levels.to(torch.int8), None)
        self.scales = scales.flatten()
        self.zeros = torch.zeros(len(scales), dtype=torch.long)
        self.offset = None if layer.bias is None else layer.bias.detach().float()

    def forward(self, inputs: Tensor) -> Tensor:
        levels, scales = _round_rows(_rotate(inputs.reshape(-1, inputs.shape[-1])), INPUT_LEVELS)
        unsigned = levels.add_(INPUT_LEVELS).to(torch.uint8)
        outputs = torch.ops.onednn.qlinear_pointwise(
            *(unsigned, 1.0, INPUT_LEVELS),
            *(self.packed, self.scales, self.zeros, None),
            *(1.0, 0, torch.float32, "none", [], ""),
        ).mul_(scales)
        if self.offset is not None:
            outputs.add_(self.offset)
        return outputs.reshape(*inputs.shape[:-1], -1)


def quantize(model: nn.Module) -> None:
    """Replace the model's linear layers in place, and bring the rest to float32."""
    for parent in list(model.modules()):
        for name, child in list(parent.named_children()):
            # Subclasses, such as the one inside MultiheadAttention, have their weights read directly.
            if type(child) is nn.Linear:
                setattr(parent, name, Int8Linear(child))
    model.float()


def _rotate(rows: Tensor) -> Tensor:
    block = math.gcd(rows.shape[1], MAX_BLOCK)
    return (rows.reshape(-1, block) @ _rotation(block)).reshape(rows.shape)


@cache
def _rotation(size: int) -> Tensor:
    doublings = [torch.tensor([[1.0, 1.0], [1.0, -1.0]])] * int(math.log2(size))
    return reduce(torch.kron, doublings, torch.ones(1, 1)) / math.sqrt(size)


def _round_rows(rows: Tensor, levels: int) -> tuple[Tensor, Tensor]:
    """Round in place to whole numbers within ±levels; also return each row's scale."""
    largest = torch.maximum(rows.amax(dim=1, keepdim=True), -rows.amin(dim=1, keepdim=True))
    scales = largest.clamp_min(1e-12) / levels
    return rows.div_(scales).round_(), scales
