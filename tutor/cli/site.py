"""Readies Django and the data folder for a command."""

import os
import sqlite3

import typer

from tutor import data_folder
from tutor.cli.output import note


def open_site() -> None:
    """Make the data folder, its secret key and its database where they are missing, and migrate."""
    import django
    from django.core.management import call_command
    from django.db import DatabaseError

    for variable in ("DATABASE_URL", "REDIS_URL"):
        if os.environ.get(variable):
            note(f"{variable} is set, but this version keeps everything in SQLite in the data folder.")
    os.environ["DJANGO_SETTINGS_MODULE"] = "tutor.settings"
    folder = data_folder.location()
    try:
        django.setup()
        with data_folder.setup_lock(folder):
            call_command("migrate", verbosity=0, interactive=False, skip_checks=True)
    except (OSError, DatabaseError, sqlite3.Error) as error:
        raise typer.TyperException(
            f"Cannot use the data folder {folder}: {error}. Repair it, or set PROGTUTOR_DATA to another."
        ) from error
