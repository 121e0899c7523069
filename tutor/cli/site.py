"""Readies Django, the data folder and the database for a command."""

import os
import sqlite3
from typing import Any

import typer

from tutor import data_folder
from tutor.cli.output import note


def open_site(*, migrate: bool = True, alone: bool = False) -> None:
    """Make the data folder, its secret key and the tables where they are missing, and migrate."""
    import django
    from django.core.exceptions import ImproperlyConfigured
    from django.db import DatabaseError, connection

    os.environ["DJANGO_SETTINGS_MODULE"] = "tutor.settings"
    try:
        django.setup()
        if not data_folder.hold(data_folder.location(), alone=alone):
            raise typer.TyperException(
                "ProgTutor is using this data folder. Stop the app, its workers and commands, then try again."
                if alone
                else "A backup is being restored into this data folder. Try again when that has finished."
            )
        if connection.vendor == "postgresql":
            _reach_postgresql()
        if migrate:
            _migrate()
    except ImproperlyConfigured as error:
        raise typer.TyperException(str(error)) from None
    except (OSError, DatabaseError, sqlite3.Error) as error:
        if isinstance(error, DatabaseError) and connection.vendor == "postgresql":
            raise _unusable_database(error) from None
        raise typer.TyperException(
            f"Cannot use the data folder {data_folder.location()}: {error}. "
            "Repair it, or set PROGTUTOR_DATA to another."
        ) from error


def reach_redis() -> None:
    """For the commands that need it. The others only lose live updates without it."""
    import redis
    from django.conf import settings

    from tutor.deployment import REDIS_TIMEOUTS

    try:
        with redis.Redis.from_url(settings.REDIS_URL, **REDIS_TIMEOUTS) as client:
            client.ping()
    except (redis.RedisError, TypeError, ValueError) as error:
        raise typer.TyperException(
            f"Cannot use the Redis in REDIS_URL: {str(error).rstrip('.')}. Start it, or correct the variable."
        ) from None


def _reach_postgresql() -> None:
    """Without the pool, which would wait, and then keep the reason to itself."""
    import psycopg
    from django.db import connection

    wrapper: Any = connection
    try:
        with psycopg.connect(**wrapper.get_connection_params()) as direct:
            encoding = direct.info.parameter_status("server_encoding")
    except (psycopg.Error, UnicodeError) as error:
        raise _unusable_database(error) from None
    if encoding != "UTF8":
        raise typer.TyperException(
            f"The database in DATABASE_URL has the encoding {encoding}. Create it with ENCODING 'UTF8'."
        )


def _unusable_database(error: Exception) -> typer.TyperException:
    reason = str(error).partition("\n")[0].rstrip(".")
    return typer.TyperException(
        f"Cannot use the database in DATABASE_URL: {reason}. Check PostgreSQL, or correct the variable."
    )


def _migrate() -> None:
    from django.core.management import call_command

    from tutor.backups.saving import back_up_before_upgrade
    from tutor.database.locks import migrating

    with migrating():
        if backup := back_up_before_upgrade():
            note(f"Upgrading the database. What it held before is saved in {backup}.")
        call_command("migrate", verbosity=0, interactive=False, skip_checks=True)
