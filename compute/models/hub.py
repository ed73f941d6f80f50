"""Finds pretrained models: in a folder, in the Hugging Face cache, or by downloading them."""

import io
import logging
import math
from concurrent.futures import ThreadPoolExecutor, wait
from functools import cache
from pathlib import Path
from typing import Any

from tqdm import tqdm

from compute.errors import UserError
from compute.models.pins import PINS
from compute.progress import Progress, silent

# Weights as safetensors only: pickles can run code, and exports for other runtimes double the download.
WANTED_FILES = ["*.json", "*.txt", "*.model", "*.jinja", "model*.safetensors"]
UNWANTED_FILES = ["onnx/*", "openvino/*"]
MEGABYTE = 1_000_000
# A page may be waiting for the answer.
SIZE_TIMEOUT_SECONDS = 2

logger = logging.getLogger(__name__)
# Copies of another revision that are in use, since the pinned one could not be downloaded.
_substitutes: dict[str, Path] = {}


def fetch_model(name: str, progress: Progress = silent) -> Path:
    """The folder of a model's files. A model that is already here needs no network."""
    try:
        return local_folder(name) or _download(name, progress)
    except Exception as error:
        cause = str(error).strip().partition("\n")[0]
        if earlier := _cached(name, revision=None):
            logger.warning("An earlier copy of %s is used, since the download failed: %s", name, cause)
            return _substitutes.setdefault(name, earlier)
        raise UserError(f"The model {name} could not be downloaded: {cause}") from error


def local_folder(name: str) -> Path | None:
    """None if the model is still to be downloaded."""
    return Path(name) if Path(name).is_dir() else _cached(name, _revision(name)) or _substitutes.get(name)


@cache
def download_size(name: str) -> int | None:
    """In bytes. Only a model that is not pinned needs the hub's answer, and without one it is None."""
    if name in PINS:
        return PINS[name].size
    # The hub's listing takes no timeout.
    pool = ThreadPoolExecutor(1)
    try:
        return pool.submit(_listed_size, name).result(SIZE_TIMEOUT_SECONDS)
    except Exception:
        # The download will name the cause.
        return None
    finally:
        pool.shutdown(wait=False)


def _listed_size(name: str) -> int:
    from huggingface_hub import RepoFile, list_repo_tree
    from huggingface_hub.utils import filter_repo_objects

    sizes = {
        each.path: each.size for each in list_repo_tree(name, recursive=True) if isinstance(each, RepoFile)
    }
    wanted = filter_repo_objects(sizes, allow_patterns=WANTED_FILES, ignore_patterns=UNWANTED_FILES)
    return sum(sizes[path] for path in wanted)


def size_in_words(size: int | None) -> str:
    if size is None:
        return "size unknown"
    megabytes = round(size / MEGABYTE)
    return f"{megabytes} MB" if megabytes < 1000 else f"{megabytes / 1000:.1f} GB"


def _revision(name: str) -> str | None:
    return PINS[name].revision if name in PINS else None


def _cached(name: str, revision: str | None) -> Path | None:
    try:
        return _snapshot(name, revision=revision, local_files_only=True)
    except (FileNotFoundError, ValueError):
        return None


def _snapshot(name: str, **options: Any) -> Path:
    from huggingface_hub import snapshot_download

    folder = snapshot_download(name, allow_patterns=WANTED_FILES, ignore_patterns=UNWANTED_FILES, **options)
    return Path(str(folder))


def _download(name: str, progress: Progress) -> Path:
    counters: list[tqdm] = []

    class Counter(tqdm):
        def __init__(self, *args: Any, **kwargs: Any) -> None:
            super().__init__(*args, **kwargs | {"disable": False, "file": io.StringIO(), "delay": math.inf})
            if self.unit == "B":
                counters.append(self)

    size = download_size(name)
    # A warning, so that it reaches standard error from every command and worker.
    logger.warning("Downloading the model %s (%s).", name, size_in_words(size))
    stage, total = f"Downloading {name} (MB)", max(1, round((size or 0) / MEGABYTE))
    progress(stage, 0, total)
    # The hub reports from its own threads; polling keeps `progress` on the caller's.
    with ThreadPoolExecutor(1) as pool:
        download = pool.submit(_snapshot, name, revision=_revision(name), tqdm_class=Counter)
        while not wait([download], timeout=0.5).done:
            if counters:
                furthest = max(counters, key=lambda counter: counter.n)
                done = int(furthest.n // MEGABYTE)
                total = max(total, done + 1, int(furthest.total // MEGABYTE))
                progress(stage, done, total)
    folder = download.result()
    progress(stage, total, total)
    return folder
