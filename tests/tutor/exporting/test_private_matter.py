"""What is a teacher's own stays out of whatever a colleague gets."""

import io
import zipfile

import pytest

from notebooks_app.actions.copying import copy_notebook
from notebooks_app.actions.notebooks import add_notebook, delete
from notebooks_app.actions.notes import save_note
from notebooks_app.actions.questions import add_question
from notebooks_app.actions.sharing import share
from notebooks_app.drafts import Draft
from notebooks_app.models import Note
from tests.authoring import approved
from tests.corrections import BROKEN, RIGHT
from tutor.accounts.models import Effort, User
from tutor.exporting.archive import restore_archive
from tutor.exporting.files import SUFFIXES
from tutor.finetuning.models import Failure
from tutor.workspace.models import Explanation, Round

SECRETS = ("My note", "My chat", "A reply to me", "Deleted sum")


def unzipped(data):
    if not zipfile.is_zipfile(io.BytesIO(data)):
        return data.decode()
    with zipfile.ZipFile(io.BytesIO(data)) as package:
        return "".join(package.read(name).decode("latin-1") for name in package.namelist())


@pytest.fixture
def annotated(teacher, notebook, question, model, press):
    save_note(teacher, question, base="", text="My note")
    model.script("A reply to me")
    press(f"/questions/{question.pk}/ask/", message="My chat")
    delete(add_question(notebook, Draft("Deleted sum")))
    return notebook


def test_no_file_holds_notes_chat_or_deleted_questions_unless_they_are_asked_for(annotated, export):
    for format in SUFFIXES.keys() - {"workbook"}:
        text = unzipped(export(annotated, format))
        assert [secret for secret in SECRETS if secret in text] == [], format
    text = unzipped(export(annotated, "archive", private="on"))
    assert all(secret in text for secret in SECRETS)


def test_a_colleagues_copy_and_private_archive_have_none_of_the_owners(
    annotated, colleague, colleagues_client
):
    share(annotated, colleague)
    copy = copy_notebook(colleague, annotated, "Mine")
    for table in (Note, Explanation):
        assert not table.objects.filter(question__notebook=copy).exists()
    file = colleagues_client.get(f"/notebooks/{annotated.pk}/export/?format=archive&private=on").content
    assert [secret for secret in SECRETS[:3] if secret in unzipped(file)] == []


@pytest.fixture(params=[Effort.QUICK, Effort.ADVANCED])
def quoting(request, teacher, notebook, solve, model):
    """A run whose prompts quote one solution from another notebook, and one from its own."""
    User.objects.update(learns_from_approvals=True, effort=request.param, feedback="explain", samples=1)
    for home, thing in ((add_notebook(teacher, "Exam"), "secrets"), (notebook, "hats")):
        asked = add_question(home, Draft(f"There are 1,500 boxes of 4 {thing}. How many are there in all?"))
        approved(teacher, asked, f"const {thing} = 4;\nconst answer = 1500 * {thing};")
    question = add_question(notebook, Draft("There are 6 boxes of 7 pens. How many are there in all?"))
    model.default = "The program is correct."
    run = solve(BROKEN, RIGHT, question=question)
    assert all("secrets" in str(round.prompt) for round in run.rounds.all())
    assert bool(run.rounds.last().review) == (request.param is Effort.ADVANCED)
    return run


def test_an_archives_prompts_quote_only_solutions_that_it_holds(quoting, notebook, export, colleague):
    assert "hats" not in unzipped(export(notebook, "archive", numbers="3"))
    data = export(notebook, "archive")
    assert "secrets" not in unzipped(data)
    copy = restore_archive(colleague, data).notebook
    for sent, kept in zip(
        quoting.rounds.all(), Round.objects.filter(run__question__notebook=copy), strict=True
    ):
        assert kept.prompt == [message for message in sent.prompt if "secrets" not in message["content"]]
        assert "hats" in str(kept.prompt)


def test_sharing_later_does_not_show_what_a_prompt_quoted(quoting, colleague, client, colleagues_client):
    share(quoting.question.notebook, colleague)
    for path in (f"/failures/{Failure.objects.get().pk}/", "/failures/download/?format=failures&split=all"):
        assert "secrets" in client.get(path).text
        shown = colleagues_client.get(path).text
        assert ("secrets" in shown, "hats" in shown) == (False, True)
