"""Copies every row between SQLite and PostgreSQL, in either direction, a few at a time."""

from collections.abc import Iterable
from itertools import islice
from typing import Any

from django.apps.registry import Apps
from django.core.management.color import no_style
from django.db import transaction
from django.db.backends.base.base import BaseDatabaseWrapper as Database
from django.db.models import AutoField, BinaryField, Field, JSONField, Model

_ROWS, _ROWS_WITH_FILES = 500, 2


def copy_rows(apps: Apps, source: Database, target: Database) -> None:
    """They replace the target's, all or none. Both databases must have the tables of `apps`."""
    models = [each for each in apps.get_models(include_auto_created=True) if not each._meta.proxy]
    with transaction.atomic(target.alias):
        target.ops.execute_sql_flush(target.ops.sql_flush(no_style(), [m._meta.db_table for m in models]))
        for model in models:
            _copy_table(model, source, target)
            if isinstance(model._meta.pk, AutoField):
                _set_last_id(model, target, _last_id(model, source))


def _copy_table(model: type[Model], source: Database, target: Database) -> None:
    """Not by `bulk_create`, which would stamp each row with the present time."""
    fields, quote = list(model._meta.local_concrete_fields), target.ops.quote_name
    columns, marks = ", ".join(quote(str(each.column)) for each in fields), ", ".join(["%s"] * len(fields))
    insert = f"INSERT INTO {quote(model._meta.db_table)} ({columns}) VALUES ({marks})"
    size = _ROWS_WITH_FILES if any(isinstance(field, BinaryField) for field in fields) else _ROWS
    table = model._base_manager.using(source.alias).order_by()
    rows = table.values_list(*(field.attname for field in fields)).iterator(size)
    with target.cursor() as cursor:
        while some := list(islice(rows, size)):
            cursor.executemany(insert, [_prepared(fields, row, target) for row in some])


def _prepared(fields: Iterable["Field[Any, Any]"], row: Iterable[Any], target: Database) -> list[Any]:
    return [
        # Where the column cannot be null, None is JSON's own null.
        field.get_db_prep_value(value, target)
        if isinstance(field, JSONField) and not field.null
        else field.get_db_prep_save(value, target)
        for field, value in zip(fields, row, strict=True)
    ]


def _last_id(model: type[Model], database: Database) -> int:
    """It may be a deleted row's. Links and archives name rows by id, so no id is ever given twice."""
    with database.cursor() as cursor:
        if database.vendor == "sqlite":
            cursor.execute("SELECT max(seq) FROM sqlite_sequence WHERE name = %s", [model._meta.db_table])
        else:
            cursor.execute("SELECT pg_sequence_last_value(pg_get_serial_sequence(%s, %s))", _key(model))
        return int(cursor.fetchone()[0] or 0)


def _set_last_id(model: type[Model], database: Database, last: int) -> None:
    # PostgreSQL does not roll a sequence back, so one is never lowered: the copy may yet fail.
    if last <= _last_id(model, database):
        return
    with database.cursor() as cursor:
        if database.vendor == "sqlite":
            cursor.execute("DELETE FROM sqlite_sequence WHERE name = %s", [model._meta.db_table])
            cursor.execute("INSERT INTO sqlite_sequence VALUES (%s, %s)", [model._meta.db_table, last])
        else:
            cursor.execute("SELECT setval(pg_get_serial_sequence(%s, %s), %s)", [*_key(model), last])


def _key(model: type[Model]) -> list[str]:
    return [f'"{model._meta.db_table}"', str(model._meta.pk.column)]
