"""How this computer trains a model: where, in what precision, and with what saving of memory."""

import sys
import time
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import psutil
import torch

from progressive.backends.base import ModelUnavailable
from progressive.backends.local import machine
from progressive.backends.local.machine import GB, Gpu
from progressive.training.attention import takes_trees
from progressive.training.batches import LARGEST_TREE

_WORTHWHILE = 1.3  # How many times faster bfloat16 must multiply, to pay for its conversions.


@dataclass(frozen=True)
class Rig:
    """`checkpointing` computes each layer again in the backward pass, in place of keeping its values.

    Without `trees`, examples of like length are padded to rows, which a GPU's attention kernels want.
    `autocast` multiplies the adapter's float32 weights in bfloat16 as well.
    """

    device: str
    dtype: torch.dtype
    checkpointing: bool
    trees: bool
    autocast: bool = False

    def __str__(self) -> str:
        return f"{self.device.upper()}, {str(self.dtype).removeprefix('torch.')}"

    def precision(self) -> AbstractContextManager[object]:
        return torch.autocast(self.device, self.dtype) if self.autocast else nullcontext()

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
    """A CPU takes its faster precision and computes nothing twice, unless it lacks the memory."""
    if gpu and _holds(gpu, parameters):
        cuda = gpu.device == "cuda"
        old = cuda and not torch.cuda.is_bf16_supported(including_emulation=False)
        dtype = torch.float32 if old else torch.bfloat16
        return Rig(gpu.device, dtype, checkpointing=True, trees=False, autocast=cuda and not old)
    free, native = machine.free_memory() - GB, bfloat16_is_faster()
    dtype = torch.bfloat16 if native or free < 4.2 * parameters + 0.5 * GB else torch.float32
    spare = free - 1.05 * dtype.itemsize * parameters
    tight = spare < LARGEST_TREE * dtype.itemsize * _kept_values(config)
    return Rig("cpu", dtype, sparing or tight, takes_trees(config), autocast=native)


def bfloat16_is_faster() -> bool:
    """A CPU with no instructions for it is many times slower in it, and some that have them gain nothing."""
    if not any(has for name, has in torch.cpu.get_capabilities().items() if "bf16" in name):
        return False
    return _WORTHWHILE * _multiplying_time(torch.bfloat16) < _multiplying_time(torch.float32)


def _multiplying_time(dtype: torch.dtype) -> float:
    """The least of a few tries, in this process's own time, so that other work does not decide it."""
    square, times = torch.ones(1024, 1024, dtype=dtype), []
    for _try in range(4):
        started = time.process_time()
        torch.mm(square, square)
        times.append(time.process_time() - started)
    return min(times)


def _holds(gpu: Gpu | None, parameters: float) -> bool:
    return gpu is not None and gpu.holds(1.2 * parameters)


def _kept_values(config: Any) -> int:
    """About how many the backward pass needs of each token."""
    inner = getattr(config, "intermediate_size", None) or 4 * config.hidden_size
    return int(config.num_hidden_layers * (18 * config.hidden_size + 5 * inner))
