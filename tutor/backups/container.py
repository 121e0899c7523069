"""The zip file of a backup. `docs/formats.md` describes it."""

import json
import os
import shutil
import zlib
from collections.abc import Iterable
from contextlib import suppress
from importlib.metadata import version
from pathlib import Path, PurePosixPath
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from django.utils import timezone

from notebooks_app.refusal import Refusal
from tutor import data_folder, private_files

SUFFIX = ".progtutor-backup.zip"
DATABASE, FILES = "database.sqlite3", "files"

_FORMAT, _VERSION = "progtutor-backup", 1
_MANIFEST = "backup.json"
_MANIFEST_BYTES = 2**16
_UNREADABLE = (BadZipFile, zlib.error, EOFError, RuntimeError, ValueError, KeyError, OverflowError)


def pack(path: Path, database: Path, secret_key: str, files: Iterable[tuple[str, Path]]) -> None:
    """`path` is a new file, which only its owner can read."""
    manifest = {
        "format": _FORMAT,
        "version": _VERSION,
        "release": version("progtutor"),
        "created": timezone.now().isoformat(timespec="seconds"),
    }
    with open(path, "xb", opener=private_files.opener) as file:
        with ZipFile(file, "w", ZIP_DEFLATED, compresslevel=1, strict_timestamps=False) as package:
            package.writestr(_MANIFEST, json.dumps(manifest, indent=2))
            package.write(database, DATABASE)
            package.writestr(f"{FILES}/{data_folder.SECRET_KEY}", secret_key)
            for name, source in files:
                # The app is in use, and may have removed it since it was listed.
                with suppress(FileNotFoundError):
                    package.write(source, f"{FILES}/{name}")
        file.flush()
        os.fsync(file.fileno())


def unpack(path: Path, folder: Path) -> str:
    """Put `DATABASE` and `FILES` in the folder, and say when the backup was made. Raises `Refusal`."""
    with path.open("rb") as file:
        try:
            with ZipFile(file) as package:
                created = _check(package, path, folder)
                package.extractall(folder)
        except _UNREADABLE:
            raise damaged(path) from None
    return created


def is_backup(path: Path) -> bool:
    """By its look alone. An empty file counts, since a script may have made it to hold one."""
    try:
        with ZipFile(path) as package:
            return {_MANIFEST, DATABASE} <= set(package.namelist())
    except _UNREADABLE:
        return path.is_file() and not path.stat().st_size


def damaged(path: Path) -> Refusal:
    return Refusal(f"{path} is damaged or is not a ProgTutor backup. Nothing was changed. Try another.")


def too_new(path: Path) -> Refusal:
    return Refusal(f"{path} is from a newer ProgTutor. Nothing was changed. Update this one first.")


def _check(package: ZipFile, path: Path, folder: Path) -> str:
    members, names = package.infolist(), package.namelist()
    if "progtutor.json" in names:
        raise Refusal(f"{path} is the archive of one notebook. Bring it in with `progtutor import`.")
    # zipfile unpacks other methods whole, whatever size the member claims to have.
    if any(member.compress_type not in {ZIP_STORED, ZIP_DEFLATED} for member in members):
        raise damaged(path)
    with package.open(_MANIFEST) as member:
        manifest = json.loads(member.read(_MANIFEST_BYTES))
    if not isinstance(manifest, dict) or manifest["format"] != _FORMAT:
        raise damaged(path)
    if manifest["version"] != _VERSION:
        raise too_new(path)
    if not {DATABASE, f"{FILES}/{data_folder.SECRET_KEY}"} <= set(names) or not all(map(_belongs, members)):
        raise damaged(path)
    needed, free = sum(member.file_size for member in members), shutil.disk_usage(folder).free
    if needed > free:
        raise Refusal(
            f"{path} unpacks to {needed // 2**20:,} MB, and the data folder's disk has {free // 2**20:,} MB "
            "free. Nothing was changed. Make room, and try again."
        )
    return str(manifest["created"])


def _belongs(member: ZipInfo) -> bool:
    match PurePosixPath(member.filename.replace("\\", "/")).parts:
        case (name,):
            return name in {_MANIFEST, DATABASE} or (name == FILES and member.is_dir())
        case (folder, top, *rest):
            return folder == FILES and not data_folder.is_machinery(top) and ".." not in (top, *rest)
    return False
