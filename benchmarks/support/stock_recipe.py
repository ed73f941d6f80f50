"""VISIAR's recipe, on stock calls in float32 and by our back end: describe a clip, then imagine shots.

Each function gives the seconds that a clip takes. Loading the models and decoding are not counted.
"""

import tempfile
import time
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import torch
from transformers import AutoModelForCausalLM, AutoModelForImageTextToText, AutoTokenizer, Idefics3Processor

from compute.asset import Asset
from compute.excerpt import Excerpt
from compute.language.local.backend import CAPTION_MODEL, WRITER_MODEL, LocalAssistant
from compute.language.local.prompts import DESCRIBE
from compute.language.remote import prompts
from compute.language.replies import ReplyStore
from compute.models.hub import fetch_model
from compute.progress import silent
from compute.video.decode import frames_at
from compute.video.probe import probe


@torch.inference_mode()
def stock_seconds(paths: Sequence[Path], frame_count: int, tokens: tuple[int, int]) -> float:
    """In one batch. `tokens` is the most that each model may write."""
    processor = Idefics3Processor.from_pretrained(fetch_model(CAPTION_MODEL))
    tokenizer = AutoTokenizer.from_pretrained(fetch_model(WRITER_MODEL))
    tokenizer.padding_side = processor.tokenizer.padding_side = "left"
    captioner = AutoModelForImageTextToText.from_pretrained(fetch_model(CAPTION_MODEL), dtype=torch.float32)
    writer = AutoModelForCausalLM.from_pretrained(fetch_model(WRITER_MODEL), dtype=torch.float32)
    steps = [(index + 0.5) / frame_count for index in range(frame_count)]
    clips = [frames_at(path, [step * probe(path).duration for step in steps], 512) for path in paths]
    question = prompts.UNDERSTAND if frame_count > 1 else DESCRIBE
    content = [*[{"type": "image"}] * frame_count, {"type": "text", "text": question}]
    prompt = processor.apply_chat_template([{"role": "user", "content": content}], add_generation_prompt=True)

    started = time.perf_counter()
    inputs = processor(
        text=[prompt] * len(clips), images=clips, do_image_splitting=False, return_tensors="pt"
    )
    written = captioner.generate(**inputs, max_new_tokens=tokens[0], do_sample=False)
    captions = processor.batch_decode(written[:, inputs["input_ids"].shape[1] :], skip_special_tokens=True)
    chats = [[{"role": "user", "content": f"{prompts.IMAGINE.format(count=5)}\n{each}"}] for each in captions]
    inputs = tokenizer.apply_chat_template(
        chats, add_generation_prompt=True, padding=True, return_tensors="pt"
    )
    writer.generate(**inputs, max_new_tokens=tokens[1], do_sample=False)
    return (time.perf_counter() - started) / len(paths)


def own_seconds(paths: Sequence[Path]) -> float:
    """With three shots on each side, which come to about the 64 tokens of the stock batch."""
    with tempfile.TemporaryDirectory() as folder:
        assets = [_asset(number, path, Path(folder)) for number, path in enumerate(paths)]
        _describe_and_imagine(assets[:1], Path(folder, "loading"))
        started = time.perf_counter()
        _describe_and_imagine(assets, Path(folder, "replies"))
        return (time.perf_counter() - started) / len(paths)


def _asset(number: int, path: Path, folder: Path) -> Asset:
    seconds, frame = probe(path).duration, folder / f"{number}.jpg"
    frames_at(path, [seconds / 2], 512)[0].save(frame)
    return Asset(number, Excerpt(path, "", 0, seconds), [frame])


def _describe_and_imagine(assets: Sequence[Asset], replies: Path) -> None:
    assistant = LocalAssistant(ReplyStore(replies, silent))
    descriptions = zip(assets, assistant.describe(assets), strict=True)
    assistant.imagine([replace(asset, description=text) for asset, text in descriptions], 3)
