import re

import pytest

from notebooks_app.actions.solutions import withdraw
from notebooks_app.models import Question
from tests.study import CRATES, HINTS, KEY, PROGRAM


@pytest.fixture
def item(lesson):
    return lesson.set_crates(key="", variants=True)


def numbers_of(student):
    found = re.search(r"packs ([\d,]+) crates with (\d+) eggs in each. Then (\d+) eggs", student.page)
    return [int(number.replace(",", "")) for number in found.groups()]


def answer_of(student):
    crates, each, broken = numbers_of(student)
    return str(crates * each - broken)


def test_practice_has_its_own_key_hints_and_solution_and_calls_no_model(item, maya, model):
    counted = maya.work_id
    answer = answer_of(maya.practise())
    assert answer != KEY
    maya.press("hints/1")
    assert HINTS[0] in maya.page
    maya.press("steps/1", 409)
    maya.answer(KEY)
    maya.answer(answer)
    assert (maya.work.tries, maya.work.solved) == (2, True)
    for number in range(1, 7):
        maya.press(f"steps/{number}")
    assert f"The answer is {answer}" in maya.page.replace(",", "")
    assert (maya.open(item).work_id, maya.work.tries, maya.work.hints_opened) == (counted, 0, 0)
    assert model.paths == []


def test_untouched_practice_is_given_again_and_the_next_is_new(maya):
    first = numbers_of(maya.practise())
    assert numbers_of(maya.practise()) == first
    maya.answer("1")
    assert numbers_of(maya.practise()) != first


def test_practice_needs_the_teachers_switch(lesson, maya):
    assert "Another like this" in maya.page
    other = lesson.set_crates()
    assert "Another like this" not in maya.open(other).page
    maya.post(f"/study/questions/{other.pk}/practise/", 409)


def test_each_student_keeps_their_own_numbers(lesson, item, maya, tom):
    tom.answer("1")
    lesson.rule(own_numbers=True)
    will = lesson.enrol("Will Tan", "wtan").open(item)
    assert CRATES in tom.page
    assert numbers_of(maya) == numbers_of(maya) != numbers_of(will)
    maya.open(item).answer(answer_of(maya))
    assert maya.work.solved
    lesson.rule(own_numbers=False)
    assert CRATES in will.page
    assert CRATES not in maya.page


def test_own_numbers_follow_the_verified_solution(lesson, item, maya):
    lesson.rule(own_numbers=True, opens="at_once")
    maya.open(item).press("steps/1")
    withdraw(Question.objects.get())
    assert "Worked solution" not in maya.page
    lesson.publish(item.question, PROGRAM.replace("packed - broken", "packed + broken"), variants=True)
    crates, each, broken = numbers_of(maya)
    maya.open(item).answer(str(crates * each + broken))
    assert maya.work.solved


def test_own_numbers_stay_closed_in_chat_while_the_solution_is_withdrawn(lesson, item, maya, model):
    lesson.rule(own_numbers=True)
    answer = answer_of(maya.open(item))
    withdraw(Question.objects.get())
    model.default = f"The answer is {answer}."
    maya.ask("Help")
    assert maya.work.messages.get().status == "replaced"
