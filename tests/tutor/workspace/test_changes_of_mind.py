"""Approving, undoing, restoring, withdrawing and editing, in the orders in which a teacher may do them."""

from dataclasses import replace

import pytest

from notebooks_app.actions.questions import add_question, add_questions, edit_question
from notebooks_app.drafts import Draft
from notebooks_app.models import Figure, Question, WorkedSolution
from progressive.marking import MarkingSettings
from progressive.records import to_json
from progressive.solutions.drafting import draft
from tests.authoring import basis_of
from tests.school import answer, enrol
from tests.server import fence
from tutor.accounts.models import User
from tutor.classroom.actions.assignments import Plan, assign
from tutor.classroom.actions.classes import add_class
from tutor.classroom.actions.marks import correct_key
from tutor.classroom.marking import scheme_of_question

BILL = "Three friends share a bill of $37.50. How much does each pay?"
SHARE = "const bill = 37.5;\nconst friends = 3;\nconst answer = bill / friends;"
PENS = "There are 14 boxes of 12 pens. How many pens are there?"
ADDED = "const boxes = 14;\nconst each = 12;\n// Add them\nconst answer = boxes + each;"
TIMES = ADDED.replace("+", "*")


@pytest.fixture
def editor(desk, client):
    """Press a button of the solution's pages."""

    def editor(action):
        revision = desk.question.solution.revision
        page = client.post(f"/questions/{desk.pk}/solution/{action}/", {"revision": revision}, follow=True)
        assert page.status_code == 200
        return page.text

    return editor


@pytest.fixture
def assigned(desk, teacher):
    def assigned():
        classroom = add_class(teacher, "8B", time_zone="UTC")
        return enrol(classroom, "Ana Silva"), assign([classroom], Plan("Set", [desk.question]))[0].items.get()

    return assigned


def verdict(desk, typed):
    return scheme_of_question(desk.question).mark(typed).verdict


def test_publish_all_leaves_a_solution_that_was_withdrawn(desk, editor):
    desk.approve(PENS, "", ADDED)
    desk.publish_all()
    editor("withdraw")
    assert "has been withdrawn" in desk.publish_all(200).text
    assert desk.published is None
    editor("publish")
    assert desk.published == "26"


def test_publish_all_leaves_a_draft_whose_program_has_since_been_turned_down(desk, solve, press, model):
    desk.approve(PENS, "", ADDED)
    again = solve(ADDED, question=desk.question).rounds.get()
    model.script(fence(TIMES))
    press(f"/rounds/{again.pk}/reject/", reason="Multiply.")
    assert "has turned down" in desk.publish_all(200).text
    assert desk.published is None


@pytest.mark.parametrize("then", ["nothing", "approves 168", "writes by hand"])
def test_restoring_a_version_does_not_bring_back_an_approval_that_was_taken_back(desk, press, editor, then):
    desk.approve(PENS, "", ADDED)
    desk.publish_all()
    press(f"/rounds/{desk.round.pk}/edit/", program=TIMES)
    if then == "approves 168":
        desk.approve_offer()
        desk.publish_all()
    elif then == "writes by hand":
        editor("by-hand")
    assert "Students get it when you publish it" not in editor("history/1/restore")
    desk.publish_all()
    assert (desk.question.solution.held, desk.published) == (True, "168" if "168" in then else None)


def test_a_version_whose_approval_stands_is_restored_over_a_held_draft(desk, solve, press, editor):
    desk.approve(PENS, "", TIMES)
    desk.publish_all()
    other = solve(ADDED, question=desk.question).rounds.get()
    press(f"/rounds/{other.pk}/approve/")
    press(f"/rounds/{other.pk}/undo-approval/")
    editor("history/1/restore")
    assert (desk.question.solution.held, desk.published) == (False, "168")


@pytest.mark.parametrize("by", ["undo", "step", "program"])
def test_a_key_that_came_with_an_approval_goes_with_it(desk, notebook, solve, press, model, by):
    desk.pk = add_question(notebook, Draft(PENS, "168", MarkingSettings(other_answers=("14 dozen",)))).pk
    User.objects.update(max_r=1, max_h=0)
    wrong = solve(ADDED, question=desk.question).rounds.get()
    press(f"/rounds/{wrong.pk}/correct-key/")
    approved = desk.question.solution.round_id
    model.script("const answer = boxes * each;\n```")
    if by == "undo":
        press(f"/rounds/{approved}/undo-approval/")
    elif by == "step":
        press(f"/rounds/{approved}/outline/2/edit/", words="Multiply them")
    else:
        press(f"/rounds/{approved}/edit/", program=TIMES)
    shown = (desk.entry.round.record.answer.text, desk.entry.doubt.name)
    if by == "undo":
        assert (desk.question.key, desk.question.marking["other_answers"]) == ("168", ["14 dozen"])
        assert shown == ("26", "DISAGREES")
    else:
        assert (verdict(desk, "26"), shown) == ("undecided", ("168", "OLD_KEY"))
        desk.approve_offer()
        assert desk.question.key == "168"


def test_undoing_an_approval_that_settled_an_old_key_unsettles_it(desk, press):
    desk.approve(BILL, "$12.50", SHARE)
    desk.edit(text=BILL.replace("Three", "Five"))
    desk.approve_offer()
    press(f"/rounds/{desk.question.solution.round_id}/undo-approval/")
    assert (verdict(desk, "7.50"), desk.entry.doubt.name) == ("undecided", "OLD_KEY")
    desk.approve_offer()
    desk.publish_all()
    assert (desk.published, desk.question.key) == ("7.5", "$7.50")


@pytest.mark.parametrize(
    ("was", "now"),
    [
        ("In triangle ABC, b = 3 and c = 4. Find a.", "In triangle ABC, b = 3 and c = 4. Find A."),
        ("Write 5 mW in watts.", "Write 5 MW in watts."),
        ("Write as a fraction: 0.333", "Write as a fraction: 0.333..."),
    ],
)
def test_a_capital_or_dots_that_change_the_maths_set_the_key_aside(notebook, was, now):
    question = add_question(notebook, Draft(was, "5"))
    edit_question(question, Draft(now, "5"), notebook)
    assert Question.objects.get().key == ""


@pytest.mark.parametrize(("places", "typed", "mark"), [(4, "1.4286", "undecided"), (1, "1.4", "correct")])
def test_a_key_that_was_rounded_to_fewer_places_than_are_now_asked_is_set_aside(desk, places, typed, mark):
    marking = MarkingSettings(decimal_places=2)
    desk.approve("Work out 10 divided by 7.", "1.43", "const answer = 10 / 7;", marking=marking)
    desk.edit(decimal_places=places)
    assert verdict(desk, typed) == mark


@pytest.mark.parametrize(
    ("was", "now", "program"),
    [
        ("Find the mean of 4, 5, 7 and 9.", "Find the mean of 8, 5, 7 and 9.", "sum([4, 5, 7, 9]) / 4"),
        ("Work out 9 + 5.", "Work out 9 + -5.", "9 + 5"),
    ],
)
def test_a_number_that_cannot_be_followed_into_the_program_is_not_guessed(desk, was, now, program):
    desk.approve(was, "", f"const answer = {program};")
    desk.edit(text=now)
    assert (desk.entry.doubt.name, desk.entry.round.program) == ("OLD_NUMBERS", desk.round.program)


def test_a_students_marks_follow_a_correction_of_the_answer(desk, assigned, press):
    desk.approve(PENS, "", ADDED)
    desk.publish_all()
    ana, item = assigned()
    before = answer(ana, item, "168")
    press(f"/rounds/{desk.round.pk}/edit/", program=TIMES)
    meanwhile = answer(ana, item, "26")
    assert (before.verdict, meanwhile.verdict) == ("incorrect", "undecided")
    desk.approve_offer()
    desk.publish_all()
    assert [each.verdict for each in before.work.attempts.order_by("pk")] == ["correct", "incorrect"]


def test_going_back_to_earlier_words_does_not_revive_a_key_that_was_corrected_for_them(notebook):
    question = add_question(notebook, Draft(PENS, "180"))
    for edited in (Draft(PENS, "168"), Draft(PENS.replace("14", "15"), "180"), Draft(PENS, "180")):
        edit_question(question, edited, notebook)
    assert Question.objects.get().key == ""


def test_another_image_sets_aside_the_keys_of_the_parts_that_stand_on_it(notebook):
    first = Draft("Find the area.", "12", part="a", figures=(Figure("a" * 64, ""),))
    parts = add_questions(notebook, [first, Draft("Hence find the cost at 2p a square.", "24", part="b")])
    edit_question(parts[0], replace(first, key="20", figures=(Figure("b" * 64, ""),)), notebook)
    assert [part.key for part in Question.objects.all()] == ["20", ""]


@pytest.mark.parametrize(("key", "kept"), [("$7.50", "incorrect"), ("12.5 dollars", "correct")])
def test_correcting_the_key_in_class_drops_other_ways_to_write_the_wrong_one(
    desk, assigned, teacher, key, kept
):
    desk.approve(BILL, "$12.50", SHARE, marking=MarkingSettings(other_answers=("1250",)))
    desk.publish_all()
    correct_key(teacher, assigned()[1], key, desk.question.version)
    assert verdict(desk, "1250") == kept


@pytest.mark.parametrize(
    ("program", "as_released", "said"),
    [
        ("const pens = 17\nconst answer = pens // 5", "const pens = 17\nconst answer = pens", "an error"),
        ("const answer = Math.round(-17 / 2);", "const answer = -8;", "gives -9"),
    ],
)
def test_a_stored_draft_whose_program_now_means_something_else_is_not_published_in_bulk(
    desk, program, as_released, said
):
    text = "Ann has 17 pens. Work out what she needs."
    desk.approve(text, "", "const pens = 17;\nconst answer = pens * 2;")
    stored = basis_of(text, as_released)
    numbers = {"execution": to_json(stored.execution), "answer": to_json(stored.answer)}
    WorkedSolution.objects.update(program=program, wording=to_json(draft(stored)), **numbers)
    assert said in desk.publish_all(200).text
    assert desk.published is None
