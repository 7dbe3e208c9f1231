"""The models that run inside SameTable: their names, their files and their download."""

import asyncio
import json
import os
import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path

lazy from filelock import FileLock
lazy from huggingface_hub import try_to_load_from_cache
lazy from huggingface_hub.constants import HF_HUB_CACHE

from lab.errors import UserError
from lab.models.child import Child

DEFAULT_VARIABLE = "SAMETABLE_BUILTIN_MODEL"
FILE_PATTERNS = ["*.json", "model*.safetensors", "*.jinja"]
_PREFIX = "builtin/"


@dataclass(frozen=True, slots=True)
class Offer:
    title: str
    download_bytes: int
    memory_gb: float
    remark: str


DEFAULT_MODEL = "builtin/HuggingFaceTB/SmolLM2-1.7B-Instruct"
SMALLEST_MODEL = "builtin/HuggingFaceTB/SmolLM2-135M-Instruct"
CATALOGUE = {
    DEFAULT_MODEL: Offer("SmolLM2 1.7B", 3_425_000_000, 5.6, "The largest that fits an 8 GB laptop"),
    "builtin/HuggingFaceTB/SmolLM2-360M-Instruct": Offer(
        "SmolLM2 360M", 726_000_000, 1.2, "For a computer with little memory"
    ),
    SMALLEST_MODEL: Offer("SmolLM2 135M", 271_000_000, 0.5, "Only for trying things out"),
}


def is_builtin(model: str) -> bool:
    return model.startswith(_PREFIX)


def is_available() -> bool:
    return find_spec("mistralrs") is not None


def resolve(model: str) -> str:
    """The model's real name: "builtin/default" stands for another."""
    if model != f"{_PREFIX}default":
        return model
    return _PREFIX + (os.environ.get(DEFAULT_VARIABLE) or DEFAULT_MODEL).removeprefix(_PREFIX)


def source_of(model: str) -> str:
    """The hub id or the folder."""
    return resolve(model).removeprefix(_PREFIX)


def require(model: str) -> None:
    if not is_available():
        raise UserError(
            "The built-in model cannot run on this computer, because the mistralrs package is not installed or has no "
            "build for it. Add an endpoint on the Models screen instead; Ollama is free and runs locally."
        )
    source = source_of(model)
    folder = Path(source).expanduser()
    if folder.is_dir():
        if not _is_complete(folder):
            raise UserError(
                f"The folder {folder} needs config.json, tokenizer.json and the model's .safetensors files."
            )
    elif not re.fullmatch(r"\w[\w.-]*/\w[\w.-]*", source):
        raise UserError(f'"{source}" is neither a folder nor a Hugging Face id. Try "builtin/default".')


def downloaded_folder(model: str) -> Path | None:
    """Where the whole model lies, if it does. This blocks for a moment, and needs no network."""
    folder = Path(source_of(model)).expanduser()
    if not folder.is_dir():
        try:
            config = try_to_load_from_cache(source_of(model), "config.json")
        except ValueError:
            return None
        if not isinstance(config, str):
            return None
        folder = Path(config).parent
    return folder if _is_complete(folder) else None


async def is_downloaded(model: str) -> bool:
    return await asyncio.to_thread(downloaded_folder, model) is not None


async def download_size(model: str) -> int:
    """In bytes. For a model outside the catalogue this asks the hub."""
    if offer := CATALOGUE.get(resolve(model)):
        return offer.download_bytes
    return await _fetch("size", model, lambda done, total: None)


async def download(model: str, progress: Callable[[int, int], None] = lambda done, total: None) -> None:
    """Fetch the model unless it is here, reporting bytes done and in all. Cancel the task to stop."""
    require(model)
    if not await is_downloaded(model):
        await _fetch("download", model, progress)


async def _fetch(job: str, model: str, progress: Callable[[int, int], None]) -> int:
    child = Child("lab.models.builtin_download", job, source_of(model))
    try:
        while (message := await child.receive()) and "done" in message:
            progress(message["done"], message["total"])
    finally:
        await child.stop()
        await asyncio.to_thread(_remove_partial_files, source_of(model))
    if message and "size" in message:
        return message["size"]
    reason = message["error"] if message else child.last_words
    raise UserError(
        f"{source_of(model)} could not be downloaded ({reason}). "
        "Check its name, the internet connection and the free space on the disk."
    )


def _remove_partial_files(hub_id: str) -> None:
    """The hub's client never resumes these, and they can take gigabytes. A locked one is still being written."""
    cache, repository = Path(HF_HUB_CACHE), f"models--{hub_id.replace('/', '--')}"
    for partial in (cache / repository / "blobs").glob("*.incomplete"):
        lock = cache / ".locks" / repository / f"{partial.name.partition('.')[0]}.lock"
        with suppress(OSError), FileLock(lock, timeout=0):
            partial.unlink()


def _is_complete(folder: Path) -> bool:
    index = folder / "model.safetensors.index.json"
    try:
        weights = (
            set(json.loads(index.read_bytes())["weight_map"].values()) if index.exists() else {"model.safetensors"}
        )
    except ValueError, KeyError:
        return False
    return all(
        (folder / name).exists() for name in ("config.json", "tokenizer.json", "tokenizer_config.json", *weights)
    )
