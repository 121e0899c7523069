"""The release's classes, brought up to date."""

import json
import sqlite3
from contextlib import closing
from datetime import UTC, datetime, timedelta
from zipfile import ZipFile

import pytest

from tests.released.files import DATA_FOLDER
from tutor.backups import schema

pytestmark = pytest.mark.slow


@pytest.fixture
def upgraded(transactional_db, tmp_path):
    """Changes the release's database as `before` says, upgrades it, and answers each query."""

    def upgraded(before, *queries):
        file = ZipFile(DATA_FOLDER).extract("progtutor.sqlite3", tmp_path)
        with closing(sqlite3.connect(file)) as database:
            database.executescript(before)
        schema.migrate_file(file, schema.known())
        with closing(sqlite3.connect(file)) as database:
            return [database.execute(query).fetchall() for query in queries]

    return upgraded


def test_open_class_gets_a_day_and_a_copied_answer_is_counted_apart(upgraded):
    ends, helped = upgraded(
        "",
        "SELECT joinable_until FROM classroom_classroom",
        "SELECT steps_opened, solved, tries FROM classroom_work WHERE after_solution",
    )
    left = datetime.fromisoformat(ends[0][0]).replace(tzinfo=UTC) - datetime.now(UTC)
    assert timedelta(hours=23) < left <= timedelta(hours=24)
    assert helped == [(1, 1, 4)]


def test_closed_class_stays_closed_and_answers_to_an_unrounded_key_are_marked_again(upgraded):
    answer = json.dumps({"text": "3.2139380484326966316", "exact": False})
    ends, stale, jobs = upgraded(
        f"""UPDATE classroom_classroom SET open_to_join = 0;
        UPDATE notebooks_app_solutionversion SET answer = '{answer}' WHERE answer ->> 'text' = '70';""",
        "SELECT joinable_until FROM classroom_classroom",
        "SELECT text FROM classroom_attempt WHERE stale ORDER BY id",
        "SELECT count(*) FROM jobs_job WHERE task = 'remark'",
    )
    assert (ends, stale, jobs) == ([(None,)], [("60",), ("1",), ("2",), ("3",)], [(1,)])
