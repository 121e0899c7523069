"""The folder that holds the database and the secret key."""

import os
import secrets
import shutil
import sqlite3
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from filelock import FileLock
from platformdirs import user_data_path

from tutor import private_files

SECRET_KEY = "secret-key"
SCRATCH = ".progtutor-scratch-"
_BACKUPS, _SETUP_LOCK, _USE_LOCK = "backups", "setup.lock", "in-use.lock"
_ADAPTERS, _TRAININGS, _VERIFIER, _EVALUATIONS = "adapters", "trainings", "verifier", "evaluations"
_held: list[sqlite3.Connection] = []


def location() -> Path:
    chosen = os.environ.get("PROGTUTOR_DATA")
    return Path(chosen).expanduser().absolute() if chosen else user_data_path("progtutor", appauthor=False)


def keep_private() -> None:
    """Call it as a process starts. It also closes those of our files that are there already.

    The user may have chosen a folder that has other uses. What we did not make is left as it is, and so is
    a folder that holds any of it.
    """
    private_files.by_default()
    folder, named = location(), {SECRET_KEY, _ADAPTERS, _TRAININGS, _VERIFIER, _EVALUATIONS}
    # A command that needs a folder which cannot be read says so when it opens it.
    with suppress(OSError):
        entries = list(folder.iterdir())
        ours = [entry for entry in entries if entry.name in named or is_machinery(entry.name)]
        if ours == entries:
            private_files.close_to_others(folder)
        for entry in ours:
            for path in private_files.tree(entry):
                private_files.close_to_others(path)


def setup_lock(folder: Path) -> FileLock:
    """Held while the folder is set up, since two commands may start at once."""
    return FileLock(_made(folder) / _SETUP_LOCK)


def secret_key(folder: Path) -> str:
    """The folder's key, made on first use."""
    path = folder / SECRET_KEY
    with setup_lock(folder):
        if not path.exists() or not path.stat().st_size:
            path.touch(mode=0o600)
            path.write_text(secrets.token_urlsafe(50), encoding="utf-8")
        return path.read_text(encoding="utf-8").strip()


def adapter(name: str) -> Path:
    return location() / _ADAPTERS / name


def hold(folder: Path, *, alone: bool = False) -> bool:
    """Mark the folder as in use until this process ends. False if another's use of it rules that out."""
    # SQLite's locks can be shared, on every system, and they go with a process that is killed.
    path = _made(folder) / _USE_LOCK
    lock = sqlite3.connect(path, timeout=1, isolation_level=None, check_same_thread=False)
    try:
        lock.execute("BEGIN EXCLUSIVE" if alone else "BEGIN")
        lock.execute("SELECT count(*) FROM sqlite_master").fetchall()
    except sqlite3.OperationalError as error:
        lock.close()
        if error.sqlite_errorcode == sqlite3.SQLITE_BUSY:
            return False
        raise
    _held.append(lock)
    return True


def is_machinery(name: str) -> bool:
    """Whether a name at the top of the folder is one that a backup neither copies nor replaces as a file."""
    name = name.lower()
    return name in {_BACKUPS, "lost+found"} or name.startswith(
        ("progtutor.sqlite3", _SETUP_LOCK, _USE_LOCK, SCRATCH)
    )


def backups() -> Path:
    return _made(location() / _BACKUPS)


def remove_all_but(parent: Path, names: Iterable[str]) -> None:
    """Deleting a row removes its folder on one machine only. The others catch up when they next add one."""
    folders = list(parent.glob("*/"))  # Before the names are read, so that a newer one is never among them.
    kept = set(names)
    for folder in folders:
        if folder.name not in kept:
            shutil.rmtree(folder, ignore_errors=True)


def _made(folder: Path) -> Path:
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    return folder


def training(name: str) -> Path:
    """Where an adapter is made, with its checkpoint."""
    return location() / _TRAININGS / name


def verifier() -> Path:
    """Where the school's own verifier is, once one has been trained."""
    return location() / _VERIFIER


def evaluations() -> Path:
    """Where `evaluate` keeps its results until it has finished."""
    return location() / _EVALUATIONS
