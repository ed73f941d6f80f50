"""A vision-language model that says what a picture shows."""

from collections.abc import Sequence
from pathlib import Path

import torch
from PIL import Image
from transformers import AutoModelForImageTextToText, Idefics3Processor

from compute.device import load_model
from compute.hub import fetch_model
from compute.progress import Progress

MAX_TOKENS = 36
FRAME_SIDE = 512


class Captioner:
    def __init__(self, name: str, progress: Progress) -> None:
        self.model = load_model(AutoModelForImageTextToText, name, progress, allow_int8=True)
        # AutoProcessor would demand torchvision, which does not import beside torch's CPU build.
        self.processor = Idefics3Processor.from_pretrained(fetch_model(name))
        self.processor.tokenizer.padding_side = "left"

    @torch.inference_mode()
    def answer(self, question: str, frames: Sequence[Path]) -> list[str]:
        """One sentence about each frame."""
        content = [{"type": "image"}, {"type": "text", "text": question}]
        prompt = self.processor.apply_chat_template(
            [{"role": "user", "content": content}], add_generation_prompt=True
        )
        inputs = self.processor(
            text=[prompt] * len(frames),
            images=[[Image.open(frame).convert("RGB")] for frame in frames],
            do_image_splitting=False,
            size={"longest_edge": FRAME_SIDE},
            return_tensors="pt",
        ).to(self.model.device, self.model.dtype)
        stops = self.processor.tokenizer.convert_tokens_to_ids([".", "<end_of_utterance>"])
        output = self.model.generate(**inputs, max_new_tokens=MAX_TOKENS, do_sample=False, eos_token_id=stops)
        return self.processor.batch_decode(
            output[:, inputs["input_ids"].shape[1] :], skip_special_tokens=True
        )
