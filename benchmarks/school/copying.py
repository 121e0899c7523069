"""Multiplies rows inside the database, which makes a million of them in seconds."""

from typing import Any

from django.apps import apps
from django.core.management.color import no_style
from django.db import connection, models, transaction

from tutor.scores.models import ComparedQuestion

Table = type[models.Model]


def multiply(times: int, *roots: Table) -> None:
    """Copy every row of the roots, and all that belongs to them. A copy refers to the other copies."""
    # An upload is the one thing whose key is not a number, and no page lists uploads.
    tables = [table for table in _with_dependants(roots) if not isinstance(table._meta.pk, models.UUIDField)]
    strides = {table: table._base_manager.aggregate(last=models.Max("pk"))["last"] or 0 for table in tables}
    with connection.constraint_checks_disabled(), transaction.atomic(), connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            cursor.execute("SET LOCAL session_replication_role = replica")
        for table in filter(strides.__getitem__, tables):
            name, fields = _quote(table._meta.db_table), table._meta.concrete_fields
            columns = ", ".join(_quote(field.column) for field in fields)
            originals = f"{name} WHERE {_quote(table._meta.pk.column)} <= {strides[table]}"
            for copy in range(1, times):
                values = ", ".join(_value(field, copy, strides) for field in fields)
                cursor.execute(f"INSERT INTO {name} ({columns}) SELECT {values} FROM {originals}")
        for statement in connection.ops.sequence_reset_sql(no_style(), tables):
            cursor.execute(statement)


def _with_dependants(roots: tuple[Table, ...]) -> list[Table]:
    tables = list(roots)
    for owner in tables:
        tables += [
            table
            for table in apps.get_models(include_auto_created=True)
            if table not in tables and any(_belongs(field, owner) for field in table._meta.concrete_fields)
        ]
    return tables


def _belongs(field: Any, owner: Table) -> bool:
    if field is ComparedQuestion._meta.get_field("version"):
        return False  # A copy of a question does not join the original's comparison.
    return field.related_model is owner and field.remote_field.on_delete is not models.SET_NULL


def _value(field: Any, copy: int, strides: dict[Table, int]) -> str:
    column = _quote(field.column)
    if field.is_relation or field.primary_key:
        stride = strides.get(field.related_model or field.model)
        return f"{column} + {copy * stride}" if stride else column
    return f"{column} || '-{copy * strides[field.model]}'" if field.unique else column


def _quote(name: Any) -> str:
    return connection.ops.quote_name(name)
