"""Where a failure's right program comes from, and when it counts."""

from dataclasses import replace

import pytest

from notebooks_app.actions import solutions
from notebooks_app.actions.questions import add_question, edit_question
from notebooks_app.drafts import Draft
from notebooks_app.models import Question, WorkedSolution
from progressive.training.split import Split
from tests.corrections import ALSO_RIGHT, BROKEN, RIGHT, WRONG, reply
from tests.provider import Provider, Refuse
from tutor.finetuning import datasets
from tutor.finetuning.models import Failure
from tutor.finetuning.selectors.failures import entries
from tutor.language_models.models import ModelChoice, Purpose, Source
from tutor.workspace.models import Round


def replies():
    return {example.reply for example in datasets.examples(Split.ALL)}


@pytest.fixture
def failed(solve, ask):
    """A question with a key, on which the model ran out of rounds."""
    question = ask()
    solve(WRONG, WRONG, WRONG, question=question)
    return question


@pytest.fixture
def correct(press):
    def correct(program):
        press(f"/rounds/{Failure.objects.first().round_id}/edit/", program=program)
        return Round.objects.order_by("pk").last()

    return correct


@pytest.fixture
def withdraw(press):
    def withdraw():
        entry = entries(None)[0]
        press(f"/failures/{entry.id}/withdraw/", target=entry.target.digest)

    return withdraw


@pytest.fixture
def stronger(model):
    with Provider(["large-model"]) as provider:
        ModelChoice.objects.create(
            purpose=Purpose.STRONGER, source=Source.SERVER, base_url=provider.url, name="large-model"
        )
        yield provider


def test_repair_that_nobody_has_judged_counts_once_it_is_approved(solve, ask, press):
    run = solve(BROKEN, RIGHT, question=ask(key=""))
    assert replies() == set()
    press(f"/rounds/{run.rounds.last().pk}/approve/")
    assert replies() == {reply(RIGHT)}


@pytest.mark.parametrize(
    ("program", "counts"), [(RIGHT, True), (BROKEN, False), ("const answer = 41;", False)]
)
def test_teachers_program_counts_only_if_it_runs_and_agrees(failed, correct, exported, program, counts):
    correct(program)
    target = {"program": RIGHT, "answer": "42", "origin": "program_edit", "approved": False}
    assert [row["target"] for row in exported()] == [target if counts else None]
    assert replies() == ({reply(RIGHT)} if counts else set())


def test_approved_program_goes_before_one_that_only_agrees(failed, correct, press):
    correct(RIGHT)
    press(f"/rounds/{correct(ALSO_RIGHT).pk}/approve/")
    assert replies() == {reply(ALSO_RIGHT)}


def test_teacher_overrules_the_key(solve, ask, press, model):
    run = solve(BROKEN, RIGHT, question=ask())
    assert replies() == {reply(RIGHT)}
    model.script(reply(WRONG), reply(WRONG))
    press(f"/rounds/{run.rounds.last().pk}/reject/", reason="A lucky guess.")
    assert replies() == set()


def test_repeat_of_a_question_corrects_its_twin(failed, solve, notebook):
    solve(RIGHT, question=add_question(notebook, Draft(failed.text, failed.key)))
    assert replies() == {reply(RIGHT)}


@pytest.mark.parametrize("change", [{"key": "43"}, {"text": "There are 6 boxes of 8 pens. How many?"}])
def test_changed_question_withdraws_its_examples(solve, ask, change):
    question = ask()
    solve(BROKEN, RIGHT, question=question)
    edit_question(question, replace(Draft.of(question), **change), question.notebook)
    assert replies() == set()


def test_withdrawn_solution_withdraws_its_examples_until_it_is_published_again(
    failed, correct, press, teacher
):
    press(f"/rounds/{correct(RIGHT).pk}/approve/")
    solutions.publish(teacher, failed)
    solutions.withdraw(failed)
    assert replies() == set()
    solutions.publish(teacher, failed)
    assert replies() == {reply(RIGHT)}


@pytest.mark.parametrize("published", [False, True])
def test_withdrawn_approval_stays_out_although_the_key_agrees(
    failed, correct, press, withdraw, teacher, published
):
    approve = f"/rounds/{correct(RIGHT).pk}/approve/"
    press(approve)
    if published:
        solutions.publish(teacher, failed)
    withdraw()
    assert replies() == set()
    assert not WorkedSolution.objects.filter(program=RIGHT, held=False).exists()
    assert not WorkedSolution.objects.exclude(published=None).exists()
    assert Question.objects.filter(solution__versions__program=RIGHT).exists() == published
    press(approve)
    assert replies() == {reply(RIGHT)}


def test_withdrawing_a_newer_approval_leaves_what_is_published(failed, correct, press, withdraw, teacher):
    press(f"/rounds/{correct(RIGHT).pk}/approve/")
    solutions.publish(teacher, failed)
    press(f"/rounds/{correct(ALSO_RIGHT).pk}/approve/")
    withdraw()
    assert replies() == {reply(RIGHT)}
    assert WorkedSolution.objects.get().published.program == RIGHT


def test_stale_page_cannot_withdraw_another_program(failed, correct, press):
    correct(RIGHT)
    press(f"/failures/{Failure.objects.get().pk}/withdraw/", 409, target="0123")
    assert replies() == {reply(RIGHT)}


def test_stronger_model_corrects_without_seeing_the_key(failed, stronger, press, exported, model):
    stronger.script(reply(BROKEN), reply(RIGHT))
    press("/failures/refer/all/")
    (row,) = exported()
    assert (row["target"]["origin"], row["target"]["program"], row["model"]) == (
        "stronger",
        RIGHT,
        "test-model",
    )
    assert "42" not in str(stronger.requests[0]["messages"][-1])
    assert (len(model.requests), failed.runs.last().prog) == (3, None)


def test_stronger_models_answer_waits_for_approval_where_there_is_no_key(solve, ask, stronger, press):
    question = ask(key="")
    solve(BROKEN, BROKEN, BROKEN, question=question)
    stronger.script(reply(RIGHT))
    press("/failures/refer/", failures=Failure.objects.get().pk)
    assert replies() == set()
    press(f"/rounds/{question.runs.last().rounds.get().pk}/approve/")
    assert replies() == {reply(RIGHT)}


def test_stronger_models_outage_pauses_and_loses_nothing(failed, stronger, press, client):
    stronger.script(Refuse(401), reply(RIGHT))
    press("/failures/refer/all/")
    assert "Try again" in client.get("/failures/").text
    press("/failures/refer/resume/")
    assert replies() == {reply(RIGHT)}
    assert "waits for the stronger" not in client.get("/failures/").text


def test_asking_with_no_stronger_model_says_where_to_choose_one(failed, press):
    assert "Settings" in press("/failures/refer/all/", 409).text
