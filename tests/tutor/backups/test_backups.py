# ruff: noqa: F401, F811
import json
import shutil
import sqlite3
import threading
from contextlib import closing
from zipfile import ZIP_BZIP2, ZIP_DEFLATED, ZipFile

import pytest
from django.apps import apps
from django.contrib.sessions.models import Session
from django.db import connection, transaction

from notebooks_app.actions.notebooks import add_notebook
from notebooks_app.models import Notebook
from notebooks_app.refusal import Refusal
from tests.server import Installation
from tests.tutor.whole_site import item, paths, people, question
from tutor.accounts.models import User
from tutor.backups import restoring, saving
from tutor.jobs.actions import report_worker


@pytest.fixture
def data(settings, tmp_path, monkeypatch):
    settings.DATA_DIR = tmp_path / "here"
    monkeypatch.setenv("PROGTUTOR_DATA", str(settings.DATA_DIR))
    (settings.DATA_DIR / "adapters/één").mkdir(parents=True)
    (settings.DATA_DIR / "adapters/één/weights.bin").write_bytes(bytes(range(256)))
    return settings.DATA_DIR


@pytest.fixture
def backup(data, tmp_path, notebook):
    saving.back_up(tmp_path / "backup.zip")
    return tmp_path / "backup.zip"


def every_row():
    def rows(model):
        found = model._base_manager.order_by("pk").values_list()
        return [[bytes(value) if isinstance(value, memoryview) else value for value in row] for row in found]

    return {
        model: rows(model) for model in apps.get_models(include_auto_created=True) if model is not Session
    }


def names():
    return sorted(Notebook.objects.values_list("name", flat=True))


def rewrite(path, changes, method=ZIP_DEFLATED):
    with ZipFile(path) as package:
        members = {name: package.read(name) for name in package.namelist()} | changes
    with ZipFile(path, "w", method) as package:
        for name, content in members.items():
            if content is not None:
                package.writestr(name, content)


def test_restore_brings_back_every_row_and_file_and_can_be_undone(paths, data, tmp_path, teacher, settings):
    before = every_row()
    saving.back_up(backup := tmp_path / "backup.zip")
    add_notebook(teacher, "Made later")
    User.objects.update(name="Renamed")
    (data / "adapters/één").rename(data / "adapters/later")
    (data / "trainings/later").mkdir(parents=True)
    later = every_row()

    done = restoring.restore(backup, replace=True)
    assert every_row() == before
    assert [path.name for path in data.glob("*/*") if path.parent.name != "backups"] == ["één"]
    assert (data / "adapters/één/weights.bin").read_bytes() == bytes(range(256))
    assert (data / "secret-key").read_text() == settings.SECRET_KEY
    assert {path.stat().st_mode & 0o777 for path in (backup, data / "secret-key")} == {0o600}
    assert not Session.objects.exists()

    restoring.restore(done.safety_copy, replace=True)
    assert every_row() == later
    assert (data / "adapters/later/weights.bin").exists()


def test_backup_during_writes_is_of_one_moment(data, tmp_path, teacher):
    stop, writing = threading.Event(), threading.Event()

    def write_pairs():
        while not stop.wait(0.01):
            with transaction.atomic():
                user = User.objects.create(username=f"user{User.objects.count()}")
                Notebook.objects.create(owner=user, name="Theirs")
            writing.set()
        connection.close()

    (writer := threading.Thread(target=write_pairs)).start()
    try:
        assert writing.wait(60)
        saving.back_up(tmp_path / "backup.zip")
        assert writer.is_alive()
    finally:
        stop.set()
        writer.join()
    restoring.restore(tmp_path / "backup.zip", replace=True)
    assert User.objects.count() - 1 == Notebook.objects.count() > 0


def test_restore_refuses_a_site_that_has_data_or_a_worker(backup, teacher):
    add_notebook(teacher, "Later")
    with pytest.raises(Refusal, match="--replace"):
        restoring.restore(backup, replace=False)
    report_worker("elsewhere", ["chat"])
    with pytest.raises(Refusal, match="Stop every worker"):
        restoring.restore(backup, replace=True)
    assert names() == ["Arithmetic", "Later"]


def test_bad_backup_changes_nothing(backup, data, tmp_path, teacher):
    add_notebook(teacher, "Later")
    with ZipFile(backup) as package:
        manifest, database = json.loads(package.read("backup.json")), package.read("database.sqlite3")
    (newer := tmp_path / "newer.sqlite3").write_bytes(database)
    with closing(sqlite3.connect(newer)) as file, file:
        file.execute("INSERT INTO django_migrations VALUES (NULL, 'accounts', '9999_later', '2040-01-01')")
    whole, bad = backup.read_bytes(), tmp_path / "bad.zip"
    middle = len(whole) // 2
    cases = [
        (b"", "damaged"),
        (whole[:middle], "damaged"),
        (whole[:middle] + b"\xaa" * 200 + whole[middle + 200 :], "damaged"),
        ({"backup.json": "[]"}, "damaged"),
        ({"backup.json": json.dumps(manifest | {"version": 2})}, "newer"),
        ({"database.sqlite3": newer.read_bytes()}, "newer"),
        ({"database.sqlite3": None}, "damaged"),
        ({"database.sqlite3": database[: len(database) // 2]}, "damaged"),
        ({"files/../outside": "x"}, "damaged"),
        ({"files/progtutor.sqlite3": "x"}, "damaged"),
        ({"files/backups/x": "x"}, "damaged"),
        ({"progtutor.json": "{}"}, "progtutor import"),
    ]
    for change, words in cases:
        bad.write_bytes(change if isinstance(change, bytes) else whole)
        if isinstance(change, dict):
            rewrite(bad, change)
        with pytest.raises(Refusal, match=words):
            restoring.restore(bad, replace=True)
    rewrite(backup, {}, ZIP_BZIP2)
    with pytest.raises(Refusal, match="damaged"):
        restoring.restore(backup, replace=True)
    assert (names(), [path.name for path in data.iterdir()]) == (["Arithmetic", "Later"], ["adapters"])


def test_backup_that_would_fill_the_disk_is_not_unpacked(backup, monkeypatch):
    usage = shutil.disk_usage(backup)
    monkeypatch.setattr(shutil, "disk_usage", lambda path: usage._replace(free=1000))
    with pytest.raises(Refusal, match="Make room"):
        restoring.restore(backup, replace=True)


def test_failed_backup_leaves_the_older_one(backup, data, monkeypatch):
    def disk_full(descriptor):
        raise OSError("No space left on device")

    whole = backup.read_bytes()
    monkeypatch.setattr("os.fsync", disk_full)
    with pytest.raises(OSError, match="No space"):
        saving.back_up(backup)
    assert backup.read_bytes() == whole
    assert sorted(path.name for path in backup.parent.iterdir()) == ["backup.zip", "here"]


@pytest.mark.slow
def test_all_goes_into_postgresql_and_comes_back(paths, data, tmp_path, teacher, postgresql):
    last_id = add_notebook(teacher, "Deleted for good").pk
    Notebook.objects.filter(pk=last_id).delete()
    before = every_row()
    saving.back_up(tmp_path / "laptop.zip")
    school = Installation(tmp_path, DATABASE_URL=postgresql.new_database())

    assert school.json("restore", "laptop.zip")[0]["users"] == User.objects.count()
    assert (tmp_path / "data/adapters/één/weights.bin").exists()
    school.json("backup", "school.zip")
    User.objects.update(name="Renamed")
    restoring.restore(tmp_path / "school.zip", replace=True)
    assert every_row() == before
    assert add_notebook(teacher, "New").pk > last_id

    (tmp_path / "new.csv").write_text("question,answer\nWhat is 2 + 3?,5\n")
    assert len(school.json("import", "new.csv")[0]["questions"]) == 1
