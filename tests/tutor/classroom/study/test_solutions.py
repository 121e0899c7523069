from datetime import timedelta

import pytest
from django.utils import timezone

from notebooks_app.actions.questions import edit_question
from notebooks_app.actions.solutions import withdraw
from notebooks_app.drafts import Draft
from notebooks_app.models import Question
from tests.authoring import approved
from tests.study import CRATES, HINTS, KEY, PROGRAM


def open_all(student):
    for number in range(1, 7):
        student.press(f"steps/{number}")


def test_hints_open_one_at_a_time_and_a_doubled_press_opens_one(maya, tom):
    maya.press("hints/2", 409)
    maya.press("hints/1")
    maya.press("hints/1")
    assert [hint in maya.page for hint in HINTS] == [True, False, False]
    maya.press("hints/2")
    maya.press("hints/3")
    maya.press("hints/4", 409)
    assert maya.work.hints_opened == 3
    assert HINTS[0] not in tom.page


def test_solution_opens_after_the_tries_and_step_by_step(maya):
    assert "after 2 tries" in maya.press("steps/1", 409).text
    maya.answer("1")
    assert "after 1 more try" in maya.page
    maya.answer("2")
    maya.press("steps/2", 409)
    for number in range(1, 5):
        maya.press(f"steps/{number}")
    assert "10063" in maya.page
    assert KEY not in maya.page
    open_all(maya)
    assert f"The answer is {KEY}" in maya.page
    maya.press("steps/7", 409)
    maya.answer(KEY)
    assert [attempt.after_solution for attempt in maya.work.attempts.all()] == [False, False, True]


@pytest.mark.parametrize(
    ("closed", "opening", "said"),
    [
        ({"opens": "after_due"}, "due", "after the due date"),
        ({"opens": "when_told"}, "opened", "when your teacher says"),
    ],
)
def test_solution_waits_for_the_date_or_the_teacher(lesson, maya, closed, opening, said):
    lesson.rule(due=timezone.now() + timedelta(days=1), **closed)
    for answer in ("1", "2", KEY):
        maya.answer(answer)
    assert said in maya.page
    maya.press("steps/1", 409)
    lesson.rule(**{opening: timezone.now()})
    open_all(maya)
    assert "10063" in maya.page


def test_solution_that_the_teacher_closes_again_is_hidden(lesson, maya):
    lesson.rule(opens="at_once")
    open_all(maya)
    lesson.rule(opens="when_told")
    assert KEY not in maya.page


@pytest.mark.parametrize("change", ["edit", "withdraw"])
def test_unverified_solution_is_never_shown(lesson, item, maya, change):
    lesson.rule(opens="at_once")
    maya.press("hints/1")
    open_all(maya)
    if change == "edit":
        edit_question(item.question, Draft(f"{CRATES} Take care.", KEY), lesson.notebook, key_holds=True)
        approved(lesson.teacher, Question.objects.get(), PROGRAM)
    else:
        withdraw(Question.objects.get())
    page = maya.page
    assert "Your teacher has to check them first" in page
    assert not any(secret in page for secret in (KEY, "10063", HINTS[0]))
    maya.press("hints/2", 409)
    maya.open(item).answer(KEY)
    assert maya.work.solved
