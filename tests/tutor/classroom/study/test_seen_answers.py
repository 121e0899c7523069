"""A right answer that comes after seeing it is counted apart."""

import csv
import io

import pytest
from python_calamine import CalamineWorkbook

from notebooks_app.actions.questions import add_questions
from notebooks_app.drafts import Draft
from tests.server import fence
from tests.study import CRATES, KEY, PROGRAM, words_of
from tutor.classroom.actions.marks import correct_key, override_mark
from tutor.classroom.models import AssignedQuestion


def copy_answer(student):
    student.answer("1")
    student.answer("2")
    student.press("steps/1")
    student.answer(KEY)


def rows_of(client, path):
    return list(csv.DictReader(io.StringIO(client.get(path).content.decode("utf-8-sig"))))


def test_every_total_and_export_counts_it_apart(client, lesson, maya, tom):
    copy_answer(maya)
    tom.answer(KEY)
    tom.press("steps/1")
    assignment, classroom = f"/assignments/{lesson.assignment.pk}/", f"/classes/{lesson.classroom.pk}/"
    grid = words_of(client.get(assignment).text)
    assert "Maya Okafor 0/1 1 ✓*3 Tom Reed 1/1 0 ✓1 Right 1 ✓* After solution 1" in grid
    assert "50% right · 2 of 2 finished 50% after seeing the solution" in words_of(client.get(classroom).text)
    pages = [client.get(f"/students/{each.user.memberships.get().pk}/").text for each in (maya, tom)]
    assert ["Right after seeing the solution" in page for page in pages] == [True, False]

    columns = ("Right", "Right after seeing the solution", "Q1 mark", "Q1 right after solution")
    assert [[row[name] for name in columns] for row in rows_of(client, f"{assignment}results.csv")] == [
        ["0", "1", "0", "1"],
        ["1", "0", "1", "0"],
    ]
    columns = ("Eggs (out of 1)", "Eggs (right after seeing the solution)")
    assert [[row[name] for name in columns] for row in rows_of(client, f"{classroom}results.csv")] == [
        ["0", "1"],
        ["1", "0"],
    ]

    def column(path, sheet, name):
        book = CalamineWorkbook.from_filelike(io.BytesIO(client.get(f"{path}results.xlsx").content))
        header, *rows = book.get_sheet_by_name(sheet).to_python()
        return [row[header.index(name)] for row in rows]

    assert column(classroom, "Results", "Eggs (out of 1)") == [0, 1]
    assert column(assignment, "By question", "Mark") == [0, 1]
    assert column(assignment, "By question", "Right after seeing the solution") == [1, 0]
    assert column(assignment, "Attempts", "After seeing the solution") == ["", "", "yes", ""]


def test_student_is_told_before_looking_and_sees_it_afterwards(maya):
    maya.answer("1")
    maya.answer("2")
    assert "If you look at the solution first" in maya.page
    maya.press("steps/1")
    maya.answer(KEY)
    assert "this one is counted separately" in maya.page
    assert "1 of 1 done (1 after seeing the solution)" in words_of(maya.client.get("/study/").text)


def test_teachers_mark_follows_the_attempt_that_it_is_given_to(maya):
    copy_answer(maya)
    first, _second, copied = maya.work.attempts.all()
    override_mark(copied, "correct")
    assert maya.work.after_solution
    override_mark(first, "correct")
    assert (maya.work.solved, maya.work.after_solution) == (True, False)
    override_mark(first, "")
    assert maya.work.after_solution


def test_corrected_key_that_makes_an_earlier_try_right_gives_the_full_mark(teacher, item, maya, do_jobs):
    copy_answer(maya)
    correct_key(teacher, AssignedQuestion.objects.get(pk=item.pk), "2", 1)
    do_jobs()
    assert (maya.work.solved, maya.work.after_solution) == (True, False)


def test_answer_that_the_teacher_gave_in_a_comment_counts(maya):
    maya.answer("1")
    override_mark(maya.work.attempts.get(), "incorrect", f"It should be {KEY}.")
    maya.answer(KEY)
    assert maya.work.after_solution


def test_hints_and_a_reply_without_the_answer_cost_nothing(lesson, maya, model):
    lesson.rule(opens="at_once")
    for number in (1, 2, 3):
        maya.press(f"hints/{number}")
    model.script("How many eggs were packed?")
    maya.ask("Help")
    maya.answer(KEY)
    assert (maya.work.solved, maya.work.after_solution) == (True, False)


@pytest.mark.parametrize("is_copy", [False, True])
def test_solution_seen_in_another_assignment_counts(lesson, item, maya, tom, is_copy):
    lesson.assignment = lesson.classroom.assignments.create(title="Revision", opens="at_once")
    other = (
        lesson.set_crates() if is_copy else lesson.assignment.items.create(question=item.question, position=1)
    )
    maya.open(other).press("steps/1")
    for student in (maya, tom):
        student.open(item).answer(KEY)
    assert (maya.work.after_solution, tom.work.after_solution) == (True, False)


def test_solution_of_practice_with_other_numbers_does_not_count(lesson):
    item = lesson.set_crates(variants=True)
    lesson.rule(opens="at_once")
    maya = lesson.enrol("Maya Okafor", "mokafor").open(item)
    maya.practise().press("steps/1")
    maya.open(item).answer(KEY)
    assert (maya.work.solved, maya.work.after_solution) == (True, False)


def test_answer_from_the_tutor_on_another_questions_page_counts(lesson, item, maya, model):
    lesson.rule(opens="at_once")
    other = lesson.set(Draft("What is 6 times 7?", "42"), "const answer = 6 * 7;")
    model.default = f"347 × 29 = 10063, and 10063 - 186 = {KEY}."
    maya.open(other).ask(CRATES)
    assert KEY in maya.page
    maya.open(item).answer(KEY)
    assert maya.work.after_solution


def test_answer_from_an_own_question_counts(lesson, maya, model):
    lesson.rule(opens="at_once")
    lesson.allow(own_questions_allowed=True)
    model.script(fence(PROGRAM))
    maya.post(f"/study/classes/{lesson.classroom.pk}/own/ask/", text=CRATES)
    maya.do_jobs()
    maya.answer(KEY)
    assert maya.work.after_solution


@pytest.mark.parametrize(("steps", "has_seen"), [(2, False), (4, True)])
def test_step_of_a_later_part_counts_once_it_shows_this_parts_answer(lesson, notebook, steps, has_seen):
    stem = "A farm packs 347 crates with 29 eggs in each. Then 186 eggs break."
    packed, left = add_questions(
        notebook,
        [
            Draft("How many are packed?", "10063", stem=stem, part="a"),
            Draft("How many are left?", KEY, stem=stem, part="b"),
        ],
    )
    lesson.publish(packed, "const answer = 347 * 29;")
    lesson.publish(left, PROGRAM)
    first, second = (lesson.assignment.items.create(question=q, position=q.pk) for q in (packed, left))
    lesson.rule(opens="at_once")
    maya = lesson.enrol("Maya Okafor", "mokafor").open(second)
    for number in range(1, steps + 1):
        maya.press(f"steps/{number}")
    maya.open(first).answer("10063")
    assert (maya.work.solved, maya.work.after_solution) == (True, has_seen)


@pytest.mark.parametrize("text", [f"{CRATES} [3 marks]", CRATES.replace("A farm", "Mrs Lee")])
def test_answer_seen_in_a_reworded_copy_counts(lesson, item, maya, text):
    lesson.assignment = lesson.classroom.assignments.create(title="Revision", opens="at_once")
    maya.open(lesson.set(Draft(text, KEY), PROGRAM))
    while KEY not in maya.page:
        maya.press(f"steps/{maya.work.steps_opened + 1}")
    maya.open(item).answer(KEY)
    assert maya.work.after_solution
