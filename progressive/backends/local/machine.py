"""What this computer can give a model: cores, memory and a GPU."""

import math
import os
import platform
import shutil
import sys
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import psutil

from progressive.backends.base import ModelUnavailable
from progressive.backends.defaults import LOCAL_MODEL
from progressive.backends.measured import MEASURED

GB = 10**9
_MOST_THREADS = 8  # Beyond this, memory bandwidth is the limit.
_CONTAINER = Path("/sys/fs/cgroup")


@dataclass(frozen=True)
class Gpu:
    device: str
    memory: int

    def holds(self, parameters: float) -> bool:
        return self.memory >= 2.2 * parameters + GB


def find_gpu(device: str) -> Gpu | None:
    """Loads torch, which is slow and large, only where there is a sign of a GPU."""
    if device not in ("", "cpu", "cuda", "mps"):
        raise ModelUnavailable(f'PROGTUTOR_DEVICE is "{device}". Set it to cpu, cuda or mps, or unset it.')
    apple = platform.system() == "Darwin" and platform.machine() == "arm64"
    driver = shutil.which("nvidia-smi") or Path("/dev/nvidiactl").exists() or Path("/dev/kfd").exists()
    if device == "cpu" or not (device or apple or driver):
        return None
    import torch

    if device != "mps" and torch.cuda.is_available():
        return Gpu("cuda", torch.cuda.mem_get_info()[0])
    if device != "cuda" and torch.backends.mps.is_available():
        return Gpu("mps", min(torch.mps.recommended_max_memory(), free_memory()))
    if device:
        raise ModelUnavailable(f"PyTorch finds no {device} device. Unset PROGTUTOR_DEVICE to use the CPU.")
    return None


def threads() -> int:
    """The physical cores that this process may use."""
    counts = [psutil.cpu_count(logical=False) or os.cpu_count() or 1, _MOST_THREADS]
    if sys.platform == "linux":
        counts.append(len(os.sched_getaffinity(0)))
        with suppress(OSError, ValueError):
            quota, period = (_CONTAINER / "cpu.max").read_text(encoding="utf-8").split()
            counts.append(math.ceil(int(quota) / int(period)))
    return min(counts)


def total_memory() -> int:
    total = psutil.virtual_memory().total
    with suppress(OSError, ValueError):
        total = min(total, int((_CONTAINER / "memory.max").read_text(encoding="utf-8")))
    return total


def free_memory() -> int:
    free = psutil.virtual_memory().available
    with suppress(OSError, ValueError, KeyError):
        limit = int((_CONTAINER / "memory.max").read_text(encoding="utf-8"))
        lines = (_CONTAINER / "memory.stat").read_text(encoding="utf-8").splitlines()
        free = min(free, limit - int(dict(line.split() for line in lines)["anon"]))
    return free


def memory_to_run(parameters: float) -> float:
    """With 4-bit weights, on the CPU."""
    return 0.6 * parameters + 0.6 * GB


def memory_to_prepare(parameters: float) -> float:
    """For making the 4-bit copy, which takes more than running it."""
    return parameters + 0.8 * GB


def require_memory(name: str, parameters: float, needed: float) -> None:
    if needed > (free := free_memory()):
        raise ModelUnavailable(
            f"{name} needs about {needed / GB:.1f} GB of memory, and {free / GB:.1f} GB is free. "
            + smaller_model_advice(name, parameters)
        )


def smaller_model_advice(name: str, parameters: float | None = None) -> str:
    """Names the best measured model that is clearly smaller, and fits in the memory that is free."""
    parameters = parameters or MEASURED.get(name, MEASURED[LOCAL_MODEL]).parameters
    for model in MEASURED.values():
        if model.parameters < 0.7 * parameters and memory_to_prepare(model.parameters) <= free_memory():
            return f"Close other programs, or choose a smaller model in Settings, such as {model.name}."
    return "Close other programs, or choose a model server in Settings."


def is_out_of_memory(error: Exception) -> bool:
    signs = ("out of memory", "allocate memory", "not enough memory", "bad_alloc", "bad allocation")
    return isinstance(error, MemoryError) or any(sign in str(error).lower() for sign in signs)


def yield_to_others(niceness: int = 5) -> None:
    """Lower this process's priority, so that pages stay quick. Threads started later inherit it."""
    with suppress(psutil.Error, OSError):
        if sys.platform == "win32":
            psutil.Process().nice(psutil.BELOW_NORMAL_PRIORITY_CLASS)
        else:
            os.nice(niceness)
