"""How this computer trains a model: where, in what precision, and with what saving of memory."""

import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import psutil
import torch

from progressive.backends.base import ModelUnavailable
from progressive.backends.local import machine
from progressive.backends.local.machine import GB, Gpu
from progressive.training.losses import takes_trees

_USUAL_PASS = 1500  # Tokens.


@dataclass(frozen=True)
class Rig:
    """`checkpointing` computes each layer again in the backward pass, in place of keeping its values.

    Without `trees`, examples of like length are padded to rows, which a GPU's attention kernels want.
    """

    device: str
    dtype: torch.dtype
    checkpointing: bool
    trees: bool

    def __str__(self) -> str:
        return f"{self.device.upper()}, {str(self.dtype).removeprefix('torch.')}"

    def peak_memory(self) -> int:
        if self.device == "cuda":
            return torch.cuda.max_memory_allocated()
        if self.device == "mps":
            return torch.mps.driver_allocated_memory()
        if sys.platform == "linux":  # Its getrusage also counts the process that started this one.
            status = Path("/proc/self/status").read_text(encoding="utf-8")
            return 1024 * int(status.partition("VmHWM:")[2].split()[0])
        if sys.platform == "win32":
            return int(psutil.Process().memory_info().peak_wset)
        import resource

        return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss


def require_room(name: str, parameters: float, gpu: Gpu | None) -> None:
    needed, free = 2.2 * parameters + GB, machine.free_memory()
    if needed > free and not _holds(gpu, parameters):
        raise ModelUnavailable(
            f"Training {name} needs about {needed / GB:.1f} GB of memory, and {free / GB:.1f} GB is free. "
            "Close other programs and try again, or train a smaller model."
        )


def choose_rig(config: Any, parameters: float, gpu: Gpu | None, *, sparing: bool) -> Rig:
    """A CPU is fastest in float32 with nothing computed twice, and gives up each only for lack of memory."""
    if gpu and _holds(gpu, parameters):
        old = gpu.device == "cuda" and not torch.cuda.is_bf16_supported(including_emulation=False)
        return Rig(gpu.device, torch.float32 if old else torch.bfloat16, checkpointing=True, trees=False)
    spare = machine.free_memory() - 4.2 * parameters - GB
    dtype = torch.float32 if spare > 0.5 * GB else torch.bfloat16
    return Rig("cpu", dtype, sparing or spare < _USUAL_PASS * _kept_bytes(config), takes_trees(config))


def _holds(gpu: Gpu | None, parameters: float) -> bool:
    return gpu is not None and gpu.holds(1.2 * parameters)


def _kept_bytes(config: Any) -> int:
    """About what the backward pass needs of each token, in float32."""
    inner = getattr(config, "intermediate_size", None) or 4 * config.hidden_size
    return int(4 * config.num_hidden_layers * (14 * config.hidden_size + 5 * inner))
