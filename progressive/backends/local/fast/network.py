"""One pass through a converted model, over a key-value cache that we own and can wind back."""

import mmap
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import numpy as np
import onnxruntime

from progressive.backends.local import machine
from progressive.backends.local.fast.manifest import GRAPH_FILE, Manifest
from progressive.backends.local.writing import Floats

CACHE_BYTES = 1_400_000_000
_LONGEST_CONTEXT = 8192
_HIDDEN = np.float32(-1e30)


class Network:
    """`cache[:, :, slot]` holds one token's keys and values. Passes write to it in place."""

    def __init__(self, folder: Path) -> None:
        manifest = Manifest.read(folder)
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = machine.threads()
        options.log_severity_level = 3
        options.enable_mem_pattern = False  # No two passes have the same shapes.
        # A waiting thread that spins for long takes the core from one that has work, on a busy computer.
        options.add_session_config_entry("session.intra_op.spin_duration_us", "300")
        onnxruntime.disable_telemetry_events()
        self._session = onnxruntime.InferenceSession(
            folder / GRAPH_FILE, options, providers=["CPUExecutionProvider"]
        )
        pasts = [value.name for value in self._session.get_inputs() if value.name.startswith("past_")]
        cache_type = np.dtype(manifest.cache_type)
        self.slot_bytes = len(pasts) * manifest.heads * manifest.head_size * cache_type.itemsize
        self.slots = min(manifest.context, _LONGEST_CONTEXT, max(2048, CACHE_BYTES // self.slot_bytes))
        self.windowed = manifest.windowed
        self.cache = _untouched((len(pasts), manifest.heads, self.slots, manifest.head_size), cache_type)
        self.passes = 0
        self._binding = self._session.io_binding()
        self._binding.bind_output("logits")
        for name, part in zip(pasts, self.cache, strict=True):
            place = ("cpu", 0, cache_type.type, (1, *part.shape), part.ctypes.data)
            self._binding.bind_input(name, *place)
            self._binding.bind_output(name.replace("past_key_values", "present"), *place)
        self.forward([0], 0)  # A graph that cannot run must fail now, while another engine can take over.

    def forward(
        self,
        tokens: Sequence[int],
        slot: int,
        logits: int = 1,
        positions: Sequence[int] | None = None,
        visible: Sequence[np.ndarray] | None = None,
    ) -> Floats:
        """Put tokens in the cache from `slot` on, and return the logits after the last few.

        Each token sees the slots before it, or those of them that its row of `visible` marks.
        """
        end = slot + len(tokens)
        if end > self.slots:
            raise ValueError("The key-value cache is full.")
        bias = np.zeros((1, 1, len(tokens), end), np.float32)
        if visible is not None:
            bias[0, 0][~np.stack([row[:end] for row in visible])] = _HIDDEN
        feed = {
            "input_ids": np.array([tokens], np.int64),
            "attention_mask": np.ones((1, end), np.int64),
            "position_ids": np.array([positions or range(slot, end)], np.int64),
            "attention_bias": bias,
            "first_logit": np.array([len(tokens) - logits], np.int64),
        }
        for name, array in feed.items():
            self._binding.bind_cpu_input(name, array)
        self._binding.bind_output("logits")  # Again, since its shape changes.
        self._session.run_with_iobinding(self._binding)
        self.passes += 1
        return np.array(self._binding.get_outputs()[0].numpy()[0])


def _untouched(shape: tuple[int, ...], dtype: np.dtype) -> np.ndarray:
    """An array that takes memory only where it is written, which NumPy's huge pages would defeat."""
    memory = mmap.mmap(-1, int(np.prod(shape)) * dtype.itemsize)
    with suppress(AttributeError, OSError):
        memory.madvise(getattr(mmap, "MADV_NOHUGEPAGE"))  # noqa: B009 (Linux only)
    return np.frombuffer(memory, dtype).reshape(shape)
