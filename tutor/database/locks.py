"""Taking turns at the database, beyond what each transaction does by itself."""

from collections.abc import Iterator
from contextlib import contextmanager
from enum import IntEnum
from typing import Any

from django.conf import settings
from django.db import connection, transaction

from tutor import data_folder


class Lock(IntEnum):
    """The keys of PostgreSQL's advisory locks."""

    WRITING = 0x50540001
    MIGRATING = 0x50540002


@contextmanager
def migrating() -> Iterator[None]:
    """Of several processes that start at once, one migrates while the others wait."""
    if connection.vendor == "sqlite":
        with data_folder.setup_lock(settings.DATA_DIR):
            yield
        return
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_advisory_lock(%s)", [Lock.MIGRATING.value])
    try:
        yield
    finally:
        with connection.cursor() as cursor:
            cursor.execute("SELECT pg_advisory_unlock(%s)", [Lock.MIGRATING.value])


@contextmanager
def snapshot() -> Iterator[None]:
    """A transaction that only reads. It sees the database as at one moment, and holds up no one."""
    wrapper: Any = connection
    wrapper.ensure_connection()
    name, value = ("transaction_mode", "DEFERRED") if wrapper.vendor == "sqlite" else ("reads_only", True)
    usual = getattr(wrapper, name)
    setattr(wrapper, name, value)
    try:
        with transaction.atomic(durable=True):
            yield
    finally:
        setattr(wrapper, name, usual)
