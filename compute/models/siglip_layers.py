"""SigLIP's transformer layers, in floating point or in eight bits.

In eight bits, tokens stay rotated from the first layer to the last, and the rotation is folded into the
weights (the idea of QuaRot). It spreads the outliers, so that every normalized token fits one fixed scale.
That leaves little to do between the matrix products, which `int8.Int8Linear` spends half its time on.
"""

from collections.abc import Callable
from functools import reduce

import torch
from torch import Tensor
from torch.nn import functional

WIDTH, HEADS, LAYERS = 768, 12, 12
EPSILON = 1e-6
# The sides of the rotation's Kronecker factors, in two groups that are each one small matrix product.
ROTATION_FACTORS = ((3, 4, 4), (4, 4))
WEIGHT_LEVELS = 127
# The entries of a normalized, rotated token are clipped at this many standard deviations.
DEVIATIONS = 4.0
LOWEST_GELU = -0.17
# The share of the levels that lies below zero after a GELU.
NEGATIVE_SHARE = 1 / 16

Affine = tuple[Tensor, Tensor]  # A weight and a bias.
Weights = Callable[[str], Affine]


def normalized(tokens: Tensor, norm: Affine) -> Tensor:
    return functional.layer_norm(tokens, (WIDTH,), *norm, EPSILON)


class Layer:
    def __init__(self, weights: Weights) -> None:
        parts = zip(*(weights(f"self_attn.{name}_proj") for name in "qkv"), strict=True)
        weight, bias = map(torch.cat, parts)
        self.attention = weights("layer_norm1"), (weight, bias), weights("self_attn.out_proj")
        self.mlp = weights("layer_norm2"), weights("mlp.fc1"), weights("mlp.fc2")

    def __call__(self, tokens: Tensor) -> Tensor:
        norm, before, after = self.attention
        attended = _attend(functional.linear(normalized(tokens, norm), *before))
        return with_mlp(tokens + functional.linear(attended, *after), *self.mlp)


def with_mlp(tokens: Tensor, norm: Affine, before: Affine, after: Affine) -> Tensor:
    hidden = functional.gelu(functional.linear(normalized(tokens, norm), *before), approximate="tanh")
    return tokens + functional.linear(hidden, *after)


def _attend(projected: Tensor) -> Tensor:
    queries, keys, values = projected.unflatten(-1, (3, HEADS, -1)).permute(2, 0, 3, 1, 4).contiguous()
    # On so few tokens, a processor does this sooner than scaled_dot_product_attention.
    shares = (queries @ keys.mT).mul_((WIDTH // HEADS) ** -0.5).softmax(dim=-1)
    return (shares @ values).transpose(1, 2).flatten(2)


class Int8Layer:
    """For x86 processors. It takes rotated float32 tokens, and changes them in place."""

    def __init__(self, layer: Layer, attention_dtype: torch.dtype) -> None:
        # Without VNNI, the processor adds pairs of products in sixteen bits, which leaves inputs seven.
        features = torch.cpu.get_capabilities()
        levels = 256 if features.get("avx512_vnni") or features.get("avx_vnni") else 128
        self.attention_dtype = attention_dtype
        self.before_attention = _Reader(*layer.attention[:2], levels)
        self.after_attention = _Writer(layer.attention[2], levels, levels // 2)
        self.before_gelu = _Reader(*layer.mlp[:2], levels)
        self.after_gelu = _Writer(layer.mlp[2], levels, int(levels * NEGATIVE_SHARE))

    def __call__(self, tokens: Tensor) -> Tensor:
        attended = _attend(self.before_attention(tokens, self.attention_dtype)).float()
        self.after_attention(attended, attended.amin(dim=-1, keepdim=True), tokens)
        self.after_gelu(self.before_gelu(tokens, torch.float32, gelu=True), LOWEST_GELU, tokens)
        return tokens


def rotated(rows: Tensor) -> Tensor:
    """It is its own inverse. It keeps a row's mean and variance, and so commutes with normalizing."""
    outer, inner = (
        reduce(torch.kron, (2 / side - torch.eye(side) for side in sides)) for sides in ROTATION_FACTORS
    )
    # Given transposed rows, torch multiplies them one block at a time.
    blocks = rows.contiguous().view(-1, len(outer), len(inner))
    return (outer @ (blocks @ inner)).view(rows.shape)


class _Product:
    """Of a weight and inputs that are given as levels, where level `zero` stands for 0."""

    def __init__(self, weight: Tensor, zero: int) -> None:
        self.zero, self.scales = zero, weight.abs().amax(dim=1).clamp_min_(EPSILON) / WEIGHT_LEVELS
        levels = weight.div_(self.scales[:, None]).round_().to(torch.int8).contiguous()
        self.packed = torch.ops.onednn.qlinear_prepack(levels, None)
        self.zeros = torch.zeros(len(weight), dtype=torch.long)

    def __call__(self, levels: Tensor, bias: Tensor | None, dtype: torch.dtype, gelu: bool = False) -> Tensor:
        """The levels are rounded down."""
        # NumPy does this cast four times as fast as torch.
        unsigned = torch.from_numpy(levels.numpy().astype("uint8"))
        return torch.ops.onednn.qlinear_pointwise(
            *(unsigned, 1.0, self.zero, self.packed, self.scales, self.zeros, bias),
            *(1.0, 0, dtype, *(("gelu", [], "tanh") if gelu else ("none", [], ""))),
        )


class _Reader:
    """A layer norm, then a linear layer."""

    def __init__(self, norm: Affine, linear: Affine, levels: int) -> None:
        (weight, bias), step, zero = linear, 2 * DEVIATIONS / levels, levels // 2
        self.product, self.bias = _Product(rotated(weight * (norm[0] * step)), zero), bias + weight @ norm[1]
        self.to_levels = torch.full((WIDTH,), 1 / step), torch.full((WIDTH,), zero + 0.5)
        self.top = levels - 1

    def __call__(self, tokens: Tensor, dtype: torch.dtype, gelu: bool = False) -> Tensor:
        return self.product(normalized(tokens, self.to_levels).clamp_(0, self.top), self.bias, dtype, gelu)


class _Writer:
    """A linear layer whose output is added to the tokens. Each row of its input gets a scale of its own."""

    def __init__(self, linear: Affine, levels: int, zero: int) -> None:
        self.product, self.bias = _Product(rotated(linear[0].T).T, zero), rotated(linear[1])
        self.above, self.zero = levels - 1 - zero, zero

    def __call__(self, rows: Tensor, least: Tensor | float, tokens: Tensor) -> None:
        steps = (rows.amax(dim=-1, keepdim=True) / self.above).clamp_min_(EPSILON - least / self.zero)
        levels = rows.mul_(1 / steps).add_(self.zero + 0.5)
        tokens.addcmul_(self.product(levels, None, torch.float32), steps).add_(self.bias)
