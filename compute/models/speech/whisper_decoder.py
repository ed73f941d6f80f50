"""Runs Whisper's decoder layers for several beams of each sound.

The stock code copies a sound's keys and values for every beam, and reading those is most of a step's time.
Here the beams share them.
"""

from typing import Any

import torch
from torch import Tensor
from torch.nn.functional import scaled_dot_product_attention


class Decoder:
    """Tokens have the shape (sounds, beams, new tokens). Only the first call may bring several new ones."""

    def __init__(self, module: Any, states: Tensor) -> None:
        self.module, self.head_count = module, module.config.decoder_attention_heads
        crossing = [layer.encoder_attn for layer in module.layers]
        self.sounds = [
            [self._by_head(each.k_proj(states)), self._by_head(each.v_proj(states))] for each in crossing
        ]
        self.earlier: list[list[Tensor]] = []
        self.queries: list[
            Tensor
        ] = []  # Those of the last call, with which each layer attended to the sound.

    def __call__(self, tokens: Tensor) -> Tensor:
        """The last token's state in each beam."""
        sounds, beams, count = tokens.shape
        done = self.earlier[0][0].shape[2] if self.earlier else 0
        hidden = self.module.embed_tokens(tokens.flatten(0, 1))
        hidden = hidden + self.module.embed_positions.weight[done : done + count]
        earlier, self.earlier, self.queries = self.earlier, [], []
        for at, layer in enumerate(self.module.layers):
            own, normed = layer.self_attn, layer.self_attn_layer_norm(hidden)
            query, *new = (self._by_head(each(normed)) for each in (own.q_proj, own.k_proj, own.v_proj))
            self.earlier.append(
                [torch.cat(pair, 2) for pair in zip(earlier[at], new, strict=True)] if done else new
            )
            mixed = scaled_dot_product_attention(
                query, self.earlier[at][0], self.earlier[at][1], is_causal=not done
            )
            hidden = hidden + own.out_proj(mixed.transpose(1, 2).reshape(hidden.shape))
            query = layer.encoder_attn.q_proj(layer.encoder_attn_layer_norm(hidden))
            self.queries.append(self._by_head(query.reshape(sounds, beams * count, -1)))
            mixed = scaled_dot_product_attention(self.queries[at], self.sounds[at][0], self.sounds[at][1])
            hidden = hidden + layer.encoder_attn.out_proj(mixed.transpose(1, 2).reshape(hidden.shape))
            hidden = hidden + layer.fc2(layer.activation_fn(layer.fc1(layer.final_layer_norm(hidden))))
        return self.module.layer_norm(hidden[:, -1]).reshape(sounds, beams, -1)

    def restart(self) -> None:
        self.earlier = []

    def keep(self, sounds: list[int], beams: list[int]) -> None:
        """`beams` are counted through all the sounds of the last call, and may repeat."""
        if len(sounds) < len(self.sounds[0][0]):
            self.sounds = [[each[sounds] for each in pair] for pair in self.sounds]
        self.earlier = [[each[beams] for each in pair] for pair in self.earlier]

    def attention(self, layer: int, head: int, heard: int) -> Tensor:
        """How the first sound's last tokens attended to its first `heard` states."""
        queries, keys = self.queries[layer][0, head].float(), self.sounds[layer][0][0, head, :heard].float()
        return (queries @ keys.T / keys.shape[1] ** 0.5).softmax(1)

    def _by_head(self, rows: Tensor) -> Tensor:
        return rows.unflatten(2, (self.head_count, -1)).transpose(1, 2).contiguous()
