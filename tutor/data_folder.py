"""The folder that holds the database and the secret key."""

import os
import secrets
from pathlib import Path

from filelock import FileLock
from platformdirs import user_data_path


def location() -> Path:
    chosen = os.environ.get("PROGTUTOR_DATA")
    return Path(chosen).expanduser().absolute() if chosen else user_data_path("progtutor", appauthor=False)


def setup_lock(folder: Path) -> FileLock:
    """Held while the folder is set up, since two commands may start at once."""
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    return FileLock(folder / "setup.lock")


def secret_key(folder: Path) -> str:
    """The folder's key, made on first use."""
    path = folder / "secret-key"
    with setup_lock(folder):
        if not path.exists() or not path.stat().st_size:
            path.touch(mode=0o600)
            path.write_text(secrets.token_urlsafe(50), encoding="utf-8")
        return path.read_text(encoding="utf-8").strip()


def adapter(name: str) -> Path:
    return location() / "adapters" / name


def verifier() -> Path:
    """Where the school's own verifier is, once one has been trained."""
    return location() / "verifier"
