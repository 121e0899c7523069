import json

from tutor.finetuning.models import Failure

BROKEN, WRONG, RIGHT = "const answer = six * 7;", "const answer = 6 + 7;", "const answer = 6 * 7;"


def exported(client):
    return [json.loads(line) for line in client.get("/failures/download/").text.splitlines()]


def test_corrected_rounds_are_exported_with_their_correction(solve, press, client, model):
    run = solve(BROKEN, WRONG, RIGHT)
    press(f"/rounds/{run.rounds.last().pk}/reject/", reason="Multiply.")
    press(f"/rounds/{run.rounds.last().pk}/approve/")
    error, rejected = exported(client)
    assert (error["version"], error["kind"], error["program"]) == (1, "runtime", BROKEN)
    assert error["error"].startswith("Line 1:")
    assert (rejected["kind"], rejected["answer"], rejected["judgment"]["reason"]) == (
        "rejected",
        "13",
        "Multiply.",
    )
    assert rejected["messages"][:-1] == model.requests[1]["messages"]
    assert error["correction"] == {"round": 3, "program": RIGHT, "answer": "42", "accepted": True}


def test_failed_run_is_queued_and_shown(solve, client, question):
    solve(BROKEN, BROKEN, "No idea")
    (row,) = exported(client)
    assert (row["run_status"], row["round"], row["correction"]) == ("failed", 3, None)
    assert question.text in client.get("/failures/").text
    assert question.text not in client.get("/failures/?kind=rejected").text
    assert BROKEN in client.get(f"/failures/{Failure.objects.get().pk}/").text


def test_deleted_question_leaves_the_queue(solve, client, question):
    solve(BROKEN, RIGHT)
    client.post(f"/questions/{question.pk}/delete/")
    assert exported(client) == []
