"""The cache of converted models. A folder there is whole, or it is not there."""

import hashlib
import os
import shutil
from contextlib import suppress
from pathlib import Path

from filelock import FileLock, Timeout

from progressive.backends.base import Progress
from progressive.backends.local import adapters, machine, protocol
from progressive.backends.local.fast.manifest import VERSION, Manifest
from progressive.backends.local.hub import ModelFiles, Report
from progressive.backends.local.machine import GB
from progressive.backends.local.protocol import Failed
from progressive.backends.local.writing import Engine

_ADAPTED_COPIES = 3  # The adapter in use, the one before it, and one on trial.


class CannotConvert(Exception):
    """The message completes "The model runs on transformers because ..."."""


def open_converted(files: ModelFiles, cache_dir: Path, report: Report) -> Engine:
    try:
        from progressive.backends.local.fast.engine import FastEngine
        from progressive.backends.local.fast.network import Network
    except ImportError as error:
        raise CannotConvert(f"ONNX Runtime does not load on this computer ({error})") from error
    try:
        folder = converted(files, cache_dir, report)
    except OSError as error:
        raise CannotConvert(f"its fast copy could not be saved in {cache_dir} ({error.strerror})") from error
    report(Progress(f"Loading {files.name}."))
    try:
        return FastEngine(Network(folder))
    except MemoryError:
        raise
    except Exception as error:  # ONNX Runtime's errors share no base of their own.
        raise CannotConvert(f"its fast copy does not load. Delete {folder} to have it made again") from error


def converted(files: ModelFiles, cache_dir: Path, report: Report) -> Path:
    """The folder of the model's fast copy, which is made now if it is missing, damaged or out of date."""
    label = files.name.replace("\\", "/").rstrip("/").rpartition("/")[2].lstrip(".")[:60]
    stem = f"{label}-{_digest(str(files.folder.resolve()))}"
    folder, parts = cache_dir / f"{stem}-v{VERSION}", [files.folder / "config.json", *files.weights]
    if files.adapter:
        folder = cache_dir / f"{stem}-adapted-{_digest(str(files.adapter))}-v{VERSION}"
        parts += [files.adapter / name for name in adapters.FILES]
    stats = [path.stat() for path in parts]
    source = _digest(str([(stat.st_size, stat.st_mtime_ns) for stat in stats]))
    if Manifest.vouches_for(folder, source):
        with suppress(OSError):
            os.utime(folder)
        return folder
    cache_dir.mkdir(parents=True, exist_ok=True)
    lock = FileLock(f"{folder}.lock")
    try:
        lock.acquire(blocking=False)
    except Timeout:
        report(Progress(f"Waiting while another ProgTutor prepares {files.name}."))
        lock.acquire()
    partial = Path(f"{folder}.partial")
    try:
        if not Manifest.vouches_for(folder, source):
            for leftover in (partial, folder):
                shutil.rmtree(leftover, ignore_errors=True)
            if files.adapter:
                _make_way(cache_dir, f"{stem}-adapted-")
            _convert(files, partial, source, report)
            for path in partial.iterdir():
                with path.open("rb+") as file:
                    os.fsync(file.fileno())
            partial.rename(folder)
    finally:
        shutil.rmtree(partial, ignore_errors=True)
        lock.release()
    return folder


def _make_way(cache_dir: Path, start: str) -> None:
    """Remove the adapted copies that were loaded longest ago, since each is as large as the model's own."""
    copies = [path for path in cache_dir.glob(f"*-v{VERSION}") if path.name.startswith(start)]
    for copy in sorted(copies, key=lambda path: path.stat().st_mtime, reverse=True)[_ADAPTED_COPIES - 1 :]:
        shutil.rmtree(copy, ignore_errors=True)


def _convert(files: ModelFiles, target: Path, source: str, report: Report) -> None:
    """In a further process, so that torch and the full weights are out of memory afterwards."""
    needed, free = 0.95 * files.parameters, shutil.disk_usage(target.parent).free
    if needed > free:
        raise CannotConvert(
            f"its fast copy needs {needed / GB:.1f} GB in {target.parent}, where {free / GB:.1f} GB is free. "
            "Free some disk space and restart ProgTutor"
        )
    # Weights that an adapter has changed can no longer be read from their file.
    held = (3 if files.adapter else 1) * files.parameters
    machine.require_memory(files.name, files.parameters, machine.memory_to_prepare(held))
    work = f"Merging the adapter into {files.name}" if files.adapter else f"Making {files.name} fast"
    message = f"{work} on this computer. This happens once, and takes a few minutes."
    report(Progress(message, 0.0))
    reason = "its conversion stopped early, perhaps for lack of memory"
    with protocol.spawn("progressive.backends.local.fast.converter") as child:
        assert child.stdin
        assert child.stdout
        with suppress(BrokenPipeError):
            protocol.send(child.stdin, (files.folder, target, source, files.adapter))
        for update in protocol.receive(child.stdout):
            if isinstance(update, Failed):
                reason = update.message
            else:
                report(Progress(message, update))
    if not Manifest.vouches_for(target, source):
        raise CannotConvert(reason)


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:10]
