import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

import typer

from tutor import data_folder
from tutor.cli.options import Json
from tutor.cli.output import note, print_json, progress_bars
from tutor.cli.site import open_site


def backup(
    out: Annotated[
        Path | None,
        typer.Argument(
            metavar="[FILE or FOLDER]",
            help="An older backup of that name is replaced. Default: the data folder's `backups`.",
        ),
    ] = None,
    json: Json = False,
) -> None:
    """Save everything as one file. The app can stay in use."""
    open_site(migrate=False)

    from django.db import DEFAULT_DB_ALIAS, connections

    from tutor.backups import container, saving, schema

    with _working("Backing up"):
        if not schema.applied(connections[DEFAULT_DB_ALIAS]):
            raise typer.TyperException(
                "There is nothing to back up: ProgTutor has never run on this database. Set PROGTUTOR_DATA "
                "and DATABASE_URL as they are for the app."
            )
        path = out if out and not out.is_dir() else saving.new_path(out or data_folder.backups(), "backup")
        if not path.parent.is_dir():
            raise typer.TyperException(f"There is no folder {path.parent}. Make it, or choose another.")
        if path.exists() and not container.is_backup(path):
            raise typer.TyperException(f"{path} exists, and is not a backup. Choose another name.")
        saving.back_up(path)
    size = path.stat().st_size
    if json:
        print_json({"file": str(path), "bytes": size})
        return
    print(f"Wrote {path} ({size / 2**20:,.1f} MB).")
    note("It holds students' work and the site's keys. Keep it private, and copy it to another disk.")


def restore(
    file: Annotated[Path, typer.Argument(exists=True, dir_okay=False, help="Made by `progtutor backup`.")],
    replace: Annotated[
        bool, typer.Option("--replace", help="Even if there is data here. A copy of it is saved first.")
    ] = False,
    json: Json = False,
) -> None:
    """Bring back everything from a backup, into SQLite or PostgreSQL. Stop the app first."""
    open_site(migrate=False, alone=True)

    from django.conf import settings

    from notebooks_app.models import Notebook
    from tutor import deployment
    from tutor.accounts.models import User
    from tutor.backups import restoring

    with _working("Restoring"):
        done = restoring.restore(file, replace=replace)
    if done.damaged:
        note(f"The database that was here is damaged. It has been moved to {done.damaged}.")
    if deployment.secret_key() not in {"", data_folder.secret_key(settings.DATA_DIR)}:
        note(
            "PROGTUTOR_SECRET_KEY is not the backup's key, so students' slips would be printed with wrong "
            f"passwords. Set it to the text of {settings.DATA_DIR / data_folder.SECRET_KEY}."
        )
    users, notebooks = User.objects.count(), Notebook.objects.filter(deleted=None).count()
    if json:
        counts = {"users": users, "notebooks": notebooks}
        print_json({"created": done.created, "safety_copy": str(done.safety_copy), **counts})
        return
    print(f"Restored the backup of {done.created}. Accounts: {users}. Notebooks: {notebooks}.")
    print(f"What was here before is in {done.safety_copy}. Start ProgTutor; everyone signs in again.")


@contextmanager
def _working(task: str) -> Iterator[None]:
    from django.db import Error

    from notebooks_app.refusal import Refusal

    try:
        with progress_bars() as bars:
            bars.add_task(task, total=None)
            yield
    except Refusal as refusal:
        raise typer.TyperException(str(refusal)) from None
    except (OSError, Error, sqlite3.Error) as error:
        reason = str(error).partition("\n")[0].rstrip(".")
        raise typer.TyperException(f"{task} failed: {reason}. Put that right, and try again.") from None
