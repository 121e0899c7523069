"""Fetches a file of weights so that a download that was killed, or lost its connection, goes on from there.

The hub's own client writes under a new temporary name each time, and so starts such a file again.
"""

import hashlib
import time
from collections.abc import Callable
from pathlib import Path

import httpx2
from filelock import FileLock
from huggingface_hub import get_hf_file_metadata, get_session, hf_hub_url
from huggingface_hub.utils import build_hf_headers, hf_raise_for_status  # type: ignore[attr-defined]

from progressive.backends.base import ModelUnavailable

_PAUSES = (1, 2, 5, 10, 20)  # Seconds between tries that bring nothing.
_STALL_SECONDS = 30


class NotTheFile(Exception):
    """Something answered in the hub's place, such as a web filter with a page of its own."""


def partial_files(repository: Path) -> list[Path]:
    return list(repository.glob("blobs/*.partial"))


def fetch_weights(name: str, target: Path, size: int, on_bytes: Callable[[int], None]) -> None:
    """`target` is in a snapshot of the hub's cache. It appears only when whole and checked."""
    if target.is_file():
        return
    url = hf_hub_url(name, target.name, revision=target.parent.name)
    digest = get_hf_file_metadata(url).etag or ""
    if not digest.isalnum():
        raise NotTheFile
    # Named by its contents, so that it outlives a new commit and is never continued with another file.
    partial = target.parents[2] / "blobs" / f"{digest}.partial"
    partial.parent.mkdir(exist_ok=True)
    with FileLock(f"{partial}.lock"):
        if target.is_file():
            return
        partial.touch()
        _complete(url, partial, size, on_bytes)
        if not _is_sound(partial, digest, size):
            partial.unlink()
            raise ModelUnavailable(f"A part of {name} arrived damaged, and was thrown away. Try again.")
        partial.replace(target)


def _complete(url: str, partial: Path, size: int, on_bytes: Callable[[int], None]) -> None:
    pauses, furthest = iter(_PAUSES), partial.stat().st_size
    while partial.stat().st_size < size:
        try:
            _add_the_rest(url, partial, size, on_bytes)
        except httpx2.TransportError:
            if (reached := partial.stat().st_size) > furthest:
                pauses, furthest = iter(_PAUSES), reached
            if (pause := next(pauses, None)) is None:
                raise
            time.sleep(pause)


def _add_the_rest(url: str, partial: Path, size: int, on_bytes: Callable[[int], None]) -> None:
    start = partial.stat().st_size
    on_bytes(start)
    headers = {**build_hf_headers(), "Accept-Encoding": "identity", "Range": f"bytes={start}-"}
    with get_session().stream("GET", url, headers=headers, timeout=_STALL_SECONDS) as response:
        hf_raise_for_status(response)
        if response.status_code != httpx2.codes.PARTIAL_CONTENT:
            start = 0
        is_a_page = "text/html" in response.headers.get("Content-Type", "")
        if is_a_page or start + int(response.headers.get("Content-Length", size - start)) != size:
            raise NotTheFile
        with partial.open("ab" if start else "wb") as file:
            for chunk in response.iter_bytes():
                file.write(chunk)
                on_bytes(file.tell())
    if partial.stat().st_size < size:
        raise httpx2.ReadError("The file ended early.")


def _is_sound(path: Path, digest: str, size: int) -> bool:
    """The hub names a large file by its SHA-256, and a small one by a hash of git's."""
    if path.stat().st_size != size:
        return False
    with path.open("rb") as file:
        return len(digest) != 64 or hashlib.file_digest(file, "sha256").hexdigest() == digest
