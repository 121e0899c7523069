"""What SQLite itself does for a whole file."""

import sqlite3
from contextlib import closing
from pathlib import Path


def is_damaged(path: Path) -> bool:
    """A file that is locked or out of reach is not damaged, and raises."""
    try:
        with closing(sqlite3.connect(path, timeout=20)) as database:
            return database.execute("PRAGMA quick_check(1)").fetchall() != [("ok",)]
    except sqlite3.DatabaseError as error:
        if error.sqlite_errorcode & 0xFF in {sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB}:
            return True
        raise


def copy_in_use(source: Path, new: Path) -> None:
    """As it was at one moment. No writer waits for it."""
    with closing(sqlite3.connect(source, timeout=20)) as database:
        database.execute("VACUUM INTO ?", [str(new)])


def overwrite(target: Path, source: Path) -> None:
    """In one transaction, whatever tables either has."""
    with closing(sqlite3.connect(source)) as new, closing(sqlite3.connect(target, timeout=20)) as old:
        new.backup(old)
