"""Restoring a backup. It is unpacked, checked and upgraded on the side before anything is replaced."""

from dataclasses import dataclass
from pathlib import Path

from django.apps import apps
from django.conf import settings
from django.core.management import call_command
from django.db import DEFAULT_DB_ALIAS, connection, connections

from notebooks_app.models import Notebook
from notebooks_app.refusal import Refusal
from tutor import data_folder, private_files
from tutor.accounts.models import User
from tutor.backups import container, saving, schema, sqlite_files
from tutor.backups.rows import copy_rows
from tutor.database.locks import migrating
from tutor.jobs.models import Worker
from tutor.jobs.selectors import workers

# A session that has since been ended must not come back, and those workers are gone.
_PASSING_TABLES = ("django_session", Worker._meta.db_table)


@dataclass(frozen=True)
class Restored:
    """`damaged` is the folder to which a SQLite database that could not be read was moved."""

    created: str
    safety_copy: Path
    damaged: Path | None


def restore(path: Path, *, replace: bool) -> Restored:
    """The caller has the data folder to itself. Raises `Refusal`, and then nothing has changed."""
    with saving.scratch() as work:
        created = container.unpack(path, work)
        _make_ready(work / container.DATABASE, path)
        damaged = _set_aside_if_damaged()
        _require_free(replace)
        saving.back_up(safety_copy := saving.new_path(data_folder.backups(), "before-restore"))
        with migrating():
            _replace_database(work / container.DATABASE)
        _replace_files(work / container.FILES, work / "replaced")
    return Restored(created, safety_copy, damaged)


def _make_ready(database: Path, backup: Path) -> None:
    if sqlite_files.is_damaged(database):
        raise container.damaged(backup)
    with schema.opened(database) as copy:
        if not schema.applied(copy) <= schema.known():
            raise container.too_new(backup)
    schema.migrate_file(database, schema.known())
    with schema.opened(database) as copy, copy.cursor() as cursor:
        for table in _PASSING_TABLES:
            cursor.execute(f"DELETE FROM {table}")


def _set_aside_if_damaged() -> Path | None:
    if connection.vendor != "sqlite" or not sqlite_files.is_damaged(file := connection.settings_dict["NAME"]):
        return None
    connection.close()
    (folder := saving.new_path(data_folder.backups(), "damaged-database", "")).mkdir()
    for part in file.parent.glob(f"{file.name}*"):
        part.rename(folder / part.name)
    return folder


def _require_free(replace: bool) -> None:
    tables = connection.introspection.table_names()
    if Worker._meta.db_table in tables and workers().exists():
        raise Refusal("A worker is using this database. Stop every worker and server, then restore.")
    has_data = any(each._meta.db_table in tables and each._base_manager.exists() for each in (User, Notebook))
    if has_data and not replace:
        raise Refusal("There are accounts or notebooks here. Add --replace: a copy of them is saved first.")


def _replace_database(new: Path) -> None:
    if connection.vendor == "sqlite":
        connection.close()
        sqlite_files.overwrite(connection.settings_dict["NAME"], new)
        return
    call_command("migrate", verbosity=0, interactive=False, skip_checks=True)
    with schema.opened(new) as copy:
        copy_rows(apps, copy, connections[DEFAULT_DB_ALIAS])


def _replace_files(new: Path, aside: Path) -> None:
    """Each file or folder at the top of the backup takes the place of its namesake. Others stay."""
    aside.mkdir()
    for path in private_files.tree(new):
        private_files.close_to_others(path)
    # These hold a folder for each row of the old database, which a row of the new must not take for its own.
    for folder in (data_folder.adapter(""), data_folder.training("")):
        (new / folder.name).mkdir(exist_ok=True)
    for entry in new.iterdir():
        place = settings.DATA_DIR / entry.name
        if place.exists() or place.is_symlink():
            place.rename(aside / entry.name)
        entry.rename(place)
