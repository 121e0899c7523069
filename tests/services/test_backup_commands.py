import sqlite3
from contextlib import closing
from zipfile import ZipFile

import pytest

from tutor.backups import schema

pytestmark = pytest.mark.slow


def query(path, sql):
    with closing(sqlite3.connect(path)) as database, database:
        return database.execute(sql).fetchall()


def error_of(done):
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (1, "", 1), done.stderr
    return done.stderr


def test_backup_of_a_running_app_restores_over_a_ruined_database(installation, tmp_path):
    assert "nothing to back up" in error_of(installation.run("backup"))
    (tmp_path / "sums.csv").write_text("question,answer\nWhat is 2 + 3?,5\n")
    installation.start().json("import", "sums.csv")
    assert "is not a backup" in error_of(installation.run("backup", "sums.csv"))
    file = installation.json("backup")[0]["file"]
    assert "Stop the app" in error_of(installation.run("restore", file, "--replace"))
    installation.kill()

    data = tmp_path / "data"
    key = (data / "secret-key").read_text()
    for name in ("secret-key", "progtutor.sqlite3-wal", "progtutor.sqlite3-shm"):
        (data / name).unlink(missing_ok=True)
    (data / "progtutor.sqlite3").write_bytes(b"ruined" * 1000)
    assert installation.json("restore", file)[0]["notebooks"] == 1
    assert (data / "secret-key").read_text() == key
    assert [path.read_bytes() for path in data.glob("backups/damaged-*/*.sqlite3")] == [b"ruined" * 1000]


def test_upgrade_backs_up_first_and_that_backup_restores(installation, tmp_path, django_db_blocker):
    (data := tmp_path / "data").mkdir()
    first = frozenset(key for key in schema.known() if key[0] in {"auth", "contenttypes"})
    first |= {("accounts", "0001_initial")}
    with django_db_blocker.unblock():
        old = schema.migrate_file(data / "progtutor.sqlite3", first)
        with schema.opened(data / "progtutor.sqlite3"):
            old.get_model("accounts", "User").objects.using("backup").create(username="ada", name="Ada")

    assert "before-upgrade" in installation.run("reset-password", "ada").stderr
    assert installation.run("reset-password", "ada").stderr == ""
    (backup,) = (data / "backups").iterdir()
    with ZipFile(backup) as package:
        saved = package.extract("database.sqlite3", tmp_path)
    assert set(query(saved, "SELECT app, name FROM django_migrations")) == first

    query(data / "progtutor.sqlite3", "UPDATE accounts_user SET name = 'Changed'")
    installation.json("restore", backup, "--replace")
    assert query(data / "progtutor.sqlite3", "SELECT name, is_student FROM accounts_user") == [("Ada", 0)]
