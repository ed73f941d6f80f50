"""Chooses the hardware and the number type for models, and leaves a CUDA card that cannot do the work."""

import gc
import logging
import math
import re
import warnings
from collections.abc import Callable
from functools import cache, wraps
from pathlib import Path
from typing import Any, ParamSpec, TypeVar

import torch
from safetensors import safe_open

from compute.models.hub import fetch_model, size_in_words
from compute.models.int8 import quantize
from compute.progress import Progress

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")

CPU, GPU = torch.device("cpu"), torch.device("cuda")
# For a batch's activations, beside the weights.
WORKING_BYTES = 500_000_000
# cuBLAS and cuDNN report these as plain RuntimeErrors.
CARD_FAILURE = re.compile(
    r"CUDA (error: )?out of memory|no kernel image|CU(BLAS|DNN)_STATUS_\w*(ALLOC|ARCH|NOT_INITIALIZED)"
)

logger = logging.getLogger(__name__)
_model_caches: list[Any] = []
_has_left_card = False


def best_device(model_name: str | None = None) -> torch.device:
    """With a model's name, the card only if it has room for that model now."""
    if _has_left_card or not _has_working_card():
        return CPU
    if model_name:
        needed = _weight_count(fetch_model(model_name)) * best_dtype(GPU).itemsize + WORKING_BYTES
        free = torch.cuda.mem_get_info()[0] + torch.cuda.memory_reserved() - torch.cuda.memory_allocated()
        if free < needed:
            logger.warning(
                "%s runs on the processor, since it needs %s and the CUDA card has %s free.",
                *(model_name, size_in_words(needed), size_in_words(free)),
            )
            return CPU
    return GPU


def best_dtype(device: torch.device | None = None) -> torch.dtype:
    """bfloat16 is much faster where the hardware has it, and far slower where it is emulated."""
    if (device or best_device()) == GPU:
        is_native = torch.cuda.is_bf16_supported(including_emulation=False)
    else:
        features = torch.cpu.get_capabilities()
        is_native = bool(features.get("avx512_bf16") or features.get("amx_bf16"))
    return torch.bfloat16 if is_native else torch.float32


def has_int8(device: torch.device) -> bool:
    """Its kernels are oneDNN's, for x86. Other processors list no AVX2."""
    return device == CPU and bool(torch.cpu.get_capabilities().get("avx2"))


def silence_transformers() -> None:
    """Not done on import, since the default picture model runs without transformers."""
    from transformers.utils import logging

    logging.set_verbosity_error()
    logging.disable_progress_bar()


def load_model(model_class: Any, name: str, progress: Progress, *, allow_int8: bool = False) -> Any:
    silence_transformers()
    folder, device = fetch_model(name, progress), best_device(name)
    dtype = best_dtype(device)
    if allow_int8 and has_int8(device) and dtype == torch.float32:
        # As stored, so that the weights are never all in memory as float32.
        model = model_class.from_pretrained(folder, dtype="auto")
        quantize(model)
        return model.eval()
    return model_class.from_pretrained(folder, dtype=dtype).to(device).eval()


def falls_back_to_cpu(work: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
    """Repeats work that the card failed at. The work must get its models from `kept_loaded` functions."""

    @wraps(work)
    def attempt(*args: Arguments.args, **kwargs: Arguments.kwargs) -> Result:
        try:
            return work(*args, **kwargs)
        except RuntimeError as error:
            if not CARD_FAILURE.search(str(error)):
                raise
            _log_failure(error)
        # Outside the handler, whose traceback holds the card's tensors.
        _leave_card()
        return work(*args, **kwargs)

    return attempt


def kept_loaded(load: Callable[..., Result]) -> Callable[..., Result]:
    """Caches a loaded model, so that a worker's next job starts at once, until the card is left."""
    _model_caches.append(cached := cache(falls_back_to_cpu(load)))
    return cached


@cache
def _has_working_card() -> bool:
    """Only running something shows whether this build of torch supports the card and its driver."""
    with warnings.catch_warnings(action="ignore"):
        if not torch.cuda.is_available():
            return False
        try:
            square = torch.ones(8, 8, device=GPU)
            (square @ square).sum().item()
        except Exception as error:
            _log_failure(error)
            return False
    return True


def _log_failure(error: Exception) -> None:
    cause = re.split(r"\n|\. ", str(error).strip())[0].rstrip(".")
    logger.warning("Models run on the processor, since the CUDA card failed (%s).", cause)


def _leave_card() -> None:
    global _has_left_card
    _has_left_card = True
    for models in _model_caches:
        models.cache_clear()
    gc.collect()
    torch.cuda.empty_cache()


def _weight_count(folder: Path) -> int:
    count = 0
    for path in folder.glob("*.safetensors"):
        with safe_open(path, "pt") as file:
            count += sum(math.prod(part.get_shape()) for part in map(file.get_slice, file.keys()))
    return count
