import math
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import connection

from notebooks_app.actions.questions import add_question, edit_question
from notebooks_app.drafts import Draft
from notebooks_app.refusal import Refusal
from progressive.loop import Rules
from tests.provider import Refuse
from tests.server import fence
from tutor.finetuning.models import Failure
from tutor.jobs.models import Job
from tutor.workspace.actions import reviews, runs
from tutor.workspace.models import Round, Run

RIGHT, WRONG, BROKEN = "const answer = 6 * 7;", "const answer = 6 + 7;", "const answer = six * 7;"


def fresh(run):
    return Run.objects.get(pk=run.pk)


QUICK = {"effort": "quick", "feedback": "execution", "samples": 5, "ranker": "vote"}


def at(run, action):
    return f"/rounds/{run.rounds.last().pk}/{action}/"


def chat(client, run):
    return client.get(f"/questions/{run.question_id}/chat/").text


def test_error_then_rejection_then_acceptance_is_stored_and_scored(solve, press, model, teacher, client):
    run = solve(BROKEN, WRONG, RIGHT)
    assert (run.status, run.prog, Job.objects.count()) == ("unjudged", None, 0)
    assert "Rounds left: 1 after an error, 2 after a rejection" in chat(client, run)
    press(at(run, "reject"), reason="Multiply them.")
    press(at(run, "approve"))
    run = fresh(run)
    assert (run.status, run.model) == ("solved", "test-model")
    assert (run.prog, run.vprog) == pytest.approx((math.exp(-2), math.exp(-1)))
    assert [round.prompt for round in run.rounds.all()] == [request["messages"] for request in model.requests]
    assert [round.judged_by for round in run.rounds.all()] == [None, teacher, teacher]
    assert run.rounds.last().record.reply.reply_tokens == 7
    assert "Score 0.14" in chat(client, run)


def test_key_judges_where_there_is_one(solve, notebook):
    run = solve(WRONG, RIGHT, question=add_question(notebook, Draft("What is 6 times 7?", "42")))
    assert (run.status, run.state.h, run.rounds.last().judged_by) == ("solved", 2, None)


def test_run_freezes_the_teachers_r_and_h(solve, press, client):
    client.post("/settings/", {**QUICK, "max_r": 1, "max_h": 0})
    run = solve(WRONG)
    client.post("/settings/", {**QUICK, "max_r": 5, "max_h": 5})
    press(at(run, "reject"))
    assert (fresh(run).status, fresh(run).prog) == ("failed", 0)


def test_switch_makes_the_run_wait_for_execute(solve, press):
    press("/settings/wait/", wait_for_execute="on")
    run = solve(RIGHT)
    assert (run.status, run.rounds.get().execution) == ("ready", None)
    press(at(run, "execute"))
    assert fresh(run).state.standing.answer.text == "42"
    press(at(run, "execute"), status=409)


def test_stale_or_doubled_judgment_is_refused(solve, press):
    run = solve(WRONG, RIGHT)
    first = run.rounds.get().pk
    press(f"/rounds/{first}/reject/")
    for action in ("reject", "approve"):
        assert "no longer waiting" in press(f"/rounds/{first}/{action}/", status=409).text
    assert (fresh(run).state.h, fresh(run).status) == (1, "unjudged")


def test_refused_judgment_leaves_the_next_round_queued(solve, teacher):
    round = solve(WRONG).rounds.get()
    reviews.reject_round(teacher, round, "")
    with pytest.raises(Refusal):
        reviews.reject_round(teacher, round, "")
    assert Job.objects.filter(task="run").count() == 1


def test_of_simultaneous_judgments_one_counts(solve, teacher):
    run = solve(RIGHT)

    def judge(_):
        try:
            reviews.approve_round(teacher, Round.objects.get(run=run))
        except Refusal:
            return False
        finally:
            connection.close()
        return True

    with ThreadPoolExecutor(4) as pool:
        assert sum(pool.map(judge, range(4))) == 1


def test_program_that_recomputes_differently_cannot_be_accepted(solve, press):
    run = solve(RIGHT)
    round = run.rounds.get()
    round.execution["findings"] = [{"kind": "recomputed_differently", "message": "SymPy gets 43."}]
    round.save()
    press(at(run, "approve"), status=409)
    assert fresh(run).status == "unjudged"


def test_second_solve_while_working_starts_no_second_run(teacher, question):
    assert runs.start_run(teacher, question, Rules()) == runs.start_run(teacher, question, Rules())


def test_provider_outage_uses_no_round(solve, press, client):
    run = solve(Refuse(401), RIGHT)
    assert (run.status, run.rounds.count(), Failure.objects.count()) == ("paused", 0, 0)
    assert "Try again" in chat(client, run)
    press(f"/runs/{run.pk}/resume/")
    assert (fresh(run).status, fresh(run).state.r) == ("unjudged", 1)


def test_run_keeps_the_model_that_it_began_with(solve, press, model, monkeypatch):
    run = solve(WRONG, RIGHT)
    monkeypatch.setenv("PROGTUTOR_MODEL", "another-model")
    press(at(run, "reject"))
    assert [request["model"] for request in model.requests] == ["test-model", "test-model"]


def test_run_pauses_when_its_server_is_no_longer_in_use(solve, press, model, monkeypatch):
    run = solve(WRONG)
    monkeypatch.setenv("OPENAI_BASE_URL", f"{model.url}/other")
    press(at(run, "reject"))
    assert (fresh(run).status, len(model.paths)) == ("paused", 1)
    assert "began with test-model" in fresh(run).reason


def test_edited_program_is_not_scored_as_the_models(solve, press, client, model):
    run = solve(WRONG)
    press(at(run, "edit"), program=BROKEN)
    press(at(run, "edit"), program=RIGHT)
    edited = Run.objects.last()
    press(at(edited, "approve"))
    edited = fresh(edited)
    assert (edited.status, edited.prog, edited.vprog) == ("solved", None, None)
    assert (edited.edited_from, len(model.requests), Failure.objects.count()) == (run.rounds.get(), 1, 0)
    assert "Not scored" in chat(client, run)


def test_run_stays_with_the_wording_that_it_solved(solve, press, model, question, client):
    run = solve(WRONG, RIGHT)
    edit_question(question, Draft("What is 8 times 9?"), question.notebook)
    press(at(run, "approve"), status=409)
    assert fresh(run).problem.text == "What is 6 times 7?"
    assert "has changed since this run" in chat(client, run)
    assert not client.get(f"/notebooks/{question.notebook_id}/?status=waiting").context["page"]


def test_typed_question_is_added_and_solved(press, model, notebook):
    model.script(fence(RIGHT))
    response = press(f"/notebooks/{notebook.pk}/solve/", status=200, message="Six sevens?")
    question = notebook.questions.get()
    assert response["HX-Redirect"] == f"/questions/{question.pk}/"
    assert question.runs.get().state.standing.answer.text == "42"


def test_runaway_program_is_an_ordinary_error(solve, model):
    run = solve("const answer = new Array(1e9).fill(0).length;", RIGHT)
    assert (run.status, run.state.r) == ("unjudged", 2)


@pytest.mark.parametrize(
    ("action", "field", "limit"), [("reject", "reason", "10,000"), ("edit", "program", "20,000")]
)
def test_overlong_text_is_refused_with_the_limit(solve, press, action, field, limit):
    assert f"limit is {limit}" in press(at(solve(RIGHT), action), status=409, **{field: "x" * 20_001}).text


def test_models_text_stays_text(solve, client):
    run = solve('// <img src=x>\nconst answer = "<script>alert(1)</script>";')
    assert "<img" not in chat(client, run)
    assert "<script" not in chat(client, run)


def test_chat_takes_the_same_queries_however_long_it_is(solve, client, django_assert_max_num_queries):
    for _ in range(14):
        run = solve(RIGHT)
    with django_assert_max_num_queries(9):
        page = chat(client, run)
    assert (page.count('class="run"'), "Show earlier" in page) == (12, True)
    assert client.get(f"/questions/{run.question_id}/chat/?size=24").text.count('class="run"') == 14


def test_rounding_that_the_teacher_declined_is_not_applied(solve, notebook):
    question = add_question(
        notebook, Draft("Find 2 / 3 to 2 decimal places.", "0.67", rounding_from_text=False)
    )
    run = solve("const answer = 2 / 3;", question=question)
    assert (run.status, run.state.standing.answer.text) == ("unjudged", "2/3")


def test_teacher_overrules_a_wrong_key(solve, press, model, notebook, client):
    question = add_question(notebook, Draft("What is 6 times 7?", "43", tags=("kept",)))
    failed = solve(RIGHT, RIGHT, RIGHT, question=question)
    press(at(failed, "correct-key"))
    question.refresh_from_db()
    assert (question.key, question.tags.get().name, question.solution.program) == ("42", "kept", RIGHT)
    assert not client.get("/failures/").context["page"]
    press(at(failed, "correct-key"), status=409)


def test_steps_are_true_statements_and_long_numbers_can_wrap(solve, client):
    page = chat(client, solve('const x = solve("2*x = 6");\nconst answer = 1234567.8912345 * 1;'))
    assert "⇒" in page
    assert "<span>1</span><span>234</span><span>567.891</span><span>234</span><span>5</span>" in page
