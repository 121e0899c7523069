import math
from dataclasses import replace
from datetime import date, timedelta
from importlib import import_module

import pytest
from django.apps import apps
from django.db import connection, transaction
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from notebooks_app.actions.notebooks import add_notebook
from notebooks_app.actions.questions import edit_question
from notebooks_app.drafts import Draft
from progressive.evaluation.outcome import outcome_of
from progressive.evaluation.report import summarise
from tests.provider import Chunks, Refuse, chunk
from tests.server import fence
from tutor.scores import counting
from tutor.scores.models import RunScore
from tutor.scores.overview import CHARTS
from tutor.scores.periods import periods_of
from tutor.workspace.actions import reviews, runs
from tutor.workspace.models import Run

RIGHT, WRONG, BROKEN = "const answer = 6 * 7;", "const answer = 6 + 7;", "const answer = six * 7;"
MODELS = "/scores/models.csv"


@pytest.fixture
def history(solve, ask):
    """Right at once; after an error; after a wrong answer; and never."""
    solve(RIGHT, question=ask(tags=("times",)))
    solve(BROKEN, RIGHT, question=ask(tags=("times", "hard")))
    solve(WRONG, RIGHT, question=ask())
    solve(WRONG, WRONG, WRONG, question=ask(tags=("hard",)))


def test_charts_hold_the_figures_of_the_runs(history, table, client):
    row = table(MODELS)["test-model"]
    assert (row["Runs"], row["Right in round 1"], row["Right in the end"]) == ("4", "0.25", "0.75")
    assert float(row["ProG"]) == pytest.approx((1 + 2 / math.e) / 4, abs=1e-4)
    assert float(row["vProG"]) == pytest.approx((3 + 1 / math.e) / 4, abs=1e-4)
    assert [each["Right"] for each in table("/scores/rounds.csv").values()] == ["0.25", "0.75", "0.75"]
    failures = {kind: each["Rounds"] for kind, each in table("/scores/failures.csv").items()}
    assert failures == {"The answer was wrong": "4", "The program hit an error": "1"}
    topics = {topic: each["Right in the end"] for topic, each in table("/scores/topics.csv").items()}
    assert topics == {"times": "1.0", "hard": "0.5", "No topic": "1.0"}
    tokens = table("/scores/tokens.csv")["test-model · Quick"]
    assert (tokens["Tokens read"], tokens["Tokens written"], tokens["Tokens in all"]) == (
        "22.0",
        "14.0",
        "144",
    )

    report = summarise([outcome_of(run.state, run.problem) for run in Run.objects.all()])
    for name, interval in {"Right in the end": report.interval, "ProG": report.prog_interval}.items():
        shown = [float(row[f"{name}, 95% interval {end}"]) for end in ("from", "to")]
        assert shown == pytest.approx(interval, abs=1e-4)

    page = client.get("/scores/").text
    assert page.count('role="img"') == page.count("<caption") == len(CHARTS)
    assert " style=" not in page


def test_filters_narrow_every_chart(history, solve, ask, teacher, table, monkeypatch):
    other = add_notebook(teacher, "=Algebra")
    monkeypatch.setenv("PROGTUTOR_MODEL", "other-model")
    run = solve(RIGHT, question=ask(notebook=other))
    RunScore.objects.filter(run=run).update(day=timezone.now().date() - timedelta(days=7))

    def runs_by_notebook(**query):
        return {name: row["Runs"] for name, row in table("/scores/notebooks.csv", **query).items()}

    assert runs_by_notebook() == {"Arithmetic": "4", "'=Algebra": "1"}
    assert runs_by_notebook(model="other-model") == runs_by_notebook(notebook=other.pk) == {"'=Algebra": "1"}
    assert runs_by_notebook(topic="hard") == {"Arithmetic": "2"}
    assert runs_by_notebook(days=7) == {"Arithmetic": "4"}
    assert [row["Runs"] for row in table("/scores/history.csv").values()] == ["1", *"000000", "4"]


def test_filter_that_cannot_be_applied_says_so(solve, ask, client):
    solve(RIGHT, question=ask())
    for query in ({"notebook": "9" * 30}, {"model": "gone"}, {"days": "x"}, {"notebook": "x"}):
        assert "was not applied" in client.get("/scores/", query).text
        assert client.get(MODELS, query).status_code == 409
    assert client.get("/scores/other.csv").status_code == 404


def test_teachers_judgments_stand_apart_and_follow_the_run(solve, ask, teacher, model, do_jobs, table):
    solve(RIGHT, question=ask())
    run = solve(WRONG, question=ask(key=""))
    waiting = table(MODELS, judge="teacher")["test-model"]
    assert (waiting["Runs"], waiting["ProG"], waiting["vProG"]) == ("1", "", "1.0")

    model.script(fence(RIGHT))
    reviews.reject_round(teacher, run.rounds.last(), "Multiply.")
    assert table(MODELS, judge="teacher") == {}
    do_jobs()
    reviews.approve_round(teacher, run.rounds.last())
    do_jobs()
    by_teacher, by_key = (table(MODELS, judge=judge)["test-model"] for judge in ("teacher", "key"))
    assert (by_teacher["Runs"], by_teacher["ProG"], by_teacher["Judge"]) == (
        "1",
        "0.3679",
        "Judged by a teacher",
    )
    assert (by_key["Runs"], by_key["ProG"], by_key["Judge"]) == ("1", "1.0", "Judged by the key")


def test_answer_that_a_teacher_passed_over_is_marked_by_the_one_they_approved(
    solve, question, teacher, do_jobs, table
):
    wrong, _right = solve(WRONG), solve(RIGHT)
    assert table(MODELS, judge="teacher")["test-model"]["Right in the end"] == ""
    edited = runs.run_edited_program(teacher, wrong.rounds.get(), "const answer = 7 * 6;")
    do_jobs()
    reviews.approve_round(teacher, edited.rounds.get())
    do_jobs()
    row = table(MODELS, judge="teacher")["test-model"]
    assert (row["Runs"], row["Right in the end"], row["ProG"]) == ("2", "0.5", "")
    assert table(MODELS, judge="none") == {}


def test_only_finished_runs_of_the_models_own_count(solve, ask, teacher, do_jobs, table):
    run = solve(RIGHT, question=ask())
    runs.run_edited_program(teacher, run.rounds.get(), WRONG)
    assert solve(WRONG, Refuse(401), question=ask()).status == "paused"
    assert table(MODELS)["test-model"]["Runs"] == "1"


def test_runs_marked_by_a_key_that_was_corrected_are_left_out(solve, ask, teacher, do_jobs, table, client):
    solve(RIGHT, question=ask())
    question = ask(key="41")
    run = solve(RIGHT, RIGHT, RIGHT, question=question)
    assert table(MODELS)["test-model"]["Right in the end"] == "0.5"
    reviews.correct_key(teacher, run.rounds.first())
    do_jobs()
    assert (table(MODELS)["test-model"]["Runs"], table("/scores/failures.csv")) == ("1", {})
    assert "1 run is left out" in client.get("/scores/").text

    question.refresh_from_db()
    edit_question(question, replace(Draft.of(question), key="41", text="Six sevens?"), question.notebook)
    assert table(MODELS)["test-model"]["Runs"] == "2"


def test_colleague_sees_only_what_is_shared_and_not_deleted(
    solve, ask, notebook, colleague, colleagues_client, table
):
    question = ask(tags=("secret",))
    solve(RIGHT, question=question)
    page = colleagues_client.get("/scores/").text
    assert "No scores yet" in page
    assert "secret" not in page
    notebook.colleagues.add(colleague)
    assert list(table("/scores/topics.csv", colleagues_client)) == ["secret"]
    notebook.questions.update(deleted=timezone.now())
    assert all(table(f"/scores/{chart}.csv", colleagues_client) == {} for chart in CHARTS)


def test_runs_with_no_row_are_counted_in_the_background(history, client, do_jobs, table, monkeypatch):
    before = table(MODELS)
    RunScore.objects.all().delete()
    monkeypatch.setattr(counting, "_RUNS_A_STEP", 3)
    assert "4 runs are still being counted" in client.get("/scores/").text
    assert not RunScore.objects.exists()
    do_jobs()
    assert client.get("/scores/counting/").headers["HX-Refresh"] == "true"
    assert table(MODELS) == before


def test_run_that_changes_while_it_is_counted_is_counted_again(solve, question, teacher, do_jobs):
    run = solve(RIGHT)
    RunScore.objects.all().delete()
    commit = counting.count_some(question.notebook_id)
    reviews.approve_round(teacher, run.rounds.get())
    with transaction.atomic():
        assert commit() is True
    do_jobs()
    assert RunScore.objects.get().pattern.record.prog == 1


def test_tokens_that_were_not_reported_are_not_taken_for_none(solve, ask, table, client):
    solve(Chunks([chunk(content=fence(RIGHT)), chunk("stop"), "[DONE]"]), question=ask())
    assert "does not report tokens" in client.get("/scores/").text
    solve(RIGHT, question=ask())
    assert table("/scores/tokens.csv")["test-model · Quick"]["Tokens read"] == "11.0"


def test_run_with_an_impossible_cost_is_still_counted(solve, ask, do_jobs, table):
    run = solve(RIGHT, question=ask())
    cost = {"prompt_tokens": -1, "reply_tokens": 10**30, "seconds": -5}
    run.rounds.update(reply=run.rounds.get().reply | cost)
    run.save()
    do_jobs()
    assert table(MODELS)["test-model"]["Runs"] == "1"
    assert table("/scores/tokens.csv")["test-model · Quick"]["Tokens read"] == ""


def test_page_takes_as_many_queries_for_many_groups_as_for_one(solve, ask, client, teacher, table):
    def queries():
        with CaptureQueriesContext(connection) as captured:
            page = client.get("/scores/").text
        return len(captured), page

    solve(RIGHT, question=ask())
    few, _page = queries()
    tags = tuple(f"topic {number}" for number in range(10))
    solve(WRONG, RIGHT, question=ask(notebook=add_notebook(teacher, "More"), tags=tags))
    many, page = queries()
    assert many == few
    assert "3 more, with fewer runs" in page
    assert len(table("/scores/topics.csv")) == 11


@pytest.mark.parametrize(
    ("days", "heading", "count"),
    [(0, "Day", 1), (23, "Day", 24), (24, "Week from", 4), (400, "Month from", 14), (3000, "Year from", 9)],
)
def test_days_are_gathered_into_few_periods(days, heading, count):
    first = date(2024, 1, 1)
    periods = periods_of({first, first + timedelta(days)})
    assert (periods.heading, len(periods.starts)) == (heading, count)


def test_far_dates_from_an_archive_make_no_long_chart():
    assert periods_of({date.min, date.max}).starts == [date(1, 1, 1), date(9999, 1, 1)]


def test_an_answer_that_the_key_cannot_decide_is_not_wrong(solve, ask, table, client, teacher, do_jobs):
    solve(RIGHT, question=ask())
    run = solve("const answer = 10 / 3;", question=ask("3.33", "What is 10 divided by 3?"))
    assert (run.status, run.rules["judge"]) == ("unjudged", "key")
    assert table(MODELS)["test-model"]["Right in the end"] == "1.0"
    assert "1 more waits for a teacher" in client.get("/scores/").text

    stored = run.score.pattern
    stored.outcome |= {"correct": False, "unmarked": True}
    stored.save()
    import_module("tutor.scores.migrations.0003_undecided_runs").count_again(apps, None)
    assert [*counting.uncounted(Run.objects.all())] == [run]

    reviews.approve_round(teacher, run.rounds.get())
    do_jobs()
    assert "2 of 2" in client.get("/scores/").text
