"""A vision-language model that says what a picture shows."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import torch
from PIL import Image
from torch import Tensor
from transformers import AutoModelForImageTextToText, Idefics3Processor

from compute.models.device import falls_back_to_cpu, kept_loaded, load_model
from compute.models.hub import fetch_model
from compute.progress import silent

# What follows a caption's first clauses is mostly scenery, and often invented.
MAX_TOKENS = 22
FRAME_SIDE = 512
# The model resizes a frame to a square, so its rows of patches repeat each other. After this many layers,
# each two are merged. Shrinking the picture instead saves as much, but makes the model invent scenes.
LAYERS_BEFORE_MERGING = 4


@falls_back_to_cpu
@torch.inference_mode()
def captions(name: str, question: str, frames: Sequence[Path]) -> list[str]:
    """One sentence about each frame."""
    model, processor = _captioner(name)
    content = [{"type": "image"}, {"type": "text", "text": question}]
    prompt = processor.apply_chat_template([{"role": "user", "content": content}], add_generation_prompt=True)
    inputs = processor(
        text=[prompt] * len(frames),
        images=[[Image.open(frame).convert("RGB")] for frame in frames],
        do_image_splitting=False,
        size={"longest_edge": FRAME_SIDE},
        return_tensors="pt",
    ).to(model.device, model.dtype)
    # One frame at a time stays in the processor's cache; a batch does not.
    parts = model.model
    seen = [parts.connector(parts.vision_model(frame).last_hidden_state) for frame in inputs["pixel_values"]]
    words = model.get_input_embeddings()(inputs["input_ids"])
    words[inputs["input_ids"] == model.config.image_token_id] = torch.cat(seen).flatten(0, 1)
    stops = processor.tokenizer.convert_tokens_to_ids([".", "<end_of_utterance>"])
    output = model.generate(
        inputs_embeds=words,
        attention_mask=inputs["attention_mask"],
        max_new_tokens=MAX_TOKENS,
        do_sample=False,
        eos_token_id=stops,
    )
    return processor.batch_decode(output, skip_special_tokens=True)


@kept_loaded
def _captioner(name: str) -> tuple[Any, Any]:
    model = load_model(AutoModelForImageTextToText, name, silent, allow_int8=True)
    _merge_rows(model.model.vision_model)
    # AutoProcessor would demand torchvision, which does not import beside torch's CPU build.
    processor = Idefics3Processor.from_pretrained(fetch_model(name))
    processor.tokenizer.padding_side = "left"
    return model, processor


def _merge_rows(tower: Any) -> None:
    side = tower.config.image_size // tower.config.patch_size

    def merged(layer: Any, inputs: tuple[Tensor, ...]) -> tuple[Tensor | None, ...]:
        # A square frame has no padding, so the mask can go.
        return inputs[0].unflatten(1, (-1, 2, side)).mean(dim=2).flatten(1, 2), None

    def restored(layer: Any, inputs: tuple[Tensor, ...]) -> Tensor:
        return inputs[0].unflatten(1, (-1, side)).repeat_interleave(2, dim=1).flatten(1, 2)

    tower.encoder.layers[LAYERS_BEFORE_MERGING].register_forward_pre_hook(merged)
    tower.post_layernorm.register_forward_pre_hook(restored)
