import re

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from tutor.finetuning.models import Failure

BROKEN, WRONG, RIGHT = "const answer = six * 7;", "const answer = 6 + 7;", "const answer = 6 * 7;"


def listed(client, **filters):
    """The failures of each line."""
    page = client.get("/failures/", filters).text
    return [[int(pk) for pk in ids.split()] for ids in re.findall(r'name="failures" value="([^"]*)"', page)]


def test_corrected_rounds_are_exported_with_their_correction(solve, press, exported, model):
    run = solve(BROKEN, WRONG, RIGHT)
    press(f"/rounds/{run.rounds.last().pk}/reject/", reason="Multiply.")
    press(f"/rounds/{run.rounds.last().pk}/approve/")
    error, rejected = exported()
    assert (error["version"], error["kind"], error["program"]) == (1, "runtime", BROKEN)
    assert error["error"].startswith("Line 1:")
    assert (rejected["kind"], rejected["answer"], rejected["judgment"]["reason"]) == (
        "rejected",
        "13",
        "Multiply.",
    )
    assert rejected["messages"][:-1] == model.requests[1]["messages"]
    assert error["correction"] == {"round": 3, "program": RIGHT, "answer": "42", "accepted": True}


def test_failed_run_is_queued_and_shown(solve, client, exported, question):
    solve(BROKEN, BROKEN, "No idea")
    (row,) = exported()
    assert (row["run_status"], row["round"], row["correction"]) == ("failed", 3, None)
    assert question.text in client.get("/failures/").text
    assert question.text not in client.get("/failures/?kind=rejected").text
    assert BROKEN in client.get(f"/failures/{Failure.objects.get().pk}/").text


def test_deleted_question_leaves_the_queue(solve, client, exported, question):
    solve(BROKEN, RIGHT)
    client.post(f"/questions/{question.pk}/delete/")
    assert exported() == []


@pytest.fixture
def three(solve, ask, monkeypatch):
    """Two failures of a question that is corrected, and one of another, by another model."""
    solve(BROKEN, WRONG, RIGHT, question=ask())
    monkeypatch.setenv("PROGTUTOR_MODEL", "other-model")
    solve(WRONG, WRONG, WRONG, question=ask())
    return list(Failure.objects.values_list("pk", flat=True))


def test_repeats_are_merged_unless_asked_for_one_by_one(three, client):
    error, rejected, other = three
    assert listed(client) == [[other], [rejected, error]]
    assert listed(client, separate="on") == [[other], [rejected], [error]]


def test_each_filter_narrows_the_list(three, client):
    error, rejected, other = three
    assert listed(client, kind="runtime") == [[error]]
    assert listed(client, model="other-model") == listed(client, standing="open") == [[other]]
    assert listed(client, standing="corrected") == [[rejected, error]]
    assert listed(client, q=Failure.objects.last().round.run.question.text.upper()) == [[other]]
    assert listed(client, notebook=999) == []
    assert listed(client, kind="?", standing="?", notebook="x", page="-1") == listed(client)


def test_dismissed_failures_give_no_examples_and_can_be_restored(three, client, press, exported):
    error, rejected, other = three
    rows = exported("sft")
    press("/failures/dismiss/", failures=f"{rejected} {error} ")
    assert (listed(client), listed(client, standing="dismissed")) == ([[other]], [[rejected, error]])
    assert (exported("sft"), len(exported())) == ([], 3)
    press("/failures/restore/", failures=[rejected, error])
    assert exported("sft") == rows != []


@pytest.mark.parametrize(("which", "wrong"), [(0, BROKEN), (1, WRONG)])
def test_dismissing_one_failure_of_a_run_leaves_the_others_examples(three, press, exported, which, wrong):
    def rejected():
        return [wrong in row["rejected"][0]["content"] for row in exported("dpo")]

    assert sorted(rejected()) == [False, True]
    press("/failures/dismiss/", failures=[three[which]])
    assert rejected() == [False]


def test_colleague_cannot_dismiss_the_owners_failure(three, colleagues_client):
    assert colleagues_client.post("/failures/dismiss/", {"failures": three}).status_code == 409
    assert not Failure.objects.exclude(dismissed=None).exists()


def test_failures_page_has_the_conversation_the_correction_and_the_next(three, client):
    page = client.get(f"/failures/{three[0]}/").text
    conversation = page.partition("The whole conversation")[2]
    assert conversation.index(BROKEN) < conversation.index(WRONG) < conversation.index(RIGHT)
    assert "The correction" in page
    assert re.search(rf'id="next"[^>]*/failures/{three[2]}/', page)


def test_list_makes_the_same_queries_however_long_it_is(three, solve, ask, client):
    def queries():
        with CaptureQueriesContext(connection) as made:
            client.get("/failures/")
        return len(made)

    queries()
    before = queries()
    for _ in range(3):
        solve(BROKEN, RIGHT, question=ask())
    assert queries() == before
