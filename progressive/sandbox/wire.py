"""What a worker and its parent send each other over a pair of pipes."""

import dataclasses
import io
import pickle
import struct
from enum import Enum, IntEnum
from typing import IO, Any

_LENGTH = struct.Struct("!I")
_PLAIN_DATA = {
    ("builtins", "complex"),
    ("datetime", "date"),
    ("datetime", "datetime"),
    ("datetime", "time"),
    ("datetime", "timedelta"),
    ("decimal", "Decimal"),
    ("fractions", "Fraction"),
}


class Signal(IntEnum):
    """A worker's message is `(signal, its resident memory, payload)`."""

    READY = 0
    PAUSED = 1
    RESUMED = 2
    RETURNED = 3
    RAISED = 4


def is_ours(module: str) -> bool:
    return module.partition(".")[0] == "progressive"


def write_frame(pipe: IO[bytes], frame: bytes) -> None:
    pipe.write(_LENGTH.pack(len(frame)) + frame)
    pipe.flush()


def read_frame(pipe: IO[bytes]) -> bytes | None:
    """The next message, or None once the other end has gone."""
    header = pipe.read(_LENGTH.size)
    if len(header) < _LENGTH.size:
        return None
    (length,) = _LENGTH.unpack(header)
    frame = pipe.read(length)
    return frame if len(frame) == length else None


class _RecordUnpickler(pickle.Unpickler):
    def find_class(self, module: str, name: str) -> Any:
        if (module, name) in _PLAIN_DATA:
            return super().find_class(module, name)
        if is_ours(module) or module == "builtins":
            found = super().find_class(module, name)
            if isinstance(found, type) and (
                dataclasses.is_dataclass(found) or issubclass(found, Enum | Exception | tuple)
            ):
                return found
        raise pickle.UnpicklingError(f"A worker may return plain data and records, but not {module}.{name}.")


def load_reply(frame: bytes) -> Any:
    """Workers run untrusted code, so a reply can name data types but never a function to call."""
    return _RecordUnpickler(io.BytesIO(frame)).load()
