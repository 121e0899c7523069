from dataclasses import replace

import pytest

from notebooks_app.actions.questions import edit_question
from notebooks_app.models import Question
from progressive.spreadsheets import read_table
from tests.spreadsheet_questions import (
    ALSO_RIGHT,
    FITS_ONLY_THE_EXAMPLE,
    KEY,
    SPENDING,
    TYPED,
    publish_formula,
)
from tests.study import words_of
from tutor.classroom.models import Message

HELP = "Which column tells you that a row is food? Look at B2, and then at the 2.4 beside it in row 2."


@pytest.fixture(params=[KEY])
def item(lesson, teacher, request):
    item = lesson.set(replace(SPENDING, key=request.param))
    publish_formula(teacher, Question.objects.get(), KEY)
    return item


def verdicts(student):
    return [attempt.verdict for attempt in student.work.attempts.all()]


@pytest.mark.parametrize("item", [KEY, "", "7.15"], indirect=True)
def test_any_correct_formula_passes_and_one_that_only_fits_does_not(maya):
    assert "4 Apples food 4.75" in maya.page
    assert "SUMIF" not in maya.client.get(maya.path).text
    for typed in ("7.15", FITS_ONLY_THE_EXAMPLE, 'sumifs(c:c;b:b;"food")'):
        maya.answer(typed)
    assert verdicts(maya) == ["incorrect", "incorrect", "correct"]


def test_a_formula_is_worked_out_as_it_is_typed_and_a_malformed_one_costs_no_try(maya):
    assert "=SUM(C2,C3) gives 5.5" in words_of(maya.press("read", 200, text="=sum(c2;c3)").text)
    assert "That did not use up a try" in maya.answer("=SUM(C2:", 422).text
    assert verdicts(maya) == []


def test_hints_stop_short_of_the_formula_and_the_solution_shows_it(maya):
    maya.press("hints/1")
    maya.press("hints/2")
    assert "Look at B2:B5 (Kind) and C2:C5 (Cost)." in maya.page
    assert "SUMIF(" not in maya.page
    maya.answer("=C2")
    maya.answer("=C3")
    maya.press("steps/1")
    maya.press("steps/2")
    assert f"{KEY} The formula gives 7.15" in maya.page


@pytest.mark.parametrize("leak", [f"Type `{KEY}` in the box.", f"Try {ALSO_RIGHT.lower()[1:]}, and see."])
def test_the_tutor_sees_the_table_but_gives_no_correct_formula(maya, model, leak):
    model.script(leak, HELP)
    maya.ask("What do I type?")
    assert HELP in maya.page
    assert Message.objects.get().held_back[0]["reason"] == "It states the answer."
    asked = " ".join(message["content"] for message in model.requests[0]["messages"])
    assert "4|Apples|food|4.75" in asked
    assert "SUMIF(" not in asked
    assert "7.15" not in asked


def test_the_tutor_does_not_mark_a_formula(maya, model):
    model.script("Yes, that is right.", HELP)
    maya.ask(f"would {KEY} work")
    assert Message.objects.get().held_back[0]["reason"] == "It says whether a guess is right."


def test_a_corrected_formula_marks_past_answers_again(client, press, item, maya):
    maya.answer("=SUM(C2:C5)")
    page = f"/assigned/{item.pk}/"
    assert "4 Apples food 4.75" in words_of(client.get(page).text)
    press(f"{page}key/", 409, key="=sum(c2:", version=1)
    press(f"{page}key/", 200, key="sum(c:c)", version=1)
    assert (Question.objects.get().key, verdicts(maya)) == ("=SUM(C:C)", ["correct"])


def test_an_answer_to_a_table_that_has_just_changed_is_not_marked(notebook, maya):
    maya.answer("=C2")
    table = read_table(TYPED.replace("food", "travel", 1))
    edit_question(Question.objects.get(), replace(SPENDING, table=table), notebook)
    assert "has just changed" in maya.answer(KEY, 409).text
    assert "The question has changed since this answer" in maya.page
