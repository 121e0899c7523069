"""Making a backup, which the app need not stop for."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory

from django.conf import settings
from django.db import DEFAULT_DB_ALIAS, connections
from django.utils import timezone

from notebooks_app.refusal import Refusal
from tutor import data_folder
from tutor.backups import container, schema, sqlite_files
from tutor.backups.rows import copy_rows
from tutor.database.locks import snapshot

_BEFORE_UPGRADE, _UPGRADES_KEPT = "before-upgrade", 3


def back_up(path: Path) -> None:
    """The file appears, or replaces an older one, only when it is whole."""
    with scratch() as work, scratch(path.parent) as beside:
        _copy_database(work / container.DATABASE)
        files = _files(leave_out=path.resolve())
        container.pack(beside / path.name, work / container.DATABASE, settings.SECRET_KEY, files)
        (beside / path.name).replace(path)


def back_up_before_upgrade() -> Path | None:
    """Only where SQLite holds data and has migrations to come. PostgreSQL's backups are its keeper's."""
    database = connections[DEFAULT_DB_ALIAS]
    if database.vendor != "sqlite" or not (done := schema.applied(database)) or schema.known() <= done:
        return None
    # One for each starting point: an upgrade that fails at every start must not push out the good copy.
    label = f"{_BEFORE_UPGRADE}-{len(done)}"
    earlier = sorted(
        data_folder.backups().glob(f"{_BEFORE_UPGRADE}-*{container.SUFFIX}"), key=os.path.getmtime
    )
    back_up(path := new_path(data_folder.backups(), label))
    same = [each for each in earlier if each.name.startswith(f"{label}-")]
    others = [each for each in earlier if each not in same]
    for old in same + others[: 1 - _UPGRADES_KEPT]:
        old.unlink()
    return path


def new_path(folder: Path, label: str, suffix: str = container.SUFFIX) -> Path:
    stem = f"{label}-{timezone.now():%Y-%m-%d-%H%M%S}"
    paths = (folder / f"{stem}{f'-{number}' if number > 1 else ''}{suffix}" for number in count(1))
    return next(path for path in paths if not path.exists())


@contextmanager
def scratch(parent: Path | None = None) -> Iterator[Path]:
    """By default in the data folder, which is private, and on a disk that holds data of this size."""
    parent = parent or settings.DATA_DIR
    for abandoned in parent.glob(f"{data_folder.SCRATCH}*"):
        if timezone.now().timestamp() - abandoned.stat().st_mtime > 24 * 3600:
            shutil.rmtree(abandoned, ignore_errors=True)
    with TemporaryDirectory(prefix=data_folder.SCRATCH, dir=parent) as folder:
        yield Path(folder)


def _copy_database(new: Path) -> None:
    database = connections[DEFAULT_DB_ALIAS]
    if database.vendor == "sqlite":
        sqlite_files.copy_in_use(database.settings_dict["NAME"], new)
        return
    with snapshot():
        if not (done := schema.applied(database)) <= schema.known():
            raise Refusal(
                "A newer ProgTutor has used the database in DATABASE_URL, so this one cannot copy it whole. "
                "Back it up with that release. To go back to this one, restore into a new, empty database."
            )
        apps = schema.migrate_file(new, done)
        with schema.opened(new) as copy:
            copy_rows(apps, database, copy)


def _files(leave_out: Path) -> Iterator[tuple[str, Path]]:
    folder = settings.DATA_DIR
    for top in sorted(folder.iterdir()):
        if data_folder.is_machinery(top.name) or top.name == data_folder.SECRET_KEY:
            continue
        for path in _under(top):
            if path.is_file() and not path.name.endswith(container.SUFFIX) and path.resolve() != leave_out:
                yield path.relative_to(folder).as_posix(), path


def _under(top: Path) -> Iterator[Path]:
    def unless_gone(error: OSError) -> None:
        if not isinstance(error, FileNotFoundError | NotADirectoryError):
            raise error

    yield top
    for folder, folders, names in os.walk(top, onerror=unless_gone):
        folders[:] = [name for name in folders if not name.startswith(data_folder.SCRATCH)]
        yield from (Path(folder, name) for name in names)
