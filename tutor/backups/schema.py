"""Which migrations a database has had, and the means to migrate a SQLite file that is not the site's."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from django.apps.registry import Apps
from django.db import DEFAULT_DB_ALIAS, connections
from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.loader import MigrationLoader
from django.db.migrations.recorder import MigrationRecorder
from django.db.utils import ConnectionHandler

Migrations = frozenset[tuple[str, str]]


def applied(database: BaseDatabaseWrapper) -> Migrations:
    return frozenset(MigrationRecorder(database).applied_migrations())


def known() -> Migrations:
    """All that this release has. A database with any other was written by a newer one."""
    on_disk = MigrationLoader(None).disk_migrations
    return frozenset(on_disk).union(*(migration.replaces for migration in on_disk.values()))


@contextmanager
def opened(path: Path, alias: str = "backup") -> Iterator[BaseDatabaseWrapper]:
    """In this thread, the alias stands for that SQLite file."""
    options = {"init_command": "PRAGMA synchronous=OFF"}
    file = {"ENGINE": "django.db.backends.sqlite3", "NAME": path, "OPTIONS": options}
    usual = connections[alias] if alias == DEFAULT_DB_ALIAS else None
    database = connections[alias] = ConnectionHandler({DEFAULT_DB_ALIAS: file, alias: file})[alias]
    try:
        yield database
    finally:
        database.close()
        del connections[alias]
        if usual:
            connections[alias] = usual


def migrate_file(path: Path, wanted: Migrations) -> Apps:
    """Give it those of the migrations that it lacks. Returns the models as they then stand."""
    # As the default database, since that is the one that a data migration's queries go to.
    with opened(path, DEFAULT_DB_ALIAS) as database:
        executor = MigrationExecutor(database)
        plan = executor.migration_plan(executor.loader.graph.leaf_nodes())
        steps = [(each, back) for each, back in plan if (each.app_label, each.name) in wanted]
        return executor.migrate(None, steps).apps
