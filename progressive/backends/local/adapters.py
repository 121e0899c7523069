"""LoRA adapters in peft's layout. An adapter is merged into the weights, so it costs no time in use."""

from pathlib import Path
from typing import Any

from progressive.backends.base import ModelUnavailable

FILES = ("adapter_config.json", "adapter_model.safetensors")


def is_whole(folder: Path) -> bool:
    return all((folder / name).is_file() for name in FILES)


def require_whole(folder: Path) -> None:
    if not is_whole(folder):
        raise ModelUnavailable(
            f"The adapter's files are missing from {folder}. Put them back, or roll the adapter back."
        )


def merged(model: Any, folder: Path) -> Any:
    from peft import PeftModel

    adapted: Any = PeftModel.from_pretrained(model, str(folder), torch_device="cpu")
    return adapted.merge_and_unload()
