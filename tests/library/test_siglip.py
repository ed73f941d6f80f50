"""Our towers of the default model, against transformers' on the same weights."""

import numpy as np
import pytest
import torch
from PIL import Image

from compute.models import siglip
from compute.models.device import CPU, has_int8
from compute.models.hub import fetch_model
from compute.models.phrases import DEFAULT_VISUAL_MODEL
from compute.models.siglip_layers import WIDTH, rotated
from compute.testing.media import scene

PICTURES = [
    Image.fromarray(scene(seed=1)),
    Image.fromarray(scene(seed=2)).convert("L").rotate(90, expand=True),
    Image.new("RGB", (1, 1)),
]


@pytest.fixture(scope="module")
def folder():
    return fetch_model(DEFAULT_VISUAL_MODEL)


@pytest.fixture(scope="module")
def stock(folder):
    from transformers import AutoImageProcessor, AutoModel

    model, processor = AutoModel.from_pretrained(folder), AutoImageProcessor.from_pretrained(folder)
    pixels = processor(images=PICTURES, size={"height": 160, "width": 160}, return_tensors="pt")
    with torch.no_grad():
        return model.get_image_features(**pixels, interpolate_pos_encoding=True).pooler_output


def least_cosine(ours, theirs):
    return float(torch.cosine_similarity(ours.float(), theirs.float()).min())


def test_the_rotation_undoes_itself_and_commutes_with_normalizing():
    rows = torch.from_numpy(np.random.default_rng(0).normal(1, 3, (5, WIDTH))).float()
    assert torch.allclose(rotated(rotated(rows)), rows, atol=1e-4)
    normalize = torch.nn.LayerNorm(WIDTH, elementwise_affine=False)
    assert torch.allclose(normalize(rotated(rows)), rotated(normalize(rows)), atol=1e-4)
    assert rotated(torch.eye(WIDTH)).abs().max() < 0.05


@pytest.mark.model
def test_pictures_in_floating_point_are_the_stock_models(folder, stock):
    tower = siglip.PictureTower(folder, CPU, torch.float32, is_int8=False)
    assert least_cosine(tower(PICTURES, 160), stock) > 0.9999


@pytest.mark.model
@pytest.mark.parametrize("features", [torch.cpu.get_capabilities(), {"avx2": True}], ids=["here", "no VNNI"])
def test_pictures_in_eight_bits_are_close_whatever_their_batch(folder, stock, features, monkeypatch):
    if not has_int8(CPU):
        pytest.skip("Eight-bit layers are for x86 processors.")
    monkeypatch.setattr("torch.cpu.get_capabilities", lambda: features)
    tower = siglip.PictureTower(folder, CPU, torch.float32, is_int8=True)
    together = tower(PICTURES, 160)
    assert least_cosine(together, stock) > 0.98
    assert least_cosine(tower(PICTURES[:1], 160), together[:1]) > 0.999


@pytest.mark.model
def test_phrases_are_the_stock_models(folder):
    from compute.models.clip_family import TextTower

    phrases = ["a dog's bowl, empty!", "", "größe 写真 🙂", "very " * 100]
    with torch.no_grad():
        theirs = TextTower(str(folder))(phrases)
    assert least_cosine(siglip.TextTower(folder, CPU, torch.float32)(phrases), theirs) > 0.999
