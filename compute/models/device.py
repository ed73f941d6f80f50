"""Loads models onto the best hardware at hand, in the number type that is fastest there."""

from typing import Any

import torch

from compute.models.hub import fetch_model
from compute.models.int8 import quantize
from compute.progress import Progress


def best_device() -> torch.device:
    return torch.device("cuda" if torch.cuda.is_available() else "cpu")


def best_dtype() -> torch.dtype:
    """bfloat16 is much faster where the hardware has it, and far slower where it is emulated."""
    if torch.cuda.is_available():
        is_native = torch.cuda.is_bf16_supported(including_emulation=False)
    else:
        features = torch.cpu.get_capabilities()
        is_native = bool(features.get("avx512_bf16") or features.get("amx_bf16"))
    return torch.bfloat16 if is_native else torch.float32


def has_int8() -> bool:
    return best_device().type == "cpu" and bool(torch.cpu.get_capabilities().get("avx2"))


def silence_transformers() -> None:
    """Not done on import, since the default picture model runs without transformers."""
    from transformers.utils import logging

    logging.set_verbosity_error()
    logging.disable_progress_bar()


def load_model(model_class: Any, name: str, progress: Progress, *, allow_int8: bool = False) -> Any:
    silence_transformers()
    folder = fetch_model(name, progress)
    if allow_int8 and has_int8() and best_dtype() == torch.float32:
        # As stored, so that the weights are never all in memory as float32.
        model = model_class.from_pretrained(folder, dtype="auto")
        quantize(model)
        return model.eval()
    return model_class.from_pretrained(folder, dtype=best_dtype()).to(best_device()).eval()
