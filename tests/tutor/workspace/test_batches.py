from datetime import timedelta

import pytest

from notebooks_app.actions.notebooks import delete
from notebooks_app.actions.questions import add_questions, edit_question
from notebooks_app.drafts import Draft
from progressive.backends.base import Listener
from tests.provider import Refuse
from tests.server import fence
from tutor.jobs.actions import claim
from tutor.jobs.heartbeat import Heartbeat
from tutor.jobs.models import Job
from tutor.jobs.worker import work
from tutor.workspace import review
from tutor.workspace.actions import batches, runs
from tutor.workspace.models import Run

RIGHT = fence("const answer = 6 * 7;")


@pytest.fixture
def questions(notebook, model):
    model.default = RIGHT
    return add_questions(notebook, [Draft("What is 6 times 7?", "42")] * 6)


def statuses():
    return list(Run.objects.values_list("status", flat=True))


def test_solve_all_solves_each_untried_question_once(questions, press, notebook, teacher):
    teacher.wait_for_execute = True
    teacher.save()
    add_questions(notebook, [Draft("Prove it.", by_hand=True)])
    press(f"/notebooks/{notebook.pk}/solve-all/")
    assert statuses() == ["solved"] * 6
    assert (notebook.batches.get().status, Job.objects.count()) == ("done", 0)
    press(f"/notebooks/{notebook.pk}/solve-all/", status=409)


def test_second_press_starts_nothing(questions, client, notebook):
    responses = [client.post(f"/notebooks/{notebook.pk}/solve-all/") for _ in range(2)]
    assert [response.status_code for response in responses] == [204, 409]


def test_person_in_chat_goes_ahead_of_the_batch(questions, teacher, notebook):
    batches.solve_all(teacher, notebook)
    run = runs.start_run(teacher, questions[-1], runs.rules_of(teacher))
    assert claim().subject_id == run.pk


def test_a_batchs_calls_can_wait_and_a_persons_cannot(questions, teacher, notebook):
    batches.solve_all(teacher, notebook)
    runs.start_run(teacher, questions[-1], runs.rules_of(teacher))
    listeners = [Heartbeat(job, Listener()).listener for job in iter(claim, None)]
    assert [listener.can_wait for listener in listeners] == [False, True, True, True, True]


def test_pause_halts_the_work_and_continuing_finishes_it(questions, teacher, notebook, press, model):
    batch = batches.solve_all(teacher, notebook)
    press(f"/batches/{batch.pk}/pause/")
    assert (set(statuses()), model.requests) == ({"paused"}, [])
    press(f"/batches/{batch.pk}/resume/")
    assert statuses() == ["solved"] * 6


def test_cancel_keeps_what_is_solved_and_the_rest_can_be_solved_later(questions, teacher, notebook, press):
    batch = batches.solve_all(teacher, notebook)
    work(claim(), Listener())
    press(f"/batches/{batch.pk}/cancel/")
    assert statuses() == ["solved", "stopped", "stopped", "stopped"]
    press(f"/notebooks/{notebook.pk}/solve-all/")
    assert (notebook.batches.last().total, statuses().count("solved")) == (5, 6)


def test_outage_pauses_the_batch_with_its_reason(questions, notebook, press, model, client):
    model.default = Refuse(401, "Bad key.")
    press(f"/notebooks/{notebook.pk}/solve-all/")
    batch = notebook.batches.get()
    assert (batch.status, batch.waiting.count()) == ("paused", 2)
    assert "No round was used" in client.get(f"/notebooks/{notebook.pk}/review/").text
    model.default = RIGHT
    press(f"/batches/{batch.pk}/resume/")
    assert statuses() == ["solved"] * 6


def test_question_deleted_meanwhile_is_passed_over(questions, teacher, notebook, do_jobs):
    batches.solve_all(teacher, notebook)
    delete(questions[-1])
    do_jobs()
    assert (len(statuses()), notebook.batches.get().status) == (5, "done")


def test_time_left_follows_the_runs_so_far(questions, teacher, notebook):
    batch = batches.solve_all(teacher, notebook)
    assert review.progress(teacher, notebook).seconds_left is None
    for _ in range(2):
        work(claim(), Listener())
    for run in batch.runs.filter(status="solved"):
        run.rounds.update(created=run.created + timedelta(seconds=60))
    batches.advance(batch.pk)
    progress = review.progress(teacher, notebook)
    assert (progress.done, progress.seconds_left) == (2, 60)


@pytest.mark.parametrize("way_on", ["skip", "delete", "reword"])
def test_question_that_the_model_always_refuses_need_not_hold_up_the_rest(
    questions, notebook, press, model, client, way_on
):
    def reply(body):
        return Refuse(400, "No.") if "forbidden" in body["messages"][-1]["content"] else RIGHT

    model.default = reply
    edit_question(questions[0], Draft("What is the forbidden 6 times 7?", "42"), notebook)
    press(f"/notebooks/{notebook.pk}/solve-all/")
    assert "It stopped at “What is the forbidden" in client.get(f"/notebooks/{notebook.pk}/review/").text
    if way_on == "delete":
        delete(questions[0])
    elif way_on == "reword":
        edit_question(questions[0], Draft("What is 6 times 7?", "42"), notebook)
    skip = {"skip": questions[0].runs.get().pk} if way_on == "skip" else {}
    press(f"/batches/{notebook.batches.get().pk}/resume/", **skip)
    assert (notebook.batches.get().status, statuses().count("solved")) == ("done", 5 + (way_on == "reword"))
