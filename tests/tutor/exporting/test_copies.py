"""A run is one run wherever it is copied, and a withdrawal reaches every copy."""

import io
import json
import zipfile

import pytest

from notebooks_app.actions import solutions
from notebooks_app.actions.copying import copy_notebook
from notebooks_app.actions.notebooks import delete
from notebooks_app.actions.questions import add_question
from notebooks_app.actions.sharing import share
from notebooks_app.drafts import Draft
from notebooks_app.models import Question
from notebooks_app.solutions.selectors import verified_version
from progressive.training.split import Split
from tests.corrections import BROKEN, RIGHT
from tests.school import browser_of
from tutor.accounts.models import User
from tutor.exporting.archive import restore_archive, write_archive
from tutor.exporting.archive.container import unpack
from tutor.finetuning import datasets, export
from tutor.finetuning.actions.failures import set_dismissed
from tutor.finetuning.actions.targets import withdraw_target
from tutor.finetuning.card import card_of
from tutor.finetuning.models import Failure
from tutor.finetuning.queue import Filters as QueueFilters
from tutor.finetuning.queue import queue_of
from tutor.finetuning.selectors.failures import entries
from tutor.scores import counting
from tutor.scores.selectors import Filters, scores
from tutor.workspace import review
from tutor.workspace.actions import drafts, reviews
from tutor.workspace.examples import examples_for
from tutor.workspace.judged_programs import judged_programs

TEXT = "There are 6 boxes of 7 pens. How many pens are there in all?"


@pytest.fixture
def question(notebook):
    return add_question(notebook, Draft(TEXT, "42"))


@pytest.fixture
def solved(solve, question):
    """One failure, which a program that agrees with the key corrects."""
    solve(BROKEN, RIGHT)
    return question


@pytest.fixture
def published(solved, teacher):
    return sign(teacher, solved)


@pytest.fixture
def third(transactional_db):
    return User.objects.create(username="third", name="Third")


def now(question):
    return Question.objects.get(pk=question.pk)


def last_round(question):
    return question.runs.last().rounds.last()


def sign(user, question):
    reviews.approve_round(user, last_round(question))
    solutions.publish(user, now(question))
    return question


def archive_of(question):
    return write_archive(question.notebook.owner, question.notebook)


def imported(user, data, name=""):
    return restore_archive(user, data, name=name).notebook.questions.get()


def changed(data, change=lambda question: None):
    """As another installation, or a text editor, would write it."""
    with zipfile.ZipFile(io.BytesIO(data)) as old, zipfile.ZipFile(file := io.BytesIO(), "w") as new:
        change(question := json.loads(old.read("questions.jsonl")))
        new.writestr("progtutor.json", old.read("progtutor.json"))
        new.writestr("questions.jsonl", json.dumps(question))
    return file.getvalue()


def withdraw(user, question):
    entry = next(each for each in entries(user) if each.question_id == question.pk)
    withdraw_target(user, Failure.objects.get(pk=entry.id), entry.target.digest)


def learnt():
    """Whether the model, and whether the verifier, would be taught that the program is right."""
    return (
        any(RIGHT in example.reply for example in datasets.examples(Split.ALL)),
        any(each.program == RIGHT and each.correct for each in judged_programs()),
    )


def is_published(question):
    return verified_version(now(question)) is not None


@pytest.mark.parametrize("how", ["the method is wrong", "rejection"])
@pytest.mark.parametrize("by_the_owner", [True, False])
def test_a_wrong_method_leaves_training_in_every_copy(solved, teacher, colleague, third, how, by_the_owner):
    data = archive_of(solved)
    copy = imported(colleague, data)
    copies = [copy, imported(third, archive_of(copy)), imported(third, changed(data), "From home")]
    assert learnt() == (True, True)
    user, question = (teacher, solved) if by_the_owner else (colleague, copy)
    if how == "rejection":
        reviews.reject_round(user, last_round(question), "Luck.")
        question.runs.update(status="stopped")
    else:
        withdraw(user, question)
    copies.append(imported(third, data, "Imported afterwards"))
    assert learnt() == (False, False)
    for each in {solved, *copies} - {question}:
        owner = each.notebook.owner
        (entry,) = review.entries(owner, list(review.queue(owner, each.notebook)))
        assert (entry.doubt.label, entry.tickable) == ("A teacher turned it down", False)
    page = browser_of(third).get(f"/failures/{Failure.objects.last().pk}/").text
    assert "has withdrawn the program" in page
    assert (user.name in page, "Luck." in page) == (False, False)

    reviews.approve_round(third, last_round(copies[-1]))
    assert learnt()[0]


@pytest.mark.parametrize("how", ["withdrawal", "undo", "corrected step"])
def test_an_approval_that_is_taken_back_is_held_in_every_copy(published, teacher, colleague, third, how):
    data = archive_of(published)
    copy = imported(colleague, data)
    copies = [
        copy,
        imported(third, changed(data), "From home"),
        copy_notebook(colleague, copy.notebook, "Of the import").questions.get(),
        copy_notebook(teacher, published.notebook, "Next year").questions.get(),
    ]
    assert all(map(is_published, copies))
    if how == "withdrawal":
        withdraw(teacher, published)
    elif how == "undo":
        reviews.undo_approval(last_round(published))
    else:
        reviews.edit_step(teacher, last_round(published), 2, "Count them row by row")
    late = restore_archive(third, data, name="Imported afterwards")
    assert "taken back since the archive was made" in late.notes[0]
    for each in [*copies, late.notebook.questions.get()]:
        drafts.publish_all(each.notebook.owner, each.notebook)
        assert (is_published(each), now(each).solution.versions.count()) == (False, 1)
    assert learnt()[0] is False

    sign(colleague, copy)
    assert (is_published(copy), learnt()[0]) == (True, True)


def test_a_colleagues_own_approval_stays_published_but_is_not_learnt_from(solved, teacher, colleague):
    copy = sign(colleague, imported(colleague, archive_of(solved)))
    similar = add_question(copy.notebook, Draft(TEXT.replace("6", "8")))
    colleague.learns_from_approvals = True
    page = f"/questions/{copy.pk}/solution/"
    assert "has turned down" not in browser_of(colleague).get(page).text
    assert [each.program for each in examples_for(colleague, similar)] == [RIGHT]
    withdraw(teacher, solved)
    assert (is_published(copy), learnt(), examples_for(colleague, similar)) == (True, (False, False), ())
    assert "has turned down" in browser_of(colleague).get(page).text


def test_holding_a_copy_gives_no_say_over_what_others_publish(published, colleague, third):
    data = archive_of(published)
    copy, other = imported(colleague, data), imported(third, data)
    solutions.withdraw(now(copy))
    assert learnt()[0]
    solutions.publish(colleague, now(copy))
    withdraw(colleague, copy)
    assert [*map(is_published, (published, copy, other))] == [True, False, True]
    assert learnt() == (False, False)


def test_withdrawing_a_publication_stops_its_copies_teaching_until_it_is_published_again(
    published, teacher, colleague
):
    imported(colleague, archive_of(published))
    solutions.withdraw(now(published))
    assert learnt() == (False, False)
    solutions.publish(teacher, now(published))
    assert learnt() == (True, True)


def test_an_archive_cannot_withdraw_or_dismiss_what_others_have(published, teacher, colleague, third):
    def poison(question):
        failed, right = question["runs"][0]["rounds"]
        failed["failure"] |= {"withdrawn": [RIGHT], "dismissed": failed["created"]}
        right["record"]["judgment"] = {"accepted": False, "judge": "teacher"}
        right["judged_by"] = teacher.pk
        question["solution"] |= {"published": None, "held": True}

    crafted = imported(colleague, changed(archive_of(published), poison))
    # Exporting it again gives it this installation's seal.
    imported(third, archive_of(crafted))
    assert (is_published(published), learnt()[0]) == (True, True)
    assert [entry.standing for entry in entries(teacher)] == ["corrected"]


def test_an_archive_cannot_bring_back_what_was_withdrawn(published, teacher, colleague):
    def postdate(question):
        for approval in (question["solution"], *question["solution"]["versions"]):
            approval["approved"] = "8000-01-01T00:00:00Z"

    data = changed(archive_of(published), postdate)
    withdraw(teacher, published)
    imported(colleague, data)
    assert learnt() == (False, False)


def test_a_copys_archive_takes_the_withdrawal_to_another_installation(solved, teacher, colleague):
    copy = imported(colleague, archive_of(solved))
    withdraw(teacher, solved)
    assert unpack(archive_of(copy)).questions[0].runs[0].rounds[0].failure.withdrawn == (RIGHT,)


def test_a_run_counts_once_for_whoever_sees_several_copies(solved, teacher, colleague, solve, do_jobs):
    def counted():
        return (
            len(list(export.lines("failures", Split.ALL))),
            len(list(export.lines("sft", Split.ALL))),
            len(list(judged_programs())),
            card_of(Split.ALL).tables,
            len(queue_of(teacher, QueueFilters(separate=True)).lines),
            scores(teacher, Filters()).count(),
        )

    alone, data = counted(), archive_of(solved)
    copies = [imported(colleague, data), imported(teacher, changed(data), "Again")]
    share(copies[0].notebook, teacher)
    counting.count_later(each.notebook_id for each in copies)
    do_jobs()
    assert counted() == alone
    assert (
        scores(colleague, Filters()).count()
        == scores(teacher, Filters(notebook=copies[1].notebook)).count()
        == 1
    )
    assert len(queue_of(teacher, QueueFilters(notebook=copies[1].notebook_id)).lines) == 1
    delete(solved.notebook)
    assert counted() == alone
    solve(RIGHT, question=copies[1])
    assert scores(teacher, Filters()).count() == 2


def test_the_copy_in_which_a_waiting_run_was_judged_is_the_one_that_counts(notebook, teacher, solve, do_jobs):
    Question.objects.all().delete()
    solve(RIGHT, question=(keyless := add_question(notebook, Draft(TEXT))))
    copy = imported(teacher, archive_of(keyless), "Again")
    reviews.approve_round(teacher, last_round(copy))
    do_jobs()
    assert scores(teacher, Filters()).get().question == copy


def test_dismissing_a_failure_dismisses_its_copies_and_no_other(solved, teacher, colleague, third, solve):
    data = archive_of(solved)
    imported(colleague, data)
    set_dismissed([Failure.objects.first().pk], dismissed=True)
    imported(third, data)
    assert not learnt()[0]
    solve(BROKEN, RIGHT)
    set_dismissed([Failure.objects.last().pk], dismissed=True)
    set_dismissed([Failure.objects.all()[1].pk], dismissed=False)
    assert [each.dismissed is not None for each in Failure.objects.all()] == [False, False, False, True]
