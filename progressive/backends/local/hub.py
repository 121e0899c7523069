"""Find a model's files: in a folder, in the Hugging Face cache, or by downloading them."""

import json
import shutil
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from fnmatch import fnmatch
from functools import partial
from pathlib import Path

import httpx2
from huggingface_hub import HfApi, RepoFile, constants, hf_hub_download, try_to_load_from_cache
from huggingface_hub.errors import HfHubHTTPError, OfflineModeIsEnabled

from progressive.backends.base import ModelUnavailable, Progress
from progressive.backends.local.download import NotTheFile, fetch_weights, partial_files
from progressive.backends.local.machine import GB

_VOCABULARIES = ("tokenizer.json", "tokenizer.model", "vocab.json")
_SMALL_FILES = (
    *_VOCABULARIES,
    "config.json",
    "generation_config.json",
    "tokenizer_config.json",
    "special_tokens_map.json",
    "added_tokens.json",
    "merges.txt",
    "chat_template.jinja",
)
_WEIGHTS = ("model.safetensors", "pytorch_model.bin")  # In order of preference.
_ABANDONED_SECONDS = 600

Report = Callable[[Progress], None]
SizeCheck = Callable[[str, float], None]


@dataclass(frozen=True)
class ModelFiles:
    name: str
    folder: Path
    weights: tuple[Path, ...]
    adapter: Path | None = None

    @property
    def parameters(self) -> float:
        config = json.loads((self.folder / "config.json").read_text(encoding="utf-8"))
        narrow = (config.get("dtype") or config.get("torch_dtype")) in ("bfloat16", "float16")
        return sum(path.stat().st_size for path in self.weights) / (2 if narrow else 4)


def find_model(name: str, report: Report, check_size: SizeCheck) -> ModelFiles:
    """`check_size` gets a name and a count of parameters before a download, and may raise to stop it."""
    return _from_folder(name) or _cached(name) or _download(name, report, check_size)


def is_downloaded(name: str) -> bool:
    return _cached(name) is not None


def free_disk() -> int:
    """Where downloads go. That folder may not have been made yet."""
    cache = Path(constants.HF_HUB_CACHE).absolute()
    return shutil.disk_usage(next(folder for folder in (cache, *cache.parents) if folder.exists())).free


def _from_folder(name: str) -> ModelFiles | None:
    folder = Path(name).expanduser()
    if files := _complete(name, folder.absolute()):
        return files
    if folder.exists() or folder.is_absolute() or name.startswith(".") or "\\" in name:
        raise ModelUnavailable(
            f"There is no whole model at {name}. In Settings, give a folder that holds config.json, "
            "the tokenizer and the safetensors files, or a Hugging Face name."
        )
    return None


def _cached(name: str) -> ModelFiles | None:
    with suppress(ValueError):
        if isinstance(config := try_to_load_from_cache(name, "config.json"), str):
            return _complete(name, Path(config).parent)
    return None


def _complete(name: str, folder: Path) -> ModelFiles | None:
    if not (folder / "config.json").is_file() or not any((folder / file).is_file() for file in _VOCABULARIES):
        return None
    for single in _WEIGHTS:
        names = [single]
        with suppress(OSError, ValueError, KeyError):
            index = json.loads((folder / f"{single}.index.json").read_text(encoding="utf-8"))
            names = sorted(set(index["weight_map"].values()))
        if all((folder / file).is_file() for file in names):
            return ModelFiles(name, folder, tuple(folder / file for file in names))
    return None


def needed_files(sizes: dict[str, int]) -> dict[str, int]:
    """One copy of the weights, listed last, so that having them means having everything."""
    for single in _WEIGHTS:
        shards = single.replace(".", "-*-of-*.")
        if weights := [file for file in sizes if file == single or fnmatch(file, shards)]:
            wanted = [*_SMALL_FILES, f"{single}.index.json", *weights]
            return {file: sizes[file] for file in wanted if file in sizes}
    return {}


def _download(name: str, report: Report, check_size: SizeCheck) -> ModelFiles:
    report(Progress(f"Looking for {name} on Hugging Face."))
    try:
        HfApi().model_info(name, timeout=10)  # The listing has no time limit of its own.
        listing = HfApi().list_repo_tree(name)
        sizes = needed_files({entry.path: entry.size for entry in listing if isinstance(entry, RepoFile)})
        if "config.json" in sizes:
            check_size(name, sum(sizes.values()) / 2)
            _fetch(name, sizes, report)
    except (HfHubHTTPError, NotTheFile, ValueError) as error:
        if _is_from_a_filter(error):
            raise ModelUnavailable(
                f"The download of {name} was blocked, probably by your network's web filter. Ask whoever "
                "runs the network to allow huggingface.co and hf.co; or choose a model's folder or a server "
                "in Settings."
            ) from error
        if isinstance(error, HfHubHTTPError) and error.response.status_code not in (401, 403, 404):
            raise ModelUnavailable(
                f"Hugging Face could not send {name} just now. Try again later."
            ) from error
        raise ModelUnavailable(
            f'Hugging Face has no model "{name}" that this computer may download. Check the name in '
            "Settings. A model with a licence to accept also needs HF_TOKEN."
        ) from error
    except (httpx2.HTTPError, OfflineModeIsEnabled, OSError, RuntimeError) as error:
        raise ModelUnavailable(
            f"{name} could not be downloaded from Hugging Face. Check the internet connection and the "
            "free disk space, then try again; or choose a model's folder or a server in Settings."
        ) from error
    if files := _cached(name):
        return files
    raise ModelUnavailable(
        f"{name} is not a language model in the transformers format (GGUF files need a server such as "
        "Ollama). Choose another in Settings."
    )


def _is_from_a_filter(error: Exception) -> bool:
    """The hub answers in JSON, and gives an error code with a 403 of its own."""
    if isinstance(error, HfHubHTTPError):
        return error.response.status_code == 403 and "X-Error-Code" not in error.response.headers
    return isinstance(error, json.JSONDecodeError | NotTheFile)


def _fetch(name: str, sizes: dict[str, int], report: Report) -> None:
    repository = Path(constants.HF_HUB_CACHE, f"models--{name.replace('/', '--')}")
    # The hub's client neither resumes nor removes what a killed download of its own left.
    for part in repository.glob("blobs/*.incomplete"):
        if time.time() - part.stat().st_mtime > _ABANDONED_SECONDS:
            part.unlink(missing_ok=True)
    missing = sum(size for file, size in sizes.items() if not try_to_load_from_cache(name, file))
    missing -= sum(part.stat().st_size for part in partial_files(repository))
    if missing > (free := free_disk()):
        raise ModelUnavailable(
            f"Downloading {name} needs {missing / GB:.1f} GB in {repository.parent}, and {free / GB:.1f} GB "
            "is free. Free some disk space, then try again."
        )
    total, done, shown = sum(sizes.values()), 0, -1.0
    message = f"Downloading {name} ({total / GB:.1f} GB). This happens once."

    def show(before: int, count: int) -> None:
        nonlocal shown
        if (share := round((before + count) / total, 3)) != shown:
            report(Progress(message, shown := share))

    show(0, total - missing)
    snapshot = Path(hf_hub_download(name, "config.json")).parent
    for file, size in sizes.items():
        if file.endswith((".safetensors", ".bin")):
            fetch_weights(name, snapshot / file, size, partial(show, done))
        else:
            hf_hub_download(name, file, revision=snapshot.name)
        done += size
