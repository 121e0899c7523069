import threading
from dataclasses import replace

import pytest
from django.db import connection
from django.utils import timezone

from notebooks_app.actions.notebooks import add_notebook
from notebooks_app.actions.questions import edit_question
from notebooks_app.drafts import Draft
from progressive.backends.base import Listener
from progressive.evaluation.outcome import Judging, Outcome
from progressive.evaluation.report import difference
from tests.provider import Provider, Refuse, Stall
from tests.server import fence, wait_until
from tutor.finetuning.models import Failure
from tutor.jobs.actions import claim
from tutor.jobs.models import Job
from tutor.jobs.worker import work
from tutor.scores.comparisons import selectors
from tutor.scores.comparisons.results import Column
from tutor.scores.models import Comparison, Trial
from tutor.scores.tallies import Tally
from tutor.workspace.models import Run

RIGHT, WRONG = fence("const answer = 6 * 7;"), fence("const answer = 6 + 7;")
SAYS_RIGHT, SAYS_WRONG = "The answer is 42.", "The answer is 48."


@pytest.fixture
def start(client, notebook, model):
    def start(notebook=notebook, **choices):
        data = {"notebook": notebook.pk, "usual": ["direct", "quick"], "judge": "none"} | choices
        response = client.post("/scores/compare/", data)
        return response.url if response.status_code == 302 else response.text

    return start


def test_setups_stand_side_by_side_and_leave_no_runs(ask, start, model, do_jobs, table, client):
    for text in ("What is 6 times 7?", "What are 6 lots of 7?", "Multiply 6 by 7."):
        ask(text=text)
    ask(key="", text="Why?")
    model.script(SAYS_WRONG, RIGHT, SAYS_RIGHT, RIGHT, "I cannot say.", WRONG)
    path = start()
    assert Job.objects.get().priority == Job.Priority.BATCH
    do_jobs()

    direct, quick = table(f"{path}summary.csv").values()
    assert (direct["Questions"], direct["Right"], quick["Right"], quick["ProG"]) == ("3", "1", "2", "")
    assert (quick["Difference from Direct answer"], quick["Questions gained"]) == ("0.3333", "1")
    assert (quick["Tokens read"], quick["Judge"]) == ("11.0", "No judge")
    assert table(f"{path}summary.csv", against=1)["Direct answer"]["Difference from Quick"] == "-0.3333"
    assert len(model.requests) == 6
    assert not any("42" in request["messages"][-1]["content"] for request in model.requests)
    assert (Run.objects.count(), Failure.objects.count(), Job.objects.count()) == (0, 0, 0)

    failures = {
        kind: (row["Direct answer"], row["Quick"]) for kind, row in table(f"{path}failures.csv").items()
    }
    assert failures == {"The answer was wrong": ("1", "1"), "No answer was given": ("1", "0")}
    last = table(f"{path}questions.csv")["3"]
    assert (last["Set-up"], last["Answer"], last["Result"], last["Key"]) == ("Quick", "13", "Wrong", "42")
    assert "No clear difference between Quick and Direct answer" in client.get(path).text
    differing = client.get(path, {"show": "differing"}).text
    assert ("6 times 7" in differing, "6 lots" in differing, "Multiply" in differing) == (True, False, False)


@pytest.mark.parametrize(
    ("gained", "lost", "verdict"), [(5, 0, "unclear"), (6, 0, "better"), (0, 6, "worse"), (9, 6, "unclear")]
)
def test_setup_is_called_better_only_beyond_luck(gained, lost, verdict):
    right, wrong = Outcome(Judging.NONE, "1", True), Outcome(Judging.NONE, "2", False)
    against = difference([right] * gained + [wrong] * lost, [wrong] * gained + [right] * lost)
    assert Column("Quick", Tally(), against).verdict == verdict


def test_key_as_judge_gives_further_rounds_and_a_prog(ask, start, model, do_jobs, table, client):
    ask()
    model.script(WRONG, RIGHT, RIGHT)
    path = start(usual=["quick"], feedback=["simple"], judge="key")
    do_jobs()
    assert {name: row["ProG"] for name, row in table(f"{path}summary.csv").items()} == {
        "Quick": "0.3679",
        "Feedback: simple": "1.0",
    }
    assert [row["Quick"] for row in table(f"{path}rounds.csv").values()] == ["0.0", "1.0"]
    assert "That is help" in client.get(path).text


def test_ranker_chooses_among_as_many_programs_as_were_asked_for(ask, start, model, do_jobs, table):
    ask()
    model.script(WRONG, WRONG, RIGHT, RIGHT)
    path = start(usual=["quick"], rankers=["vote"], samples=3)
    do_jobs()
    vote = table(f"{path}summary.csv")["Ranker: vote (3 programs)"]
    assert (vote["Right"], vote["Questions gained"], len(model.requests)) == ("1", "1", 4)


def test_progress_within_a_trial_is_shown_but_not_what_the_model_writes(ask, start, model):
    ask()
    model.default = RIGHT
    start(usual=["quick", "thorough"])
    texts, steps = [], []
    work(claim(), Listener(texts.append, steps.append))
    assert (set(texts), "more programs" in steps[-1].message) == ({""}, True)


def test_outage_pauses_and_is_no_wrong_answer(ask, start, model, do_jobs, press, table, client):
    ask(), ask()
    model.script(SAYS_RIGHT, RIGHT, SAYS_RIGHT, Refuse(401, "Bad key."))
    path = start()
    do_jobs()
    comparison = Comparison.objects.get()
    assert (comparison.status, comparison.done) == ("paused", 3)
    assert "did not count as a wrong answer" in client.get(path).text
    assert [row["Questions"] for row in table(f"{path}summary.csv").values()] == ["1", "1"]
    Trial.objects.filter(setup=1).update(seconds=90)
    assert selectors.progress(comparison).seconds_left == 90
    assert f'hx-post="{path}resume/"' in client.get(path).text

    model.script(RIGHT)
    press(f"{path}resume/")
    assert [row["Right"] for row in table(f"{path}summary.csv").values()] == ["2", "2"]
    press(f"{path}resume/", status=409)


def test_pause_hangs_up_on_the_model_and_cancel_keeps_the_results(ask, start, model, press, do_jobs, client):
    ask(), ask()
    model.script(SAYS_RIGHT, RIGHT, Stall("The answer"))
    path = start()

    def worker():
        work(claim(), Listener())
        connection.close()

    thread = threading.Thread(target=worker)
    thread.start()
    wait_until(lambda: len(model.requests) == 3)
    assert client.post(f"{path}delete/").status_code == 409
    press(f"{path}pause/")
    thread.join()
    assert model.hung_up.wait(10)
    press(f"{path}cancel/")
    assert (Comparison.objects.get().status, Trial.objects.count()) == ("cancelled", 2)
    assert "Side by side, after 1 question" in client.get(path).text
    client.post(f"{path}delete/")
    assert (client.get(path).status_code, Trial.objects.count()) == (404, 0)


def test_model_and_questions_are_frozen(ask, start, model, do_jobs, press, monkeypatch, notebook):
    question = ask()
    model.script(SAYS_RIGHT, Refuse(401))
    path = start()
    do_jobs()
    edit_question(question, replace(Draft.of(question), text="What is 7 times 6?"), notebook)
    with Provider() as other:
        monkeypatch.setenv("OPENAI_BASE_URL", other.url)
        press(f"{path}resume/")
    assert ("no longer the model in use" in Comparison.objects.get().reason, other.requests) == (True, [])

    monkeypatch.setenv("OPENAI_BASE_URL", model.url)
    monkeypatch.setenv("PROGTUTOR_MODEL", "newer-model")
    model.script(RIGHT)
    press(f"{path}resume/")
    assert model.requests[-1]["model"] == "test-model"
    assert "6 times 7" in model.requests[-1]["messages"][-1]["content"]


def test_question_whose_key_was_corrected_is_left_out(ask, start, model, do_jobs, table, client, notebook):
    question, _other = ask(key="48"), ask()
    model.script(SAYS_WRONG, RIGHT, SAYS_RIGHT, RIGHT)
    path = start()
    do_jobs()
    edit_question(question, replace(Draft.of(question), key="42"), notebook)
    assert [row["Share right"] for row in table(f"{path}summary.csv").values()] == ["1.0", "1.0"]
    assert [row["Key changed since"] for row in table(f"{path}questions.csv").values()] == ["yes", ""]
    assert "1 question is left out" in client.get(path).text


def test_comparisons_take_turns_on_one_job(ask, start, model, do_jobs, teacher):
    second, deleted = add_notebook(teacher, "Second"), add_notebook(teacher, "Deleted")
    ask(text="First: 6 times 7?"), ask(text="Second: 6 times 7?", notebook=second), ask(notebook=deleted)
    model.default = RIGHT
    start(), start(deleted), start(second)
    deleted.deleted = timezone.now()
    deleted.save()
    assert Job.objects.count() == 1
    do_jobs()
    assert ["First" in request["messages"][-1]["content"] for request in model.requests] == [True, False] * 2
    assert list(Comparison.objects.values_list("status", flat=True)) == ["done", "paused", "done"]


def test_work_of_a_worker_that_died_is_taken_up(ask, start, model, do_jobs):
    ask(), ask(), ask()
    model.default = RIGHT
    start(most=2)
    claim()
    Job.objects.update(lease_ends=timezone.now())
    do_jobs()
    assert (Comparison.objects.get().status, Trial.objects.count()) == ("done", 4)


def test_choices_that_cannot_be_compared_are_refused(ask, start, colleague):
    ask()
    theirs = add_notebook(colleague, "Theirs")
    ask(notebook=theirs)
    assert "at least two" in start(usual=["quick"])
    assert "no rounds for the key to judge" in start(judge="key")
    assert "are the same" in start(feedback=["execution"], usual=["quick"], rankers=[])
    assert "No verifier has been trained" in start(rankers=["lever"])
    assert "less than or equal to 100" in start(rankers=["vote"], samples=101)
    assert "Select a valid choice" in start(theirs)
    assert not Comparison.objects.exists()
    start()
    assert "already has a comparison under way" in start()


def test_colleague_reaches_a_comparison_once_its_notebook_is_shared(
    ask, start, colleague, colleagues_client, notebook
):
    ask()
    path = start()
    assert "No question has a key yet" in colleagues_client.get("/scores/compare/").text
    for end in ("", "part/", "questions.csv"):
        assert colleagues_client.get(path + end).status_code == 404
    for end in ("pause/", "resume/", "cancel/", "delete/"):
        assert colleagues_client.post(path + end).status_code == 404
    notebook.colleagues.add(colleague)
    for end in ("", "part/", "questions.csv", "summary.csv", "rounds.csv", "time.csv", "tokens.csv"):
        assert colleagues_client.get(path + end).status_code == 200
