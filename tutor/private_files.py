"""Keeps the files that we write from the computer's other accounts."""

import os
import stat
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

_OTHERS = stat.S_IRWXG | stat.S_IRWXO


def by_default() -> None:
    """Whatever this process creates from now on, through any library or child process, is its owner's."""
    os.umask(_OTHERS)


def opener(path: str, flags: int) -> int:
    """For `open`, where the user names the file: one that is written over would keep its permissions."""
    descriptor = os.open(path, flags, 0o600)
    if stat.S_ISREG(os.fstat(descriptor).st_mode):
        close_to_others(Path(path))
    return descriptor


def close_to_others(path: Path) -> None:
    # It may be another account's, be on a disk with no permissions, or have gone since it was listed.
    with suppress(OSError):
        if (mode := stat.S_IMODE(path.stat().st_mode)) & _OTHERS:
            path.chmod(mode & ~_OTHERS)


def tree(top: Path) -> Iterator[Path]:
    """With all that is under it, but not what a link there points to."""
    yield top
    for folder, folders, files in os.walk(top):
        yield from (path for name in folders + files if not (path := Path(folder, name)).is_symlink())
