"""The CUDA card is simulated by a second name for the processor. The models are real."""

import logging
from functools import cache

import numpy as np
import pytest
import torch
from PIL import Image

from compute.composition.features import DEFAULT_SEMANTIC_MODEL as MODEL
from compute.models import device, semantic

pytestmark = pytest.mark.model

WINDOWS = [[np.asarray(Image.radial_gradient("L").convert("RGB"))]]
FAILURES = [
    torch.OutOfMemoryError("CUDA out of memory. Tried to allocate 20.00 MiB."),
    RuntimeError("CUDA error: CUBLAS_STATUS_ALLOC_FAILED when calling `cublasCreate(handle)`"),
]


@pytest.fixture
def card(monkeypatch):
    monkeypatch.setattr(device, "GPU", torch.device("cpu:0"))
    monkeypatch.setattr(device, "_has_left_card", False)
    monkeypatch.setattr(device, "_has_working_card", cache(device._has_working_card.__wrapped__))
    monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
    monkeypatch.setattr(torch.cuda, "is_bf16_supported", lambda **_: False)
    monkeypatch.setattr(torch.cuda, "mem_get_info", lambda: (8e9, 8e9))
    semantic._extractor.cache_clear()
    yield device.GPU
    semantic._extractor.cache_clear()


def raising(error):
    def fail(*_, **__):
        raise error

    return fail


def sentences(caplog):
    return [
        text
        for name, level, text in caplog.record_tuples
        if name == device.__name__ and level >= logging.WARNING
    ]


def test_a_card_that_works_and_has_room_is_used(card, caplog):
    assert device.best_device(MODEL) == card != device.CPU
    assert not sentences(caplog)


def test_a_card_that_torch_has_no_kernels_for_is_left_with_one_sentence(card, monkeypatch, caplog):
    error = RuntimeError("CUDA error: no kernel image is available for execution on the device\nMore advice.")
    monkeypatch.setattr(torch, "ones", raising(error))

    assert device.best_device() == device.best_device(MODEL) == device.CPU
    [sentence] = sentences(caplog)
    assert sentence.endswith("no kernel image is available for execution on the device).")


def test_only_the_model_that_does_not_fit_runs_on_the_processor(card, monkeypatch, caplog):
    monkeypatch.setattr(torch.cuda, "mem_get_info", lambda: (550e6, 2e9))

    assert (device.best_device(MODEL), device.best_device()) == (device.CPU, card)
    assert sentences(caplog) == [
        f"{MODEL} runs on the processor, since it needs 588 MB and the CUDA card has 550 MB free."
    ]


def test_a_model_that_runs_out_of_memory_as_it_loads_is_loaded_again(card, monkeypatch, caplog):
    move = torch.nn.Module.to
    monkeypatch.setattr(
        torch.nn.Module, "to", lambda model, to: raising(FAILURES[0])() if to == card else move(model, to)
    )

    assert semantic.embed_windows(MODEL, WINDOWS).shape == (1, 384)
    assert sentences(caplog) == [
        "Models run on the processor, since the CUDA card failed (CUDA out of memory)."
    ]


@pytest.mark.parametrize("error", FAILURES)
def test_work_that_runs_out_of_memory_is_repeated_on_the_processor(card, caplog, error):
    expected = semantic.embed_windows(MODEL, WINDOWS)
    semantic._extractor(MODEL)[0].register_forward_pre_hook(raising(error))

    assert np.vdot(semantic.embed_windows(MODEL, WINDOWS), expected) > 0.99
    assert (device.best_device(), len(sentences(caplog))) == (device.CPU, 1)


def test_any_other_error_keeps_the_card(card):
    with pytest.raises(RuntimeError, match="shapes"):
        device.falls_back_to_cpu(raising(RuntimeError("shapes cannot be multiplied")))()
    assert device.best_device() == card


def test_an_arm_processor_gets_float32_and_no_x86_kernels(monkeypatch):
    monkeypatch.setattr(torch.cpu, "get_capabilities", lambda: {"architecture": "arm64", "bf16": True})

    assert (device.best_dtype(device.CPU), device.has_int8(device.CPU)) == (torch.float32, False)
