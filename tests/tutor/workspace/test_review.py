import json
import re

import pytest

from notebooks_app.actions.questions import add_question, edit_question
from notebooks_app.drafts import Draft
from notebooks_app.models import Question
from notebooks_app.solutions.selectors import solution_of, verified_version
from progressive.loop import Rules
from progressive.program.execution import Value
from tests.provider import Stream
from tests.server import fence
from tutor.workspace import review
from tutor.workspace.actions import runs
from tutor.workspace.keys import key_from

TEXT = "What is 6 times 7?"
RIGHT = "// Six\nconst six = 6;\n// Times seven\nconst answer = six * 7;"
WRONG = "// Six\nconst six = 6;\n// Add seven\nconst answer = six + 7;"
REST = "const answer = six * 7;\n```"


@pytest.fixture
def solved(solve, notebook):
    def solved(*programs, key="42", text=TEXT):
        return solve(*programs, question=add_question(notebook, Draft(text, key)))

    return solved


def fresh(run):
    return Question.objects.get(pk=run.question_id)


def doubts(user, notebook):
    return [entry.doubt.name for entry in review.entries(user, list(review.queue(user, notebook)))]


def opened(response):
    return int(re.search(r'data-question="(\d+)"', response.text)[1])


def test_doubtful_questions_come_first(solved, teacher, notebook):
    solved(RIGHT)
    solved(RIGHT, key="")
    solved(WRONG, RIGHT)
    solved(RIGHT, text="What is 6 times 7 times 90?")
    solved(*["const answer = six;"] * 3)
    solved(WRONG, WRONG, WRONG)
    add_question(notebook, Draft("Prove it.", by_hand=True))
    assert doubts(teacher, notebook) == [
        "DISAGREES",
        "FAILED",
        "WARNING",
        "RETRIED",
        "NO_KEY",
        "NONE",
        "BY_HAND",
    ]


def test_the_unsure_come_before_the_sure_and_a_key_that_agrees_settles_it(solved, teacher, notebook, press):
    def reasoned(answer):
        return Stream(f"The answer is {answer}.\n{fence(RIGHT)}")

    solved(reasoned(42), key="")
    solved(reasoned(41), key="")
    agreed = solved(reasoned(41))
    press("/settings/effort/", effort="thorough")
    solved(reasoned(42), RIGHT, key="")
    solved(reasoned(42), WRONG, RIGHT, RIGHT, key="")
    assert doubts(teacher, notebook) == ["LOW_AGREEMENT", "LOW_AGREEMENT", "NO_KEY", "SURE", "NONE"]
    press(f"/rounds/{agreed.rounds.get().pk}/approve/")
    press(f"/notebooks/{notebook.pk}/publish/")
    assert verified_version(fresh(agreed))


def test_a_question_that_is_being_solved_is_not_counted_as_to_review(solved, client, teacher, notebook):
    solved(RIGHT)
    runs.start_run(teacher, add_question(notebook, Draft(TEXT, "42")), Rules())
    assert doubts(teacher, notebook) == ["NONE", "WORKING"]
    assert "1 to review" in client.get(f"/notebooks/{notebook.pk}/review/").text


def test_failed_run_shows_its_first_answer_not_its_last_guess(solved, client, notebook):
    solved(RIGHT, WRONG, WRONG, key="24")
    assert "The key is wrong: approve 42" in client.get(f"/notebooks/{notebook.pk}/review/").text


def test_agreeing_with_the_key_verifies_nothing_until_a_teacher_approves(solved, press, teacher, notebook):
    run = solved(RIGHT)
    assert solution_of(fresh(run)) is None
    press(f"/rounds/{run.rounds.get().pk}/approve/")
    press(f"/rounds/{run.rounds.get().pk}/approve/", status=409)
    press(f"/rounds/{run.rounds.get().pk}/reject/", status=409)
    assert (doubts(teacher, notebook), verified_version(fresh(run))) == ([], None)
    press(f"/notebooks/{notebook.pk}/publish/")
    version = verified_version(fresh(run))
    assert (version.program, version.model, version.approver) == (RIGHT, "test-model", teacher)
    assert fresh(run).runs.get().prog == 1


def test_answer_that_disagrees_with_the_key_cannot_be_approved_as_it_is(solved, press):
    run = solved(WRONG, WRONG, WRONG)
    press(f"/rounds/{run.rounds.last().pk}/approve/", status=409)
    assert solution_of(fresh(run)) is None


def test_teacher_can_reject_what_the_key_accepted(solved, press, model):
    run = solved("const answer = 6 * 6 + 6 + 7 - 7;")
    model.script(fence(RIGHT))
    press(f"/rounds/{run.rounds.get().pk}/reject/", reason="Just multiply.")
    state = fresh(run).runs.get().state
    assert (state.status, state.h, state.rounds[0].judgment.key_agreed) == ("solved", 2, True)


def test_selection_is_approved_at_once_and_a_stale_one_is_left(solved, press, teacher, notebook):
    runs = [solved(RIGHT) for _ in range(3)]
    edit_question(runs[2].question, Draft("What is 6 times 8?", "48"), notebook)
    response = press(f"/notebooks/{notebook.pk}/approve/", 409, round=[run.rounds.get().pk for run in runs])
    assert "Approved 2 questions" in response.text
    assert [bool(solution_of(fresh(run))) for run in runs] == [True, True, False]


def test_wrong_key_is_corrected_and_approved_in_one_action_with_no_model(solved, press, model):
    run = solved(RIGHT, WRONG, WRONG, key="24 cm")
    asked = len(model.requests)
    press(f"/rounds/{run.rounds.first().pk}/correct-key/")
    press(f"/rounds/{run.rounds.first().pk}/correct-key/", status=409)
    question = fresh(run)
    assert (question.key, question.version, len(model.requests)) == ("42 cm", 2, asked)
    assert (question.solution.program, question.solution.model) == (RIGHT, "test-model")
    assert question.solution.question_version.number == 2


@pytest.mark.parametrize(
    ("old", "answer", "new"),
    [
        ("$4.50", "5.25", "$5.25"),
        ("12 cm^2", "14", "14 cm^2"),
        ("x = 3", "4", "x = 4"),
        ("25%", "30", "30%"),
        ("25%", "0.3", "0.3"),
        ("2x", "3", "3"),
        ("3 million", "4000000", "4000000"),
    ],
)
def test_corrected_key_keeps_the_old_ones_unit(notebook, old, answer, new):
    assert key_from(Value(answer), add_question(notebook, Draft("How much?", old))) == new


def test_edited_question_comes_back_with_its_program_run_again(solved, press, do_jobs, teacher, notebook):
    run = solved(RIGHT)
    press(f"/rounds/{run.rounds.get().pk}/approve/")
    press(f"/notebooks/{notebook.pk}/publish/")
    edit_question(fresh(run), Draft("Work out 6 times 7.", "42"), notebook)
    do_jobs()
    [entry] = review.entries(teacher, list(review.queue(teacher, notebook)))
    assert (entry.outdated, entry.approvable, verified_version(fresh(run))) == (True, True, None)
    press(f"/rounds/{entry.round.pk}/approve/")
    press(f"/notebooks/{notebook.pk}/publish/")
    assert verified_version(fresh(run)).number == 2

    edit_question(fresh(run), Draft("Work out 6 plus 7.", "13"), notebook)
    do_jobs()
    assert doubts(teacher, notebook) == ["DISAGREES"]


@pytest.mark.parametrize("rest", ["```", "const answer = step2;\n```"])
def test_a_typed_calculation_stands_whatever_the_model_adds(solved, press, model, rest):
    run = solved(WRONG, key="")
    model.script(rest)
    press(f"/rounds/{run.rounds.get().pk}/outline/1/edit/", words="The product: 6 × 7")
    _old, new = fresh(run).runs.get().rounds.all()
    assert "// The product\nconst step2 = six * 7;" in new.program
    assert (new.record.answer.text, new.changes.new[0].words) == ("42", "The product")


def test_step_edit_counts_as_a_rejection_and_shows_what_changed(solved, press, model, client):
    run = solved(WRONG, key="")
    model.script(REST)
    press(f"/rounds/{run.rounds.get().pk}/outline/1/edit/", words="Times seven")
    old, new = fresh(run).runs.get().rounds.all()
    assert (new.program, old.record.rejected) == (RIGHT, True)
    assert [row.words for row in new.changes.new] == ["Times seven"]
    assert [row.words for row in new.changes.dropped] == ["Add seven"]
    assert "What changed" in client.get(f"/questions/{run.question_id}/").text


@pytest.mark.parametrize("programs", [[WRONG], [WRONG] * 3], ids=["rounds left", "run failed"])
def test_step_edit_is_kept_as_a_training_example(solved, press, model, client, programs):
    run = solved(*programs, key="42" if programs[1:] else "")
    model.script(REST)
    press(f"/rounds/{run.rounds.first().pk}/outline/1/edit/", words="Times seven")
    rows = [json.loads(line) for line in client.get("/failures/download/").getvalue().splitlines()]
    [example] = [edit for row in rows for edit in row["step_edits"]]
    assert (example["was"], example["program"]) == ("Add seven", RIGHT)
    assert example["opening"] == "// Six\nconst six = 6;\n// Times seven\n"


def test_step_edit_after_the_last_rejection_starts_an_unscored_run(solved, press, model, teacher, notebook):
    teacher.max_h = 0
    teacher.save()
    run = solved(WRONG, key="")
    model.script(REST)
    press(f"/rounds/{run.rounds.get().pk}/outline/1/edit/", words="Times seven")
    first, second = fresh(run).runs.all()
    press(f"/rounds/{second.rounds.get().pk}/approve/")
    assert [(each.status, each.prog) for each in fresh(run).runs.all()] == [("failed", 0), ("solved", None)]
    assert second.rounds.get().changes.old_answer == first.rounds.get().record.answer


@pytest.mark.parametrize(("place", "words"), [(1, "Add seven"), (1, " "), (1, "x" * 501), (9, "Times seven")])
def test_step_edit_that_says_nothing_new_uses_no_round(solved, press, place, words):
    run = solved(WRONG, key="")
    press(f"/rounds/{run.rounds.get().pk}/outline/{place}/edit/", status=409, words=words)
    assert fresh(run).runs.get().status == "unjudged"


def test_open_question_stays_open_until_it_leaves_the_queue(solved, press, client, notebook):
    first, second = solved(RIGHT), solved(RIGHT)
    doubtful = solved(WRONG, WRONG, WRONG)
    path = f"/notebooks/{notebook.pk}/review/live/"
    place = {"question": first.question_id, "skipped": doubtful.question_id}
    assert opened(client.get(path)) == doubtful.question_id
    assert opened(client.get(path, place)) == first.question_id
    press(f"/rounds/{first.rounds.get().pk}/approve/")
    assert opened(client.get(path, place)) == second.question_id


def test_queue_takes_the_same_queries_for_more_questions(
    solved, client, notebook, django_assert_max_num_queries
):
    for _ in range(8):
        solved(RIGHT)
    with django_assert_max_num_queries(20):
        client.get(f"/notebooks/{notebook.pk}/review/")


def test_new_program_for_a_published_question_waits_to_be_published(solved, solve, press, teacher, notebook):
    first = solved(WRONG, key="", text="There are 6 bags of 7. How many in all?")
    press(f"/rounds/{first.rounds.get().pk}/approve/")
    press(f"/notebooks/{notebook.pk}/publish/")
    assert review.counts(teacher, notebook)["drafts"] == 0
    press(f"/rounds/{solve(RIGHT, question=first.question).rounds.get().pk}/approve/")
    assert review.counts(teacher, notebook)["drafts"] == 1
    press(f"/notebooks/{notebook.pk}/publish/")
    assert verified_version(fresh(first)).key == "42"
