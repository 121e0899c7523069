"""The release's data folder and backup. Each test starts from one of them, freshly opened."""

import shutil
from contextlib import contextmanager
from datetime import UTC, datetime
from zipfile import ZipFile

import pytest
from django.apps import apps
from django.db import connection, connections
from django.db.migrations.executor import MigrationExecutor
from django.db.utils import ConnectionHandler
from django.test import Client
from django.urls import reverse

from notebooks_app.models import Notebook, Question, WorkedSolution
from notebooks_app.solutions.selectors import verified_version
from progressive.training.split import Split
from tests.released.files import BACKUP, DATA_FOLDER, holds
from tests.school import answer, browser_of
from tests.server import PASSWORD, Installation
from tests.study import words_of
from tutor import deployment
from tutor.accounts.models import User
from tutor.accounts.passwords import slip_password
from tutor.backups import restoring, schema
from tutor.backups.rows import copy_rows
from tutor.classroom.models import AssignedQuestion, Assignment, Work
from tutor.finetuning import datasets
from tutor.finetuning.models import Failure
from tutor.finetuning.selectors.failures import each_once, entries
from tutor.language_models.models import Purpose
from tutor.language_models.selectors import config_for
from tutor.scores.selectors import Filters, scores
from tutor.workspace.actions.reviews import approve_round
from tutor.workspace.doubts import Doubt
from tutor.workspace.models import Run

pytestmark = pytest.mark.slow

# The tables and columns whose values an upgrade changes or moves on purpose.
CHANGED = {
    "notebooks_app.WorkedSolution.published_id": "A withdrawn approval is withdrawn in its copies too",
    "workspace.Run.doubt": "A run whose program was turned down is doubted in its copies too",
    "classroom.Classroom.open_to_join": "A code now has an end, `joinable_until`",
    "auth.Permission": "Django makes them from the models, and the site uses none",
    "contenttypes.ContentType": "Django makes them from the models",
}


def rows_of(models, alias):
    def plain(row):
        return {name: bytes(value) if isinstance(value, memoryview) else value for name, value in row.items()}

    return {
        model._meta.label: {
            row[model._meta.pk.attname]: plain(row) for row in model._base_manager.using(alias).values()
        }
        for model in models.get_models(include_auto_created=True)
    }


@contextmanager
def released_database(folder):
    """The release's models, and its database under the alias "backup"."""
    file = ZipFile(DATA_FOLDER).extract("progtutor.sqlite3", folder)
    with schema.opened(file) as database:
        applied = schema.applied(database)
    models = schema.migrate_file(file, applied)
    with schema.opened(file) as database:
        yield models, database


def put_on_postgresql(url, folder):
    """As if the release had run there."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("DATABASE_URL", url)
        options = deployment.database(folder)
    options["OPTIONS"].pop("pool", None)
    with released_database(folder) as (models, source):
        usual = connections["default"]
        target = connections["default"] = ConnectionHandler({"default": options})["default"]
        try:
            executor, applied = MigrationExecutor(target), schema.applied(source)
            plan = executor.migration_plan(executor.loader.graph.leaf_nodes())
            executor.migrate(None, [step for step in plan if (step[0].app_label, step[0].name) in applied])
            copy_rows(models, source, target)
        finally:
            target.close()
            connections["default"] = usual


@pytest.fixture(scope="module")
def upgraded(request, tmp_path_factory, django_db_setup, django_db_blocker):
    """The data folder once a command has upgraded it, as a backup with no migration left to apply."""
    folder = tmp_path_factory.mktemp("upgraded")
    installation = Installation(folder)
    ZipFile(DATA_FOLDER).extractall(folder / "data")
    if connection.vendor == "postgresql":
        (folder / "data/progtutor.sqlite3").unlink()
        url = installation.environment["DATABASE_URL"] = request.getfixturevalue("postgresql").new_database()
        with django_db_blocker.unblock():
            put_on_postgresql(url, folder)
    done = installation.run("export", "Décimaux", "--format", "csv", "--out", "out.csv")
    assert done.returncode == 0, done.stderr
    assert "Calcule 1,5 × 3." in (folder / "out.csv").read_text(encoding="utf-8-sig")
    return installation.json("backup")[0]["file"]


@pytest.fixture(params=["data folder", "backup"])
def school(request, transactional_db, settings, tmp_path, monkeypatch):
    file = request.getfixturevalue("upgraded") if request.param == "data folder" else BACKUP
    settings.DATA_DIR = tmp_path / "here"
    settings.DATA_DIR.mkdir()
    monkeypatch.setenv("PROGTUTOR_DATA", str(settings.DATA_DIR))
    restoring.restore(shutil.copy(file, tmp_path / "backup.zip"), replace=True)
    settings.SECRET_KEY = (settings.DATA_DIR / "secret-key").read_text()
    settings.PASSWORD_HASHERS = ["django.contrib.auth.hashers.PBKDF2PasswordHasher"]


def user(username):
    return User.objects.get(username=username)


def question(words, owner="ada"):
    return Question.objects.get(notebook__owner__username=owner, text__contains=words)


def page(client, name, *arguments):
    response = client.get(reverse(name, args=arguments), follow=True)
    assert response.status_code == 200, (name, arguments)
    return words_of(response.text)


def test_every_value_of_every_row_survives(school, tmp_path):
    with released_database(tmp_path) as (models, _database):
        before = rows_of(models, "backup")
    after = rows_of(apps, "default")
    assert sum(map(len, before.values())) > 500
    lost = {
        f"{table}.{column}"
        for table in before.keys() - CHANGED
        for pk, row in before[table].items()
        for column, value in row.items()
        if not holds(after.get(table, {}).get(pk, {}).get(column, ...), value)
    }
    assert lost <= CHANGED.keys()


def test_earlier_withdrawals_reach_earlier_copies_and_nothing_else(school, tmp_path):
    with released_database(tmp_path) as (models, _database):
        before = rows_of(models, "backup")
    solutions, runs = before["notebooks_app.WorkedSolution"], before["workspace.Run"]
    unpublished = [
        each
        for each in WorkedSolution.objects.all()
        if each.published_id != solutions[each.pk]["published_id"]
    ]
    assert {(each.question, each.held) for each in unpublished} == {
        (question("2 bags", owner), True) for owner in ("ben", "cara")
    }
    doubted = [run for run in Run.objects.all() if run.doubt != runs[run.pk]["doubt"]]
    assert {(run.question, run.doubt) for run in doubted} == {
        (question(words, owner), Doubt.TURNED_DOWN)
        for words in ("2 bags", "sides of 4 m")
        for owner in ("ada", "cara")
    }
    learnt = "".join(example.reply for example in datasets.examples(Split.ALL))
    assert ("rows * each" in learnt, "4 + 4" in learnt, "2 + 2" in learnt) == (True, False, False)

    # Ada sees her own notebook, and Cara's import of it.
    ada = user("ada")
    assert (len(entries(ada)), len(each_once(entries(ada)))) == (14, 7)
    original = Filters(notebook=question("12 pens").notebook)
    assert scores(ada, original).count() == scores(user("cara"), Filters()).count() == 15
    assert scores(ada, Filters()).count() == 15 + 1


def test_teachers_find_their_work_and_can_go_on(school):
    ada, pens, area = Client(), question("12 pens"), question("its area.")
    ada.post(reverse("sign-in"), {"username": "ada", "password": PASSWORD})
    shown = page(ada, "question", pens.pk)
    assert "Ada's private note: ask about VAT." in shown
    assert "Each pen has the same price." in shown
    assert "Ben's private note" not in shown
    assert "Ben's private note: too easy?" in page(browser_of(user("ben")), "question", pens.pk)
    assert "Nothing is taken away." in page(ada, "question", question("chairs").pk)
    assert (
        ada.get(reverse("question-image", args=[area.pk, area.figures[0]["digest"]])).content[1:4] == b"PNG"
    )

    published = verified_version(pens)
    assert (published.key, published.author_name) == ("$70", "Ben Sharer")
    assert published.worked.hints[0] == "Start with the pens alone."
    assert [step.value.text for step in published.worked.steps] == ["5", "12", "10", "70"]
    assert verified_version(question("spent on food")).worked.answer.text == "7.15"
    assert verified_version(question("two odd numbers")).worked.conclusion.endswith("so it is even.")
    assert verified_version(question("12 pens", "ben")).worked.hints == published.worked.hints

    for each in Question.objects.filter(notebook=pens.notebook, deleted=None):
        page(ada, "question", each.pk)
        page(ada, "solution", each.pk)
    for failure in Failure.objects.filter(round__run__question__notebook=pens.notebook):
        assert "What went wrong" in page(ada, "failure", failure.pk)
    assert "test-model" in page(ada, "scores")
    assert "seeds" in page(ada, "review", pens.notebook_id)
    approve_round(user("ada"), question("seeds").runs.get().rounds.get())
    assert question("seeds").solution.key == "12193263100103033184"

    solving = config_for(Purpose.SOLVING)
    assert (solving.name, solving.base_url.rstrip("/")) == ("test-model", "https://models.invalid/v1")
    assert solving.api_key == "not-a-real-key"
    assert Notebook.objects.get(name="Décimaux").decimal_comma


def test_students_find_their_work_and_can_go_on(school):
    maya, tom = Client(), user("tom.student")
    maya.post(reverse("sign-in"), {"username": "maya.student", "password": PASSWORD})
    assert slip_password(tom) == "moss-green-707"
    assert tom.check_password("moss-green-707")
    pens, area, *_others = AssignedQuestion.objects.order_by("position")
    shown = page(maya, "study-question", pens.pk)
    for words in (
        "Start with the pens alone.",
        "where the bag comes in",
        "besides the pens?",
        "forget the bag",
    ):
        assert words in shown
    practice = Work.objects.get(practice=1)
    assert practice.variant["text"].split()[3] in page(maya, "study-practice", practice.pk)
    assert "You forgot to halve" in page(browser_of(tom), "study-question", area.pk)
    assert answer(user("maya.student"), area, "24 cm²").verdict == "correct"

    assignment = Assignment.objects.get()
    assert assignment.due == datetime(2027, 6, 1, 22, 59, tzinfo=UTC)
    assert "Maya Student" in page(browser_of(user("ada")), "assignment", assignment.pk)
